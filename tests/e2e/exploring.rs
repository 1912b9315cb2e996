//! What exploring reaches, with no margin and no healing to make up for it.

use crate::run::{QUICK, leanwarc};
use crate::site::{Site, fixture};

const BARE: [&str; 3] = ["--prune", "max", "--no-verify"];

#[test]
fn every_kind_of_input_is_tried_and_the_site_is_left_alone() {
    let site = Site::serve("widgets");
    let run = leanwarc(&["crawl", &site.url("/")], &BARE).exits(0);
    run.assert_pruned("widgets/app.js");
    run.assert_pruned("widgets/more.js");
    assert_eq!(run.page("/")["explored"]["cut_short"], false);
    assert!(site.requests().iter().all(|request| request.method == "GET"));
    assert!(!site.was_asked("/submitted") && !site.was_asked("/elsewhere"), "{:#?}", site.requests());
}

#[test]
fn firing_each_handler_once_misses_most_of_that() {
    let site = Site::serve("widgets");
    let stored = leanwarc(&["crawl", &site.url("/"), QUICK[0], QUICK[1]], &BARE).exits(0).text("/app.js");
    assert!(stored.matches("KEEP").count() < fixture("widgets/app.js").matches("KEEP").count() / 4, "{stored}");
    assert!(stored.contains("READ") && stored.contains("WAITS"), "{stored}");
}

#[test]
fn a_page_that_runs_out_of_time_keeps_all_that_its_code_names() {
    let site = Site::serve("widgets");
    let run = leanwarc(&["crawl", &site.url("/"), "--explore-time", "0"], &BARE).exits(0);
    assert_eq!(run.page("/")["explored"]["cut_short"], true);
    run.assert_pruned("widgets/app.js");
}

#[test]
fn scripts_may_post_if_the_user_says_so() {
    let site = Site::serve("widgets");
    leanwarc(&["crawl", &site.url("/"), "--allow-post", "--no-prune"], &[]).exits(0);
    assert!(site.requests().iter().any(|request| (&*request.method, &*request.path) == ("POST", "/vote")));
    assert!(!site.was_asked("/submitted"));
}
