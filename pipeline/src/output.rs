//! The output folder. While a run is unfinished, all that it has done is in a hidden folder there.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use leanwarc_archive::{Codec, Store};
use leanwarc_eval::Status;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::Error;
use crate::cluster::PLAN_NAME;

/// The name of the remainder in an output folder.
pub const REMAINDER_NAME: &str = "remainder.zst";

pub(crate) const WORK_NAME: &str = ".work";
/// The work folder of a run that is finished. Renaming is one step, and removing is many.
const DONE_NAME: &str = ".done";

pub(crate) struct Output {
    pub dir: PathBuf,
    /// Bodies are staged in the output's file system, which is known to have room for them.
    pub store: Store,
    /// Whether the work folder stays if the run does not finish.
    pub is_resumable: bool,
    /// What to remove if the run does not finish.
    created: Vec<PathBuf>,
    _lock: File,
}

fn remove(path: &Path) -> io::Result<()> {
    let outcome = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    outcome.or_else(|fault| if fault.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(fault) })
}

/// Whether `work` is what a command leaves that was killed before it had saved anything, or that saves nothing.
fn has_nothing_to_resume(work: &Path) -> bool {
    let names = fs::read_dir(work).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let names: Vec<_> = names.filter(|name| !name.as_encoded_bytes().ends_with(b".open")).collect();
    names.iter().any(|name| name == "lock") && names.iter().all(|name| name == "lock" || name == "bodies")
}

impl Output {
    /// Takes a folder that is absent or empty, or where a command was killed that cannot be resumed.
    pub fn claim(dir: &Path) -> Result<Self, Error> {
        let (existed, work) = (dir.exists(), dir.join(WORK_NAME));
        if work.join(PLAN_NAME).exists() {
            return Err(Error::Clustered(dir.into()));
        }
        if work.exists() {
            if !has_nothing_to_resume(&work) {
                return Err(Error::Unfinished(dir.into()));
            }
            let output = Self::lock(dir)?;
            output.store.sweep()?;
            return Ok(output);
        }
        if existed && fs::read_dir(dir).map_or(true, |mut entries| entries.next().is_some()) {
            return Err(Error::Occupied(dir.into()));
        }
        // Of two runs that start at once, only one creates this.
        match fs::create_dir_all(dir).and_then(|()| fs::create_dir(&work)) {
            Err(fault) if fault.kind() == io::ErrorKind::AlreadyExists => return Err(Error::Occupied(dir.into())),
            outcome => outcome.map_err(|fault| Error::Unwritable(dir.into(), fault))?,
        }
        let mut output = Self::lock(dir)?;
        output.created.extend((!existed).then(|| dir.into()));
        Ok(output)
    }

    /// The same for a command that has no `--resume`, and so must not advise it.
    pub fn claim_anew(dir: &Path) -> Result<Self, Error> {
        Self::claim(dir).map_err(|fault| match fault {
            Error::Unfinished(dir) | Error::Clustered(dir) => Error::Occupied(dir),
            other => other,
        })
    }

    /// Takes a folder with an unfinished run in it, or else one that is absent or empty.
    pub fn resume(dir: &Path) -> Result<Self, Error> {
        if !dir.join(WORK_NAME).exists() || dir.join(WORK_NAME).join(PLAN_NAME).exists() {
            return Self::claim(dir);
        }
        let mut output = Self::lock(dir)?;
        output.is_resumable = true;
        output.store.sweep()?;
        Ok(output)
    }

    /// Takes a folder that has its work folder.
    pub fn lock(dir: &Path) -> Result<Self, Error> {
        let work = dir.join(WORK_NAME);
        let lock = File::create(work.join("lock")).map_err(|fault| Error::Unwritable(dir.into(), fault))?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Error::Busy(dir.into()));
        }
        let store = Store::create(work.join("bodies"))?;
        Ok(Self { dir: dir.into(), store, is_resumable: false, created: Vec::new(), _lock: lock })
    }

    /// The path of something in the work folder.
    pub fn work(&self, name: &str) -> PathBuf {
        self.dir.join(WORK_NAME).join(name)
    }

    /// The path of something that is about to be written in the folder. What an earlier process wrote there goes.
    pub fn path(&mut self, name: &str) -> io::Result<PathBuf> {
        let path = self.dir.join(name);
        remove(&path)?;
        self.created.push(path.clone());
        Ok(path)
    }

    /// Creates the remainder now, so that a bad path does not end the run at its last step.
    pub fn claim_remainder(&mut self, path: &Path) -> Result<File, Error> {
        let unwritable = |fault| Error::Unwritable(path.into(), fault);
        let file = File::options().write(true).create(true).truncate(false).open(path).map_err(unwritable)?;
        // Since this run was stopped, another may have taken the path. Ours holds nothing until we write the archive.
        let is_foreign = file.metadata()?.len() > 0 && !self.dir.join("archive").exists();
        if is_foreign || matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Error::RemainderExists(path.into()));
        }
        file.set_len(0)?;
        self.created.push(path.into());
        Ok(file)
    }

    /// Keeps what has been written.
    pub fn finish(mut self) -> io::Result<()> {
        self.store.check()?;
        let folder = File::open(&self.dir)?;
        folder.sync_all()?;
        fs::rename(self.dir.join(WORK_NAME), self.dir.join(DONE_NAME))?;
        self.created.clear();
        folder.sync_all()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _ = remove(&self.dir.join(DONE_NAME));
        if !self.is_resumable {
            let _ = remove(&self.dir.join(WORK_NAME));
        }
        for path in self.created.iter().rev() {
            let _ = if *path == self.dir { fs::remove_dir(path) } else { remove(path) };
        }
    }
}

/// The fields of a run's report that `T` has.
pub(crate) fn read_report<T: DeserializeOwned>(dir: &Path) -> Result<T, Error> {
    let report =
        File::open(dir.join("report.json")).and_then(|file| Ok(serde_json::from_reader(io::BufReader::new(file))?));
    report.map_err(|fault| Error::NotARun(dir.into(), format!("report.json: {fault}")))
}

/// If `dir` holds a finished run, whether a page, an input or a measure failed in it. This is
/// [`Report::has_failures`](crate::Report::has_failures) for a report that may be too large for memory.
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

    let report: Outcome =
        Some(dir).filter(|dir| !dir.join(WORK_NAME).exists()).and_then(|dir| read_report(dir).ok())?;
    let _ = remove(&dir.join(DONE_NAME));
    let mut rows =
        report.pages.iter().chain(&report.inputs).chain(report.evaluation.iter().flat_map(|all| &all.unmeasured));
    Some(rows.any(|row| row.status == Some(Status::Failed) || !row.errors.is_empty() || row.is_failure))
}

/// The WARC files of a finished run, in order.
pub(crate) fn warcs_of(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries =
        fs::read_dir(dir.join("archive")).map_err(|fault| Error::NotARun(dir.into(), format!("archive/: {fault}")))?;
    let mut warcs: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| {
            [Codec::Gzip, Codec::Zstd].iter().any(|codec| path.to_string_lossy().ends_with(codec.extension()))
        })
        .collect();
    warcs.sort();
    if warcs.is_empty() { Err(Error::NotARun(dir.into(), "archive/ holds no WARC".into())) } else { Ok(warcs) }
}
