//! What must hold of our parsers for any input. `tests/seeded.rs` tries that on mangled samples,
//! and `make fuzz` with libFuzzer.

#![allow(clippy::unwrap_used)]

mod archives;
mod store;
mod texts;

pub use archives::{HAR, HTTP, INDEX, STATE, WACZ, WARC};
pub use store::STORE;
pub use texts::{LISTS, MARKUP, SCRIPT, URLS};

/// One family of parsers.
pub struct Property {
    /// The name of its fuzz target.
    pub name: &'static str,
    /// Valid inputs to start from.
    pub samples: fn() -> Vec<Vec<u8>>,
    /// Panics if the property does not hold for an input. Tells whether the parsers took the input,
    /// since the property says little of one that they refuse.
    pub check: fn(&[u8]) -> bool,
}

/// All of them.
pub const ALL: [Property; 11] = [
    WARC, HAR, WACZ, HTTP, INDEX, STATE, STORE, LISTS, MARKUP, URLS, SCRIPT,
];

/// A folder for one input.
struct Scratch {
    dir: tempfile::TempDir,
    store: leanwarc_archive::Store,
}

impl Scratch {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        Self {
            store: leanwarc_archive::Store::create(dir.path().join("store")).unwrap(),
            dir,
        }
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.dir.path().join(name)
    }

    fn file(&self, name: &str, bytes: &[u8]) -> std::path::PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }
}
