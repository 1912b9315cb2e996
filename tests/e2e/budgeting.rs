//! How much exploring a page gets, and what the report says of its cost.

use serde_json::Value;

use crate::run::Run;
use crate::samples::{APRIL, capture, file, noise, reduce};
use crate::site::typed;

const NO_MARGIN: [&str; 3] = ["--prune", "max", "--no-verify"];
const APP: &str =
    "const ways = { open() { return 'OPEN runs on a real click, and on nothing else' },
    small() { return 'SMALL runs when the page loads on a touch screen' },
    never() { return 'NEVER runs, whatever a reader may do on the page' } };
    if (matchMedia('(max-width: 500px)').matches && 'ontouchstart' in window) ways.small();
    document.querySelector('button').onclick = (event) => event.isTrusted && ways.open();";

fn page_with(name: &str, script: &str) -> [Vec<u8>; 2] {
    let html = format!(
        "<!doctype html><meta name=viewport content='width=device-width'>
        <title>{name}</title><button>Open</button><script src={name}.js></script>"
    );
    [
        file(&format!("{name}.html"), &html),
        file(&format!("{name}.js"), script),
    ]
}

fn step(run: &Run, name: &str) -> Value {
    let report = run.report();
    let mut plan = report["costs"]["plan"].as_array().unwrap().iter();
    plan.find(|step| step["step"] == name).unwrap().clone()
}

#[test]
fn the_report_has_the_cost_of_each_stage_and_what_each_step_has_found() {
    let run = reduce(&page_with("app", APP), &[]).exits(0);
    let report = run.report();
    let stages = report["costs"]["stages"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(stages.iter().map(|stage| stage["stage"].as_str().unwrap())).join(" "),
        "reading screening exploring pruning verifying writing"
    );
    let desktop = step(&run, "desktop");
    assert!(desktop["cpu_seconds"].as_f64() > Some(0.0) && desktop["actions"].as_u64() > Some(0));
    assert!(stages[2]["cpu_seconds"].as_f64() > desktop["cpu_seconds"].as_f64());
    // The page asks for no data, so it is not loaded without.
    assert_eq!(step(&run, "no-data")["loads"], 0);

    // Only the step that presses the button runs this.
    let open = "open() { return 'OPEN runs on a real click, and on nothing else' }";
    let click = "const press = (event) => event.isTrusted && innerWidth > 1000 && ways.open()";
    let script = format!(
        "const ways = {{ {open} }}; {click}; document.querySelector('button').ondblclick = press"
    );
    let run = reduce(&page_with("app", &script), &NO_MARGIN).exits(0);
    assert_eq!(step(&run, "desktop")["only_bytes"], open.len());
    assert_eq!(step(&run, "phone")["only_bytes"], 0);
}

#[test]
fn each_effort_gives_the_plan_more_input() {
    let actions = ["full", "thorough"].map(|effort| {
        let flags = [&NO_MARGIN[..], &["--explore", effort]].concat();
        let run = reduce(&page_with("app", APP), &flags).exits(0);
        assert_eq!(run.report()["settings"]["explore"], effort);
        let stored = run.text("/app.js");
        assert_eq!(
            ["OPEN", "SMALL", "NEVER"].map(|word| stored.contains(word)),
            [true, true, false],
            "{effort}"
        );
        run.page("/app.html")["explored"]["actions"]
            .as_u64()
            .unwrap()
    });
    assert!(actions[0] < actions[1], "{actions:?}");
}

#[test]
fn the_limit_on_time_ends_a_visit_that_is_under_way() {
    // This click would hold the browser until it counts as hung.
    let script = format!("{APP} ways.open = () => {{ for (;;); }};");
    let run = reduce(
        &page_with("app", &script),
        &["--explore-time", "8", "--no-verify"],
    )
    .exits(0);
    let page = run.page("/app.html");
    assert_eq!(page["status"], "kept-whole");
    assert_eq!(page["explored"]["cut_short"], true);
    assert_eq!(run.text("/app.js"), script);
}

#[test]
fn a_page_with_next_to_nothing_to_lose_stays_whole_and_is_not_explored() {
    let heavy = format!("{APP} ways.large = () => '{}';", noise("large", 200_000));
    let records = [page_with("heavy", &heavy), page_with("light", APP)].concat();
    let run = reduce(&records, &NO_MARGIN).exits(0);
    assert!(run.page("/light.html")["explored"].is_null());
    assert_eq!(run.text("/light.js"), APP);
    assert!(!run.text("/heavy.js").contains("NEVER"));
}

#[test]
fn a_script_stays_whole_if_a_page_that_is_not_explored_may_load_it() {
    let large = |seed| {
        format!(
            "window.{seed} = {{ never: () => '{}' }};",
            noise(seed, 200_000)
        )
    };
    let loader = "const late = () => document.body.append(Object.assign(document.createElement('script'), { src: 'late.js' }));";
    let page = |rest: &str| format!("<!doctype html><body><script src=loader.js></script>{rest}");
    let records = [
        file(
            "heavy.html",
            &page("<script src=own.js></script><script>late()</script>"),
        ),
        file(
            "light.html",
            &page("<button onclick='event.isTrusted && late()'>More</button>"),
        ),
        file("loader.js", loader),
        file("own.js", &large("own")),
        file("late.js", &large("late")),
    ];
    let run = reduce(&records, &NO_MARGIN).exits(0);
    assert!(run.page("/light.html")["explored"].is_null());
    assert!(run.text("/own.js").len() < 1000);
    assert!(run.text("/late.js") == large("late"));
}

#[test]
fn what_a_blocked_script_loads_stays_if_an_unexplored_page_names_it() {
    let tracker = "https://www.google-analytics.com/analytics.js";
    let page = |name: &str, script: &str| {
        let html = format!(
            "<title>{name}</title><button>Open</button><script src={tracker}></script><script>{script}</script>"
        );
        file(name, &html)
    };
    let loader = "for (const name of ['shared', 'own']) fetch(`https://a.test/${name}.json`)";
    let records = [
        page("plain.html", ""),
        page(
            "clicks.html",
            "document.querySelector('button').onclick = (event) => event.isTrusted && fetch('shared.json')",
        ),
        capture("response", tracker, APRIL, "", &typed(".js", loader)),
        file("shared.json", &noise("shared", 640)),
        file("own.json", &noise("own", 640)),
    ];
    let run = reduce(&records, &["--no-prune"]).exits(0);
    assert!(run.page("/clicks.html")["explored"].is_null());
    assert_eq!(
        ["/shared.json", "/own.json"].map(|path| run.capture(path).is_some()),
        [true, false]
    );
}

#[test]
fn code_for_a_small_sample_of_readers_is_found() {
    let script = format!(
        "{APP} ways.sampled = () => 'SAMPLED runs for one reader in a thousand, and no other';
        if (Math.random() < 0.001) ways.sampled();"
    );
    let stored = reduce(&page_with("app", &script), &NO_MARGIN)
        .exits(0)
        .text("/app.js");
    assert_eq!(
        ["SAMPLED", "NEVER"].map(|word| stored.contains(word)),
        [true, false]
    );
}
