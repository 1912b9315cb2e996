//! Verifying and healing, after exploring that is too weak on purpose.

use crate::run::leanwarc;
use crate::samples::{file, reduce};
use crate::site::Site;

const WEAK: [&str; 4] = ["--explore", "once", "--prune", "max"];

#[test]
fn a_removed_function_that_gets_called_is_put_back() {
    let site = Site::serve("checked");
    let run = leanwarc(&["crawl", &site.url("/heals.html")], &WEAK).exits(0);
    run.assert_pruned("checked/heals.js");
    let page = run.page("/heals.html");
    assert_eq!(
        (&page["status"], &page["verified"]["rounds"]),
        (&"ok".into(), &2.into())
    );
    assert_eq!(
        page["verified"]["put_back"][0]["url"],
        site.url("/heals.js")
    );
}

#[test]
fn verify_finds_what_an_unverified_run_broke() {
    let site = Site::serve("checked");
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/heals.html"),
            &site.url("/reads.html"),
            "--no-verify",
        ],
        &WEAK,
    )
    .exits(0);
    drop(site);
    let run = run.then(&["verify", "out"]).exits(3).says(&[
        "calls a removed function",
        "lacks the text",
        "0 of 2",
    ]);
    std::fs::remove_file(run.path("out/remainder.zst")).unwrap();
    run.then(&["verify", "out"]).exits(3).says(&[
        "calls a removed function at",
        "/heals.js:",
        "1 of 2",
    ]);
}

#[test]
fn a_change_that_healing_cannot_cure_keeps_only_the_script_at_fault_whole() {
    let site = Site::serve("checked");
    let run = leanwarc(
        &["crawl", &site.url("/reads.html"), &site.url("/inline.html")],
        &WEAK,
    )
    .exits(0);
    for file in ["reads.html", "innocent.js", "inline.html"] {
        run.assert_pruned(&format!("checked/{file}"));
    }
    assert_eq!(
        [
            &run.page("/reads.html")["status"],
            &run.page("/inline.html")["status"]
        ],
        ["kept-whole", "ok"]
    );
    let report = run.report();
    let scripts = report["scripts"].as_array().unwrap().iter();
    let inline = scripts.filter(|script| script["inline"] == true);
    let urls = Vec::from_iter(inline.map(|script| script["url"].as_str().unwrap()));
    assert_eq!(urls, [site.url("/inline.html")]);
    assert_eq!(
        run.capture("/inline.html")
            .unwrap()
            .field("Leanwarc-Altered"),
        "pruned, pinned, redirected"
    );
}

#[test]
fn a_page_on_which_verifying_finds_a_miss_keeps_a_wider_margin() {
    let script = format!(
        "function missed() {{ document.title = 'what only a real click reaches'; if (window.no) near(); }}
         const mode = {{ other() {{ return '{}'; }} }};
         function near() {{ return mode.other; }}",
        "a long function that the missed one leads to ".repeat(30)
    );
    for (handler, is_kept) in [("window['mis' + 'sed']()", true), ("0", false)] {
        let page = format!(
            "<!doctype html><button style='position: fixed; inset: 0; width: 100%'
             onclick=\"if (event.isTrusted) {handler}\">Press</button><script src=a.js></script>"
        );
        let records = [file("index.html", &page), file("a.js", &script)];
        let run = reduce(&records, &["--explore", "once"]).exits(0);
        assert_eq!(run.text("/a.js").contains("a long function"), is_kept);
    }
}
