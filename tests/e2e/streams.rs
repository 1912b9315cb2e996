//! HLS and DASH streams, played from the archive by hls.js and dash.js.

use serde_json::{Value, json};

use crate::other_tools::shown_text;
use crate::run::{PLAIN, QUICK, Run, leanwarc};
use crate::site::{Request, Site, from_npm, response};

const MASTER: &str = r#"#EXTM3U
#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="Tone",DEFAULT=YES,URI="2.m3u8"
#EXT-X-MEDIA:TYPE=SUBTITLES,GROUP-ID="s",NAME="English",LANGUAGE="en",DEFAULT=YES,URI="text.m3u8"
#EXT-X-STREAM-INF:BANDWIDTH=20000,RESOLUTION=32x24,CODECS="avc1.42c00a,mp4a.40.2",AUDIO="a",SUBTITLES="s"
0.m3u8
#EXT-X-STREAM-INF:BANDWIDTH=50000,RESOLUTION=64x48,CODECS="avc1.42d00b,mp4a.40.2",AUDIO="a",SUBTITLES="s"
1.m3u8"#;

fn playlist(track: &str, is_live: bool) -> String {
    let mut text = String::from("#EXTM3U\n#EXT-X-VERSION:6\n#EXT-X-TARGETDURATION:4\n");
    if track == "text" {
        text += "#EXTINF:4,\n/media/text.vtt\n";
    } else {
        text += &format!("#EXT-X-MAP:URI=\"/media/{track}-init.mp4\"\n");
        let first = if is_live { 3 } else { 1 };
        (first..=4).for_each(|at| text += &format!("#EXTINF:1,\n/media/{track}-{at}.m4s\n"));
    }
    text + if is_live { "" } else { "#EXT-X-ENDLIST\n" }
}

fn dash(is_live: bool) -> String {
    let began = jiff::Timestamp::now() - jiff::SignedDuration::from_millis(4200);
    let kind = match is_live {
        true => format!(
            r#"type="dynamic" availabilityStartTime="{began:.3}" timeShiftBufferDepth="PT3.5S" minimumUpdatePeriod="PT2S""#
        ),
        false => r#"type="static" mediaPresentationDuration="PT4S""#.into(),
    };
    format!(
        r#"<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" profiles="urn:mpeg:dash:profile:isoff-live:2011" minBufferTime="PT1S" {kind}>
<BaseURL>/media/</BaseURL><Period start="PT0S">
<AdaptationSet mimeType="video/mp4">
  <SegmentTemplate timescale="10240" duration="10240" initialization="$RepresentationID$-init.mp4" media="$RepresentationID$-$Number$.m4s"/>
  <Representation id="0" codecs="avc1.42c00a" bandwidth="8000" width="32" height="24"/>
  <Representation id="1" codecs="avc1.42d00b" bandwidth="40000" width="64" height="48"/>
</AdaptationSet>
<AdaptationSet mimeType="audio/mp4" codecs="mp4a.40.2"><Representation id="2" bandwidth="12000">
  <SegmentTemplate timescale="16000" initialization="2-init.mp4" media="2-$Number$.m4s">
  <SegmentTimeline><S t="0" d="15360"/><S d="16384" r="1"/><S d="15872"/></SegmentTimeline></SegmentTemplate>
</Representation></AdaptationSet>
<AdaptationSet mimeType="text/vtt" lang="en"><Role schemeIdUri="urn:mpeg:dash:role:2011" value="main"/>
  <Representation id="t" bandwidth="100"><BaseURL>text.vtt</BaseURL></Representation>
</AdaptationSet></Period></MPD>"#
    )
}

fn stream_file(request: &Request) -> Option<Vec<u8>> {
    let (folder, name) = request.path.rsplit_once('/')?;
    let is_live = folder == "/live";
    let (kind, body) = match name.split_once('.').filter(|_| !folder.is_empty())? {
        ("master", _) => ("application/vnd.apple.mpegurl", MASTER.into()),
        (track, "m3u8") => ("application/x-mpegURL", playlist(track, is_live).into()),
        (_, "mpd") => ("application/dash+xml", dash(is_live).into()),
        (_, "vtt") => (
            "text/vtt",
            "WEBVTT\n\n00:00.000 --> 00:04.000\nHum\n".into(),
        ),
        _ => {
            let file = format!(
                "{}/tests/sites/streams{}",
                env!("CARGO_MANIFEST_DIR"),
                request.path
            );
            ("video/mp4", std::fs::read(file).ok()?)
        }
    };
    Some(response(200, &format!("Content-Type: {kind}\r\n"), body))
}

fn site() -> Site {
    Site::with_routes("streams", |request| match request.path.contains('?') {
        true => None,
        false => from_npm(request).or_else(|| stream_file(request)),
    })
}

fn stream_of(run: &Run, page: &str) -> Value {
    run.report()["actions"][page]["streams"][0].clone()
}

/// What the page says once its video has ended.
fn played(run: &Run, tool: &str, url: &str) -> String {
    let text = shown_text(run, tool, url, &["1", "", "#play", "1", "ended"]);
    text.lines().last().unwrap().into()
}

#[test]
fn one_whole_rendition_is_stored_and_plays_to_its_end() {
    let site = site();
    let urls = ["master.m3u8", "all.mpd"].map(|name| site.url(&format!("/?of=vod/{name}")));
    let run = leanwarc(
        &["crawl", &urls[0], &urls[1], "--capture-only", "--wacz"],
        &[],
    )
    .exits(0);
    assert!(!site.was_asked("/media/0-") && !site.was_asked("/vod/0.m3u8"));
    assert_eq!(site.asked("/media/1-4.m4s").len(), 1);
    assert_eq!(run.report()["truncated"], json!([]));
    for (url, tool) in urls.iter().zip(["pywb", "replaywebpage"]) {
        let stream = stream_of(&run, url);
        assert_eq!(
            [&stream["segments"], &stream["seconds"]],
            [&json!(11), &json!(4.0)]
        );
        for tool in ["leanwarc", tool] {
            assert_eq!(
                played(&run, tool, url),
                "ended: 4 s, 48p, sound, Hum",
                "{tool} {url}"
            );
        }
    }
    let manifests = run.captures("master.m3u8");
    assert!(
        manifests
            .iter()
            .any(|own| own.field("Leanwarc-Altered") == "trimmed")
    );
    let run = run
        .then(&[
            "restore",
            "out",
            "--url",
            &site.url("/vod/master.m3u8"),
            "-o",
            "back",
        ])
        .exits(0);
    let restored = crate::run::read_warc(&run.path("back/archive/restored.warc.gz"));
    assert!(
        restored
            .iter()
            .any(|record| record.block.ends_with(MASTER.as_bytes()))
    );
}

#[test]
fn a_live_stream_is_cut_and_marked_and_its_player_is_not_pruned() {
    let site = site();
    let urls = ["master.m3u8", "all.mpd"].map(|name| site.url(&format!("/?of=live/{name}")));
    let run = leanwarc(&["crawl", &urls[0], &urls[1]], &QUICK);
    let run = run.exits(0).says(&["it is a live stream"]);
    assert_eq!(run.report()["truncated"].as_array().unwrap().len(), 2);
    for (url, manifest) in urls.iter().zip(["/live/1.m3u8", "/live/all.mpd"]) {
        assert_eq!(stream_of(&run, url)["cut"], "live");
        assert_eq!(
            run.capture(manifest).unwrap().field("Leanwarc-Stream-Cut"),
            "live"
        );
        let ending = played(&run, "leanwarc", url);
        assert!(
            ending.starts_with("ended: 2 s, 48p, sound"),
            "{url} {ending}"
        );
    }
    assert_eq!(
        run.capture("hls.min.js").unwrap().field("Leanwarc-Altered"),
        ""
    );
}

#[test]
fn a_stream_keeps_within_the_limit_by_a_smaller_rendition_or_else_by_a_cut() {
    let site = site();
    for name in ["master.m3u8", "all.mpd"] {
        let url = site.url(&format!("/vod/{name}"));
        let stored = |limit: &str| {
            let run = leanwarc(&["crawl", &url, "--max-content-length", limit], &[PLAIN]);
            stream_of(&run.exits(0), &url)
        };
        let (small, cut) = (stored("15kB"), stored("7kB"));
        assert!(small["rendition"].as_str().unwrap().starts_with("24p") && small["cut"].is_null());
        assert_eq!(
            (&small["seconds"], &cut["cut"]),
            (&json!(4.0), &json!("length"))
        );
        assert!(
            (1..=7000).contains(&cut["bytes"].as_u64().unwrap())
                && (0.5..3.5).contains(&cut["seconds"].as_f64().unwrap()),
            "{cut}"
        );
    }
}

#[test]
fn a_stream_that_lacks_a_segment_says_so() {
    let site = Site::with_routes("none", |request| match request.path.as_str() {
        "/media/1-3.m4s" => None,
        _ => stream_file(request),
    });
    let run = leanwarc(&["crawl", &site.url("/vod/master.m3u8")], &[PLAIN]).exits(0);
    run.says(&[
        "it lacks 1 of 11 segments",
        "1-3.m4s: the server answers 404",
    ]);
}
