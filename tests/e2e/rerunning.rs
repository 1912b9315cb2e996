//! Every command reads its own output, and goes on where one was killed.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use tempfile::TempDir;

use crate::run::{Run, command, home_with};
use crate::samples::{APRIL, OCTOBER, UNALTERED, capture};
use crate::site::typed;

/// A home with an input that takes a while to write.
fn large_input() -> TempDir {
    let mut random = fastrand::Rng::with_seed(0);
    let records = (0..200).flat_map(|number| {
        let body: Vec<_> = std::iter::repeat_with(|| random.u8(..))
            .take(100_000)
            .collect();
        capture(
            "response",
            &format!("https://a.test/{number}"),
            APRIL,
            "",
            &typed(".png", body),
        )
    });
    home_with(&[("a.warc", &records.collect::<Vec<_>>())])
}

fn kill_at(stage: &str, home: &TempDir, args: &[&str]) {
    let mut child = command(home.path())
        .args(args)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert!(
        BufReader::new(child.stderr.as_mut().unwrap())
            .lines()
            .any(|line| line.unwrap().starts_with(stage))
    );
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
}

#[test]
fn a_convert_that_was_killed_starts_over() {
    let (home, args) = (large_input(), ["convert", "in", "-o", "in/out"]);
    kill_at("Converting", &home, &args);
    Run::within(home, |command| command.args(args))
        .exits(0)
        .says(&["Wrote 200 records"]);
}

#[test]
fn a_work_folder_of_another_program_is_left_alone() {
    let home = large_input();
    std::fs::create_dir_all(home.path().join("out/.work/notes")).unwrap();
    let run = Run::within(home, |command| command.args(["convert", "in", "-o", "out"])).exits(1);
    assert!(
        run.says(&["Nothing is overwritten"])
            .path("out/.work/notes")
            .exists()
    );
}

#[test]
fn a_run_resumes_within_its_input_folder_and_from_a_torn_journal() {
    let home = large_input();
    kill_at(
        "Writing",
        &home,
        &[&["reduce", "in", "-o", "in/out"][..], &UNALTERED].concat(),
    );
    let journal = home.path().join("in/out/.work/steps.jsonl.gz");
    let mut bytes = std::fs::read(&journal).unwrap();
    let torn = bytes.len() - 20;
    bytes[torn..].fill(0);
    std::fs::write(journal, bytes).unwrap();
    let run = Run::within(home, |command| {
        command.args(["convert", "in/a.warc", "-o", "in/out"])
    })
    .exits(1);
    assert!(!run.stderr.contains("--resume"), "{}", run.stderr);
    let run = run.then(&["reduce", "--resume", "-o", "in/out"]).exits(0);
    assert_eq!(
        std::fs::read_to_string(run.path("in/out/index.cdxj"))
            .unwrap()
            .lines()
            .count(),
        200
    );
}

#[test]
fn what_shrinks_past_the_limit_on_inputs_is_read_back() {
    for compression in ["gzip", "zstd"] {
        let image = capture(
            "response",
            "https://a.test/disk.img",
            APRIL,
            "",
            &typed(".png", vec![0; 20 << 20]),
        );
        let mut home = home_with(&[("a.warc", &image)]);
        let reduce = [
            "reduce",
            "in",
            "--no-filter",
            "--no-prune",
            "--compress",
            compression,
            "-o",
            "out",
        ];
        for args in [
            &reduce[..],
            &["restore", "out", "-o", "back"],
            &["convert", "back", "-o", "again"],
        ] {
            home = Run::within(home, |command| {
                command.env("LEANWARC_MAX_UNPACKED", "1kB").args(args)
            })
            .exits(0)
            .home;
        }
    }
}

#[test]
fn a_reduction_of_a_later_run_follows_it_to_the_earlier_one() {
    let snapshot = |date| {
        capture(
            "response",
            "https://a.test/x",
            date,
            &crate::samples::digest_field(b"body"),
            &typed(".txt", "body"),
        )
    };
    let home = home_with(&[
        ("april.warc", &snapshot(APRIL)),
        ("october.warc", &snapshot(OCTOBER)),
    ]);
    let reduce = |run: Run, args: &[&str]| {
        run.then(&[&["reduce"][..], args, &UNALTERED].concat())
            .exits(0)
    };
    let run = Run::within(home, |command| {
        command
            .args(["reduce", "in/april.warc", "-o", "april"])
            .args(UNALTERED)
    })
    .exits(0);
    let run = reduce(
        run,
        &["in/october.warc", "--since", "april", "-o", "october"],
    );
    let run = run
        .then(&["convert", "october", "--wacz", "-o", "out"])
        .exits(1)
        .says(&["leanwarc reduce october --no-filter --no-prune --wacz"]);
    assert_eq!(
        reduce(run, &["october", "--wacz", "-o", "out"]).text("/x"),
        "body"
    );
}
