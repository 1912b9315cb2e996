//! Finds the declarations that can go without a trace once nothing names them, and every place that
//! does name them. This has to be exact, so it uses swc's resolver.

use std::collections::HashMap;

use swc_common::{GLOBALS, Globals, Mark, Spanned, SyntaxContext};
use swc_ecma_ast::{
    CallExpr, Class, ClassMember, Decl, Expr, FunctionBody, Id, Ident, Module, Pat, Program, Prop,
    PropName, Stmt, UnaryOp,
};
use swc_ecma_transforms_base::resolver;
use swc_ecma_visit::{Visit, VisitMutWith, VisitWith};

use crate::coverage::{ByteOffset, Span};
use crate::parse::outline::Declaration;
use crate::parse::positions::span;
use crate::parse::references::has_directive;

struct Candidate {
    id: Id,
    name_at: ByteOffset,
    span: Span,
    is_statement: bool,
}

struct Finder {
    /// The context of the names that nothing declares.
    undeclared: SyntaxContext,
    candidates: Vec<Candidate>,
    places: HashMap<Id, Vec<ByteOffset>>,
    /// How often `eval` has been met. What it runs may name anything around it.
    evals: usize,
}

pub(crate) fn declarations(program: &mut Program) -> Vec<Declaration> {
    GLOBALS.set(&Globals::new(), || {
        let undeclared = Mark::new();
        program.visit_mut_with(&mut resolver(undeclared, Mark::new(), false));
        let mut finder = Finder {
            undeclared: SyntaxContext::empty().apply_mark(undeclared),
            candidates: Vec::new(),
            places: HashMap::new(),
            evals: 0,
        };
        program.visit_with(&mut finder);
        finder.finish()
    })
}

fn start_of(node: &impl Spanned) -> ByteOffset {
    span(node.span_lo(), node.span_hi()).start
}

impl Finder {
    fn finish(self) -> Vec<Declaration> {
        let mut counts = HashMap::<_, usize>::new();
        for found in &self.candidates {
            *counts.entry(&found.id).or_default() += 1;
        }
        // Each of many declarations of one name would list all the others.
        let single = self
            .candidates
            .iter()
            .filter(|found| counts[&found.id] == 1);
        let mut all: Vec<_> = single
            .filter_map(|found| {
                let places = self.places.get(&found.id)?;
                let others = places.iter().filter(|at| **at != found.name_at);
                Some(Declaration {
                    span: found.span,
                    is_statement: found.is_statement,
                    named_at: others.copied().collect(),
                })
            })
            .collect();
        all.sort_by_key(|declaration| declaration.span.start);
        all
    }

    /// Whether working out `expr` runs no code and changes nothing.
    fn is_inert(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_) => true,
            // A global may be a getter, or be missing.
            Expr::Ident(ident) => ident.ctxt != self.undeclared,
            Expr::Tpl(template) => template.exprs.is_empty(),
            Expr::Paren(inner) => self.is_inert(&inner.expr),
            Expr::Unary(unary) => unary.op != UnaryOp::Delete && unary.arg.is_lit(),
            Expr::Class(class) => self.is_inert_class(&class.class),
            Expr::Array(array) => array
                .elems
                .iter()
                .flatten()
                .all(|element| element.spread.is_none() && self.is_inert(&element.expr)),
            Expr::Object(object) => object.props.iter().all(|prop| {
                prop.as_prop()
                    .is_some_and(|prop| self.is_inert_property(prop))
            }),
            Expr::Call(call) => self.is_parsed_literal(call),
            _ => false,
        }
    }

    fn is_inert_property(&self, prop: &Prop) -> bool {
        let is_plain = |key: &PropName| !key.is_computed();
        match prop {
            Prop::Shorthand(ident) => ident.ctxt != self.undeclared,
            Prop::KeyValue(pair) => is_plain(&pair.key) && self.is_inert(&pair.value),
            Prop::Getter(getter) => is_plain(&getter.key),
            Prop::Setter(setter) => is_plain(&setter.key),
            Prop::Method(method) => is_plain(&method.key),
            Prop::Assign(_) => false,
        }
    }

    fn is_inert_class(&self, class: &Class) -> bool {
        let is_inert_member = |member: &ClassMember| match member {
            ClassMember::Constructor(_) | ClassMember::PrivateMethod(_) | ClassMember::Empty(_) => {
                true
            }
            ClassMember::Method(method) => !method.key.is_computed(),
            ClassMember::ClassProp(field) => !field.is_static && !field.key.is_computed(),
            ClassMember::PrivateProp(field) => !field.is_static,
            _ => false,
        };
        class.decorators.is_empty()
            && class
                .super_class
                .as_ref()
                .is_none_or(|base| self.is_inert(base))
            && class.body.iter().all(is_inert_member)
    }

    /// Bundlers write large data as `JSON.parse("...")`.
    fn is_parsed_literal(&self, call: &CallExpr) -> bool {
        let member = call.callee.as_expr().and_then(|callee| callee.as_member());
        let is_parse = member.is_some_and(|member| {
            let is_json = |object: &Ident| object.sym == "JSON" && object.ctxt == self.undeclared;
            member.prop.is_ident_with("parse") && member.obj.as_ident().is_some_and(is_json)
        });
        is_parse && matches!(&call.args[..], [text] if text.spread.is_none() && text.expr.is_lit())
    }

    fn add(&mut self, name: &Ident, what: &impl Spanned, is_statement: bool) {
        self.candidates.push(Candidate {
            id: name.to_id(),
            name_at: start_of(name),
            span: span(what.span_lo(), what.span_hi()),
            is_statement,
        });
    }

    /// Looks at the statements of a function or of a module. Those in a block are left alone, since
    /// engines and modes differ in where a function there can be seen.
    fn consider<'a>(&mut self, statements: impl Iterator<Item = &'a Stmt>) {
        for declaration in statements.filter_map(Stmt::as_decl) {
            match declaration {
                Decl::Fn(own) => self.add(&own.ident, &own.function, true),
                Decl::Class(own) if self.is_inert_class(&own.class) => {
                    self.add(&own.ident, &own.class, true);
                }
                Decl::Var(variables) => {
                    for variable in &variables.decls {
                        if let (Pat::Ident(name), Some(value)) = (&variable.name, &variable.init)
                            && self.is_inert(value)
                        {
                            self.add(name, value, false);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Walks `node`, and then takes up the declarations among its `statements`.
    fn scope<'a>(
        &mut self,
        node: &impl VisitWith<Self>,
        statements: impl Iterator<Item = &'a Stmt>,
    ) {
        let evals = self.evals;
        node.visit_children_with(self);
        if self.evals == evals {
            self.consider(statements);
        }
    }
}

impl Visit for Finder {
    fn visit_ident(&mut self, node: &Ident) {
        self.evals += usize::from(node.sym == "eval");
        self.places
            .entry(node.to_id())
            .or_default()
            .push(start_of(node));
    }

    fn visit_function_body(&mut self, node: &FunctionBody) {
        // In asm.js a table or a function that goes would spoil the whole module.
        if !has_directive(&node.stmts, "use asm") {
            return self.scope(node, node.stmts.iter());
        }
        let count = self.candidates.len();
        node.visit_children_with(self);
        self.candidates.truncate(count);
    }

    fn visit_module(&mut self, node: &Module) {
        self.scope(node, node.body.iter().filter_map(|item| item.as_stmt()));
    }
}
