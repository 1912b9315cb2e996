//! Names that earlier releases had. Nothing else in the workspace uses them.
//!
//! Most of these cannot report a fault of the disk. They give an empty value then, and make
//! [`Store::check`] fail.
#![allow(deprecated, missing_docs)]

use std::borrow::Borrow;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::limits::DEFAULT_FREE_BYTES;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::tables::Saved;
use crate::warc::record::Record;
use crate::warc::records::{Entry, Records};

#[deprecated = "use `Saved`"]
pub type Shelved<T> = Saved<T>;

#[deprecated = "use `Store::with_max_unpacked`"]
pub fn allow_unpacking(bytes: u64) {
    DEFAULT_FREE_BYTES.store(bytes, Ordering::Relaxed);
}

#[deprecated = "use `Records::resolve_revisits`"]
pub fn resolve_revisits(records: &mut Records, further: Option<&Records>) {
    let outcome = records.resolve_revisits(further);
    records.store().defer(outcome);
}

#[doc(hidden)]
impl Store {
    /// Keeps a fault for [`Store::check`].
    fn defer<T>(&self, outcome: io::Result<T>) -> Option<T> {
        outcome.map_err(|fault| self.database.fail(fault)).ok()
    }

    #[deprecated = "use `save`"]
    pub fn shelve<T: Serialize>(&self, value: &T) -> Saved<T> {
        self.defer(self.save(value)).unwrap_or(Saved::LOST)
    }

    #[deprecated = "use `load`"]
    pub fn unshelve<T: DeserializeOwned + Default>(&self, shelved: Saved<T>) -> T {
        self.defer(self.load(shelved)).unwrap_or_default()
    }

    #[deprecated = "use `has`"]
    pub fn contains(&self, blob: Blob) -> bool {
        self.defer(self.has(blob)).unwrap_or(false)
    }
}

#[doc(hidden)]
impl Records {
    #[deprecated = "use `read`"]
    pub fn get(&self, at: usize) -> Record {
        self.store().unshelve(self.entries[at].record)
    }

    #[deprecated = "use `scan`"]
    pub fn iter(&self) -> impl Iterator<Item = Record> {
        (0..self.len()).map(|at| self.get(at))
    }

    #[deprecated = "use `replace`"]
    pub fn set(&mut self, at: usize, record: &Record) {
        let entry = Entry::new(self.store().shelve(record), record);
        Arc::make_mut(&mut self.entries)[at] = entry;
    }

    #[deprecated = "use `add`"]
    pub fn push(&mut self, record: &Record) {
        let entry = Entry::new(self.store().shelve(record), record);
        Arc::make_mut(&mut self.entries).push(entry);
    }
}

#[doc(hidden)]
impl<R: Borrow<Record>> Extend<R> for Records {
    fn extend<T: IntoIterator<Item = R>>(&mut self, records: T) {
        records
            .into_iter()
            .for_each(|record| self.push(record.borrow()));
    }
}
