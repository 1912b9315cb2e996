//! Servers that a browser copes with, and so a crawl has to.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::other_tools::show;
use crate::run::{PLAIN, QUICK, leanwarc};
use crate::site::{Request, Site, response, typed};

fn has_cookie(request: &Request, cookie: &str) -> bool {
    request
        .head
        .get("cookie")
        .is_some_and(|all| all.contains(cookie))
}

#[test]
fn every_head_that_chromium_accepts_is_archived() {
    let many: String = (0..3000)
        .map(|number| format!("X-{number}: 1\r\n"))
        .collect();
    let heads = [
        "HTTP/1.1 200 OK\r\nA: folded\r\n onto the next line\r\nB : spaced\r\na stray line\r\n"
            .to_owned(),
        format!("HTTP/1.1 200 OK\r\n{many}"),
        format!("HTTP/1.1 200 OK\r\nLong: {}\r\n", "x".repeat(250_000)),
        "http/1.2  200  OK\n".into(),
        "\0 HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n".into(),
        "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: unknown\r\n".into(),
    ];
    let count = heads.len();
    let site = Site::with_streams("none", move |request, out| {
        let head = &heads[request.path[1..].parse::<usize>().ok()?];
        let written = write!(
            out,
            "{head}Content-Type: text/plain\r\n\r\nThe body of {}",
            request.path
        );
        Some(written.and(Err(std::io::ErrorKind::Other.into())))
    });
    let seeds: Vec<_> = (0..count)
        .map(|number| site.url(&format!("/{number}")))
        .collect();
    let run = leanwarc(
        &["crawl", PLAIN, "--retries", "0"],
        &Vec::from_iter(seeds.iter().map(String::as_str)),
    )
    .exits(0);
    for number in 0..count {
        assert_eq!(
            run.text(&format!("/{number}")),
            format!("The body of /{number}")
        );
    }
}

#[test]
fn urls_are_found_after_a_placeholder_and_in_a_location_that_is_not_utf_8() {
    let site = Site::with_routes("none", |request| match request.path.as_str() {
        "/" => {
            Some(b"HTTP/1.1 301 Moved\r\nLocation: /caf\xe9\r\nContent-Length: 0\r\n\r\n".into())
        }
        "/caf%E9" => Some(typed(
            "",
            "<body><script>document.body.innerHTML = `<img sizes=9px srcset='data:,a 1w, a.png 9w, b.png 99w'>`</script>",
        )),
        _ => None,
    });
    leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    assert!(site.was_asked("/b.png") && site.asked("/caf").len() == 1);
}

#[test]
fn a_repeated_request_goes_to_the_server_and_replay_answers_it_in_turn() {
    let polls = AtomicUsize::new(0);
    let site = Site::with_routes("none", move |request| {
        let fresh = |kind: &str, body: &str| {
            response(
                200,
                &format!("Content-Type: {kind}\r\nCache-Control: no-store\r\nVary: Accept\r\n"),
                body,
            )
        };
        Some(match request.path.as_str() {
            "/" if request.head.get("accept") == Some("application/json") => fresh("application/json", "Pottery evening"),
            "/" if has_cookie(request, "visit=1") => fresh("text/html", "<!doctype html><body><script src=/app.js></script>"),
            "/" => fresh("text/html", "<!doctype html><p>One moment<script>fetch('/start').then(() => location.reload())</script>"),
            "/start" => response(200, "Set-Cookie: visit=1\r\n", "{}"),
            "/poll" => fresh("text/plain", &format!("Step {}", polls.fetch_add(1, Ordering::SeqCst))),
            "/lasting" => response(200, "Cache-Control: max-age=600\r\n", "The same"),
            "/app.js" => typed(
                ".js",
                "const say = async (...what) => document.body.append(await (await fetch(...what)).text(), document.createElement('hr'));
                (async () => {
                  await say('/', { headers: { Accept: 'application/json' } });
                  for (let turn = 0; turn < 30; turn++) await Promise.all([say('/poll'), fetch('/lasting')]);
                })();",
            ),
            _ => return None,
        })
    });
    let run = leanwarc(&["crawl", &site.url("/")], &QUICK).exits(0);
    assert_eq!(
        [
            site.asked("/poll").len(),
            site.asked("/lasting").len(),
            run.captures("/").len()
        ],
        [12, 1, 3]
    );
    for load in show(&run, "leanwarc", &site.url("/"), &["2"]) {
        let text = load["texts"].to_string();
        assert!(
            ["Pottery evening", "Step 0", "Step 5", "Step 11"]
                .iter()
                .all(|part| text.contains(part)),
            "{text}"
        );
    }
}

#[test]
fn a_page_that_reloads_itself_after_a_while_is_captured_and_explored() {
    let site = Site::with_routes("none", |request| {
        Some(match request.path.as_str() {
            "/" if has_cookie(request, "checked") => typed("", "<!doctype html><button>Open</button><script src=app.js></script>"),
            "/" => typed("", "<!doctype html><script>setTimeout(() => { document.cookie = 'checked=1'; location.reload() }, 6000)</script>"),
            _ => typed(
                ".js",
                "const ways = { open() { return 'OPEN runs on a real click, and on nothing else' }, never() { return 'NEVER runs, whatever a reader may do on the page' } };
                document.querySelector('button').onclick = (event) => event.isTrusted && ways[event.target.textContent.toLowerCase()]();",
            ),
        })
    });
    let stored = leanwarc(
        &["crawl", &site.url("/"), "--prune", "max", "--no-verify"],
        &[],
    )
    .exits(0)
    .text("/app.js");
    assert_eq!(
        ["OPEN", "NEVER"].map(|word| stored.contains(word)),
        [true, false],
        "{stored}"
    );
}

#[test]
fn a_download_gets_the_cookies_of_the_page_that_links_to_it_and_a_page_does_not() {
    for (flag, cookie) in [(PLAIN, "session=1"), ("--capture-only", "script=1")] {
        let site = Site::with_routes("none", move |request| {
            Some(match request.path.as_str() {
                "/" => response(
                    200,
                    "Content-Type: text/html\r\nSet-Cookie: session=1; HttpOnly\r\n",
                    "<a href=a.pdf>A</a><a href=get?2>B</a><a href=get?3>C</a><a href=page>D</a><script>document.cookie = 'script=1'</script>",
                ),
                "/page" => typed(
                    "",
                    format!("<p>Cookies: {}", has_cookie(request, "session")),
                ),
                _ if has_cookie(request, "session=1") && has_cookie(request, cookie) => {
                    typed(".pdf", &request.path)
                }
                "/get?3" => response(302, "Location: /page\r\n", ""),
                _ => response(403, "", "No session"),
            })
        });
        let run = leanwarc(
            &["crawl", &site.url("/"), "--depth", "1", "--ignore-robots"],
            &[flag],
        )
        .exits(0);
        for path in ["/a.pdf", "/get?2", "/get?3"] {
            assert_eq!(
                (run.text(path), run.captures(path).len()),
                (path.into(), 1),
                "{flag}"
            );
        }
        assert!(run.text("/page").contains("Cookies: false"));
    }
}
