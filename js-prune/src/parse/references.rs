//! What expressions and keys are called, in the terms of [`Reference`].

use swc_ecma_ast::{Expr, MemberExpr, MemberProp, PrivateName, PropName, Stmt};

use crate::bundle::shapes::as_load;
use crate::parse::scopes::{Reference, Scopes};

pub(crate) fn string_of(expr: &Expr) -> Option<&str> {
    expr.as_lit()?.as_str()?.value.as_str()
}

pub(crate) fn key_text(key: &PropName) -> Option<&str> {
    match key {
        PropName::Ident(name) => Some(&name.sym),
        PropName::Str(name) => name.value.as_str(),
        _ => None,
    }
}

pub(crate) fn key_name(key: &PropName) -> Option<Reference> {
    key_text(key).map(|text| Reference::Property(text.into()))
}

pub(crate) fn private_name(name: &PrivateName) -> Reference {
    Reference::Property(format!("#{}", name.name))
}

/// The property `name` of `object`, or of anything if the object is not known.
pub(crate) fn property_of(object: Option<Reference>, name: &str) -> Reference {
    match object {
        Some(object) => object.member(name),
        None => Reference::Property(name.into()),
    }
}

impl Scopes {
    /// `expr` as something whose properties may be a module's exports.
    pub fn possible_module(&self, expr: &Expr) -> Option<Reference> {
        match expr.unwrap_parens() {
            Expr::Ident(ident) => Some(self.variable(ident)),
            Expr::Member(member) if member.prop.is_ident_with("exports") => {
                Some(self.variable(member.obj.as_ident()?).member("exports"))
            }
            other => self.load(other),
        }
    }

    /// The module that `expr` may load.
    pub fn load(&self, expr: &Expr) -> Option<Reference> {
        let load = as_load(expr)?;
        let through = Box::new(self.variable(load.through));
        Some(Reference::Loaded(through, load.parameter, load.id))
    }

    pub fn member_name(&self, member: &MemberExpr) -> Option<Reference> {
        let name = match &member.prop {
            MemberProp::Ident(name) => &name.sym,
            MemberProp::PrivateName(name) => return Some(private_name(name)),
            MemberProp::Computed(key) => string_of(&key.expr)?,
        };
        Some(property_of(self.possible_module(&member.obj), name))
    }

    /// The name of what `expr` stands for, seeing through `(0, a.b)`, `f.call` and `f.bind`.
    pub fn name_of(&self, expr: &Expr) -> Option<Reference> {
        let member = match expr.unwrap_seqs_and_parens() {
            Expr::Ident(ident) => return Some(self.variable(ident)),
            Expr::SuperProp(member) => {
                return Some(Reference::Property(member.prop.as_ident()?.sym.to_string()));
            }
            Expr::Member(member) => member,
            Expr::OptChain(chain) => chain.base.as_member()?,
            other => return self.load(other),
        };
        let forwards = ["call", "apply", "bind"]
            .iter()
            .any(|name| member.prop.is_ident_with(name));
        if forwards {
            self.name_of(&member.obj)
        } else {
            self.member_name(member)
        }
    }
}

pub(crate) fn has_directive(statements: &[Stmt], directive: &str) -> bool {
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
