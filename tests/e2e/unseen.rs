//! Code that could run at replay and could not run here is never cut.

use std::net::TcpListener;
use std::process::Command;

use crate::other_tools::{start_pywb, succeed};
use crate::run::{QUICK, leanwarc};
use crate::samples::{APRIL, IDENTICAL, capture, digest_field, file, reduce, refers_to};
use crate::site::{Site, response, typed};

/// A library whose function nothing calls that we can see. Its name makes its bytes its own.
fn library(name: &str) -> Vec<u8> {
    file(
        name,
        &format!(
            "function render() {{ return 'UNSEEN in {name}, and longer than the stub would be' }}"
        ),
    )
}

fn outside_revisit(url: &str, content_type: &str) -> Vec<u8> {
    let fields = format!(
        "{IDENTICAL}{}{}",
        digest_field(url.as_bytes()),
        refers_to(url, "2023-01-01T00:00:00Z")
    );
    capture(
        "revisit",
        url,
        APRIL,
        &fields,
        format!("HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n").as_bytes(),
    )
}

#[test]
fn a_page_that_loads_what_we_cannot_run_keeps_its_scripts_whole() {
    let script = |name: &str, fields: &str, headers: &str, body: &[u8]| {
        let block = response(
            200,
            &format!("Content-Type: text/javascript\r\n{headers}"),
            body,
        );
        capture(
            "response",
            &format!("https://a.test/{name}"),
            APRIL,
            fields,
            &block,
        )
    };
    let cases = [
        (
            "revisit",
            "<script src=revisit.js></script>",
            outside_revisit("https://a.test/revisit.js", "text/javascript"),
            "a revisit",
        ),
        (
            "data",
            "<script>fetch('data.json')</script>",
            outside_revisit("https://a.test/data.json", "application/json"),
            "a revisit",
        ),
        (
            "coded",
            "<script src=coded.js></script>",
            script("coded.js", "", "Content-Encoding: dcb\r\n", b"\xff"),
            "a coding",
        ),
        (
            "cut",
            "<script src=cut.js></script>",
            script("cut.js", "WARC-Truncated: length\r\n", "", b"void 0;"),
            "only in part",
        ),
        (
            "large",
            "<script src=large.js></script>",
            script("large.js", "", "", &vec![b' '; 49 << 20]),
            "too large",
        ),
        (
            "image",
            "<img src=a.png>",
            outside_revisit("https://a.test/a.png", "image/png"),
            "",
        ),
    ];
    let records = cases.iter().flat_map(|(name, markup, record, _)| {
        let page = format!("<!doctype html><script src={name}-library.js></script>{markup}");
        [
            file(&format!("{name}.html"), &page),
            library(&format!("{name}-library.js")),
            record.clone(),
        ]
    });
    let run = reduce(&records.collect::<Vec<_>>(), &QUICK).exits(0);
    for (name, _, _, why) in cases {
        let page = run.page(&format!("/{name}.html"));
        assert_eq!(
            run.text(&format!("/{name}-library.js")).contains("UNSEEN"),
            !why.is_empty(),
            "{name}"
        );
        assert!(
            match page["reason"].as_str().filter(|_| page["status"] != "ok") {
                Some(reason) => !why.is_empty() && reason.contains(why),
                None => why.is_empty(),
            },
            "{page:#}"
        );
        assert_eq!(
            page["status"],
            if why.is_empty() { "ok" } else { "kept-whole" }
        );
    }
}

#[test]
fn a_page_that_we_cannot_read_holds_back_the_scripts_of_its_site() {
    let page = file("", "<!doctype html><script src=library.js></script>");
    let run = reduce(
        &[
            page.clone(),
            library("library.js"),
            outside_revisit("https://a.test/other", "text/html"),
        ],
        &QUICK,
    )
    .exits(0);
    assert!(run.text("library.js").contains("UNSEEN"));
    assert_eq!(run.report()["unobserved"][0]["url"], "https://a.test/other");

    let coded = response(
        200,
        "Content-Type: text/html\r\nContent-Encoding: dcb\r\n",
        b"\xff",
    );
    let records = [
        page,
        library("library.js"),
        capture("response", "https://a.test/coded", APRIL, "", &coded),
    ];
    let run = reduce(
        &records,
        &[
            "--explore=once",
            "--page=https://a.test/",
            "--page=https://a.test/coded",
        ],
    )
    .exits(0);
    assert!(run.text("library.js").contains("UNSEEN"));
    assert_eq!(run.page("/coded")["status"], "kept-whole");
}

#[test]
fn worklets_start_are_recorded_and_give_coverage() {
    let site = Site::serve("worklets");
    let shared = leanwarc(&["crawl", &site.url("/")], &QUICK)
        .exits(0)
        .says(&["1 ok"]);
    assert!(shared.text("/shared.js").contains("CUT"));
    let args = ["crawl", &site.url("/"), "--text", "--own-collection"];
    let run = leanwarc(&args, &QUICK).exits(0);
    assert!(
        std::fs::read_to_string(run.path("out/pages/000001.txt"))
            .unwrap()
            .contains("All have started")
    );
    for file in [
        "worklets/shared.js",
        "worklets/audio.js",
        "worklets/paint.js",
    ] {
        run.assert_pruned(file);
    }
}

#[test]
fn a_stored_document_blocks_nothing_that_was_altered() {
    let code = "document.body.append('The library ran'); function unused() { return 'and this is longer than its stub' }";
    let integrity = format!(
        "sha256-{}",
        data_encoding::BASE64.encode(
            &data_encoding::HEXLOWER
                .decode(
                    leanwarc_archive::Digest::of(code.as_bytes())
                        .hex()
                        .as_bytes()
                )
                .unwrap()
        )
    );
    let policy = "<meta http-equiv=Content-Security-Policy content=\"script-src 'self'\">";
    let page = format!(
        "<!doctype html>{policy}<body><script src=lib.js integrity={integrity}></script><script src=late.js></script>"
    );
    let late = format!(
        "document.body.append(navigator.deviceMemory, Object.assign(document.createElement('script'), {{ src: 'lib.js?again', integrity: '{integrity}' }}))"
    );
    let http = |name: &str, body: &str| {
        capture(
            "response",
            &format!("http://a.test/{name}"),
            APRIL,
            "",
            &typed(name.split('?').next().unwrap(), body),
        )
    };
    let run = reduce(
        &[
            http("", &page),
            http("lib.js", code),
            http("lib.js?again", code),
            http("late.js", &late),
        ],
        &QUICK,
    )
    .exits(0);
    assert!(run.text("lib.js").contains("leanwarc: pruned"));
    assert_eq!(
        run.capture("test/").unwrap().field("Leanwarc-Altered"),
        "pinned, redirected, unlocked"
    );
    let run = run
        .then(&["verify", "out"])
        .exits(0)
        .then(&["restore", "out", "-o", "back"])
        .exits(0);

    // As a proxy, pywb rewrites nothing.
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let _pywb = start_pywb(&run, &["out"], address);
    let mut browser = Command::new(leanwarc_browser::Executable::find(None).unwrap().path());
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--ignore-certificate-errors",
    ]);
    browser.args([
        format!("--proxy-server={address}"),
        format!("--user-data-dir={}", run.path("profile").display()),
    ]);
    let shown =
        succeed(browser.args(["--virtual-time-budget=5000", "--dump-dom", "http://a.test/"]));
    // Only the pins give an insecure page its `deviceMemory`.
    assert!(
        shown.matches("The library ran").count() == 2 && shown.contains("</script>8<script"),
        "{shown}"
    );
}
