//! The output folder. While a run is unfinished, it holds the WARC files so far, and a hidden
//! folder with all else that the run has done.

use std::io;
use std::path::{Path, PathBuf};

use fs_err::{self as fs, File};
use leanwarc_archive::{Store, check_version, write_whole};
use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use crate::context::config::Config;
use crate::error::Error;
use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::state::manifest::{MANIFEST_NAME, write_manifest};

/// The name of the remainder in an output folder.
pub const REMAINDER_NAME: &str = "remainder.zst";

pub(crate) const ARCHIVE_NAME: &str = "archive";
pub(crate) const INDEX_NAME: &str = "index.cdxj";

pub(crate) const PACKAGE_NAME: &str = "archive.wacz";
pub(crate) const WORK_NAME: &str = ".work";
/// In the work folder: the plan of a cluster, the journal of visits, and the journal of a crawl's
/// responses.
pub(crate) const PLAN_NAME: &str = "cluster.json";
pub(crate) const STEPS_NAME: &str = "steps.jsonl.gz";
pub(crate) const FETCHED_NAME: &str = "fetched.jsonl.gz";
/// In the work folder: what sites have issued to a login, encrypted.
pub(crate) const ISSUED_NAME: &str = "issued.jsonl.gz";
/// In the work folder: an empty file for each name in the output folder that the run has made.
const MADE_NAME: &str = "made";
/// The work folder of a run that is finished. Renaming is one step, and removing is many.
pub(crate) const DONE_NAME: &str = ".done";

/// The folder in a finished crawl in which its failed pages are being tried again.
pub(crate) const RETRY_NAME: &str = ".retry";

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

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    let outcome = if path.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    };
    outcome.or_else(|fault| {
        if fault.kind() == io::ErrorKind::NotFound {
            Ok(())
        } else {
            Err(fault)
        }
    })
}

/// Whether `work` is what a command leaves that was killed before it had saved anything, or that
/// saves nothing.
fn has_nothing_to_resume(work: &Path) -> bool {
    let names = fs::read_dir(work)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let names: Vec<_> = names
        .filter(|name| !name.as_encoded_bytes().ends_with(b".open"))
        .collect();
    names.iter().any(|name| name == "lock")
        && names
            .iter()
            .all(|name| name == "lock" || name == "bodies" || name == MADE_NAME)
}

/// Starts the list of what the run in `dir` has made. Earlier releases kept none. They wrote only
/// WARC files and snapshots before the index.
fn list_unlisted(dir: &Path) -> io::Result<()> {
    let made = dir.join(WORK_NAME).join(MADE_NAME);
    fs::create_dir(&made)?;
    if !dir.join(WORK_NAME).join("bodies").exists() {
        return Ok(());
    }
    let has_index = dir.join(INDEX_NAME).exists();
    for entry in fs::read_dir(dir)? {
        let name = entry?.file_name();
        if has_index || name == ARCHIVE_NAME || name == SNAPSHOTS_FOLDER {
            File::create(made.join(name))?;
        }
    }
    Ok(())
}

impl Output {
    /// Takes a folder that is absent or empty, or where a command was killed that cannot be
    /// resumed.
    pub fn claim(dir: &Path) -> Result<Self, Error> {
        let existed = dir.exists();
        let work = dir.join(WORK_NAME);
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
            Err(fault) if fault.kind() == io::ErrorKind::AlreadyExists => {
                return Err(Error::Occupied(dir.into()));
            }
            outcome => outcome.map_err(|fault| Error::Unwritable(dir.into(), fault))?,
        }
        let mut output = Self::lock(dir)?;
        if !existed {
            output.created.push(dir.into());
        }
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
        let lock = File::create(work.join("lock"))
            .map_err(|fault| Error::Unwritable(dir.into(), fault))?;
        if matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return Err(Error::Busy(dir.into()));
        }
        if !work.join(MADE_NAME).exists() {
            list_unlisted(dir)?;
        }
        let store = Store::create(work.join("bodies"))?;
        Ok(Self {
            dir: dir.into(),
            store,
            is_resumable: false,
            created: Vec::new(),
            _lock: lock,
        })
    }

    /// The path of something in the work folder.
    pub fn work(&self, name: &str) -> PathBuf {
        self.dir.join(WORK_NAME).join(name)
    }

    /// Gives the path of something that is about to be written in the folder. What an earlier
    /// process of this run wrote there is deleted, and anything else there is an error.
    pub fn replace(&mut self, name: &str) -> Result<PathBuf, Error> {
        self.discard(name)?;
        let path = self.dir.join(name);
        if path.symlink_metadata().is_ok() {
            return Err(Error::Foreign(path));
        }
        File::create(self.work(MADE_NAME).join(name))?;
        self.created.push(path.clone());
        Ok(path)
    }

    /// Deletes what this run has written under `name`, if anything.
    pub fn discard(&self, name: &str) -> io::Result<()> {
        let note = self.work(MADE_NAME).join(name);
        if note.exists() {
            remove(&self.dir.join(name))?;
        }
        remove(&note)
    }

    /// Creates the remainder now, so that a bad path does not end the run at its last step.
    pub fn claim_remainder(&mut self, path: &Path) -> Result<File, Error> {
        let unwritable = |fault| Error::Unwritable(path.into(), fault);
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(unwritable)?;
        // Since this run was stopped, another may have taken the path. Ours holds nothing until the
        // index is written.
        let is_foreign = file.metadata()?.len() > 0 && !self.dir.join(INDEX_NAME).exists();
        if is_foreign || matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return Err(Error::RemainderExists(path.into()));
        }
        file.set_len(0)?;
        self.created.push(path.into());
        Ok(file)
    }

    /// Keeps a file that has been written outside the folder with the others.
    pub fn add_outside(&mut self, path: PathBuf) {
        self.created.push(path);
    }

    /// All files that the run leaves, in the folder and outside it.
    pub fn files(&self) -> io::Result<Vec<PathBuf>> {
        let outside = self
            .created
            .iter()
            .filter(|path| !path.starts_with(&self.dir));
        let mut files = Vec::from_iter(outside.cloned());
        for entry in WalkDir::new(&self.dir)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != WORK_NAME)
        {
            files.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
        }
        Ok(files)
    }

    /// Removes the archive too, which otherwise stays for a process that resumes the run.
    pub fn withdraw(mut self) {
        self.created.push(self.dir.join(ARCHIVE_NAME));
    }

    /// Keeps what has been written, with a manifest of it.
    pub fn finish(mut self) -> Result<(), Error> {
        self.store.check()?;
        self.replace(MANIFEST_NAME)?;
        write_manifest(&self.dir, &self.created)?;
        let folder = File::open(&self.dir)?;
        folder.sync_all()?;
        fs::rename(self.dir.join(WORK_NAME), self.dir.join(DONE_NAME))?;
        self.created.clear();
        Ok(folder.sync_all()?)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _ = remove(&self.dir.join(DONE_NAME));
        if !self.is_resumable {
            let _ = remove(&self.dir.join(WORK_NAME));
        }
        for path in self.created.iter().rev() {
            let _ = match path.strip_prefix(&self.dir) {
                Ok(name) if name == "" => fs::remove_dir(path),
                Ok(name) => remove(path).and_then(|()| remove(&self.work(MADE_NAME).join(name))),
                Err(_) => remove(path),
            };
        }
    }
}

/// Writes JSON for people to read, as a file that has its name only once it is complete and synced.
pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    write_whole(path, |out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        out.write_all(b"\n")
    })
}

/// Reads a JSON file that has a `version`, unless that is later than `latest`.
pub(crate) fn read_versioned<T: DeserializeOwned>(bytes: &[u8], latest: u64) -> io::Result<T> {
    let value: serde_json::Value = serde_json::from_slice(bytes)?;
    if let Some(version) = value["version"].as_u64() {
        check_version(version, latest)?;
    }
    Ok(serde_json::from_value(value)?)
}

impl Config {
    /// The settings of a shard or a second try: a run of its own in `dir`, which is later combined
    /// with others.
    pub(crate) fn in_part(&self, dir: PathBuf) -> Self {
        let mut part = self.clone();
        part.writing.remainder = part.writing.remainder.map(|_| dir.join(REMAINDER_NAME));
        part.writing.package = None;
        part.folder.path = dir;
        part.folder.resume = true;
        part
    }
}
