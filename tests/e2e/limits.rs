//! Inputs that are past a limit. `make bench-limits` has those that are too large for a test, with
//! time and memory.

use tempfile::TempDir;

use crate::inputs::{assert_holds, reduce};
use crate::run::{PLAIN, leanwarc};
use crate::samples::{record, stored_response as response, zip};
use crate::site::{self, Site};

fn zeros(len: u64) -> Vec<u8> {
    zstd::encode_all(std::io::Read::take(std::io::repeat(0), len), 1).unwrap()
}

fn coded(name: &str, body: &[u8]) -> Vec<u8> {
    record(
        "response",
        name,
        "",
        &[b"HTTP/1.1 200 OK\nContent-Encoding: zstd\n\n", body].concat(),
    )
}

#[test]
fn each_limit_is_named_and_costs_only_its_input() {
    let head = b"WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 900000000\r\n\r\n";
    let many = zip((0..100_001).map(|number| (number.to_string(), Vec::new())));
    let long = record(
        "resource",
        "long",
        &format!("X: {}\n", "x".repeat(2 << 20)),
        b"",
    );
    for (bytes, limit) in [
        (
            [zstd::encode_all(&head[..], 1).unwrap(), zeros(900_000_000)].concat(),
            "200 times its size and 8 MiB",
        ),
        (
            zstd::encode_all(&b"WARC/1.1\nContent-Length: 0\n\n".repeat(500_000)[..], 1).unwrap(),
            "200 times its size",
        ),
        (many, "the limit is 100000"),
        (long, "limit of 1 MiB"),
    ] {
        let run = reduce(&[("bad.warc", &bytes), ("good", &response("a"))])
            .exits(3)
            .says(&[limit]);
        assert!(
            std::fs::read_to_string(run.path("out/index.cdxj"))
                .unwrap()
                .contains("a.test/a")
        );
    }
    let bomb = zeros(900_000_000);
    let run = reduce(&[("x", &coded("bomb", &bomb))])
        .exits(0)
        .says(&["kept as they were sent", "a.test/bomb"]);
    assert!(run.capture("/bomb").unwrap().body() == bomb);
}

#[test]
fn no_name_in_a_package_is_a_path() {
    let elsewhere = TempDir::new().unwrap();
    let names = [
        "archive/../../a.warc".into(),
        format!("{}/archive/b.warc", elsewhere.path().display()),
    ];
    let run = reduce(&[("x", &zip(names.into_iter().zip(["a", "b"].map(response))))]).exits(0);
    assert_holds(&run, &["a", "b"]);
    let run = run
        .then(&["convert", "in/x", "--wacz", "-o", "again"])
        .exits(0);
    assert_eq!(
        [run.home.path(), elsewhere.path()].map(|dir| dir.read_dir().unwrap().count()),
        [3, 0]
    );
}

#[test]
fn the_bodies_of_a_file_share_one_limit_and_none_is_lost_to_it() {
    let body = zeros(5_000_000);
    let warc =
        Vec::from_iter((0..1000).map(|number| coded(&format!("{number}.bin"), &body))).concat();
    let run = reduce(&[(
        "x",
        &zstd::encode_all(&[warc, response("a")].concat()[..], 1).unwrap(),
    )]);
    let run = run.exits(0).says(&[
        "kept as they were sent",
        "999, the first for http://a.test/1.bin",
    ]);
    assert!(
        run.capture("/0.bin").unwrap().body() == vec![0; 5_000_000]
            && run.capture("/1.bin").unwrap().body() == body
    );
    assert_holds(&run, &["a"]);
}

#[test]
fn a_redirect_that_never_ends_or_is_too_long_fails_only_its_page() {
    let site = Site::with_routes("filtered", |request| {
        let next = match request.path.as_str() {
            "/long" => format!("/{}", "x".repeat(33 << 10)),
            path => format!(
                "/hop{}",
                path.strip_prefix("/hop")?.parse::<u32>().ok()? + 1
            ),
        };
        Some(site::response(302, &format!("Location: {next}\r\n"), ""))
    });
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/hop0"),
            &site.url("/long"),
            &site.url("/"),
            PLAIN,
        ],
        &[],
    );
    run.exits(3)
        .says(&["more than 20 times", "limit of 32 KiB", "1 ok, 2 failed"]);
    assert!(site.asked("/hop").len() == 21 && !site.was_asked("/x"));
}

#[test]
fn the_parser_may_die_without_taking_its_caller_along() {
    use leanwarc_js_prune::{Goal, Parser, Refusal, Source};
    let parser = Parser::Child {
        program: env!("CARGO_BIN_EXE_leanwarc").into(),
        args: vec!["parse-script".into()],
    };
    let parse = |code: String| {
        parser
            .outline(&Source::file(code.into(), encoding_rs::UTF_8), Goal::Script)
            .map(|outline| leanwarc_js_prune::marks(&outline, 0).len())
    };
    assert_eq!(parse("(() => 1)".into()), Ok(1));
    assert_eq!(parse("(".repeat(2_000_000)), Err(Refusal::TooDeep));
    assert_eq!(parse(" ".repeat((64 << 20) + 1)), Err(Refusal::TooLarge));
}
