//! How an exploring went.

use serde::{Deserialize, Serialize};

/// How exploring went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Explored {
    /// How many gestures and random steps were made.
    pub actions: u32,
    /// How often the page was loaded.
    pub loads: u32,
    /// Whether a limit has ended it before every distinct control was tried.
    pub cut_short: bool,
    /// Whether that was the limit on time.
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
