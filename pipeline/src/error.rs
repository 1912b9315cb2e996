//! Why a run could not be done at all. A bad page or input among good ones is a row in the report.

use std::io;
use std::path::PathBuf;

use itertools::Itertools;
use leanwarc_crawler::ClientError;

use crate::damage::Damage;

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
    /// Something that the run has not made is where it would write.
    #[error(
        "{0} was not made by this run. Nothing is overwritten: move it away, and run the command again"
    )]
    Foreign(PathBuf),
    /// A folder is neither a store nor a place for one.
    #[error("{0} is neither a store nor an empty folder. Nothing is overwritten: choose another")]
    NotAStore(PathBuf),
    /// An input cannot go into a store. The text says why.
    #[error("cannot pack {0}: {1}")]
    Unpackable(PathBuf, &'static str),
    /// A store has no file of a name.
    #[error("{0} has no file {1}. leanwarc restore --list names those that it has")]
    NoFile(PathBuf, PathBuf),
    /// Two outputs would have one name.
    #[error("{0} is the name of another file that the run writes. Choose another")]
    NameTaken(PathBuf),
    /// A finished run is not whole, and all of it is needed.
    #[error("{}. Put a whole copy back; leanwarc audit tells what is affected, and leanwarc restore gives back what is intact", .0.iter().join("; "))]
    Damaged(Vec<Damage>),
    /// A package would have a revisit without its original.
    #[error(
        "a WACZ has to stand alone, and the revisit of {0} has its original in no input. Add the file that holds that, or leave out --wacz"
    )]
    DanglingRevisit(String),
    /// A stage of a cluster cannot be done. The text has the cause and a remedy.
    #[error("{0}: {1}")]
    Cluster(PathBuf, String),
    /// The failed pages of a crawl cannot be tried again. The text has the cause and a remedy.
    #[error("cannot try the failed pages of {0} again: {1}")]
    Retry(PathBuf, String),
    /// A mirror is no file that could be given back.
    #[error(
        "--per-file needs archive files, and {0} is a mirror or a store. Make files of it with leanwarc convert or leanwarc restore"
    )]
    PerFileOfMirror(PathBuf),
    /// An input is a pipe or a device.
    #[error("--per-file cannot read {0} twice. Save it as a file first")]
    PerFileOfStream(PathBuf),
    /// An input was removed during the run.
    #[error("the input {0} is gone. Put it back, and add --resume")]
    InputGone(PathBuf),
    /// The value of a flag is code that the browser refuses.
    #[error("cannot use {flag}: {cause}")]
    PageCode {
        /// The flag.
        flag: &'static str,
        /// What is wrong with its value.
        cause: String,
    },
    /// The index of a collection cannot be used. The text names it.
    #[error("{0}. Give --dedupe-index a CDX or CDXJ file")]
    DedupeIndex(String),
    /// A program is not pywb.
    #[error("{0}: {1}. Give --pywb the program wayback that pip install pywb brings")]
    NotPywb(PathBuf, String),
    /// pywb has failed in the middle of a run.
    #[error("pywb at {0} {1}. Check that it runs, then add --resume")]
    Pywb(url::Url, String),
    /// A file that an earlier run or another shard wrote is not what it has to be.
    #[error("cannot use {0}: {1}")]
    Unusable(PathBuf, String),
    /// A record was altered, and the run has no remainder.
    #[error("{0} has that only in altered form, and has no remainder. Give --remainder its place")]
    NoRemainder(PathBuf),
    /// A run has no record of a URL.
    #[error("{0} has no record of {1}. Give the URL that it was captured at")]
    NoRecord(PathBuf, url::Url),
    /// A run has revisits of a collection that has not been given.
    #[error("{0} refers to files of another collection: {count}, the first {first}. Give their folder to --collection", count = .1.len(), first = .1[0])]
    CollectionNeeded(PathBuf, Vec<String>),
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
    /// The disk has failed in the middle of a run. The fault names the file.
    #[error(
        "{0}. Nothing is lost: check the free space and the permissions there, then add --resume"
    )]
    Stopped(io::Error),
    /// The last search of a run has found a secret in a file.
    #[error(
        "{0} would have held one of your secrets, so the run is not finished and its files are removed. If that value is no secret, take it out of your credentials and start again"
    )]
    SecretFound(PathBuf),
    /// The HTTP client cannot be set up.
    #[error(
        "cannot set up the HTTP client: {0}. Check --ca-cert, --proxy and the system's certificates"
    )]
    Network(ClientError),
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
    /// The list of a run's pages cannot be read.
    #[error(transparent)]
    Report(#[from] leanwarc_replay::ReportError),
    /// The disk has failed. The fault names the file.
    #[error("{0}. Check the free space and the permissions there")]
    Disk(#[from] io::Error),
}

impl Error {
    /// The same for a run that `--resume` can go on with.
    pub(crate) fn resumable(self) -> Self {
        match self {
            Self::Disk(fault) => Self::Stopped(fault),
            other => other,
        }
    }
}

impl From<ClientError> for Error {
    fn from(fault: ClientError) -> Self {
        match fault {
            ClientError::Disk(fault) => Self::Disk(fault),
            other => Self::Network(other),
        }
    }
}
