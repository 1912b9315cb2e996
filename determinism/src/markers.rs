//! The markers that give pruned scripts URLs of their own, so that no other page of a collection is
//! ever served one.
//!
//! A marker ends the path, as in `app.js;leanwarc-0123456789?v=2`. Relative URLs then still work.
//! In the query it would not do: replay tools answer a request that they lack with any capture that
//! differs only there.

use std::collections::{BTreeMap, BTreeSet};

use url::{Position, Url};

use crate::pins::without_comments;

/// What each marker starts with, and how many hex digits follow.
const START: &str = ";leanwarc-";
const DIGITS: usize = 10;

/// What the URLs of the [scripts that follow markers](markers_script) start with.
pub const MARKERS_URL: &str = "https://leanwarc.invalid/markers/";

/// The marker for a digest, given in hex.
pub fn marker_of(digest: &str) -> String {
    format!("{START}{digest:.DIGITS$}")
}

/// Whether `url` has a marker, or is that of a script which follows them.
pub fn is_of_markers(url: &str) -> bool {
    url.contains(START) || url.starts_with(MARKERS_URL)
}

/// What all URLs have in common that get the same marker.
pub fn host_and_path(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPath]
}

/// `url` with `marker`.
pub fn with_marker(url: &Url, marker: &str) -> String {
    let (start, end) = (&url[..Position::AfterPath], &url[Position::AfterPath..]);
    format!("{start}{marker}{end}")
}

/// `text` without the markers of any URLs in it.
pub fn without_markers(text: &str) -> String {
    let mut parts = text.split(START);
    let first = parts.next();
    let rest = parts.map(|part| part.get(DIGITS..).unwrap_or_default());
    first.into_iter().chain(rest).collect()
}

/// The script that makes a document ask for marked URLs. `markers` are by [`host_and_path`], and
/// `modules` are the URLs among those that may be imported.
pub fn markers_script(markers: &BTreeMap<&str, &str>, modules: &BTreeSet<&str>) -> String {
    let code = without_comments(&[
        include_str!("../page/replace.js"),
        include_str!("../page/hiding.js"),
        include_str!("../page/markers.js"),
    ]);
    let [markers, modules] = [serde_json::json!(markers), serde_json::json!(modules)];
    format!(
        "// leanwarc markers, version 2\n(() => {{\n{code}\nfollowMarkers({markers}, {modules});\n}})();\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_ends_the_path_and_comes_off_again() {
        let marker = marker_of("0123456789abcdef");
        for (url, expect) in [
            ("http://a.test/", "http://a.test/@"),
            ("http://a.test/b.js?v=/2#c", "http://a.test/b.js@?v=/2#c"),
            ("http://a.test/b.js;v=2#c?", "http://a.test/b.js;v=2@#c?"),
        ] {
            let marked = with_marker(&url.parse().unwrap(), &marker);
            assert_eq!(marked, expect.replace('@', ";leanwarc-0123456789"));
            assert!(is_of_markers(&marked) && !is_of_markers(url), "{url}");
            assert_eq!(without_markers(&marked), url);
        }
        assert!(is_of_markers("https://leanwarc.invalid/markers/0a.js"));
        assert!(!is_of_markers(crate::PINS_URL));
    }

    #[test]
    fn all_markers_come_out_of_a_text() {
        for (text, expect) in [
            ("a;leanwarc-0123456789:1 b;leanwarc-abcdefabcd:2", "a:1 b:2"),
            ("a;leanwarc-0123456789abc", "aabc"),
            ("cut short at a;leanwarc-0123", "cut short at a"),
            ("leanwarc-0123456789", "leanwarc-0123456789"),
        ] {
            assert_eq!(without_markers(text), expect);
        }
    }

    #[test]
    fn urls_share_a_marker_by_host_port_and_path() {
        for (url, expect) in [
            ("http://a.test/b.js", "a.test/b.js"),
            ("https://me@a.test:443/b.js?v=2#c", "a.test/b.js"),
            ("https://a.test:81/B.js", "a.test:81/B.js"),
        ] {
            assert_eq!(host_and_path(&url.parse().unwrap()), expect);
        }
    }
}
