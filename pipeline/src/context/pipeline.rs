//! The entry to all commands, with the settings that [`Options`](crate::Options) has no field for.

use std::path::{Path, PathBuf};

use leanwarc_archive::{Mirror, Store};
use leanwarc_crawler::Effort;

/// Runs commands. Each of its methods is one, and they keep to the settings that it was given.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    max_unpacked: Option<u64>,
    mirrors: Vec<Mirror>,
    effort: Effort,
    known_functions: Option<PathBuf>,
    pywb: Option<PathBuf>,
}

impl Pipeline {
    /// Sets how many bytes an input may unpack to, beyond 200 times its size. By default that is 1
    /// GiB.
    #[must_use]
    pub fn with_max_unpacked(self, bytes: u64) -> Self {
        Self {
            max_unpacked: Some(bytes),
            ..self
        }
    }

    /// Sets the mirrored sites that a run on archives, and a conversion, read beside their files.
    #[must_use]
    pub fn with_mirrors(self, mirrors: Vec<Mirror>) -> Self {
        Self { mirrors, ..self }
    }

    /// Sets the budget for exploring and verifying a page.
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Sets a file that tells which functions of libraries earlier runs have needed. A run that
    /// prunes keeps those, and adds what it finds. The file is created if it is absent.
    #[must_use]
    pub fn with_known_functions(self, file: PathBuf) -> Self {
        Self {
            known_functions: Some(file),
            ..self
        }
    }

    /// Sets pywb's `wayback` program. A run that prunes and verifies then also uses each page in
    /// that, and keeps the functions that run there.
    #[must_use]
    pub fn with_pywb(self, program: PathBuf) -> Self {
        Self {
            pywb: Some(program),
            ..self
        }
    }

    pub(crate) fn pywb(&self) -> Option<&Path> {
        self.pywb.as_deref()
    }

    pub(crate) fn effort(&self) -> Effort {
        self.effort
    }

    pub(crate) fn known_functions(&self) -> Option<&Path> {
        self.known_functions.as_deref()
    }

    pub(crate) fn mirrors(&self) -> &[Mirror] {
        &self.mirrors
    }

    /// Gives `store` these limits.
    pub fn limit(&self, store: Store) -> Store {
        match self.max_unpacked {
            Some(bytes) => store.with_max_unpacked(bytes),
            None => store,
        }
    }
}
