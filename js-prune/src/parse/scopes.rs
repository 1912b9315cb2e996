//! Resolves identifiers to their declarations. Minified code reuses a few letters everywhere, so
//! without scopes every function would seem to name every other.
//!
//! swc's resolver cannot take its place. That only marks the identifiers which a script has, and
//! gives no scopes. A stub brings in `console` and `globalThis`, so we have to know what they would
//! mean where the script does not name them.

use std::collections::{HashMap, HashSet};

use swc_ecma_ast::Ident;

use crate::parse::outline::NameId;

pub(crate) type ScopeId = usize;

const GLOBAL: ScopeId = 0;

/// A name as it is met. Declarations hoist, so it is resolved only after the whole walk.
#[derive(Clone)]
pub(crate) enum Reference {
    Variable(ScopeId, String),
    Property(String),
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
    ids: HashMap<(ScopeId, String), NameId>,
    pub names: Vec<Option<String>>,
}

impl Scopes {
    pub fn new() -> Self {
        let global = Scope {
            holds_vars: true,
            ..Scope::default()
        };
        Self {
            scopes: vec![global],
            current: GLOBAL,
            ids: HashMap::new(),
            names: Vec::new(),
        }
    }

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

    /// Globals are properties of `window`, so they share one space with all properties.
    pub fn resolve(&mut self, reference: Reference) -> NameId {
        let key = match reference {
            Reference::Variable(scope, name) => (self.declaring(scope, &name), name),
            Reference::Property(name) => (GLOBAL, name),
        };
        *self.ids.entry(key).or_insert_with_key(|(scope, name)| {
            self.names.push((*scope == GLOBAL).then(|| name.clone()));
            self.names.len() as NameId - 1
        })
    }

    pub fn resolve_all(&mut self, references: Vec<Reference>) -> Vec<NameId> {
        let mut ids: Vec<_> = references
            .into_iter()
            .map(|reference| self.resolve(reference))
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}
