//! How much of a page a crawl stores.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::run::{PLAIN, Run, leanwarc};
use crate::site::{Site, response, typed};

const NAMED: &str = "/a.png /b.png /narrow.png /wide.png /fallback.png /poster.png /film.webm /words.vtt /inline.png /icon.png \
    /framed.png /framed-2x.png /styles/a%22b.png /styles/set-1x.png /styles/set-2x.png /styles/more/font.woff2 /locked.png /page.js";

fn complete() -> Site {
    Site::with_routes("complete", |request| {
        match request.path.rsplit('.').next().unwrap() {
            _ if request.path == "/locked.png" => {
                Some(response(401, "WWW-Authenticate: Basic realm=\"x\"\r\n", ""))
            }
            "png" | "webm" | "vtt" | "woff2" => Some(typed(&request.path, &request.path)),
            _ => None,
        }
    })
}

#[track_caller]
fn assert_holds(run: &Run, paths: &str) {
    let lacking: Vec<_> = paths
        .split(' ')
        .filter(|path| run.capture(path).is_none())
        .collect();
    assert!(lacking.is_empty(), "{lacking:?}");
}

#[test]
fn what_other_readers_would_need_is_stored_with_a_picture_and_the_text() {
    let site = complete();
    let run = leanwarc(
        &["crawl", &site.url("/"), "--capture-only", "--depth", "1"],
        &["--screenshots", "--text"],
    )
    .exits(0);
    assert_holds(&run, NAMED);
    assert_holds(
        &run,
        "/in-pane.png /far-down.png /shadow-2x.png /inserted.png /made-by-script.html",
    );
    assert!(
        run.capture("/locked.png")
            .unwrap()
            .http()
            .starts_with("HTTP/1.1 401")
    );
    assert!(
        site.requests()
            .iter()
            .all(|request| !request.path.contains("1,2,3"))
    );

    let file = |field: &str| {
        std::fs::read(run.path("out").join(run.page("/")[field].as_str().unwrap())).unwrap()
    };
    let text = String::from_utf8(file("text")).unwrap();
    assert!(
        text.starts_with("Heading in order")
            && text.contains("Framed words")
            && !text.contains("scriptless.png"),
        "{text}"
    );
    assert_eq!(
        file("screenshot")[16..24],
        [1366u32.to_be_bytes(), 16_384u32.to_be_bytes()].concat()
    );
    let stored = run
        .records()
        .into_iter()
        .find(|record| record.field("WARC-Target-URI").starts_with("urn:fullPage:"));
    assert_eq!(stored.unwrap().block, file("screenshot"));
}

#[test]
fn a_screenshot_reaches_the_end_of_a_page_that_does_not_notice_it() {
    let site = Site::serve("complete");
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/tall.html"),
            "--capture-only",
            "--screenshots",
        ],
        &[],
    )
    .exits(0);
    let picture = image::open(run.path("out/pages/000001.png"))
        .unwrap()
        .into_rgb8();
    assert_eq!(
        (picture.height(), picture[(5, 2999)].0),
        (3000, [0, 128, 0])
    );
}

#[test]
fn without_a_browser_the_markup_says_what_to_fetch_and_nothing_is_altered() {
    let site = complete();
    let args = ["crawl", &site.url("/"), PLAIN, "-o", "out"];
    let run = Run::of(|command| {
        command
            .args(args)
            .env("PATH", "")
            .env_remove("LEANWARC_BROWSER")
    })
    .exits(0);
    assert_holds(&run, &format!("{NAMED} /scriptless.png"));
    assert!(!site.was_asked("/far-down.png"));
    assert_eq!(run.page("/")["title"], "All of it");
    assert!(
        run.records()
            .iter()
            .all(|record| record.field("Leanwarc-Altered").is_empty())
    );
}

#[test]
fn sheets_that_import_each_other_for_ever_stop_at_the_limit() {
    for way in ["--capture-only", PLAIN] {
        let site = Site::with_routes("none", |request| {
            match request.path[1..].trim_end_matches(".css").parse::<u32>() {
                Ok(number) => Some(typed("css", format!("@import '{}.css';", number + 1))),
                Err(_) => Some(typed(
                    "html",
                    "<!doctype html><link rel=stylesheet href=0.css>Text",
                )),
            }
        });
        let run = leanwarc(&["crawl", &site.url("/")], &[way]).exits(0);
        assert!(
            run.capture("/8.css").is_some() && !site.was_asked("/9.css"),
            "{way}"
        );
        assert!(
            run.page("/")["missing"][0]["reason"]
                .as_str()
                .unwrap()
                .contains("too deep")
        );
    }
}

#[test]
fn ranges_are_stored_as_one_whole_response() {
    let site = Site::with_routes("complete", |request| match request.path.as_str() {
        "/" => Some(typed(
            "html",
            "<!doctype html><video src=film.webm></video><script src=ranges.js></script>",
        )),
        "/paper.pdf" => Some(typed("pdf", "abcdefghi")),
        // It never sends more than four bytes, whatever it is asked.
        "/film.webm" => {
            let first = request
                .head
                .get("range")
                .map_or(0, |range| range[6..].trim_end_matches('-').parse().unwrap());
            let last = 9.min(first + 3);
            Some(response(
                206,
                &format!("Content-Range: bytes {first}-{last}/10\r\n"),
                &"0123456789"[first..=last],
            ))
        }
        _ => None,
    });
    let run = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    assert_eq!(run.page("/")["title"], "206abc,206def,206ghi");
    for (path, body) in [("/paper.pdf", "abcdefghi"), ("/film.webm", "0123456789")] {
        let [whole] = &run.captures(path)[..] else {
            panic!("{path} is not stored once")
        };
        assert!(
            whole.http().starts_with("HTTP/1.1 200") && whole.body() == body.as_bytes(),
            "{}",
            whole.http()
        );
    }
}

#[test]
fn each_post_replays_its_own_answer() {
    let site = Site::with_routes("complete", |request| match request.path.as_str() {
        "/" => Some(typed(
            "html",
            "<!doctype html><script src=posts.js></script>",
        )),
        "/list" => Some(typed("txt", &request.body)),
        _ => None,
    });
    let crawled = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    let replayed = leanwarc(&["reduce", &crawled.warc()], &["--no-prune"]).exits(0);
    assert_eq!(replayed.page("/")["title"], "page=2,page=3");
}

#[test]
fn one_body_has_one_digest_however_it_is_sent() {
    let site = Site::with_routes("none", |request| {
        let chunked = |chunks: &str| {
            format!("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n{chunks}0\r\n\r\n")
                .into_bytes()
        };
        Some(match request.path.as_str() {
            "/one" => chunked("5\r\nhello\r\n"),
            "/two" => chunked("2\r\nhe\r\n3\r\nllo\r\n"),
            "/br" => response(200, "Content-Encoding: br\r\n", b"\x0b\x02\x80hello\x03"),
            _ => response(
                200,
                "Content-Encoding: zstd\r\n",
                zstd::encode_all(&b"hello"[..], 1).unwrap(),
            ),
        })
    });
    let seeds = ["/one", "/two", "/br", "/zstd"].map(|path| site.url(path));
    let run = leanwarc(&["crawl", PLAIN], &seeds.each_ref().map(String::as_str)).exits(0);
    let hello = leanwarc_archive::Digest::of(b"hello").to_string();
    assert!(
        seeds
            .iter()
            .all(|seed| run.capture(seed).unwrap().field("WARC-Payload-Digest") == hello)
    );
}

#[test]
fn a_download_that_trickles_is_stored_whole_while_other_pages_go_on() {
    static OTHER_IS_DONE: AtomicBool = AtomicBool::new(false);
    let site = Site::with_streams("none", |request, out| match request.path.as_str() {
        "/slow.pdf" => {
            Some((|| {
                out.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\nContent-Length: 35\r\n\r\n")?;
                // Longer than a page gets to load.
                for _ in 0..34 {
                    std::thread::sleep(Duration::from_secs(1));
                    out.write_all(b"%")?;
                }
                out.write_all(if OTHER_IS_DONE.load(Ordering::SeqCst) {
                    b"!"
                } else {
                    b"?"
                })
            })())
        }
        "/" => Some(out.write_all(&typed(
            "html",
            "<!doctype html><script>fetch('done')</script>",
        ))),
        _ => {
            OTHER_IS_DONE.store(true, Ordering::SeqCst);
            None
        }
    });
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/slow.pdf"),
            &site.url("/"),
            "--capture-only",
        ],
        &["--workers", "1"],
    );
    assert_eq!(
        run.exits(0).says(&["2 ok"]).text("/slow.pdf"),
        "%".repeat(34) + "!"
    );
}

#[test]
fn what_never_ends_or_is_too_large_is_cut_and_marked() {
    let site = Site::with_streams("none", |request, out| {
        let (head, chunk, pause) = match request.path.as_str() {
            "/" => {
                let page = "<!doctype html>Text<img src=stated><script>fetch('flood'); fetch('drip'); new EventSource('events')</script>";
                return Some(out.write_all(&typed("html", page)));
            }
            "/stated" => ("Content-Length: 9000000", "x".repeat(1000), 0),
            "/flood" => ("Content-Type: text/plain", "x".repeat(1000), 0),
            "/drip" => ("Content-Type: text/plain", "x".into(), 50),
            _ => ("Content-Type: text/event-stream", "data: x\n\n".into(), 50),
        };
        let mut outcome = out.write_all(format!("HTTP/1.1 200 OK\r\n{head}\r\n\r\n").as_bytes());
        while outcome.is_ok() {
            std::thread::sleep(Duration::from_millis(pause));
            outcome = out.write_all(chunk.as_bytes());
        }
        Some(outcome)
    });
    let limits = ["--max-content-length", "100kB", "--max-stream-time", "4s"];
    let run = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &limits)
        .exits(0)
        .says(&["1 ok", "only a part of"]);
    for (path, reason, len) in [
        ("/stated", "length", 0..1),
        ("/flood", "length", 100_000..100_001),
        ("/drip", "time", 1..100),
        ("/events", "time", 1..1000),
    ] {
        let capture = run.capture(path).unwrap();
        assert!(
            capture.field("WARC-Truncated") == reason && len.contains(&capture.body().len()),
            "{path}"
        );
    }
    assert_eq!(run.report()["truncated"].as_array().unwrap().len(), 4);
    leanwarc(&["crawl", &site.url("/flood"), PLAIN], &limits)
        .exits(3)
        .says(&["only a part of it is archived"]);
}

#[test]
fn large_videos_are_stored_whole() {
    const MEGABYTES: usize = 100;
    let site = Site::with_streams("none", |request, out| {
        Some(if request.path == "/" {
            out.write_all(&typed(
                "html",
                "<!doctype html><video src=1.webm></video><video src=2.webm></video><video src=3.webm preload=none>",
            ))
        } else {
            let head = format!(
                "HTTP/1.1 200 OK\r\nContent-Type: video/webm\r\nContent-Length: {}\r\n\r\n",
                MEGABYTES << 20
            );
            let block = vec![request.path.as_bytes()[1]; 1 << 20];
            out.write_all(head.as_bytes())
                .and_then(|()| (0..MEGABYTES).try_for_each(|_| out.write_all(&block)))
        })
    });
    let run = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    let videos = run
        .records()
        .into_iter()
        .filter(|record| record.field("WARC-Type") == "response" && record.block.len() > 1 << 20);
    assert_eq!(
        videos.map(|video| video.body().len()).collect::<Vec<_>>(),
        [MEGABYTES << 20; 3]
    );
}
