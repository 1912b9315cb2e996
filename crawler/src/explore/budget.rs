//! How much exploring a page gets. Work is counted in steps of input, so that a busy machine takes
//! longer and finds the same. The clock only guards against pages that are out of all proportion.

use std::time::{Duration, Instant};

/// How hard a page is explored, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Scrolling, and one made-up event for each handler, with no real input and no limit on time.
    Once,
    /// What most pages need.
    #[default]
    Normal,
    /// Room for four times the input.
    Thorough,
}

impl Effort {
    /// An amount that suits the normal effort, as it suits this one.
    pub(crate) fn scale(self, amount: u32) -> u32 {
        match self {
            Self::Normal => amount,
            // Scrolling is all that `Once` does of this, so it goes far.
            Self::Once | Self::Thorough => amount * 4,
        }
    }
}

/// The limits of one page's exploring, in however many tries that is done.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub(crate) effort: Effort,
    pub(crate) deadline: Instant,
    /// How many steps of input its controls may take.
    pub(crate) steps: u32,
    /// Whether exploring ends as soon as it is clear that it cannot try every control.
    pub(crate) gives_up: bool,
}

/// No exploring takes so long, and any clock can add it.
const YEAR: Duration = Duration::from_secs(365 * 86_400);
const MOST_STEPS: u32 = 600;
/// A page that shows more untried kinds of control at one time seldom gets to the end within its
/// steps, since each kind gets further gestures and reveals others. Those that do get there are the
/// likeliest to have code that exploring misses.
const MOST_KINDS: u32 = 33;

impl Budget {
    /// A budget whose `time` runs from now. When that is up, exploring ends at once.
    ///
    /// `stake` is given for a page that is explored only so that it can be pruned, which it will not
    /// be unless exploring comes to the end. It is how many compressed bytes the page could lose at
    /// most, and a page with little to lose gets fewer steps.
    pub fn new(effort: Effort, time: Duration, stake: Option<u64>) -> Self {
        let time = if effort == Effort::Once {
            YEAR
        } else {
            time.min(YEAR)
        };
        let worth = stake.map_or(u64::MAX, |bytes| 300 + bytes / 200);
        Self {
            effort,
            deadline: Instant::now() + time,
            steps: effort.scale(worth.min(MOST_STEPS.into()) as u32),
            gives_up: stake.is_some(),
        }
    }

    /// Whether a page with so many untried `kinds` of control should be given up at once.
    pub fn is_hopeless(&self, kinds: u32) -> bool {
        self.gives_up && kinds > self.effort.scale(MOST_KINDS)
    }
}

/// Ends a kind of input that nothing calls for, once it has found nothing for long.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patience {
    /// So many steps in a row may find nothing.
    most: u32,
    since_find: u32,
}

impl Patience {
    /// `most` is what suits a normal effort.
    pub fn new(most: u32, effort: Effort) -> Self {
        Self {
            most: effort.scale(most),
            since_find: 0,
        }
    }

    pub fn spend(&mut self, steps: u32, has_found: bool) {
        self.since_find = if has_found {
            0
        } else {
            self.since_find + steps
        };
    }

    pub fn lasts(&self) -> bool {
        self.since_find < self.most
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stake_buys_steps() {
        for (effort, stake, steps) in [
            (Effort::Normal, Some(0), 300),
            (Effort::Normal, Some(40_000), 500),
            (Effort::Normal, Some(4_000_000), 600),
            (Effort::Thorough, Some(40_000), 2000),
            (Effort::Normal, None, 600),
        ] {
            let budget = Budget::new(effort, Duration::MAX, stake);
            assert_eq!(budget.steps, steps, "{effort:?} {stake:?}");
        }
    }
}
