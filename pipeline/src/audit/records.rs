//! Checks the records of one run: their checksums and digests, and the index against them.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::Path;

use leanwarc_archive::{
    IndexEntry, RecordType, ScannedRecord, fingerprint, index_entries, own_names, scan_warc,
    sought_names,
};
use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::damage::Damage;
use crate::state::output::{ARCHIVE_NAME, INDEX_NAME};

/// A file is scanned in pieces of about this size, so that one large file keeps all cores busy.
const PIECE: u64 = 4 << 20;

/// A revisit, with the fingerprints of the names by which it seeks its original.
pub(super) struct Revisit {
    pub uri: String,
    pub names: Vec<u64>,
    /// Whether the run says that it has made it.
    pub is_ours: bool,
    pub rests_on_collection: bool,
}

/// A record that does not have a digest which it states.
pub(super) struct Belied {
    pub uri: String,
    pub offset: u64,
    pub has_block_digest: Option<bool>,
    pub is_ours: bool,
}

/// What the whole records of a file, or of a piece of it, have shown.
#[derive(Default)]
pub(super) struct Scanned {
    pub count: usize,
    /// The offset of each record that an index lists, with the fingerprint of its URI.
    captures: Vec<(u64, u64)>,
    /// The fingerprints of the names by which revisits and remainders find its records.
    pub names: Vec<u64>,
    pub revisits: Vec<Revisit>,
    pub belied: Vec<Belied>,
    /// The offset and the cause of each damaged place.
    pub damage: Vec<(u64, String)>,
}

impl Scanned {
    fn of(path: &Path, range: std::ops::Range<u64>) -> io::Result<Self> {
        let mut all = Self::default();
        let damage = scan_warc(path, range, |record| all.add(&record))?;
        Ok(Self { damage, ..all })
    }

    fn add(&mut self, scanned: &ScannedRecord) {
        let ScannedRecord { record, offset, .. } = scanned;
        let uri = record.target_uri().unwrap_or_default();
        let is_ours = record.is_marked_as_changed() || record.is_added();
        self.count += 1;
        self.names
            .extend([&scanned.key, record.record_id()].map(fingerprint));
        if record.is_capture() && record.date().is_some() && !uri.is_empty() {
            self.captures.push((*offset, fingerprint(uri)));
        }
        if record.is(RecordType::Response) {
            self.names.extend(own_names(record).map(fingerprint));
        } else if record.is(RecordType::Revisit) && !record.is_revisit_of_nothing() {
            self.revisits.push(Revisit {
                uri: uri.into(),
                names: sought_names(record).map(fingerprint).collect(),
                is_ours,
                rests_on_collection: record.rests_on_collection(),
            });
        }
        if scanned.has_block_digest == Some(false) || scanned.has_payload_digest == Some(false) {
            let has_block_digest = scanned.has_block_digest;
            self.belied.push(Belied {
                uri: uri.into(),
                offset: *offset,
                has_block_digest,
                is_ours,
            });
        }
    }

    fn and(mut self, next: Self) -> Self {
        self.count += next.count;
        self.captures.extend(next.captures);
        self.names.extend(next.names);
        self.revisits.extend(next.revisits);
        self.belied.extend(next.belied);
        self.damage.extend(next.damage);
        self
    }
}

/// Scans a file whose pieces begin at `starts`.
fn scan_file(path: &Path, starts: &[u64]) -> io::Result<Scanned> {
    let ends = starts.iter().skip(1).copied().chain([u64::MAX]);
    let ranges = Vec::from_iter(starts.iter().zip(ends).map(|(start, end)| *start..end));
    let pieces = ranges.into_par_iter().map(|range| Scanned::of(path, range));
    match pieces.try_reduce(Scanned::default, |first, next| Ok(first.and(next)))? {
        // The index may be what is wrong.
        all if !all.damage.is_empty() && starts.len() > 1 => Scanned::of(path, 0..u64::MAX),
        all => Ok(all),
    }
}

/// The records of a run.
#[derive(Default)]
pub(super) struct RunRecords {
    /// By the names of the files that could be opened.
    pub files: BTreeMap<String, Scanned>,
    pub damage: Vec<Damage>,
}

/// What can be read of the index of the run in `dir`.
pub(super) fn entries_of(dir: &Path) -> impl Iterator<Item = IndexEntry> {
    index_entries(&dir.join(INDEX_NAME))
        .into_iter()
        .flatten()
        .map_while(Result::ok)
}

impl RunRecords {
    /// Scans the `warcs` of the run in `dir`, which are given by their names.
    pub fn scan(dir: &Path, warcs: &[String], progress: &dyn Progress) -> Self {
        let mut starts = BTreeMap::<_, BTreeMap<u64, u64>>::new();
        for entry in entries_of(dir) {
            let first = starts
                .entry(entry.file)
                .or_default()
                .entry(entry.offset / PIECE);
            first
                .and_modify(|first| *first = entry.offset.min(*first))
                .or_insert(entry.offset);
        }
        let scan = |name: &String| {
            let later = starts
                .get(name)
                .into_iter()
                .flat_map(|starts| starts.range(1..));
            let starts = Vec::from_iter([0].into_iter().chain(later.map(|(_, start)| *start)));
            let path = dir.join(ARCHIVE_NAME).join(name);
            let outcome = scan_file(&path, &starts);
            progress.step();
            (name.clone(), path, outcome)
        };

        let mut all = Self::default();
        for (name, path, outcome) in warcs.par_iter().map(scan).collect::<Vec<_>>() {
            match outcome {
                Ok(scanned) => {
                    let first = scanned.damage.first();
                    let cause = first
                        .map(|(offset, cause)| format!("is damaged at byte {offset}: {cause}"));
                    all.damage
                        .extend(cause.map(|cause| Damage::new(&path, cause)));
                    all.files.insert(name, scanned);
                }
                Err(fault) => all.damage.push(Damage::unreadable(&path, &fault)),
            }
        }
        all
    }

    /// The lines of the index that lead to no whole record of their URL, and how many whole records
    /// it lacks.
    pub fn against_index(&self, dir: &Path) -> (Vec<IndexEntry>, usize) {
        let mut found = HashSet::new();
        let mut lost = Vec::new();
        for entry in entries_of(dir) {
            let capture = (entry.offset, fingerprint(entry.capture.uri.as_str()));
            let file = self.files.get(&entry.file);
            if file.is_some_and(|file| file.captures.binary_search(&capture).is_ok()) {
                found.insert(fingerprint((&entry.file, entry.offset)));
            } else {
                lost.push(entry);
            }
        }
        let captures: usize = self.files.values().map(|file| file.captures.len()).sum();
        (lost, captures - found.len())
    }
}
