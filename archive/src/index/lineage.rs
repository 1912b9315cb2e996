//! A folder whose revisits refer to the records of an earlier one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::error::Error;
use crate::files::version::check_version;
use crate::files::whole::write_whole;
use crate::index::cdxj::index_entries;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::tables::Table;
use crate::warc::fixity::StatedDigest;
use crate::warc::reader::read_at;
use crate::warc::record::Record;
use crate::warc::records::{Records, Tag};

/// The file that names the earlier folder.
pub const BUILDS_ON_NAME: &str = "builds-on.txt";
const VERSION: u64 = 1;
const HEADING: &str = "# leanwarc-builds-on 1: this archive needs the one in the folder below. If you move that, name it here.";

/// Notes in `dir` that it needs `earlier`. The two can be moved together.
pub fn note_builds_on(dir: &Path, earlier: &Path) -> io::Result<()> {
    let earlier = fs_err::canonicalize(earlier)?;
    let path = pathdiff::diff_paths(&earlier, fs_err::canonicalize(dir)?).unwrap_or(earlier);
    write_whole(&dir.join(BUILDS_ON_NAME), |out| {
        writeln!(out, "{HEADING}\n{}", path.display())
    })
}

/// Whether the note in `dir` is as we write it or as a user may, whichever folder it names.
pub fn has_sound_note(dir: &Path) -> bool {
    let text = fs::read_to_string(dir.join(BUILDS_ON_NAME));
    text.is_ok_and(|text| {
        text.lines()
            .all(|line| line == HEADING || !line.starts_with("# "))
    })
}

/// The folder that `dir` builds on, if any.
pub fn earlier_run(dir: &Path) -> Result<Option<PathBuf>, Error> {
    let note = dir.join(BUILDS_ON_NAME);
    if !note.exists() {
        return Ok(None);
    }
    let text = fs::read_to_string(&note).map_err(Error::unreadable(&note))?;
    let text = text.trim_start_matches('\u{feff}');
    let stated = text
        .split_once("leanwarc-builds-on ")
        .and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
    // Users may write this file themselves, without its heading.
    check_version(stated.unwrap_or(VERSION), VERSION)
        .map_err(|cause| Error::format(&note, cause))?;
    let named = text
        .lines()
        .find(|line| !line.starts_with("# ") && !line.trim().is_empty())
        .unwrap_or_default();
    let mut places = [named, named.trim()]
        .into_iter()
        .filter(|name| !name.is_empty())
        .filter_map(|name| dir.join(name).canonicalize().ok());
    let earlier = places
        .find(|earlier| earlier.join("index.cdxj").exists() || earlier.join("archive").is_dir());
    earlier.map(Some).ok_or_else(|| Error::NoAncestor {
        note,
        named: named.into(),
    })
}

/// The folders that `dir` builds on, the latest first.
pub fn ancestors(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut all = Vec::<PathBuf>::new();
    loop {
        let last = all.last().map_or(dir, PathBuf::as_path);
        match earlier_run(last)? {
            Some(earlier) if all.contains(&earlier) => {
                return Err(Error::NoAncestor {
                    note: last.join(BUILDS_ON_NAME),
                    named: earlier.display().to_string(),
                });
            }
            Some(earlier) => all.push(earlier),
            None => return Ok(all),
        }
    }
}

/// The originals that the revisits among `records` have in the earlier runs `dirs`. `damage` is told of
/// each that cannot be read.
pub fn earlier_originals(
    dirs: &[PathBuf],
    records: &Records,
    mut damage: impl FnMut(Error),
) -> Result<Records, Error> {
    let mut originals = Records::new(records.store());
    if dirs.is_empty() {
        return Ok(originals);
    }
    let mut sought = HashSet::new();
    for found in records.tagged(Tag::Revisit) {
        let (_, revisit) = found.map_err(Error::Staging)?;
        sought.extend(StatedDigest::of_payload(&revisit));
    }
    for dir in dirs {
        for entry in index_entries(&dir.join("index.cdxj"))? {
            let entry = entry?;
            let digest =
                StatedDigest::parse(&entry.capture.digest).filter(|_| !entry.capture.is_revisit());
            let Some(digest) = digest.filter(|digest| sought.contains(digest)) else {
                continue;
            };
            match read_at(
                &dir.join("archive").join(entry.file),
                entry.offset,
                records.store(),
            ) {
                Ok(original) => {
                    sought.remove(&digest);
                    originals.add(&original).map_err(Error::Staging)?;
                }
                Err(fault @ Error::Staging(_)) => return Err(fault),
                Err(fault) => damage(fault),
            }
        }
    }
    Ok(originals)
}

/// Finds the responses of finished runs by their bodies.
pub struct ResponseFinder {
    store: Store,
    dirs: Vec<PathBuf>,
    /// By digest and status: the place of the folder in `dirs`, the name of the WARC, and the
    /// offset in it.
    places: Table<(String, u16), (usize, String, u64)>,
}

impl ResponseFinder {
    /// Reads the indexes of `dirs`. Of several responses with one body, that in the first folder is
    /// found.
    pub fn open(dirs: &[PathBuf], store: &Store) -> Result<Self, Error> {
        let places = store.table();
        for (at, dir) in dirs.iter().enumerate() {
            for entry in index_entries(&dir.join("index.cdxj"))? {
                let entry = entry?;
                let capture = entry.capture;
                let Some(digest) =
                    StatedDigest::parse(entry.decoded.as_ref().unwrap_or(&capture.digest))
                else {
                    continue;
                };
                if capture.method == "GET" && !capture.is_revisit() {
                    let key = (digest.to_string(), capture.status);
                    places
                        .get_or_insert_with(&key, || Ok((at, entry.file, entry.offset)))
                        .map_err(Error::Staging)?;
                }
            }
        }
        Ok(Self {
            store: store.clone(),
            dirs: dirs.into(),
            places,
        })
    }

    /// Reads the response to a `GET` that the indexes list with this body and status, if there is
    /// one.
    pub fn find(&self, body: Blob, status: u16) -> Result<Option<Record>, Error> {
        for digest in StatedDigest::all_of(body, &self.store).map_err(Error::Staging)? {
            if let Some((dir, file, offset)) = self
                .places
                .get(&(digest.to_string(), status))
                .map_err(Error::Staging)?
            {
                let warc = self.dirs[dir].join("archive").join(file);
                return read_at(&warc, offset, &self.store).map(Some);
            }
        }
        Ok(None)
    }
}
