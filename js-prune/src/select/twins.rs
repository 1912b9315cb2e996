//! A bundler may write one module into several chunks. Which of these twins runs depends on the order
//! in which the chunks arrive, so each keeps what any of them keeps.

use std::collections::HashMap;

use crate::parse::outline::{Name, NameId, Outline, Role};
use crate::select::reasons::Ground;
use crate::select::search::{Arrival, Code};
use crate::select::usage::{Activity, Script};

/// One copy of a module.
struct Twin {
    script: usize,
    /// The index of its factory, which its other functions follow.
    first: usize,
    name: NameId,
}

/// How many functions the one at `index` holds, with itself.
fn size_of(outline: &Outline, index: usize) -> usize {
    let end = outline.functions[index].whole.end;
    outline.functions[index..].partition_point(|function| function.whole.start < end)
}

/// The copies of each module, by its name and its number of functions. A minifier renames each copy
/// in its own way, but leaves the functions in their order.
fn twins_in<'a>(scripts: &[Script<'a>]) -> HashMap<(&'a Name, usize), Vec<Twin>> {
    let mut all = HashMap::<_, Vec<_>>::new();
    for (script, Script { outline, .. }) in scripts.iter().enumerate() {
        let functions = outline.functions.iter().enumerate();
        for (first, factory) in functions.filter(|(_, own)| own.role == Role::Module) {
            for &name in &factory.known_as {
                let key = (&outline.names[name as usize], size_of(outline, first));
                let twin = Twin {
                    script,
                    first,
                    name,
                };
                all.entry(key).or_default().push(twin);
            }
        }
    }
    all.retain(|(name, _), twins| matches!(name, Name::Module(_)) && twins.len() > 1);
    all
}

/// Adds to `arrivals` each function whose twin stays.
pub(crate) fn keep_twins(
    scripts: &[Script],
    activities: &[Vec<Activity>],
    arrivals: &mut [Vec<Option<Arrival>>],
) {
    for ((_, size), twins) in twins_in(scripts) {
        for place in 0..size {
            let stays = |twin: &&Twin| {
                let index = twin.first + place;
                activities[twin.script][index].has_run() || arrivals[twin.script][index].is_some()
            };
            let Some(model) = twins.iter().find(stays) else {
                continue;
            };
            let arrival = Arrival {
                left: 1,
                ground: Ground::Callback,
                from: Some(Code {
                    script: model.script,
                    index: Some(model.first + place),
                }),
                through: Some(model.name),
            };
            for twin in &twins {
                arrivals[twin.script][twin.first + place].get_or_insert(arrival);
            }
        }
    }
}
