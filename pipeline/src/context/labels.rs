//! What the files of an archive are called, and what they say of themselves.

use leanwarc_archive::PackageLabel;

/// The names and the descriptions of a run's files.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    prefix: Option<String>,
    pub(crate) info: Vec<(String, String)>,
    pub(crate) package: PackageLabel,
}

impl Labels {
    /// Sets what the name of each WARC file starts with, in place of `leanwarc`.
    #[must_use]
    pub fn with_prefix(self, prefix: String) -> Self {
        Self {
            prefix: Some(prefix),
            ..self
        }
    }

    /// Sets further fields for each `warcinfo` record, as names and values.
    #[must_use]
    pub fn with_info(self, info: Vec<(String, String)>) -> Self {
        Self { info, ..self }
    }

    /// Sets the title and the description of the WACZ.
    #[must_use]
    pub fn with_package(self, package: PackageLabel) -> Self {
        Self { package, ..self }
    }

    pub(crate) fn prefix(&self) -> &str {
        self.prefix.as_deref().unwrap_or("leanwarc")
    }
}
