//! Finds the files of a finished run that are missing, cut or changed.

use std::path::{Path, PathBuf};
use std::{fs, io};

use leanwarc_archive::{BUILDS_ON_NAME, Digest, check_indexed_warcs, has_sound_note};
use rayon::prelude::*;
use serde::Deserialize;

use crate::damage::Damage;
use crate::state::finished::read_report;
use crate::state::manifest::{MANIFEST_NAME, Manifest};
use crate::state::output::{ARCHIVE_NAME, REMAINDER_NAME};

/// Whether a name in a manifest is that of the remainder. Only that may lie outside the run's folder.
pub(crate) fn is_remainder(name: &Path) -> bool {
    name == Path::new(REMAINDER_NAME) || name.starts_with("..")
}

pub(crate) fn is_warc(name: &Path) -> bool {
    name.starts_with(ARCHIVE_NAME)
}

pub(crate) fn digest_of(path: &Path) -> io::Result<Digest> {
    Digest::of_stream(io::BufReader::with_capacity(1 << 17, fs::File::open(path)?))
}

/// What is wrong with the file at `path`, unless it has `digest`.
pub(crate) fn check_file(path: &Path, digest: Digest) -> Option<Damage> {
    match digest_of(path) {
        Ok(found) if found == digest => None,
        // Users write the new place of an earlier run there.
        Ok(_) if path.ends_with(BUILDS_ON_NAME) && has_sound_note(&path.with_file_name("")) => None,
        Ok(_) => Some(Damage::new(
            path,
            format!("is cut or changed: it lacks its checksum in {MANIFEST_NAME}"),
        )),
        Err(fault) => Some(Damage::unreadable(path, &fault)),
    }
}

/// The manifest of the run in `dir`. It is `None` for a run of the first release, which wrote none.
pub(crate) fn manifest_of(dir: &Path) -> Result<Option<Manifest>, Damage> {
    #[derive(Deserialize)]
    struct Age {
        saving: Option<serde::de::IgnoredAny>,
    }
    let path = dir.join(MANIFEST_NAME);
    if !path.exists() && read_report::<Age>(dir).is_ok_and(|report| report.saving.is_none()) {
        return Ok(None);
    }
    Manifest::read(dir)
        .map(Some)
        .map_err(|cause| Damage::new(&path, cause))
}

/// The damage to those files of the run in `dir` whose names are `wanted`, by its manifest and its index.
pub(crate) fn damage_in(dir: &Path, wanted: impl Fn(&Path) -> bool + Sync) -> Vec<Damage> {
    // Without a manifest, reading the records shows most damage, and `audit` names the manifest.
    let files: Vec<(PathBuf, Digest)> = Manifest::read(dir)
        .map(|manifest| manifest.0)
        .unwrap_or_default();
    let files = files.par_iter().filter(|(name, _)| wanted(name));
    let mut all: Vec<_> = files
        .filter_map(|(name, digest)| check_file(&dir.join(name), *digest))
        .collect();
    if let Err(fault) = check_indexed_warcs(dir) {
        Damage::of(&fault, dir).add_to(&mut all);
    }
    all
}
