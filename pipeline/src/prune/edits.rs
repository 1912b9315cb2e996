//! The cuts of a run, by the bodies that they apply to.

use std::collections::{HashMap, HashSet};
use std::io;

use leanwarc_archive::{Blob, Record, Saved, Store};
use leanwarc_determinism::canonical;
use leanwarc_js_prune::{Cut, apply};

/// The cuts in a body.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub cuts: Saved<Vec<Cut>>,
    /// How many of them are of functions or of other declarations.
    pub functions: usize,
    /// What they leave.
    pub body: Blob,
}

impl Edit {
    pub fn new(bytes: &[u8], cuts: Vec<Cut>, functions: usize, store: &Store) -> io::Result<Self> {
        Ok(Self {
            cuts: store.save(&cuts)?,
            functions,
            body: store.put(&apply(bytes, &cuts))?,
        })
    }
}

/// The cuts of a run.
#[derive(Default)]
pub(crate) struct Edits {
    /// By the original body.
    pub by_body: HashMap<Blob, Edit>,
    /// The [canonical] URLs that pages have loaded scripts and documents from.
    pub code_urls: HashSet<String>,
}

impl Edits {
    /// Whether a page runs `record` as a script or shows it. A download with the same bytes is
    /// neither.
    pub fn is_code(&self, record: &Record) -> bool {
        (record.is("response") || record.is("resource"))
            && record
                .url()
                .is_some_and(|url| self.code_urls.contains(&canonical(&url)))
    }

    pub fn of(&self, record: &Record) -> Option<&Edit> {
        let edit = self.by_body.get(&record.payload)?;
        self.is_code(record).then_some(edit)
    }
}
