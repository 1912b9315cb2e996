//! Records whose meaning takes care to keep: revisits, cut and coded bodies, segments and packages.

use serde_json::json;

use crate::replaying::{Replay, send};
use crate::run::{PLAIN, QUICK, Run, home_with, leanwarc};
use crate::samples::{
    APRIL, IDENTICAL, NOT_MODIFIED, OCTOBER, UNALTERED, capture, digest_field, file, gzip, id_of,
    in_chunks, reduce, refers_to, zip,
};
use crate::site::{Site, response, typed};

fn rows(count: usize) -> String {
    (0..count)
        .map(|row| format!("row {}\n", row * 7919 % 10_007))
        .collect()
}

#[tokio::test]
async fn a_revisit_is_never_resolved_to_an_unrelated_record() {
    let (empty, same) = (digest_field(b""), digest_field(b"same"));
    let revisit = |name: &str, fields: String| {
        capture(
            "revisit",
            &format!("https://a.test/{name}"),
            OCTOBER,
            &fields,
            b"",
        )
    };
    let tagged = |name: &str| {
        capture(
            "response",
            &format!("https://a.test/{name}"),
            APRIL,
            "",
            &response(200, "ETag: \"1\"\r\n", name),
        )
    };
    let records = [
        capture(
            "response",
            "https://b.test/old",
            APRIL,
            &empty,
            &response(301, "Location: /new\r\n", ""),
        ),
        capture(
            "response",
            "https://b.test/gone",
            APRIL,
            &same,
            &response(410, "", "same"),
        ),
        revisit("empty-digest", format!("{NOT_MODIFIED}{empty}")),
        revisit(
            "no-digest",
            format!(
                "{NOT_MODIFIED}{}",
                refers_to("https://a.test/no-digest", "2019-01-01T00:00:00Z")
            ),
        ),
        revisit("head-elsewhere", format!("{IDENTICAL}{same}")),
        file("other-digest", "another body"),
        revisit(
            "other-digest",
            format!(
                "{IDENTICAL}{}{}",
                digest_field(b"lost"),
                refers_to("https://a.test/other-digest", APRIL)
            ),
        ),
        tagged("other-tag"),
        revisit("other-tag", format!("{NOT_MODIFIED}WARC-Etag: \"2\"\r\n")),
        tagged("same-tag"),
        revisit(
            "same-tag",
            format!("{NOT_MODIFIED}{empty}WARC-Etag: \"1\"\r\n"),
        ),
    ];
    let run = reduce(&records, &UNALTERED)
        .exits(0)
        .says(&["originals in no input, and are kept as they are: 5"]);
    assert!(
        run.report()["inputs"][0]["warnings"][0]
            .as_str()
            .unwrap()
            .contains("https://a.test/other-tag")
    );
    let run = run.then(&["convert", "in/a.warc", "-o", "copy"]).exits(0);
    for archive in ["in/a.warc", "out", "copy"] {
        let replay = Replay::start(run.home.path(), &[archive]).await;
        for name in [
            "empty-digest",
            "no-digest",
            "head-elsewhere",
            "other-digest",
            "other-tag",
            "same-tag",
        ] {
            let answer =
                send(replay.own(&format!("/20241001120000id_/https://a.test/{name}"))).await;
            let is_of_october = answer
                .headers()
                .get("memento-datetime")
                .is_some_and(|date| date.to_str().unwrap().contains("Oct"));
            assert_eq!(is_of_october, name == "same-tag", "{archive} {name}");
        }
    }
}

#[test]
fn a_body_is_decoded_as_far_as_it_goes_or_keeps_the_headers_that_describe_it() {
    let (text, zipped) = (rows(9000), "Content-Encoding: gzip\r\n");
    let raw = |headers: &str, body: &[u8]| {
        [format!("HTTP/1.1 200 OK\r\n{headers}\r\n").as_bytes(), body].concat()
    };
    let (packed, chunked) = (gzip(text.as_bytes()), "Transfer-Encoding: chunked\r\n");
    let mut decayed = packed.clone();
    decayed[packed.len() - 6] ^= 1;
    let blocks = [
        (
            "cut-gzip",
            raw(
                &format!("{chunked}{zipped}"),
                &in_chunks(&packed, 4096)[..9000],
            ),
        ),
        (
            "short",
            raw("Content-Length: 99999\r\n", &text.as_bytes()[..9000]),
        ),
        (
            "trailing",
            raw(zipped, &[&packed[..], b"\0\0junk"].concat()),
        ),
        ("decayed", raw(zipped, &decayed)),
        (
            "unknown",
            raw("Content-Encoding: aes128gcm\r\n", b"\x01\x02\x03"),
        ),
        (
            "bad-chunks",
            raw(chunked, b"3\r\nabc\r\nnot a size\r\nmore"),
        ),
    ];
    let records = blocks.map(|(name, block)| {
        capture(
            "response",
            &format!("https://a.test/{name}"),
            APRIL,
            "",
            &block,
        )
    });
    let mut run = reduce(&records, &UNALTERED)
        .exits(0)
        .says(&["cut short: 2", "as they were sent"]);
    for (name, is_cut) in [("cut-gzip", true), ("short", true), ("trailing", false)] {
        let url = format!("https://a.test/{name}");
        run = run
            .then(&["restore", "out", "--url", &url, "-o", name])
            .exits(0);
        let stored =
            std::fs::read_to_string(run.path(&format!("{name}/1-20240401120000-{name}"))).unwrap();
        assert!(
            text.starts_with(&stored) && stored.len() >= 9000 && (stored == text) != is_cut,
            "{name}"
        );
        assert_eq!(run.report()["truncated"].to_string().contains(&url), is_cut);
    }
    for (name, header) in [
        ("decayed", zipped),
        ("unknown", "Content-Encoding: aes128gcm"),
        ("bad-chunks", chunked),
    ] {
        assert!(
            run.capture(name)
                .unwrap()
                .http()
                .contains(&format!("\n{header}")),
            "{name}"
        );
    }
}

#[test]
fn a_crawl_reads_a_page_with_bytes_after_its_gzip_stream() {
    let page = [gzip(b"<!doctype html><img src=photo.png>"), b"\n".into()].concat();
    let site = Site::with_routes("none", move |request| {
        Some(response(
            200,
            "Content-Type: text/html\r\nContent-Encoding: gzip\r\n",
            &page,
        ))
        .filter(|_| request.path == "/")
    });
    assert!(
        leanwarc(&["crawl", &site.url("/")], &[PLAIN])
            .exits(0)
            .capture("/photo.png")
            .is_some()
    );
}

#[test]
fn a_har_body_that_is_cut_is_marked_and_a_method_forges_no_header() {
    let entry = |name: &str, method: &str, text: &str, size: u64| {
        json!({"startedDateTime": APRIL, "request": {"method": method, "url": format!("https://a.test/{name}")},
            "response": {"status": 200, "content": {"mimeType": "text/plain", "text": text, "size": size}}})
    };
    let entries = [
        entry("cut", "GET", "start", 5000),
        entry("marked", "GET", "whole", 8),
        entry("forged", "GET\r\nX: 1", "a", 1),
    ];
    let home = home_with(&[(
        "a.har",
        json!({"log": {"entries": entries}}).to_string().as_bytes(),
    )]);
    let run = Run::within(home, |command| {
        command.args(["reduce", "in", "-o", "out"]).args(UNALTERED)
    })
    .exits(0);
    let run = run.says(&["method is not valid): 1, the first for https://a.test/forged"]);
    assert_eq!(
        ["cut", "marked"].map(|name| run
            .capture(name)
            .unwrap()
            .field("WARC-Truncated")
            .to_owned()),
        ["unspecified", ""]
    );
    assert!(run.capture("forged").is_none());
}

#[tokio::test]
async fn segments_are_joined_across_files_and_a_lone_one_is_kept_as_it_is() {
    let whole = typed(".txt", rows(50));
    let first = |name: &str| {
        capture(
            "response",
            &format!("https://a.test/{name}"),
            APRIL,
            "WARC-Segment-Number: 1\r\n",
            &whole[..200],
        )
    };
    let origin = id_of("response", "https://a.test/joined", APRIL);
    let fields = format!(
        "WARC-Segment-Number: 2\r\nWARC-Segment-Origin-ID: {origin}\r\nWARC-Segment-Total-Length: {}\r\n",
        whole.len()
    );
    let rest = capture(
        "continuation",
        "https://a.test/joined",
        APRIL,
        &fields,
        &whole[200..],
    );
    let home = home_with(&[
        ("a.warc", &[first("joined"), first("lone")].concat()),
        ("b.warc", &rest),
    ]);
    let run = Run::within(home, |command| {
        command.args(["reduce", "in", "-o", "out"]).args(UNALTERED)
    })
    .exits(0);
    let run = run
        .says(&["segments lack others", "https://a.test/lone"])
        .then(&["convert", "in", "-o", "copy"])
        .exits(0);
    assert_eq!(
        (run.text("joined"), &run.capture("lone").unwrap().block[..]),
        (rows(50), &whole[..200])
    );
    for archive in ["in", "copy"] {
        let replay = Replay::start(run.home.path(), &[archive]).await;
        assert_eq!(
            crate::replaying::text(replay.own("/2024id_/https://a.test/joined")).await,
            rows(50)
        );
        assert_eq!(
            send(replay.own("/2024id_/https://a.test/lone"))
                .await
                .status(),
            404
        );
    }
}

#[test]
fn a_package_of_packages_is_read_and_a_date_that_is_none_is_named() {
    let part = |record: Vec<u8>| zip([("archive/data.warc.gz".to_owned(), gzip(&record))]);
    let undated = capture(
        "response",
        "https://a.test/undated",
        "Tuesday",
        "",
        &typed(".txt", "second"),
    );
    let outer = zip([
        ("one.wacz".to_owned(), part(file("first.txt", "first"))),
        ("two.wacz".to_owned(), part(undated)),
    ]);
    for command_line in [&["reduce", "--no-filter", "--no-prune"][..], &["convert"]] {
        let run = Run::within(home_with(&[("all.wacz", &outer)]), |command| {
            command.args(command_line).args(["in", "-o", "out"])
        });
        let run = run
            .exits(0)
            .says(&["no valid WARC-Date", "https://a.test/undated"]);
        assert_eq!(
            [run.text("first.txt"), run.text("undated")],
            ["first", "second"]
        );
    }
}

#[test]
fn a_download_with_the_bytes_of_a_script_stays_whole() {
    let code = "document.title = 'ran'; function unused() { return 'a body that no page runs, and longer than its stub' }";
    let records = ["app.js", "source.txt", "download/app.js"].map(|name| file(name, code));
    let run = reduce(
        &[
            &records[..],
            &[file("", "<!doctype html><script src=app.js></script>")],
        ]
        .concat(),
        &QUICK,
    )
    .exits(0);
    assert!(run.text("test/app.js").contains("leanwarc: pruned"));
    assert_eq!(
        [run.text("source.txt"), run.text("download/app.js")],
        [code; 2]
    );
}
