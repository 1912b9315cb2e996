//! Marked URLs, with an unreduced capture of the same site on each side of ours.

use std::fs;

use serde_json::json;

use crate::other_tools::show_unchecked;
use crate::run::{Run, home_with};
use crate::samples::{APRIL, UNALTERED, capture, noise};
use crate::site::{fixture, response, typed};

const WEAK: [&str; 4] = ["--explore", "once", "--prune", "max"];
/// One script for each way of loading it, the modules last.
const MARKED: [&str; 7] = [
    "classic", "created", "set", "written", "module", "imported", "dynamic",
];
const WHOLE: [&str; 3] = ["worker", "helper", "framed"];

/// The code that reports which `edition` of a script has run. Only other pages than ours call `rare`.
fn script(name: &str, edition: &str) -> String {
    let call = "({ usual, rare })[wanted]()";
    let functions = format!(
        "function usual() {{ return 'usual' }} function rare() {{ return 'rare' + '{}'.slice(0, 0) }}",
        noise(name, 2000)
    );
    let report = format!("`{name}:{edition}:${{{call}}}`");
    match name {
        "worker" => format!(
            "{functions} onmessage = ({{ data }}) => {{ self.wanted = data; importScripts('helper.js'); postMessage({report}) }}"
        ),
        "helper" => format!("{functions} postMessage({report})"),
        "framed" => format!("{functions} self.wanted = parent.wanted; parent.say({report})"),
        "module" => {
            format!("import './imported.js'; {functions} say({report}); import('./dynamic.js')")
        }
        "classic" => format!(
            "(() => {{ {functions} say({report} + ':' + document.currentScript.src.split('/').pop()) }})()"
        ),
        _ => format!("(() => {{ {functions} say({report}) }})()"),
    }
}

/// A page, and its scripts at another date. After a bare `document.write`, ReplayWeb.page would end
/// the script of the worker with a call of `document.close`.
fn snapshot(edition: &str, wanted: &str, [date, of_parts]: [&str; 2]) -> Vec<u8> {
    let page = format!(
        "<!doctype html><body><script>
        self.wanted = '{wanted}';
        fetch('{edition}.html');
        self.say = (text) => document.body.append(text, document.createElement('hr'));
        self.document.write('<script src=\"js/written.js\"><\\/script>');
        document.body.append(Object.assign(document.createElement('script'), {{ src: '/js/created.js' }}));
        document.body.appendChild(document.createElement('script')).setAttribute('src', 'latest');
        document.head.append(Object.assign(document.createElement('link'), {{ rel: 'modulepreload', href: 'js/dynamic.js' }}));
        Object.assign(new Worker('js/worker.js'), {{ onmessage: ({{ data }}) => say(data) }}).postMessage('{wanted}');
        </script><script src='js/classic.js?v=1'></script><script type=module src=js/module.js></script>
        <iframe src=frame.html></iframe>"
    );
    let record = |name: &str, date, body: &str| {
        let url = format!("https://a.test/{name}");
        let path = name.split('?').next().unwrap();
        capture("response", &url, date, "", &typed(path, body))
    };
    let frame = "<!doctype html><script src=js/framed.js></script>";
    let mut records = record(&format!("{edition}.html"), date, &page);
    records.extend(record("frame.html", of_parts, frame));
    let moved = response(302, "Location: js/set.js\r\n", "");
    records.extend(capture(
        "response",
        "https://a.test/latest",
        of_parts,
        "",
        &moved,
    ));
    for name in MARKED.iter().chain(&WHOLE) {
        let query = if *name == "classic" { "?v=1" } else { "" };
        let body = script(name, edition);
        records.extend(record(&format!("js/{name}.js{query}"), of_parts, &body));
    }
    records
}

/// Reduces our capture to `ours`, and packs that with the other two as `out`. The scripts of those
/// lie further from their pages than ours do, and not after them.
fn collection(flags: &[&str]) -> Run {
    let before = ["2024-03-30T12:00:00Z", "2023-01-01T12:00:00Z"];
    let after = ["2024-04-03T12:00:00Z", "2025-06-01T12:00:00Z"];
    let home = home_with(&[
        ("ours.warc", &snapshot("ours", "usual", [APRIL, APRIL])),
        ("old.warc", &snapshot("old", "rare", before)),
        ("new.warc", &snapshot("new", "rare", after)),
    ]);
    let reduce = ["reduce", "in/ours.warc", "-o", "ours"];
    let pack = [
        "reduce",
        "ours",
        "in/old.warc",
        "in/new.warc",
        "--wacz",
        "-o",
        "out",
    ];
    Run::within(home, |command| command.args(reduce).args(WEAK).args(flags))
        .exits(0)
        .says(&["1 ok"])
        .then(&[&pack[..], &UNALTERED].concat())
        .exits(0)
}

#[test]
fn no_other_page_gets_a_pruned_script_and_ours_get_their_own() {
    let run = collection(&[]);
    let report = fs::read_to_string(run.path("ours/report.json")).unwrap();
    for name in MARKED.iter().chain(&WHOLE) {
        let records = run.records().into_iter().filter(|record| {
            record
                .field("WARC-Target-URI")
                .contains(&format!("/{name}.js"))
                && record.field("Leanwarc-Altered").contains("pruned")
        });
        let pruned = Vec::from_iter(records);
        assert_eq!(
            pruned.len(),
            usize::from(MARKED.contains(name)),
            "{name}: {report}"
        );
        for record in pruned {
            assert!(record.field("WARC-Target-URI").contains(".js;leanwarc-"));
            assert!(record.http().contains("Leanwarc-Altered: pruned\r\n"));
        }
    }
    for tool in ["pywb", "pywb-client", "replaywebpage"] {
        // pywb's own rewriting breaks every module, of any archive.
        let runs_modules = tool != "pywb";
        let marked = &MARKED[..if runs_modules { 7 } else { 4 }];
        for edition in ["old", "ours", "new"] {
            let url = format!("https://a.test/{edition}.html");
            let load = show_unchecked(&run, tool, &url, &[]).remove(0);
            let errors = load["errors"].as_array().unwrap().len();
            assert_eq!(
                (&load["removed"], errors),
                (&json!([]), usize::from(!runs_modules)),
                "{tool}: {load:#}"
            );
            let text = load["texts"].to_string();
            let (own, other) = match edition {
                "ours" => (":usual", ":rare"),
                _ => (":rare", ":usual"),
            };
            assert_eq!(
                text.matches(own).count(),
                marked.len() + WHOLE.len(),
                "{tool}, {edition}: {text}"
            );
            assert!(!text.contains(other) && text.contains(":classic.js?v=1"));
            for name in marked {
                let is_ours = text.contains(&format!("{name}:ours"));
                assert_eq!(is_ours, edition == "ours", "{tool}, {edition}: {text}");
            }
        }
    }
    let run = run.then(&["verify", "ours"]).exits(0).says(&["1 of 1"]);
    let run = run.then(&["restore", "ours", "-o", "back"]).exits(0);
    assert_eq!(
        crate::per_file::unpacked(&run.path("back/archive/restored.warc.gz")),
        fs::read(run.path("in/ours.warc")).unwrap()
    );
}

/// This shows that the test above can fail.
#[test]
fn without_markers_an_older_page_is_served_our_scripts() {
    let run = collection(&["--own-collection"]);
    for tool in ["pywb", "replaywebpage"] {
        let loads = show_unchecked(&run, tool, "https://a.test/old.html", &[]);
        assert!(loads[0]["removed"][0].is_string(), "{tool}: {loads:#?}");
    }
}

#[test]
fn a_page_that_gets_past_the_markers_or_stumbles_over_them_keeps_its_scripts_whole() {
    for (markup, cause) in [
        (
            "<svg><script href=app.js></script></svg>",
            "without its marker",
        ),
        (
            "<script src=app.js></script><script>document.evaluate('//*[@src=\"app.js\"]', document).iterateNext().remove()</script>",
            "it throws",
        ),
    ] {
        let code = format!("function never() {{ return '{}' }}", noise("", 4000));
        let page = format!("<!doctype html><body>{markup}");
        let records = [("index.html", &page), ("app.js", &code)];
        let records = records.map(|(name, body)| crate::samples::file(name, body));
        let run = crate::samples::reduce(&records, &WEAK).exits(0);
        let reason = run.page("/index.html")["reason"].to_string();
        assert!(reason.contains(cause), "{reason}");
        assert_eq!(run.text("/app.js"), code);
    }
}

#[test]
fn a_script_cannot_see_its_marker_or_else_keeps_its_url() {
    let unused = |name| format!("\nfunction never() {{ return '{}' }}", noise(name, 4000));
    let page = "<!doctype html><link rel=preload as=script href='js/curious.js?v=1'><body>
        <script src='js/curious.js?v=1'></script>
        <script type=module src=named.js></script><script type=module src=based.js></script>";
    let curious = fixture("marked/curious.js") + &unused("curious");
    let named = "document.title = import.meta.url".to_owned() + &unused("named");
    let based = "self.logo = new URL('a.png', import.meta.url)".to_owned() + &unused("based");
    let record = |name: &str, body: &str| {
        let http = typed(name.split('?').next().unwrap(), body);
        let url = format!("https://a.test/{name}");
        capture("response", &url, APRIL, "", &http)
    };
    let records = [
        record("index.html", page),
        record("js/curious.js?v=1", &curious),
        record("named.js", &named),
        record("based.js", &based),
    ];
    let flags = [&WEAK[..], &["--wacz"]].concat();
    let run = crate::samples::reduce(&records, &flags).exits(0);
    let urls = run.records().into_iter();
    let urls = String::from_iter(urls.map(|record| record.field("WARC-Target-URI").to_owned()));
    let report = run.report().to_string();
    for (name, is_marked) in [("curious", true), ("based", true), ("named", false)] {
        let marked = format!("{name}.js;leanwarc-");
        assert_eq!(urls.contains(&marked), is_marked, "{name}: {report}");
    }
    assert_eq!(run.text("/named.js"), named);
    assert!(report.contains("reads its own URL"), "{report}");
    let shown = ["leanwarc", "pywb", "pywb-client", "replaywebpage"].map(|tool| {
        let loads = show_unchecked(&run, tool, "https://a.test/index.html", &[]);
        (tool, loads[0]["texts"].clone())
    });
    let expect = json!([["Tried 27 ways, and these failed: none"]]);
    assert!(shown.iter().all(|(_, text)| *text == expect), "{shown:?}");
}
