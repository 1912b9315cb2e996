//! Walks swc's tree into an [`Outline`]. Its spans are still offsets in the text.
//!
//! The spans decide what is cut and must be exact. The names only decide what is kept beyond the
//! code that ran, so they may be approximate.

use std::mem::{replace, take};

use swc_common::{BytePos, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::outline::{Function as OutlinedFunction, Goal, Outline, Stub, Uses};
use crate::parse::positions::span;
use crate::parse::scopes::{Reference, ScopeId, Scopes};

/// The methods by which libraries and promises take a function to call when something happens.
const SUBSCRIBING: &str = "on one once bind live delegate listen listenTo subscribe addListener addEventListener $on $watch \
    then catch finally done fail always";

pub(crate) fn outline(program: &Program, goal: Goal) -> Outline {
    let mut walk = Walk {
        scopes: Scopes::new(),
        found: Vec::new(),
        inside: None,
        top_level: References::default(),
        aliases: Vec::new(),
        receivers: Vec::new(),
        method_start: None,
        in_derived_class: false,
        in_asm: false,
        declaring: None,
    };
    if goal == Goal::Module {
        walk.scopes.enter(true);
    }
    program.visit_with(&mut walk);

    let Walk {
        mut scopes,
        mut found,
        top_level,
        aliases,
        ..
    } = walk;
    let mut functions = Vec::new();
    for Found {
        function,
        scope,
        known_as,
        references,
    } in found.drain(..)
    {
        let console_hidden = scopes.hides(scope, "console");
        let can_speak = !(console_hidden && scopes.hides(scope, "globalThis"));
        functions.push(OutlinedFunction {
            stub: if can_speak {
                function.stub.map(|stub| Stub {
                    console_hidden,
                    ..stub
                })
            } else {
                None
            },
            known_as: scopes.resolve_all(known_as),
            uses: references.resolve(&mut scopes),
            ..function
        });
    }
    let aliases = aliases
        .into_iter()
        .map(|(to, from)| (scopes.resolve(to), scopes.resolve(from)))
        .collect();
    let top_level = top_level.resolve(&mut scopes);
    Outline {
        goal,
        functions,
        aliases,
        top_level,
        names: scopes.names,
        ..Outline::default()
    }
}

#[derive(Default)]
struct References {
    called: Vec<Reference>,
    mentioned: Vec<Reference>,
}

impl References {
    fn resolve(self, scopes: &mut Scopes) -> Uses {
        Uses {
            called: scopes.resolve_all(self.called),
            mentioned: scopes.resolve_all(self.mentioned),
        }
    }
}

struct Found {
    function: OutlinedFunction,
    scope: ScopeId,
    known_as: Vec<Reference>,
    references: References,
}

struct Walk {
    scopes: Scopes,
    found: Vec<Found>,
    /// The index in `found` of the function being walked.
    inside: Option<usize>,
    top_level: References,
    aliases: Vec<(Reference, Reference)>,
    /// The names that the expression being walked is stored under.
    receivers: Vec<Reference>,
    /// Where the method whose function comes next starts, key and all.
    method_start: Option<BytePos>,
    in_derived_class: bool,
    in_asm: bool,
    /// Set within a pattern that declares, to whether its names hoist.
    declaring: Option<bool>,
}

fn has_directive(statements: &[Stmt], directive: &str) -> bool {
    let mut prologue = statements
        .iter()
        .map_while(|statement| statement.as_expr()?.expr.as_lit()?.as_str());
    prologue.any(|text| {
        text.raw
            .as_deref()
            .and_then(|raw| raw.get(1..raw.len() - 1))
            == Some(directive)
    })
}

fn string_name(expr: &Expr) -> Option<Reference> {
    Some(Reference::Property(
        expr.as_lit()?.as_str()?.value.as_str()?.into(),
    ))
}

fn key_name(key: &PropName) -> Option<Reference> {
    match key {
        PropName::Ident(name) => Some(Reference::Property(name.sym.to_string())),
        PropName::Str(name) => Some(Reference::Property(name.value.as_str()?.into())),
        _ => None,
    }
}

fn private_name(name: &PrivateName) -> Reference {
    Reference::Property(format!("#{}", name.name))
}

fn member_name(member: &MemberExpr) -> Option<Reference> {
    match &member.prop {
        MemberProp::Ident(name) => Some(Reference::Property(name.sym.to_string())),
        MemberProp::PrivateName(name) => Some(private_name(name)),
        MemberProp::Computed(key) => string_name(&key.expr),
    }
}

fn exported_name(name: &ModuleExportName) -> Reference {
    Reference::Property(name.atom().to_string())
}

impl Walk {
    fn references(&mut self) -> &mut References {
        self.inside.map_or(&mut self.top_level, |index| {
            &mut self.found[index].references
        })
    }

    /// The name of what `expr` stands for, seeing through `(0, a.b)`, `f.call` and `f.bind`.
    fn name_of(&self, expr: &Expr) -> Option<Reference> {
        let member = match expr.unwrap_seqs_and_parens() {
            Expr::Ident(ident) => return Some(self.scopes.variable(ident)),
            Expr::SuperProp(member) => {
                return Some(Reference::Property(member.prop.as_ident()?.sym.to_string()));
            }
            Expr::Member(member) => member,
            Expr::OptChain(chain) => chain.base.as_member()?,
            _ => return None,
        };
        let forwards = ["call", "apply", "bind"]
            .iter()
            .any(|name| member.prop.is_ident_with(name));
        if forwards {
            self.name_of(&member.obj)
        } else {
            member_name(member)
        }
    }

    fn stored_as(
        &mut self,
        names: impl IntoIterator<Item = Reference>,
        walk: impl FnOnce(&mut Self),
    ) {
        let outer = replace(&mut self.receivers, names.into_iter().collect());
        walk(self);
        self.receivers = outer;
    }

    fn declare(&mut self, pattern: &Pat, hoisted: bool) {
        let outer = self.declaring.replace(hoisted);
        pattern.visit_with(self);
        self.declaring = outer;
    }

    fn in_block(&mut self, walk: impl FnOnce(&mut Self)) {
        self.scopes.enter(false);
        walk(self);
        self.scopes.leave();
    }

    fn call(&mut self, callee: &Expr, arguments: &[ExprOrSpread]) {
        let name = self.name_of(callee);
        let method = callee.as_member().and_then(|member| member.prop.as_ident());
        let subscribes =
            method.is_some_and(|method| SUBSCRIBING.split(' ').any(|known| method.sym == known));
        let word = method
            .map(|method| &method.sym)
            .or(callee.as_ident().map(|own| &own.sym));
        let delays = word.is_some_and(|word| word == "setTimeout" || word == "setInterval");
        self.references().called.extend(name);
        callee.visit_with(self);
        // What a wrapper such as `debounce(f)` returns leads to its arguments. After a string, as
        // in `defineProperty(o, "name", f)`, they go by that name too.
        let mut names = self.receivers.clone();
        for argument in arguments {
            let first = self.found.len();
            self.stored_as(names.clone(), |walk| argument.visit_with(walk));
            if matches!(*argument.expr.unwrap_parens(), Expr::Fn(_) | Expr::Arrow(_))
                && let Some(found) = self.found.get_mut(first)
            {
                found.function.is_subscriber = subscribes;
                found.function.is_delayed = delays;
            }
            names.truncate(4);
            names.extend(string_name(&argument.expr));
        }
    }

    fn method(&mut self, start: BytePos, name: Option<Reference>, function: &Function) {
        self.method_start = Some(start);
        self.stored_as(name, |walk| function.visit_with(walk));
    }

    /// Records a function, then walks its parameters and body by `walk`.
    fn function(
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
            stub: (!self.in_asm).then_some(stub),
            ..Default::default()
        };
        let known_as = self.receivers.clone();
        self.found.push(Found {
            function,
            scope: self.scopes.current,
            known_as,
            references: References::default(),
        });
        let outer = (
            self.inside.replace(self.found.len() - 1),
            replace(&mut self.in_asm, in_asm),
            self.declaring.take(),
        );
        self.stored_as(None, walk);
        (self.inside, self.in_asm, self.declaring) = outer;
        self.scopes.leave();
    }
}

impl Visit for Walk {
    fn visit_function(&mut self, node: &Function) {
        let start = self.method_start.take().unwrap_or(node.span.lo);
        let Some(body) = &node.body else { return };
        self.function(start, body.span, &body.stmts, false, |walk| {
            node.params
                .iter()
                .for_each(|parameter| walk.declare(&parameter.pat, true));
            body.stmts.visit_with(walk);
        });
    }

    fn visit_arrow_expr(&mut self, node: &ArrowExpr) {
        let statements = match &*node.body {
            ArrowFunctionBody::FunctionBody(body) => &body.stmts[..],
            ArrowFunctionBody::Expr(_) => &[],
        };
        let body = swc_common::Span::new(node.body.span().lo, node.span.hi);
        self.function(node.span.lo, body, statements, false, |walk| {
            node.params
                .iter()
                .for_each(|parameter| walk.declare(parameter, true));
            node.body.visit_with(walk);
        });
    }

    fn visit_constructor(&mut self, node: &Constructor) {
        let Some(body) = &node.body else { return };
        self.function(
            node.span.lo,
            body.span,
            &body.stmts,
            self.in_derived_class,
            |walk| {
                node.params
                    .iter()
                    .filter_map(|p| p.as_param())
                    .for_each(|parameter| walk.declare(&parameter.pat, true));
                body.stmts.visit_with(walk);
            },
        );
    }

    fn visit_fn_decl(&mut self, node: &FnDecl) {
        self.scopes.declare(&node.ident, true);
        self.stored_as([self.scopes.variable(&node.ident)], |walk| {
            node.function.visit_with(walk)
        });
    }

    fn visit_fn_expr(&mut self, node: &FnExpr) {
        self.in_block(|walk| {
            if let Some(ident) = &node.ident {
                walk.scopes.declare(ident, false);
            }
            node.function.visit_with(walk);
        });
    }

    fn visit_class_decl(&mut self, node: &ClassDecl) {
        self.scopes.declare(&node.ident, false);
        self.stored_as([self.scopes.variable(&node.ident)], |walk| {
            node.class.visit_with(walk)
        });
    }

    fn visit_class_expr(&mut self, node: &ClassExpr) {
        self.in_block(|walk| {
            if let Some(ident) = &node.ident {
                walk.scopes.declare(ident, false);
            }
            node.class.visit_with(walk);
        });
    }

    fn visit_class(&mut self, node: &Class) {
        node.super_class.visit_with(self);
        let outer = replace(&mut self.in_derived_class, node.super_class.is_some());
        for member in &node.body {
            match member {
                ClassMember::Method(method) => {
                    self.stored_as(None, |walk| method.key.visit_with(walk));
                    self.method(method.span.lo, key_name(&method.key), &method.function);
                }
                ClassMember::PrivateMethod(method) => self.method(
                    method.span.lo,
                    Some(private_name(&method.key)),
                    &method.function,
                ),
                ClassMember::ClassProp(field) => {
                    self.stored_as(key_name(&field.key), |walk| field.visit_with(walk))
                }
                ClassMember::PrivateProp(field) => {
                    self.stored_as([private_name(&field.key)], |walk| field.visit_with(walk))
                }
                other => other.visit_with(self),
            }
        }
        self.in_derived_class = outer;
    }

    fn visit_object_lit(&mut self, node: &ObjectLit) {
        // In a descriptor, as compilers write for classes, `value` and `get` go by the outer name.
        let pairs = || {
            node.props
                .iter()
                .filter_map(|prop| prop.as_prop()?.as_key_value())
        };
        let key = pairs().find(|pair| pair.key.as_ident().is_some_and(|key| key.sym == "key"));
        let described = key
            .and_then(|pair| string_name(&pair.value))
            .map_or(self.receivers.clone(), |name| vec![name]);
        for prop in &node.props {
            let (start, key, function) = match prop.as_prop().map(|prop| &**prop) {
                Some(Prop::Getter(getter)) => (getter.span.lo, &getter.key, &getter.function),
                Some(Prop::Setter(setter)) => (setter.span.lo, &setter.key, &setter.function),
                Some(Prop::Method(method)) => (
                    method.function.span.lo.min(method.key.span().lo),
                    &method.key,
                    &method.function,
                ),
                Some(Prop::KeyValue(pair)) => {
                    let describes = pair
                        .key
                        .as_ident()
                        .is_some_and(|key| matches!(&*key.sym, "value" | "get" | "set"));
                    let mut names = Vec::from_iter(key_name(&pair.key));
                    if describes {
                        names.extend_from_slice(&described);
                    }
                    self.stored_as(names, |walk| pair.visit_with(walk));
                    continue;
                }
                Some(Prop::Shorthand(ident)) => {
                    let name = Reference::Property(ident.sym.to_string());
                    self.stored_as([name], |walk| walk.visit_expr(&ident.clone().into()));
                    continue;
                }
                _ => {
                    self.stored_as(None, |walk| prop.visit_with(walk));
                    continue;
                }
            };
            self.stored_as(None, |walk| key.visit_with(walk));
            self.method(start, key_name(key), function);
        }
    }

    fn visit_var_decl(&mut self, node: &VarDecl) {
        for declarator in &node.decls {
            self.declare(&declarator.name, node.kind == VarDeclKind::Var);
            let name = declarator
                .name
                .as_ident()
                .map(|ident| self.scopes.variable(ident));
            self.stored_as(name, |walk| declarator.init.visit_with(walk));
        }
    }

    fn visit_binding_ident(&mut self, node: &BindingIdent) {
        if let Some(hoisted) = self.declaring {
            self.scopes.declare(node, hoisted);
        }
    }

    fn visit_object_pat_prop(&mut self, node: &ObjectPatProp) {
        let taken = match node {
            ObjectPatProp::KeyValue(pair) => pair.value.as_ident().zip(key_name(&pair.key)),
            ObjectPatProp::Assign(short) => {
                Some((&short.key, Reference::Property(short.key.sym.to_string())))
            }
            ObjectPatProp::Rest(_) => None,
        };
        self.aliases
            .extend(taken.map(|(ident, key)| (self.scopes.variable(ident), key)));
        node.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, node: &AssignExpr) {
        let mut names = take(&mut self.receivers);
        let outer = names.clone();
        names.truncate(4);
        match node.left.as_simple() {
            Some(SimpleAssignTarget::Ident(ident)) => names.push(self.scopes.variable(ident)),
            Some(SimpleAssignTarget::Member(member)) => names.extend(member_name(member)),
            _ => {}
        }
        node.left.visit_with(self);
        self.stored_as(names, |walk| node.right.visit_with(walk));
        self.receivers = outer;
    }

    fn visit_expr(&mut self, node: &Expr) {
        let declaring = self.declaring.take();
        if let Some(name) = matches!(
            node,
            Expr::Ident(_) | Expr::Member(_) | Expr::OptChain(_) | Expr::SuperProp(_)
        )
        .then(|| self.name_of(node))
        .flatten()
        {
            self.aliases.extend(
                self.receivers
                    .iter()
                    .map(|receiver| (receiver.clone(), name.clone())),
            );
            self.references().mentioned.push(name);
        }
        match node {
            // Methods are often chosen by name at run time, as in `el[open ? "show" : "hide"]()`.
            Expr::Lit(Lit::Str(text)) if text.value.len() <= 40 => {
                self.references().mentioned.extend(string_name(node))
            }
            // These may yield one of their parts; any other expression makes a new value.
            Expr::Fn(_)
            | Expr::Arrow(_)
            | Expr::Class(_)
            | Expr::Object(_)
            | Expr::Array(_)
            | Expr::Paren(_)
            | Expr::Seq(_)
            | Expr::Cond(_)
            | Expr::Assign(_)
            | Expr::Call(_)
            | Expr::New(_) => node.visit_children_with(self),
            Expr::Bin(binary) if binary.op.may_short_circuit() => node.visit_children_with(self),
            _ => self.stored_as(None, |walk| node.visit_children_with(walk)),
        }
        self.declaring = declaring;
    }

    fn visit_call_expr(&mut self, node: &CallExpr) {
        match &node.callee {
            Callee::Expr(callee) => self.call(callee, &node.args),
            _ => node.args.visit_with(self),
        }
    }

    fn visit_new_expr(&mut self, node: &NewExpr) {
        self.call(&node.callee, node.args.as_deref().unwrap_or_default());
    }

    fn visit_opt_call(&mut self, node: &OptCall) {
        self.call(&node.callee, &node.args);
    }

    fn visit_return_stmt(&mut self, node: &ReturnStmt) {
        // What a function returns is reached through that function's name.
        let names = self
            .inside
            .map(|index| self.found[index].known_as.clone())
            .unwrap_or_default();
        self.stored_as(names, |walk| node.arg.visit_with(walk));
    }

    fn visit_block_stmt(&mut self, node: &BlockStmt) {
        self.in_block(|walk| node.visit_children_with(walk));
    }

    fn visit_stmt(&mut self, node: &Stmt) {
        match node {
            Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::Switch(_) => {
                self.in_block(|walk| node.visit_children_with(walk))
            }
            _ => node.visit_children_with(self),
        }
    }

    fn visit_catch_clause(&mut self, node: &CatchClause) {
        self.in_block(|walk| {
            if let Some(parameter) = &node.param {
                walk.declare(parameter, false);
            }
            node.body.visit_with(walk);
        });
    }

    fn visit_import_specifier(&mut self, node: &ImportSpecifier) {
        let imported = match node {
            ImportSpecifier::Named(ImportNamedSpecifier {
                imported: Some(name),
                ..
            }) => exported_name(name),
            ImportSpecifier::Default(_) => Reference::Property("default".into()),
            _ => Reference::Property(node.local().sym.to_string()),
        };
        self.scopes.declare(node.local(), true);
        self.aliases
            .push((self.scopes.variable(node.local()), imported));
    }

    fn visit_export_named_specifier(&mut self, node: &ExportNamedSpecifier) {
        let public = exported_name(node.exported.as_ref().unwrap_or(&node.orig));
        self.aliases.push((
            public,
            Reference::Variable(self.scopes.current, node.orig.atom().to_string()),
        ));
    }

    fn visit_module_decl(&mut self, node: &ModuleDecl) {
        let exported: Vec<&Ident> = match node.as_export_decl().map(|export| &export.decl) {
            Some(Decl::Fn(function)) => vec![&function.ident],
            Some(Decl::Class(class)) => vec![&class.ident],
            Some(Decl::Var(vars)) => vars
                .decls
                .iter()
                .filter_map(|var| Some(&var.name.as_ident()?.id))
                .collect(),
            _ => Vec::new(),
        };
        for ident in exported {
            self.aliases.push((
                Reference::Property(ident.sym.to_string()),
                self.scopes.variable(ident),
            ));
        }
        let is_default = node.is_export_default_decl() || node.is_export_default_expr();
        self.stored_as(
            is_default.then(|| Reference::Property("default".into())),
            |walk| node.visit_children_with(walk),
        );
    }
}
