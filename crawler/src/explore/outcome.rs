//! How a page is to be explored, and how that went.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How a page is explored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Scroll, and fire a made-up event at each handler once.
    Once,
    /// Real input, led by coverage, within a budget of work and for at most this long.
    Full(Duration),
}

/// How exploring went.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Explored {
    /// How many gestures and random steps were made.
    pub actions: u32,
    /// How often the page was loaded.
    pub loads: u32,
    /// Whether the budget ended while new code was still being found.
    pub cut_short: bool,
    /// How much of the page was tried.
    #[serde(default)]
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
            ..more
        }
    }
}

/// How an exploring within a [`Budget`](crate::Budget) went.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PlanOutcome {
    /// What was done.
    pub explored: Explored,
    /// Whether a limit on time or on CPU time has kept it from following the plan.
    pub is_out_of_time: bool,
}

impl PlanOutcome {
    /// An outcome from its parts, as they were stored.
    pub fn new(explored: Explored, is_out_of_time: bool) -> Self {
        Self {
            explored,
            is_out_of_time,
        }
    }

    /// This and what was done after it or beside it.
    #[must_use]
    pub fn and(self, more: Self) -> Self {
        Self {
            explored: self.explored.and(more.explored),
            is_out_of_time: self.is_out_of_time || more.is_out_of_time,
        }
    }
}
