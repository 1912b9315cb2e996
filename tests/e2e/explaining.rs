//! What `explain` and the report say of a pruned script.

use crate::samples::{APRIL, capture, file, noise, reduce};
use crate::site::typed;

#[test]
fn a_script_is_split_by_what_became_of_its_bytes_and_a_kept_function_has_its_chain() {
    let tracker = "https://www.google-analytics.com/analytics.js";
    let html = format!(
        "<title>App</title><button>Open</button><script src={tracker}></script>
        <script src=library.js></script><script src=app.js?v=2></script>"
    );
    let app = "document.querySelector('button').onclick = function press(event) { if (event.ctrlKey && event.altKey) openTools() };
        function openTools() { return drawPanel('the tools, which only two held keys bring up') }
        function never() { return 'nothing names this function, and so it is cut' }";
    let library = format!(
        "function drawPanel(title) {{ return 'a panel that is drawn for ' + title }} function large() {{ return '{}' }}",
        noise("large", 4000)
    );
    let records = [
        file("app.html", &html),
        file("app.js?v=2", app),
        file("library.js", &library),
        file(
            "spare.js",
            "function spare() { return 'no page loads this script at all' }",
        ),
        capture("response", tracker, APRIL, "", &typed(".js", "var tracks;")),
    ];
    let run = reduce(&records, &[]).exits(0);
    let report = run.report();
    let rows = report["scripts"].as_array().unwrap();
    let row = rows
        .iter()
        .find(|row| row["url"] == "https://a.test/library.js")
        .unwrap();
    let split = report["splits"][row["digest"].as_str().unwrap()]
        .as_object()
        .unwrap();
    let total: u64 = split.values().map(|bytes| bytes.as_u64().unwrap()).sum();
    assert_eq!(total, library.len() as u64);
    assert_eq!(
        split["branches"],
        "{return 'a panel that is drawn for '+title}".len()
    );
    run.assert_report_works();

    let library = ["explain", "out", "https://a.test/library.js"];
    let run = run
        .then(&library)
        .exits(0)
        .says(&["branches that were not taken", "43 B", "Cut"]);
    let run = run.then(&[&library[..], &["--function", "drawPanel"]].concat()).exits(0).says(&[
        "\"onclick\" at byte 43 of https://a.test/app.js?v=2 ran. A branch that it did not take refers to \"openTools\"",
        "That refers to \"drawPanel\", which may mean \"drawPanel\" at byte 0.",
    ]);
    let run = run
        .then(&[
            "explain",
            "out",
            "https://a.test/app.js",
            "--function",
            "never",
        ])
        .exits(0)
        .says(&["No function \"never\" is in the margin"])
        .then(&["explain", "out", "https://a.test/spare.js"])
        .exits(0)
        .says(&["is stored whole: no page ran it"])
        .then(&["explain", "out", tracker])
        .exits(0)
        .says(&["left out, by the rule google-analytics.com"])
        .then(&["explain", "out", "https://a.test/absent.js"])
        .exits(1)
        .says(&["lists no script at https://a.test/absent.js"]);
    std::fs::write(run.path("out/explanations.jsonl.gz"), "notes").unwrap();
    run.then(&library).exits(1).says(&["explanations.jsonl.gz"]);
}
