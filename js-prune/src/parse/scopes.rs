//! Resolves identifiers to their declarations. Minified code reuses a few letters everywhere, so
//! without scopes every function would seem to name every other.
//!
//! swc's resolver cannot take its place. That only marks the identifiers which a script has, and
//! gives no scopes. A stub brings in `console` and `globalThis`, so we have to know what they would
//! mean where the script does not name them.

use std::collections::{HashMap, HashSet};

use swc_ecma_ast::Ident;

use crate::bundle::shapes::{ModuleId, Parameter};
use crate::parse::outline::{Name, NameId};

pub(crate) type ScopeId = usize;

const GLOBAL: ScopeId = 0;

/// A name as it is met. Declarations hoist, so it is resolved only after the whole walk.
#[derive(Clone)]
pub(crate) enum Reference {
    Variable(ScopeId, String),
    Property(String),
    /// A property of what the first part stands for, which may prove to be a module.
    Member(Box<Reference>, String),
    /// The module that a call loads, if the variable in it is that parameter of a factory.
    Loaded(Box<Reference>, Parameter, ModuleId),
    Module(ModuleId),
}

impl Reference {
    pub fn member(self, name: impl Into<String>) -> Self {
        Self::Member(Box::new(self), name.into())
    }
}

/// What a variable is known to hold.
#[derive(Clone)]
enum Holding {
    Parameter(Parameter, ModuleId),
    /// The exports of a module.
    Import(ModuleId),
}

#[derive(Default)]
struct Scope {
    parent: ScopeId,
    holds_vars: bool,
    declared: HashSet<String>,
}

pub(crate) struct Scopes {
    scopes: Vec<Scope>,
    pub current: ScopeId,
    holdings: HashMap<(ScopeId, String), Holding>,
    ids: HashMap<(ScopeId, Name), NameId>,
    pub names: Vec<Name>,
}

impl Default for Scopes {
    fn default() -> Self {
        let global = Scope {
            holds_vars: true,
            ..Scope::default()
        };
        Self {
            scopes: vec![global],
            current: GLOBAL,
            holdings: HashMap::new(),
            ids: HashMap::new(),
            names: Vec::new(),
        }
    }
}

impl Scopes {
    pub fn enter(&mut self, holds_vars: bool) {
        self.scopes.push(Scope {
            parent: self.current,
            holds_vars,
            declared: HashSet::new(),
        });
        self.current = self.scopes.len() - 1;
    }

    pub fn leave(&mut self) {
        self.current = self.scopes[self.current].parent;
    }

    pub fn declare(&mut self, ident: &Ident, hoisted: bool) {
        let mut scope = self.current;
        while hoisted && !self.scopes[scope].holds_vars {
            scope = self.scopes[scope].parent;
        }
        self.scopes[scope].declared.insert(ident.sym.to_string());
    }

    pub fn variable(&self, ident: &Ident) -> Reference {
        Reference::Variable(self.current, ident.sym.to_string())
    }

    fn declaring(&self, mut scope: ScopeId, name: &str) -> ScopeId {
        while scope != GLOBAL && !self.scopes[scope].declared.contains(name) {
            scope = self.scopes[scope].parent;
        }
        scope
    }

    /// Whether a declaration hides the built-in `name` in `scope`. A global one counts, since it
    /// may be a `let` or hold anything.
    pub fn hides(&self, scope: ScopeId, name: &str) -> bool {
        self.scopes[self.declaring(scope, name)]
            .declared
            .contains(name)
    }

    /// Notes a parameter of the factory that has just been entered.
    pub fn note_parameter(&mut self, ident: &Ident, parameter: Parameter, module: ModuleId) {
        let key = (self.current, ident.sym.to_string());
        self.holdings
            .insert(key, Holding::Parameter(parameter, module));
    }

    /// Notes that `variable` is given `value`, if that is a module. This is for after the walk.
    pub fn note_import(&mut self, variable: &Reference, value: &Reference) {
        if let (Reference::Variable(scope, name), Some(module)) = (variable, self.loaded(value)) {
            let key = (self.declaring(*scope, name), name.clone());
            self.holdings.entry(key).or_insert(Holding::Import(module));
        }
    }

    fn holding(&self, reference: &Reference) -> Option<&Holding> {
        let Reference::Variable(scope, name) = reference else {
            return None;
        };
        self.holdings
            .get(&(self.declaring(*scope, name), name.clone()))
    }

    /// The module that `reference` names outright.
    fn loaded(&self, reference: &Reference) -> Option<ModuleId> {
        match reference {
            Reference::Module(module) => Some(module.clone()),
            Reference::Loaded(through, expected, module) => match self.holding(through)? {
                Holding::Parameter(parameter, _) if parameter == expected => Some(module.clone()),
                _ => None,
            },
            Reference::Member(object, name) if name == "exports" => match self.holding(object)? {
                Holding::Parameter(Parameter::Module, module) => Some(module.clone()),
                _ => None,
            },
            _ => None,
        }
    }

    /// The module whose exports are the properties of `reference`.
    fn exporter(&self, reference: &Reference) -> Option<ModuleId> {
        match self.holding(reference) {
            Some(Holding::Import(module) | Holding::Parameter(Parameter::Exports, module)) => {
                Some(module.clone())
            }
            _ => self.loaded(reference),
        }
    }

    /// `None` for a call that only looked as if it loaded a module.
    pub fn resolve(&mut self, reference: Reference) -> Option<NameId> {
        let key = match (self.loaded(&reference), reference) {
            (Some(module), _) => (GLOBAL, Name::Module(module)),
            (_, Reference::Variable(scope, name)) => match self.declaring(scope, &name) {
                GLOBAL => (GLOBAL, Name::Shared(name)),
                scope => (scope, Name::Local(name)),
            },
            (_, Reference::Property(name)) => (GLOBAL, Name::Shared(name)),
            (_, Reference::Member(object, name)) => match self.exporter(&object) {
                Some(module) => (GLOBAL, Name::Export(module, name)),
                None => (GLOBAL, Name::Shared(name)),
            },
            (_, Reference::Loaded(..) | Reference::Module(_)) => return None,
        };
        Some(*self.ids.entry(key).or_insert_with_key(|(_, name)| {
            self.names.push(name.clone());
            self.names.len() as NameId - 1
        }))
    }
}
