//! How much code stays around that which was seen to run.

use leanwarc_crawler::Effort;
use leanwarc_js_prune::{Margin, Steps};

use crate::context::options::Level;
use crate::pages::row::Ending;

const DEFAULT: Margin = Margin {
    from_load: Steps {
        calls: 1,
        mentions: 0,
    },
    from_use: Steps {
        calls: 9,
        mentions: 1,
    },
    from_handlers: 9,
    follows_ambiguous: false,
};

/// For an exploring that has left much untried: a quick one, or one that was still finding code when
/// it had to end. What such a page lacks is mostly reached by names that could mean many things.
/// Following other names to any depth was measured too, and kept no further visit intact.
const WIDE: Margin = Margin {
    from_load: Steps {
        calls: 1,
        mentions: 0,
    },
    from_use: Steps {
        calls: 2,
        mentions: 1,
    },
    from_handlers: 2,
    follows_ambiguous: true,
};

/// The margins for the scripts of a page whose exploring had this `ending`. What any of them keeps
/// stays.
pub(crate) fn margins_for(level: Level, effort: Effort, ending: Ending) -> &'static [Margin] {
    match (level, ending) {
        (Level::Safe, _) | (_, Ending::OutOfTime) => &[Margin::FULL],
        (_, Ending::OutOfWork) => &[DEFAULT, WIDE],
        (Level::Default, Ending::Complete) if effort == Effort::Quick => &[DEFAULT, WIDE],
        (Level::Default, Ending::Complete) => &[DEFAULT],
        (Level::Max, Ending::Complete) => &[Margin::NONE],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_ended_early_or_was_explored_quickly_gets_a_wider_margin() {
        use Effort::{Normal, Quick};
        for (level, effort, ending, expect) in [
            (Level::Safe, Normal, Ending::OutOfWork, &[Margin::FULL][..]),
            (Level::Default, Normal, Ending::Complete, &[DEFAULT]),
            (Level::Default, Quick, Ending::Complete, &[DEFAULT, WIDE]),
            (Level::Default, Quick, Ending::OutOfTime, &[Margin::FULL]),
            (Level::Default, Normal, Ending::OutOfWork, &[DEFAULT, WIDE]),
            (Level::Max, Quick, Ending::Complete, &[Margin::NONE]),
            (Level::Max, Normal, Ending::OutOfWork, &[DEFAULT, WIDE]),
            (Level::Max, Normal, Ending::OutOfTime, &[Margin::FULL]),
        ] {
            let margins = margins_for(level, effort, ending);
            assert_eq!(margins, expect, "{level} {effort:?} {ending:?}");
        }
    }
}
