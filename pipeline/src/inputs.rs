//! Reads archives into one list of records, in which every revisit has its body.

use std::path::{Path, PathBuf};

use leanwarc_archive::{ListedPage, Records, Store, read, resolve_revisits};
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

pub(crate) fn read_inputs(files: &[PathBuf], store: &Store, progress: &dyn Progress) -> Result<Inputs, Error> {
    let files = &files.iter().flat_map(|path| files_in(path)).collect::<Vec<_>>();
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
                inputs.records.append(&contents.records);
                inputs.listed.extend(contents.pages);
            }
            Err(fault @ leanwarc_archive::Error::Staging(_)) => return Err(fault.into()),
            Err(fault) => row.errors.push(fault.to_string()),
        }
        if row.records == 0 && row.errors.is_empty() {
            let cause = row.skipped.first().map_or(String::new(), |entry| format!(" ({})", entry.reason));
            row.errors.push(format!("{} holds no response{cause}. Record it again, with bodies", row.path));
        }
        row.errors.iter().for_each(|error| progress.warn(error));
        inputs.rows.push(row);
    }
    if inputs.records.is_empty() {
        return Err(Error::NoInput);
    }
    resolve_revisits(&mut inputs.records, None);
    Ok(inputs)
}
