//! The script that pins a page's time, randomness and client, and how a document gets it.
//!
//! The tag is the same in every document and the time is in a header, so equal documents stay equal.

use crate::ClientProfile;

/// The URL under which an archive holds its pins. The host is reserved and can never resolve.
pub const PINS_URL: &str = "https://leanwarc.invalid/pins.js";

/// What is added to a document, before its first script.
pub const PINS_TAG: &str = r#"<script src="https://leanwarc.invalid/pins.js"></script>"#;

const PARTS: [&str; 3] =
    [include_str!("../page/client.js"), include_str!("../page/time.js"), include_str!("../page/pins.js")];

/// The pins for `profile`. `epoch` is the capture time in seconds, for documents whose replay
/// tool and whose own headers do not give one.
pub fn pins_script(profile: &ClientProfile, epoch: i64) -> String {
    let lines = PARTS.iter().flat_map(|part| part.lines()).map(str::trim);
    let code: Vec<_> =
        lines.filter(|line| !(line.is_empty() || line.starts_with("//") || is_doc_comment(line))).collect();
    let profile = serde_json::to_string(profile).unwrap_or_default();
    format!("// leanwarc pins, version 1\n(() => {{\n{}\npin({profile}, {epoch});\n}})();\n", code.join("\n"))
}

fn is_doc_comment(line: &str) -> bool {
    line.starts_with('*') || (line.starts_with("/**") && (line.ends_with("*/") || !line.contains("*/")))
}

/// The response header that tells the pins when their document was captured. It is the one header
/// that a page can read.
pub fn epoch_header(epoch: i64) -> (&'static str, String) {
    ("Server-Timing", format!("leanwarc;desc={epoch}"))
}
