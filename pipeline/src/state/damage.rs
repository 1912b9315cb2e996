//! Finds the files of a finished run that are missing, cut or changed.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use leanwarc_archive::{
    BUILDS_ON_NAME, Digest, Error as ArchiveError, check_indexed_warcs, has_sound_note,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::state::finished::read_report;
use crate::state::manifest::{MANIFEST_NAME, Manifest};
use crate::state::output::{ARCHIVE_NAME, REMAINDER_NAME};

/// A file that is not as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Damage {
    /// Its path.
    pub file: String,
    /// What is wrong with it, such as "is missing".
    pub cause: String,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.file, self.cause)
    }
}

impl Damage {
    pub(crate) fn new(file: &Path, cause: impl ToString) -> Self {
        Self {
            file: file.display().to_string(),
            cause: cause.to_string(),
        }
    }

    /// What `fault` says of a file of the run in `dir`, or of one that it builds on.
    pub(crate) fn of(fault: &ArchiveError, dir: &Path) -> Self {
        match fault {
            ArchiveError::BadWarc { path, cause } => Self::new(path, cause),
            ArchiveError::Damaged {
                file,
                offset,
                cause,
            } => Self::new(
                Path::new(file),
                format!("is damaged at byte {offset}: {cause}"),
            ),
            ArchiveError::Unreadable { path, cause } => Self::unreadable(path, cause),
            ArchiveError::NoAncestor { note, named } => Self::new(
                note,
                format!("names the earlier run {named:?}, which is not there"),
            ),
            ArchiveError::Remainder { path, fault } => {
                Self::new(path, format!("cannot be used: {fault}"))
            }
            other => Self::new(dir, format!("cannot be read: {other}")),
        }
    }

    pub(crate) fn unreadable(file: &Path, fault: &io::Error) -> Self {
        match fault.kind() {
            io::ErrorKind::NotFound => Self::new(file, "is missing"),
            _ => Self::new(file, format!("cannot be read: {fault}")),
        }
    }

    /// Adds it to `all`, unless that has its file already.
    pub(crate) fn add_to(self, all: &mut Vec<Self>) {
        let place = |damage: &Self| crate::state::output::resolved(Path::new(&damage.file));
        if !all.iter().any(|other| place(other) == place(&self)) {
            all.push(self);
        }
    }
}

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
