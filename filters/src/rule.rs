//! What a report says of a rule.

use serde::{Deserialize, Serialize};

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
