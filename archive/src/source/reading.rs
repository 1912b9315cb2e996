//! Reads all of an input, whatever it is.

use std::path::Path;

use crate::error::Error;
use crate::files::layout::is_store;
use crate::import::contents::Contents;
use crate::import::folder::{files_in, passed_over};
use crate::import::input::read_file;
use crate::pack::opening::PackStore;
use crate::store::bodies::Store;

/// Reads a WARC, ARC, WACZ or HAR file, or a store of packs, staging its bodies in `store`.
///
/// An input that is damaged part of the way is no error: see [`Contents::damage`].
pub fn read(path: &Path, store: &Store) -> Result<Contents, Error> {
    if is_store(path) {
        PackStore::open(path, store.max_unpacked)?.contents(store)
    } else {
        read_file(path, store)
    }
}

/// All that the archives in `dir` hold. One that cannot be read counts as damage.
pub(crate) fn read_folder(dir: &Path, store: &Store) -> Result<Contents, Error> {
    let mut all = Contents::new(store);
    let mut each_lists_pages = true;
    for file in files_in(dir) {
        match read(&file, store) {
            Ok(contents) => {
                all.records.append(&contents.records);
                each_lists_pages &= !contents.pages.is_empty();
                all.pages.extend(contents.pages);
                all.damage.extend(contents.damage);
            }
            Err(fault @ Error::Staging(_)) => return Err(fault),
            Err(fault) => all
                .damage
                .extend(passed_over(&fault).is_none().then_some(fault)),
        }
    }
    // A list that lacks the pages of some files would hide them.
    all.pages.retain(|_| each_lists_pages);
    if all.records.is_empty() {
        let cause = format!(
            "there is no {}, and no readable archive in it",
            dir.join("index.cdxj").display()
        );
        return Err(Error::format(dir, cause));
    }
    Ok(all)
}
