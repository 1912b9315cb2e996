//! Pages that follow each other in a tab, and pages that share a template.

use crate::run::leanwarc;
use crate::site::{Site, response, typed};

#[test]
fn a_page_in_a_warm_tab_has_its_cache_and_nothing_else_of_the_last() {
    let site = Site::with_routes("shared", |request| {
        match &request.path[..] {
        "/library.js" => {
            Some(response(200, "Content-Type: text/javascript\r\nCache-Control: max-age=999\r\n", "void 0"))
        }
        path if path.starts_with("/page") => Some(typed(
            ".html",
            "<script src=/library.js></script><script>
            indexedDB.databases().then((all) => {
              const found = [document.cookie, localStorage.left, sessionStorage.left, name, all.length || ''];
              fetch(`/found${location.pathname}?${found.join('')}`);
              const [library] = performance.getEntriesByName(`${location.origin}/library.js`);
              fetch(`/delivered${location.pathname}?by=${library.deliveryType}`);
              document.cookie = localStorage.left = sessionStorage.left = name = 'left=1';
              indexedDB.open('left');
              onpagehide = () => localStorage.left = document.cookie = 'late=1';
            });</script>",
        )),
        _ => None,
    }
    });
    let pages: Vec<_> = (0..4)
        .map(|number| site.url(&format!("/page{number}")))
        .collect();
    let run = leanwarc(
        &["crawl", "--capture-only", "--no-pins", "--workers", "1"],
        &Vec::from_iter(pages.iter().map(String::as_str)),
    )
    .exits(0);
    let found: Vec<_> = site
        .asked("/found")
        .into_iter()
        .map(|request| request.path.trim_end_matches('?').to_owned())
        .collect();
    assert_eq!(
        found,
        [0, 1, 2, 3].map(|number| format!("/found/page{number}"))
    );
    // A new tab has nothing of the last page either. Only a warm one has the library in its cache.
    let delivered = site
        .asked("/delivered")
        .into_iter()
        .map(|request| request.path.ends_with("?by=cache"));
    assert_eq!(delivered.collect::<Vec<_>>(), [false, true, true, true]);
    assert!((0..4).all(|number| {
        run.page(&format!("/page{number}"))["scripts"]
            .as_array()
            .unwrap()
            .len()
            == 1
    }));
}

/// Eight pages with one script. `own` gives the markup that differs.
fn crawl(script: &'static str, own: fn(usize) -> String) -> (Site, crate::run::Run) {
    let site = Site::with_routes("shared", move |request| {
        match request.path.strip_prefix("/page") {
            Some(number) => Some(typed(
                ".html",
                format!(
                    "<main>{}</main><script src=/app.js></script>",
                    own(number.parse().unwrap())
                ),
            )),
            None if request.path == "/app.js" => Some(typed(".js", script)),
            None => request
                .path
                .starts_with("/more")
                .then(|| typed(".json", format!("{:?}", request.path))),
        }
    });
    let pages: Vec<_> = (0..8)
        .map(|number| site.url(&format!("/page{number}")))
        .collect();
    let run = leanwarc(
        &["crawl", "--prune", "max"],
        &Vec::from_iter(pages.iter().map(String::as_str)),
    )
    .exits(0);
    (site, run)
}

#[test]
fn a_template_is_explored_once_and_what_one_page_adds_is_tried_there() {
    let script = "const ways = { common() { return 'COMMON is on every page of the template' },
        rare() { return 'RARE is on one page, and has no handler of its own' },
        never() { return 'NEVER is on no page of the template at all' } };
        document.addEventListener('click', (event) => ways[event.target.className]?.());";
    let (_site, run) = crawl(script, |number| {
        format!(
            "<p class=common>Page {number}</p>{}",
            if number == 5 {
                "<p class=rare>And a rare one, on a longer page</p>"
            } else {
                ""
            }
        )
    });
    let stored = run.text("/app.js");
    assert_eq!(
        ["COMMON", "RARE", "NEVER"].map(|word| stored.contains(word)),
        [true, true, false],
        "{stored}"
    );
    let extents: Vec<_> = (0..8)
        .map(|number| run.page(&format!("/page{number}"))["explored"]["extent"].clone())
        .collect();
    assert_eq!(
        (
            extents.iter().filter(|extent| *extent == "full").count(),
            extents[5].as_str()
        ),
        (1, Some("brief")),
        "{extents:?}"
    );
    assert!((0..8).all(
        |number| run.page(&format!("/page{number}"))["verified"]["visits"].as_u64() > Some(0)
    ));
}

#[test]
fn content_that_each_page_loads_on_input_is_captured_for_each() {
    let script = "document.querySelector('button').onclick = (event) => event.isTrusted && fetch(`/more${location.pathname}`);";
    let (_site, run) = crawl(script, |_| "<button>More</button>".into());
    assert!((0..8).all(|number| run.capture(&format!("/more/page{number}")).is_some()));
}
