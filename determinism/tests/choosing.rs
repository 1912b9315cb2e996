//! Which recording answers a request, and when none does.
#![allow(clippy::unwrap_used)]

use std::cell::Cell;

use leanwarc_determinism::Closeness::{self, *};
use leanwarc_determinism::{Fit, Kind, Matcher, Request};
use url::Url;

/// A request as `[POST] URL [posted=...] [from=...] [at=SECONDS] [as=TYPE] [body=...]`.
fn with_request<T>(line: &str, use_it: impl FnOnce(&Request, &str) -> T) -> T {
    let word = |start: &str| line.split(' ').find_map(|word| word.strip_prefix(start));
    let url: Url = format!(
        "https://{}",
        line.trim_start_matches("POST ").split(' ').next().unwrap()
    )
    .parse()
    .unwrap();
    let request = Request {
        url: &url,
        method: if line.starts_with("POST ") {
            "POST"
        } else {
            "GET"
        },
        posted: word("posted=").unwrap_or_default(),
        referrer: word("from="),
        kind: Kind::of(word("as=").unwrap_or_default()),
        time: word("at=").map_or(0, |seconds| seconds.parse::<i64>().unwrap() * 1000),
    };
    use_it(&request, word("body=").unwrap_or_default())
}

#[track_caller]
fn check(recorded: &[&str], asked: &str, expect: Option<(Closeness, usize)>) {
    let mut matcher = Matcher::default();
    for (at, line) in recorded.iter().enumerate() {
        with_request(line, |request, body| matcher.insert(request, body, at));
    }
    let found = with_request(asked, |request, _| {
        matcher.best(request, Near, |_| Some(Fit::Plain))
    });
    assert_eq!(
        found.map(|(closeness, at)| (closeness, *at)),
        expect,
        "{asked} in {recorded:?}"
    );
}

#[test]
fn what_differs_by_chance_matches() {
    for (recorded, asked, closeness) in [
        (
            "a.test/x?a=1&b=2&_=1712000000000",
            "a.test/x?b=2&a=1&_=1799000000000",
            Canonical,
        ),
        ("a.test/app.css?v=3", "a.test/app.css?v=4", WithoutQuery),
        ("a.test/app.js", "a.test/app.js?debug=1", WithoutQuery),
        (
            "a.test/photo.jpg?w=400&id=7",
            "a.test/photo.jpg?id=7&w=800",
            WithoutQuery,
        ),
        (
            "a.test/list?id=1&session_id=abcdefgh",
            "a.test/list?id=1&session_id=zzzzzzzz",
            WithoutQuery,
        ),
        (
            "a.test/list?id=1",
            "a.test/list?id=1&utm_source=x",
            WithoutQuery,
        ),
        (
            "a.test/api/list?x=k3j4h5g6",
            "a.test/api/list?x=9q8w7e6r",
            Near,
        ),
        (
            "a1b2c3d4.cdn.a.test/lib.js",
            "zzyyxxww.cdn.a.test/lib.js",
            Near,
        ),
        ("img1.a.test/photo.jpg", "img2.a.test/photo.jpg", Near),
        (
            "a.test/feed/1712000000123/news.json",
            "a.test/feed/1712000999456/news.json",
            Near,
        ),
        (
            "POST a.test/api posted=id=1&nonce=abcdefg",
            "POST a.test/api posted=nonce=hijklmn&id=1",
            WithoutQuery,
        ),
    ] {
        check(&[recorded], asked, Some((closeness, 0)));
    }
}

#[test]
fn what_may_select_other_content_does_not() {
    for (recorded, asked) in [
        ("a.test/item?id=1", "a.test/item?id=2"),
        ("a.test/item", "a.test/item?id=2"),
        ("a.test/item?id=1", "a.test/item"),
        ("a.test/thumb.png?id=1", "a.test/thumb.png?id=2"),
        ("a.test/item?itemId=a1b2c3d4", "a.test/item?itemId=a1b2c3d5"),
        ("a.test/watch?v=dQw4w9WgXcQ", "a.test/watch?v=dQw4w9WgXcR"),
        (
            "a.test/list?pageToken=a1b2c3d4",
            "a.test/list?pageToken=a1b2c3d5",
        ),
        ("a.test/list?sort=asc", "a.test/list?sort=desc"),
        ("a.test/talks?session=2", "a.test/talks?session=3"),
        ("a.test/tile.png?x=1", "a.test/tile.png?x=2"),
        ("a.test/img/1.png", "a.test/img/2.png"),
        ("a.test/chunk.a1b2c3d4.js", "a.test/chunk.a1b2c3d5.js"),
        (
            "a.test/users/a1b2c3d4/profile",
            "a.test/users/a1b2c3d5/profile",
        ),
        ("en.wiki.test/logo.png", "de.wiki.test/logo.png"),
        ("user123.pages.test/app.js", "user124.pages.test/app.js"),
        ("a1b2c3.test/app.js", "a1b2c4.test/app.js"),
        (
            "a.test/x?k=a1b2c3d4e5f6a7b8c9d0e1f2",
            "a.test/x?k=9z8y7x6w5v4u3t2s1r0q9p8o",
        ),
        (
            "a.test/app.js?v=1 as=text/html",
            "a.test/app.js?v=2 as=text/javascript",
        ),
        (
            "a.test/view?x=k3j4h5g6 as=text/html",
            "a.test/view?x=k3j4h5g7 as=text/html",
        ),
        (
            "d1a2b3.cdn.test/main.js from=https://a.test/",
            "d9z8y7.cdn.test/main.js from=https://b.test/",
        ),
        ("a.test/api", "POST a.test/api"),
        ("POST a.test/api", "a.test/api"),
        ("POST a.test/api posted=id=1", "POST a.test/api posted=id=2"),
        (
            "POST a.test/api posted=__wb_post_data=a1b2c3d4",
            "POST a.test/api posted=__wb_post_data=a1b2c3d5",
        ),
    ] {
        check(&[recorded], asked, None);
    }
}

#[test]
fn other_bodies_show_that_a_difference_matters() {
    let asked = "a.test/api/get?x=e5f6g7";
    check(
        &[
            "a.test/api/get?x=a1b2c3 body=1",
            "a.test/api/get?x=e5f6g8 body=1",
        ],
        asked,
        Some((Near, 1)),
    );
    check(
        &[
            "a.test/api/get?x=a1b2c3 body=1",
            "a.test/api/get?x=e5f6g8 body=2",
        ],
        asked,
        None,
    );
}

#[test]
fn the_closest_url_wins_and_then_the_same_page_of_the_same_snapshot() {
    check(
        &["a.test/a.js?v=1 at=0", "a.test/a.js?v=2 at=9000"],
        "a.test/a.js?v=2 at=0",
        Some((Exact, 1)),
    );
    let recorded = [
        "a.test/x from=https://a.test/1 at=9",
        "a.test/x from=https://a.test/2 at=5",
        "a.test/x from=https://a.test/3 at=999999",
    ];
    check(
        &recorded,
        "a.test/x from=https://a.test/1 at=4",
        Some((Exact, 0)),
    );
    check(
        &recorded,
        "a.test/x from=https://a.test/3 at=4",
        Some((Exact, 1)),
    );
    check(
        &["POST a.test/x posted=n=1", "POST a.test/x posted=n=2"],
        "POST a.test/x posted=n=2",
        Some((Exact, 1)),
    );
}

#[test]
fn a_request_weighs_few_of_many_recordings_that_are_alike() {
    let mut matcher = Matcher::default();
    for at in 0..20_000 {
        with_request(&format!("a.test/beacon?x=a{at}b{at}c"), |request, body| {
            matcher.insert(request, body, at)
        });
    }
    for (asked, closeness) in [
        ("a.test/beacon?x=a7b7c", Exact),
        ("a.test/beacon?x=z1y2x3", Near),
    ] {
        let weighed = Cell::new(0);
        let fit = |_: &_| Some(Fit::Plain).inspect(|_| weighed.set(weighed.get() + 1));
        assert_eq!(
            with_request(asked, |request, _| matcher.best(request, Near, fit))
                .unwrap()
                .0,
            closeness
        );
        assert!(weighed.get() <= 200);
    }
}

#[test]
fn a_repeated_request_gets_its_own_page_s_answers_in_turn() {
    let url = "https://a.test/poll".parse().unwrap();
    let request = |page, seconds: i64| Request {
        url: &url,
        method: "GET",
        posted: "",
        referrer: Some(page),
        kind: Kind::Other,
        time: seconds * 1000,
    };
    let mut matcher = Matcher::default();
    for (page, seconds, answer) in [
        ("one", 1, 'a'),
        ("one", 1, 'b'),
        ("two", 2, 'x'),
        ("one", 30, 'c'),
        ("one", 900, 'z'),
    ] {
        matcher.insert(&request(page, seconds), answer, answer);
    }
    for (page, seconds, expect) in [
        ("one", 0, "abcc"),
        ("one", 200, "abcc"),
        ("two", 2, "xxxx"),
        ("one", 900, "zzzz"),
    ] {
        let mut had = String::new();
        for _ in 0..4 {
            let (fit, has_had) = (
                |_: &char| Some(Fit::Plain),
                |answer: &char| had.contains(*answer),
            );
            let found = matcher.best_in_turn(
                &request(page, seconds),
                Closeness::Exact,
                fit,
                |_| true,
                has_had,
            );
            had.push(*found.unwrap().1);
        }
        assert_eq!(had, expect, "{page} at {seconds}");
    }
}
