//! Reads the archive of a finished run.

use std::path::Path;

use leanwarc_archive::{Records, SoundRecords, Store, ancestors, earlier_originals};

use crate::damage::Damage;
use crate::error::Error;
use crate::state::finished::warcs_of;

/// The records of a finished run, with a body for each revisit. Any damage is an error.
pub(crate) fn read_resolved(dir: &Path, store: &Store) -> Result<Records, Error> {
    let SoundRecords {
        mut records,
        damage,
        ..
    } = SoundRecords::read(&warcs_of(dir)?, store)?;
    let mut damage = Vec::from_iter(damage.iter().map(|fault| Damage::of(fault, dir)));
    let earlier = earlier_originals(&ancestors(dir)?, &records, |fault| {
        Damage::of(&fault, dir).add_to(&mut damage);
    })?;
    if !damage.is_empty() {
        return Err(Error::Damaged(damage));
    }
    records.resolve_revisits(Some(&earlier))?;
    Ok(records)
}
