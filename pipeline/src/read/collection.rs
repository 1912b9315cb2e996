//! Opens the collection that a run is deduped against.

use std::collections::HashSet;
use std::path::PathBuf;

use jiff::Timestamp;
use leanwarc_archive::{Collection, fingerprint};
use leanwarc_crawler::Origin;

use crate::error::Error;
use crate::read::names::InputFile;

/// An index of a whole collection also lists the `inputs`. The reduced files are to replace those,
/// so no revisit may rest on them, under whatever name they are listed.
pub(crate) fn open_collection(
    indexes: &[PathBuf],
    inputs: &[InputFile],
    origin: &Origin,
) -> Result<Collection, Error> {
    let names = inputs.iter().filter_map(|input| input.path.file_name());
    let names: HashSet<_> = names.map(|name| name.display().to_string()).collect();
    let key = |uri: &str, date: Timestamp| fingerprint((uri, date.as_second()));
    let mut captures = HashSet::new();
    if !origin.is_live() {
        for found in origin.recording.records().without_requests() {
            let (_, record) = found?;
            let capture = record.target_uri().zip(record.date());
            captures.extend(capture.map(|(uri, date)| key(uri, date)));
        }
    }
    Collection::open(indexes, &origin.store, |file, uri, date| {
        names.contains(file) || captures.contains(&key(uri, date))
    })
    .map_err(|fault| Error::DedupeIndex(fault.to_string()))
}
