//! What a run does not alter, it writes as it was read, and its summary starts from the user's bytes.

use std::fs;

use crate::run::{Run, home_with, leanwarc};
use crate::samples::{
    APRIL, UNALTERED, capture, digest_field, file, gzip, in_chunks, noise, refers_to,
};
use crate::site::{Site, response, typed};

const LATER: &str = "2024-04-02T12:00:00Z";

fn reduce(records: &[Vec<u8>], flags: &[&str]) -> (Run, Vec<u8>) {
    let input = Vec::from_iter(records.iter().flat_map(|record| gzip(record)));
    let run = Run::within(home_with(&[("a.warc.gz", &input)]), |command| {
        command
            .args(["reduce", "in/a.warc.gz", "-o", "out", "--no-pins"])
            .args(UNALTERED)
            .args(flags)
    });
    (run, input)
}

fn coded(name: &str, date: &str, text: &str) -> Vec<u8> {
    let body = in_chunks(&gzip(text.as_bytes()), 500);
    let head = "HTTP/2 200\r\ncontent-encoding: gzip\r\ntransfer-encoding: chunked\r\n\r\n";
    let url = format!("https://a.test/{name}");
    capture(
        "response",
        &url,
        date,
        &digest_field(&body),
        &[head.as_bytes(), &body].concat(),
    )
}

fn revisit(name: &str, text: &str) -> Vec<u8> {
    let url = format!("https://a.test/{name}");
    let fields = digest_field(text.as_bytes()) + &refers_to(&url, APRIL);
    capture("revisit", &url, LATER, &fields, b"HTTP/1.1 200 OK\r\n\r\n")
}

#[test]
fn members_are_copied_and_come_back_without_a_remainder() {
    let text = noise("a", 6400);
    let records = [
        revisit("a.txt", &text),
        file("a.txt", &text),
        coded("b.txt", APRIL, &noise("b", 6400)),
        file("tiny.txt", "x"),
        file("tiny.txt", "x"),
    ];
    let (run, input) = reduce(&records, &["--no-remainder"]);
    let run = run.exits(0);
    assert_eq!(run.stderr.matches("warning").count(), 0, "{}", run.stderr);
    assert!(fs::read(run.warc()).unwrap().ends_with(&input));

    let run = run.then(&["restore", "out", "-o", "back"]).exits(0);
    let back = fs::File::open(run.home.path().join("back/archive/restored.warc.gz")).unwrap();
    let mut plain = Vec::new();
    std::io::copy(&mut flate2::read::MultiGzDecoder::new(back), &mut plain).unwrap();
    assert!(plain == records.concat());
}

#[test]
fn a_repeat_has_the_coding_of_its_original_and_the_summary_counts_it() {
    let text = noise("a", 64_000);
    let (run, input) = reduce(
        &[coded("a.txt", APRIL, &text), coded("a.txt", LATER, &text)],
        &[],
    );
    let run = run
        .exits(0)
        .says(&["Inputs ", "On disk ", "% less (deduplication -3"]);
    let repeat = run.captures("a.txt").remove(1);
    assert_eq!(repeat.field("WARC-Type"), "revisit");
    let head = repeat.http().to_lowercase();
    assert!(
        head.contains("\ncontent-encoding: gzip") && head.contains("\ntransfer-encoding: chunked"),
        "{head}"
    );
    assert!(!head.contains("\ncontent-length"), "{head}");

    let storage = &run.report()["storage"];
    assert_eq!(storage["input_bytes"], input.len());
    let saved = storage["removed_by_deduplication"].as_f64().unwrap();
    let run = run.then(&["estimate", "in/a.warc.gz", "--json"]).exits(0);
    let scan = &serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["scan"];
    assert_eq!(scan["input_bytes"], input.len());
    assert!(
        (scan["deduplicated_bytes"].as_f64().unwrap() / saved - 1.0).abs() < 0.02,
        "{scan}"
    );
}

#[test]
fn no_package_has_a_revisit_that_leads_nowhere() {
    let (run, _) = reduce(&[file("b.txt", "b"), revisit("a.txt", "gone")], &["--wacz"]);
    let run = run.exits(1).says(&["https://a.test/a.txt", "stand alone"]);
    let run = run
        .then(&["convert", "in/a.warc.gz", "--wacz", "-o", "out"])
        .exits(1)
        .says(&["stand alone"]);
    run.then(&["convert", "in/a.warc.gz", "-o", "out"])
        .exits(0)
        .says(&["originals in no input"]);
}

#[test]
fn files_of_the_user_are_neither_deleted_nor_overwritten() {
    let (run, _) = reduce(
        &[file("a.txt", "a")],
        &["--remainder", "out/../out/index.cdxj"],
    );
    let mut run = run.exits(1).says(&["another file that the run writes"]);
    let own = ["archive/2019.warc.gz", ".work/notes.txt", ".done/notes.txt"]
        .map(|name| run.path("out").join(name));
    for path in &own {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "mine").unwrap();
    }
    for more in [&["--resume"][..], &[]] {
        run = run
            .then(
                &[
                    &["reduce", "in/a.warc.gz", "-o", "out"],
                    &UNALTERED[..],
                    more,
                ]
                .concat(),
            )
            .exits(1);
        assert!(
            own.iter().all(|path| path.exists()) && !run.stderr.contains("--resume"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_page_that_has_lost_its_parts_and_its_text_is_not_plain_ok() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    let is_broken = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_broken);
    let site = Site::with_routes("", move |request| {
        let page =
            "<!doctype html><link rel=stylesheet href=/a.css><body><script src=/app.js></script>";
        Some(match &request.path[..] {
            "/" => typed("a.html", page),
            _ if flag.load(Ordering::Relaxed) => response(404, "", ""),
            "/app.js" => typed("app.js", "document.body.append('news '.repeat(100))"),
            _ => typed("a.css", "p { color: red }"),
        })
    });
    let crawl = ["crawl", &site.url("/"), "--capture-only"];
    let run = leanwarc(&crawl, &[]).exits(0).says(&["Pages      1 ok\n"]);
    fs::rename(run.path("out"), run.path("april")).unwrap();
    is_broken.store(true, Ordering::Relaxed);

    let run = run.then(&[&crawl[..], &["--since", "april", "-o", "out"]].concat());
    let run = run
        .exits(0)
        .says(&["Pages      1 lacking parts\n", "Chain "]);
    let report = run.report();
    assert_eq!(
        report["pages"][0]["failed_parts"].as_array().unwrap().len(),
        2
    );
    let reason = report["lost"][0]["reason"].as_str().unwrap();
    assert!(
        reason.contains("fail now: 2") && reason.contains("0 characters of text"),
        "{reason}"
    );
}
