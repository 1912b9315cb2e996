//! Reads archives into one list of records, in which every revisit has its body.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

use leanwarc_archive::{
    Error as ArchiveError, ListedPage, Record, Records, Store, files_in, passed_over, read, resolve_revisits,
};
use leanwarc_eval::{Input, Missing};
use rayon::prelude::*;

use crate::{Error, Progress};

pub(crate) struct Inputs {
    pub records: Records,
    pub listed: Vec<ListedPage>,
    pub rows: Vec<Input>,
}

/// Why no page can be given a record.
fn flaw_of(record: Record) -> Option<(&'static str, String)> {
    let kind = if record.is("revisit") {
        "revisits have their originals in no input, and are kept as they are"
    } else if record.is("response") && record.header("content-encoding").is_some() {
        "bodies are kept as they were sent, since their coding is damaged or unknown, or unpacks past the limit"
    } else {
        return None;
    };
    Some((kind, record.uri().unwrap_or_default().into()))
}

/// One warning for each kind of flaw, which are given with their URLs.
fn warnings_on(path: &str, flaws: impl Iterator<Item = (impl Ord + Display, String)>) -> Vec<String> {
    let mut found = BTreeMap::new();
    for (kind, url) in flaws {
        let (count, _) = found.entry(kind).or_insert_with(|| (0, String::from_iter(url.chars().take(200))));
        *count += 1;
    }
    found.into_iter().map(|(kind, (count, first))| format!("{path}: {kind}: {count}, the first for {first}")).collect()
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
                let left_out =
                    |entry: &Missing| (format!("entries are left out ({})", entry.reason), entry.url.clone());
                row.warnings = warnings_on(&row.path, row.skipped.iter().map(left_out));
                if row.records == 0 && row.errors.is_empty() {
                    let cause = row.skipped.first().map_or(String::new(), |entry| format!(" ({})", entry.reason));
                    row.errors.push(format!("{} holds no response{cause}. Record it again, with bodies", row.path));
                }
                inputs.records.append(&contents.records);
                inputs.listed.extend(contents.pages);
            }
            Err(fault @ ArchiveError::Staging(_)) => return Err(fault.into()),
            Err(fault) => match passed_over(&fault).filter(|_| !named.contains(file)) {
                Some(warning) => row.warnings.push(warning),
                None => row.errors.push(fault.to_string()),
            },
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
        let warnings = warnings_on(&row.path, records.by_ref().take(row.records).filter_map(flaw_of));
        row.warnings.extend(warnings.into_iter().inspect(|message| progress.warn(message)));
    }
    drop(records);
    Ok(inputs)
}
