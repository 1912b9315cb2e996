//! What has to go if the process is ended before its command can clean up.

use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::TempDir;

use crate::state::output::remove;

static SCRAPS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Notes a file or a folder that this process has made.
pub(crate) fn note_scrap(path: &Path) {
    SCRAPS.lock().push(path.into());
}

/// Takes back what has been noted within `dir`.
pub(crate) fn keep_within(dir: &Path) {
    SCRAPS.lock().retain(|path| !path.starts_with(dir));
}

/// A temporary folder in `parent`, which is also removed by [`remove_scraps`].
pub fn scratch_folder(parent: &Path) -> io::Result<TempDir> {
    let folder = tempfile::Builder::new()
        .prefix("leanwarc-")
        .tempdir_in(parent)?;
    note_scrap(folder.path());
    Ok(folder)
}

/// Removes the temporary folders, and the unfinished output of a command that cannot be resumed.
pub fn remove_scraps() {
    for path in SCRAPS.lock().iter().rev() {
        // The command is still running, and may add a file while its folder is being emptied.
        let _ = (0..10).find(|_| remove(path).is_ok());
    }
}
