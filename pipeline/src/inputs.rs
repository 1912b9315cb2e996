//! Reads archives into one list of records, in which every revisit has its body.

use std::path::{Path, PathBuf};

use leanwarc_archive::{Error as ArchiveError, ListedPage, Record, Records, Store, read, resolve_revisits};
use leanwarc_eval::{Input, Missing};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::{Error, Progress};

pub(crate) struct Inputs {
    pub records: Records,
    pub listed: Vec<ListedPage>,
    pub rows: Vec<Input>,
}

/// The WARC files of a run's folder, or all files in another folder that are not hidden. What cannot be listed stands
/// for itself, so that reading it tells why.
pub(crate) fn files_in(path: &Path) -> Vec<PathBuf> {
    let folder = if path.join("index.cdxj").exists() && path.join("archive").is_dir() {
        path.join("archive")
    } else {
        path.into()
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries =
        entries.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let files = entries.filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| entry.into_path()),
        Err(fault) => fault.path().filter(|_| fault.loop_ancestor().is_none()).map(Into::into),
    });
    files.collect()
}

/// A folder of archives also holds indexes, logs and notes. A name never says what a file is, only what it should have been.
fn should_be_archive(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split('.').skip(1).any(|part| ["warc", "arc", "wacz", "har"].contains(&part))
}

/// What `records` hold that no page can be given.
fn warnings_on(path: &str, records: impl Iterator<Item = Record>) -> Vec<String> {
    let kinds = [
        "revisits have their originals in no input, and are kept as they are",
        "bodies are kept as they were sent, since their coding is damaged or unknown, or unpacks past the limit",
    ];
    let mut found = [(0, None), (0, None)];
    for record in records {
        let is_kind = [record.is("revisit"), record.is("response") && record.header("content-encoding").is_some()];
        for ((count, first), _) in found.iter_mut().zip(is_kind).filter(|(_, is_kind)| *is_kind) {
            *count += 1;
            first.get_or_insert_with(|| record.uri().unwrap_or_default().chars().take(200).collect::<String>());
        }
    }
    let told = kinds
        .iter()
        .zip(found)
        .filter_map(|(kind, (count, first))| Some(format!("{path}: {kind}: {count}, the first for {}", first?)));
    told.collect()
}

pub(crate) fn read_inputs(named: &[PathBuf], store: &Store, progress: &dyn Progress) -> Result<Inputs, Error> {
    let files = &named.iter().flat_map(|path| files_in(path)).collect::<Vec<_>>();
    progress.stage("Reading", files.len());
    let outcomes: Vec<_> = files.par_iter().map(|file| read(file, store)).inspect(|_| progress.step()).collect();
    let mut inputs = Inputs { records: Records::new(store), listed: Vec::new(), rows: Vec::new() };
    for (file, outcome) in files.iter().zip(outcomes) {
        let mut row = Input { path: file.display().to_string(), ..Input::default() };
        match outcome {
            Ok(contents) => {
                row.records = contents.records.len();
                row.errors = contents.damage.iter().map(ToString::to_string).collect();
                row.skipped = contents
                    .skipped
                    .into_iter()
                    .map(|entry| Missing { url: entry.url, reason: entry.reason.into() })
                    .collect();
                if row.records == 0 && row.errors.is_empty() {
                    let cause = row.skipped.first().map_or(String::new(), |entry| format!(" ({})", entry.reason));
                    row.errors.push(format!("{} holds no response{cause}. Record it again, with bodies", row.path));
                }
                inputs.records.append(&contents.records);
                inputs.listed.extend(contents.pages);
            }
            Err(fault @ ArchiveError::Staging(_)) => return Err(fault.into()),
            Err(ArchiveError::Format { cause, .. }) if !should_be_archive(file) && !named.contains(file) => {
                row.warnings.push(format!("{} is passed over: {cause}", row.path));
            }
            Err(fault) => row.errors.push(fault.to_string()),
        }
        row.errors.iter().chain(&row.warnings).for_each(|message| progress.warn(message));
        inputs.rows.push(row);
    }
    if inputs.records.is_empty() {
        return Err(Error::NoInput);
    }
    resolve_revisits(&mut inputs.records, None);
    let mut records = inputs.records.iter();
    for row in &mut inputs.rows {
        let warnings = warnings_on(&row.path, records.by_ref().take(row.records));
        row.warnings.extend(warnings.into_iter().inspect(|message| progress.warn(message)));
    }
    drop(records);
    Ok(inputs)
}
