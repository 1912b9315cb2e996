//! Archives and lists as people have them, and those that are built to do harm.

use std::io::{Cursor, Write};

use serde_json::json;
use tempfile::TempDir;

use crate::run::{PLAIN, Run};
use crate::site::Site;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    out.write_all(bytes).and_then(|()| out.finish()).unwrap()
}

fn record(kind: &str, name: &str, fields: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\nWARC-Type: {kind}\nWARC-Record-ID: <urn:x:{name}>\nWARC-Target-URI: <http://a.test/{name}>\n\
         WARC-Date: 2020-01-02T03:04:05Z\n{fields}Content-Length: {}\n\n",
        block.len()
    );
    [head.as_bytes(), block, b"\n\n"].concat()
}

fn response(name: &str) -> Vec<u8> {
    record("response", name, "", format!("HTTP/1.1 200 OK\n\nthe body of {name}").as_bytes())
}

fn zip(entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    // As a stream, so that each entry's size follows it.
    let mut zip = zip::ZipWriter::new_stream(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner().into_inner()
}

fn home_with(files: &[(&str, &[u8])]) -> TempDir {
    let home = TempDir::new().unwrap();
    std::fs::create_dir(home.path().join("in")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(home.path().join("in").join(name), bytes).unwrap());
    home
}

/// Reduces a folder of files, with little room to unpack and a cap on the size of any file that it writes.
fn reduce(files: &[(&str, &[u8])]) -> Run {
    let home = home_with(files);
    let capped = ["-c", "ulimit -f 400000 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_leanwarc")];
    let mut command = std::process::Command::new("sh");
    command
        .args(capped)
        .args(["reduce", "in", "--no-filter", "--no-prune", "-o", "out"])
        .env("LEANWARC_MAX_UNPACKED", "8MiB");
    let output = command.current_dir(home.path()).output().unwrap();
    Run::ended(home, output)
}

#[track_caller]
fn assert_holds(run: &Run, names: &[&str]) {
    names.iter().for_each(|name| assert_eq!(run.text(&format!("/{name}")), format!("the body of {name}")));
}

#[test]
fn a_folder_is_read_by_content_and_what_we_do_not_understand_is_carried_over() {
    let revisit = |name, of| record("revisit", name, &format!("WARC-Refers-To: <urn:x:{of}>\n"), b"");
    let later =
        [revisit("again", "a"), revisit("lost", "nowhere"), record("x-new", "new", "X-Own: 1\n 2\n", b"\xff\0")]
            .concat();
    let run =
        reduce(&[("first.txt", &gzip(&response("a"))), ("later", &later), ("notes.md", b"Hello"), ("log.json", b"{}")]);
    let run = run.exits(0).says(&[
        "notes.md is passed over",
        "log.json is passed over",
        "originals in no input",
        "a.test/lost",
    ]);
    assert_eq!(run.capture("/again").unwrap().field("WARC-Refers-To-Target-URI"), "http://a.test/a");
    assert_eq!(run.capture("/lost").unwrap().field("WARC-Refers-To"), "<urn:x:nowhere>");
    let new = run.records().into_iter().find(|record| record.field("WARC-Type") == "x-new").unwrap();
    assert_eq!((new.field("X-Own"), &new.block[..]), ("1 2", &b"\xff\0"[..]));
    reduce(&[("a", &response("a")), ("b.warc.gz", b"Hello")]).exits(3).says(&["b.warc.gz", "not a web archive"]);
}

#[test]
fn the_records_after_a_corrupt_one_are_kept() {
    let [a, b, c] = ["a", "b", "c"].map(response);
    let frame = |bytes: &[u8]| {
        let mut out = zstd::Encoder::new(Vec::new(), 1).unwrap();
        out.include_checksum(true).and_then(|()| out.write_all(bytes)).and_then(|()| out.finish()).unwrap()
    };
    let flipped = |mut bytes: Vec<u8>, from_end: usize| {
        let at = bytes.len() - from_end;
        bytes[at] ^= 0x55;
        bytes
    };
    let overlong = String::from_utf8_lossy(&b).replace("Length: ", "Length: 99999").into_bytes();
    for parts in [
        [gzip(&a), flipped(gzip(&b), 60), gzip(&c)],
        [gzip(&a), flipped(gzip(&b), 6), gzip(&c)],
        [gzip(&a), gzip(&b)[..70].into(), gzip(&c)],
        [frame(&a), flipped(frame(&b), 30), frame(&c)],
        [a.clone(), b"garbage with no line end".into(), c.clone()],
        [a.clone(), overlong, c.clone()],
    ] {
        let run =
            reduce(&[("x", &parts.concat())]).exits(3).says(&[&format!("in/x is damaged at byte {}", parts[0].len())]);
        assert_holds(&run, &["a", "c"]);
        assert!(run.capture("/b").is_none());
    }
    assert_holds(&reduce(&[("x", &[flipped(gzip(&a), 120), gzip(&c)].concat())]).exits(3).says(&["at byte 0"]), &["c"]);
    let digest = |value| record("resource", "d", &format!("WARC-Block-Digest: sha1:{value}\n"), b"");
    reduce(&[("x", &digest("3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"))]).exits(0);
    reduce(&[("x", &digest("AI42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"))]).exits(3).says(&["WARC-Block-Digest"]);
}

#[test]
fn a_cut_package_or_har_gives_what_lies_before_the_cut() {
    let package = zip([
        ("archive/1.warc".into(), response("a")),
        ("archive/2.warc.gz".into(), [response("b"), response("c")].map(|one| gzip(&one)).concat()),
    ]);
    let cut = package.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() - 60;
    assert_holds(&reduce(&[("x", &package[..cut])]).exits(3).says(&["not a whole ZIP", "2.warc.gz"]), &["a", "b"]);

    let entry = |name| {
        let response = json!({"status": 200, "content": {"text": format!("the body of {name}")}});
        json!({"startedDateTime": "2020-01-02T03:04:05Z", "request": {"url": format!("http://a.test/{name}")}, "response": response})
    };
    let har = json!({"log": {"entries": [entry("a"), {"request": 7}, entry("b"), entry("c")]}}).to_string();
    let run = reduce(&[("x", &har.as_bytes()[..har.len() - 20])]).exits(3).says(&["this entry cannot be read", "EOF"]);
    assert_holds(&run, &["a", "b"]);
}

#[test]
fn each_limit_is_named_and_costs_only_its_input() {
    let zeros = |len| zstd::encode_all(std::io::Read::take(std::io::repeat(0), len), 1).unwrap();
    let head = b"WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 900000000\r\n\r\n";
    let many = zip((0..100_001).map(|number| (number.to_string(), Vec::new())));
    let long = record("resource", "long", &format!("X: {}\n", "x".repeat(2 << 20)), b"");
    for (bytes, limit) in [
        ([zstd::encode_all(&head[..], 1).unwrap(), zeros(900_000_000)].concat(), "200 times its size and 8 MiB"),
        (zstd::encode_all(&b"WARC/1.1\nContent-Length: 0\n\n".repeat(500_000)[..], 1).unwrap(), "200 times its size"),
        (many, "the limit is 100000"),
        (long, "limit of 1 MiB"),
    ] {
        let run = reduce(&[("bad.warc", &bytes), ("good", &response("a"))]).exits(3).says(&[limit]);
        assert!(std::fs::read_to_string(run.path("out/index.cdxj")).unwrap().contains("a.test/a"));
    }
    let bomb = zeros(900_000_000);
    let coded = record("response", "bomb", "", &[b"HTTP/1.1 200 OK\nContent-Encoding: zstd\n\n", &bomb[..]].concat());
    let run = reduce(&[("x", &coded)]).exits(0).says(&["kept as they were sent", "a.test/bomb"]);
    assert!(run.capture("/bomb").unwrap().body() == bomb);
}

#[test]
fn no_name_in_a_package_is_a_path() {
    let elsewhere = TempDir::new().unwrap();
    let names = ["archive/../../a.warc".into(), format!("{}/archive/b.warc", elsewhere.path().display())];
    let run = reduce(&[("x", &zip(names.into_iter().zip(["a", "b"].map(response))))]).exits(0);
    assert_holds(&run, &["a", "b"]);
    let run = run.then(&["convert", "in/x", "--wacz", "-o", "again"]).exits(0);
    assert_eq!([run.home.path(), elsewhere.path()].map(|dir| dir.read_dir().unwrap().count()), [3, 0]);
}

#[test]
fn a_saved_table_gives_the_crawl_of_a_clean_list() {
    let site = Site::serve("filtered");
    let table = format!(
        "Our pages;\r\n\r\nRank;URL\r\n1; {}\r\n2;no such\r\n3;\"{}\"\r\n4;{}\r\n5;",
        site.url("/").to_uppercase(),
        site.url("/other.html"),
        &site.url("")[7..]
    );
    let utf16: Vec<_> = format!("\u{feff}{table}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let home = home_with(&[("list", &utf16), ("packed", &gzip(b"a.test"))]);
    let list = std::fs::File::open(home.path().join("in/list")).unwrap();
    let run = Run::within(home, |command| command.args(["crawl", "--seeds", "-", "--dry-run"]).stdin(list));
    let run = run.exits(3).says(&["standard input line 5", "standard input line 8"]);
    assert_eq!(run.stdout, format!("{}\n{}\n", site.url("/"), site.url("/other.html")));
    assert!(site.requests().is_empty() && run.home.path().read_dir().unwrap().count() == 1);
    let run = run.then(&["crawl", "--seeds", "in/list", PLAIN, "-o", "out"]).exits(3);
    assert_eq!(run.paths(), "/ /other.html");
    run.then(&["crawl", "--seeds", "in/packed", "--dry-run"])
        .exits(1)
        .says(&["is not text"])
        .then(&["crawl", "a.test"])
        .exits(2);
}

#[test]
fn all_faults_of_a_config_or_a_filter_list_are_named_at_once() {
    let config = b"\xef\xbb\xbfmax-page = 1\r\nWACZ = true\r\n\r\n[crawll]\r\n[Crawl]\r\nsitemap = 'yes'\r\n";
    let home = home_with(&[("config", config), ("list", b"/a$no-such\r\n/b.js\r\n/c$nor-this"), ("page", b"<html>")]);
    Run::within(home, |command| command.args(["crawl", "--config", "in/config"]))
        .exits(2)
        .says(&["line 1: \"max-page\"", "\"max-pages\"?", "line 4: [crawll]", "\"crawl\"?", "line 6"])
        .then(&["filters", "list", "--filter-list", "in/list"])
        .exits(0)
        .says(&["in/list lines 1, 3 are not valid"])
        .then(&["filters", "list", "--extra-list", "in/page"])
        .exits(1)
        .says(&["is a web page"]);
}

#[test]
fn a_capture_that_lacks_its_body_does_not_hide_the_one_that_has_it() {
    let typed = |name, kind, body| {
        record("response", name, "", format!("HTTP/1.1 200 OK\nContent-Type: {kind}\n\n{body}").as_bytes())
    };
    let script = "var routes = { a() { document.title = 'the route that the data names'; }, b() { document.title = 'a route that nothing names'; } };\n\
        fetch('data').then((reply) => reply.json()).then((key) => routes[key](), () => {})";
    let page = typed("page", "text/html", "<!doctype html><script src=app></script>");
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
    assert!(stored.contains("the data names") && !stored.contains("nothing names"), "{stored}");
}
