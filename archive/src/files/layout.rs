//! Where a store has its files.

use std::fs;
use std::path::{Path, PathBuf};

/// The folders of a store, each with the ending of its files.
pub(crate) const PACKS: (&str, &str) = ("packs", "pack");
pub(crate) const INDEX: (&str, &str) = ("index", "index");

pub(crate) fn path_in(dir: &Path, (folder, ending): (&str, &str), id: &str) -> PathBuf {
    dir.join(folder).join(format!("{id}.{ending}"))
}

/// The IDs of the packs that have a file in one of those folders.
pub(crate) fn ids_in(dir: &Path, (folder, ending): (&str, &str)) -> impl Iterator<Item = String> {
    let names = fs::read_dir(dir.join(folder))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    // An ID starts with its time. Other programs have folders of those names too.
    let is_id =
        |id: &String| id.len() > 14 && id.bytes().take(14).all(|byte| byte.is_ascii_digit());
    names
        .filter_map(move |name| {
            Some(
                name.to_str()?
                    .strip_suffix(ending)?
                    .strip_suffix('.')?
                    .to_owned(),
            )
        })
        .filter(is_id)
}

/// Whether `dir` is a store.
pub fn is_store(dir: &Path) -> bool {
    ids_in(dir, PACKS)
        .chain(ids_in(dir, INDEX))
        .next()
        .is_some()
}
