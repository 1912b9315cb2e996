//! Writes a file so that it is there whole or not at all, and makes files that have no name.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use fs_err::{self as fs, File};
use tempfile::NamedTempFile;

/// Writes a file that has its name only once it is complete and synced.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let open = path.with_added_extension("open");
    let written = || {
        let mut out = BufWriter::with_capacity(1 << 16, File::create(&open)?);
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        fs::rename(&open, path)
    };
    written().inspect_err(|_| drop(fs::remove_file(&open)))
}

/// A file without a name in `dir`. Its errors name that folder.
pub(crate) fn scratch_file_in(dir: &Path) -> io::Result<File> {
    Ok(File::from_parts(
        NamedTempFile::new_in(dir)?.into_file(),
        dir,
    ))
}
