//! Sites as wget and HTTrack leave them.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::replaying::{Replay, text};
use crate::run::{QUICK, Run};

const PAGE: &str = "<!doctype html><script src='app.js?ver=2'></script><script src=../cdn.example.org/lib></script>\
    <script src='https://www.google-analytics.com/analytics.js?id=1'></script><script>document.title = app() + lib()</script>";

fn mirror(files: &[(&str, &str)]) -> TempDir {
    let home = TempDir::new().unwrap();
    for (name, content) in files {
        let path = home.path().join("site").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        for path in path.ancestors().take_while(|path| *path != home.path()) {
            File::open(path)
                .unwrap()
                .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000))
                .unwrap();
        }
    }
    home
}

/// The page's own files lie under `own`.
fn shop(own: &str) -> TempDir {
    let script = |name| {
        format!(
            "function {name}() {{ return '{name}é' }} function no{name}() {{ return '{}' }}",
            "CUT ".repeat(50)
        )
    };
    mirror(&[
        (&format!("{own}index.html"), PAGE),
        (&format!("{own}app.js?ver=1"), &script("app")),
        ("cdn.example.org/lib", &script("lib")),
        (
            "www.google-analytics.com/analytics.js",
            "window.counted = 1",
        ),
        (".git/config", "no part of the site"),
    ])
}

#[tokio::test]
async fn a_mirror_in_either_layout_is_reduced_and_replays_with_any_query() {
    for (own, flag) in [
        ("shop.example.org/", "--mirror=site"),
        ("", "--mirror=site=https://shop.example.org"),
    ] {
        let run = Run::within(shop(own), |command| {
            command.args(["reduce", flag, "-o", "out"]).args(QUICK)
        })
        .exits(0)
        .says(&["1 ok"]);
        let page = run.page("https://shop.example.org/");
        assert_eq!(
            [&page["title"], &page["timestamp"]],
            ["appélibé", "20231114221320"]
        );
        assert!(
            !run.text("/app.js?ver=1").contains("CUT")
                && !run.text("https://cdn.example.org/lib").contains("CUT")
        );
        assert!(run.capture("/analytics.js").is_none() && run.capture("/config").is_none());
        assert_eq!(
            run.capture("/app.js?ver=1")
                .unwrap()
                .field("Leanwarc-Rebuilt"),
            "mirror"
        );

        // Other replay tools need a record for the query that the page has asked with.
        assert!(
            run.capture("/app.js?ver=2")
                .unwrap()
                .http()
                .contains("app.js?ver=1")
        );

        let replay = Replay::start(run.home.path(), &["out"]).await;
        assert!(
            text(replay.proxied.get("https://shop.example.org/app.js?id=7"))
                .await
                .contains("appé")
        );
        run.then(&["verify", "out"])
            .exits(0)
            .says(&["1 of 1"])
            .then(&["restore", "out", "-o", "back"])
            .exits(0);
    }
}

#[test]
fn a_converted_mirror_is_evaluated_like_the_folder() {
    let run = Run::within(shop("shop.example.org/"), |command| {
        command.args(["convert", "--mirror", "site", "-o", "warc"])
    });
    let measures = ["--repeats=0", "--visits=0", QUICK[0], QUICK[1], "-o", "out"];
    let run = run
        .exits(0)
        .then(&[&["eval", "warc/archive/site.warc.gz"], &measures[..]].concat())
        .exits(0);
    let direct = Run::within(shop("shop.example.org/"), |command| {
        command.args(["eval", "--mirror=site"]).args(measures)
    })
    .exits(0);
    assert_eq!(run.page("/")["title"], "appélibé");
    assert_eq!(
        run.report()["storage"]["js_bytes"],
        direct.report()["storage"]["js_bytes"]
    );
}

#[test]
fn what_is_no_part_of_a_mirror_is_named_and_left_out() {
    let home = mirror(&[("a.example.org/a.txt", "text"), ("hts-log.txt", "a log")]);
    fs::write(home.path().join("private"), "SECRET").unwrap();
    std::os::unix::fs::symlink("../../private", home.path().join("site/a.example.org/link"))
        .unwrap();
    let run = Run::within(home, |command| {
        command.args(["convert", "--mirror=site", "-o", "out"])
    });
    let run = run
        .exits(0)
        .says(&["Wrote 1 records", "hts-log.txt", "a.example.org/link"]);
    let run = run
        .then(&["convert", "--mirror=site/a.example.org", "-o", "other"])
        .exits(1)
        .says(&["DIR=URL"]);
    let run = run
        .then(&["reduce", "--mirror=absent", "-o", "other"])
        .exits(1)
        .says(&["absent"]);
    let run = run
        .then(&["reduce", "--mirror=site=example.org", "-o", "other"])
        .exits(2)
        .says(&["https://"]);
    run.then(&[
        "cluster",
        "plan",
        "--shards=2",
        "--",
        "reduce",
        "--mirror=site",
        "-o",
        "other",
    ])
    .exits(1)
    .says(&["convert"]);
}
