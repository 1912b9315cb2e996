//! What each name may stand for, across the scripts of a page.

use std::collections::HashMap;

use crate::bundle::shapes::{ModuleId, file_id};
use crate::parse::outline::{Name, NameId};
use crate::select::usage::Script;

/// A function, by the place of its script in the page's list and its own place in that script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FunctionId {
    pub script: usize,
    pub index: usize,
}

/// An index into [`Graph::meanings`].
pub(crate) type MeaningId = usize;

/// What one name is given, in any script.
#[derive(Default)]
pub(crate) struct Meaning {
    pub functions: Vec<FunctionId>,
    /// The names whose values it may hold.
    pub aliases: Vec<MeaningId>,
    /// Whether it is a global or a property, which unrelated code may use for something else.
    pub is_shared: bool,
}

pub(crate) struct Graph {
    pub meanings: Vec<Meaning>,
    /// For each script, the meaning of each of its names.
    of_names: Vec<Vec<MeaningId>>,
}

impl Graph {
    pub fn new(scripts: &[Script]) -> Self {
        let mut graph = Self {
            meanings: Vec::new(),
            of_names: Vec::new(),
        };
        let mut common = HashMap::new();
        for (at, script) in scripts.iter().enumerate() {
            let names = script.outline.names.iter();
            let meanings = names.map(|name| match in_page(name, script.url) {
                Some(name) => graph.common(name, &mut common),
                None => graph.add(false),
            });
            let meanings = meanings.collect();
            graph.of_names.push(meanings);
            graph.add_values(at, script);
        }
        graph.link_exports(&common);
        graph
    }

    pub fn meaning_of(&self, script: usize, name: NameId) -> MeaningId {
        self.of_names[script][name as usize]
    }

    fn add(&mut self, is_shared: bool) -> MeaningId {
        self.meanings.push(Meaning {
            is_shared,
            ..Meaning::default()
        });
        self.meanings.len() - 1
    }

    fn common(&mut self, name: Name, common: &mut HashMap<Name, MeaningId>) -> MeaningId {
        if let Name::Export(_, text) = &name {
            self.common(Name::Shared(text.clone()), common);
        }
        let is_shared = matches!(name, Name::Shared(_));
        *common.entry(name).or_insert_with(|| self.add(is_shared))
    }

    fn add_values(&mut self, script: usize, Script { outline, .. }: &Script) {
        for (index, function) in outline.functions.iter().enumerate() {
            for &name in &function.known_as {
                let meaning = self.meaning_of(script, name);
                self.meanings[meaning]
                    .functions
                    .push(FunctionId { script, index });
            }
        }
        for &(to, from) in &outline.aliases {
            let [to, from] = [to, from].map(|name| self.meaning_of(script, name));
            self.meanings[to].aliases.push(from);
        }
    }

    /// Code that gets hold of a module in a way that we do not follow reads its exports as
    /// properties. And an export that we have not found may be any property of its name.
    fn link_exports(&mut self, common: &HashMap<Name, MeaningId>) {
        for (name, &export) in common {
            let Name::Export(_, text) = name else {
                continue;
            };
            let property = common[&Name::Shared(text.clone())];
            let own = &self.meanings[export];
            if own.functions.is_empty() && own.aliases.is_empty() {
                self.meanings[export].aliases.push(property);
            } else {
                self.meanings[property].aliases.push(export);
            }
        }
        for meaning in &mut self.meanings {
            meaning.aliases.sort_unstable();
            meaning.aliases.dedup();
        }
    }
}

/// The name by which all scripts know `name` of the script at `url`, unless it is local.
fn in_page(name: &Name, url: &str) -> Option<Name> {
    match name {
        Name::Local(_) => None,
        Name::Export(ModuleId::Own, text) => Some(Name::Export(file_id(url), text.clone())),
        other => Some(other.clone()),
    }
}
