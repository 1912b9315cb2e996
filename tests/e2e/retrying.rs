//! `failed.txt` and `crawl --retry-failed`.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::other_tools::{shown_text, succeed};
use crate::run::{PLAIN, QUICK, Run, command, home_with, leanwarc, read_warc};
use crate::site::{Site, response, typed};

const RETRY: [&str; 4] = ["crawl", "--retry-failed", "-o", "out"];

/// `/a` answers 503 until `is_up` holds, and leads to `/b`, which leads to `/c`.
fn shaky_site(is_up: Arc<AtomicBool>) -> Site {
    Site::with_routes("none", move |request| {
        let page = |name: &str, link: &str| {
            let html = format!(
                "<a href={link}>.</a><p id=p></p><script src=/app.js></script><script>on{name}()</script>"
            );
            typed("", html)
        };
        let function = |name| {
            format!(
                "self['on' + '{name}'] = () => {{ p.textContent = 'Page {name}'; return '{}' }};\n",
                "padding ".repeat(400)
            )
        };
        Some(match request.path.as_str() {
            "/" => page("home", "/a"),
            "/a" if is_up.load(Ordering::SeqCst) => page("a", "/b"),
            "/a" => response(503, "Retry-After: 0\r\n", "Busy"),
            "/b" => page("b", "/c"),
            "/app.js" => typed(".js", ["home", "a", "b", "none"].map(function).concat()),
            _ => return None,
        })
    })
}

fn assert_manifest_holds(run: &Run) {
    let mut check = Command::new("sha256sum");
    let said = succeed(
        check
            .args(["-c", "manifest-sha256.txt"])
            .current_dir(run.path("out")),
    );
    assert_eq!(said.matches("archive/").count(), run.warcs().len());
}

#[test]
fn failed_pages_are_tried_again_and_join_the_same_run() {
    let is_up = Arc::new(AtomicBool::new(false));
    let site = shaky_site(Arc::clone(&is_up));
    let run = Run::within(
        home_with(&[("seeds.txt", site.url("/").as_bytes())]),
        |command| {
            command.args([
                "crawl",
                "--seeds",
                "in/seeds.txt",
                "--depth",
                "2",
                "--retries",
                "0",
            ]);
            command
                .args(["--prune", "max", "--wacz", "--text", "-o", "out"])
                .args(QUICK)
        },
    );
    let run = run.exits(3).says(&["out/failed.txt", "--retry-failed"]);
    assert_eq!(run.failed(), [site.url("/a")]);
    let (first, first_bytes) = (run.warc(), std::fs::read(run.warc()).unwrap());
    std::fs::remove_file(run.path("in/seeds.txt")).unwrap();

    let run = run.then(&[&RETRY[..], &["--no-verify"]].concat());
    let run = run.exits(1).says(&["verifying was on and is off"]);
    let run = run.then(&[&RETRY[..], &["a.test"]].concat());
    let run = run
        .exits(1)
        .says(&["a.test/ was no seed"])
        .then(&RETRY)
        .exits(3);
    assert_eq!(
        (run.failed(), run.paths()),
        (vec![site.url("/a")], "/ /a".into())
    );

    is_up.store(true, Ordering::SeqCst);
    let asked_for_home = || site.requests().iter().filter(|own| own.path == "/").count();
    let before = asked_for_home();
    let run = run.then(&RETRY).exits(0).says(&["3 ok"]);
    assert_eq!((run.failed(), run.paths()), (vec![], "/ /a /b".into()));
    assert_eq!(
        (asked_for_home(), std::fs::read(first).unwrap()),
        (before, first_bytes)
    );
    assert!(!run.path("out/.retry").exists() && !run.path("out/builds-on.txt").exists());
    let text = run.page("/b")["text"]
        .as_str()
        .map(|name| run.path("out").join(name));
    assert!(
        std::fs::read_to_string(text.unwrap())
            .unwrap()
            .contains("Page b")
    );
    assert_manifest_holds(&run);
    for (tool, path, name) in [
        ("leanwarc", "/a", "a"),
        ("pywb", "/", "home"),
        ("replaywebpage", "/b", "b"),
    ] {
        assert_eq!(
            shown_text(&run, tool, &site.url(path), &[]),
            format!(".\nPage {name}")
        );
    }

    let run = run.then(&RETRY).exits(0).says(&["nothing to try again"]);
    let run = run.then(&["restore", "out", "-o", "back"]).exits(0);
    let restored = read_warc(&run.path("back/archive/restored.warc.gz"));
    let responses = restored
        .iter()
        .filter(|record| record.field("WARC-Type") == "response");
    let scripts = Vec::from_iter(responses.filter(|record| record.url().ends_with("/app.js")));
    assert!(scripts.len() == 2 && scripts.iter().all(|script| script.body().len() > 4 * 3200));
}

#[test]
fn a_second_try_that_is_killed_leaves_the_run_whole_and_goes_on() {
    let is_up = Arc::new(AtomicBool::new(false));
    let is_stalling = Arc::new(AtomicBool::new(true));
    let (up, stalling) = (Arc::clone(&is_up), Arc::clone(&is_stalling));
    let site = Site::with_routes("none", move |request| match request.path.as_str() {
        _ if !up.load(Ordering::SeqCst) => Some(response(500, "", "")),
        "/b" if stalling.load(Ordering::SeqCst) => Some(b"HTTP/1.1 200".into()),
        _ => Some(typed("", "<p>Up")),
    });
    let flags = [PLAIN, "--retries", "0", "--remainder", "cold.zst"];
    let run = leanwarc(&["crawl", &site.url("/a"), &site.url("/b")], &flags).exits(3);
    is_up.store(true, Ordering::SeqCst);
    let before = site.asked("/b").len();
    let mut child = command(run.home.path())
        .args(RETRY)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    for _ in (0..600).take_while(|_| site.asked("/b").len() == before) {
        std::thread::sleep(Duration::from_millis(50));
    }
    let run = run.then(&RETRY).exits(1).says(&["another leanwarc"]);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_manifest_holds(&run);

    is_stalling.store(false, Ordering::SeqCst);
    std::fs::rename(run.path("cold.zst"), run.path("moved.zst")).unwrap();
    let run = run
        .then(&RETRY)
        .exits(1)
        .says(&["its remainder is not at cold.zst"]);
    let run = run
        .then(&[&RETRY[..], &["--remainder", "moved.zst"]].concat())
        .exits(0);
    assert_eq!((run.failed(), run.paths()), (vec![], "/a /b".into()));
    assert_manifest_holds(&run);
    run.then(&["restore", "out", "--remainder", "moved.zst", "-o", "back"])
        .exits(0);
}

#[test]
fn a_run_is_not_resumed_with_other_seeds() {
    let site = Site::with_routes("none", |_| Some(b"HTTP/1.1 200".into()));
    let home = home_with(&[]);
    let [a, b, c] = ["/a", "/b", "/c"].map(|path| site.url(path));
    let mut first = command(home.path());
    first
        .args(["crawl", &a, &b, PLAIN, "-o", "out"])
        .stderr(Stdio::null());
    let mut child = first.spawn().unwrap();
    for _ in (0..600).take_while(|_| !site.was_asked("/b")) {
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let run = Run::within(home, |command| {
        command.args(["crawl", &a, &c, PLAIN, "--resume", "-o", "out"])
    });
    let run = run.exits(1).says(&["the seed list was 2 URLs"]);
    assert!(!site.was_asked("/c"));
    run.then(&RETRY)
        .exits(1)
        .says(&["unfinished run", "--resume"]);
}
