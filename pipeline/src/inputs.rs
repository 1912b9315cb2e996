//! Reads archives into one list of records, in which every revisit has its body.

use std::path::PathBuf;

use leanwarc_archive::{ListedPage, Record, Store, read, resolve_revisits};
use leanwarc_eval::{Input, Missing};
use rayon::prelude::*;

use crate::{Error, Progress};

#[derive(Default)]
pub(crate) struct Inputs {
    pub records: Vec<Record>,
    pub listed: Vec<ListedPage>,
    pub rows: Vec<Input>,
}

pub(crate) fn read_inputs(files: &[PathBuf], store: &Store, progress: &dyn Progress) -> Result<Inputs, Error> {
    progress.stage("Reading", files.len());
    let outcomes: Vec<_> = files.par_iter().map(|file| read(file, store)).inspect(|_| progress.step()).collect();
    let mut inputs = Inputs::default();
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
                inputs.records.extend(contents.records);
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
    resolve_revisits(&mut inputs.records);
    Ok(inputs)
}
