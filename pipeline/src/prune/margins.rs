//! How much code stays around that which was seen to run.

use leanwarc_crawler::Effort;
use leanwarc_js_prune::Reach;

use crate::context::options::Level;
use crate::pages::row::Ending;

/// The reach from code that ran at load, and from code that ran on input.
type Reaches = (u32, u32);

const USUAL: Reaches = (9, 23);
/// For an exploring that was still finding code when its steps of input were used up.
const UNTRIED_INPUT: Reaches = (13, 29);
/// If a few random visits reach a removed function, then many readers will, and each another one.
const REFUTED: Reaches = (17, 45);
/// A quick one has little input, leaves out most circumstances, and is hardly verified.
const QUICK: Reaches = (21, 60);
/// A page with more bytes of scripts is a heavy one.
const HEAVY: u64 = 800_000;

/// The risk of a visit is the sum of the risks of all removed functions. So the more code a page
/// has, the less likely a function has to be before it goes.
fn by_weight(script_bytes: u64) -> Reaches {
    let doublings = (script_bytes as f64 / HEAVY as f64).clamp(1.0, 4.0).log2();
    let (load, input) = USUAL;
    (
        load + (3.0 * doublings) as u32,
        input + (6.0 * doublings) as u32,
    )
}

fn by_ending(ending: Ending) -> Option<Reaches> {
    match ending {
        Ending::Complete => None,
        Ending::OutOfWork => Some(UNTRIED_INPUT),
        Ending::Refuted => Some(REFUTED),
        // Whole visits may be left out. The fewer the actions, the further the code behind input
        // is followed.
        Ending::OutOfTime { actions } => Some((24, 45 + 100_u32.saturating_sub(actions) / 2)),
    }
}

/// The reach for the scripts of a page, which are `script_bytes` long together, and whose exploring
/// had this `ending`. It is the widest that any of these calls for.
pub(crate) fn reach_for(level: Level, effort: Effort, ending: Ending, script_bytes: u64) -> Reach {
    let called_for = match level {
        Level::Safe => return Reach::ALL,
        Level::Max if ending == Ending::Refuted => return Reach::NONE,
        Level::Max => [by_ending(ending), None, None],
        Level::Default => [
            by_ending(ending),
            Some(by_weight(script_bytes)),
            (effort == Effort::Quick).then_some(QUICK),
        ],
    };
    let wider = |a: Reaches, b: Reaches| (a.0.max(b.0), a.1.max(b.1));
    let widest = called_for.into_iter().flatten().reduce(wider);
    widest.map_or(Reach::NONE, |(load, input)| Reach::likely(load, input))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gets_the_widest_margin_that_anything_calls_for() {
        use Effort::{Normal, Quick};
        use Ending::{Complete, OutOfWork, Refuted};
        use Level::{Default, Max, Safe};
        let after = |actions| Ending::OutOfTime { actions };
        for (level, effort, ending, kilobytes, expect) in [
            (Safe, Normal, OutOfWork, 0, Reach::ALL),
            (Default, Normal, Complete, 0, Reach::likely(9, 23)),
            (Default, Normal, Complete, 1600, Reach::likely(12, 29)),
            (Default, Normal, Complete, 9000, Reach::likely(15, 35)),
            (Default, Quick, Complete, 9000, Reach::likely(21, 60)),
            (Default, Normal, OutOfWork, 100, Reach::likely(13, 29)),
            (Default, Normal, OutOfWork, 9000, Reach::likely(15, 35)),
            (Default, Normal, Refuted, 100, Reach::likely(17, 45)),
            (Default, Normal, after(300), 100, Reach::likely(24, 45)),
            (Default, Quick, after(300), 100, Reach::likely(24, 60)),
            (Max, Quick, Complete, 9000, Reach::NONE),
            (Max, Normal, Refuted, 100, Reach::NONE),
            (Max, Normal, OutOfWork, 100, Reach::likely(13, 29)),
            (Max, Normal, after(0), 100, Reach::likely(24, 95)),
        ] {
            let reach = reach_for(level, effort, ending, kilobytes * 1000);
            assert_eq!(reach, expect, "{level} {effort:?} {ending:?} {kilobytes}");
        }
    }
}
