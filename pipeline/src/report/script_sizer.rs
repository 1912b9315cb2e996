//! Measures script bytes: each distinct body that is served as JavaScript, gzipped alone.

use std::collections::{BTreeSet, HashMap};
use std::io;

use leanwarc_archive::{Blob, Records, Store, Table, Tag, quick_gzip_len};
use leanwarc_crawler::{RecordId, Recording};
use rayon::prelude::*;

use crate::write::draft::Draft;
use crate::write::external::ExternalBodies;

/// Compresses each body once.
pub(crate) struct ScriptSizer {
    store: Store,
    known: Table<Blob, u64>,
}

impl ScriptSizer {
    pub fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            known: store.table(),
        }
    }

    pub fn gzipped(&self, body: Blob) -> io::Result<u64> {
        self.known
            .get_or_insert_with(&body, || quick_gzip_len(body, &self.store))
    }

    /// The size of each script of `records` that is not stored `elsewhere`, by the place of its
    /// first copy.
    pub fn by_first_copy(
        &self,
        records: &Records,
        elsewhere: &ExternalBodies,
    ) -> io::Result<HashMap<usize, u64>> {
        let mut firsts = HashMap::new();
        for found in records.tagged(Tag::Script) {
            let (at, script) = found?;
            if !elsewhere.has_script(&script)? {
                firsts.entry(script.payload).or_insert(at);
            }
        }
        firsts
            .into_par_iter()
            .map(|(body, at)| Ok((at, self.gzipped(body)?)))
            .collect()
    }

    pub fn total(&self, records: &Records, elsewhere: &ExternalBodies) -> io::Result<u64> {
        Ok(self.by_first_copy(records, elsewhere)?.values().sum())
    }

    /// The total for some records of `recording`.
    pub fn total_of(&self, ids: BTreeSet<RecordId>, recording: &Recording) -> io::Result<u64> {
        if ids.is_empty() {
            return Ok(0);
        }
        self.total(
            &Draft::of(&recording.records(), ids).records,
            &ExternalBodies::default(),
        )
    }
}
