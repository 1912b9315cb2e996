//! `--pywb`, with the real pywb.

use std::os::unix::fs::PermissionsExt;

use crate::other_tools::{assert_works_in_pywb, show};
use crate::run::{Run, home_with};
use crate::samples::{file, reduce};
use crate::site::fixture;

const WAYBACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/.venv/bin/wayback");
const WEAK: [&str; 5] = ["--explore", "once", "--prune", "max", "--wacz"];

fn site() -> Vec<Vec<u8>> {
    let names = ["index.html", "player.js"];
    let body = |name| fixture(&format!("rewritten/{name}"));
    names.map(|name| file(name, &body(name))).into()
}

#[test]
fn what_a_page_needs_only_under_wombat_is_put_back() {
    let unhealed = reduce(&site(), &WEAK).exits(0);
    for name in ["/index.html", "/player.js"] {
        assert!(!unhealed.text(name).contains("KEEP"), "{name}");
    }

    let run = reduce(&site(), &[&WEAK[..], &["--pywb", WAYBACK]].concat()).exits(0);
    run.assert_pruned("rewritten/index.html");
    run.assert_pruned("rewritten/player.js");
    assert!(!run.text("/player.js").contains("/*leanwarc"));
    let page = run.page("/index.html");
    let put_back = page["verified"]["put_back"].as_array().unwrap();
    assert_eq!((&page["status"], put_back.len()), (&"ok".into(), 5));
    for tool in ["pywb", "replaywebpage"] {
        let text = show(&run, tool, "https://a.test/index.html", &[])[0]["texts"].to_string();
        assert_eq!(text.matches("KEEP").count(), 4, "{tool}: {text}");
    }
    assert_works_in_pywb(run, &["out"]);
}

#[test]
fn a_pywb_that_cannot_run_is_named_and_the_run_can_go_on() {
    for (program, cause) in [("absent", "no such program"), ("true", "--version")] {
        let run = reduce(&site(), &["--pywb", program]).exits(1);
        assert!(!run.says(&[program, cause]).path("out").exists());
    }

    let broken = b"#!/bin/sh\necho pywb 2; [ $1 = --version ] || echo No module named gevent >&2";
    let home = home_with(&[("a.warc", &site().concat()), ("my wayback", broken)]);
    let mode = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(home.path().join("in/my wayback"), mode).unwrap();
    let args = |program| {
        [
            &["reduce", "in/a.warc", "-o", "out", "--pywb", program],
            &WEAK[..],
        ]
        .concat()
    };
    Run::within(home, |command| command.args(args("in/my wayback")))
        .exits(1)
        .says(&[
            "pywb at http",
            "has ended",
            "No module named gevent",
            "--resume",
        ])
        .then(&[&args(WAYBACK)[..], &["--resume"]].concat())
        .exits(0)
        .assert_pruned("rewritten/player.js");
}
