//! The readers of lists, markup, URLs and scripts.

use std::io::Read;

use leanwarc_crawler::{Credentials, SeedList, named_in_html, sitemap_urls};
use leanwarc_determinism::{
    Callback, Closeness, Fit, Kind, Markup, Matcher, PINS_TAG, Request, parse_range,
};
use leanwarc_filters::{Filters, List, Query, Verdict};
use leanwarc_js_prune::{
    Coverage, Goal, Margin, Parser, Script, Source, apply, choose, cut, marks, original_spans,
};
use leanwarc_replay::{ClientRequest, Library, Replay, Reply, Settings};
use url::Url;

use crate::archives::record;
use crate::{Property, Scratch};

fn home() -> Url {
    "http://a.test/".parse().unwrap()
}

fn all(samples: &[&str]) -> Vec<Vec<u8>> {
    samples
        .iter()
        .map(|sample| sample.as_bytes().into())
        .collect()
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.has_host()
}

/// An archive of one response.
fn replay_of(content_type: &str, body: &[u8], scratch: &Scratch) -> Replay {
    let block = [
        format!("HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n").as_bytes(),
        body,
    ]
    .concat();
    Replay::new(
        Library::open(
            &scratch.file("a.warc", &record("response", &block)),
            scratch.store.clone(),
        )
        .unwrap(),
        Settings::default(),
    )
}

fn get(url: Url, header: &str, value: &str) -> ClientRequest {
    ClientRequest {
        url,
        method: "GET".into(),
        headers: vec![(header.into(), value.into())],
        body: Vec::new(),
    }
}

fn body_of(mut reply: Reply) -> Vec<u8> {
    let mut body = Vec::new();
    reply.read_to_end(&mut body).unwrap();
    body
}

/// Each line of a cookie file counts as it would alone, and the first bad one is named.
fn check_cookies(text: &str) {
    let count = |text| Credentials::default().add_cookie_file(text);
    let lines = text.lines().zip(1..);
    let each = lines.map(|(line, number)| count(line).map_err(|_| number));
    assert_eq!(count(text), each.sum());
}

/// A list without rules blocks nothing. Lines before a list only move the numbers of its invalid
/// ones, and only an exception lifts a rule among them.
fn check_filter_list(bytes: &[u8], text: &str) {
    let url = &home();
    let query = Query {
        url,
        page: url,
        kind: "script",
    };
    let verdict = |list: List| Filters::new(vec![list.under_built_in()], true).check(&query, url);
    let list = List::new("list", bytes);
    assert!(list.summary().rules > 0 || verdict(list) == Verdict::Allow);

    let longer = List::new("list", format!("/a$no-such-option\n||a.test^\n{text}"));
    let moved = List::new("list", text)
        .invalid_lines()
        .into_iter()
        .map(|line| line + 2);
    assert_eq!(
        longer.invalid_lines(),
        Vec::from_iter([1].into_iter().chain(moved))
    );
    assert!(verdict(longer) != Verdict::Allow || text.contains("badfilter"));
}

/// Seed lists, cookie files and filter lists.
pub const LISTS: Property = Property {
    name: "lists",
    samples: || {
        all(&[
            "# mine\na.test\n\"https://é.test/a,b\"\n127.0.0.1:81",
            "Title;;\nrank;Page URL;note\n1;a.test;\"b\nc\"\n2; \"http://b.test\";",
            "{\"url\":\"a.test\"}\n[\"b.test\"]",
            "[\"a.test\",\n{\"domain\":\"b.test\"}]",
            "#HttpOnly_.a.test\tTRUE\t/\tTRUE\t0\tname\tvalue",
            "! note\n||a.test^$script,domain=b.test\n@@||hotjar.com/a.js\n0.0.0.0 b.test",
        ])
    },
    check: |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let (list, count) = (SeedList::parse(&text), text.lines().count());
        assert!(list.urls.iter().all(is_web));
        assert!(
            list.bad_lines
                .iter()
                .all(|(number, _)| (1..=count).contains(number))
        );
        check_cookies(&text);
        check_filter_list(bytes, &text);
        true
    },
};

/// A sitemap that is cut short lists the first of its URLs, and any text comes back out of a `loc`.
fn check_sitemap(text: &str) {
    let whole = sitemap_urls(text);
    if text.trim_start().starts_with('<') {
        let half = sitemap_urls(&text[..text.floor_char_boundary(text.len() / 2)]);
        assert!(whole[0].starts_with(&half[0]) && whole[1].starts_with(&half[1]));
    }
    let loc = format!(
        "<loc>{}</loc>",
        text.replace('&', "&amp;").replace('<', "&lt;")
    );
    let index = format!("<set><url>{loc}<image>{loc}</image></url><sitemap>{loc}</sitemap></set>");
    assert_eq!(sitemap_urls(&index), [[text.trim()]; 2]);
}

/// HTML, CSS and sitemaps, at capture and at replay. Pins add their tag once and change nothing
/// else. A comment in any charset does not move what replay changes in a sheet.
pub const MARKUP: Property = Property {
    name: "markup",
    samples: || {
        all(&[
            "<!doctype html><meta charset=gbk><base href=/b/><title>t</title><meta http-equiv=refresh content=\"0;url='x'\"><script src=a integrity=b></script>\
             <script type=importmap>{\"integrity\":1}</script><source srcset='/ 1x, b 2x'><img src=/ srcset=\"a,1 9w\" onclick=f()><noscript><a href='?é#/x'></noscript>",
            "<style>@import 'a'; @media (min-resolution: 2dppx) { a { b: url(c) } } d { e: image-set(url(/) 1x, 'f' 2x) }</style>",
            "<urlset><url><loc><![CDATA[/a]]></loc></url><sitemap><loc>/b&amp;</loc></sitemap></urlset>",
        ])
    },
    check: |bytes| {
        assert!(
            named_in_html(bytes, &home())
                .iter()
                .all(|named| is_web(&named.url))
        );
        check_sitemap(&String::from_utf8_lossy(bytes));
        let (markup, mut changed) = (Markup::scan(bytes), bytes.to_vec());
        markup.pin(&mut changed);
        assert_eq!(Markup::scan(&changed).pins_place(), None);
        if let Some(at) = markup.pins_place() {
            assert!(changed.drain(at..at + PINS_TAG.len()).eq(PINS_TAG.bytes()));
        }
        assert_eq!(changed, bytes);

        let served = |content_type, body: &[u8]| {
            let scratch = Scratch::new();
            let asked = get(home(), "sec-fetch-mode", "navigate");
            let reply = replay_of(content_type, body, &scratch).answer(&asked, None);
            assert_eq!(reply.status, 200);
            body_of(reply)
        };
        served("text/html", bytes);
        let commented = |css: &[u8]| [b"/*\xe9 \xf0\x9f*/", css].concat();
        assert_eq!(
            served("text/css", &commented(bytes)),
            commented(&served("text/css", bytes))
        );
        true
    },
};

/// A URL that is recorded is always found, and is its own best match.
fn check_matching(urls: &[Url]) {
    let request = |url| Request {
        url,
        method: "GET",
        posted: "",
        referrer: None,
        kind: Kind::Other,
        time: 0,
    };
    let mut matcher = Matcher::default();
    for (at, url) in urls.iter().enumerate() {
        matcher.insert(&request(url), at, at);
    }
    for (at, url) in urls.iter().enumerate() {
        assert!(matcher.all(url).contains(&(Closeness::Exact, &at)));
        let best = matcher.best(&request(url), Closeness::Near, |_| Some(Fit::Plain));
        assert!(matches!(best, Some((Closeness::Exact, first)) if *first <= at));
    }
}

/// URL matching, JSONP, ranges and the routes of replay. A callback is renamed and its data is left
/// alone, and a range gets the bytes that it names.
pub const URLS: Property = Property {
    name: "urls",
    samples: || {
        all(&[
            "http://a.test/x/1712000000000/a.js?b=2&_=17120000&callback=jQuery1_2\nhttps://www.a.test/x/1799000000000/a.js?callback=jQuery3_4&b=2;c",
            "/2020id_/http://a.test/\n/timemap/link/a.test\n/id_/https:/a.test\nbytes=1-\nbytes=-2",
        ])
    },
    check: |bytes| {
        let scratch = Scratch::new();
        let replay = replay_of("text/plain", b"hello", &scratch);
        let text = String::from_utf8_lossy(bytes);
        let urls: Vec<_> = text
            .lines()
            .filter_map(|line| home().join(line).ok())
            .filter(is_web)
            .take(8)
            .collect();
        check_matching(&urls);
        let waiting = home().join("?callback=waiting").unwrap();
        for url in &urls {
            if let Some(callback) = Callback::between(&waiting, url) {
                let (mut name, mut call) =
                    (b"waiting(".to_vec(), [b"waiting(waiting(", bytes].concat());
                callback.rename(&mut name);
                callback.rename(&mut call);
                assert_ne!(name, b"waiting(");
                assert_eq!(call, [&name, &b"waiting("[..], bytes].concat());
            }
            Callback::between(&urls[0], url)
                .inspect(|callback| callback.rename(&mut bytes.to_vec()));
            let asked = get(
                url.clone(),
                "range",
                text.lines().last().unwrap_or_default(),
            );
            assert!(
                replay
                    .answer_route(&asked)
                    .is_none_or(|reply| reply.status < 500)
            );
            let status = replay.answer(&asked, None).status;
            assert!(status == 404 || (status < 500 && url.path() == "/"));
        }
        for line in text.lines() {
            let (status, part) = match parse_range(line, 5) {
                None => (200, 0..5),
                Some(range) if range.is_empty() => (416, 0..0),
                Some(range) => (206, range.start as usize..range.end as usize),
            };
            let reply = replay.answer(&get(home(), "range", line), None);
            assert_eq!((reply.status, &*body_of(reply)), (status, &b"hello"[part]));
        }
        true
    },
};

/// Scripts. One that parses can be cut. It is then no longer, still parses, and each of its
/// functions leads back to one of the original.
pub const SCRIPT: Property = Property {
    name: "script",
    samples: || {
        all(&[
            include_str!("../../../js-prune/tests/cases/forms.js"),
            include_str!("../../../js-prune/tests/cases/classes.js"),
            include_str!("../../../js-prune/tests/cases/offsets.js"),
        ])
    },
    check: |bytes| {
        // Deep nesting is for the parser's child process, whose limits have tests of their own.
        let depths = bytes.iter().scan(0_u32, |depth, byte| {
            *depth = (*depth + u32::from(b"([{".contains(byte)))
                .saturating_sub(b")]}".contains(byte).into());
            Some(*depth)
        });
        let source = Source::file(bytes.into(), encoding_rs::UTF_8);
        let Some(outline) = (depths.max() < Some(12))
            .then(|| Parser::InProcess.outline(&source, Goal::Script).ok())
            .flatten()
        else {
            return false;
        };
        let script = Script {
            url: "",
            is_explored: true,
            outline: &outline,
            coverage: &Coverage::default(),
        };
        let kept = choose(&[script], &Margin::likely(9, 23))
            .remove(0)
            .map(|choice| choice.kept)
            .unwrap();
        // `cut` parses its own result again, and refuses if that fails. So any refusal here is a
        // bad cut.
        let cuts = cut(&source, &outline, &kept, &Parser::InProcess).unwrap();
        let pruned = Source::file(apply(bytes, &cuts), encoding_rs::UTF_8);
        assert!(pruned.bytes().len() <= bytes.len());
        let starts = |outline| marks(outline, 0).into_iter().map(|mark| mark.span);
        let originals: Vec<_> = starts(&outline).collect();
        let left = Parser::InProcess.outline(&pruned, Goal::Script).unwrap();
        for back in starts(&left).map(original_spans(&cuts)) {
            assert!(originals.iter().any(|own| own.start == back.start));
        }
        true
    },
};
