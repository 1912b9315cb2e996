//! What the walk of a script finds, and how that becomes an [`Outline`] once all declarations are
//! known.

use std::collections::HashSet;

use crate::parse::outline::{Function, Goal, Name, NameId, Outline, Site, Stub, Usage};
use crate::parse::scopes::{Reference, ScopeId, Scopes};

pub(crate) struct FoundFunction {
    pub function: Function,
    pub scope: ScopeId,
    pub known_as: Vec<Reference>,
    pub sites: Vec<Site<Reference>>,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub functions: Vec<FoundFunction>,
    pub top_level: Vec<Site<Reference>>,
    /// The first name may hold the value of the second.
    pub aliases: Vec<(Reference, Reference)>,
}

fn resolve_sites(sites: Vec<Site<Reference>>, scopes: &mut Scopes) -> Vec<Site> {
    let mut resolved = Vec::<Site>::new();
    for site in sites {
        let Some(name) = scopes.resolve(site.name) else {
            continue;
        };
        // The walk notes a call, and then meets the callee as any other expression.
        let repeats_call = |last: &Site| last.name == name && last.usage == Usage::Call;
        if site.usage == Usage::Mention && resolved.last().is_some_and(repeats_call) {
            continue;
        }
        resolved.push(Site {
            name,
            usage: site.usage,
            place: site.place,
        });
    }
    resolved
}

impl FoundFunction {
    fn resolve(self, scopes: &mut Scopes) -> Function {
        let console_hidden = scopes.hides(self.scope, "console");
        let can_speak = !(console_hidden && scopes.hides(self.scope, "globalThis"));
        let stub = self.function.stub.filter(|_| can_speak);
        let names = self.known_as.into_iter();
        Function {
            stub: stub.map(|stub| Stub {
                console_hidden,
                ..stub
            }),
            known_as: names.filter_map(|name| scopes.resolve(name)).collect(),
            sites: resolve_sites(self.sites, scopes),
            ..self.function
        }
    }
}

impl Findings {
    pub fn resolve(self, mut scopes: Scopes, goal: Goal) -> Outline {
        for (variable, value) in &self.aliases {
            scopes.note_import(variable, value);
        }
        let functions = self.functions.into_iter();
        let functions = functions.map(|found| found.resolve(&mut scopes)).collect();
        let aliases = self.aliases.into_iter();
        let mut aliases: Vec<_> = aliases
            .filter_map(|(to, from)| scopes.resolve(to).zip(scopes.resolve(from)))
            .collect();
        aliases.sort_unstable();
        aliases.dedup();
        let mut outline = Outline {
            goal,
            functions,
            aliases,
            top_level: resolve_sites(self.top_level, &mut scopes),
            names: scopes.names,
            ..Outline::default()
        };
        forget_empty_names(&mut outline);
        outline
    }
}

/// Most variables are parameters and counters, which lead to no function that we know of.
fn forget_empty_names(outline: &mut Outline) {
    let of_functions = outline
        .functions
        .iter()
        .flat_map(|function| &function.known_as);
    let of_aliases = outline.aliases.iter().map(|(to, _)| to);
    let given: HashSet<NameId> = of_functions.chain(of_aliases).copied().collect();
    let names = &outline.names;
    let may_lead_on =
        |name: NameId| given.contains(&name) || !matches!(names[name as usize], Name::Local(_));
    outline.aliases.retain(|(_, from)| may_lead_on(*from));
    let inner = outline
        .functions
        .iter_mut()
        .map(|function| &mut function.sites);
    for sites in inner.chain([&mut outline.top_level]) {
        sites.retain(|site| may_lead_on(site.name));
    }
}
