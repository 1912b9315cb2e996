//! How much code stays around that which was seen to run.

use leanwarc_crawler::Effort;
use leanwarc_js_prune::Margin;

use crate::context::config::Level;
use crate::pages::row::Ending;

/// The width of the margin around code that ran at load, and around code that ran on input.
type Widths = (u32, u32);

const USUAL: Widths = (9, 23);
/// For an exploring that was still finding code when its steps of input were used up.
const UNTRIED_INPUT: Widths = (13, 29);
/// If a few random visits reach a removed function, then many readers will, and each another one.
const REFUTED: Widths = (17, 45);
/// A quick one has little input, leaves out most circumstances, and is hardly verified.
const QUICK: Widths = (21, 60);
/// A page with more bytes of scripts is a heavy one.
const HEAVY: u64 = 800_000;

/// The risk of a visit is the sum of the risks of all removed functions. So the more code a page
/// has, the less likely a function has to be before it goes.
fn by_weight(script_bytes: u64) -> Widths {
    let doublings = (script_bytes as f64 / HEAVY as f64).clamp(1.0, 4.0).log2();
    let (load, input) = USUAL;
    (
        load + (3.0 * doublings) as u32,
        input + (6.0 * doublings) as u32,
    )
}

fn by_ending(ending: Ending) -> Option<Widths> {
    match ending {
        Ending::Complete => None,
        Ending::OutOfWork => Some(UNTRIED_INPUT),
        Ending::Refuted => Some(REFUTED),
        // Whole visits may be left out. The fewer the actions, the further the code behind input
        // is followed.
        Ending::OutOfTime { actions } => Some((24, 45 + 100_u32.saturating_sub(actions) / 2)),
    }
}

/// The margin for the scripts of a page, which are `script_bytes` long together, and whose exploring
/// had this `ending`. It is the widest that any of these calls for.
pub(crate) fn margin_for(
    level: Level,
    effort: Effort,
    ending: Ending,
    script_bytes: u64,
) -> Margin {
    let called_for = match level {
        Level::Safe => return Margin::ALL,
        Level::Max if ending == Ending::Refuted => return Margin::NONE,
        Level::Max => [by_ending(ending), None, None],
        Level::Default => [
            by_ending(ending),
            Some(by_weight(script_bytes)),
            (effort == Effort::Quick).then_some(QUICK),
        ],
    };
    let wider = |a: Widths, b: Widths| (a.0.max(b.0), a.1.max(b.1));
    let widest = called_for.into_iter().flatten().reduce(wider);
    widest.map_or(Margin::NONE, |(load, input)| Margin::likely(load, input))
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
            (Safe, Normal, OutOfWork, 0, Margin::ALL),
            (Default, Normal, Complete, 0, Margin::likely(9, 23)),
            (Default, Normal, Complete, 1600, Margin::likely(12, 29)),
            (Default, Normal, Complete, 9000, Margin::likely(15, 35)),
            (Default, Quick, Complete, 9000, Margin::likely(21, 60)),
            (Default, Normal, OutOfWork, 100, Margin::likely(13, 29)),
            (Default, Normal, OutOfWork, 9000, Margin::likely(15, 35)),
            (Default, Normal, Refuted, 100, Margin::likely(17, 45)),
            (Default, Normal, after(300), 100, Margin::likely(24, 45)),
            (Default, Quick, after(300), 100, Margin::likely(24, 60)),
            (Max, Quick, Complete, 9000, Margin::NONE),
            (Max, Normal, Refuted, 100, Margin::NONE),
            (Max, Normal, OutOfWork, 100, Margin::likely(13, 29)),
            (Max, Normal, after(0), 100, Margin::likely(24, 95)),
        ] {
            let margin = margin_for(level, effort, ending, kilobytes * 1000);
            assert_eq!(margin, expect, "{level} {effort:?} {ending:?} {kilobytes}");
        }
    }
}
