//! Tells whether a file is still the one that was read.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// An input whose gzip members may be copied, for as long as it does not change.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StampedFile {
    pub path: PathBuf,
    /// Its inode, its size and the time of its last change.
    stamp: (u64, u64, i64, i64),
}

impl StampedFile {
    /// `None` for a pipe or a device.
    pub fn of(path: &Path, file: &std::fs::File) -> Option<Self> {
        let about = file.metadata().ok().filter(|about| about.is_file())?;
        Some(Self {
            path: path.into(),
            stamp: (about.ino(), about.len(), about.ctime(), about.ctime_nsec()),
        })
    }
}
