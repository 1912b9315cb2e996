//! Guesses the `Content-Type` that a mirrored file was served with.

use std::sync::LazyLock;

use regex::bytes::RegexSet;

use crate::http::text::declared_encodings;

/// How texts start, after any comments. The first that matches counts.
const STARTS: [(&str, &str); 6] = [
    (
        r"<\?xml[^>]*>\s*(<!(?:--|doctype)[^>]*>\s*)*<svg|<svg",
        "image/svg+xml",
    ),
    (
        r"<\?xml[^>]*>\s*<(rss|feed|urlset|sitemapindex)",
        "application/xml",
    ),
    (r"<[!?a-z]", "text/html"),
    (r#"\{\s*["}]|\[\s*[\[\]{"\d]"#, "application/json"),
    (
        r#"@(font-face|import|charset|media|layer)|[\w\s.#*:,>-]+\{\s*[\w-]+\s*:"#,
        "text/css",
    ),
    (
        r#"[!(;]|["']use strict|(var|let|const|function|import|export)\b|(window|self|document)\.|[\w$.]+\s*\("#,
        "text/javascript",
    ),
];

/// The endings of programs on a server, where a table of types gives that of their source.
const PROGRAM_ENDINGS: [&str; 16] = [
    "pl", "cgi", "fcgi", "py", "rb", "sh", "tcl", "asp", "aspx", "ashx", "asmx", "axd", "jsp",
    "cfm", "dll", "exe",
];

static START_PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let patterns = STARTS
        .map(|(start, _)| format!(r"(?is-u)^(\xEF\xBB\xBF)?(\s|/\*.*?\*/|//[^\n]*\n)*(?:{start})"));
    RegexSet::new(patterns).unwrap_or_default()
});

fn by_content(start: &[u8]) -> Option<&'static str> {
    let binary = infer::get(start).filter(|found| found.matcher_type() != infer::MatcherType::Text);
    let text = || {
        START_PATTERNS
            .matches(start)
            .iter()
            .next()
            .map(|at| STARTS[at].1)
    };
    binary.map(|found| found.mime_type()).or_else(text)
}

/// `start` is the first part of the file's content.
pub(crate) fn content_type(name: &str, start: &[u8]) -> String {
    let ending = name
        .rsplit_once('.')
        .map(|(_, ending)| ending.to_ascii_lowercase());
    let is_program = ending.is_some_and(|ending| PROGRAM_ENDINGS.contains(&ending.as_str()));
    let essence = match mime_guess::from_path(name).first_raw() {
        // Such a file may also be a program's source that the site offers.
        named if is_program => by_content(start)
            .or(named)
            .unwrap_or("application/octet-stream"),
        // Mirroring tools add `.html` to many names that had no ending.
        Some("text/html") => by_content(start).unwrap_or("text/html"),
        // The name of a program on the server says nothing of its output.
        Some("application/x-httpd-php" | "application/xml" | "application/octet-stream") | None => {
            by_content(start).unwrap_or("application/octet-stream")
        }
        Some(named) => named,
    };
    // The start may end within a character.
    let is_utf8 = str::from_utf8(start)
        .err()
        .is_none_or(|fault| fault.error_len().is_none());
    let names_its_own = declared_encodings(essence, start).next().is_some();
    if essence.starts_with("text/") && is_utf8 && !names_its_own {
        format!("{essence}; charset=utf-8")
    } else {
        essence.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_decides_unless_it_says_nothing() {
        let cases: [(&str, &[u8], &str); 12] = [
            ("a.js", b"{}", "text/javascript; charset=utf-8"),
            ("a.css", b"a{content:'\xe9 '}", "text/css"),
            ("a.html", b"Hello", "text/html; charset=utf-8"),
            ("a.html", b"<meta charset=gbk>", "text/html"),
            (
                "js.html",
                b"// Licence\n(function(){})()",
                "text/javascript; charset=utf-8",
            ),
            ("page.php", b"\n<!DOCTYPE html>", "text/html; charset=utf-8"),
            ("page.aspx", b"<html>", "text/html; charset=utf-8"),
            (
                "css2",
                b"/* latin */\n@font-face {",
                "text/css; charset=utf-8",
            ),
            ("items", b"[{\"a\": 1}]", "application/json"),
            ("logo", b"<?xml version='1.0'?>\n<svg>", "image/svg+xml"),
            ("image", b"\x89PNG\r\n\x1a\n", "image/png"),
            ("data", b"\0\x01", "application/octet-stream"),
        ];
        for (name, start, expect) in cases {
            assert_eq!(content_type(name, start), expect, "{name}");
        }
    }
}
