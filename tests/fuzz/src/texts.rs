//! The readers of lists, markup, URLs and scripts.

use leanwarc_crawler::{Credentials, SeedList, named_in_html, sitemap_urls};
use leanwarc_determinism::{Callback, Closeness, Markup, UrlIndex, parse_range};
use leanwarc_filters::{Filters, List, Query, Verdict};
use leanwarc_js_prune::{Coverage, Goal, Parser, Reach, Script, Source, apply, choose, cut};
use leanwarc_replay::{Asked, Library, Replay, Settings};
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

fn get(url: Url, header: &str, value: &str) -> Asked {
    Asked {
        url,
        method: "GET".into(),
        headers: vec![(header.into(), value.into())],
        body: Vec::new(),
    }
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
        assert!(
            Credentials::default()
                .add_cookie_file(&text)
                .unwrap_or_else(|line| line)
                <= count
        );
        let list = List::new("list", bytes).under_built_in();
        let (is_empty, _) = (list.summary().rules == 0, list.invalid_lines());
        let verdict = Filters::new(vec![list], true).check(&Query {
            url: &home(),
            page: &home(),
            kind: "script",
        });
        assert!(!is_empty || verdict == Verdict::Allow);
    },
};

/// HTML, CSS and sitemaps, at capture and at replay. Pins add their tag and change nothing else.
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
        assert!(sitemap_urls(&String::from_utf8_lossy(bytes)).concat().len() <= bytes.len());
        let (markup, mut changed) = (Markup::scan(bytes), bytes.to_vec());
        markup.pin(&mut changed);
        markup
            .pins_place()
            .into_iter()
            .for_each(|at| drop(changed.drain(at..at + leanwarc_determinism::PINS_TAG.len())));
        assert_eq!(changed, bytes);
        for content_type in ["text/html", "text/css"] {
            let scratch = Scratch::new();
            assert_eq!(
                replay_of(content_type, bytes, &scratch)
                    .answer(&get(home(), "sec-fetch-mode", "navigate"), None)
                    .status,
                200
            );
        }
    },
};

/// URL matching, ranges and the routes of replay. A URL that is recorded is always found.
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
        let (text, mut index) = (String::from_utf8_lossy(bytes), UrlIndex::default());
        let urls: Vec<_> = text
            .lines()
            .filter_map(|line| home().join(line).ok())
            .filter(is_web)
            .take(8)
            .collect();
        urls.iter()
            .enumerate()
            .for_each(|(at, url)| index.insert(url, at));
        for (at, url) in urls.iter().enumerate() {
            assert!(
                index
                    .find(url)
                    .any(|found| found == (Closeness::Exact, &at))
            );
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
                    && replay.answer(&asked, None).status < 500
            );
        }
        assert!(
            text.lines()
                .filter_map(|line| parse_range(line, 5))
                .all(|range| range.is_empty() || range.end <= 5)
        );
    },
};

/// Scripts. One that parses can be cut, and is then no longer and still parses.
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
            return;
        };
        let script = Script {
            outline: &outline,
            coverage: &Coverage::default(),
        };
        let kept = choose(&[script.at("")], &Reach::likely(9, 23))
            .remove(0)
            .map(|choice| choice.kept)
            .unwrap();
        // `cut` parses its own result again, and refuses if that fails. So any refusal here is a
        // bad cut.
        let cuts = cut(&source, &outline, &kept, &Parser::InProcess).unwrap();
        assert!(apply(bytes, &cuts).len() <= bytes.len());
    },
};
