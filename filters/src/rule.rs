//! What a report says of a rule.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// The files of the lists that hold nothing but ads and trackers start so.
const TRACKER_LISTS: [&str; 3] = ["easylist", "easyprivacy", "catalogue.txt"];

/// One rule, with all that a report says of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rule {
    /// The name of its list.
    pub list: String,
    /// The rule as it is written there.
    pub rule: String,
    /// What it is aimed at; `list` for the rules of an Adblock Plus list, which name none.
    pub category: String,
    /// Why what it matches cannot work in an archive.
    pub reason: String,
}

impl Rule {
    /// Whether it is aimed at a service that offers the reader something on the page, such as the
    /// button of a chat.
    pub fn blocks_widget(&self) -> bool {
        matches!(&*self.category, "chat" | "comments" | "speech" | "survey")
    }

    /// Whether a script that it blocks may add to what a page shows.
    ///
    /// Nothing is known of what a user's rules aim at. A list of ads and trackers is believed if it
    /// names the script's host. A rule for any host, such as `/stats.js`, is only a guess.
    pub fn may_block_content(&self) -> bool {
        let file = Path::new(&self.list).file_name().unwrap_or_default();
        let file = file.to_string_lossy().to_ascii_lowercase();
        let is_of_trackers = TRACKER_LISTS.iter().any(|name| file.starts_with(name));
        match self.category.as_str() {
            "list" => !is_of_trackers || !self.rule.starts_with("||"),
            category => matches!(category, "comments" | "paywall"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_known_to_add_nothing_is_trusted() {
        for (list, rule, category, expect) in [
            ("built-in:domains", "a.test", "analytics", false),
            ("built-in:domains", "a.test", "comments", true),
            ("/lists/easyprivacy.txt", "||a.test^", "list", false),
            ("EasyList.txt", "||a.test/ad.js", "list", false),
            ("/lists/easyprivacy.txt", "/stats.js", "list", true),
            ("/easylist/ours.txt", "||a.test^", "list", true),
            ("--filter-rule", "||a.test^", "list", true),
        ] {
            let own = Rule {
                list: list.into(),
                rule: rule.into(),
                category: category.into(),
                reason: String::new(),
            };
            assert_eq!(own.may_block_content(), expect, "{list} {rule}");
        }
    }
}
