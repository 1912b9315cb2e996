//! How much code stays around that which was seen to run.

use leanwarc_crawler::Effort;
use leanwarc_js_prune::Reach;

use crate::context::options::Level;
use crate::pages::row::Ending;

const USUAL: Reach = Reach::likely(9, 23);
/// For an exploring that was still finding code when its steps of input were used up.
const UNTRIED_INPUT: Reach = Reach::likely(13, 29);
/// If a few random visits reach a removed function, then many readers will, and each another one.
const REFUTED: Reach = Reach::likely(17, 45);
/// A quick one has little input, leaves out most circumstances, and is hardly verified.
const QUICK: Reach = Reach::likely(21, 60);

/// For an exploring that a limit on time has ended, which may have left out whole visits. The fewer
/// its actions, the further the code behind input is followed.
fn out_of_time(actions: u32, effort: Effort) -> Reach {
    let lacking = 100_u32.saturating_sub(actions);
    let least = if effort == Effort::Quick { 60 } else { 45 };
    Reach::likely(24, least + lacking / 2)
}

/// The reach for the scripts of a page whose exploring had this `ending`.
pub(crate) fn reach_for(level: Level, effort: Effort, ending: Ending) -> Reach {
    match (level, ending) {
        (Level::Safe, _) => Reach::ALL,
        (_, Ending::OutOfTime { actions }) => out_of_time(actions, effort),
        (Level::Default, _) if effort == Effort::Quick => QUICK,
        (_, Ending::OutOfWork) => UNTRIED_INPUT,
        (Level::Default, Ending::Complete) => USUAL,
        (Level::Default, Ending::Refuted) => REFUTED,
        (Level::Max, Ending::Complete | Ending::Refuted) => Reach::NONE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_ended_early_or_was_explored_quickly_gets_a_wider_margin() {
        use Effort::{Normal, Quick};
        let after = |actions| Ending::OutOfTime { actions };
        for (level, effort, ending, expect) in [
            (Level::Safe, Normal, Ending::OutOfWork, Reach::ALL),
            (Level::Default, Normal, Ending::Complete, USUAL),
            (Level::Default, Quick, Ending::Complete, QUICK),
            (Level::Default, Normal, Ending::OutOfWork, UNTRIED_INPUT),
            (Level::Default, Normal, after(300), Reach::likely(24, 45)),
            (Level::Default, Quick, after(300), Reach::likely(24, 60)),
            (Level::Default, Normal, Ending::Refuted, REFUTED),
            (Level::Max, Normal, Ending::Refuted, Reach::NONE),
            (Level::Max, Quick, Ending::Complete, Reach::NONE),
            (Level::Max, Normal, Ending::OutOfWork, UNTRIED_INPUT),
            (Level::Max, Normal, after(0), Reach::likely(24, 95)),
        ] {
            let reach = reach_for(level, effort, ending);
            assert_eq!(reach, expect, "{level} {effort:?} {ending:?}");
        }
    }
}
