//! The script that pins a page's time, randomness and client, and how documents and workers get it.
//!
//! What is added to them never holds the time, so equal bodies stay equal.

use std::sync::LazyLock;

use crate::ClientProfile;

/// The URL under which an archive holds its pins. The host is reserved and can never resolve.
pub const PINS_URL: &str = "https://leanwarc.invalid/pins.js";

/// What is added to a document, before its first script.
pub const PINS_TAG: &str = r#"<script src="https://leanwarc.invalid/pins.js"></script>"#;

const TITLE: &str = "// leanwarc pins, version 4\n";

static CODE: LazyLock<String> = LazyLock::new(|| {
    without_comments(&[
        include_str!("../page/replace.js"),
        include_str!("../page/client.js"),
        include_str!("../page/features.js"),
        include_str!("../page/media.js"),
        include_str!("../page/integrity.js"),
        include_str!("../page/clock.js"),
        include_str!("../page/locale.js"),
        include_str!("../page/timing.js"),
        include_str!("../page/offspring.js"),
        include_str!("../page/wombat.js"),
        include_str!("../page/pins.js"),
    ])
});

pub(crate) fn without_comments(parts: &[&str]) -> String {
    let is_comment = |line: &&str| {
        line.starts_with("//")
            || line.starts_with('*')
            || (line.starts_with("/**") && (line.ends_with("*/") || !line.contains("*/")))
    };
    let lines = parts.iter().flat_map(|part| part.lines()).map(str::trim);
    lines
        .filter(|line| !line.is_empty() && !is_comment(line))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The pins for `profile`. `epoch` is the capture time in seconds, for documents whose replay
/// tool and whose own headers do not give one.
pub fn pins_script(profile: &ClientProfile, epoch: i64) -> String {
    call(profile, epoch.max(1))
}

fn call(profile: &ClientProfile, epoch: i64) -> String {
    let profile = serde_json::to_string(profile).unwrap_or_default();
    format!(
        "{TITLE}(function pins(profile, epoch) {{\n{}\npin(profile, epoch, pins);\n}})({profile}, {epoch});\n",
        *CODE
    )
}

/// Where the pins go in the script of a worker, and their text. They are there whole, since no way
/// of loading them works in all workers under all replay tools. `None` if the script has them
/// already.
pub fn worker_pins(profile: &ClientProfile, script: &[u8]) -> Option<(usize, String)> {
    let mut rest = script.strip_prefix(b"\xef\xbb\xbf").unwrap_or(script);
    if rest.starts_with(b"#!") {
        rest = after(rest, b"\n")?;
    }
    let place = script.len() - rest.len();
    loop {
        rest = match rest.trim_ascii_start() {
            comment if comment.starts_with(&TITLE.as_bytes()[..16]) => return None,
            [b'/', b'/', comment @ ..] => after(comment, b"\n").unwrap_or_default(),
            [b'/', b'*', comment @ ..] => after(comment, b"*/").unwrap_or_default(),
            [b'"' | b'\'', text @ ..] if text.starts_with(b"use strict") => {
                return Some((
                    place,
                    call(profile, 0).replacen('\n', "\n\"use strict\";\n", 1),
                ));
            }
            _ => return Some((place, call(profile, 0))),
        };
    }
}

fn after<'a>(text: &'a [u8], end: &[u8]) -> Option<&'a [u8]> {
    Some(&text[memchr::memmem::find(text, end)? + end.len()..])
}

/// The response header that tells the pins when their document was captured. It is the one header
/// that a page can read.
pub fn epoch_header(epoch: i64) -> (&'static str, String) {
    ("Server-Timing", format!("leanwarc;desc={epoch}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_is_pinned_once_and_keeps_its_first_line_and_its_strictness() {
        let pins = |script: &str| worker_pins(&ClientProfile::for_browser(""), script.as_bytes());
        let (place, text) = pins("#!node\n/* a */ // b\n'use strict'; work()").unwrap();
        assert_eq!((place, text.lines().nth(1)), (7, Some("\"use strict\";")));
        assert!(
            !pins("work('use strict')")
                .unwrap()
                .1
                .contains("\n\"use strict\"")
        );
        assert_eq!(pins(&format!("{text}work()")), None);
    }
}
