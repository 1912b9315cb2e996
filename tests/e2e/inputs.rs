//! Archives as people have them, whole or damaged.

use std::io::Write;

use leanwarc_archive::Digest;
use serde_json::json;

use crate::run::{Run, home_with};
use crate::samples::{gzip, record, stored_response as response, zip};

/// Reduces a folder of files, with little room to unpack and caps on its files, its memory and its
/// CPU time.
pub fn reduce(files: &[(&str, &[u8])]) -> Run {
    let home = home_with(files);
    let capped = [
        "-c",
        "ulimit -f 400000 && ulimit -d 1500000 && ulimit -t 120 && exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_leanwarc"),
    ];
    let mut command = std::process::Command::new("sh");
    command
        .args(capped)
        .args(["reduce", "in", "--no-filter", "--no-prune", "-o", "out"])
        .env("LEANWARC_MAX_UNPACKED", "8MiB");
    let output = command.current_dir(home.path()).output().unwrap();
    Run::ended(home, output)
}

#[track_caller]
pub fn assert_holds(run: &Run, names: &[&str]) {
    names
        .iter()
        .for_each(|name| assert_eq!(run.text(&format!("/{name}")), format!("the body of {name}")));
}

#[test]
fn a_folder_is_read_by_content_and_what_we_do_not_understand_is_carried_over() {
    let revisit = |name, of| {
        record(
            "revisit",
            name,
            &format!("WARC-Refers-To: <urn:x:{of}>\n"),
            b"",
        )
    };
    let later = [
        revisit("again", "a"),
        revisit("lost", "nowhere"),
        record("x-new", "new", "X-Own: 1\n 2\n", b"\xff\0"),
    ]
    .concat();
    let run = reduce(&[
        ("first.txt", &gzip(&response("a"))),
        ("later", &later),
        ("notes.md", b"Hello"),
        ("log.json", b"{}"),
    ]);
    let run = run.exits(0).says(&[
        "notes.md is passed over",
        "log.json is passed over",
        "originals in no input",
        "a.test/lost",
    ]);
    assert_eq!(
        run.capture("/again")
            .unwrap()
            .field("WARC-Refers-To-Target-URI"),
        "http://a.test/a"
    );
    assert_eq!(
        run.capture("/lost").unwrap().field("WARC-Refers-To"),
        "<urn:x:nowhere>"
    );
    let new = run
        .records()
        .into_iter()
        .find(|record| record.field("WARC-Type") == "x-new")
        .unwrap();
    assert_eq!(
        (new.field("X-Own"), &new.block[..]),
        ("1 2", &b"\xff\0"[..])
    );
    reduce(&[("a", &response("a")), ("b.warc.gz", b"Hello")])
        .exits(3)
        .says(&["b.warc.gz", "not a web archive"]);
}

#[test]
fn the_records_after_a_corrupt_one_are_kept() {
    let [a, b, c] = ["a", "b", "c"].map(response);
    let frame = |bytes: &[u8]| {
        let mut out = zstd::Encoder::new(Vec::new(), 1).unwrap();
        out.include_checksum(true)
            .and_then(|()| out.write_all(bytes))
            .and_then(|()| out.finish())
            .unwrap()
    };
    let flipped = |mut bytes: Vec<u8>, from_end: usize| {
        let at = bytes.len() - from_end;
        bytes[at] ^= 0x55;
        bytes
    };
    let overlong = String::from_utf8_lossy(&b)
        .replace("Length: ", "Length: 99999")
        .into_bytes();
    for parts in [
        [gzip(&a), flipped(gzip(&b), 60), gzip(&c)],
        [gzip(&a), flipped(gzip(&b), 6), gzip(&c)],
        [gzip(&a), gzip(&b)[..70].into(), gzip(&c)],
        [frame(&a), flipped(frame(&b), 30), frame(&c)],
        [a.clone(), b"garbage with no line end".into(), c.clone()],
        [a.clone(), overlong, c.clone()],
    ] {
        let run = reduce(&[("x", &parts.concat())])
            .exits(3)
            .says(&[&format!("in/x is damaged at byte {}", parts[0].len())]);
        assert_holds(&run, &["a", "c"]);
        assert!(run.capture("/b").is_none());
    }
    assert_holds(
        &reduce(&[("x", &[flipped(gzip(&a), 120), gzip(&c)].concat())])
            .exits(3)
            .says(&["at byte 0"]),
        &["c"],
    );
    let digest = |value| {
        record(
            "resource",
            "d",
            &format!("WARC-Block-Digest: sha1:{value}\n"),
            b"",
        )
    };
    reduce(&[("x", &digest("3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"))]).exits(0);
    reduce(&[("x", &digest("AI42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"))])
        .exits(3)
        .says(&["WARC-Block-Digest"]);
}

#[test]
fn a_response_that_has_only_a_payload_digest_is_checked_by_it() {
    let (body, changed) = (b"the body of d", b"the bodx of d");
    let stating = |digested: &[u8], fields: &str, sent: &[u8]| {
        let block = [format!("HTTP/1.1 200 OK\n{fields}\n").as_bytes(), sent].concat();
        reduce(&[(
            "x",
            &record(
                "response",
                "d",
                &format!("WARC-Payload-Digest: {}\n", Digest::of(digested)),
                &block,
            ),
        )])
    };
    let (coded, chunked) = (
        "Content-Encoding: gzip\n",
        "Transfer-Encoding: chunked\nContent-Encoding: gzip\n",
    );
    let packed = gzip(body);
    let chunks = [
        format!("{:x}\r\n", packed.len()).as_bytes(),
        &packed,
        b"\r\n0\r\n\r\n",
    ]
    .concat();
    for run in [
        stating(body, "", body),
        stating(body, coded, &packed),
        stating(&packed, coded, &packed),
        stating(&packed, chunked, &chunks),
    ] {
        assert_holds(&run.exits(0), &["d"]);
    }
    let run = stating(body, "", changed)
        .exits(3)
        .says(&["at byte 0", "WARC-Payload-Digest"]);
    assert_eq!(run.text("/d").as_bytes(), changed);
}

#[test]
fn a_cut_package_or_har_gives_what_lies_before_the_cut() {
    let package = zip([
        ("archive/1.warc".into(), response("a")),
        (
            "archive/2.warc.gz".into(),
            [response("b"), response("c")]
                .map(|one| gzip(&one))
                .concat(),
        ),
    ]);
    let cut = package
        .windows(4)
        .position(|mark| mark == b"PK\x01\x02")
        .unwrap()
        - 60;
    assert_holds(
        &reduce(&[("x", &package[..cut])])
            .exits(3)
            .says(&["not a whole ZIP", "2.warc.gz"]),
        &["a", "b"],
    );

    let entry = |name| {
        let response = json!({"status": 200, "content": {"text": format!("the body of {name}")}});
        json!({"startedDateTime": "2020-01-02T03:04:05Z", "request": {"url": format!("http://a.test/{name}")}, "response": response})
    };
    let har = json!({"log": {"entries": [entry("a"), {"request": 7}, entry("b"), entry("c")]}})
        .to_string();
    let run = reduce(&[("x", &har.as_bytes()[..har.len() - 20])])
        .exits(3)
        .says(&["this entry cannot be read", "EOF"]);
    assert_holds(&run, &["a", "b"]);
}

#[test]
fn a_capture_that_lacks_its_body_does_not_hide_the_one_that_has_it() {
    let typed = |name, kind, body| {
        record(
            "response",
            name,
            "",
            format!("HTTP/1.1 200 OK\nContent-Type: {kind}\n\n{body}").as_bytes(),
        )
    };
    let script = "var routes = { a() { document.title = 'the route that the data names'; }, b() { document.title = 'a route that nothing names'; } };\n\
        fetch('data').then((reply) => reply.json()).then((key) => routes[key](), () => {})";
    let page = typed(
        "page",
        "text/html",
        "<!doctype html><script src=app></script>",
    );
    let warc = [
        page,
        typed("app", "text/javascript", script),
        typed("data", "application/json", ""),
        typed("data", "application/json", "\"a\""),
    ];
    let run = Run::within(home_with(&[("x", &warc.concat())]), |command| {
        command.args(["reduce", "in", "--prune", "max", "-o", "out"])
    });
    let stored = run.exits(0).text("/app");
    assert!(
        stored.contains("the data names") && !stored.contains("nothing names"),
        "{stored}"
    );
}

#[test]
fn convert_takes_a_folder_of_any_archives() {
    let home = home_with(&[
        ("a", &response("a")),
        ("b.warc.gz", &gzip(&response("b"))),
        ("notes.md", b"Hello"),
    ]);
    let run = Run::within(home, |command| command.args(["convert", "in", "-o", "out"]));
    let run = run.exits(0).says(&["notes.md is passed over", "2 records"]);
    let uris = ["a", "b"].map(|name| {
        std::fs::read_to_string(run.path("out/index.cdxj"))
            .unwrap()
            .contains(&format!("a.test/{name}"))
    });
    assert_eq!((uris, run.warcs().len()), ([true; 2], 2));
    std::fs::write(run.path("in/c.warc"), "Hello").unwrap();
    run.then(&["convert", "in", "-o", "again"])
        .exits(3)
        .says(&["c.warc", "2 records"]);
}

#[test]
fn a_har_is_read_however_it_spells_numbers_and_says_which_bodies_it_lacks() {
    let entry = |name, status, content| {
        let request = json!({"method": "get", "url": format!("http://a.test/{name}")});
        json!({"startedDateTime": "2020-01-02T03:04:05Z", "request": request, "response": {"status": status, "content": content}})
    };
    let lacking = entry("c", json!(200), json!({"size": "13"}));
    let [a, b] = [("a", json!("200")), ("b", json!(200.0))]
        .map(|(name, status)| entry(name, status, json!({"text": format!("the body of {name}")})));
    let har = |entries| json!({"log": {"entries": entries}}).to_string();
    let run = reduce(&[("x", har(json!([a, b, lacking])).as_bytes())])
        .exits(0)
        .says(&["does not hold", "1, the first for http://a.test/c"]);
    assert_holds(&run, &["a", "b"]);
    assert!(
        !std::fs::read_to_string(run.path("out/index.cdxj"))
            .unwrap()
            .contains("method")
    );
    reduce(&[("x.har", har(json!([lacking])).as_bytes())])
        .exits(1)
        .says(&["saved without bodies"]);
}
