//! File in, file out: `--per-file`, `restore` by name and by URL, the manifest, and the remainder's
//! size.

use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::other_tools::succeed;
use crate::run::{QUICK, Run, home_with, read_warc};
use crate::samples::{
    APRIL, IDENTICAL, OCTOBER, UNALTERED, capture, digest_field, file, gzip, in_chunks, noise,
    reduce, refers_to,
};
use crate::site::response;

pub fn unpacked(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut source = flate2::read::MultiGzDecoder::new(File::open(path).unwrap());
    source.read_to_end(&mut bytes).unwrap();
    bytes
}

fn library() -> String {
    let function = |name| {
        format!(
            "function {name}() {{ return '{name} {}' }}",
            noise(name, 640)
        )
    };
    let functions = ["first", "second", "never"].map(function).concat();
    format!("{functions} self.say = (name) => document.write(({{ first, second, never }})[name]())")
}

fn page(name: &str) -> Vec<u8> {
    let markup =
        format!("<!doctype html><script src=lib.js></script><script>say('{name}')</script>");
    file(&format!("{name}.html"), &markup)
}

fn members(records: &[Vec<u8>]) -> Vec<u8> {
    records.iter().flat_map(|record| gzip(record)).collect()
}

/// A signed package, with one WARC stored and one deflated.
fn package() -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let digest = json!({"signedData": {"signature": "x"}}).to_string();
    let text = |name| file(name, &noise(name, 64_000));
    for (name, bytes, method) in [
        (
            "archive/a.warc.gz",
            members(&[text("a.txt")]),
            zip::CompressionMethod::Stored,
        ),
        (
            "archive/b.warc",
            text("b.txt"),
            zip::CompressionMethod::Deflated,
        ),
        (
            "datapackage-digest.json",
            digest.into(),
            zip::CompressionMethod::Deflated,
        ),
    ] {
        let options = zip::write::SimpleFileOptions::default().compression_method(method);
        zip.start_file(name, options).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Its first body is text with escapes, and its second is in Base64.
fn har() -> Vec<u8> {
    let entry = |name: &str, content| {
        let request =
            json!({"method": "GET", "url": format!("https://b.test/{name}"), "headers": []});
        let response = json!({"status": 200, "headers": [], "content": content});
        json!({"startedDateTime": APRIL, "request": request, "response": response})
    };
    let encoded = data_encoding::BASE64.encode(noise("picture", 64_000).as_bytes());
    let entries = [
        entry(
            "a.txt",
            json!({"mimeType": "text/plain", "text": format!("\"é\n{}", noise("har", 64_000))}),
        ),
        entry(
            "a.png",
            json!({"mimeType": "image/png", "encoding": "base64", "text": encoded}),
        ),
    ];
    let text = format!("\u{feff}{:#}\r\n", json!({"log": {"entries": entries}}));
    text.replace('é', "\\u00e9").into()
}

fn arc() -> Vec<u8> {
    let block = response(200, "", noise("arc", 64_000));
    let start = "filedesc://a.arc 0.0.0.0 20240401120000 text/plain 2\n1\n\n";
    let line = format!(
        "http://c.test/ 10.0.0.1 20240401120000 text/plain {}\n",
        block.len()
    );
    [start.as_bytes(), line.as_bytes(), &block, b"\n"].concat()
}

/// A file of each kind. Two of them share a script and `logo`, and the one in zstd holds `cold`.
fn inputs(logo: &str, cold: &[u8]) -> [(&'static str, Vec<u8>); 7] {
    let names_logo = [
        IDENTICAL,
        &digest_field(logo.as_bytes()),
        &refers_to("https://a.test/logo.png", APRIL),
    ];
    let head = b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\n";
    let revisit = capture(
        "revisit",
        "https://a.test/logo.png",
        OCTOBER,
        &names_logo.concat(),
        head,
    );
    [
        (
            "data.warc.gz",
            members(&[
                page("first"),
                file("lib.js", &library()),
                file("logo.png", logo),
            ]),
        ),
        (
            "later/data.warc.gz",
            gzip(&[page("second"), file("copy.png", logo), revisit].concat()),
        ),
        (
            "my plain.warc",
            [b"\r\n", &file("p.txt", &noise("p", 64_000))[..], b"\n"].concat(),
        ),
        ("signed.wacz", package()),
        ("session.har", har()),
        ("old.arc.gz", gzip(&arc())),
        ("cold.warc.zst", zstd::encode_all(cold, 1).unwrap()),
    ]
}

#[test]
fn each_input_gets_a_warc_of_its_name_and_comes_back_as_it_was() {
    let logo = noise("logo", 6400);
    let cold = file("cold.txt", &noise("cold", 64_000));
    let inputs = inputs(&logo, &cold);
    let home = home_with(&[]);
    fs::create_dir(home.path().join("in/later")).unwrap();
    for (name, bytes) in &inputs {
        fs::write(home.path().join("in").join(name), bytes).unwrap();
    }
    let args = [
        "reduce",
        "in",
        "--per-file",
        "--prune=max",
        "--remainder=rest.zst",
        "-o",
        "out",
    ];
    let run = Run::within(home, |command| command.args(args).args(QUICK)).exits(0);

    let names = run.warcs().into_iter();
    let names = Vec::from_iter(names.map(|path| path.file_name().unwrap().display().to_string()));
    let stems = [
        "cold", "data-2", "data", "my plain", "old", "session", "signed",
    ];
    assert_eq!(names, stems.map(|stem| format!("{stem}.warc.gz")));
    let kept = ["first ", "second ", "never "].map(|word| run.text("/lib.js").contains(word));
    assert_eq!(kept, [true, true, false]);
    let later = read_warc(&run.path("out/archive/data-2.warc.gz"));
    let kind_of = |end| {
        let record = later
            .iter()
            .find(|record| record.field("WARC-Target-URI").ends_with(end));
        record.unwrap().field("WARC-Type")
    };
    assert_eq!(
        ["copy.png", "logo.png", "pins.js"].map(kind_of),
        ["response", "revisit", "response"]
    );
    // Each body that it failed to find in the archive would add 32 kB.
    assert!(run.report()["storage"]["remainder_bytes"].as_u64().unwrap() < 10_000);
    let check = ["-c", "manifest-sha256.txt"];
    let checked = succeed(
        Command::new("sha256sum")
            .args(check)
            .current_dir(run.path("out")),
    );
    for name in ["archive/my plain.warc.gz", "report.json", "../rest.zst"] {
        assert!(checked.contains(&format!("{name}: OK")), "{checked}");
    }

    let run = run
        .then(&["restore", "out", "--remainder=rest.zst", "-o", "back"])
        .exits(0);
    for (name, bytes) in &inputs {
        let restored = fs::read(run.path("back/archive").join(name)).unwrap();
        let kind = if name.ends_with(".zst") {
            assert_eq!(zstd::decode_all(&restored[..]).unwrap(), cold);
            "contents"
        } else {
            assert!(restored == *bytes, "{name}");
            "checksum"
        };
        assert!(
            run.stdout
                .contains(&format!("Same {kind}  back/archive/{name}")),
            "{}",
            run.stdout
        );
    }
    assert!(!run.stderr.contains("signature"));
    assert_single_urls_are_restored(run, &logo);
}

fn assert_single_urls_are_restored(run: Run, logo: &str) {
    let url = "https://a.test/lib.js";
    let one = |url, to| {
        [
            "restore",
            "out",
            "--remainder=rest.zst",
            "--url",
            url,
            "-o",
            to,
        ]
    };
    let run = run.then(&one(url, "one")).exits(0);
    assert_eq!(
        fs::read_to_string(run.path("one/1-20240401120000-lib.js")).unwrap(),
        library()
    );
    assert_eq!(
        unpacked(&run.path("one/archive/restored.warc.gz")),
        file("lib.js", &library())
    );
    let run = run.then(&one("https://a.test/logo.png", "two")).exits(0);
    assert_eq!(
        fs::read_to_string(run.path("two/2-20241001120000-logo.png")).unwrap(),
        logo
    );
    let run = run.then(&one("https://a.test/none", "none")).exits(1);
    assert!(
        !run.says(&["no record of https://a.test/none"])
            .path("none")
            .exists()
    );
}

#[test]
fn a_damaged_input_comes_back_with_its_damage() {
    let whole = members(&[file("a.txt", "first"), file("b.txt", &noise("b", 6400))]);
    let damaged = [
        &whole[..],
        b"garbage \x1f\x8b\x08",
        &whole[..whole.len() - 900],
    ]
    .concat();
    let args = ["reduce", "in/a.warc.gz", "--per-file", "-o", "out"];
    let run = Run::within(home_with(&[("a.warc.gz", &damaged)]), |command| {
        command.args(args).args(UNALTERED)
    });
    let run = run
        .exits(3)
        .then(&["restore", "out", "-o", "back"])
        .exits(0);
    assert_eq!(
        fs::read(run.path("back/archive/a.warc.gz")).unwrap(),
        damaged
    );
}

#[test]
fn without_per_file_the_loss_of_a_signature_is_told() {
    let args = ["reduce", "in/signed.wacz", "-o", "out"];
    Run::within(home_with(&[("signed.wacz", &package())]), |command| {
        command.args(args).args(UNALTERED)
    })
    .exits(0)
    .says(&["is signed", "--per-file"])
    .then(&["restore", "out", "-o", "back"])
    .exits(0)
    .says(&["the signature of signed.wacz is lost"]);
}

#[test]
fn the_remainder_holds_neither_gzip_bodies_nor_heads_and_the_net_saving_counts_it() {
    let records = (0..100).map(|number: usize| {
        let mut body = gzip(noise(&number.to_string(), 6400).as_bytes());
        let mut head = format!(
            "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nETag: {}\r\n",
            noise(&format!("{number}."), 640)
        );
        if number.is_multiple_of(2) {
            head += "Transfer-Encoding: chunked\r\n";
            body = in_chunks(&body, 1000);
        }
        let block = [head.as_bytes(), b"\r\n", &body].concat();
        capture(
            "response",
            &format!("https://a.test/{number}"),
            APRIL,
            "",
            &block,
        )
    });
    let records = Vec::from_iter(records);
    let run = reduce(&records, &UNALTERED).exits(0);
    let report = run.report();
    let remainder = report["storage"]["remainder_bytes"].as_i64().unwrap();
    // The bodies take 370 kB, and the heads 35 kB.
    assert!(remainder < 1000, "{remainder}");
    assert_eq!(report["saving"], json!({"gross": 0, "net": -remainder}));
    let run = run.then(&["restore", "out", "-o", "back"]).exits(0);
    assert!(unpacked(&run.path("back/archive/restored.warc.gz")) == records.concat());
}
