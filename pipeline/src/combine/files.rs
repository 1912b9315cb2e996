//! Gives the combined run the files of its parts.

use std::io;
use std::path::{Path, PathBuf};

use fs_err::{self as fs, File};
use leanwarc_archive::write_whole;

/// The files of the parts stay until the end, so that a process which is stopped loses nothing.
pub(crate) fn link(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().into_iter().try_for_each(fs::create_dir_all)?;
    fs::hard_link(from, to).or_else(|_| join([from.into()], to))
}

/// Writes `files` to `path`, one after the other.
pub(crate) fn join(files: impl IntoIterator<Item = PathBuf>, path: &Path) -> io::Result<()> {
    write_whole(path, |out| {
        let mut files = files.into_iter().map(File::open);
        files.try_for_each(|file| io::copy(&mut file?, out).map(drop))
    })
}
