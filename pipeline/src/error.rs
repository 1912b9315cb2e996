//! Why a run could not be done at all. A bad page or input among good ones is a row in the report.

use std::io;
use std::path::{Path, PathBuf};

/// A fault that ends a run. Each message names the cause and a remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The output would replace something.
    #[error(
        "{0} already exists and is not an empty folder. Nothing is overwritten: choose another with -o, or remove it"
    )]
    Occupied(PathBuf),
    /// The output holds a run that could go on.
    #[error(
        "{0} holds an unfinished run. Add --resume to go on with it, or choose another folder with -o"
    )]
    Unfinished(PathBuf),
    /// The output holds a run in shards.
    #[error(
        "{0} holds an unfinished run of a cluster. Go on with leanwarc cluster, or choose another folder with -o"
    )]
    Clustered(PathBuf),
    /// A stage of a cluster cannot be done, or a file of known functions or pywb cannot be used. The
    /// text has the cause and a remedy.
    #[error("{0}: {1}")]
    Cluster(PathBuf, String),
    /// An earlier run cannot be built on.
    #[error(
        "cannot build on {0}: {1}. Give --since the whole output folder of a crawl or a reduce, and -o a folder beside it"
    )]
    Since(PathBuf, String),
    /// A package would lack what an earlier run holds.
    #[error(
        "{0} needs an earlier run, and a WACZ has to stand alone. Make one that does with leanwarc reduce {0} --no-filter --no-prune --wacz -o FOLDER"
    )]
    NotSelfContained(PathBuf),
    /// Another process has the output.
    #[error("another leanwarc is working in {0}. Wait for it, or choose another folder with -o")]
    Busy(PathBuf),
    /// A run cannot go on in another way than it began.
    #[error("cannot resume the run in {0}: {1}. Give the flags and the inputs that it began with")]
    Changed(PathBuf, String),
    /// What an unfinished run has saved cannot be used.
    #[error(
        "cannot use what the run in {0} has saved: {1}. Check the folder's free space and permissions, or start in a new one"
    )]
    State(PathBuf, String),
    /// Our own files failed in the middle of a run.
    #[error(
        "cannot use the output folder: {0}. Nothing is lost: check its free space and permissions, then add --resume"
    )]
    Stopped(io::Error),
    /// The HTTP client cannot be set up.
    #[error(
        "cannot set up the HTTP client: {0}. Check --ca-cert, --proxy and the system's certificates"
    )]
    Network(io::Error),
    /// The remainder would replace something.
    #[error("{0} already exists. Nothing is overwritten: choose another file with --remainder")]
    RemainderExists(PathBuf),
    /// An output cannot be created.
    #[error("cannot create {0}: {1}. Choose a place that you can write to")]
    Unwritable(PathBuf, io::Error),
    /// No input holds a record. The faults have been reported one by one.
    #[error("none of the inputs could be read. Give WARC, ARC, WACZ or HAR files")]
    NoInput,
    /// A folder is not the output of a run.
    #[error("{0} is not a folder that leanwarc wrote ({1}). Give the folder that -o named")]
    NotARun(PathBuf, String),
    /// A remainder cannot be used.
    #[error(
        "cannot use the remainder {0}: {1}. Give the whole remainder file that was written with this archive"
    )]
    Remainder(PathBuf, String),
    /// A coverage file cannot be used.
    #[error("cannot use the coverage file {0}: {1}. Name one that --coverage wrote, or a new file")]
    Coverage(PathBuf, String),
    /// A replay server does not answer.
    #[error(
        "cannot reach the replay server {0}: {1}. Give what comes before the timestamp in its URLs"
    )]
    Replayer(String, String),
    /// An archive cannot be read.
    #[error(transparent)]
    Archive(#[from] leanwarc_archive::Error),
    /// The browser cannot be started.
    #[error(transparent)]
    Browser(#[from] leanwarc_browser::Error),
    /// Our own files failed.
    #[error("cannot use the output folder: {0}. Check its free space and permissions")]
    Disk(#[from] io::Error),
}

/// Why a stage cannot go on, with a remedy. It passes through the stages inside an [`io::Error`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct StageRefusal(pub String);

impl Error {
    /// The error of the run in `output`. Any `fault` but a [`StageRefusal`] goes to `of_disk`.
    pub(crate) fn of_stage(
        fault: io::Error,
        output: &Path,
        of_disk: fn(io::Error) -> Self,
    ) -> Self {
        let cause = fault.get_ref();
        if cause.is_some_and(|cause| cause.is::<StageRefusal>()) {
            Self::Cluster(output.into(), fault.to_string())
        } else {
            of_disk(fault)
        }
    }
}
