//! Ties a script's coverage to the functions of its outline.

use std::collections::HashSet;

use crate::coverage::{Coverage, Span};
use crate::parse::outline::{Function, Locator, Outline};
use crate::parse::parser::Refusal;

/// One of the scripts of a page, with all that pages did with it.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    /// The URL by which other modules import it.
    pub url: &'a str,
    /// Its functions.
    pub outline: &'a Outline,
    /// Their use.
    pub coverage: &'a Coverage,
    /// If not, any of its functions may run, whatever its coverage says. All of them then stay,
    /// with a margin in the other scripts.
    pub is_explored: bool,
}

/// When a function has first run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Idle,
    /// While the page loaded.
    Load,
    /// Later, so that its branches depend on what a reader does.
    Input,
    /// Only on made-up events, on which it may have given up early.
    Forced,
}

impl Activity {
    pub fn has_run(self) -> bool {
        self != Self::Idle
    }
}

/// The activity of each function.
pub(crate) fn activities(outline: &Outline, coverage: &Coverage) -> Result<Vec<Activity>, Refusal> {
    let really_ran = marked(outline, &coverage.ran)?;
    let forced = marked(outline, &coverage.forced)?;
    let of = |marks| match marks {
        (true, _) => Activity::Load,
        (false, true) => Activity::Forced,
        (false, false) => Activity::Idle,
    };
    let mut all: Vec<_> = really_ran.into_iter().zip(forced).map(of).collect();
    let locator = Locator::new(outline);
    let later = coverage.active.union(&coverage.forced);
    for index in later.filter_map(|span| locator.find(*span)) {
        if all[index] == Activity::Load {
            all[index] = Activity::Input;
        }
    }
    Ok(all)
}

pub(crate) fn that_ran<'a>(
    outline: &'a Outline,
    activities: &'a [Activity],
) -> impl Iterator<Item = &'a Function> {
    let each = outline.functions.iter().zip(activities);
    each.filter_map(|(function, activity)| activity.has_run().then_some(function))
}

/// The classes of which a member has run.
pub(crate) fn classes_in_use(outline: &Outline, activities: &[Activity]) -> HashSet<u32> {
    that_ran(outline, activities)
        .filter_map(|function| function.class)
        .collect()
}

/// The functions whose bodies lie in `span`, outermost first.
pub(crate) fn within(outline: &Outline, span: Span) -> impl Iterator<Item = usize> {
    // The text of a static method leaves out `static`, so it may start inside its function.
    let first = outline
        .functions
        .partition_point(|function| function.whole.start < span.start)
        .saturating_sub(1);
    let candidates = outline
        .functions
        .iter()
        .enumerate()
        .skip(first)
        .take_while(move |(_, function)| function.whole.start < span.end);
    let lies_in = move |function: &Function| {
        span.start < function.body.start && function.body.end <= span.end
    };
    candidates
        .filter(move |(_, function)| lies_in(function))
        .map(|(index, _)| index)
}

pub(crate) fn mark_with_outer(outline: &Outline, marks: &mut [bool], index: usize) {
    let mut next = Some(index);
    while let Some(index) = next.filter(|&index| !marks[index]) {
        marks[index] = true;
        next = outline.functions[index].parent;
    }
}

/// Marks the functions that V8 gave these ranges for, and those around them.
pub(crate) fn marked<'a>(
    outline: &Outline,
    spans: impl IntoIterator<Item = &'a Span>,
) -> Result<Vec<bool>, Refusal> {
    let locator = Locator::new(outline);
    let mut marks = vec![false; outline.functions.len()];
    for span in spans {
        let index = locator.find(*span).ok_or(Refusal::Mismatch(span.start.0))?;
        mark_with_outer(outline, &mut marks, index);
    }
    Ok(marks)
}
