//! Tells how large a store of some archives would be, without keeping one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use leanwarc_archive::{Digest, Effort};

use crate::context::config::Reading;
use crate::context::progress::Silent;
use crate::error::Error;
use crate::pack::adding::{Packing, pack_units};
use crate::pack::units::{Unit, find_units};

/// A prediction packs whole sites until it has so many bytes of inputs.
const SAMPLE_BYTES: u64 = 256 << 20;

fn packed_len(
    units: &[Unit],
    effort: Effort,
    reading: Reading,
    scratch: &Path,
) -> Result<u64, Error> {
    let dir = tempfile::tempdir_in(scratch)?;
    let packing = Packing {
        effort,
        shard: None,
        reading,
    };
    Ok(pack_units(units, dir.path(), packing, &Silent)?
        .sizes
        .total()
        .stored)
}

/// The size of a store of `inputs`, which is made in the folder `scratch` and removed.
pub(crate) fn size_when_packed(
    inputs: &[PathBuf],
    reading: Reading,
    scratch: &Path,
) -> Result<u64, Error> {
    packed_len(
        &find_units(inputs, scratch)?,
        Effort::Full,
        reading,
        scratch,
    )
}

/// About the same, from a quick trial on some of the sites. `None` if nothing of `inputs` can be packed.
pub(crate) fn predict_size(
    inputs: &[PathBuf],
    reading: Reading,
    scratch: &Path,
) -> Result<Option<u64>, Error> {
    let mut by_site = BTreeMap::<_, Vec<_>>::new();
    for unit in find_units(inputs, scratch).unwrap_or_default() {
        by_site
            .entry(Digest::of(unit.site().as_bytes()))
            .or_default()
            .push((unit.size(), unit));
    }
    let (mut sample, mut sampled, mut all) = (Vec::new(), 0, 0);
    for units in by_site.into_values() {
        // The gain lies between the crawls of one site, so a site is taken whole unless it is very large.
        let room = if sampled < SAMPLE_BYTES {
            4 * SAMPLE_BYTES
        } else {
            0
        };
        for (size, unit) in units {
            all += size;
            if sampled < room {
                sampled += size;
                sample.push(unit);
            }
        }
    }
    let stored = packed_len(&sample, Effort::Trial, reading, scratch)?;
    Ok((stored > 0).then(|| (stored as f64 * all as f64 / sampled as f64) as u64))
}
