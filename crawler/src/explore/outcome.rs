//! What is to be done of an exploring, and how that went.

use serde::{Deserialize, Serialize};

/// How exploring went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Explored {
    /// How many gestures and random steps were made.
    pub actions: u32,
    /// How often the page was loaded.
    pub loads: u32,
    /// Whether the budget ended while new code was still being found.
    pub cut_short: bool,
    /// Whether a limit on time or on CPU time has kept it from following the plan.
    pub is_out_of_time: bool,
    /// How much of the page was tried.
    pub thoroughness: Thoroughness,
}

/// How much of a page was tried, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Thoroughness {
    /// Nothing, since all that it has was tried on other pages.
    Shared,
    /// Some features, but a widget among them was out of reach.
    Thwarted,
    /// Some features.
    Brief,
    /// All of it.
    #[default]
    Full,
}

/// What to do of a full exploring. Two browsers can share one: first a kind of device each, and
/// then one the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portion {
    /// All of it.
    Whole,
    /// Input on a desktop.
    Desktop,
    /// Input in a narrow window and on a phone.
    Small,
    /// Loads under other circumstances, which follow from what the sink has by then.
    Rest,
}

impl Explored {
    /// This and what was done after it or beside it.
    #[must_use]
    pub fn and(self, more: Self) -> Self {
        Self {
            actions: self.actions + more.actions,
            loads: self.loads + more.loads,
            cut_short: self.cut_short || more.cut_short,
            is_out_of_time: self.is_out_of_time || more.is_out_of_time,
            ..more
        }
    }
}
