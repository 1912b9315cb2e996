//! `--keep-whole`, `--dedupe-index`, and the flags that name and describe a run's files.

use std::fs::{self, File};

use serde_json::Value;

use crate::other_tools::{show, succeed, tool};
use crate::per_file::unpacked;
use crate::run::{QUICK, Run, home_with};
use crate::samples::{
    APRIL, OCTOBER, UNALTERED, capture, digest_field, file, gzip, in_chunks, noise, reduce,
};
use crate::site::{response, typed};

fn unused_code(name: &str) -> String {
    format!("function never() {{ return '{}' }}", noise(name, 4000))
}

#[test]
fn what_keep_whole_names_is_not_filtered_pruned_or_pinned() {
    let tag = |url: &str| format!("<script integrity src={url}></script>");
    let trackers = [
        "https://www.google-analytics.com/analytics.js",
        "https://www.googletagmanager.com/gtm.js",
    ];
    let kept_page = format!("<!doctype html>{}{}", tag("own.js"), tag(trackers[0]));
    let other_page = [
        "named.js",
        "other.js",
        trackers[1],
        "https://connect.facebook.net/en_US/fbevents.js",
    ]
    .map(tag)
    .concat();
    let bodies = [
        ("https://kept.test/", kept_page.clone()),
        ("https://a.test/", format!("<!doctype html>{other_page}")),
    ];
    let scripts = [
        "https://kept.test/own.js",
        trackers[0],
        "https://a.test/named.js",
        trackers[1],
        "https://a.test/other.js",
        "https://connect.facebook.net/en_US/fbevents.js",
    ];
    let bodies = bodies
        .into_iter()
        .chain(scripts.map(|url| (url, unused_code(url))));
    let records = bodies.map(|(url, body)| capture("response", url, APRIL, "", &typed(url, body)));
    let flags = [
        "--prune=max",
        "--keep-whole=kept.test",
        "--keep-whole",
        r"/(named|gtm)\.js",
    ];
    let run = reduce(&Vec::from_iter(records), &[&flags[..], &QUICK].concat()).exits(0);
    assert_eq!(run.text("kept.test/"), kept_page);
    for url in &scripts[..4] {
        assert_eq!(run.text(url), unused_code(url), "{url}");
    }
    assert!(run.text("a.test/").contains("pins.js") && run.text("other.js").len() < 200);
    assert!(run.capture("fbevents.js").is_none());
    assert_eq!(run.page("kept.test/")["reason"], "--keep-whole names it");
    reduce(&[], &["--keep-whole", "*.test"])
        .exits(2)
        .says(&["write .* and not *"]);
}

#[test]
fn a_body_that_the_collection_holds_is_a_revisit_that_pywb_resolves() {
    let names = ["plain", "chunked", "coded", "fresh"];
    let code = |name: &str| format!("document.write('<p>{name} has run'); {}", unused_code(name));
    // As Heritrix does, a digest is of the body with its coding and without its chunks.
    let script = |name: &str, date, is_in_chunks| {
        let mut head = "HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\n".to_owned();
        let mut body = code(name).into_bytes();
        if name == "coded" {
            (head, body) = (head + "Content-Encoding: gzip\r\n", gzip(&body));
        }
        let digest = digest_field(&body);
        if is_in_chunks {
            (head, body) = (
                head + "Transfer-Encoding: chunked\r\n",
                in_chunks(&body, 500),
            );
        }
        let folder = if date == APRIL { "held" } else { "js" };
        let block = [head.as_bytes(), b"\r\n", &body].concat();
        capture(
            "response",
            &format!("https://a.test/{folder}/{name}.js"),
            date,
            &digest,
            &block,
        )
    };
    let held = names[..3]
        .iter()
        .flat_map(|name| gzip(&script(name, APRIL, *name == "chunked")));
    let tags = names
        .map(|name| format!("<script src=js/{name}.js></script>"))
        .concat();
    let page = response(
        200,
        "Content-Type: text/html\r\n",
        format!("<!doctype html><body>{tags}"),
    );
    let mut input = capture("response", "https://a.test/", OCTOBER, "", &page);
    input.extend(names.iter().flat_map(|name| script(name, OCTOBER, false)));
    let home = home_with(&[("held.warc.gz", &Vec::from_iter(held)), ("a.warc", &input)]);
    let mut run = Run::within(home, |command| command.arg("--version"));

    // Each index also lists the input, which the run is to replace.
    for (index, form) in [("all.cdx", "-s"), ("all.cdxj", "-sj")] {
        succeed(tool("cdx-indexer", &run).args([form, "-o", index, "in"]));
        let _ = fs::remove_dir_all(run.path("out"));
        let args = [
            "reduce",
            "in/a.warc",
            "--dedupe-index",
            index,
            "--prune=max",
            "-o",
            "out",
        ];
        run = run.then(&[&args[..], &QUICK].concat()).exits(0);
        let kind_of = |name| {
            run.capture(&format!("/{name}.js"))
                .unwrap()
                .field("WARC-Type")
                .to_owned()
        };
        assert_eq!(
            names.map(kind_of),
            ["revisit", "revisit", "revisit", "response"],
            "{index}"
        );
    }
    let run = run.then(&["restore", "out", "-o", "back"]).exits(1);
    let run = run.says(&["held.warc.gz", "--collection"]);
    let run = run
        .then(&["restore", "out", "--collection=in", "-o", "back"])
        .exits(0);
    assert!(unpacked(&run.path("back/archive/restored.warc.gz")) == input);

    // pywb gets our index, and beside it one of its own making.
    fs::copy(
        run.path("in/held.warc.gz"),
        run.path("out/archive/held.warc.gz"),
    )
    .unwrap();
    let theirs = succeed(tool("cdx-indexer", &run).args(["-j", "in/held.warc.gz"]));
    let ours = fs::read_to_string(run.path("out/index.cdxj")).unwrap();
    let mut lines = Vec::from_iter(
        ours.lines()
            .chain(theirs.lines().filter(|line| line.ends_with('}'))),
    );
    lines.sort();
    fs::write(run.path("out/index.cdxj"), lines.join("\n") + "\n").unwrap();
    let text = show(&run, "pywb", "https://a.test/", &[])[0]["texts"].to_string();
    assert_eq!(text.matches("has run").count(), 4, "{text}");

    for (index, cause) in [
        ("absent.cdx", "No such file"),
        ("in/a.warc", "no line of it has"),
    ] {
        let run = reduce(
            &[file("a.txt", "a")],
            &[&["--dedupe-index", index][..], &UNALTERED].concat(),
        );
        assert!(!run.exits(1).says(&[index, cause]).path("out").exists());
    }
}

#[test]
fn files_get_the_names_and_the_descriptions_that_are_asked_for() {
    let page = [file("index.html", "<!doctype html><title>Home</title>")];
    let package_of = |run: &Run| {
        let mut zip =
            zip::ZipArchive::new(File::open(run.path("out/archive.wacz")).unwrap()).unwrap();
        serde_json::from_reader::<_, Value>(zip.by_name("datapackage.json").unwrap()).unwrap()
    };
    let flags = [
        "--wacz",
        "--warc-prefix=KB-2026",
        "--warc-info=operator=Bibliothèque\r\nforged: a=b",
        "--title=The \"2026\" vote",
    ];
    let run = reduce(&page, &[&flags[..], &UNALTERED].concat()).exits(0);
    assert!(run.warc().contains("/archive/KB-2026-20"));
    let info = String::from_utf8(run.records().remove(0).block).unwrap();
    assert!(
        info.contains("\r\noperator: Bibliothèque  forged: a=b\r\n"),
        "{info}"
    );
    let package = package_of(&run);
    assert_eq!(package["title"], "The \"2026\" vote");
    assert!(
        package["description"]
            .as_str()
            .unwrap()
            .contains("Captured on 2024-04-01")
    );
    succeed(tool("wacz", &run).args(["validate", "-f", "out/archive.wacz"]));

    for flag in [
        "--warc-prefix=../up",
        "--warc-info=no-value",
        "--warc-info=format=x",
        "--title=x",
    ] {
        reduce(&page, &[flag])
            .exits(2)
            .says(&[flag.split('=').next().unwrap()]);
    }
}
