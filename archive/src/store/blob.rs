//! The name of a body.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::store::digest::Digest;

/// A body in a [`Store`](crate::Store).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Blob {
    /// The digest of its bytes.
    pub digest: Digest,
    /// Its length in bytes.
    pub len: u64,
}

impl Default for Blob {
    fn default() -> Self {
        Self::of(b"")
    }
}

impl Blob {
    /// The name that `bytes` have in any store.
    pub fn of(bytes: &[u8]) -> Self {
        Self {
            digest: Digest::of(bytes),
            len: bytes.len() as u64,
        }
    }
}
