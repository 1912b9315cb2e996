//! What readers differ in, beyond their devices: their preferences, their screens, and the storage
//! that a tool restores.

use serde_json::json;

use crate::other_tools::show;
use crate::run::{QUICK, leanwarc};
use crate::samples::{APRIL, capture, file, reduce};
use crate::site::{Site, typed};

#[test]
fn each_preference_that_a_page_asks_about_is_explored() {
    let site = Site::serve("preferences");
    leanwarc(
        &["crawl", &site.url("/"), "--prune", "max", "--no-verify"],
        &QUICK,
    )
    .exits(0)
    .assert_pruned("preferences/app.js");
}

#[test]
fn any_other_media_feature_has_one_answer() {
    let queries = [
        (
            "(min-resolution: 2dppx), (-webkit-min-device-pixel-ratio: 1.5)",
            false,
        ),
        ("(96dpi <= resolution < 2x) and (color)", true),
        ("(max-device-width: 40em)", false),
        (
            "(device-aspect-ratio: 16/9) and (min-width: calc(1px + 1px))",
            true,
        ),
        ("not all and (dynamic-range: high)", true),
        (
            "(inverted-colors), (monochrome), (display-mode: standalone)",
            false,
        ),
        ("(any-pointer: coarse) and (color-gamut: srgb)", true),
    ];
    let script = format!(
        "{}.forEach((query, at) => document.write(`<p>${{at}}:${{matchMedia(query).matches}}`))",
        json!(queries.map(|(query, _)| query))
    );
    let site = Site::with_routes("none", move |_| {
        Some(typed(
            ".html",
            format!("<!doctype html><script>{script}</script>"),
        ))
    });
    let run = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    let expected = queries.map(|(_, answer)| answer.to_string());
    // That reader has a phone with a dense screen.
    let shown = show(&run, "leanwarc", &site.url("/"), &[])[0]["texts"].to_string();
    assert!(
        expected
            .iter()
            .enumerate()
            .all(|(at, answer)| shown.contains(&format!("{at}:{answer}"))),
        "{shown}"
    );
}

#[test]
fn storage_that_was_saved_with_a_page_is_explored_too() {
    let code = "const ways = { member() { document.body.innerHTML = '<button>Shelf</button>'; document.body.onclick = (event) => event.isTrusted && ways[sessionStorage.next]() },
        shelf() { return 'SHELF is what a member gets on a click' }, never() { return 'NEVER is what nobody gets, whatever they do' } };
        if (localStorage.who === 'Zoë </script>') ways.member();";
    let storage = json!({"local": [["who", "Zoë </script>"]], "session": [["next", "shelf"]]});
    let metadata = format!(
        "WARC-JSON-Metadata: {}\r\n",
        json!({"storage": storage.to_string()})
    );
    let page = capture(
        "response",
        "https://a.test/",
        APRIL,
        &metadata,
        &typed(
            "",
            "<!doctype html><meta charset=utf-8><body><script src=app.js></script>",
        ),
    );
    let stored = reduce(
        &[page, file("app.js", code)],
        &["--prune", "max", "--no-verify"],
    )
    .exits(0)
    .text("app.js");
    assert_eq!(
        ["SHELF", "NEVER"].map(|word| stored.contains(word)),
        [true, false],
        "{stored}"
    );
}
