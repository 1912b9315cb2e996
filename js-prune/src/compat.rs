//! The margins of the first release, which count steps. Nothing else uses them.
#![allow(deprecated)]

use crate::parse::parser::Refusal;
use crate::select::choice::choose;
use crate::select::costs::{Costs, Links, NEVER, Reach};
use crate::select::kept::Kept;
use crate::select::usage::Script;

/// How far to follow names from some code, in steps from a function to the functions that it names.
#[deprecated(note = "use `Reach`")]
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Steps {
    /// From its calls. A call whose target never ran marks a branch that was not taken.
    pub calls: u32,
    /// From every other name in it, and from the functions that it creates.
    pub mentions: u32,
}

/// What stays beyond the code that ran.
#[deprecated(note = "use `Reach`")]
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Margin {
    /// From code that ran only while the page loaded.
    pub from_load: Steps,
    /// From code that ran later.
    pub from_use: Steps,
    /// From a handler that was registered but that no real input reached.
    pub from_handlers: u32,
    /// Whether to follow a name that could mean many things: a property such as `get`, when a
    /// function of that name has run, or a variable that is given many values. Such names lead to
    /// most of any library.
    pub follows_ambiguous: bool,
}

impl Margin {
    /// Keeps only what ran, was read or was registered.
    pub const NONE: Self = Self::all(0);
    /// Keeps all that kept code names, to a fixed point.
    pub const FULL: Self = Self::all(u32::MAX);

    const fn all(steps: u32) -> Self {
        let both = Steps {
            calls: steps,
            mentions: steps,
        };
        Self {
            from_load: both,
            from_use: both,
            from_handlers: steps,
            follows_ambiguous: true,
        }
    }
}

/// The reach that allows so many steps, if each costs 1.
fn allowing(steps: u32) -> u32 {
    steps.min(NEVER - 2) + 1
}

/// A reach that starts nowhere yet, with `first` as the links out of code that ran.
fn in_steps(first: Links, margin: Margin) -> Reach {
    let ambiguous = if margin.follows_ambiguous { 0 } else { NEVER };
    Reach {
        costs: Costs {
            ran: first,
            ran_branch: first,
            idle: Links {
                call: 1,
                mention: 1,
                text: 1,
                ..Links::all(0)
            },
            held: ambiguous,
            reentry: NEVER,
            ..Costs::FREE
        },
        from_handlers: 0,
        ..Reach::NONE
    }
}

#[deprecated(note = "use `choose`")]
#[doc(hidden)]
pub fn select(scripts: &[Script], margin: Margin) -> Vec<Result<Kept, Refusal>> {
    let from_code = |steps: Steps, creates: bool| {
        let most = allowing(steps.calls.max(steps.mentions));
        let mention = most + 1 - allowing(steps.mentions);
        let links = Links {
            call: most + 1 - allowing(steps.calls),
            mention,
            text: mention,
            ..Links::all(if creates { mention } else { NEVER })
        };
        (most, in_steps(links, margin))
    };
    let (from_load, of_load) = from_code(margin.from_load, false);
    let (from_input, of_input) = from_code(margin.from_use, true);
    let handlers = allowing(margin.from_handlers);
    let reaches = [
        Reach {
            from_load,
            ..of_load
        },
        Reach {
            from_input,
            ..of_input
        },
        Reach {
            from_load: handlers,
            from_input: handlers,
            from_handlers: handlers,
            ..in_steps(
                Links {
                    handler: 1,
                    timer: 1,
                    ..Links::all(NEVER)
                },
                margin,
            )
        },
    ];
    let scripts: Vec<_> = scripts.iter().map(|script| script.at("")).collect();
    let choices = reaches.iter().map(|reach| {
        let choices = choose(&scripts, reach).into_iter();
        choices.map(|choice| Ok(choice?.kept)).collect::<Vec<_>>()
    });
    let united = choices.reduce(|mut all, more| {
        for pair in all.iter_mut().zip(more) {
            if let (Ok(kept), Ok(other)) = pair {
                kept.unite(&other);
            }
        }
        all
    });
    united.unwrap_or_default()
}
