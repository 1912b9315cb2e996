//! How much code stays around that which was seen to run.

use leanwarc_crawler::Explored;
use leanwarc_js_prune::{Margin, Steps};

use crate::context::options::Level;

/// About what a page takes whose exploring comes to an end. After fewer, coverage says too little
/// to cut by.
const MANY_ACTIONS: u32 = 300;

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

/// The margin for the scripts of a page that was `explored` so.
pub(crate) fn margin_for(level: Level, explored: Option<Explored>) -> Margin {
    match (level, explored) {
        (Level::Safe, _) => Margin::FULL,
        (
            _,
            Some(Explored {
                cut_short: true,
                actions: ..MANY_ACTIONS,
                ..
            }),
        ) => Margin::FULL,
        (
            _,
            Some(Explored {
                cut_short: true, ..
            }),
        ) => WIDE,
        (Level::Default, _) => DEFAULT,
        (Level::Max, _) => Margin::NONE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_was_cut_short_gets_a_wider_margin() {
        for (level, cut_short, actions, expect) in [
            (Level::Safe, true, 500, Margin::FULL),
            (Level::Default, false, 10, DEFAULT),
            (Level::Default, true, 299, Margin::FULL),
            (Level::Default, true, 300, WIDE),
            (Level::Max, false, 10, Margin::NONE),
            (Level::Max, true, 300, WIDE),
        ] {
            let explored = Explored {
                cut_short,
                actions,
                ..Explored::default()
            };
            assert_eq!(
                margin_for(level, Some(explored)),
                expect,
                "{level} {explored:?}"
            );
        }
    }
}
