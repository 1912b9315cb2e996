//! Writes records as WARC files with an index, and says what that would take.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use leanwarc_archive::{
    Compression, Head, Index, Record, Records, Store, WarcWriter, fingerprint, index_line, request_of, timestamp14,
    write_whole,
};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::rewriting::{FIELDS_TYPE, now};
use crate::{Progress, SOFTWARE};

/// The version of what we add to WARC. It changes when a reader would have to.
const FORMAT_VERSION: u32 = 1;
/// So many records are compressed side by side, unless they are larger than that.
const BATCH: usize = 64;
const MAX_PACKED: u64 = 1 << 20;

/// Measures lists of records that mostly agree, compressing each distinct record once.
#[derive(Default)]
struct Scale(Mutex<HashMap<u64, u64>>);

impl Scale {
    fn key(record: &Record) -> u64 {
        fingerprint((&record.warc, &record.http, record.payload, record.as_read.is_some()))
    }

    fn weigh(&self, records: &Records, compression: &Compression) -> io::Result<Vec<u64>> {
        let weigh = |record: Record| {
            let key = Self::key(&record);
            let known = self.0.lock().get(&key).copied();
            let len = known.map_or_else(|| compression.len_of(&record, records.store()), Ok)?;
            self.0.lock().insert(key, len);
            Ok(len)
        };
        (0..records.len()).into_par_iter().map(|at| weigh(records.get(at))).collect()
    }
}

/// The WARC files of one folder, each starting with a `warcinfo` record.
pub(crate) struct Series<'a> {
    dir: &'a Path,
    store: &'a Store,
    /// What their names have before their numbers.
    pub stamp: String,
    rollover: u64,
    compression: Arc<Compression>,
    pub files: Vec<PathBuf>,
    /// The bytes that their dictionaries and `warcinfo` records take.
    pub overhead: u64,
    /// It knows the records that have been written.
    scale: Scale,
}

impl<'a> Series<'a> {
    pub fn create(dir: &'a Path, rollover: u64, compression: Compression, store: &'a Store) -> io::Result<Self> {
        fs::create_dir(dir)?;
        Ok(Self {
            dir,
            store,
            stamp: timestamp14(now()),
            rollover,
            compression: Arc::new(compression),
            files: Vec::new(),
            overhead: 0,
            scale: Scale::default(),
        })
    }

    /// The bytes that each of `records` takes in it, or would take.
    pub fn weigh_each(&self, records: &Records) -> io::Result<Vec<u64>> {
        self.scale.weigh(records, &self.compression)
    }

    fn next_file(&mut self) -> io::Result<(WarcWriter, String)> {
        let name = format!("leanwarc-{}-{:05}{}", self.stamp, self.files.len(), self.compression.codec().extension());
        let fields = Head::default()
            .with("software", SOFTWARE)
            .with("format", "WARC File Format 1.1")
            .with("conformsTo", "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/")
            .with("leanwarc-format", FORMAT_VERSION);
        let mut info = Record::new("warcinfo", None, now(), FIELDS_TYPE, self.store.put(&fields.field_bytes())?);
        info.warc.push("WARC-Filename", &name);
        let mut writer = WarcWriter::compressed(&self.dir.join(&name), Arc::clone(&self.compression))?;
        writer.write(&info, self.store)?;
        self.overhead += writer.written();
        self.files.push(self.dir.join(&name));
        Ok((writer, name))
    }

    /// Writes `records`, and their index to `index`.
    pub fn write(&mut self, records: &Records, index: &Path, progress: &dyn Progress) -> io::Result<()> {
        let (requests, mut index, store) = (request_of(records.iter()), Index::new(index), self.store);
        let (mut writer, mut name) = self.next_file()?;
        for start in (0..records.len()).step_by(BATCH) {
            let batch = (start..records.len().min(start + BATCH)).into_par_iter().map(|at| {
                let record = records.get(at);
                let packed = (record.payload.len <= MAX_PACKED).then(|| self.compression.packed(&record, store));
                Ok((at, record, packed.transpose()?))
            });
            for (at, record, packed) in batch.collect::<io::Result<Vec<_>>>()? {
                let follows_its_pair = at > 0 && (requests[at] == Some(at - 1) || requests[at - 1] == Some(at));
                if at > 0 && writer.written() >= self.rollover && !follows_its_pair {
                    writer.finish()?;
                    (writer, name) = self.next_file()?;
                }
                let place = match packed {
                    Some(packed) => writer.write_packed(&packed),
                    None => writer.write(&record, store),
                }?;
                self.scale.0.lock().insert(Scale::key(&record), place.len);
                index.add(index_line(
                    &record,
                    requests[at].map(|at| records.get(at)).as_ref(),
                    &name,
                    place,
                    store,
                )?)?;
                progress.step();
            }
        }
        writer.finish()?;
        index.finish()
    }
}

/// Writes a file that has its name only once it is complete and synced.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_whole(path, |out| out.write_all(bytes))
}
