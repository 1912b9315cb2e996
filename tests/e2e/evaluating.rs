//! `eval` finds faults that are planted, raises no alarm without one, and gives figures that the
//! files bear out.

use std::collections::HashMap;
use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::released::assert_has_released_fields;
use crate::resuming::{kill, start_until};
use crate::run::{PLAIN, QUICK, Run, leanwarc, read_warc};
use crate::site::{Site, typed};

/// Nothing undoes what these rules and this weak exploring break.
const CARELESS: [&str; 7] = [
    "--filter-rule",
    "/planted-",
    "--explore",
    "once",
    "--prune",
    "max",
    "--no-verify",
];

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn table(run: &Run, name: &str) -> Vec<HashMap<String, String>> {
    rows_of(run, &format!("csv/{name}.csv"))
}

fn rows_of(run: &Run, file: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(run.path(&format!("out/{file}")))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn planted_faults_are_caught_and_a_clock_and_a_carousel_are_not() {
    let site = Site::with_routes("scored", |request| {
        (request.path == "/paper.pdf").then(|| typed("pdf", "%PDF"))
    });
    let closed = format!(
        "http://{}/",
        TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
    );
    let seeds = [
        "/image.html",
        "/column.html",
        "/menu.html",
        "/lively.html",
        "/paper.pdf",
    ]
    .map(|path| site.url(path));
    let home = TempDir::new().unwrap();
    fs::write(
        home.path().join("seeds.txt"),
        format!("{}\n{closed}", seeds.join("\n")),
    )
    .unwrap();
    let flags = [
        "eval",
        "--seeds",
        "seeds.txt",
        "--retries",
        "0",
        "--repeats",
        "0",
        "--visits",
        "1",
        "-o",
        "out",
    ];
    let run = Run::within(home, |command| command.args(flags).args(CARELESS))
        .exits(3)
        .says(&["5 ok, 1 failed", "Unmeasured 2"]);
    let report = run.report();
    let (evaluation, pages) = (&report["evaluation"], &report["evaluation"]["pages"]);
    assert_has_released_fields("faulty-eval", &report);
    assert_eq!(site.asked("/heron.svg").len(), 1, "it is recorded once");

    assert_planted_faults_are_named(&run, pages);
    // With no pins, the clock shows another time.
    let intact = |pins: &str| {
        table(&run, "switches")
            .iter()
            .filter(|row| row["pins"] == pins && row["intact"] == "TRUE")
            .count()
    };
    assert_eq!((intact("TRUE"), intact("FALSE")), (3 * 5, 2 * 5));
    let gaps: Vec<_> = items(&evaluation["unmeasured"])
        .map(|gap| (gap["url"].as_str().unwrap(), gap["is_failure"] == true))
        .collect();
    assert_eq!(gaps, [(&*seeds[4], false), (&*closed, true)]);

    let broken = table(&run, "end_to_end")
        .into_iter()
        .filter(|row| row["reached_removed"] == "TRUE");
    let broken = Vec::from_iter(broken.map(|row| format!("{} {}", row["arm"], row["page"])));
    assert_eq!(broken, ["pruned 2", "pruned-unfiltered 2"]);

    let same = |arm: usize, figure: &str| report["headline"]["arms"][arm][figure]["value"].as_f64();
    assert_eq!(
        [2, 3].map(|arm| [same(arm, "same_screenshot"), same(arm, "same_layout")]),
        [[Some(1.0); 2], [Some(0.5); 2]]
    );
    assert_storage_is_that_of_the_files(&run);
    let rule = items(&report["storage"]["by_rule"])
        .find(|rule| rule["rule"] == "/planted-")
        .unwrap();
    assert_eq!(rule["records"], 2);
    assert_eq!(table(&run, "pages")[0]["ended_early"], "FALSE");
    assert!(table(&run, "pages")[0]["title"].starts_with("'=1+1 </script>"));
    run.assert_report_works();
    run.then(&["eval", "--resume", "-o", "out"])
        .exits(3)
        .says(&["finished"]);
}

fn assert_planted_faults_are_named(run: &Run, pages: &Value) {
    let alarms: Vec<_> = items(pages).map(|page| page["alarms"].clone()).collect();
    let unseen = json!(["filtering: layout", "filtering: screenshot"]);
    let dead = json!(["pruning: behaviour", "pruning: layout"]);
    assert_eq!(
        alarms,
        [
            unseen.clone(),
            unseen,
            dead,
            json!([]),
            json!([]),
            json!([])
        ],
        "{pages:#}"
    );
    let named: Vec<_> = table(run, "elements")
        .iter()
        .map(|row| format!("{} {} {}", row["page"], row["change"], row["name"]))
        .collect();
    for element in [
        r#"0 missing #gallery img "A heron""#,
        r#"1 moved div#right "Weather""#,
        r#"2 missing #menu li "Tides""#,
    ] {
        assert!(
            named.contains(&element.into()),
            "{element} is not in {named:#?}"
        );
    }
    let shots = |page: usize| &pages[page]["screenshots"];
    assert_eq!(shots(0)[1]["pixels_beyond_noise"], 300 * 180);
    assert!(
        (0.5..1.0).contains(&shots(0)[1]["ssim"].as_f64().unwrap())
            && shots(0)[0]["ssim"] == 1.0
            && shots(0)[2]["changed"] == 0.0
    );
    assert!(
        shots(3)[1]["changed"].as_f64() > Some(0.0),
        "without its tracker the lively page does look different"
    );
    assert_eq!(pages[2]["visits"][2]["behaviour"]["reached_removed"], true);
}

fn assert_storage_is_that_of_the_files(run: &Run) {
    let (report, mut holdings) = (run.report(), Vec::new());
    for arm in items(&report["evaluation"]["storage"]) {
        let files = run
            .path("out")
            .join(arm["folder"].as_str().unwrap())
            .read_dir()
            .unwrap();
        let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        let size: u64 = files
            .iter()
            .map(|file| file.metadata().unwrap().len())
            .sum();
        assert_eq!(arm["bytes"], size);
        for name in [
            "storage",
            "storage_by_type",
            "storage_by_site",
            "storage_by_page",
        ] {
            for column in ["bytes", "undeduped_bytes", "js_bytes"] {
                let rows = table(run, name)
                    .into_iter()
                    .filter(|row| arm["arm"] == row["arm"]);
                assert_eq!(
                    arm[column],
                    rows.map(|row| row[column].parse::<u64>().unwrap())
                        .sum::<u64>(),
                    "{name} {column}"
                );
            }
        }
        let records = read_warc(&files[0]);
        let held = ["planted-image.js", "heron.svg", "matomo.js", "pins.js"].map(|end| {
            records
                .iter()
                .any(|record| record.field("WARC-Target-URI").ends_with(end))
        });
        holdings.push(format!(
            "{} {:?}",
            arm["arm"].as_str().unwrap(),
            held.map(u8::from)
        ));
        let end = [("baseline", "before"), ("pruned", "after")]
            .into_iter()
            .find(|(name, _)| arm["arm"] == *name);
        end.into_iter()
            .for_each(|(_, end)| assert_eq!(report["storage"]["total_bytes"][end], size));
    }
    let expected = [
        "no-browser [1, 0, 1, 0]",
        "baseline [1, 1, 1, 0]",
        "own-lists [1, 1, 0, 1]",
        "all-lists [0, 1, 0, 1]",
        "pruned [0, 1, 0, 1]",
    ];
    assert_eq!(holdings, expected);
}

#[test]
fn captures_are_timed_in_turn_and_an_evaluation_resumes() {
    // Two URLs have one large body, which the baseline holds once.
    let sheet = crate::samples::noise("sheet", 50_000);
    let site = Site::with_routes("scored", move |request| {
        request
            .path
            .starts_with("/column.css")
            .then(|| typed("css", &sheet))
    });
    let recorded = leanwarc(
        &[
            "crawl",
            &site.url("/column.html"),
            &site.url("/menu.html"),
            PLAIN,
        ],
        &[],
    )
    .exits(0);
    drop(site);
    let (home, warc) = (TempDir::new().unwrap(), recorded.warc());
    let flags = [
        "eval",
        &warc,
        "--filter-rule",
        "/planted-",
        "--no-verify",
        "--visits",
        "0",
        "--repeats",
        "2",
        "--latency",
        "200ms",
    ];
    kill(start_until(
        &home,
        &[&flags[..], &QUICK].concat(),
        "Timing baseline",
        1,
    ));
    let run = Run::within(home, |command| {
        command.args(["eval", "--resume", "-o", "out"])
    })
    .exits(0);
    let done_again =
        ["Loading", "Exploring", "Timing no-browser 1/2"].map(|stage| run.stderr.contains(stage));
    assert!(
        done_again == [false; 3] && run.stderr.contains("Timing no-browser 2/2"),
        "{}",
        run.stderr
    );

    let trials = table(&run, "throughput");
    assert_arms_took_turns(&run, &trials);
    let evaluation = &run.report()["evaluation"];
    let (baseline, fetched) = (
        &evaluation["storage"][1],
        trials[1]["fetched_bytes"].parse::<f64>().unwrap(),
    );
    let repeat =
        baseline["undeduped_bytes"].as_f64().unwrap() - baseline["bytes"].as_f64().unwrap();
    assert!(
        (repeat / (fetched / 2.0) - 1.0).abs() < 0.05,
        "{repeat} of {fetched}"
    );
    let shares: Vec<_> = items(&baseline["by_page"])
        .map(|page| page["bytes"].as_f64().unwrap())
        .collect();
    assert!(
        (shares[0] / shares[1] - 1.0).abs() < 0.05,
        "both pages use the body: {shares:?}"
    );
    assert!(
        table(&run, "screenshots").is_empty()
            && evaluation["method"]["machine"]["cores"].as_u64() > Some(0)
    );
    run.assert_report_works();
    let summary = rows_of(&run, "summary.csv");
    let speeds = Vec::from_iter(
        summary
            .iter()
            .filter(|row| row["figure"] == "pages_a_minute"),
    );
    assert!(
        speeds.len() == 5
            && speeds
                .iter()
                .all(|row| row["low"].parse::<f64>().unwrap() > 0.0)
    );
    run.says(&["with all stages; the baseline's capture alone does"]);
}

fn assert_arms_took_turns(run: &Run, trials: &[HashMap<String, String>]) {
    // The pruned arm also asks for what is blocked, to check the filters.
    let requests = |row: &HashMap<String, String>| row["requests"].parse::<u32>().unwrap().min(7);
    let order: Vec<_> = trials
        .iter()
        .map(|row| format!("{} {} {}", row["arm"], row["pages"], requests(row)))
        .collect();
    let round = [
        "no-browser 2 6",
        "baseline 2 6",
        "own-lists 2 6",
        "all-lists 2 5",
        "pruned 2 7",
    ];
    assert_eq!(
        order,
        round
            .iter()
            .chain(round.iter().rev())
            .copied()
            .collect::<Vec<_>>()
    );
    // A document and then its parts take two round trips, however fast the machine is.
    assert!(
        trials
            .iter()
            .all(|row| row["seconds"].parse::<f64>().unwrap() >= 0.4)
    );
    assert!(trials[1]["cpu_seconds"].parse::<f64>().unwrap() > 0.0);
    let stages: Vec<_> = table(run, "stages")
        .iter()
        .map(|row| (row["stage"].clone(), row["seconds"].is_empty()))
        .collect();
    assert_eq!(
        stages,
        ["screening", "exploring", "pruning"].map(|stage| (stage.into(), false))
    );
}

#[test]
fn bad_inputs_and_flags_are_refused_before_anything_is_written() {
    let warc = crate::stored::stored("input-1.warc.gz");
    for (flags, code, words) in [
        (&["nothing.warc"][..], 1, "nothing.warc"),
        (&[&warc, "--seeds", "list"], 2, "cannot be used with"),
        (&[&warc, "--proxy", "localhost:1"], 2, "cannot be used with"),
        (&[&warc, "--bandwidth", "20M"], 2, "20Mbit"),
    ] {
        assert!(
            !leanwarc(&["eval"], flags)
                .exits(code)
                .says(&[words])
                .path("out")
                .exists()
        );
    }
}

#[test]
fn each_level_is_an_arm_and_is_scored_against_the_baseline() {
    let filler = |name: &str| {
        crate::samples::noise(name, 3000).replace(|c: char| !c.is_ascii_alphanumeric(), "")
    };
    let script = format!(
        "// {}\nfetch('news.txt').then((r) => r.text()).then((text) => (news.textContent = text));
        function rare() {{ return '{}' }}
        function unused() {{ return '{}' }}
        self.unused = unused;
        more.onclick = () => {{ if (self.never) rare(); }};",
        filler("comment"),
        filler("rare"),
        filler("unused")
    );
    let site = Site::with_routes("none", move |request| {
        Some(match request.path.as_str() {
            "/" => typed(
                "",
                "<!doctype html><p id=news></p><button id=more>More</button><script src=app.js></script>",
            ),
            "/app.js" => typed(".js", &script),
            _ => typed(".txt", "Only a browser fetches this."),
        })
    });
    let recorded = leanwarc(&["crawl", &site.url("/"), "--raw"], &[]).exits(0);
    let flags = ["--levels", "--repeats", "1", "--visits", "1", "--no-verify"];
    let run = leanwarc(&[&["eval", &recorded.warc()][..], &flags].concat(), &QUICK);
    let run = run.exits(0).says(&["too few pages"]);
    let report = run.report();
    let arms = Vec::from_iter(items(&report["headline"]["arms"]));
    let scores = arms
        .iter()
        .map(|arm| format!("{} {}/{}", arm["arm"], arm["intact_visits"], arm["visits"]));
    assert_eq!(
        Vec::from_iter(scores).join(" ").replace('"', ""),
        "no-browser 0/1 baseline 0/0 own-lists 1/1 all-lists 1/1 pruned 1/1 pruned-unfiltered 1/1 max 1/1 once 1/1"
    );
    for arm in &arms {
        let files = run
            .path("out")
            .join(arm["folder"].as_str().unwrap())
            .read_dir()
            .unwrap();
        assert_eq!(
            arm["bytes"],
            files
                .map(|file| file.unwrap().metadata().unwrap().len())
                .sum::<u64>()
        );
    }
    // The comment and the two functions are each a third of the script.
    let thirds = |arm: &Value, part: &str| (arm[part]["value"].as_f64().unwrap() * 3.0).round();
    let parts = [4, 6, 7].map(|at| {
        [
            thirds(arms[at], "js_functions"),
            thirds(arms[at], "js_white_space"),
        ]
    });
    assert_eq!(parts, [[1.0, 1.0], [2.0, 1.0], [2.0, 1.0]]);

    let summary = rows_of(&run, "summary.csv");
    let intact = summary
        .iter()
        .find(|row| row["arm"] == "max" && row["figure"] == "intact")
        .unwrap();
    assert!(
        intact["value"] == "1.0"
            && intact["low"].starts_with("0.2")
            && intact["note"].contains("too few pages")
    );
    let latex = fs::read_to_string(run.path("out/summary.tex")).unwrap();
    assert!(
        latex.contains("\nmax & ") && latex.contains("100.0\\%") && latex.contains("[20.7, 100.0]")
    );
    run.assert_report_works();
}

#[test]
fn repeat_crawls_get_a_curve_and_an_evaluation_can_be_repeated() {
    let picture = crate::samples::noise("picture", 40_000);
    let site = Site::with_routes("none", move |request| {
        Some(match request.path.as_str() {
            "/" => typed(
                "",
                "<!doctype html><p>Text<link rel=stylesheet href=a.css><script src=a.js></script>",
            ),
            "/a.js" => typed(".js", "document.title = 'Text'"),
            _ => typed(".css", &picture),
        })
    });
    let crawls = [0, 1].map(|_| {
        // The captures of a page are told apart by their seconds.
        std::thread::sleep(std::time::Duration::from_secs(2));
        leanwarc(&["crawl", &site.url("/"), "--raw"], &[]).exits(0)
    });
    let run = leanwarc(
        &["eval", &crawls[0].warc(), &crawls[1].warc()],
        &["--repeats", "0", "--visits", "0", "--seed", "7"],
    )
    .exits(0);
    let rows = table(&run, "storage_by_snapshots");
    let growth = |column: &str| {
        (rows[1][column].parse::<f64>().unwrap() / rows[0][column].parse::<f64>().unwrap()).round()
    };
    assert_eq!(
        (rows.len(), growth("undeduped_bytes"), growth("bytes")),
        (8, 2.0, 1.0)
    );
    assert_eq!(
        run.report()["evaluation"]["method"]["inputs"]
            .as_object()
            .unwrap()
            .len(),
        2
    );
    run.assert_report_works();
    let run = run
        .then(&["eval", "--again", "out/report.json", "-o", "again"])
        .exits(0);
    let run = run.says(&["with the same recording and the same program"]);
    assert!(
        fs::read_to_string(run.path("again/summary.tex"))
            .unwrap()
            .contains("seed 7")
    );
    run.then(&["eval", "--again", "out/summary.csv", "-o", "third"])
        .exits(2)
        .says(&["is not the report.json of an evaluation"]);
}
