//! Decides which functions stay: those that ran, those whose source was read, and a margin of
//! those that the kept code may lead to.

use crate::coverage::Coverage;
use crate::parse::outline::{Outline, Role};
use crate::parse::parser::Refusal;
use crate::select::costs::Margin;
use crate::select::kept::Kept;
use crate::select::reasons::{Landmark, Link, Reason};
use crate::select::runtimes::{in_fetch_polyfill, is_of_react};
use crate::select::search::{Arrival, Code, search};
use crate::select::teardowns::wanted_teardowns;
use crate::select::twins::keep_twins;
use crate::select::usage::{Activity, Script, activities, mark_with_outer, within};

/// What stays of one script, and why.
pub struct Choice {
    /// The functions.
    pub kept: Kept,
    /// One for each function of the margin.
    pub reasons: Vec<Reason>,
}

/// Chooses for scripts that share a page, and so may name each other's functions.
pub fn choose(scripts: &[Script], margin: &Margin) -> Vec<Result<Choice, Refusal>> {
    let all_of = |script: &Script| vec![Activity::Input; script.outline.functions.len()];
    let activities_of = |script: &Script| {
        if script.is_explored {
            activities(script.outline, script.coverage)
        } else {
            Ok(all_of(script))
        }
    };
    let found: Vec<_> = scripts.iter().map(activities_of).collect();
    // A script whose coverage does not fit stays whole, so any of it may run.
    let or_all =
        |(found, script): (&Result<Vec<_>, _>, _)| found.clone().unwrap_or_else(|_| all_of(script));
    let assumed: Vec<_> = found.iter().zip(scripts).map(or_all).collect();
    let is_created = |script: usize, index: usize| {
        let parent = scripts[script].outline.functions[index].parent;
        parent.is_none_or(|at| assumed[script][at].has_run())
    };
    let teardowns = margin
        .keeps_reachable
        .then(|| wanted_teardowns(scripts, &assumed));
    let is_teardown = |script: usize, index: usize| {
        teardowns.as_ref().is_some_and(|all| all[script][index])
            && !assumed[script][index].has_run()
            && is_created(script, index)
    };
    let mut arrivals = search(scripts, &assumed, margin, &is_teardown);
    if margin.keeps_reachable {
        let each = scripts.iter().zip(&assumed);
        let in_polyfill =
            Vec::from_iter(each.map(|(script, own)| in_fetch_polyfill(script.outline, own)));
        let is_root = |script: usize, index: usize| {
            let outline = scripts[script].outline;
            let function = &outline.functions[index];
            let is_untried = function.role == Role::Handler
                && matches!(assumed[script][index], Activity::Idle | Activity::Forced);
            (is_created(script, index) && (is_untried || is_of_react(function, outline)))
                || in_polyfill[script][index]
                || is_teardown(script, index)
        };
        let reachable = search(scripts, &assumed, &Margin::EXACT, &is_root);
        for (own, more) in arrivals
            .iter_mut()
            .flatten()
            .zip(reachable.into_iter().flatten())
        {
            *own = own.or(more);
        }
        keep_twins(scripts, &assumed, &mut arrivals);
    }
    let each = found.into_iter().zip(arrivals).enumerate();
    each.map(|(at, (found, arrivals))| Ok(choice(scripts, at, &found?, &arrivals)))
        .collect()
}

fn choice(
    scripts: &[Script],
    at: usize,
    activities: &[Activity],
    arrivals: &[Option<Arrival>],
) -> Choice {
    let Script {
        outline, coverage, ..
    } = scripts[at];
    let mut stays: Vec<_> = activities
        .iter()
        .map(|activity| activity.has_run())
        .collect();
    let mut reasons = Vec::new();
    for (index, arrival) in arrivals.iter().enumerate() {
        let (Some(arrival), false) = (arrival, activities[index].has_run()) else {
            continue;
        };
        mark_with_outer(outline, &mut stays, index);
        let link = |Code { script, index }| {
            let source = scripts[script];
            let names = &source.outline.names;
            Link {
                url: (script != at).then(|| source.url.into()),
                function: index.map(|index| Landmark::of(source.outline, index)),
                through: arrival
                    .through
                    .map(|name| names[name as usize].text().into()),
            }
        };
        reasons.push(Reason {
            function: Landmark::of(outline, index),
            ground: arrival.ground,
            reach_left: arrival.left,
            from: arrival.from.map(link),
        });
    }
    for index in coverage.read.iter().flat_map(|span| within(outline, *span)) {
        mark_with_outer(outline, &mut stays, index);
    }
    Choice {
        kept: Kept::new(outline, &stays, &coverage.read),
        reasons,
    }
}

/// About how many bytes a script could lose if no more of it ever ran and no margin were kept.
pub fn most_removable(outline: &Outline, coverage: &Coverage) -> u64 {
    let script = Script {
        url: "",
        outline,
        coverage,
        is_explored: true,
    };
    let Some(Ok(Choice { kept, .. })) = choose(&[script], &Margin::NONE).pop() else {
        return 0;
    };
    let gaps = outline.gaps.iter().map(|gap| gap.span);
    let other_gaps = gaps.filter(|gap| !kept.lets_go(*gap));
    kept.removable_len() + other_gaps.map(|gap| gap.range().len() as u64).sum::<u64>()
}
