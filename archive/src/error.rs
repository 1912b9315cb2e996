//! What can go wrong with an input, and where.

use std::io;
use std::path::PathBuf;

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
    /// Our own staging folder failed, which is no fault of the input.
    #[error("cannot stage a body on disk: {0}. Free some space in the output folder's file system")]
    Staging(io::Error),
}
