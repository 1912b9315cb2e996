//! Which of several captures of a URL answers a request, in our server and in ReplayWeb.page.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;

use leanwarc_archive::{Catalog, Store};

use crate::other_tools::show;
use crate::replaying::{Replay, header, send, text};
use crate::samples::{APRIL, OCTOBER, UNALTERED, capture, reduce};
use crate::site::{response, typed};

const URL: &str = "https://a.test/one";

/// A request and its response, in the order in which wget writes them.
fn exchange(second: u32, request: &str, response: &[u8]) -> Vec<u8> {
    let date = format!("2024-04-01T12:00:0{second}Z");
    let link = format!(
        "WARC-Concurrent-To: {}\r\n",
        crate::samples::id_of("request", URL, &date)
    );
    [
        capture("request", URL, &date, "", request.as_bytes()),
        capture("response", URL, &date, &link, response),
    ]
    .concat()
}

#[tokio::test]
async fn a_request_gets_the_variant_that_it_asks_for() {
    let variant = |second, headers: &str, body| {
        exchange(
            second,
            &format!("GET /one HTTP/1.1\r\n{headers}\r\n"),
            &response(200, "Vary: Accept, X-Part\r\n", body),
        )
    };
    let records = [
        capture(
            "response",
            "https://a.test/first",
            APRIL,
            "",
            &typed("", ""),
        ),
        variant(1, "Accept: text/html\r\n", "page"),
        variant(2, "Accept: application/json\r\n", "data"),
        variant(3, "Accept: text/html\r\nX-Part: 1\r\n", "part"),
    ];
    let run = reduce(&records, &UNALTERED).exits(0);
    for archive in ["in/a.warc", "out"] {
        let replay = Replay::start(run.home.path(), &[archive]).await;
        let accepting = |types: &str| replay.proxied.get(URL).header("Accept", types);
        assert_eq!(
            text(accepting("text/html,application/xml;q=0.9")).await,
            "page",
            "{archive}"
        );
        assert_eq!(text(accepting("application/json")).await, "data");
        assert_eq!(
            text(accepting("text/html").header("X-Part", "1")).await,
            "part"
        );
    }
}

#[tokio::test]
async fn a_poll_starts_from_its_first_answer_when_a_second_ends_among_them() {
    let page = "https://a.test/";
    let at = |url, seconds: &str, body: &str| {
        let date = format!("2024-04-01T12:00:{seconds}Z");
        capture("response", url, &date, "", &typed("", body))
    };
    let records = [
        at(page, "00.900", "The page"),
        at(URL, "00.950", "first"),
        at(URL, "01.050", "second"),
    ];
    let run = reduce(&records, &UNALTERED).exits(0);
    for archive in ["in/a.warc", "out"] {
        let replay = Replay::start(run.home.path(), &[archive]).await;
        let opening = replay.proxied.get(page).header("Accept", "text/html");
        text(opening.header("Sec-Fetch-Mode", "navigate")).await;
        for expect in ["first", "second"] {
            let poll = replay.proxied.get(URL).header("Referer", page);
            assert_eq!(text(poll).await, expect, "{archive}");
        }
    }
}

#[tokio::test]
async fn recorded_pieces_answer_any_range_that_they_hold() {
    let piece = |second: u32, range: &str, body| {
        exchange(
            second,
            "GET /one HTTP/1.1\r\n\r\n",
            &response(206, &format!("Content-Range: bytes {range}/9\r\n"), body),
        )
    };
    let pieces = [
        piece(1, "0-2", "abc"),
        piece(2, "3-5", "def"),
        piece(3, "6-8", "ghi"),
    ];
    for count in [2, 3] {
        let run = reduce(&pieces[..count], &UNALTERED).exits(0);
        let replay = Replay::start(run.home.path(), &["out"]).await;
        let ranged = |range: &str| {
            send(
                replay
                    .proxied
                    .get(URL)
                    .header("Range", format!("bytes={range}")),
            )
        };
        let across = ranged("1-4").await;
        assert_eq!(header(&across, "content-range"), "bytes 1-4/9");
        assert_eq!(across.text().await.unwrap(), "bcde");
        assert_eq!(
            ranged("7-").await.status(),
            if count == 3 { 206 } else { 404 }
        );
        assert_eq!(
            text(replay.proxied.get(URL)).await == "abcdefghi",
            count == 3
        );
    }
}

#[tokio::test]
async fn an_index_with_the_earlier_spelling_of_posts_still_finds_them() {
    let post = |second, json: &str| {
        let request = format!(
            "POST /one HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{json}",
            json.len()
        );
        exchange(second, &request, &typed(".json", json))
    };
    let bodies = [r#"{"open":true,"zoom":2.0}"#, r#"{"open":null,"zoom":2.0}"#];
    let run = reduce(
        &[
            capture(
                "response",
                "https://a.test/first",
                APRIL,
                "",
                &typed("", ""),
            ),
            post(1, bodies[0]),
            post(2, bodies[1]),
        ],
        &UNALTERED,
    )
    .exits(0);
    let index = std::fs::read_to_string(run.path("out/index.cdxj")).unwrap();
    assert!(
        index.contains("?__wb_method=post&open=true&zoom=2 ")
            && index.contains("\"open=null&zoom=2\""),
        "{index}"
    );
    let earlier = index
        .replace("\"open=true&zoom=2", "\"open=True&zoom=2.0")
        .replace("\"open=null&zoom=2", "\"open=None&zoom=2.0");
    std::fs::write(run.path("out/index.cdxj"), earlier).unwrap();
    let replay = Replay::start(run.home.path(), &["out"]).await;
    for body in bodies {
        assert_eq!(
            text(
                replay
                    .proxied
                    .post(URL)
                    .header("Content-Type", "application/json")
                    .body(body)
            )
            .await,
            body
        );
    }
}

#[test]
fn clients_that_ask_for_one_body_at_once_have_it_unpacked_once() {
    let mut random = fastrand::Rng::with_seed(0);
    let body: Vec<_> = std::iter::repeat_with(|| random.u8(..))
        .take(8 << 20)
        .collect();
    let run = reduce(
        &[capture("response", URL, APRIL, "", &typed(".webm", body))],
        &UNALTERED,
    )
    .exits(0);
    let store = Store::create(run.path("store")).unwrap();
    let (catalog, _) = Catalog::open(&run.path("out"), store).unwrap();
    // Each unpacking puts a new file in the place of the last.
    let file_of = || {
        let name = catalog.record(0).unwrap().payload.digest.hex();
        std::fs::File::open(run.path("store").join(&name[..2]).join(&name[2..])).unwrap()
    };
    let files: Vec<_> = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..8).map(|_| scope.spawn(file_of)).collect();
        clients
            .into_iter()
            .map(|client| client.join().unwrap())
            .collect()
    });
    let distinct: BTreeSet<_> = files
        .iter()
        .map(|file| file.metadata().unwrap().ino())
        .collect();
    assert_eq!(distinct.len(), 1);
}

#[test]
fn each_crawl_in_one_package_gets_its_own_scripts_in_replaywebpage() {
    let crawl = |date: &str, edition: &str| {
        let page = |name: &str, date: &str| {
            capture(
                "response",
                &format!("https://a.test/{name}"),
                date,
                "",
                &typed(
                    "",
                    format!("<!doctype html><p>{name}<script src=app.js></script>"),
                ),
            )
        };
        // The second page comes after the script, which its crawl does not fetch again.
        let script = capture(
            "response",
            "https://a.test/app.js",
            date,
            "",
            &typed(".js", format!("document.write('<p>{edition}')")),
        );
        [
            page(&format!("{edition}-1"), date),
            script,
            page(&format!("{edition}-2"), &date.replace(":00Z", ":30Z")),
        ]
        .concat()
    };
    let run = reduce(
        &[crawl(APRIL, "april"), crawl(OCTOBER, "october")],
        &["--no-filter", "--no-prune", "--wacz"],
    )
    .exits(0);
    for edition in ["april", "october"] {
        let shown = show(
            &run,
            "replaywebpage",
            &format!("https://a.test/{edition}-2"),
            &[],
        )[0]["texts"]
            .to_string();
        assert_eq!(shown.matches(edition).count(), 2, "{shown}");
    }
    // The aliases are no captures.
    let run = run
        .then(&["convert", "out/archive.wacz", "-o", "again"])
        .exits(0);
    assert_eq!(
        std::fs::read_to_string(run.path("again/index.cdxj"))
            .unwrap()
            .matches("app.js\"")
            .count(),
        2
    );
}
