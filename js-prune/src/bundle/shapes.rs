//! The shapes in which bundlers write modules.
//!
//! Rollup, Vite and esbuild join modules in one scope and link their chunks as ES modules, so they
//! need nothing here. webpack and Turbopack wrap each module in a function, its *factory*:
//!
//! ```text
//! webpack     {123: (module, exports, load) => { load.d(exports, {Ab: () => f}); load(45).Cd() }}
//! Turbopack   [script, 123, context => { context.s(["Ab", () => f]); context.i(45).Cd() }]
//! ```
//!
//! Other code can have these shapes too. That does little harm: the use of an export that no module
//! has counts as the use of any property of that name.

use serde::{Deserialize, Serialize};
use swc_ecma_ast::{
    ArrayLit, Callee, Expr, ExprOrSpread, Lit, ObjectLit, Pat, Prop, PropName, PropOrSpread,
};

/// How code refers to a module.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum ModuleId {
    /// The number or the path that a bundler has given it.
    Bundled(String),
    /// An ES module, by the last part of its URL.
    File(String),
    /// The ES module that is this script.
    Own,
}

/// What a parameter of a factory holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parameter {
    /// The object whose `exports` is the module's value. For Turbopack it also has the methods that
    /// load and export.
    Module,
    Exports,
    /// webpack's function that loads a module.
    Loader,
}

const WEBPACK: [Parameter; 3] = [Parameter::Module, Parameter::Exports, Parameter::Loader];
const TURBOPACK: [Parameter; 3] = [Parameter::Module, Parameter::Module, Parameter::Exports];

/// A function that may be a module.
#[derive(Clone)]
pub(crate) struct Factory {
    pub id: ModuleId,
    pub parameters: [Parameter; 3],
}

fn literal_id(expr: &Expr) -> Option<ModuleId> {
    match expr.as_lit()? {
        Lit::Num(number) => Some(ModuleId::Bundled(number.value.to_string())),
        Lit::Str(text) => Some(ModuleId::Bundled(text.value.as_str()?.into())),
        _ => None,
    }
}

fn has_factory_parameters<'a>(mut parameters: impl ExactSizeIterator<Item = &'a Pat>) -> bool {
    parameters.len() <= WEBPACK.len() && parameters.all(Pat::is_ident)
}

fn may_be_factory(expr: &Expr) -> bool {
    match expr.unwrap_parens() {
        Expr::Fn(own) => has_factory_parameters(own.function.params.iter().map(|one| &one.pat)),
        Expr::Arrow(arrow) => has_factory_parameters(arrow.params.iter()),
        _ => false,
    }
}

fn key_of_factory(prop: &PropOrSpread) -> Option<&PropName> {
    match &**prop.as_prop()? {
        Prop::KeyValue(pair) if may_be_factory(&pair.value) => Some(&pair.key),
        Prop::Method(method) => {
            let parameters = method.function.params.iter().map(|one| &one.pat);
            has_factory_parameters(parameters).then_some(&method.key)
        }
        _ => None,
    }
}

/// The factory that each property is, if the object is a table of modules: all its values are
/// functions, and a key is a number or in quotes.
pub(crate) fn factories_in_object(object: &ObjectLit) -> Option<Vec<Factory>> {
    let keys: Vec<_> = object
        .props
        .iter()
        .map(key_of_factory)
        .collect::<Option<_>>()?;
    if keys.iter().all(|key| key.is_ident()) {
        return None;
    }
    let factories = keys.into_iter().map(|key| {
        let id = match key {
            PropName::Num(number) => number.value.to_string(),
            PropName::Str(text) => text.value.as_str()?.into(),
            PropName::Ident(name) => name.sym.to_string(),
            _ => return None,
        };
        let is_of_turbopack = id.starts_with("[project]");
        Some(Factory {
            id: ModuleId::Bundled(id),
            parameters: if is_of_turbopack { TURBOPACK } else { WEBPACK },
        })
    });
    factories.collect()
}

/// For each element of an array, the factory that it may be. webpack lists nothing but factories,
/// each at the index of its module. Turbopack writes the ID before each.
pub(crate) fn factories_in_array(array: &ArrayLit) -> Vec<Option<Factory>> {
    let element = |at: usize| Some(&*array.elems.get(at)?.as_ref()?.expr);
    let places = 0..array.elems.len();
    let is_of_webpack = places.clone().filter_map(element).all(may_be_factory)
        && places.clone().filter_map(element).any(has_loader);
    let factory = |at: usize| {
        if !may_be_factory(element(at)?) {
            return None;
        }
        if is_of_webpack {
            return Some(Factory {
                id: ModuleId::Bundled(at.to_string()),
                parameters: WEBPACK,
            });
        }
        let id = element(at.checked_sub(1).filter(|before| *before > 0)?)?;
        Some(Factory {
            id: literal_id(id).filter(|_| matches!(id, Expr::Lit(Lit::Num(_))))?,
            parameters: TURBOPACK,
        })
    };
    places.map(factory).collect()
}

fn has_loader(factory: &Expr) -> bool {
    match factory.unwrap_parens() {
        Expr::Fn(own) => own.function.params.len() == WEBPACK.len(),
        Expr::Arrow(arrow) => arrow.params.len() == WEBPACK.len(),
        _ => false,
    }
}

/// A call that loads a module, provided that `through` is that kind of parameter of a factory.
pub(crate) struct Load<'a> {
    pub through: &'a swc_ecma_ast::Ident,
    pub parameter: Parameter,
    pub id: ModuleId,
}

/// Recognises `load(1)`, `load.bind(load, 1)` and `load.t.bind(load, 1, 23)` of webpack, and
/// `context.i(1)` and its kin of Turbopack.
pub(crate) fn as_load(expr: &Expr) -> Option<Load<'_>> {
    let call = expr.as_call()?;
    let Callee::Expr(callee) = &call.callee else {
        return None;
    };
    let argument = |at: usize| Some(&*call.args.get(at)?.expr);
    let (through, parameter, id) = match &**callee {
        Expr::Ident(through) if call.args.len() == 1 => (through, Parameter::Loader, argument(0)?),
        Expr::Member(member) => match &*member.prop.as_ident()?.sym {
            "bind" => (argument(0)?.as_ident()?, Parameter::Loader, argument(1)?),
            "i" | "r" | "A" => (member.obj.as_ident()?, Parameter::Module, argument(0)?),
            _ => return None,
        },
        _ => return None,
    };
    Some(Load {
        through,
        parameter,
        id: literal_id(id)?,
    })
}

/// Turbopack's `context.s(exports, id)`. It joins modules in one factory, and then gives the ID.
pub(crate) struct ExportList<'a> {
    pub context: &'a swc_ecma_ast::Ident,
    pub id: Option<ModuleId>,
    /// Each name is followed by its getter, or by 0 and its value.
    pub entries: &'a [Option<ExprOrSpread>],
}

pub(crate) fn as_export_list<'a>(
    callee: &'a Expr,
    arguments: &'a [ExprOrSpread],
) -> Option<ExportList<'a>> {
    let member = callee
        .as_member()
        .filter(|member| member.prop.is_ident_with("s"))?;
    let id = match arguments {
        [_] => None,
        [_, id] => Some(literal_id(&id.expr)?),
        _ => return None,
    };
    Some(ExportList {
        context: member.obj.as_ident()?,
        id,
        entries: &arguments[0].expr.as_array()?.elems,
    })
}

/// The ES module that a specifier or a URL names. Builds put a hash in each file's name, so that
/// is enough, and it spares us import maps and redirects.
pub(crate) fn file_id(specifier: &str) -> ModuleId {
    let path = specifier.split(['?', '#']).next().unwrap_or_default();
    ModuleId::File(path.rsplit('/').next().unwrap_or_default().into())
}
