//! Tells which WARC of a finished run is missing or damaged.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::import::input::read_file;
use crate::index::cdxj::index_entries;
use crate::store::bodies::Store;
use crate::warc::records::Records;

fn bad_warc(path: &Path, cause: String) -> Error {
    Error::BadFile {
        path: path.into(),
        cause,
    }
}

/// The records of a finished run that can be trusted, in their order.
pub struct SoundRecords {
    /// The records.
    pub records: Records,
    /// The places of those that start a file.
    pub starts: HashSet<usize>,
    /// The same, and the places before which some may be lost.
    pub gaps: HashSet<usize>,
    /// What is wrong with its files.
    pub damage: Vec<Error>,
    /// By the name of each file that is damaged, the offsets of the records that it still has.
    pub left: HashMap<String, HashSet<u64>>,
}

impl SoundRecords {
    /// Reads `warcs`. Of a file that is damaged, it takes the records whose checksums are right.
    pub fn read(warcs: &[PathBuf], store: &Store) -> Result<Self, Error> {
        let mut all = Self {
            records: Records::new(store),
            starts: HashSet::new(),
            gaps: HashSet::new(),
            damage: Vec::new(),
            left: HashMap::new(),
        };
        for warc in warcs {
            all.starts.insert(all.records.len());
            all.gaps.insert(all.records.len());
            let (records, fault) = match read_file(warc, store) {
                Ok(contents) => (contents.records, contents.damage.into_iter().next()),
                Err(fault @ Error::Staging(_)) => return Err(fault),
                Err(fault) => (Records::new(store), Some(fault)),
            };
            let Some(fault) = fault else {
                all.records.append(&records);
                continue;
            };
            all.take_checked(warc, &records).map_err(Error::Staging)?;
            all.damage.push(match fault {
                Error::Damaged { offset, cause, .. } => {
                    bad_warc(warc, format!("is damaged at byte {offset}: {cause}"))
                }
                Error::Format { cause, .. } => bad_warc(warc, format!("is damaged: {cause}")),
                other => other,
            });
        }
        Ok(all)
    }

    fn take_checked(&mut self, warc: &Path, records: &Records) -> io::Result<()> {
        let name = warc.file_name().unwrap_or_default().display().to_string();
        let left = self.left.entry(name).or_default();
        let mut end = None;
        for found in records.scan() {
            let (at, record) = found?;
            if let Some(member) = record.member() {
                if end.replace(member.offset + member.len) != Some(member.offset) {
                    self.gaps.insert(self.records.len());
                }
                left.insert(member.offset);
                self.records.take_from(records, [at]);
            }
        }
        Ok(())
    }
}

/// Fails if a WARC that the index of the run in `dir` names is missing, or ends too early. Reading
/// the WARCs shows neither a lost file nor a cut between two records.
pub fn check_indexed_warcs(dir: &Path) -> Result<(), Error> {
    let index = dir.join("index.cdxj");
    if !index.exists() {
        return Ok(());
    }
    let mut ends = BTreeMap::<String, u64>::new();
    for entry in index_entries(&index)? {
        let entry = entry?;
        let end = ends.entry(entry.file).or_default();
        *end = entry.end.unwrap_or(entry.offset).max(*end);
    }
    for (name, end) in ends {
        let warc = dir.join("archive").join(name);
        let cause = match warc.metadata().map(|about| about.len()) {
            Ok(len) if len >= end => continue,
            Ok(len) => format!("ends at byte {len}, and its index lists records up to byte {end}"),
            Err(fault) if fault.kind() == ErrorKind::NotFound => "is missing".into(),
            Err(fault) => return Err(Error::unreadable(&warc)(fault)),
        };
        return Err(bad_warc(&warc, cause));
    }
    Ok(())
}
