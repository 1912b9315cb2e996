//! The entry to all commands, with the settings that [`Options`](crate::Options) has no field for.

use leanwarc_archive::{Mirror, Store};

/// Runs commands. Each of its methods is one, and they keep to the settings that it was given.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    max_unpacked: Option<u64>,
    mirrors: Vec<Mirror>,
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
