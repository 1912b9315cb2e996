//! What a crawl does on its pages at the user's word: `--consent`, `--behavior` and `--click`.

use serde_json::json;

use crate::other_tools::shown_text;
use crate::run::{QUICK, Run, home_with, leanwarc};
use crate::site::{Site, fixture, from_npm, typed};

const RULES: [&str; 2] = ["--consent-rules", env!("CARGO_MANIFEST_DIR")];

#[test]
fn a_consent_banner_is_answered_and_stays_away_in_replay() {
    let site = Site::with_routes("consent", from_npm);
    let url = site.url("/");
    for (answer, outcome, embed, tools, more) in [
        (
            "accept",
            "accepted",
            "The map",
            &["leanwarc", "pywb"][..],
            &QUICK[..],
        ),
        (
            "reject",
            "rejected",
            "A sketch",
            &["replaywebpage"],
            &["--capture-only"],
        ),
    ] {
        let crawl = ["crawl", &url, "--consent", answer, "--text", "--wacz"];
        let run = leanwarc(&crawl, &[&RULES, more].concat()).exits(0);
        assert_eq!(
            run.report()["actions"][&url]["consent"],
            json!({"outcome": outcome, "rule": "cookieconsent3", "shown_in_replay": false})
        );
        let expect = format!("The article\n{embed}");
        let text = std::fs::read_to_string(run.path("out/pages/000001.txt")).unwrap();
        assert_eq!(text.replace("\n\n", "\n").trim(), expect);
        for tool in tools {
            assert_eq!(shown_text(&run, tool, &url, &[]), expect, "{tool}");
        }
    }
}

#[test]
fn a_page_behind_a_consent_wall_is_stored_as_the_server_sends_it_after_the_answer() {
    let site = Site::with_routes("consent", |request| {
        let has_answered = request
            .head
            .get("cookie")
            .is_some_and(|all| all.contains("cc_cookie"));
        match request.path.as_str() {
            "/" if has_answered => Some(typed("", "<p>Behind the wall")),
            "/plain" => Some(typed("", "<p>No banner")),
            _ => from_npm(request),
        }
    });
    let urls = [site.url("/"), site.url("/plain")];
    let crawl = [
        "crawl",
        &urls[0],
        &urls[1],
        "--consent",
        "reject",
        "--text",
        "--capture-only",
    ];
    let run = leanwarc(&crawl, &RULES).exits(0);
    assert_eq!(
        run.report()["actions"][&urls[1]]["consent"]["outcome"],
        "not-found"
    );
    let text = std::fs::read_to_string(run.path("out/pages/000001.txt")).unwrap();
    assert_eq!(text, "Behind the wall\n");
    for tool in ["leanwarc", "pywb"] {
        assert_eq!(
            shown_text(&run, tool, &urls[0], &[]),
            "Behind the wall",
            "{tool}"
        );
    }
    run.assert_report_works();
}

fn notes_site() -> Site {
    Site::with_routes("behaviors", |request| match request.path.as_str() {
        "/batch" => Some(typed(".txt", [b"Note ", &request.body[7..]].concat())),
        "/annex.html" => Some(typed("", "<p>Annex")),
        _ => None,
    })
}

#[test]
fn behaviors_and_clicks_bring_out_content_and_count_as_coverage() {
    let site = notes_site();
    let url = site.url("/");
    let behavior =
        format!("\u{feff}{};", fixture("behaviors/vault-behavior.js")).replace('\n', "\r\n");
    let run = Run::within(home_with(&[("vault.js", behavior.as_bytes())]), |command| {
        command.args([
            "crawl", &url, "--scope", "host", "--prune", "max", "-o", "out",
        ]);
        command
            .args(["--behavior", "in/vault.js", "--click", ".more"])
            .args(QUICK)
    });
    let run = run.exits(0);
    assert_eq!(run.paths(), "/ /annex.html");
    let done = |name, steps, message: Option<&str>| json!([{"name": name, "steps": steps, "is_cut_short": false, "error": null, "message": message}]);
    let actions = &run.report()["actions"];
    assert_eq!(actions.as_object().unwrap().len(), 1);
    assert_eq!(
        actions[&url]["behaviors"],
        done("in/vault.js", 1, Some("The vault is open"))
    );
    assert_eq!(actions[&url]["clicks"], done(".more", 15, None));
    assert_eq!(site.asked("/batch").len(), 15);
    run.assert_pruned("behaviors/app.js");
    let text = shown_text(&run, "pywb", &url, &["1", "", ".more", "15", "Note 15"]);
    assert!(
        text.starts_with("Note 1\nNote 2\n") && text.contains("Note 15"),
        "{text}"
    );
}

#[test]
fn a_behavior_that_fails_or_never_ends_is_reported_and_its_page_is_stored() {
    let site = notes_site();
    let class =
        |body| format!("class {{ static isMatch() {{ return true }} async *run() {{ {body} }} }}");
    let (endless, failing) = (
        class("for (;;) yield"),
        class("throw new Error('no gallery')"),
    );
    let files: [(&str, &[u8]); 3] = [
        ("endless.js", endless.as_bytes()),
        ("failing.js", failing.as_bytes()),
        ("plain.js", b"let a = 1; a++"),
    ];
    let crawl = ["crawl", &site.url("/"), "--capture-only", "-o", "out"];
    let refused = [
        (
            ["--behavior", "in/plain.js"],
            "in/plain.js is no behavior (SyntaxError",
        ),
        (["--behavior", "in/absent.js"], "cannot read in/absent.js"),
        (["--click", "a["], "\"a[\" is not a CSS selector"),
        (["--consent", "reject"], "npm install --prefix"),
    ];
    for (flags, message) in refused {
        let run = Run::within(home_with(&files), |command| command.args(crawl).args(flags));
        assert!(!run.exits(1).says(&[message]).path("out").exists());
    }
    assert!(site.requests().is_empty());
    let run = Run::within(home_with(&files), |command| {
        command.args(crawl).args(["--behavior-timeout", "2s"]);
        command.args(["--behavior", "in/endless.js", "--behavior", "in/failing.js"])
    });
    let run = run.exits(0).says(&[
        "in/endless.js had not ended",
        "in/failing.js failed",
        "no gallery",
    ]);
    assert_eq!(run.page("/")["status"], "ok");
}

#[test]
fn a_raw_crawl_blocks_and_alters_nothing_and_names_its_contact() {
    let page = "<!doctype html><script src=/gtm.js></script><button class=more></button><p id=toggle>Raw<script src=app.js></script>";
    let site = Site::with_routes("behaviors", move |request| match request.path.as_str() {
        "/" => Some(typed("", page)),
        "/gtm.js" => Some(typed(".js", "1")),
        _ => None,
    });
    let url = site.url("/");
    let filtered = leanwarc(
        &["crawl", &url, "--capture-only", "--filter-rule", "/gtm.js"],
        &[],
    );
    assert!(filtered.exits(0).text("/") != page && !site.was_asked("/gtm.js"));
    let before = site.requests().len();
    let flags = [
        "--raw",
        "--scope",
        "host",
        "--sitemap",
        "--contact",
        "https://a.test/about (us)",
    ];
    let run = leanwarc(&["crawl", &url], &flags).exits(0);
    assert_eq!(
        ["/", "/gtm.js", "/app.js"].map(|path| run.text(path)),
        [page.into(), "1".into(), fixture("behaviors/app.js")]
    );
    let is_ours = |name: &String| name.starts_with("leanwarc-");
    assert!(
        !run.records()
            .iter()
            .any(|record| record.fields.keys().any(is_ours))
    );
    assert!(site.was_asked("/robots.txt"));
    for request in &site.requests()[before..] {
        let agent = request.head.get("user-agent").unwrap();
        let ending = format!(
            " leanwarc/{} (+https://a.test/about%20%28us%29)",
            env!("CARGO_PKG_VERSION")
        );
        assert!(
            agent.starts_with("Mozilla/5.0") && agent.ends_with(&ending),
            "{agent}"
        );
    }
    assert_eq!(shown_text(&run, "leanwarc", &url, &[]), "Raw");
}
