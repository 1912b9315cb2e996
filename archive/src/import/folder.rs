//! The archives in a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::Error;
use crate::files::layout::is_store;

/// Whether `dir` has an index and its WARCs, as a run leaves them.
pub fn is_run_folder(dir: &Path) -> bool {
    dir.join("index.cdxj").exists() && dir.join("archive").is_dir()
}

/// The WARC files of a run's folder, or all files in another folder that are not hidden. What
/// cannot be listed stands for itself, so that reading it tells why. So does a store.
pub fn files_in(path: &Path) -> Vec<PathBuf> {
    if is_store(path) {
        return vec![path.into()];
    }
    let folder = if is_run_folder(path) {
        path.join("archive")
    } else {
        path.into()
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let entries = entries.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let files = entries.filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| entry.into_path()),
        Err(fault) if fault.loop_ancestor().is_some() => None,
        Err(fault) => fault.path().map(Into::into),
    });
    files.collect()
}

/// A folder of archives also holds indexes, logs and notes. A name never says what a file is, only
/// what it should have been.
fn should_be_archive(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.split('.')
        .skip(1)
        .any(|part| ["warc", "arc", "wacz", "har"].contains(&part))
}

/// The warning for a file that was found in a folder, if its `fault` only shows that it is no
/// archive.
pub fn passed_over(fault: &Error) -> Option<String> {
    match fault {
        Error::Format { path, cause } if !should_be_archive(path) => {
            Some(format!("{} is passed over: {cause}", path.display()))
        }
        _ => None,
    }
}
