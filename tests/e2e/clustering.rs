//! The stages of a cluster, run one by one. `make test-cluster` runs them on Slurm.

use std::collections::BTreeSet;

use crate::run::{QUICK, Run, leanwarc};
use crate::site::{Site, typed};

/// Two sites with one library and one tracker. Only the second needs the tracker.
fn two_sites() -> (Site, Vec<String>) {
    let site = Site::with_routes("shared", |request| {
        let port = request.head.get("host")?.rsplit(':').next()?;
        let scripts = ["library", "matomo"]
            .map(|name| format!("<script src=//cdn.test:{port}/{name}.js></script>"))
            .concat();
        match &request.path[..] {
            "/a" => Some(typed(
                ".html",
                format!(
                    "<p>A</p>{scripts}<script>window.tracked ? withTracker() : first()</script>"
                ),
            )),
            "/b" => Some(typed(
                ".html",
                format!("<p>B</p>{scripts}<script>second(tracked)</script>"),
            )),
            "/matomo.js" => Some(typed(
                ".js",
                "tracked = 1; function withTracker() { return 'TRACKED runs only where the filter is lifted' }",
            )),
            _ => None,
        }
    });
    let seeds = ["a", "b"].map(|name| {
        site.url(&format!("/{name}"))
            .replace("127.0.0.1", &format!("{name}.test"))
    });
    let hosts = ["a", "b", "cdn"].map(|name| format!("--resolve={name}.test=127.0.0.1"));
    (
        site,
        ["crawl".into(), "--text".into()]
            .into_iter()
            .chain(seeds)
            .chain(hosts)
            .chain(QUICK.map(Into::into))
            .collect(),
    )
}

/// Runs each command that the plan has printed, twice.
fn follow_plan(mut run: Run, shards: u32) -> Run {
    for line in run
        .stdout
        .clone()
        .lines()
        .filter_map(|line| line.strip_prefix("leanwarc "))
    {
        for index in (0..shards).rev().chain([0]) {
            run = run
                .then(&Vec::from_iter(
                    line.replace("$I", &index.to_string()).split(' '),
                ))
                .exits(0);
        }
    }
    run
}

#[test]
fn shards_end_with_one_body_for_a_script_and_one_archive() {
    let (_site, command) = two_sites();
    let command = Vec::from_iter(command.iter().map(String::as_str));
    let single = leanwarc(&command, &[]).exits(0);
    let run = follow_plan(
        leanwarc(&["cluster", "plan", "--shards", "5", "--"], &command)
            .exits(0)
            .says(&["for 2 shards"]),
        2,
    );
    assert_eq!(
        (
            run.paths(),
            run.warcs().len(),
            run.path("out/.work").exists()
        ),
        (single.paths(), 2, false)
    );
    for end in ["/library.js", "/matomo.js", "/pins.js"] {
        let copies = run.captures(end);
        let kinds = BTreeSet::from_iter(copies.iter().map(|record| record.field("WARC-Type")));
        assert_eq!(kinds, ["response", "revisit"].into(), "{end}");
        assert_eq!(
            copies[0].field("WARC-Payload-Digest"),
            copies[1].field("WARC-Payload-Digest"),
            "{end}"
        );
    }
    let stored = |end| {
        String::from_utf8(
            run.captures(end)
                .iter()
                .flat_map(|record| record.body().to_vec())
                .collect(),
        )
        .unwrap()
    };
    assert!(stored("/matomo.js").contains("TRACKED") && !stored("/library.js").contains("NEVER"));
    let notes = run
        .records()
        .into_iter()
        .filter(|record| record.field("WARC-Type") == "metadata");
    assert_eq!(
        notes
            .filter(|note| note.field("WARC-Target-URI").ends_with("/library.js"))
            .count(),
        1
    );
    assert_eq!(stored("/library.js"), single.text("/library.js"));

    let (report, stored) = (
        run.report(),
        run.warcs()
            .iter()
            .map(|warc| warc.metadata().unwrap().len())
            .sum::<u64>(),
    );
    assert_eq!(report["storage"]["total_bytes"]["after"], stored);
    assert_eq!(
        report["storage"]["js_bytes"]["before"],
        single.report()["storage"]["js_bytes"]["before"]
    );
    assert_eq!(run.page("/a")["scripts"].as_array().unwrap().len(), 2);
    assert_eq!(run.page("/a")["scripts"], run.page("/b")["scripts"]);
    assert_eq!(
        std::fs::read_to_string(
            run.path("out")
                .join(run.page("/b")["text"].as_str().unwrap())
        )
        .unwrap(),
        "B\n"
    );
    assert!(
        std::fs::read_to_string(run.path("out/index.cdxj"))
            .unwrap()
            .lines()
            .is_sorted()
    );
    run.assert_report_works();
    let run = run
        .then(&["verify", "out"])
        .exits(0)
        .says(&["2 of 2"])
        .then(&["restore", "out", "-o", "back"])
        .exits(0);
    crate::other_tools::assert_works_in_pywb(run, &["out"]);
}

#[test]
fn a_stage_out_of_turn_or_another_plan_is_refused() {
    let (_site, command) = two_sites();
    let mut command = Vec::from_iter(command.iter().map(String::as_str));
    let plan = ["cluster", "plan", "--shards", "2", "--"];
    let mut run = leanwarc(&plan, &command)
        .exits(0)
        .then(&["cluster", "screen", "out", "--shard", "1/2"])
        .exits(0);
    command.extend(["-o", "out"]);
    let with = |more: &[&'static str]| [&plan[..], &command, more].concat();
    for (args, code, said) in [
        (
            vec!["cluster", "merge", "out"],
            1,
            "have not finished screen. Run that for: 0",
        ),
        (
            vec!["cluster", "observe", "out", "--shard", "1/2"],
            1,
            "before screen is done",
        ),
        (
            vec!["cluster", "finish", "out"],
            1,
            "have not finished write",
        ),
        (
            vec!["cluster", "screen", "out", "--shard", "0/3"],
            1,
            "has 2 shards",
        ),
        (
            vec!["cluster", "screen", "out", "--shard", "2/2"],
            2,
            "0/8 to 7/8",
        ),
        (
            vec!["cluster", "merge", "elsewhere"],
            1,
            "no run is planned",
        ),
        (
            [&command[..], &["--resume"]].concat(),
            1,
            "run of a cluster",
        ),
        (with(&["--no-pins"]), 1, "other pages, flags or shards"),
        (
            with(&["--header", "Authorization: Bearer x"]),
            1,
            "no secret",
        ),
        (with(&[]), 0, "cluster screen"),
    ] {
        run = run.then(&args).exits(code).says(&[said]);
    }
}

#[test]
fn inputs_that_refer_to_each_other_are_not_split() {
    let site = Site::serve("shared");
    let crawl = ["crawl", "--no-browser", &site.url("/library.js")];
    let mut run = leanwarc(&crawl, &[])
        .exits(0)
        .then(&[&crawl[..], &["--since", "out", "-o", "later"]].concat())
        .exits(0);
    for args in [
        "plan --shards 2 -- reduce out later/archive --no-filter --no-prune -o both",
        "screen both --shard 0/2",
        "screen both --shard 1/2",
        "merge both",
    ] {
        run = run
            .then(&Vec::from_iter(
                ["cluster"].into_iter().chain(args.split(' ')),
            ))
            .exits(0);
    }
    let mut outcomes = Vec::new();
    for shard in ["0/2", "1/2"] {
        run = run.then(&["cluster", "observe", "both", "--shard", shard]);
        outcomes.push((run.code, run.stderr.contains("as one folder")));
    }
    outcomes.sort();
    assert_eq!(outcomes, [(0, false), (1, true)]);
}
