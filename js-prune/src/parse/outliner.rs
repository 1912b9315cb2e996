//! Walks swc's tree into an [`Outline`]. Its spans are still offsets in the text.
//!
//! The spans decide what is cut and must be exact. The names only decide what is kept beyond the
//! code that ran, so they may be approximate.

use std::mem::replace;

use swc_common::{BytePos, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::bundle::shapes::{as_export_list, factories_in_array, factories_in_object};
use crate::parse::outline::{Goal, Outline, Place, Role, Usage};
use crate::parse::references::{key_name, key_text, private_name, property_of, string_of};
use crate::parse::roles::{place_of_branch, role_of_arguments, role_of_method, role_of_property};
use crate::parse::scopes::Reference;
use crate::parse::walk::Walk;

pub(crate) fn outline(program: &Program, goal: Goal) -> Outline {
    let mut walk = Walk::default();
    if goal == Goal::Module {
        walk.scopes.enter(true);
    }
    program.visit_with(&mut walk);
    walk.found.resolve(walk.scopes, goal)
}

fn start_of(method: &MethodProp) -> BytePos {
    method.function.span.lo.min(method.key.span().lo)
}

impl Walk {
    fn call(&mut self, callee: &Expr, arguments: &[ExprOrSpread]) {
        if let Some(name) = self.scopes.name_of(callee) {
            self.note(name, Usage::Call);
        }
        // What a function returns is reached through its name, so the result leads to the callee.
        self.stored_as(self.receivers.clone(), Role::Value, |walk| {
            callee.visit_with(walk)
        });
        if let Some(list) = as_export_list(callee, arguments) {
            return self.export_list(list);
        }
        // What a wrapper such as `debounce(f)` returns leads to its arguments. After a string, as
        // in `defineProperty(o, "name", f)`, they go by that name too.
        let role = role_of_arguments(callee);
        let mut names = self.receivers.clone();
        let mut first = None;
        for (at, argument) in arguments.iter().enumerate() {
            self.owner = first
                .clone()
                .filter(|_| at == 1 && argument.expr.is_object());
            self.stored_as(names.clone(), role, |walk| argument.visit_with(walk));
            names.truncate(4);
            names.extend(string_of(&argument.expr).map(|name| property_of(first.clone(), name)));
            if at == 0 {
                first = self.scopes.possible_module(&argument.expr);
            }
        }
    }

    fn property(&mut self, prop: &Prop, owner: Option<&Reference>, described: &[Reference]) {
        let named = |key: Option<&str>| {
            let mut names = Vec::from_iter(key.map(|key| property_of(owner.cloned(), key)));
            if matches!(key, Some("value" | "get" | "set")) {
                names.extend_from_slice(described);
            }
            (names, role_of_property(key))
        };
        let (start, key, function) = match prop {
            Prop::Getter(getter) => (getter.span.lo, &getter.key, &getter.function),
            Prop::Setter(setter) => (setter.span.lo, &setter.key, &setter.function),
            Prop::Method(method) => (start_of(method), &method.key, &method.function),
            Prop::KeyValue(pair) => {
                self.unnamed(&pair.key);
                let (names, role) = named(key_text(&pair.key));
                return self.stored_as(names, role, |walk| pair.value.visit_with(walk));
            }
            Prop::Shorthand(ident) => {
                let (names, role) = named(Some(&ident.sym));
                return self.stored_as(names, role, |walk| walk.visit_expr(&ident.clone().into()));
            }
            Prop::Assign(_) => return self.unnamed(prop),
        };
        self.unnamed(key);
        let (names, role) = named(key_text(key));
        let is_accessor = role == Role::Member && !prop.is_method();
        let role = if is_accessor { Role::Accessor } else { role };
        self.method(start, names, role, function);
    }
}

impl Visit for Walk {
    fn visit_function(&mut self, node: &Function) {
        let start = self.method_start.take().unwrap_or(node.span.lo);
        let Some(body) = &node.body else { return };
        self.function(start, body.span, &body.stmts, false, |walk| {
            walk.parameters(node.params.iter().map(|parameter| &parameter.pat));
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
            walk.parameters(node.params.iter());
            match &*node.body {
                ArrowFunctionBody::Expr(value) => walk.returned(value),
                block => block.visit_with(walk),
            }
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
                let parameters = node.params.iter().filter_map(|one| one.as_param());
                walk.parameters(parameters.map(|parameter| &parameter.pat));
                body.stmts.visit_with(walk);
            },
        );
    }

    fn visit_fn_decl(&mut self, node: &FnDecl) {
        self.scopes.declare(&node.ident, true);
        self.stored_as(
            [self.scopes.variable(&node.ident)],
            Role::Variable,
            |walk| node.function.visit_with(walk),
        );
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
        self.stored_as(
            [self.scopes.variable(&node.ident)],
            Role::Variable,
            |walk| node.class.visit_with(walk),
        );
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
        self.stored_as(self.receivers.clone(), Role::Value, |walk| {
            node.super_class.visit_with(walk)
        });
        let outer = replace(&mut self.in_derived_class, node.super_class.is_some());
        let outer_class = self.class.replace(node.span.lo.0);
        for member in &node.body {
            match member {
                ClassMember::Method(method) => {
                    self.unnamed(&method.key);
                    let names = Vec::from_iter(key_name(&method.key));
                    self.method(
                        method.span.lo,
                        names,
                        role_of_method(method.kind),
                        &method.function,
                    );
                }
                ClassMember::PrivateMethod(method) => {
                    let names = vec![private_name(&method.key)];
                    self.method(
                        method.span.lo,
                        names,
                        role_of_method(method.kind),
                        &method.function,
                    );
                }
                ClassMember::ClassProp(field) => {
                    self.stored_as(key_name(&field.key), Role::Member, |walk| {
                        field.visit_with(walk)
                    })
                }
                ClassMember::PrivateProp(field) => {
                    self.stored_as([private_name(&field.key)], Role::Member, |walk| {
                        field.visit_with(walk)
                    })
                }
                other => other.visit_with(self),
            }
        }
        (self.in_derived_class, self.class) = (outer, outer_class);
    }

    fn visit_object_lit(&mut self, node: &ObjectLit) {
        // The properties of `module.exports = {...}` are exports too.
        let stored = self
            .receivers
            .last()
            .filter(|name| matches!(name, Reference::Member(_, name) if name == "exports"));
        let owner = stored.cloned().or(self.owner.take());
        // In a descriptor, as compilers write for classes, `value` and `get` go by the outer name.
        let mut pairs = node
            .props
            .iter()
            .filter_map(|prop| prop.as_prop()?.as_key_value());
        let key = pairs.find(|pair| pair.key.as_ident().is_some_and(|key| key.sym == "key"));
        let described = match key.and_then(|pair| string_of(&pair.value)) {
            Some(name) => vec![Reference::Property(name.into())],
            None => self.receivers.clone(),
        };
        let mut factories = factories_in_object(node).into_iter().flatten();
        for prop in &node.props {
            let Some(prop) = prop.as_prop() else {
                self.unnamed(prop);
                continue;
            };
            let first = self.found.functions.len();
            self.factory = factories.next();
            let module = self.factory.as_ref().map(|factory| factory.id.clone());
            self.property(prop, owner.as_ref(), &described);
            if let (Some(module), Some(found)) = (module, self.found.functions.get_mut(first)) {
                found.known_as.push(Reference::Module(module));
                found.function.role = Role::Module;
            }
        }
    }

    fn visit_array_lit(&mut self, node: &ArrayLit) {
        for (element, factory) in node.elems.iter().zip(factories_in_array(node)) {
            match factory {
                Some(factory) => self.module(factory, |walk| element.visit_with(walk)),
                None => element.visit_with(self),
            }
        }
    }

    fn visit_var_decl(&mut self, node: &VarDecl) {
        for declarator in &node.decls {
            self.declare(&declarator.name, node.kind == VarDeclKind::Var);
            let name = declarator
                .name
                .as_ident()
                .map(|ident| self.scopes.variable(ident));
            self.stored_as(name, Role::Variable, |walk| {
                declarator.init.visit_with(walk)
            });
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
        self.found
            .aliases
            .extend(taken.map(|(ident, key)| (self.scopes.variable(ident), key)));
        node.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, node: &AssignExpr) {
        let mut names = self.receivers.clone();
        names.truncate(4);
        let mut role = Role::Variable;
        match node.left.as_simple() {
            Some(SimpleAssignTarget::Ident(ident)) => names.push(self.scopes.variable(ident)),
            Some(SimpleAssignTarget::Member(member)) => {
                names.extend(self.scopes.member_name(member));
                role = role_of_property(member.prop.as_ident().map(|name| &*name.sym));
            }
            _ => {}
        }
        self.unnamed(&node.left);
        self.stored_as(names, role, |walk| node.right.visit_with(walk));
    }

    fn visit_expr(&mut self, node: &Expr) {
        let declaring = self.declaring.take();
        let is_wrapper = matches!(node, Expr::Paren(_) | Expr::Seq(_));
        if !is_wrapper && let Some(name) = self.scopes.name_of(node) {
            let receivers = self.receivers.iter().cloned();
            self.found
                .aliases
                .extend(receivers.map(|receiver| (receiver, name.clone())));
            self.note(name, Usage::Mention);
        }
        match node {
            Expr::Lit(Lit::Str(text)) => {
                if let Some(name) = text.value.as_str().filter(|name| name.len() <= 40) {
                    self.note(Reference::Property(name.into()), Usage::Text);
                }
            }
            Expr::Cond(choice) => {
                self.unnamed(&choice.test);
                self.at_place(Place::Branch, &choice.cons);
                self.at_place(Place::Branch, &choice.alt);
            }
            Expr::Seq(sequence) => {
                if let Some((last, earlier)) = sequence.exprs.split_last() {
                    earlier.iter().for_each(|expr| self.unnamed(expr));
                    last.visit_with(self);
                }
            }
            // These may yield one of their parts; any other expression makes a new value.
            Expr::Fn(_)
            | Expr::Arrow(_)
            | Expr::Class(_)
            | Expr::Object(_)
            | Expr::Array(_)
            | Expr::Paren(_)
            | Expr::Assign(_)
            | Expr::Call(_)
            | Expr::New(_) => node.visit_children_with(self),
            Expr::Bin(binary) if binary.op.may_short_circuit() => {
                binary.left.visit_with(self);
                self.at_place(Place::Branch, &binary.right);
            }
            _ => self.stored_as(None, Role::Value, |walk| node.visit_children_with(walk)),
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
        self.returned(&node.arg);
    }

    fn visit_if_stmt(&mut self, node: &IfStmt) {
        node.test.visit_with(self);
        for branch in [Some(&node.cons), node.alt.as_ref()].into_iter().flatten() {
            self.at_place(place_of_branch(branch), branch);
        }
    }

    fn visit_switch_case(&mut self, node: &SwitchCase) {
        node.test.visit_with(self);
        self.at_place(Place::Branch, &node.cons);
    }

    fn visit_throw_stmt(&mut self, node: &ThrowStmt) {
        self.at_place(Place::Failure, &node.arg);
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
            walk.at_place(Place::Failure, &node.body);
        });
    }

    fn visit_module_decl(&mut self, node: &ModuleDecl) {
        match node {
            ModuleDecl::Import(import) => self.import(import),
            ModuleDecl::ExportNamed(export) => self.named_export(export),
            other => self.export(other),
        }
    }
}
