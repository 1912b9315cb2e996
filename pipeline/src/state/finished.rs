//! Reads the folder of a finished run.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use fs_err::{self as fs, File};
use leanwarc_archive::{Codec, check_version};
use leanwarc_eval::{REPORT_VERSION, Status};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::error::Error;
use crate::state::output::{WORK_NAME, remove_done};

/// The fields of a run's report that `T` has.
pub(crate) fn read_report<T: DeserializeOwned>(dir: &Path) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    fn parse<T: DeserializeOwned>(dir: &Path) -> io::Result<T> {
        Ok(serde_json::from_reader(BufReader::new(File::open(
            dir.join("report.json"),
        )?))?)
    }

    let checked = parse::<Versioned>(dir)
        .and_then(|report| check_version(report.version, REPORT_VERSION.into()));
    checked
        .and_then(|()| parse(dir))
        .map_err(|fault| Error::NotARun(dir.into(), format!("report.json: {fault}")))
}

/// If `dir` holds a finished run, whether a page, an input or a measure failed in it. This is
/// [`Report::has_failures`](crate::Report::has_failures) for a report that may be too large for
/// memory.
pub fn finished_with_failures(dir: &Path) -> Option<bool> {
    /// The fields that tell of a failure, in whichever rows have them.
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Row {
        status: Option<Status>,
        errors: Vec<IgnoredAny>,
        is_failure: bool,
    }
    #[derive(Deserialize)]
    struct Measured {
        unmeasured: Vec<Row>,
    }
    #[derive(Deserialize)]
    struct Outcome {
        pages: Vec<Row>,
        inputs: Vec<Row>,
        evaluation: Option<Measured>,
    }

    if dir.join(WORK_NAME).exists() {
        return None;
    }
    let report: Outcome = read_report(dir).ok()?;
    remove_done(dir);
    let mut rows = report
        .pages
        .iter()
        .chain(&report.inputs)
        .chain(report.evaluation.iter().flat_map(|all| &all.unmeasured));
    Some(
        rows.any(|row| {
            row.status == Some(Status::Failed) || !row.errors.is_empty() || row.is_failure
        }),
    )
}

/// The WARC files of a finished run, in order.
pub(crate) fn warcs_of(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(dir.join("archive"))
        .map_err(|fault| Error::NotARun(dir.into(), format!("archive/: {fault}")))?;
    let mut warcs: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| {
            [Codec::Gzip, Codec::Zstd]
                .iter()
                .any(|codec| path.to_string_lossy().ends_with(codec.extension()))
        })
        .collect();
    warcs.sort();
    if warcs.is_empty() {
        Err(Error::NotARun(dir.into(), "archive/ holds no WARC".into()))
    } else {
        Ok(warcs)
    }
}
