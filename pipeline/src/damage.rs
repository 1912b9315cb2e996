//! A file of a finished run or of a store that is not as it was written.

use std::path::Path;
use std::{fmt, io};

use leanwarc_archive::Error as ArchiveError;
use serde::Serialize;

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
            ArchiveError::BadFile { path, cause } => Self::new(path, cause),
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
        let place = |damage: &Self| {
            let path = Path::new(&damage.file);
            (
                path.with_file_name(".")
                    .canonicalize()
                    .unwrap_or(path.into()),
                path.file_name().map(ToOwned::to_owned),
            )
        };
        if !all.iter().any(|other| place(other) == place(&self)) {
            all.push(self);
        }
    }
}
