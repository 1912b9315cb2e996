//! Tells which WARC of a finished run is missing or damaged.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use crate::error::Error;
use crate::import::input::read;
use crate::index::cdxj::index_entries;
use crate::store::bodies::Store;
use crate::warc::records::Records;

fn bad_warc(path: &Path, cause: String) -> Error {
    Error::BadWarc {
        path: path.into(),
        cause,
    }
}

/// The records of a WARC of which all are needed, so that any damage is an error.
pub fn read_intact(warc: &Path, store: &Store) -> Result<Records, Error> {
    let fault = match read(warc, store) {
        Ok(contents) => match contents.damage.into_iter().next() {
            Some(damage) => damage,
            None => return Ok(contents.records),
        },
        Err(fault) => fault,
    };
    Err(match fault {
        Error::Damaged { offset, cause, .. } => {
            bad_warc(warc, format!("is damaged at byte {offset}: {cause}"))
        }
        Error::Format { cause, .. } => bad_warc(warc, format!("is damaged: {cause}")),
        other => other,
    })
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
