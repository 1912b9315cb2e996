//! What a reduction carries over, and that it can be undone.

use std::io::Read;

use leanwarc_archive::Digest;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::run::{QUICK, Run, leanwarc};
use crate::samples::{OCTOBER, UNALTERED, capture, file, id_of};
use crate::site::{content_type, fixture, typed};

fn record(kind: &str, id: u32, uri: &str, fields: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:fixture:{id}>\r\nWARC-Date: 2019-03-04T05:06:0{id}Z\r\n\
         WARC-Target-URI: {uri}\r\n{fields}Content-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// Two pages under `https` that share a script recorded under `http`, with a tracker and oddities.
fn old_warc() -> Vec<u8> {
    let file = |name: &str| typed(name, fixture(&format!("filtered/{name}")));
    let script = fixture("filtered/app.js");
    let chunked = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\nTransfer-Encoding: chunked\r\n\r\n9\r\n{}\r\n{:x}\r\n{}\r\n0\r\n\r\n",
        &script[..9],
        script.len() - 9,
        &script[9..]
    );
    let revisit = b"HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\n\r\n";
    [
        record("response", 1, "https://old.test/", "", &file("index.html")),
        record(
            "response",
            2,
            "http://old.test/app.js",
            "",
            chunked.as_bytes(),
        ),
        record(
            "request",
            3,
            "http://old.test/app.js",
            "WARC-Concurrent-To: <urn:fixture:2>\r\n",
            b"GET /app.js HTTP/1.1\r\n\r\n",
        ),
        record(
            "response",
            4,
            "https://old.test/matomo.js",
            "",
            &file("matomo.js"),
        ),
        record(
            "revisit",
            5,
            "https://mirror.test/app.js",
            "WARC-Refers-To: <urn:fixture:2>\r\n",
            revisit,
        ),
        record(
            "revisit",
            8,
            "http://old.test/app.js",
            "WARC-Refers-To: <urn:fixture:2>\r\n",
            revisit,
        ),
        record(
            "response",
            6,
            "https://old.test/unloaded.js",
            "",
            &typed("js", fixture("hostile/own.js")),
        ),
        record(
            "unheard-of",
            7,
            "urn:x:odd",
            "X-Own: kept\r\n",
            b"\x00\xff odd",
        ),
    ]
    .concat()
}

fn reduce(name: &str, input: &[u8], flags: &[&str]) -> Run {
    let home = TempDir::new().unwrap();
    std::fs::write(home.path().join(name), input).unwrap();
    let run = Run::within(home, |command| {
        command
            .args(["reduce", name, "-o", "out"])
            .args(QUICK)
            .args(flags)
    });
    assert_eq!(
        std::fs::read(run.path(name)).unwrap(),
        input,
        "the input was modified"
    );
    run
}

#[test]
fn records_are_carried_over_with_their_dates_and_changes_have_provenance() {
    let run = reduce("old.warc", &old_warc(), &[]).exits(0);
    run.assert_pruned("filtered/app.js");
    assert_eq!(run.page("/")["timestamp"], "20190304050601");
    assert_eq!(run.text("/unloaded.js"), fixture("hostile/own.js"));
    assert_eq!(
        run.text("mirror.test/app.js"),
        fixture("filtered/app.js"),
        "no page has run this copy"
    );
    let (records, script) = (run.records(), run.capture("old.test/app.js").unwrap());
    let of_type = |kind: &str| {
        records
            .iter()
            .filter(|record| record.field("WARC-Type") == kind)
            .collect::<Vec<_>>()
    };
    assert_eq!(records[0].field("WARC-Type"), "warcinfo");
    assert_eq!(
        (
            of_type("unheard-of")[0].field("X-Own"),
            &of_type("unheard-of")[0].block[..]
        ),
        ("kept", &b"\x00\xff odd"[..])
    );
    assert_eq!(script.field("WARC-Date"), "2019-03-04T05:06:02Z");
    assert_eq!(
        script.field("WARC-Payload-Digest"),
        Digest::of(script.body()).to_string()
    );
    assert_eq!(
        script.field("Leanwarc-Original-Payload-Digest"),
        Digest::of(fixture("filtered/app.js").as_bytes()).to_string()
    );
    assert_eq!(
        script.field("Leanwarc-Original-Record-ID"),
        "<urn:fixture:2>"
    );
    let id = script.field("WARC-Record-ID");
    assert_eq!(
        [
            of_type("request")[0].field("WARC-Concurrent-To"),
            of_type("revisit")[0].field("WARC-Refers-To")
        ],
        [id, id]
    );
    assert!(
        of_type("metadata")
            .iter()
            .any(|record| record.field("WARC-Refers-To") == id)
    );
    assert!(String::from_utf8_lossy(&of_type("resource")[0].block).contains("old.test/matomo.js"));

    let plain = reduce("old.warc", &old_warc(), &["--no-filter", "--no-prune"]).exits(0);
    assert_eq!(
        run.report()["storage"]["js_bytes"]["before"],
        plain.report()["storage"]["js_bytes"]["after"]
    );
    assert_eq!(
        plain.report()["storage"]["total_bytes"]["before"],
        std::fs::metadata(plain.warc()).unwrap().len()
    );
}

#[test]
fn restoring_gives_the_input_back_byte_for_byte() {
    let run = reduce("old.warc", &old_warc(), &["--remainder", "kept.zst"]).exits(0);
    let run = run
        .then(&["restore", "out", "--remainder", "kept.zst", "-o", "back"])
        .exits(0)
        .says(&["8 records"]);
    let mut restored = Vec::new();
    flate2::read::MultiGzDecoder::new(
        std::fs::File::open(run.path("back/archive/restored.warc.gz")).unwrap(),
    )
    .read_to_end(&mut restored)
    .unwrap();
    assert!(restored == old_warc());

    let remainder = std::fs::read(run.path("kept.zst")).unwrap();
    std::fs::write(run.path("cut.zst"), &remainder[..remainder.len() / 2]).unwrap();
    let run = run
        .then(&["restore", "out", "--remainder", "cut.zst", "-o", "again"])
        .exits(3)
        .says(&["cut.zst", "Lost           http://old.test/app.js"]);
    assert!(run.path("again/lost.txt").exists());
    let other = reduce(
        "old.warc",
        &old_warc(),
        &["--no-filter", "--no-prune", "--no-remainder"],
    )
    .exits(0);
    assert!(!other.path("out/remainder.zst").exists());
    other
        .then(&[
            "restore",
            "out",
            "--remainder",
            &run.path("kept.zst").display().to_string(),
            "-o",
            "back",
        ])
        .exits(1)
        .says(&["the archive lacks"]);
}

fn har(entries: &[(&str, &str, String)]) -> Vec<u8> {
    let entry = |(date, name, text): &(&str, &str, String)| -> Value {
        let secrets = json!([{"name": "Cookie", "value": "id=SECRET"}, {"name": "Authorization", "value": "Bearer SECRET"}]);
        json!({
            "startedDateTime": format!("{date}T00:00:00Z"),
            "request": {"method": "GET", "url": format!("https://old.test/{name}"), "headers": secrets},
            "response": {"status": 200, "headers": [{"name": "Content-Type", "value": content_type(name)}], "content": {"text": text}},
        })
    };
    json!({"log": {"entries": entries.iter().map(entry).collect::<Vec<_>>()}})
        .to_string()
        .into()
}

#[test]
fn each_snapshot_of_a_har_gets_the_scripts_of_its_own_time() {
    let (page, script) = (fixture("filtered/index.html"), fixture("filtered/app.js"));
    let later = script.replace("used();", "other();");
    let input = har(&[
        ("2020-04-01", "", page.clone()),
        ("2020-04-01", "app.js", script),
        ("2020-10-01", "", page),
        ("2020-10-01", "app.js", later),
    ]);
    let run = reduce("session.har", &input, &["--wacz"])
        .exits(0)
        .says(&["2 lacking parts"]);
    let kept = |run: &Run| -> Vec<_> {
        let scripts = run.records().into_iter().filter(|record| {
            record.field("WARC-Type") == "response" && record.url().ends_with("app.js")
        });
        scripts
            .map(|record| {
                ["KEEP", "CUT"].map(|word| String::from_utf8_lossy(record.body()).contains(word))
            })
            .collect()
    };
    assert_eq!(kept(&run), [[true, false], [false, true]]);
    assert!(
        run.records()
            .iter()
            .all(|record| !String::from_utf8_lossy(&record.block).contains("SECRET"))
    );

    let again = leanwarc(
        &[
            "reduce",
            &run.path("out/archive.wacz").display().to_string(),
        ],
        &QUICK,
    )
    .exits(0)
    .says(&["2 lacking parts"]);
    assert_eq!(kept(&again), kept(&run));
    assert_eq!(again.text("old.test/").matches("pins.js").count(), 1);
}

#[test]
fn a_shared_script_holds_what_any_page_uses_or_might() {
    let file = |name| ("2020-04-01", name, fixture(&format!("filtered/{name}")));
    let input = har(&[file("index.html"), file("other.html"), file("app.js")]);
    assert_eq!(
        reduce("a.har", &input, &[]).exits(0).text("/app.js"),
        fixture("filtered/app.js")
    );
    let one = reduce("a.har", &input, &["--page", "https://old.test/index.html"])
        .exits(0)
        .says(&["1 lacking parts"]);
    assert_eq!(one.text("/app.js"), fixture("filtered/app.js"));
    assert!(
        one.report()["unobserved"][0]["held_back_bytes"]
            .as_u64()
            .unwrap()
            > 0
    );
    reduce("a.har", &input, &["--page", "https://old.test/absent.html"])
        .exits(3)
        .says(&["absent.html", "not in the recording"]);
}

#[test]
fn what_a_lenient_replay_tool_leads_to_is_kept() {
    let request = b"GET / HTTP/1.1\r\nCookie: other=1; known=yes\r\n\r\n";
    let warc = [
        record(
            "response",
            1,
            "https://old.test/",
            "",
            &typed("html", "<!doctype html><script src=lenient.js></script>"),
        ),
        record(
            "request",
            2,
            "https://old.test/",
            "WARC-Concurrent-To: <urn:fixture:1>\r\n",
            request,
        ),
        record(
            "response",
            3,
            "https://old.test/lenient.js",
            "",
            &typed("js", fixture("pins/lenient.js")),
        ),
        record(
            "response",
            4,
            "https://old.test/feed?period=1",
            "",
            &typed("json", "[]"),
        ),
        record(
            "response",
            5,
            "https://old.test/late.js",
            "",
            &typed("js", "export {};"),
        ),
    ];
    let home = TempDir::new().unwrap();
    std::fs::write(home.path().join("old.warc"), warc.concat()).unwrap();
    let args = [
        "reduce",
        "old.warc",
        "--prune",
        "max",
        "--no-verify",
        "-o",
        "out",
    ];
    Run::within(home, |command| command.args(args))
        .exits(0)
        .assert_pruned("pins/lenient.js");
}

#[test]
fn a_script_that_no_page_asks_for_is_listed_with_its_own_site() {
    let late = |url, body| capture("response", url, OCTOBER, "", &typed(url, body));
    let url = "https://cdn.test/referred.js";
    let link = format!(
        "WARC-Concurrent-To: {}\r\n",
        id_of("response", url, OCTOBER)
    );
    let request = b"GET /referred.js HTTP/1.1\r\nReferer: https://a.test/\r\n\r\n";
    let records = [
        file("index.html", "<!doctype html><p>April"),
        late("https://b.test/index.html", "<!doctype html><p>October"),
        late("https://a.test/own.js", "1"),
        late(url, "2"),
        capture("request", url, OCTOBER, &link, request),
        late("https://cdn.test/stray.js", "3"),
    ];
    let report = reduce("a.warc", &records.concat(), &UNALTERED)
        .exits(0)
        .report();
    let counts = [0, 1].map(|at| report["pages"][at]["scripts"].as_array().unwrap().len());
    assert_eq!(counts, [2, 1], "{report}");
}
