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

/// For a page whose exploring was still finding code when it had to end.
const WIDE: Margin = Margin {
    from_load: Steps {
        calls: 2,
        mentions: 0,
    },
    from_use: Steps {
        calls: u32::MAX,
        mentions: 1,
    },
    from_handlers: u32::MAX,
    follows_ambiguous: false,
};

/// For a quick exploring, which leaves much untried. What tells most is following names that could
/// mean many things, so this does that, for a few steps.
const QUICK: Margin = Margin {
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

/// The margin for the scripts of a page whose exploring had this `ending`.
pub(crate) fn margin_for(level: Level, effort: Effort, ending: Ending) -> Margin {
    match (level, ending) {
        (Level::Safe, _) | (_, Ending::OutOfTime) => Margin::FULL,
        (Level::Default, _) if effort == Effort::Quick => QUICK,
        (_, Ending::OutOfWork) => WIDE,
        (Level::Default, Ending::Complete) => DEFAULT,
        (Level::Max, Ending::Complete) => Margin::NONE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_ended_early_gets_a_wider_margin() {
        for (level, ending, expect) in [
            (Level::Safe, Ending::OutOfWork, Margin::FULL),
            (Level::Default, Ending::Complete, DEFAULT),
            (Level::Default, Ending::OutOfTime, Margin::FULL),
            (Level::Default, Ending::OutOfWork, WIDE),
            (Level::Max, Ending::Complete, Margin::NONE),
            (Level::Max, Ending::OutOfWork, WIDE),
            (Level::Max, Ending::OutOfTime, Margin::FULL),
        ] {
            assert_eq!(
                margin_for(level, Effort::Normal, ending),
                expect,
                "{level} {ending:?}"
            );
        }
        let quick = |ending| margin_for(Level::Default, Effort::Quick, ending);
        assert_eq!(quick(Ending::Complete), QUICK);
        assert_eq!(quick(Ending::OutOfTime), Margin::FULL);
    }
}
