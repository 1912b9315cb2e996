//! Says how many bytes records would take in an archive that is not written.

use std::io;

use itertools::Itertools;
use leanwarc_archive::{Codec, Compression, Record, Store, Table, fingerprint};
use rayon::prelude::*;

/// So many records are compressed side by side.
pub(crate) const BATCH: usize = 64;

/// Weighs drafts that mostly agree, compressing each distinct record once.
pub(crate) struct DraftWeigher {
    store: Store,
    known: Table<u64, u64>,
}

fn key_of(record: &Record) -> u64 {
    fingerprint((
        &record.warc,
        &record.http,
        record.payload,
        record.as_read.is_some(),
        record.key_as_read(),
    ))
}

impl DraftWeigher {
    pub fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            known: store.table(),
        }
    }

    /// Notes the size that a record has had.
    pub fn note(&self, record: &Record, len: u64) -> io::Result<()> {
        if record.member_len() == Some(len) {
            return Ok(());
        }
        self.known.insert(&key_of(record), &len)
    }

    /// The size of each of `records`.
    pub fn weigh(
        &self,
        records: impl ExactSizeIterator<Item = io::Result<Record>>,
        compression: &Compression,
    ) -> io::Result<Vec<u64>> {
        let mut sizes = Vec::with_capacity(records.len());
        for batch in &records.chunks(BATCH) {
            let batch = batch.collect::<io::Result<Vec<_>>>()?;
            let weigh = |record: &Record| {
                if record.member_len().is_some() && compression.codec() == Codec::Gzip {
                    return compression.len_of(record, &self.store);
                }
                self.known
                    .get_or_insert_with(&key_of(record), || compression.len_of(record, &self.store))
            };
            sizes.extend(
                batch
                    .par_iter()
                    .map(weigh)
                    .collect::<io::Result<Vec<_>>>()?,
            );
        }
        Ok(sizes)
    }
}
