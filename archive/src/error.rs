//! What can go wrong with an input, and where.

use std::io;
use std::path::{Path, PathBuf};

/// A fault in reading an archive. Each message names the file and a remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file could not be opened.
    #[error("cannot read {path}: {cause}. Check the path and its permissions")]
    Unreadable {
        /// The input.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is none of the formats that we read.
    #[error("cannot read {path}: {cause}. Give a WARC, ARC, WACZ or HAR file")]
    Format {
        /// The input.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The file is cut or corrupt at some place.
    #[error(
        "{file} is damaged at byte {offset}: {cause}. What is readable was used; \
         get a whole copy of the file for the rest"
    )]
    Damaged {
        /// The input, and the entry within it if it is a package.
        file: String,
        /// Where the bad record, or the gzip member or zstd frame that holds it, starts.
        offset: u64,
        /// What is wrong there.
        cause: String,
    },
    /// A folder needs an earlier one that is not there.
    #[error(
        "{note} names the earlier run {named:?}, which is not there. Put that back, or write its place in that file"
    )]
    NoAncestor {
        /// The file that names it.
        note: PathBuf,
        /// What that says.
        named: String,
    },
    /// A WARC of a finished run, or a pack of a store, is not as it was written, and all of it is needed.
    #[error("{path} {cause}. The archive needs all of that file: put a whole copy of it back")]
    BadFile {
        /// The WARC.
        path: PathBuf,
        /// What is wrong with it, such as "is missing".
        cause: String,
    },
    /// The index of another collection cannot be used.
    #[error("cannot use the index {path}: {cause}. Give a CDX or CDXJ file")]
    Index {
        /// The index.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A pack of a store is as it was written, and cannot be used.
    #[error("cannot use {path}: {cause}")]
    Store {
        /// The pack.
        path: PathBuf,
        /// Why.
        cause: String,
    },
    /// A remainder cannot be used.
    #[error("cannot use the remainder {path}: {fault}")]
    Remainder {
        /// The remainder.
        path: PathBuf,
        /// What is wrong with it.
        fault: RemainderFault,
    },
    /// Our own staging folder failed, which is no fault of the input. The cause names the file.
    #[error("cannot stage a body on disk: {0}. Free some space in the output folder's file system")]
    Staging(io::Error),
}

impl Error {
    /// Gives it back as a fault of an input, unless it is one of our own disk.
    pub fn unless_staging(self) -> Result<Self, Self> {
        if matches!(self, Self::Staging(_)) {
            Err(self)
        } else {
            Ok(self)
        }
    }

    pub(crate) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Unreadable {
            path: path.into(),
            cause,
        }
    }

    pub(crate) fn format(path: &Path, cause: impl ToString) -> Self {
        Self::Format {
            path: path.into(),
            cause: cause.to_string(),
        }
    }
}

/// What is wrong with a remainder.
#[derive(Debug, thiserror::Error)]
pub enum RemainderFault {
    /// The file is of another kind.
    #[error("it is not a remainder. Give the remainder file that was written with this archive")]
    Foreign,
    /// It states this version, which we cannot read.
    #[error("its format {0} needs a later leanwarc")]
    TooNew(u64),
    /// It is cut or corrupt.
    #[error("it is cut short or damaged ({0}). Give a whole copy of it")]
    Damaged(String),
    /// It needs this record or body. So it belongs to another archive, or a file of its own
    /// archive is missing, which [`check_indexed_warcs`](crate::check_indexed_warcs) tells.
    #[error("the archive lacks {0}. Give the remainder file that was written with this archive")]
    Lacking(String),
}

/// A remainder is copied to our own disk as a stream, so both sides fail with an [`io::Error`]. One
/// that holds no such fault is the disk's.
impl From<RemainderFault> for io::Error {
    fn from(fault: RemainderFault) -> Self {
        Self::other(fault)
    }
}
