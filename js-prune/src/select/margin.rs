//! Decides which functions stay: those that ran, those whose source was read, and a margin of
//! those that the kept code names.

use std::collections::{HashMap, HashSet};

use crate::coverage::{Coverage, Span};
use crate::parse::outline::{Locator, NameId, Outline};
use crate::parse::parser::Refusal;
use crate::select::kept::Kept;

/// A name that is given more values than this is ambiguous.
const MAX_ALIASES: usize = 2;

/// A script with all that pages did with it.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    /// Its functions.
    pub outline: &'a Outline,
    /// Their use.
    pub coverage: &'a Coverage,
}

/// How far to follow names from some code, in steps from a function to the functions that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Steps {
    /// From its calls. A call whose target never ran marks a branch that was not taken.
    pub calls: u32,
    /// From every other name in it, and from the functions that it creates.
    pub mentions: u32,
}

/// What stays beyond the code that ran.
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

/// Chooses for scripts that share a page, and so may name each other's functions.
pub fn select(scripts: &[Script], margin: Margin) -> Vec<Result<Kept, Refusal>> {
    let mut graph = Graph::new(scripts);
    let all_that_ran = |script: &Script| {
        marked(
            script.outline,
            script.coverage.ran.union(&script.coverage.forced),
        )
    };
    let mut kept: Vec<_> = scripts.iter().map(all_that_ran).collect();
    let or_all = |marks: Result<Vec<bool>, Refusal>, script: &Script| {
        marks.unwrap_or_else(|_| vec![true; script.outline.functions.len()])
    };
    let ran: Vec<_> = scripts
        .iter()
        .zip(&kept)
        .map(|(script, ran)| or_all(ran.clone(), script))
        .collect();

    let mut work = Vec::new();
    let mut assumed = Vec::new();
    for (at, script) in scripts.iter().enumerate() {
        let Script { outline, coverage } = script;
        let really_ran = or_all(marked(outline, &coverage.ran), script);
        let mut in_use = vec![false; outline.functions.len()];
        let locator = Locator::new(outline);
        coverage
            .active
            .union(&coverage.forced)
            .filter_map(|span| locator.find(*span))
            .for_each(|index| in_use[index] = true);
        let steps_from = |index: usize| {
            if in_use[index] {
                margin.from_use
            } else {
                margin.from_load
            }
        };

        let running = outline
            .functions
            .iter()
            .enumerate()
            .filter(|(index, _)| ran[at][*index]);
        let running = running.map(|(index, function)| (&function.uses, steps_from(index)));
        for (uses, steps) in running.chain([(&outline.top_level, margin.from_load)]) {
            work.extend(
                uses.called
                    .iter()
                    .map(|&name| (graph.name(at, name), steps.calls)),
            );
            work.extend(
                uses.mentioned
                    .iter()
                    .map(|&name| (graph.name(at, name), steps.mentions)),
            );
        }
        // A callback has no name to be found by.
        for (index, function) in outline
            .functions
            .iter()
            .enumerate()
            .filter(|(index, _)| !ran[at][*index])
        {
            let exists = function.parent.is_none_or(|parent| ran[at][parent]);
            let steps = match function.parent {
                _ if function.is_subscriber => margin.from_handlers,
                Some(parent) if in_use[parent] => margin.from_use.mentions,
                _ if function.is_delayed && margin.follows_ambiguous => margin.from_handlers,
                // A timer that never fired here, such as a request's time limit, may fire at replay.
                _ if function.is_delayed => margin.from_handlers.min(2),
                _ => 0,
            };
            if exists && steps > 0 {
                graph.assume(at, index, one_less(steps), &mut work, &mut assumed);
            }
        }
        for span in &coverage.read {
            assumed.extend(within(outline, *span).map(|index| (at, index)));
        }
        let waiting = coverage
            .registered
            .iter()
            .filter_map(|span| within(outline, *span).next());
        for index in waiting.filter(|&index| !really_ran[index]) {
            graph.assume(at, index, margin.from_handlers, &mut work, &mut assumed);
        }
    }
    // The longest reach first, so that a name is rarely followed twice.
    work.sort_by_key(|(_, steps)| *steps);
    let mut reach = HashMap::new();
    while let Some((name, steps)) = work.pop() {
        if steps == 0 || reach.get(&name).is_some_and(|&before| before >= steps) {
            continue;
        }
        reach.insert(name, steps);
        let named = graph.functions.get(&name).cloned().unwrap_or_default();
        let aliases: Vec<_> = graph
            .aliases
            .get(&name)
            .into_iter()
            .flatten()
            .map(|&alias| (alias, steps))
            .collect();
        let is_accounted_for =
            matches!(name, Name::Shared(_)) && named.iter().any(|&(at, index)| ran[at][index]);
        if !margin.follows_ambiguous && (is_accounted_for || aliases.len() > MAX_ALIASES) {
            continue;
        }
        work.extend(aliases);
        for (at, index) in named {
            // A function inside one that never ran does not exist yet, whatever its name.
            let exists = scripts[at].outline.functions[index]
                .parent
                .is_none_or(|parent| ran[at][parent]);
            if exists && !ran[at][index] {
                graph.assume(at, index, one_less(steps), &mut work, &mut assumed);
            }
        }
    }
    for (at, index) in assumed {
        if let Ok(kept) = &mut kept[at] {
            keep_with_outer(scripts[at].outline, kept, index);
        }
    }
    kept.into_iter()
        .zip(scripts)
        .map(|(stays, script)| Ok(Kept::new(script.outline, &stays?, &script.coverage.read)))
        .collect()
}

/// About how many bytes a script could lose if no more of it ever ran and no margin were kept.
pub fn most_removable(script: Script) -> u64 {
    let Some(Ok(kept)) = select(&[script], Margin::NONE).pop() else {
        return 0;
    };
    let gaps = script.outline.gaps.iter().map(|gap| gap.span);
    let other_gaps = gaps.filter(|gap| !kept.lets_go(*gap));
    kept.removable_len() + other_gaps.map(|gap| gap.range().len() as u64).sum::<u64>()
}

/// The functions whose bodies lie in `span`, outermost first.
fn within(outline: &Outline, span: Span) -> impl Iterator<Item = usize> {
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
    let lies_in = move |function: &crate::parse::outline::Function| {
        span.start < function.body.start && function.body.end <= span.end
    };
    candidates
        .filter(move |(_, function)| lies_in(function))
        .map(|(index, _)| index)
}

fn keep_with_outer(outline: &Outline, kept: &mut [bool], index: usize) {
    let mut next = Some(index);
    while let Some(index) = next.filter(|&index| !kept[index]) {
        kept[index] = true;
        next = outline.functions[index].parent;
    }
}

fn one_less(steps: u32) -> u32 {
    if steps == u32::MAX { steps } else { steps - 1 }
}

/// Marks the functions that V8 gave these ranges for, and those around them.
pub(crate) fn marked<'a>(
    outline: &Outline,
    spans: impl IntoIterator<Item = &'a Span>,
) -> Result<Vec<bool>, Refusal> {
    let locator = Locator::new(outline);
    let mut marks = vec![false; outline.functions.len()];
    for span in spans {
        keep_with_outer(
            outline,
            &mut marks,
            locator.find(*span).ok_or(Refusal::Mismatch(span.start.0))?,
        );
    }
    Ok(marks)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'a> {
    Shared(&'a str),
    Local(usize, NameId),
}

/// Which functions each name may stand for, across the scripts of a page.
struct Graph<'a> {
    scripts: &'a [Script<'a>],
    functions: HashMap<Name<'a>, Vec<(usize, usize)>>,
    aliases: HashMap<Name<'a>, HashSet<Name<'a>>>,
}

impl<'a> Graph<'a> {
    fn new(scripts: &'a [Script<'a>]) -> Self {
        let mut graph = Self {
            scripts,
            functions: HashMap::new(),
            aliases: HashMap::new(),
        };
        for (at, script) in scripts.iter().enumerate() {
            for (index, function) in script.outline.functions.iter().enumerate() {
                for &name in &function.known_as {
                    graph
                        .functions
                        .entry(graph.name(at, name))
                        .or_default()
                        .push((at, index));
                }
            }
            for &(to, from) in &script.outline.aliases {
                let from = graph.name(at, from);
                graph
                    .aliases
                    .entry(graph.name(at, to))
                    .or_default()
                    .insert(from);
            }
        }
        graph
    }

    fn name(&self, at: usize, id: NameId) -> Name<'a> {
        self.scripts[at].outline.names[id as usize]
            .as_deref()
            .map_or(Name::Local(at, id), Name::Shared)
    }

    /// Takes a function that never ran as needed, with all inside it, and queues what it names.
    fn assume(
        &mut self,
        at: usize,
        index: usize,
        steps: u32,
        work: &mut Vec<(Name<'a>, u32)>,
        assumed: &mut Vec<(usize, usize)>,
    ) {
        let outline = self.scripts[at].outline;
        for index in outline.with_inner(index) {
            assumed.push((at, index));
            let uses = &outline.functions[index].uses;
            work.extend(
                uses.called
                    .iter()
                    .chain(&uses.mentioned)
                    .map(|&name| (self.name(at, name), steps)),
            );
        }
    }
}
