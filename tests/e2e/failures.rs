//! Bad set-ups get a cause and a remedy, and bad pages cost only themselves.

use std::net::TcpListener;

use tempfile::TempDir;

use crate::run::{QUICK, Run, leanwarc};
use crate::site::{Site, typed};

#[test]
fn a_missing_or_false_browser_is_named() {
    let args = ["crawl", "http://127.0.0.1/", "-o", "out"];
    let run = Run::of(|command| {
        command
            .args(args)
            .env("PATH", "")
            .env_remove("LEANWARC_BROWSER")
    });
    assert!(
        !run.exits(1)
            .says(&["no Chromium", "apt-get install", "--browser"])
            .path("out")
            .exists()
    );
    Run::of(|command| command.args(args).args(["--browser", "/no/such"]))
        .exits(1)
        .says(&["/no/such", "--browser"]);
    Run::of(|command| command.args(args).args(["--browser", "true"]))
        .exits(1)
        .says(&["does not answer as Chromium"]);
}

#[test]
fn nothing_is_overwritten() {
    let home = TempDir::new().unwrap();
    std::fs::create_dir(home.path().join("out")).unwrap();
    std::fs::write(home.path().join("out/report.json"), "mine").unwrap();
    let run = Run::within(home, |command| command.args(["demo", "-o", "out"]))
        .exits(1)
        .says(&["out already exists", "-o"]);
    let run = run
        .then(&["reduce", "x", "-o", "new", "--remainder", "out/report.json"])
        .exits(1)
        .says(&["already exists", "--remainder"]);
    assert_eq!(std::fs::read(run.path("out/report.json")).unwrap(), b"mine");
    assert!(!run.path("new").exists());
}

#[test]
fn bad_usage_is_exit_code_2() {
    leanwarc(&["crawl"], &[]).exits(2);
    leanwarc(&["crawl", "ftp://a.test/"], &[])
        .exits(2)
        .says(&["only http and https"]);
    leanwarc(&["reduce", "x", "--workers", "0"], &[]).exits(2);
}

#[test]
fn bad_seeds_and_inputs_are_named_and_the_rest_goes_on() {
    let site = Site::serve("filtered");
    // A server of ours that hangs up on everyone.
    let deaf = TcpListener::bind("127.0.0.1:0").unwrap();
    let dead = format!("http://{}/", deaf.local_addr().unwrap());
    std::thread::spawn(move || deaf.incoming().for_each(drop));
    let home = TempDir::new().unwrap();
    std::fs::write(
        home.path().join("seeds"),
        format!(
            "\u{feff}{}\r\n\r\nnot a url\r\n{dead}\r\n{}",
            &site.url("")[7..],
            site.url("/")
        ),
    )
    .unwrap();
    let run = Run::within(home, |command| {
        command.args(["crawl", "--seeds", "seeds", "--capture-only", "-o", "out"])
    });
    let run = run
        .exits(3)
        .says(&["seeds line 3", &dead, "Check the URL", "1 ok, 1 failed"]);

    let (warc, plain) = (run.warc(), ["--no-filter", "--no-prune"]);
    let run = run
        .then(&["reduce", "absent.warc", "seeds", "-o", "none"])
        .exits(1)
        .says(&["absent.warc", "Check the path", "not a web archive"]);
    assert!(!run.path("none").exists());
    let some = leanwarc(&["reduce", "absent.warc", &warc], &plain).exits(3);
    assert!(some.capture("/app.js").is_some());
}

#[test]
fn pages_that_hang_and_scripts_that_do_not_parse_cost_only_themselves() {
    let deep = format!(
        "function idle() {{ return {}1{}; }}",
        "(".repeat(200_000),
        ")".repeat(200_000)
    );
    let served = deep.clone();
    let site = Site::with_routes("hostile", move |request| match request.path.as_str() {
        "/deep.js" => Some(typed("js", &served)),
        "/broken.js" => Some(typed(
            "js",
            "function idle() { return 'long enough to be worth cutting'; } }",
        )),
        _ => None,
    });
    let seeds = ["loop", "alerts", "click", "fine"].map(|name| site.url(&format!("/{name}.html")));
    let run = leanwarc(
        &[
            "crawl",
            &seeds[0],
            &seeds[1],
            &seeds[2],
            &seeds[3],
            "--workers",
            "3",
        ],
        &QUICK,
    )
    .exits(3);
    let statuses = seeds.map(|seed| run.page(&seed)["status"].clone());
    assert_eq!(statuses, ["failed", "failed", "kept-whole", "ok"]);
    assert!(run.page("/loop.html")["held_back_bytes"].as_u64().unwrap() > 0);
    run.assert_pruned("hostile/shared.js");
    run.assert_pruned("hostile/own.js");
    assert!(run.text("/deep.js") == deep && run.text("/broken.js").contains("worth cutting"));
}

#[test]
fn events_that_a_later_browser_might_send_hang_nothing() {
    let (site, browser) = (
        Site::serve("filtered"),
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/strange-browser.mjs"),
    );
    let run = leanwarc(&["crawl", &site.url("/"), "--browser", browser], &QUICK)
        .exits(0)
        .says(&["1 ok"]);
    assert!(run.capture("/photo.svg").is_some());
}
