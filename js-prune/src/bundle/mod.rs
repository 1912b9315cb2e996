//! Recognises the modules in a bundle, so that an import leads to the export that it means.

pub(crate) mod shapes;
