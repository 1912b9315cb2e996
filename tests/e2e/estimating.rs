//! `estimate`, beside the run that it is to foretell.

use serde_json::Value;

use crate::released::assert_has_released_fields;
use crate::run::{QUICK, Run, home_with};
use crate::samples::{APRIL, capture, gzip, noise};
use crate::site::typed;

/// A page with a picture, a tracker and a script of which a part never runs.
fn site(number: usize) -> Vec<u8> {
    let tracker = format!("https://www.googletagmanager.com/gtm.js?id={number}");
    let text = |name: &str, len| noise(&format!("{name}{number}"), len);
    let page = format!(
        "<!doctype html><img src=a.png><script src=app.js></script><script src={tracker}></script>"
    );
    let (used, unused) = (text("used", 40_000), text("unused", 30_000 + 6400 * number));
    let own = |name: &str| format!("https://site{number}.test/{name}");
    let bodies = [
        (own(""), "", page),
        (own("a.png"), ".png", text("picture", 200_000)),
        (
            own("app.js"),
            ".js",
            format!("self.a = '{used}'; function never() {{ return '{unused}' }}"),
        ),
        (
            tracker,
            ".js",
            format!("self.b = '{}'", text("tracker", 20_000)),
        ),
    ];
    let record = |(url, kind, body): &(String, &str, String)| {
        gzip(&capture("response", url, APRIL, "", &typed(kind, body)))
    };
    bodies.iter().flat_map(record).collect()
}

#[test]
fn a_scan_and_a_sample_foretell_the_run() {
    let home = home_with(&[("notes.txt", b"no archive")]);
    for number in 0..6 {
        std::fs::write(
            home.path().join(format!("in/{number}.warc.gz")),
            site(number),
        )
        .unwrap();
    }
    let run = Run::within(home, |command| {
        command
            .args(["estimate", "in"])
            .env("LEANWARC_BROWSER", "absent")
    });
    let run = run.exits(0).says(&[
        "6, in 24 records",
        "Filters match",
        "notes.txt is passed over",
    ]);

    let sample = [
        "estimate",
        "in",
        "--sample=3",
        "--json",
        "--scratch=.",
        "--prune=max",
    ];
    let run = run
        .then(&[&sample[..], &QUICK].concat())
        .exits(0)
        .says(&["Loading (3 pages)"]);
    let figures: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_has_released_fields("estimate", &figures);
    let left = run.home.path().read_dir().unwrap();
    assert!(!left.flatten().any(|entry| {
        entry
            .file_name()
            .display()
            .to_string()
            .starts_with("leanwarc-")
    }));
    let run = run
        .then(&[&["reduce", "in", "--prune=max", "-o", "out"][..], &QUICK].concat())
        .exits(0);
    let report = run.report();

    let number = |value: &Value| value.as_f64().unwrap();
    let (scan, storage) = (&figures["scan"], &report["storage"]);
    for (foretold, found) in [
        (&scan["total_bytes"], &storage["total_bytes"]["before"]),
        (
            &scan["by_type"]["script"],
            &storage["by_type"]["script"]["before"],
        ),
        (
            &scan["listed_bytes"],
            &storage["total_bytes"]["removed_by_filtering"],
        ),
    ] {
        assert!(
            (number(foretold) / number(found) - 1.0).abs() < 0.03,
            "{foretold} {found}"
        );
    }
    for kind in ["gross", "net"] {
        let estimate = &figures["projection"][format!("{kind}_saving")];
        let interval = number(&estimate["low"])..number(&estimate["high"]);
        let found = number(&report["saving"][kind]);
        assert!(interval.contains(&found), "{kind}: {found} {estimate}");
        assert!(interval.end - interval.start < number(&report["saving"]["gross"]));
    }
    assert!(number(&figures["projection"]["core_hours"]["value"]) > 0.0);
    run.then(&["estimate", "absent.warc"])
        .exits(1)
        .says(&["absent.warc"]);
}
