//! What releases have stored, which every later version has to open. `tests/stored` is never made
//! again.

use std::fs;
use std::io::{Read, Write};
use std::process::Command;

use leanwarc_archive::{Digest, Store};
use leanwarc_replay::{Asked, Library, Replay, Settings};
use tempfile::TempDir;

use crate::released::assert_has_released_fields;
use crate::run::{QUICK, Run, read_warc};
use crate::site::{Site, typed};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/archive-1");
/// The same run in zstd.
const COLD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/archive-1-zstd");
/// That of its original records, as `zcat | sha256sum` gives it.
const ORIGINALS: &str = "73d0e20ab41fb6afd9002c73e014addd9e6afd835327356ded8b96f12b452a85";

#[test]
fn a_stored_archive_is_restored_replayed_verified_and_built_on() {
    for dir in [STORED, COLD] {
        let run = Run::of(|command| command.args(["restore", dir, "-o", "back"])).exits(0);
        let (restored, mut bytes) = (run.path("back/archive/restored.warc.gz"), Vec::new());
        flate2::read::MultiGzDecoder::new(std::fs::File::open(&restored).unwrap())
            .read_to_end(&mut bytes)
            .unwrap();
        assert_eq!(Digest::of(&bytes).hex(), ORIGINALS);

        let script = read_warc(&restored)
            .into_iter()
            .find(|record| record.field("WARC-Target-URI").ends_with("/widgets.js"))
            .unwrap();
        let asked = Asked {
            url: script.field("WARC-Target-URI").parse().unwrap(),
            method: "GET".into(),
            headers: vec![],
            body: vec![],
        };
        for path in [dir.into(), format!("{STORED}/archive.wacz")] {
            let library =
                Library::open(path.as_ref(), Store::create(run.path("store")).unwrap()).unwrap();
            assert_eq!((library.pages().len(), library.damage().len()), (2, 0));
            let served = std::io::read_to_string(
                Replay::new(library, Settings::default()).answer(&asked, None),
            )
            .unwrap();
            assert!(served.contains("leanwarc: pruned") && served.len() < script.body().len());
        }
    }
    let run = Run::of(|command| command.args(["verify", STORED]))
        .exits(0)
        .says(&["2 of 2"]);
    let run = run
        .then(&[
            "reduce",
            COLD,
            "--no-filter",
            "--no-prune",
            "--since",
            STORED,
            "-o",
            "out",
        ])
        .exits(0);
    assert_eq!(
        run.capture("/widgets.js").unwrap().field("WARC-Type"),
        "revisit"
    );
}

pub fn stored(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A folder with a stored run in `out`, and the inputs that it began with.
fn unpack(name: &str) -> TempDir {
    let home = TempDir::new().unwrap();
    assert!(
        Command::new("tar")
            .args(["xzf", &stored(name)])
            .current_dir(home.path())
            .status()
            .unwrap()
            .success()
    );
    for input in ["input.warc.gz", "copy.warc.gz"] {
        fs::copy(stored("input-1.warc.gz"), home.path().join(input)).unwrap();
    }
    home
}

#[test]
fn a_stored_run_that_builds_on_another_is_restored_and_verified() {
    let dir = stored("builds-on-1");
    let run = Run::of(|command| command.args(["restore", &dir, "-o", "back"]))
        .exits(0)
        .says(&["16 records"]);
    run.then(&["verify", &dir]).exits(0).says(&["2 of 2"]);
}

/// Its remainder is of version 2, with bundles, changed heads and the corrections of gzip members.
#[test]
fn a_stored_run_gives_back_its_input_file() {
    let dir = stored("per-file-2");
    let run = Run::of(|command| command.args(["restore", &dir, "-o", "back"])).exits(0);
    let restored = fs::read(run.path("back/archive/input-1.warc.gz")).unwrap();
    assert!(restored == fs::read(stored("input-1.warc.gz")).unwrap());
    run.then(&["verify", &dir]).exits(0).says(&["2 of 2"]);
}

#[test]
fn a_stored_coverage_file_spares_the_exploring() {
    let args = [
        "reduce",
        &stored("input-1.warc.gz"),
        QUICK[0],
        QUICK[1],
        "--no-verify",
        "--coverage=coverage",
    ];
    let first = Run::of(|command| command.args(args).args(["-o", "first"]))
        .exits(0)
        .says(&["Exploring"]);
    // What another version of the browser has found is not used, so the file gets the name of this
    // one.
    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(first.path("first/report.json")).unwrap()).unwrap();
    let lines =
        flate2::read::MultiGzDecoder::new(fs::File::open(stored("coverage-1.jsonl.gz")).unwrap());
    let lines = std::io::read_to_string(lines).unwrap().replace(
        "HeadlessChrome/156.0.8078.159",
        report["browser"].as_str().unwrap(),
    );
    let mut file = fs::File::create(first.path("coverage")).unwrap();
    lines.split_inclusive('\n').for_each(|line| {
        file.write_all(&crate::samples::gzip(line.as_bytes()))
            .unwrap()
    });
    let run = first.then(&[&args[..], &["-o", "out"]].concat()).exits(0);
    assert!(
        !run.stderr.contains("Exploring") && run.text("/widgets.js").contains("leanwarc: pruned"),
        "{}",
        run.stderr
    );
}

/// Both were killed after exploring: the first as it began to verify, the second as it began to
/// compare visits.
#[test]
fn a_stored_reduce_and_a_stored_evaluation_go_on() {
    for command in ["reduce", "eval"] {
        let home = unpack(&format!("unfinished-{command}-1.tar.gz"));
        let run = Run::within(home, |process| {
            process.args([command, "--resume", "-o", "out"])
        })
        .exits(0)
        .says(&["2 ok"]);
        assert!(
            !run.stderr.contains("Loading") && !run.stderr.contains("Exploring"),
            "{}",
            run.stderr
        );
        assert!(run.text("/widgets.js").contains("leanwarc: pruned"));
        if command == "eval" {
            assert_has_released_fields(&run.report());
        }
    }
}

/// Its `crawl.json` is of version 1. One of its two pages has failed.
#[test]
fn a_stored_crawl_tries_its_failed_page_again() {
    let proxy = Site::with_routes("none", |_| Some(typed("", "<p>Up")));
    let run = Run::within(unpack("failed-crawl-1.tar.gz"), |command| {
        command.args(["crawl", "--retry-failed", "-o", "out"]);
        command.args(["--proxy", &proxy.url("")])
    });
    let run = run.exits(0).says(&["2 ok"]);
    assert!(run.failed().is_empty());
    assert_eq!(proxy.requests().len(), 1);
}

/// Its two shards had only to write. The folder in its plan has been changed to `.`.
#[test]
fn a_stored_cluster_goes_on() {
    let write = |shard| ["cluster", "write", "out", "--shard", shard];
    let run = Run::within(unpack("unfinished-cluster-1.tar.gz"), |command| {
        command.args(write("1/2"))
    })
    .exits(0);
    let run = run
        .then(&write("0/2"))
        .exits(0)
        .then(&["cluster", "finish", "out"])
        .exits(0)
        .says(&["4 ok"]);
    let run = run.then(&["verify", "out"]).exits(0).says(&["4 of 4"]);
    run.then(&["restore", "out", "-o", "back"])
        .exits(0)
        .says(&["32 records"]);
}
