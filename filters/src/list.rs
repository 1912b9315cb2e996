//! A list in Adblock Plus syntax, and what a report says of any list.

use std::borrow::Cow;

use adblock::lists::{FilterParseError, ParseOptions, RuleTypes, parse_filter};
use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::built_in;

/// A list in Adblock Plus syntax, such as EasyList or a user's own rules.
#[derive(Clone, Debug)]
pub struct List {
    pub(crate) summary: ListSummary,
    pub(crate) text: String,
}

/// What identifies a list, so that a run can be repeated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListSummary {
    /// Its file, or `built-in:` and its kind.
    pub name: String,
    /// The SHA-256 of its bytes.
    pub digest: String,
    /// How many lines it has that are neither blank nor comments.
    pub rules: usize,
}

impl ListSummary {
    pub(crate) fn new(name: &str, bytes: &[u8], rules: usize) -> Self {
        Self {
            name: name.into(),
            digest: format!("sha256:{}", HEXLOWER.encode(&Sha256::digest(bytes))),
            rules,
        }
    }
}

impl List {
    /// A list from its bytes, which are UTF-8 unless a byte order mark says otherwise.
    pub fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let text = encoding_rs::UTF_8
            .decode(bytes.as_ref())
            .0
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let text = Vec::from_iter(text.lines().map(as_meant)).join("\n");
        let rules = text.lines().filter(|line| is_rule(line)).count();
        Self {
            summary: ListSummary::new(name, bytes.as_ref(), rules),
            text,
        }
    }

    /// Leaves out its exceptions that lift a built-in domain rule on all sites. A list for the live
    /// web has those for services that some pages need; in an archive, a check decides that page by
    /// page.
    #[must_use]
    pub fn under_built_in(self) -> Self {
        let rules = built_in::rules();
        let lifts = |line: &&str| {
            let host = line
                .strip_prefix("@@||")
                .and_then(|rest| rest.split(['/', '^', '$']).next());
            !line.contains("domain=") && host.is_some_and(|host| built_in::has_domain(&rules, host))
        };
        Self {
            text: self
                .text
                .lines()
                .filter(|line| !lifts(line))
                .collect::<Vec<_>>()
                .join("\n"),
            ..self
        }
    }

    /// Whether it is a page that was saved in place of a list.
    pub fn is_markup(&self) -> bool {
        self.text.trim_start().starts_with('<')
    }

    /// Its name, digest and size.
    pub fn summary(&self) -> &ListSummary {
        &self.summary
    }

    /// The numbers of the lines that look like rules for requests but are not valid ones.
    pub fn invalid_lines(&self) -> Vec<usize> {
        let invalid = |line: &str| {
            let rule = without_unused_options(line);
            is_rule(line)
                && matches!(
                    parse_filter(&rule, false, network_rules()),
                    Err(FilterParseError::Network(_))
                )
        };
        self.text
            .lines()
            .zip(1..)
            .filter(|(line, _)| invalid(line))
            .map(|(_, number)| number)
            .collect()
    }
}

/// Options that ad blockers know, and that the engine refuses in some or all rules. They are about
/// windows, styles and the like, so a rule that has one is valid even if the engine leaves it out.
const UNUSED_OPTIONS: [&str; 14] = [
    "cname",
    "csp",
    "document",
    "ehide",
    "elemhide",
    "genericblock",
    "inline-font",
    "inline-script",
    "popunder",
    "popup",
    "rewrite",
    "shide",
    "specifichide",
    "webrtc",
];

/// A rule with a plain option in the place of each [unused](UNUSED_OPTIONS) one, so that the rest
/// can be checked.
fn without_unused_options(rule: &str) -> String {
    let Some((pattern, options)) = rule.rsplit_once('$') else {
        return rule.into();
    };
    let options = options.split(',').map(|option| {
        let name = option
            .trim_start_matches('~')
            .split('=')
            .next()
            .unwrap_or_default();
        if UNUSED_OPTIONS.contains(&name) {
            "other"
        } else {
            option
        }
    });
    format!("{pattern}${}", Vec::from_iter(options).join(","))
}

/// A line without what an editor or a spreadsheet has put around it. One of a hosts file becomes a
/// rule for its host.
fn as_meant(line: &str) -> Cow<'_, str> {
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let quoted = [('"', '"'), ('\'', '\''), ('“', '”')]
        .into_iter()
        .find_map(|(open, close)| line.strip_prefix(open)?.strip_suffix(close));
    let line = quoted.unwrap_or(line).trim();
    let mut words = line.split_whitespace();
    match (words.next(), words.next()) {
        (Some("0.0.0.0" | "127.0.0.1" | "::1"), Some(host)) => {
            if host.contains('.') && host != "0.0.0.0" {
                format!("||{host}^").into()
            } else {
                "".into()
            }
        }
        (Some(rule), Some("#" | "!")) if is_rule(rule) && !rule.contains('#') => rule.into(),
        _ => line.into(),
    }
}

pub(crate) fn network_rules() -> ParseOptions {
    ParseOptions {
        rule_types: RuleTypes::NetworkOnly,
        ..ParseOptions::default()
    }
}

fn is_rule(line: &str) -> bool {
    let line = line.trim();
    !(line.is_empty() || line.starts_with(['!', '[']) || line.starts_with("# "))
}
