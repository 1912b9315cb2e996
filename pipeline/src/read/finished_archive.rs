//! Reads the archive of a finished run.

use std::path::Path;

use leanwarc_archive::{Records, Store, earlier_originals, read_intact};

use crate::error::Error;
use crate::state::finished::warcs_of;

/// The records of a finished run. Any damage is an error.
pub(crate) fn read_archive(dir: &Path, store: &Store) -> Result<Records, Error> {
    let mut records = Records::new(store);
    for warc in warcs_of(dir)? {
        records.append(&read_intact(&warc, store)?);
    }
    Ok(records)
}

/// The records of a finished run, with a body for each revisit.
pub(crate) fn read_resolved(dir: &Path, store: &Store) -> Result<Records, Error> {
    let mut records = read_archive(dir, store)?;
    let earlier = earlier_originals(dir, &records)?;
    records.resolve_revisits(Some(&earlier))?;
    Ok(records)
}
