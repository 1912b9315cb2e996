//! The part of the walk that ties imports and exports to their values, in bundles and ES modules.

use swc_ecma_ast::{
    Decl, ExportSpecifier, Ident, ImportDecl, ImportSpecifier, ModuleDecl, ModuleExportName,
    NamedExport, Str,
};
use swc_ecma_visit::VisitWith;

use crate::bundle::shapes::{ExportList, Factory, ModuleId, file_id};
use crate::parse::outline::Role;
use crate::parse::references::string_of;
use crate::parse::scopes::Reference;
use crate::parse::walk::Walk;

fn own_export(name: &str) -> Reference {
    Reference::Module(ModuleId::Own).member(name)
}

fn imported(source: &Str) -> Reference {
    Reference::Module(file_id(source.value.as_str().unwrap_or_default()))
}

impl Walk {
    pub fn export_list(&mut self, list: ExportList) {
        let module = match list.id {
            Some(id) => Reference::Module(id),
            None => self.scopes.variable(list.context).member("exports"),
        };
        let mut name = None;
        for entry in list.entries.iter().flatten() {
            if let Some(text) = string_of(&entry.expr) {
                name = Some(module.clone().member(text));
            } else if let Some(value) = entry.expr.as_ident() {
                // Exporting a variable is no use of it.
                let value = self.scopes.variable(value);
                self.found.aliases.extend(name.clone().zip(Some(value)));
            } else {
                self.stored_as(name.clone(), Role::Member, |walk| entry.visit_with(walk));
            }
        }
    }

    pub fn module(&mut self, factory: Factory, walk: impl FnOnce(&mut Self)) {
        let name = Reference::Module(factory.id.clone());
        self.factory = Some(factory);
        self.stored_as([name], Role::Module, walk);
    }

    pub fn import(&mut self, node: &ImportDecl) {
        let module = imported(&node.src);
        for specifier in &node.specifiers {
            let value = match specifier {
                ImportSpecifier::Named(named) => {
                    let name = named.imported.as_ref().map(ModuleExportName::atom);
                    module
                        .clone()
                        .member(name.map_or(named.local.sym.to_string(), |name| name.to_string()))
                }
                ImportSpecifier::Default(_) => module.clone().member("default"),
                ImportSpecifier::Namespace(_) => module.clone(),
            };
            self.scopes.declare(specifier.local(), true);
            self.found
                .aliases
                .push((self.scopes.variable(specifier.local()), value));
        }
    }

    pub fn named_export(&mut self, node: &NamedExport) {
        for specifier in node.specifiers.iter().filter_map(ExportSpecifier::as_named) {
            let name = specifier.orig.atom().to_string();
            let value = match &node.src {
                Some(source) => imported(source).member(name),
                None => Reference::Variable(self.scopes.current, name),
            };
            let public = specifier.exported.as_ref().unwrap_or(&specifier.orig);
            self.found.aliases.push((own_export(&public.atom()), value));
        }
    }

    pub fn export(&mut self, node: &ModuleDecl) {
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
            let variable = self.scopes.variable(ident);
            self.found.aliases.push((own_export(&ident.sym), variable));
        }
        let is_default = node.is_export_default_decl() || node.is_export_default_expr();
        let name = is_default.then(|| own_export("default"));
        self.stored_as(name, Role::Variable, |walk| node.visit_children_with(walk));
    }
}
