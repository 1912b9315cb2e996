//! How much exploring a page gets. Work is counted in steps of input, so that a busy machine takes
//! longer and finds the same. CPU time and the clock only guard against pages that are out of all
//! proportion: CPU time varies less than the clock, but still by a third.

use std::time::{Duration, Instant};

/// How hard a page is explored, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Scrolling, and one made-up event for each handler, with no real input and no limit on time.
    Once,
    /// Only the main steps of the plan, and little input in those.
    Quick,
    /// What most pages need.
    #[default]
    Normal,
    /// Four times the input.
    Thorough,
}

impl Effort {
    /// An amount that suits the normal effort, as it suits this one.
    pub(crate) fn scale(self, amount: u32) -> u32 {
        match self {
            Self::Quick => amount.div_ceil(4),
            Self::Normal => amount,
            // Scrolling is all that `Once` does of this, so it goes far.
            Self::Once | Self::Thorough => amount * 4,
        }
    }
}

/// The limits of one page's exploring, in however many portions and tries that is done.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub(crate) effort: Effort,
    pub(crate) deadline: Instant,
    pub(crate) cpu: Duration,
}

/// No exploring takes so long, and any clock can add it.
const YEAR: Duration = Duration::from_secs(365 * 86_400);

impl Budget {
    /// A budget whose `time` runs from now. When that is up, exploring ends at once.
    ///
    /// `stake` is how many compressed bytes the page could lose at most. The browser may then use a
    /// minute of CPU for it, and a second more for each 4 kB; four times that if the effort is
    /// thorough.
    pub fn new(effort: Effort, time: Duration, stake: Option<u64>) -> Self {
        let (time, stake) = match effort {
            Effort::Once => (YEAR, None),
            _ => (time.min(YEAR), stake),
        };
        let times = if effort == Effort::Thorough { 4 } else { 1 };
        let cpu = stake.map(|bytes| Duration::from_secs(60 + bytes / 4000) * times);
        Self {
            effort,
            deadline: Instant::now() + time,
            cpu: cpu.unwrap_or(Duration::MAX),
        }
    }
}

/// Why input has to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Nothing new has run for long.
    Barren,
    /// The allowance is used up, though new code ran not long ago.
    Spent,
}

/// The steps of input that one kind of input may take in a visit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// So many steps in a row may find nothing.
    patience: u32,
    left: u32,
    since_find: u32,
}

impl Allowance {
    /// `patience` is what suits a normal effort. Input that keeps finding code may go on for six
    /// times that, and for 100 steps at least.
    pub fn new(patience: u32, effort: Effort) -> Self {
        Self {
            patience: effort.scale(patience),
            left: effort.scale((patience * 6).max(100)),
            since_find: 0,
        }
    }

    pub fn spend(&mut self, steps: u32, has_found: bool) {
        self.left = self.left.saturating_sub(steps);
        self.since_find = if has_found {
            0
        } else {
            self.since_find + steps
        };
    }

    pub fn stop(&self) -> Option<Stop> {
        if self.since_find >= self.patience {
            Some(Stop::Barren)
        } else {
            (self.left == 0).then_some(Stop::Spent)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stake_buys_cpu_time() {
        for (effort, stake, seconds) in [
            (Effort::Quick, Some(0), 60),
            (Effort::Normal, Some(40_000), 70),
            (Effort::Thorough, Some(40_000), 280),
            (Effort::Normal, None, u64::MAX),
            (Effort::Once, Some(0), u64::MAX),
        ] {
            let budget = Budget::new(effort, Duration::MAX, stake);
            assert_eq!(budget.cpu.as_secs(), seconds, "{effort:?} {stake:?}");
        }
    }

    #[test]
    fn input_goes_on_while_it_finds_code_but_not_for_ever() {
        for (finds_every, expect) in [(11, (10, Stop::Barren)), (9, (100, Stop::Spent))] {
            let mut allowance = Allowance::new(10, Effort::Normal);
            let end = (1..1000).find_map(|step| {
                allowance.spend(1, step % finds_every == 0);
                Some((step, allowance.stop()?))
            });
            assert_eq!(end, Some(expect));
        }
    }
}
