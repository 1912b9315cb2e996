//! What exploring reaches, with no margin and no healing to make up for it.

use crate::run::{QUICK, leanwarc};
use crate::samples::{file, reduce};
use crate::site::{Site, fixture};

const BARE: [&str; 3] = ["--prune", "max", "--no-verify"];

#[test]
fn every_kind_of_input_is_tried_and_the_site_is_left_alone() {
    let site = Site::serve("widgets");
    let run = leanwarc(&["crawl", &site.url("/")], &BARE).exits(0);
    run.assert_pruned("widgets/app.js");
    run.assert_pruned("widgets/more.js");
    assert_eq!(run.page("/")["explored"]["cut_short"], false);
    assert!(
        site.requests()
            .iter()
            .all(|request| request.method == "GET")
    );
    assert!(
        !site.was_asked("/submitted") && !site.was_asked("/elsewhere"),
        "{:#?}",
        site.requests()
    );
}

#[test]
fn firing_each_handler_once_misses_most_of_that() {
    let site = Site::serve("widgets");
    let stored = leanwarc(&["crawl", &site.url("/"), QUICK[0], QUICK[1]], &BARE)
        .exits(0)
        .text("/app.js");
    assert!(
        stored.matches("KEEP").count() < fixture("widgets/app.js").matches("KEEP").count() / 4,
        "{stored}"
    );
    assert!(
        stored.contains("READ") && stored.contains("WAITS"),
        "{stored}"
    );
}

#[test]
fn a_page_that_runs_out_of_time_stays_whole() {
    let site = Site::serve("widgets");
    let run = leanwarc(&["crawl", &site.url("/"), "--explore-time", "0"], &[]).exits(0);
    let run = run.says(&["pages that could not be explored to the end: 1"]);
    let page = run.page("/");
    assert_eq!(page["explored"]["cut_short"], true);
    assert_eq!(page["explored"]["loads"], 0);
    assert!(page["reason"].to_string().contains("ran out of time"));
    assert_eq!(run.text("/app.js"), fixture("widgets/app.js"));
}

#[test]
fn scripts_may_post_if_the_user_says_so() {
    let site = Site::serve("widgets");
    leanwarc(
        &["crawl", &site.url("/"), "--allow-post", "--no-prune"],
        &[],
    )
    .exits(0);
    assert!(
        site.requests()
            .iter()
            .any(|request| (&*request.method, &*request.path) == ("POST", "/vote"))
    );
    assert!(!site.was_asked("/submitted"));
}

#[test]
fn a_coverage_file_spares_a_second_run_the_exploring() {
    let site = Site::serve("checked");
    let crawled = leanwarc(
        &[
            "crawl",
            &site.url("/heals.html"),
            "--capture-only",
            "--no-pins",
        ],
        &[],
    )
    .exits(0);
    let file = crawled.path("coverage.gz").display().to_string();
    let reduce = |more: &[&str]| {
        leanwarc(
            &[
                "reduce",
                &crawled.warc(),
                "--coverage",
                &file,
                BARE[0],
                BARE[1],
                BARE[2],
            ],
            more,
        )
    };
    reduce(&[])
        .exits(0)
        .says(&["Exploring"])
        .assert_pruned("checked/heals.js");
    let again = reduce(&[]).exits(0);
    assert!(!again.stderr.contains("Exploring"), "{}", again.stderr);
    again.assert_pruned("checked/heals.js");

    let saved = std::fs::read(&file).unwrap();
    std::fs::write(&file, &saved[..saved.len() - 40]).unwrap();
    reduce(&[])
        .exits(0)
        .says(&["Exploring"])
        .assert_pruned("checked/heals.js");
    reduce(&QUICK).exits(0).says(&["Exploring"]);
    std::fs::write(&file, "notes").unwrap();
    reduce(&[]).exits(1).says(&["it is not a coverage file"]);
    assert_eq!(std::fs::read(&file).unwrap(), b"notes");
}

#[test]
fn a_prefetched_script_is_cut_unless_it_is_the_code_of_another_route() {
    let page = "<!doctype html><link rel=prefetch href=shared.js><link rel=prefetch href=route.js>
        <script src=shared.js></script><button onclick='go()'>Go</button>";
    let shared = "function go() { document.body.appendChild(document.createElement('script')).src = 'route.js'; }
        function helper() { return 'KEEP what only an untried part of the other route calls'; }
        function never() { return 'CUT what no script names, although its script is prefetched'; }
        (function () { document.title = 'loaded'; })();";
    let route = "window.routes = { untried() { return helper() + ' on a part of the route'; } };
        (function () { document.title = 'routed'; })();";
    let records = [
        ("index.html", page),
        ("shared.js", shared),
        ("route.js", route),
    ];
    let run = reduce(&records.map(|(name, body)| file(name, body)), &[]).exits(0);
    let stored = run.text("/shared.js");
    assert!(
        stored.contains("KEEP") && !stored.contains("CUT"),
        "{stored}"
    );
    assert_eq!(run.text("/route.js"), route);
    run.then(&["explain", "out", "https://a.test/route.js"])
        .exits(0)
        .says(&["may need it for another of its routes"]);
}

#[test]
fn a_router_keeps_the_routes_that_pointing_loads_and_the_code_for_its_fresh_cache() {
    let page = "<!doctype html><body><a href=/other>Other</a><script src=app.js></script>";
    let app = "const ways = { cached() { return 'KEEP what runs only while the cache of routes is fresh' } };
        function never() { return 'CUT what nothing calls, whenever a link is followed' }
        const [link, start] = [document.querySelector('a'), performance.now()];
        link.onmouseover = () => { document.body.appendChild(document.createElement('script')).src = 'route.js' };
        link.onclick = (event) => {
          event.preventDefault();
          if (event.isTrusted && performance.now() - start < 10000) ways['cach' + 'ed']();
        };";
    let route =
        "window.routes = { untried() { return 'what only a part of the other route shows' } };";
    let records = [("index.html", page), ("app.js", app), ("route.js", route)];
    let flags = ["--prune", "max", "--no-verify"];
    let run = reduce(&records.map(|(name, body)| file(name, body)), &flags).exits(0);
    let stored = run.text("/app.js");
    assert!(
        stored.contains("KEEP") && !stored.contains("CUT"),
        "{stored}"
    );
    assert_eq!(run.text("/route.js"), route);
}

#[test]
fn code_stays_that_needs_a_404_in_json_or_a_real_departure() {
    let script = "function parsed(data) { return 'KEEP what runs only if the 404 is JSON' + data; }
        function left() { return 'KEEP what runs only on the event of the browser itself'; }
        function never() { return 'CUT what runs in no circumstance that a reader brings'; }
        fetch('/absent').then(async (answer) => parsed(await answer.json()));
        addEventListener('beforeunload', (event) => event.isTrusted && left());";
    let page = "<!doctype html><p>Hello<script src=a.js></script>";
    let records = [file("index.html", page), file("a.js", script)];
    let run = reduce(&records, &["--prune", "max", "--no-verify"]).exits(0);
    let stored = run.text("/a.js");
    let counts = ["KEEP", "CUT"].map(|word| stored.matches(word).count());
    assert_eq!(counts, [2, 0], "{stored}");
}

#[test]
fn a_spared_script_is_explored_though_its_request_has_another_query() {
    let script = "window.tag = { ready() {} };
        function tracked() { return 'KEEP what a real click runs in a script that is spared'; }
        function never() { return 'CUT what nothing runs in a script that is spared, either'; }
        addEventListener('click', (event) => event.isTrusted && tracked());";
    let page = "<!doctype html><script src='matomo.js?v=2'></script><button>Go</button>
        <script>tag.ready(); document.write('<p>The page needs its tracker')</script>";
    let records = [file("index.html", page), file("matomo.js", script)];
    let run = reduce(&records, &["--prune", "max"]).exits(0);
    let page = run.page("/index.html");
    assert_eq!(page["spared"].as_array().unwrap().len(), 1);
    let stored = run.text("/matomo.js");
    assert!(
        stored.contains("KEEP") && !stored.contains("CUT"),
        "{stored}"
    );
}

#[test]
fn exploring_comes_back_from_each_route_of_a_single_page_app() {
    let names = [
        "one", "two", "three", "four", "five", "six", "seven", "eight",
    ];
    let views = names
        .map(|name| format!("{name}() {{ return 'KEEP the view of the route called {name}'; }}"));
    let script = format!(
        "const views = {{ {} }};
         function show() {{
           const name = location.pathname.slice(1);
           document.body.innerHTML = views[name]?.() ??
             Object.keys(views).map((name) => `<p><button class=${{name}}>Go</button>`).join('');
           for (const button of document.querySelectorAll('button')) button.onclick = (event) => {{
             if (event.isTrusted) history.pushState(0, '', '/' + button.className), show();
           }};
         }}
         onpopstate = show; show();",
        views.join(", ")
    );
    let page = "<!doctype html><body><script src=a.js></script>";
    let records = [file("index.html", page), file("a.js", &script)];
    let stored = reduce(&records, &BARE).exits(0).text("/a.js");
    assert_eq!(stored.matches("KEEP").count(), names.len(), "{stored}");
}
