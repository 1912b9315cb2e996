//! What a run says while it goes on.

use regex::Regex;

use crate::run::{PLAIN, QUICK, leanwarc};
use crate::site::Site;

#[test]
fn a_pipe_gets_a_line_for_each_page_in_each_stage() {
    let site = Site::serve("behaviors");
    let crawl = [
        "crawl",
        &site.url("/"),
        "--prune",
        "max",
        "--explore-time",
        "2m",
    ];
    let run = leanwarc(&crawl, &QUICK).exits(0);
    for stage in ["Loading", "Exploring", "Verifying"] {
        let lines =
            format!(r"{stage} \(1 page\)\n  .*http\S+ \(1/1 pages, [\d.]+ a minute, 0s left\)\n");
        assert!(
            Regex::new(&lines).unwrap().is_match(&run.stderr),
            "{stage}: {}",
            run.stderr
        );
    }
    run.says(&["Pruning (1 script)", " records)"]);
}

#[test]
fn repeated_warnings_are_counted_for_people_and_all_logged_for_programs() {
    let site = Site::serve("none");
    let urls = Vec::from_iter((0..25).map(|at| site.url(&format!("/{at}"))));
    let crawl = Vec::from_iter(
        ["crawl", PLAIN]
            .into_iter()
            .chain(urls.iter().map(String::as_str)),
    );
    let run = leanwarc(&crawl, &[])
        .exits(0)
        .says(&["warning: 15 more like this: "]);
    assert_eq!(run.stderr.matches("answers 404").count(), 11);
    let run = leanwarc(&crawl, &["--log-format", "json"]).exits(0);
    assert_eq!(run.stderr.matches("answers 404").count(), 25);
}
