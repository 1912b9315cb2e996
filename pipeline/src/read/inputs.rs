//! Reads archives into one list of records, in which every revisit and every segmented record has
//! its whole body.

use std::io;
use std::path::{Path, PathBuf};

use leanwarc_archive::{
    Error as ArchiveError, ListedPage, Mirror, Records, Store, Tag, ancestors, earlier_originals,
    files_in, is_run_folder, is_store, join_segments, passed_over, read,
};
use leanwarc_eval::{Input, Missing};
use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::damage::Damage;
use crate::error::Error;
use crate::read::warnings::{Flaws, tell_flaws};
use crate::state::damage::{damage_in, is_warc};
use crate::state::output::size_on_disk;

pub(crate) struct Inputs {
    pub records: Records,
    pub listed: Vec<ListedPage>,
    pub rows: Vec<Input>,
    /// The path of each row, and the number of its records.
    pub counts: Vec<(PathBuf, usize)>,
}

/// The files of an input, without those that the run itself writes: its output may lie in the
/// folder that it reads.
pub(crate) fn files_of(input: &Path, written: &[&Path]) -> Vec<PathBuf> {
    let written: Vec<_> = written
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let is_ours = |file: &PathBuf| {
        file.canonicalize()
            .is_ok_and(|file| written.iter().any(|path| file.starts_with(path)))
    };
    let mut files = files_in(input);
    files.retain(|file| file == input || !is_ours(file));
    files
}

/// The size of the file or the mirror at `path`, which has given `records`. That of a pipe is not known.
pub(crate) fn size_of_input(path: &Path, records: &Records) -> io::Result<Option<u64>> {
    if is_store(path) {
        return Ok(Some(size_on_disk(path)));
    }
    if path.is_dir() {
        return records
            .scan()
            .map(|found| Ok(Some(found?.1.payload.len)))
            .sum();
    }
    Ok(path
        .metadata()
        .ok()
        .filter(|about| about.is_file())
        .map(|about| about.len()))
}

/// Fails if a revisit among `records` has not been given its body, since a package has to stand alone.
pub(crate) fn check_self_contained(records: &Records) -> Result<(), Error> {
    match records.tagged(Tag::Revisit).next().transpose()? {
        Some((_, revisit)) => Err(Error::DanglingRevisit(
            revisit.target_uri().unwrap_or_default().into(),
        )),
        None => Ok(()),
    }
}

pub(crate) fn read_inputs(
    named: &[PathBuf],
    mirrors: &[Mirror],
    written: &[&Path],
    store: &Store,
    progress: &dyn Progress,
) -> Result<Inputs, Error> {
    let files: Vec<_> = named
        .iter()
        .flat_map(|path| files_of(path, written))
        .collect();
    progress.stage("Reading", files.len() + mirrors.len(), "files");
    let of_files = files
        .par_iter()
        .map(|file| (file.as_path(), read(file, store)));
    let of_mirrors = mirrors
        .par_iter()
        .map(|mirror| (mirror.dir(), mirror.read(written, store)));
    let outcomes: Vec<_> = of_files
        .chain(of_mirrors)
        .inspect(|_| progress.step())
        .collect();
    let is_named = |file: &Path| {
        named.iter().any(|path| path == file) || mirrors.iter().any(|mirror| mirror.dir() == file)
    };
    let mut inputs = Inputs {
        records: Records::new(store),
        listed: Vec::new(),
        rows: Vec::new(),
        counts: Vec::new(),
    };
    for (file, outcome) in outcomes {
        let mut row = Input {
            path: file.display().to_string(),
            bytes: Some(0),
            ..Input::default()
        };
        let mut flaws = Flaws::default();
        match outcome {
            Ok(contents) => {
                flaws.add_skipped(&contents.skipped);
                row.records = contents.records.len();
                row.bytes = size_of_input(file, &contents.records)?;
                row.errors = contents.damage.iter().map(ToString::to_string).collect();
                row.skipped = contents
                    .skipped
                    .into_iter()
                    .map(|entry| Missing {
                        url: entry.url,
                        reason: entry.reason.into(),
                    })
                    .collect();
                if row.records == 0 && row.errors.is_empty() {
                    let cause = row
                        .skipped
                        .first()
                        .map_or(String::new(), |entry| format!(" ({})", entry.reason));
                    row.errors.push(format!(
                        "{} holds no response{cause}. Record it again, with bodies",
                        row.path
                    ));
                }
                inputs.records.append(&contents.records);
                inputs.listed.extend(contents.pages);
            }
            Err(fault @ ArchiveError::Staging(_)) => return Err(fault.into()),
            Err(fault) => match passed_over(&fault) {
                Some(warning) if !is_named(file) => row.warnings.push(warning),
                _ => row.errors.push(fault.to_string()),
            },
        }
        row.errors
            .iter()
            .chain(&row.warnings)
            .for_each(|message| progress.warn(message));
        flaws.tell(&mut row, progress);
        inputs.counts.push((file.into(), row.records));
        inputs.rows.push(row);
    }
    if inputs.records.is_empty() {
        return Err(Error::NoInput);
    }

    join_segments(&mut inputs.records)?;
    inputs.records.resolve_revisits(None)?;
    for dir in named.iter().filter(|path| is_run_folder(path)) {
        add_chain(&mut inputs, dir, progress)?;
    }
    let mut start = 0;
    for row in &mut inputs.rows {
        tell_flaws(&inputs.records, start..start + row.records, row, progress)?;
        start += row.records;
    }
    Ok(inputs)
}

/// Resolves the revisits of the run in `dir` from those that it builds on, and names any damage in them.
fn add_chain(inputs: &mut Inputs, dir: &Path, progress: &dyn Progress) -> Result<(), Error> {
    let mut damage = damage_in(dir, is_warc);
    let earlier = earlier_originals(&ancestors(dir)?, &inputs.records, |fault| {
        Damage::of(&fault, dir).add_to(&mut damage)
    })?;
    inputs.records.resolve_revisits(Some(&earlier))?;
    // A file that could not be read whole has been named already.
    let is_told = |damage: &Damage| {
        inputs
            .rows
            .iter()
            .any(|row| row.path == damage.file && !row.errors.is_empty())
    };
    damage.retain(|damage| !is_told(damage));
    for damage in damage {
        progress.warn(&damage.to_string());
        inputs.rows.push(Input {
            errors: vec![damage.to_string()],
            path: damage.file,
            bytes: Some(0),
            ..Input::default()
        });
    }
    Ok(())
}
