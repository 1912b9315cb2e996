//! The state of a walk through a script: which function and scope it is in, and what becomes of the
//! expression at hand.

use std::mem::{replace, take};

use swc_common::BytePos;
use swc_ecma_ast::{Function, Pat, Stmt};
use swc_ecma_visit::VisitWith;

use crate::bundle::shapes::Factory;
use crate::parse::findings::{Findings, FoundFunction};
use crate::parse::outline::{Function as OutlinedFunction, Place, Role, Site, Stub, Usage};
use crate::parse::positions::span;
use crate::parse::references::has_directive;
use crate::parse::scopes::{Reference, Scopes};

#[derive(Default)]
pub(crate) struct Walk {
    pub scopes: Scopes,
    pub found: Findings,
    /// The index of the function being walked.
    inside: Option<usize>,
    /// The names that the expression being walked is stored under.
    pub receivers: Vec<Reference>,
    /// What is done with the expression being walked.
    pub role: Role,
    place: Place,
    /// What the properties of the object that comes next are copied to.
    pub owner: Option<Reference>,
    /// The module that the function which comes next may be.
    pub factory: Option<Factory>,
    /// Where the method whose function comes next starts, key and all.
    pub method_start: Option<BytePos>,
    pub in_derived_class: bool,
    /// The number of the class whose body is being walked, outside its functions.
    pub class: Option<u32>,
    in_asm: bool,
    /// Set within a pattern that declares, to whether its names hoist.
    pub declaring: Option<bool>,
}

impl Walk {
    pub fn note(&mut self, name: Reference, usage: Usage) {
        let sites = match self.inside {
            Some(index) => &mut self.found.functions[index].sites,
            None => &mut self.found.top_level,
        };
        sites.push(Site {
            name,
            usage,
            place: self.place,
        });
    }

    pub fn stored_as(
        &mut self,
        names: impl IntoIterator<Item = Reference>,
        role: Role,
        walk: impl FnOnce(&mut Self),
    ) {
        let outer = replace(&mut self.receivers, names.into_iter().collect());
        let outer_role = replace(&mut self.role, role);
        walk(self);
        (self.receivers, self.role) = (outer, outer_role);
    }

    pub fn unnamed(&mut self, node: &impl VisitWith<Self>) {
        self.stored_as(None, Role::Value, |walk| node.visit_with(walk));
    }

    pub fn at_place(&mut self, place: Place, node: &impl VisitWith<Self>) {
        let outer = self.place;
        self.place = outer.max(place);
        node.visit_with(self);
        self.place = outer;
    }

    /// Walks what a function returns, which is reached through that function's name.
    pub fn returned(&mut self, value: &impl VisitWith<Self>) {
        let function = self.inside.map(|index| &self.found.functions[index]);
        let names = function.map(|found| found.known_as.clone());
        self.stored_as(names.into_iter().flatten(), Role::Value, |walk| {
            value.visit_with(walk)
        });
    }

    pub fn declare(&mut self, pattern: &Pat, hoisted: bool) {
        let outer = self.declaring.replace(hoisted);
        pattern.visit_with(self);
        self.declaring = outer;
    }

    pub fn in_block(&mut self, walk: impl FnOnce(&mut Self)) {
        self.scopes.enter(false);
        walk(self);
        self.scopes.leave();
    }

    pub fn method(
        &mut self,
        start: BytePos,
        names: Vec<Reference>,
        role: Role,
        function: &Function,
    ) {
        self.method_start = Some(start);
        self.stored_as(names, role, |walk| function.visit_with(walk));
    }

    pub fn parameters<'a>(&mut self, parameters: impl Iterator<Item = &'a Pat>) {
        let factory = self.factory.take();
        for (at, parameter) in parameters.enumerate() {
            self.declare(parameter, true);
            if let (Some(factory), Some(ident)) = (&factory, parameter.as_ident()) {
                self.scopes
                    .note_parameter(ident, factory.parameters[at], factory.id.clone());
            }
        }
    }

    /// Records a function, then walks its parameters and body by `walk`.
    pub fn function(
        &mut self,
        start: BytePos,
        body: swc_common::Span,
        statements: &[Stmt],
        derived: bool,
        walk: impl FnOnce(&mut Self),
    ) {
        // V8 compiles asm.js apart and reports no coverage inside it.
        let in_asm = self.in_asm || has_directive(statements, "use asm");
        let stub = Stub {
            strict: has_directive(statements, "use strict"),
            derived,
            console_hidden: false,
        };
        self.scopes.enter(true);
        let function = OutlinedFunction {
            whole: span(start, body.hi),
            body: span(body.lo, body.hi),
            parent: self.inside,
            class: self.class,
            stub: (!self.in_asm).then_some(stub),
            role: self.role,
            place: self.place,
            ..Default::default()
        };
        let known_as = self.receivers.clone();
        self.found.functions.push(FoundFunction {
            function,
            scope: self.scopes.current,
            known_as,
            sites: Vec::new(),
        });
        let outer = (
            self.inside.replace(self.found.functions.len() - 1),
            replace(&mut self.in_asm, in_asm),
            self.declaring.take(),
            take(&mut self.place),
            self.class.take(),
        );
        self.stored_as(None, Role::Value, walk);
        (
            self.inside,
            self.in_asm,
            self.declaring,
            self.place,
            self.class,
        ) = outer;
        self.scopes.leave();
    }
}
