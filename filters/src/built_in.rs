//! Our own lists of URLs, in `rules/`: by domain, by file name and by URL token.

use url::Url;
use wildmatch::WildMatch;

use crate::{ListSummary, Rule};

#[derive(Clone, Copy)]
enum Kind {
    Domain,
    FileName,
    UrlToken,
}

const LISTS: [(Kind, &str, &str); 3] = [
    (
        Kind::Domain,
        "built-in:domains",
        include_str!("../rules/domains.txt"),
    ),
    (
        Kind::FileName,
        "built-in:file-names",
        include_str!("../rules/file-names.txt"),
    ),
    (
        Kind::UrlToken,
        "built-in:url-tokens",
        include_str!("../rules/url-tokens.txt"),
    ),
];

pub(crate) fn rule_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub(crate) fn summaries() -> impl Iterator<Item = ListSummary> {
    LISTS
        .into_iter()
        .map(|(_, name, text)| ListSummary::new(name, text.as_bytes(), rule_lines(text).count()))
}

pub(crate) struct BuiltInRule {
    kind: Kind,
    glob: WildMatch,
    pub(crate) rule: Rule,
}

pub(crate) fn rules() -> Vec<BuiltInRule> {
    let lines = LISTS
        .into_iter()
        .flat_map(|(kind, list, text)| rule_lines(text).map(move |line| (kind, list, line)));
    let parsed = lines.filter_map(|(kind, list, line)| {
        let [pattern, category, reason] = line.split(" | ").collect::<Vec<_>>()[..] else {
            return None;
        };
        let glob = match kind {
            Kind::Domain => format!("*.{pattern}"),
            Kind::FileName => pattern.to_owned(),
            Kind::UrlToken => format!("*{pattern}*"),
        };
        let rule = Rule {
            list: list.into(),
            rule: pattern.into(),
            category: category.into(),
            reason: reason.into(),
        };
        Some(BuiltInRule {
            kind,
            glob: WildMatch::new(&glob),
            rule,
        })
    });
    parsed.collect()
}

pub(crate) fn has_domain(rules: &[BuiltInRule], host: &str) -> bool {
    rules
        .iter()
        .any(|rule| matches!(rule.kind, Kind::Domain) && rule.glob.matches(&format!(".{host}")))
}

/// The first of `rules` that matches `url` on `page`.
pub(crate) fn find<'a>(rules: &'a [BuiltInRule], url: &Url, page: &Url) -> Option<&'a Rule> {
    let dotted = |url: &Url| {
        format!(
            ".{}",
            url.host_str().unwrap_or_default().trim_end_matches('.')
        )
    };
    let host = dotted(url);
    let page_host = dotted(page);
    let place = format!("{host}{}", url.path().to_ascii_lowercase());
    let file_name = place.rsplit('/').next().unwrap_or_default();
    let matching = rules.iter().find(|rule| match rule.kind {
        Kind::Domain => rule.glob.matches(&host) && !rule.glob.matches(&page_host),
        Kind::FileName => rule.glob.matches(file_name),
        Kind::UrlToken => rule.glob.matches(&place),
    });
    matching.map(|rule| &rule.rule)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_a_rule_with_a_category_and_a_reason() {
        let rules = rules();
        assert_eq!(
            rules.len(),
            summaries().map(|list| list.rules).sum::<usize>()
        );
        for BuiltInRule { rule, .. } in rules {
            assert_eq!(
                rule.rule,
                rule.rule.to_ascii_lowercase(),
                "URLs are matched in lower case"
            );
            assert!(
                !rule.category.is_empty() && !rule.reason.is_empty(),
                "{rule:?}"
            );
        }
    }
}
