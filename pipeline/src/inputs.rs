//! Reads archives into one list of records, in which every revisit and every segmented record has its whole body.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use leanwarc_archive::{
    Error as ArchiveError, ListedPage, Record, Records, Store, earlier_originals, files_in, is_joined, is_run_folder,
    join_segments, passed_over, read, resolve_revisits,
};
use leanwarc_eval::{Input, Missing};
use rayon::prelude::*;

use crate::{Error, Options, Progress};

/// A warning names so many URLs of its kind in the report. The terminal shows the first.
const MAX_LISTED: usize = 10_000;

pub(crate) struct Inputs {
    pub records: Records,
    pub listed: Vec<ListedPage>,
    pub rows: Vec<Input>,
}

/// The files of an input, without those that the run itself writes: its output may lie in the folder that it reads.
pub(crate) fn files_of(input: &Path, written: &[&Path]) -> Vec<PathBuf> {
    let written: Vec<_> = written.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_ours =
        |file: &PathBuf| file.canonicalize().is_ok_and(|file| written.iter().any(|path| file.starts_with(path)));
    let mut files = files_in(input);
    files.retain(|file| file == input || !is_ours(file));
    files
}

/// Where a run writes.
pub(crate) fn written_paths(options: &Options) -> Vec<&Path> {
    let others = options.remainder.iter().chain(&options.coverage);
    [&options.output].into_iter().chain(others).map(PathBuf::as_path).collect()
}

/// Why a capture cannot be replayed as it was sent.
fn flaw_of(record: &Record) -> Option<&'static str> {
    let is_capture = ["response", "resource", "revisit"].iter().any(|kind| record.is(kind));
    if record.is("revisit") {
        Some("revisits have their originals in no input, and are kept as they are")
    } else if record.warc.get("WARC-Segment-Number").is_some() && !is_joined(record) {
        Some("segments lack others of their record, and are kept as they are")
    } else if is_capture && record.date().is_none() {
        Some("records have no valid WARC-Date, and are kept but cannot be indexed")
    } else if record.is("response") && record.is_coded() {
        Some("bodies are kept as they were sent, since their coding is damaged or unknown, or unpacks past the limit")
    } else if is_capture && record.is_truncated() {
        Some("bodies are cut short, and are marked as that")
    } else {
        None
    }
}

/// Adds one warning for each kind of flaw, and prints it. In the report, the further URLs follow.
fn warn_of(row: &mut Input, flaws: impl Iterator<Item = (String, String)>, progress: &dyn Progress) {
    let mut found = BTreeMap::<_, (usize, Vec<String>)>::new();
    for (kind, url) in flaws {
        let (count, urls) = found.entry(kind).or_default();
        *count += 1;
        if urls.len() < MAX_LISTED {
            urls.push(url.chars().take(200).collect());
        }
    }
    for (kind, (count, urls)) in found {
        let warning = format!("{}: {kind}: {count}, the first for {}", row.path, urls[0]);
        progress.warn(&warning);
        row.warnings.push(match &urls[1..] {
            [] => warning,
            further => format!("{warning}, the next for {}", further.join(" ")),
        });
    }
}

/// The warnings on records that are copied as they are, which no index can list.
pub(crate) fn warn_of_undated(path: &Path, records: &Records, progress: &dyn Progress) {
    let undated = records.iter().filter(|record| record.date().is_none() && !record.is_unresolved());
    let flaws = undated.filter_map(|record| Some((flaw_of(&record)?.into(), record.uri()?.into())));
    warn_of(&mut Input { path: path.display().to_string(), ..Input::default() }, flaws, progress);
}

pub(crate) fn read_inputs(
    named: &[PathBuf],
    written: &[&Path],
    store: &Store,
    progress: &dyn Progress,
) -> Result<Inputs, Error> {
    let files = &named.iter().flat_map(|path| files_of(path, written)).collect::<Vec<_>>();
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
            Err(fault) => match passed_over(&fault).filter(|_| !named.contains(file)) {
                Some(warning) => row.warnings.push(warning),
                None => row.errors.push(fault.to_string()),
            },
        }
        row.errors.iter().chain(&row.warnings).for_each(|message| progress.warn(message));
        let left_out = |entry: &Missing| (format!("entries are left out ({})", entry.reason), entry.url.clone());
        let left_out: Vec<_> = row.skipped.iter().map(left_out).collect();
        warn_of(&mut row, left_out.into_iter(), progress);
        inputs.rows.push(row);
    }
    if inputs.records.is_empty() {
        return Err(Error::NoInput);
    }

    join_segments(&mut inputs.records)?;
    resolve_revisits(&mut inputs.records, None);
    for dir in named.iter().filter(|path| is_run_folder(path)) {
        let earlier = earlier_originals(dir, &inputs.records)?;
        resolve_revisits(&mut inputs.records, Some(&earlier));
    }
    let mut records = inputs.records.iter();
    for row in &mut inputs.rows {
        let own = records.by_ref().take(row.records);
        let flaws = own.filter_map(|record| Some((flaw_of(&record)?.into(), record.uri().unwrap_or_default().into())));
        warn_of(row, flaws, progress);
    }
    drop(records);
    Ok(inputs)
}
