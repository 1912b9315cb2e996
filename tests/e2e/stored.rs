//! What releases have stored, which every later version has to open. `tests/stored` is never made
//! again.

use std::fs;
use std::io::Read;
use std::process::Command;

use leanwarc_archive::{Digest, Store};
use leanwarc_replay::{ClientRequest, Library, Replay, Settings};
use serde_json::Value;
use tempfile::TempDir;

use crate::other_tools::{shown_text, succeed};
use crate::per_file::unpacked;
use crate::released::{assert_has_released_fields, columns};
use crate::run::{QUICK, Run, read_warc};
use crate::samples::noise;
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
        let asked = ClientRequest {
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
    let run = Run::within(copies(), |command| command.args(["verify", "archive-1"]))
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

/// A folder with copies of the stored runs, since `verify` saves its result in a run.
fn copies() -> TempDir {
    let home = TempDir::new().unwrap();
    let runs = ["archive-1", "builds-on-1", "per-file-2"].map(stored);
    succeed(Command::new("cp").arg("-R").args(runs).arg(home.path()));
    home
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

fn is_marked(run: &Run, script: &str) -> bool {
    let record = run.capture(script).unwrap();
    record.field("WARC-Target-URI").contains(";leanwarc-")
}

#[test]
fn a_stored_run_that_builds_on_another_is_restored_and_verified() {
    let dir = "builds-on-1";
    let run = Run::within(copies(), |command| {
        command.args(["restore", dir, "-o", "back"])
    })
    .exits(0)
    .says(&["16 records"]);
    run.then(&["verify", dir]).exits(0).says(&["2 of 2"]);
}

/// Its remainder is of version 2, with bundles, changed heads and the corrections of gzip members.
#[test]
fn a_stored_run_gives_back_its_input_file() {
    let dir = "per-file-2";
    let run = Run::within(copies(), |command| {
        command.args(["restore", dir, "-o", "back"])
    })
    .exits(0);
    let restored = fs::read(run.path("back/archive/input-1.warc.gz")).unwrap();
    assert!(restored == fs::read(stored("input-1.warc.gz")).unwrap());
    run.then(&["verify", dir]).exits(0).says(&["2 of 2"]);
}

/// Its exploring did not try every control, so it is done again.
#[test]
fn a_stored_coverage_file_is_opened_and_added_to() {
    let home = TempDir::new().unwrap();
    let old = fs::read(stored("coverage-1.jsonl.gz")).unwrap();
    fs::write(home.path().join("coverage"), &old).unwrap();
    let input = stored("input-1.warc.gz");
    let args = [
        &["reduce", &input, "--no-verify", "--coverage=coverage"],
        &QUICK[..],
    ]
    .concat();
    let first = Run::within(home, |command| command.args(&args).args(["-o", "first"]));
    let first = first.exits(0).says(&["Exploring"]);
    assert!(fs::read(first.path("coverage")).unwrap().starts_with(&old));
    let run = first.then(&[&args[..], &["-o", "out"]].concat()).exits(0);
    assert!(!run.stderr.contains("Exploring"), "{}", run.stderr);
    assert!(run.text("/widgets.js").contains("leanwarc: pruned"));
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
        assert!(!is_marked(&run, "/widgets.js"));
        if command == "eval" {
            assert_has_released_fields("report", &run.report());
            assert_has_released_fields("csv", &columns(&run));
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

/// The page of `marked-1`, which is a crawl of `tests/sites/marked` and of a page that has failed.
const MARKED: &str = "http://127.0.0.1:45757/";

/// It has pins of version 3, markers of version 1 and a remainder of version 2. Its scripts are
/// stored only under marked URLs, and the page loads one of them by code.
#[test]
fn a_stored_archive_with_marked_urls_is_replayed_and_restored() {
    let run = Run::within(unpack("marked-1.tar.gz"), |command| {
        command.args(["restore", "out", "-o", "back"])
    });
    let run = run.exits(0).says(&["10 records"]);
    assert_eq!(
        Digest::of(&unpacked(&run.path("back/archive/restored.warc.gz"))).hex(),
        "c5b7c3b31d443eb8f9072acad989d0c16529a9b4ea099bcedfc20a52d8e9a622"
    );
    assert_eq!(
        shown_text(&run, "leanwarc", MARKED, &[]),
        "Shake\nPinned to 2027-01-02T13:48:26Z in en-US\nLoaded as late.js"
    );
}

#[test]
fn stored_explanations_give_the_split_and_the_chain() {
    let explain = ["explain", "out", &format!("{MARKED}app.js")];
    Run::within(unpack("marked-1.tar.gz"), |command| command.args(explain))
        .exits(0)
        .says(&["454 B", "3.2 kB   85.1%"])
        .then(&[&explain[..], &["--function", "openTools"]].concat())
        .exits(0)
        .says(&[
            "\"onclick\" at byte 3477 ran. A branch that it did not take",
            "which may mean \"openTools\" at byte 119",
        ]);
}

/// The command in its `crawl.json` has `--shared-collection`.
#[test]
fn a_stored_crawl_with_marked_urls_tries_its_failed_page_again() {
    let proxy = Site::with_routes("none", |_| Some(typed("", "<p>Up")));
    let run = Run::within(unpack("marked-1.tar.gz"), |command| {
        command.args(["crawl", "--retry-failed", "-o", "out"]);
        command.args(["--proxy", &proxy.url("")])
    });
    let run = run.exits(0).says(&["2 ok"]);
    assert!(proxy.was_asked(&format!("{MARKED}down")) && proxy.requests().len() == 1);
    assert!(run.failed().is_empty() && is_marked(&run, "/app.js"));
}

/// Its `run.json` is of version 2. It was killed while it waited for its second page, and the
/// picture of the first lies only in a WARC file.
#[test]
fn a_stored_crawl_goes_on_with_a_body_that_only_its_warc_holds() {
    let proxy = Site::with_routes("none", |_| Some(typed("", "<p>The last")));
    let run = Run::within(unpack("unfinished-crawl-2.tar.gz"), |command| {
        command.args(["crawl", "--resume", "-o", "out", "--proxy", &proxy.url("")])
    });
    let run = run.exits(0).says(&["2 ok"]);
    let asked = proxy.requests().into_iter().map(|request| request.path);
    assert_eq!(Vec::from_iter(asked), ["http://127.0.0.1:35847/last"]);
    assert_eq!(run.captures("/a.png").len(), 1);
    assert_eq!(run.text("/a.png"), noise("picture", 6400));
    run.then(&["restore", "out", "-o", "back"])
        .exits(0)
        .says(&["6 records"]);
}

/// Its `run.json` is of version 2, and the command there has `--shared-collection`. It was killed as
/// it began to prune.
#[test]
fn a_stored_reduce_that_began_with_markers_goes_on_with_them() {
    let run = Run::within(unpack("unfinished-reduce-2.tar.gz"), |command| {
        command.args(["reduce", "--resume", "-o", "out"])
    });
    let run = run.exits(0).says(&["2 ok"]);
    assert!(
        !run.stderr.contains("Loading") && !run.stderr.contains("Exploring"),
        "{}",
        run.stderr
    );
    assert!(run.text("/widgets.js").contains("leanwarc: pruned") && is_marked(&run, "/widgets.js"));
    assert!(run.text("/log.html").contains("widgets.js;leanwarc-"));
}

/// The sample is what `estimate --json --sample=2` has printed for the same input.
#[test]
fn a_scan_gives_the_figures_of_the_stored_estimate() {
    let then: Value =
        serde_json::from_slice(&fs::read(stored("estimate-1.json")).unwrap()).unwrap();
    let run = Run::of(|command| command.args(["estimate", &stored("input-1.warc.gz"), "--json"]));
    let run = run.exits(0);
    let now: Value = serde_json::from_str(&run.stdout).unwrap();
    let run = run
        .then(&[
            "reduce",
            &stored("input-1.warc.gz"),
            "--no-filter",
            "--no-prune",
            "-o",
            "out",
        ])
        .exits(0);
    for kind in ["html", "script", "style", "data"] {
        assert_eq!(
            now["scan"]["by_type"][kind],
            run.report()["storage"]["by_type"][kind]["before"],
            "{kind}"
        );
    }
    for place in [
        "/version",
        "/scan/records",
        "/scan/pages",
        "/scan/staged_bytes",
    ] {
        assert_eq!(
            now.pointer(place).unwrap(),
            then.pointer(place).unwrap(),
            "{place}"
        );
    }
    // Another version of the compressor gives slightly other sizes.
    for size in ["total_bytes", "by_type/script", "by_type/metadata"] {
        let of = |figures: &Value| {
            figures["scan"]
                .pointer(&format!("/{size}"))
                .unwrap()
                .as_f64()
                .unwrap()
        };
        assert!((of(&now) / of(&then) - 1.0).abs() < 0.03, "{size}: {now:#}");
    }
}
