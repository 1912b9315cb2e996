//! Finds the functions that end what is still under way, such as an animation. Which of them runs
//! depends on the moment at which a reader leaves a route or closes a dialog, and exploring cannot try
//! each such moment.

use std::collections::HashSet;

use crate::parse::outline::{Function, Name, NameId, Outline, Usage};
use crate::select::usage::{Activity, Script, classes_in_use, that_ran};

/// The words are model-labelled.
const TEARDOWNS: [&str; 12] = [
    "abort",
    "cancel",
    "cleanup",
    "destroy",
    "disconnect",
    "dispose",
    "interrupt",
    "kill",
    "stop",
    "teardown",
    "unmount",
    "unsubscribe",
];

fn teardown_of(outline: &Outline, name: NameId) -> Option<&'static str> {
    let Name::Shared(text) = &outline.names[name as usize] else {
        return None;
    };
    TEARDOWNS.into_iter().find(|word| word == text)
}

/// For each function of each script, whether it is a teardown that code which ran may call. In a
/// class of which nothing has run, there is nothing to end.
pub(super) fn wanted_teardowns(scripts: &[Script], activities: &[Vec<Activity>]) -> Vec<Vec<bool>> {
    let each = || scripts.iter().map(|script| script.outline).zip(activities);
    let mut called = HashSet::new();
    for (outline, activities) in each() {
        let sites = that_ran(outline, activities).flat_map(|function| &function.sites);
        let calls = sites.filter(|site| site.usage == Usage::Call);
        called.extend(calls.filter_map(|site| teardown_of(outline, site.name)));
    }
    let of_script = |(outline, activities): (&Outline, &Vec<Activity>)| {
        let in_use = classes_in_use(outline, activities);
        let is_wanted = |function: &Function| {
            let mut words = function.known_as.iter();
            function.class.is_none_or(|class| in_use.contains(&class))
                && words.any(|name| {
                    teardown_of(outline, *name).is_some_and(|word| called.contains(word))
                })
        };
        outline.functions.iter().map(is_wanted).collect()
    };
    each().map(of_script).collect()
}
