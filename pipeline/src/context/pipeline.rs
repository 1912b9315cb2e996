//! The entry to all commands, with the limits that they keep to.

use leanwarc_archive::Store;

/// Runs commands. Each of its methods is one, and they keep to the limits that it was given.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    max_unpacked: Option<u64>,
}

impl Pipeline {
    /// Sets how many bytes an input may unpack to, beyond 200 times its size. By default that is 1 GiB.
    #[must_use]
    pub fn with_max_unpacked(self, bytes: u64) -> Self {
        Self { max_unpacked: Some(bytes) }
    }

    /// Gives `store` these limits.
    pub fn limit(&self, store: Store) -> Store {
        match self.max_unpacked {
            Some(bytes) => store.with_max_unpacked(bytes),
            None => store,
        }
    }
}
