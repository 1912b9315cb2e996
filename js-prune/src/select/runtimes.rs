//! Knows the library code that runs otherwise in a replay tool than it does while a page is explored.

use crate::parse::outline::{Function, Outline, Role};
use crate::select::usage::Activity;

/// A longer function is a whole bundle, and not a polyfill alone.
const MAX_POLYFILL_LEN: usize = 30_000;

fn names(function: &Function, outline: &Outline, wanted: &str) -> bool {
    let mut sites = function.sites.iter();
    sites.any(|site| outline.names[site.name as usize].text() == wanted)
}

/// Whether a function works on the fibers of React. What that runtime does depends on timing and on
/// the replay tool: it replays early events, retries, and recovers when hydrating fails.
pub(super) fn is_of_react(function: &Function, outline: &Outline) -> bool {
    let fields = ["memoizedState", "stateNode"];
    function.role != Role::Module && fields.iter().any(|field| names(function, outline, field))
}

/// For each function, whether it lies in a polyfill of `fetch` that has been set up. One may hide the
/// browser's `fetch` on an object that inherits from the window. The window of pywb and ReplayWeb.page
/// takes that assignment itself, so the whole page then uses the polyfill.
pub(super) fn in_fetch_polyfill(outline: &Outline, activities: &[Activity]) -> Vec<bool> {
    let functions = &outline.functions;
    let is_polyfill = |(function, activity): (&Function, &Activity)| {
        let globals = ["fetch", "DOMException"];
        activity.has_run()
            && function.whole.range().len() <= MAX_POLYFILL_LEN
            && globals.iter().all(|name| names(function, outline, name))
    };
    let polyfills = Vec::from_iter(functions.iter().zip(activities).map(is_polyfill));
    let lies_in_one = |function: &Function| {
        std::iter::successors(function.parent, |at| functions[*at].parent).any(|at| polyfills[at])
    };
    functions.iter().map(lies_in_one).collect()
}
