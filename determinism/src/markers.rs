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
        include_str!("../page/markers.js"),
    ]);
    let [markers, modules] = [serde_json::json!(markers), serde_json::json!(modules)];
    format!(
        "// leanwarc markers, version 1\n(() => {{\n{code}\nfollowMarkers({markers}, {modules});\n}})();\n"
    )
}
