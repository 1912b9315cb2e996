//! Guesses from the code around a function or a statement how likely it is to run.

use swc_ecma_ast::{Expr, MethodKind, Stmt};

use crate::parse::outline::{Place, Role};

/// The methods by which libraries and promises take a function to call when something happens.
const SUBSCRIBING: &str = "on one once bind live delegate listen listenTo subscribe addListener addEventListener $on $watch \
    then catch finally done fail always";

/// `onClick` and `onload` hold handlers, and so do the options by which a request reports its end.
pub(crate) fn role_of_property(name: Option<&str>) -> Role {
    let event = name.and_then(|name| name.strip_prefix("on"));
    let is_outcome = matches!(name, Some("success" | "error" | "complete" | "callback"));
    if is_outcome || event.is_some_and(|event| event.len() > 2) {
        Role::Handler
    } else {
        Role::Member
    }
}

pub(crate) fn role_of_method(kind: MethodKind) -> Role {
    match kind {
        MethodKind::Method => Role::Member,
        MethodKind::Getter | MethodKind::Setter => Role::Accessor,
    }
}

pub(crate) fn role_of_arguments(callee: &Expr) -> Role {
    let method = callee.as_member().and_then(|member| member.prop.as_ident());
    let method = method.map(|method| &*method.sym);
    match method.or(callee.as_ident().map(|own| &*own.sym)) {
        Some("setTimeout" | "setInterval") => Role::Timer,
        _ if SUBSCRIBING.split(' ').any(|known| method == Some(known)) => Role::Handler,
        _ => Role::Value,
    }
}

pub(crate) fn place_of_branch(branch: &Stmt) -> Place {
    match branch {
        Stmt::Block(block) if block.stmts.last().is_some_and(Stmt::is_throw) => Place::Failure,
        Stmt::Throw(_) => Place::Failure,
        _ => Place::Branch,
    }
}
