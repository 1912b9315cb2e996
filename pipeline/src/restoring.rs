//! Rebuilds the original records from a reduced archive and its remainder.

use std::fs;
use std::path::{Path, PathBuf};

use leanwarc_archive::{Record, Store, WarcWriter, read};

use crate::Error;
use crate::output::{Output, warcs_of};
use crate::remainder::{Restored, read_remainder};

/// The records of a finished run. Any damage is an error.
pub(crate) fn read_archive(dir: &Path, store: &Store) -> Result<Vec<Record>, Error> {
    let mut records = Vec::new();
    for warc in warcs_of(dir)? {
        let contents = read(&warc, store)?;
        if let Some(damage) = contents.damage.into_iter().next() {
            return Err(damage.into());
        }
        records.extend(contents.records);
    }
    Ok(records)
}

pub(crate) fn open_remainder(path: &Path, archive: &[Record], store: &Store) -> Result<Restored, Error> {
    read_remainder(path, archive, store).map_err(|fault| Error::Remainder(path.into(), fault.to_string()))
}

/// Writes every record that the run in `dir` read or fetched, byte for byte and in order, as one
/// WARC under `output`. Gives that file and the number of records.
pub fn restore(dir: &Path, remainder: &Path, output: &Path) -> Result<(PathBuf, usize), Error> {
    let mut output = Output::claim(output)?;
    let restored = open_remainder(remainder, &read_archive(dir, &output.store)?, &output.store)?;
    let folder = output.path("archive");
    fs::create_dir(&folder)?;
    let path = folder.join("restored.warc.gz");
    let mut writer = WarcWriter::create(&path)?;
    for record in &restored.records {
        writer.write_exact(&record.heads, record.body, &output.store)?;
    }
    writer.finish()?;
    output.finish();
    Ok((path, restored.records.len()))
}
