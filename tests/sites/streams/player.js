/* global Hls, dashjs */
// Only the manifest is loaded before a reader presses Play, and then the smallest rendition is asked for.
const video = document.querySelector("video");
const manifest = new URL(new URLSearchParams(location.search).get("of"), location.href).href;
let start;
if (manifest.endsWith(".mpd")) {
  const player = dashjs.MediaPlayer().create();
  player.updateSettings({ streaming: { abr: { initialBitrate: { video: 1 }, autoSwitchBitrate: { video: false } } } });
  // It may stop the video at its last moment, before the element has ended.
  player.on("playbackEnded", showEnd);
  fetch(manifest);
  start = () => player.initialize(video, manifest, true);
} else {
  const player = new Hls({ autoStartLoad: false, startLevel: 0 });
  player.loadSource(manifest);
  player.attachMedia(video);
  start = () => player.startLoad();
}
document.querySelector("#play").onclick = () => {
  start();
  video.play().catch(() => {});
};
video.onended = showEnd;

function showEnd() {
  const cues = [...video.textTracks].flatMap((track) => [...(track.cues ?? [])].map((cue) => cue.text));
  const sound = video.webkitAudioDecodedByteCount > 0 ? "sound" : "silence";
  document.querySelector("#state").textContent = `ended: ${Math.round(video.currentTime)} s, ${video.videoHeight}p, ${sound}, ${cues[0]}`;
}
