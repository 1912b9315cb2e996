//! Filters in a crawl, in a reduction, and on the command line.

use std::collections::BTreeSet;

use crate::run::{QUICK, Run, leanwarc};
use crate::samples::{file, reduce};
use crate::site::{Site, response, typed};

const LISTED: [&str; 4] = ["--filter-rule", "/listed-", "--explore", "once"];

#[test]
fn a_crawl_never_sends_a_blocked_request() {
    let site = Site::serve("filtered");
    let run = leanwarc(&["crawl", &site.url("/"), "--filter-rule", "*.svg"], &QUICK).exits(0);
    assert!(
        !site.was_asked("/matomo.js")
            && !site.was_asked("/pixel.svg")
            && site.was_asked("/photo.svg")
    );
    assert_eq!(run.page("/")["blocked"][0]["rule"], "matomo.js");
    assert_eq!(run.stderr.matches("EasyList").count(), 1, "{}", run.stderr);

    let site = Site::serve("filtered");
    leanwarc(
        &[
            "crawl",
            &site.url("/"),
            "--filter-all-types",
            "--filter-rule",
            "||127.0.0.1^",
            "--filter-rule",
            "@@matomo.js",
            "--capture-only",
            "--no-verify",
        ],
        &[],
    )
    .exits(0);
    assert_eq!(
        site.requests()
            .iter()
            .map(|request| &request.path)
            .collect::<Vec<_>>(),
        ["/", "/matomo.js"]
    );
}

#[test]
fn a_crawl_fetches_a_blocked_script_that_the_page_cannot_do_without() {
    let site = Site::serve("filtered");
    let run = leanwarc(&["crawl", &site.url("/needs.html")], &LISTED).exits(0);
    assert!(run.capture("/listed-library.js").is_some() && !site.was_asked("/matomo.js"));
    assert_eq!(run.page("/needs.html")["spared"][0]["rule"], "/listed-");
}

/// Three pages, each with a tracker, a listed script that does nothing, and one that loads another,
/// which fetches the page's timetable.
fn site_with_quiet_content() -> Site {
    Site::with_routes("none", |request| {
        let body = match request.path.as_str() {
            "/listed-loader.js" => "import('/listed-table.js')",
            "/listed-table.js" => {
                "fetch(`${location.pathname}.txt`).then((got) => got.text()).then((text) => document.body.append(text))"
            }
            "/listed-idle.js" => "fetch(`/idle${location.pathname}.txt`)",
            "/matomo.js" => "void 0",
            path if path.ends_with(".txt") => "The timetable that readers come for",
            _ => {
                "<!doctype html><p>Trains</p><script src=matomo.js></script><script src=listed-idle.js></script><script src=listed-loader.js></script>"
            }
        };
        Some(typed(&request.path, body))
    })
}

fn crawl_three(site: &Site, flags: &[&str]) -> Run {
    let [a, b, c] = ["/a", "/b", "/c"].map(|path| site.url(path));
    let crawl = ["crawl", &a, &b, &c, "--filter-rule=/listed-", "--workers=1"];
    leanwarc(&crawl, flags).exits(0)
}

#[test]
fn a_crawl_tries_a_script_that_may_add_content_once_for_a_site() {
    for flags in [&QUICK[..], &["--capture-only"]] {
        assert_quiet_content_is_kept(flags);
    }
}

fn assert_quiet_content_is_kept(flags: &[&str]) {
    let site = site_with_quiet_content();
    let run = crawl_three(&site, flags);
    for page in ["/a", "/b", "/c"] {
        let text = format!("{page}.txt");
        let is_stored = |url: String| run.records().iter().any(|record| record.url() == url);
        assert!(is_stored(site.url(&text)), "{text}");
        let spared = run.page(page)["spared"].to_string();
        assert!(
            ["listed-loader.js", "listed-table.js", "timetable"]
                .iter()
                .all(|part| spared.contains(part)),
            "{page}: {spared}"
        );
    }
    assert!(!site.was_asked("/matomo.js") && run.capture("/listed-idle.js").is_none());
    assert_eq!(site.asked("/idle/").len(), 1);
}

#[test]
fn a_crawl_that_does_not_verify_tries_no_script_for_its_content() {
    for way in ["--explore=once", "--capture-only"] {
        let site = site_with_quiet_content();
        crawl_three(&site, &["--no-verify", way]);
        assert!(site.was_asked("/c") && !site.was_asked("/listed-"), "{way}");
    }
}

#[test]
fn a_reduction_drops_blocked_scripts_and_what_only_they_load() {
    let site = Site::serve("filtered");
    let seeds = ["/", "/needs.html", "/content.html"].map(|path| site.url(path));
    let whole = leanwarc(
        &[
            "crawl",
            &seeds[0],
            &seeds[1],
            &seeds[2],
            "--capture-only",
            "--no-filter",
        ],
        &[],
    )
    .exits(0);
    let asked = site.requests().len();
    let run = leanwarc(&["reduce", &whole.warc()], &LISTED)
        .exits(0)
        .says(&["3 ok"]);
    assert_eq!(
        site.requests().len(),
        asked,
        "a reduction went to the network"
    );
    for (part, stays) in [
        ("matomo.js", false),
        ("pixel.svg", false),
        ("survey.js", false),
        ("photo.svg", true),
        ("library.js", true),
        ("content.js", true),
    ] {
        assert_eq!(
            run.records()
                .iter()
                .any(|record| record.url().ends_with(part)),
            stays,
            "{part}"
        );
    }
    let report = run.report();
    let distinct = |list: &str, field: &str| {
        let rows = report[list].as_array().unwrap().iter();
        BTreeSet::from_iter(rows.map(|row| row[field].as_str().unwrap()))
    };
    assert_eq!(distinct("dropped", "rule"), ["matomo.js"].into());
    let saving = &report["storage"]["by_rule"][0];
    assert!(
        saving["loaded_records"].as_u64() >= Some(2) && saving["loaded_bytes"].as_u64() > Some(0),
        "{saving}"
    );
    let dropped = saving["bytes"].as_u64().unwrap() + saving["loaded_bytes"].as_u64().unwrap();
    assert_eq!(
        report["storage"]["total_bytes"]["removed_by_filtering"],
        dropped
    );
    assert!(
        run.page("/content.html")["spared"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("timetable")
    );
    assert!(
        run.page("/needs.html")["spared"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("listedLibrary is not defined")
    );
    let digests = distinct("filter_lists", "digest");
    assert!(
        digests.len() > 1 && digests.iter().all(|digest| digest.len() == 71),
        "{digests:?}"
    );
    assert!(
        report["storage"]["js_bytes"]["removed_by_filtering"]
            .as_i64()
            .unwrap()
            > 0
    );
}

#[test]
fn lists_come_from_the_flag_or_the_saved_copy_or_the_system() {
    let site = Site::with_routes("filtered", |request| match request.path.as_str() {
        "/good/easylist.txt" | "/bad/easylist.txt" => {
            Some(response(302, "Location: /list\r\n", ""))
        }
        "/list" | "/good/easyprivacy.txt" => {
            Some(response(200, "", "[Adblock Plus 2.0]\n/banner-saved.\n"))
        }
        _ => Some(response(200, "", "<html>Please log in")),
    });
    let check = |run: Run, name: &str, more: &[&str]| {
        run.then(
            &[
                &[
                    "filters",
                    "check",
                    &format!("https://a.test/banner-{name}.js"),
                ],
                more,
            ]
            .concat(),
        )
        .exits(0)
    };
    let run = Run::of(|command| {
        command.args(["filters", "check", "https://www.google-analytics.com/x.js"])
    })
    .exits(0)
    .says(&["blocked by google-analytics.com", "filters update"]);
    std::fs::create_dir(run.path("system")).unwrap();
    std::fs::write(run.path("system/easylist.txt"), "/banner-system.").unwrap();
    std::fs::write(run.path("mine.txt"), "/banner-mine.").unwrap();
    let run = run
        .then(&["filters", "update", "--from", &site.url("/bad")])
        .exits(1)
        .says(&["not a filter list"]);
    let run = check(run, "system", &[]).says(&["blocked by /banner-system."]);
    let run = run
        .then(&["filters", "update", "--from", &site.url("/good")])
        .exits(0);
    let run = check(check(run, "system", &[]).says(&["allowed"]), "saved", &[])
        .says(&["blocked by /banner-saved."]);
    let run = check(run, "saved", &["--filter-list", "mine.txt"]).says(&["allowed"]);
    let run = check(run, "mine", &["--extra-list", "mine.txt"])
        .says(&["blocked by /banner-mine. in mine.txt"]);
    run.then(&["filters", "list"]).exits(0).says(&[
        "built-in:domains",
        "easyprivacy.txt",
        "sha256:",
    ]);
}

#[test]
fn a_tracker_on_the_sites_own_host_is_known_by_its_text() {
    let tracker = "var COMSCORE = { host: 'sb.scorecardresearch.com' };";
    let bundle = format!("{}{tracker}", "document.title = 'own';".repeat(30));
    let records = [
        file(
            "page.html",
            "<p>News<script src=cs.js></script><script src=bundle.js></script>",
        ),
        file("cs.js", tracker),
        file("bundle.js", &bundle),
    ];
    let run = reduce(&records, &["--no-prune"]).exits(0);
    assert_eq!(
        ["/cs.js", "/bundle.js"].map(|path| run.capture(path).is_some()),
        [false, true]
    );
    assert_eq!(
        run.page("/page.html")["blocked"][0]["list"],
        "built-in:contents"
    );
    let excepted = reduce(&records, &["--no-prune", "--filter-rule", "@@/cs.js"]).exits(0);
    assert!(excepted.capture("/cs.js").is_some());
}

#[test]
fn a_catalogue_adds_its_trackers_and_no_other_services() {
    let catalogue = br#"[{"category": "ad", "domains": ["*.adverts.test", "shop.test", "a|b"]},
        {"category": "video", "domains": ["*.videos.test"]}]"#;
    let saved = [b"\xef\xbb\xbf", &catalogue[..]].concat();
    let home = crate::run::home_with(&[("entities.json", &saved), ("other.json", b"{}")]);
    let check = |run: Run, host: &str, page: &str| {
        run.then(&[
            "filters",
            "check",
            &format!("https://{host}/a.js"),
            "--page",
            page,
        ])
        .exits(0)
    };
    let run = Run::within(home, |command| {
        command.args(["filters", "update", "--catalogue", "in/entities.json"])
    })
    .exits(0)
    .says(&["Saved 2 rules"])
    .then(&["filters", "update", "--catalogue", "in/other.json"])
    .exits(1)
    .says(&["is no catalogue of services"]);
    let run = check(run, "cdn.adverts.test", "news.test").says(&["blocked by", "catalogue.txt"]);
    let run = check(run, "cdn.adverts.test", "shop.test").says(&["allowed"]);
    check(run, "cdn.videos.test", "news.test").says(&["allowed"]);
}
