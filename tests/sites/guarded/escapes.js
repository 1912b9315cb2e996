const { tcp, udp } = Object.fromEntries(new URLSearchParams(location.search));
new WebSocket(`ws://127.0.0.1:${tcp}/`);
document.head.insertAdjacentHTML("beforeend", `<link rel=preconnect href=http://127.0.0.1:${tcp}>`);
const peer = new RTCPeerConnection({
  iceServers: [{ urls: `stun:127.0.0.1:${udp}` }, { urls: `turn:127.0.0.1:${tcp}?transport=tcp`, username: "a", credential: "b" }],
});
peer.createDataChannel("out");
peer.setLocalDescription().then(() => fetch("tried"));
