//! Logins: `login`, `crawl --storage-state`, and the warning at a login form.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::other_tools::{shown_text, succeed};
use crate::run::{QUICK, Run, command, home_with};
use crate::secrets::contents;
use crate::site::{Request, Site, fixture, response, typed};

const SECRETS: [&str; 3] = ["c00k1e-5ecret", "t0ken+5ecret/9", "9uard-5ecret"];

fn is_member(request: &Request) -> bool {
    let cookies = request.head.get("cookie").unwrap_or_default();
    cookies.contains(&format!("sid={}", SECRETS[0]))
}

/// It takes a login for as long as `is_open` holds.
fn members_site(is_open: Arc<AtomicBool>) -> Site {
    Site::with_routes("member", move |request| {
        let [cookie, token, guard] = SECRETS;
        let is_member = is_member(request) && is_open.load(Ordering::SeqCst);
        Some(match request.path.split('?').next()? {
            "/session" => {
                let cookies =
                    format!("Set-Cookie: sid={cookie}; HttpOnly\r\nSet-Cookie: guard={guard}\r\n");
                response(
                    200,
                    &cookies,
                    json!({"accessToken": token, "theme": "dark"}).to_string(),
                )
            }
            "/me" => {
                let is_whole = request.path == "/me?token=t0ken%2B5ecret%2F9"
                    && request.head.get("authorization") == Some(&format!("Bearer {token}"))
                    && request.head.get("x-guard") == Some(guard)
                    && request.body == token.as_bytes();
                typed(
                    ".txt",
                    if is_whole && is_member {
                        "Ada"
                    } else {
                        "stranger"
                    },
                )
            }
            "/" | "/minutes" if !is_member => response(302, "Location: /gate.html?next=1\r\n", ""),
            "/minutes" => typed("", fixture("member/index.html") + "<p>Minutes"),
            _ => return None,
        })
    })
}

/// Signs in with a page that does so by itself, and presses Enter then.
fn sign_in(site: &Site) -> Run {
    let home = home_with(&[]);
    let script =
        "import { browserPath } from './tests/bench/replay.mjs'; console.log(browserPath())";
    let mut node = Command::new("node");
    node.current_dir(env!("CARGO_MANIFEST_DIR"));
    let browser = succeed(node.args(["--input-type=module", "-e", script]));
    // It has to be without a screen, and to reach only loopback.
    let closed = "--headless '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'";
    let wrapper = home.path().join("in/browser");
    std::fs::write(
        &wrapper,
        format!("#!/bin/sh\nexec '{}' {closed} \"$@\"", browser.trim()),
    )
    .unwrap();
    std::fs::set_permissions(&wrapper, PermissionsExt::from_mode(0o700)).unwrap();
    let mut child = command(home.path())
        .args([
            "login",
            &site.url("/gate.html?by-itself"),
            "-o",
            "state.json",
            "--browser",
        ])
        .arg(wrapper)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    for _ in (0..600).take_while(|_| !site.was_asked("/signed-in")) {
        std::thread::sleep(Duration::from_millis(100));
    }
    let _ = child.stdin.as_mut().unwrap().write_all(b"\n");
    Run::ended(home, child.wait_with_output().unwrap())
}

#[test]
fn a_login_is_saved_and_used_and_its_pages_replay_without_its_secrets() {
    let site = members_site(Arc::new(true.into()));
    let run = sign_in(&site)
        .exits(0)
        .says(&["cookies 2, entries of storage 1"]);
    let file = run.path("state.json");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    // Playwright reads the file, and writes the one that the crawl gets.
    let script =
        "import { launch } from './tests/bench/replay.mjs'; const browser = await launch();
        const context = await browser.newContext({ storageState: process.argv[1] });
        await context.storageState({ path: process.argv[1] }); await browser.close()";
    let mut node = Command::new("node");
    node.current_dir(env!("CARGO_MANIFEST_DIR"));
    succeed(node.args(["--input-type=module", "-e", script]).arg(&file));

    let url = site.url("/");
    let crawl = [
        "crawl",
        &url,
        "--storage-state",
        "state.json",
        "--wacz",
        "-o",
        "out",
    ];
    let run = run.then(&[&crawl[..], &QUICK].concat()).exits(0);
    let stored = contents(&run.path("out")) + &run.stdout + &run.stderr;
    assert!(stored.contains("Ada") && !stored.contains("5ecret"));
    assert!(!run.stderr.contains("login form"));
    for tool in ["leanwarc", "pywb", "replaywebpage"] {
        assert_eq!(
            shown_text(&run, tool, &url, &[]),
            "Hello Ada, in dark",
            "{tool}"
        );
    }
}

#[test]
fn pages_that_end_at_a_login_form_are_warned_of_and_tried_again() {
    let is_open = Arc::new(AtomicBool::new(false));
    let site = members_site(Arc::clone(&is_open));
    let cookie = json!({"name": "sid", "value": SECRETS[0], "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": true});
    let state = format!("\u{feff}{:#}", json!({"cookies": [cookie]})).replace('\n', "\r\n");
    let home = home_with(&[("state.json", state.as_bytes())]);
    let urls = [site.url("/"), site.url("/minutes")];
    let run = Run::within(home, |command| {
        command.arg("crawl").args(&urls);
        command.args([
            "--capture-only",
            "--storage-state",
            "in/state.json",
            "-o",
            "out",
        ])
    });
    let run = run
        .exits(0)
        .says(&["end at a login form", "may have expired"]);
    assert_eq!(run.stderr.matches("login form").count(), 1);
    assert_eq!(run.failed(), urls);
    assert_eq!(run.report()["actions"][&urls[1]]["login_form"], "refused");

    is_open.store(true, Ordering::SeqCst);
    let run = run.then(&["crawl", "--retry-failed", "-o", "out"]).exits(0);
    assert!(run.failed().is_empty() && run.page("/minutes")["reason"] == Value::Null);
    assert!(shown_text(&run, "pywb", &urls[1], &[]).ends_with("Minutes"));
}

#[test]
fn a_file_that_is_no_login_is_refused_without_being_quoted() {
    let home = home_with(&[("state.json", br#"{"cookies": "5ecret"}"#)]);
    let run = Run::within(home, |command| {
        command.args([
            "crawl",
            "127.0.0.1:9",
            "--storage-state",
            "in/state.json",
            "-o",
            "out",
        ])
    });
    let run = run
        .exits(1)
        .says(&["in/state.json is not a saved login", "line 1"]);
    assert!(!run.stderr.contains("5ecret"));
    let run = run.then(&["login", "127.0.0.1:9", "-o", "in/state.json"]);
    run.exits(1).says(&["holds no login"]);
}
