//! Our list of clients that are known by their text, in `rules/contents.txt`.

use memchr::memmem::find;

use crate::built_in::rule_lines;
use crate::{ListSummary, Rule};

const NAME: &str = "built-in:contents";
const TEXT: &str = include_str!("../rules/contents.txt");
const OPENING_BYTES: usize = 400;

pub(crate) struct ContentRule {
    further: &'static str,
    max_bytes: usize,
    /// Its pattern is the opening.
    pub rule: Rule,
}

pub(crate) fn summary() -> ListSummary {
    ListSummary::new(NAME, TEXT.as_bytes(), rule_lines(TEXT).count())
}

pub(crate) fn rules() -> Vec<ContentRule> {
    let parse = |line: &'static str| {
        let parts: Vec<_> = line.split(" | ").collect();
        let [opening, further, most_kb, category, reason] = parts[..] else {
            return None;
        };
        Some(ContentRule {
            further,
            max_bytes: most_kb.parse::<usize>().ok()? * 1000,
            rule: Rule {
                list: NAME.into(),
                rule: opening.into(),
                category: category.into(),
                reason: reason.into(),
            },
        })
    };
    rule_lines(TEXT).filter_map(parse).collect()
}

impl ContentRule {
    pub fn matches(&self, script: &[u8]) -> bool {
        let opening = &script[..script.len().min(OPENING_BYTES)];
        script.len() <= self.max_bytes
            && find(opening, self.rule.rule.as_bytes()).is_some()
            && find(script, self.further.as_bytes()).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_known_alone_and_not_as_a_part_of_a_bundle() {
        let rules = rules();
        assert_eq!(rules.len(), summary().rules);
        let client = "var COMSCORE = { host: 'sb.scorecardresearch.com' };";
        let own = |count| "own();".repeat(count);
        for (script, expect) in [
            (client.to_owned(), true),
            (own(100) + client, false),
            (client.to_owned() + &own(10_000), false),
            ("if (window.COMSCORE) own();".to_owned(), false),
        ] {
            let matches = rules.iter().any(|rule| rule.matches(script.as_bytes()));
            assert_eq!(matches, expect, "{script:.60}");
        }
    }
}
