//! A folder whose revisits refer to the records of an earlier one.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::cdxj::{index_lines, parse_line};
use crate::warc_reader::read_at;
use crate::{Capture, Error, Record, Records, StatedDigest, Store, write_whole};

/// The file that names the earlier folder.
pub const BUILDS_ON_NAME: &str = "builds-on.txt";
const HEADING: &str =
    "# leanwarc-builds-on 1: this archive needs the one in the folder below. If you move that, name it here.";

/// Notes in `dir` that it needs `earlier`. The two can be moved together.
pub fn note_builds_on(dir: &Path, earlier: &Path) -> io::Result<()> {
    let earlier = earlier.canonicalize()?;
    let path = pathdiff::diff_paths(&earlier, dir.canonicalize()?).unwrap_or(earlier);
    write_whole(&dir.join(BUILDS_ON_NAME), |out| writeln!(out, "{HEADING}\n{}", path.display()))
}

/// The folders that `dir` builds on, the latest first.
pub fn ancestors(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut all, mut note) = (Vec::new(), dir.join(BUILDS_ON_NAME));
    while note.exists() {
        let text = fs::read_to_string(&note).map_err(|cause| Error::Unreadable { path: note.clone(), cause })?;
        let named = text.lines().find(|line| !line.starts_with("# ") && !line.trim().is_empty()).unwrap_or_default();
        let earlier = note.with_file_name(named).canonicalize().ok();
        let earlier = earlier.filter(|earlier| earlier.join("index.cdxj").exists() && !all.contains(earlier));
        let earlier = earlier.ok_or_else(|| Error::NoAncestor { note, named: named.into() })?;
        note = earlier.join(BUILDS_ON_NAME);
        all.push(earlier);
    }
    Ok(all)
}

/// Gives `take` each response in the folder `dir` that `wants` chooses by the index, with its body in `store`.
pub fn read_responses(
    dir: &Path,
    store: &Store,
    mut wants: impl FnMut(&Capture) -> bool,
    mut take: impl FnMut(Result<Record, Error>) -> Result<(), Error>,
) -> Result<(), Error> {
    for line in index_lines(&dir.join("index.cdxj"))? {
        let Some(entry) = parse_line(&line?) else { continue };
        if !entry.capture.is_revisit() && wants(&entry.capture) {
            take(read_at(&dir.join("archive").join(entry.file), entry.offset, store))?;
        }
    }
    Ok(())
}

/// The originals that the revisits among `records` have in the folders that `dir` builds on.
pub fn earlier_originals(dir: &Path, records: &Records) -> Result<Records, Error> {
    let (dirs, mut originals) = (ancestors(dir)?, Records::new(records.store()));
    if dirs.is_empty() {
        return Ok(originals);
    }
    let revisits = records.iter().filter(|record| record.is("revisit"));
    let mut sought: HashSet<_> = revisits.filter_map(|record| StatedDigest::of_payload(&record)).collect();
    for dir in dirs {
        let wants =
            |capture: &Capture| StatedDigest::parse(&capture.digest).is_some_and(|digest| sought.remove(&digest));
        read_responses(&dir, records.store(), wants, |record| record.map(|record| originals.push(&record)))?;
    }
    Ok(originals)
}
