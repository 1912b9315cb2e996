//! The output folder. While a run is unfinished, it holds the WARC files so far, and a hidden
//! folder with all else that the run has done.

use std::io;
use std::path::{Component, Path, PathBuf};

use fs_err::{self as fs, File};
use leanwarc_archive::{BUILDS_ON_NAME, Store, check_version, write_whole};
use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use crate::context::config::Config;
use crate::error::Error;
use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::state::archive_folder::ArchiveFolder;
use crate::state::manifest::{MANIFEST_NAME, VERIFIED_NAME, write_manifest};
use crate::state::scraps::{keep_within, note_scrap};

/// The name of the remainder in an output folder.
pub const REMAINDER_NAME: &str = "remainder.zst";

pub(crate) const ARCHIVE_NAME: &str = "archive";
pub(crate) const INDEX_NAME: &str = "index.cdxj";

pub(crate) const PACKAGE_NAME: &str = "archive.wacz";
pub(crate) const EXPLANATIONS_NAME: &str = "explanations.jsonl.gz";
/// The seed list of a run's failed pages.
pub(crate) const FAILED_NAME: &str = "failed.txt";
pub(crate) const VERDICTS_NAME: &str = "verdicts.jsonl.gz";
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
/// In that: the list of the files that it has made in the archive's folder.
const ARCHIVE_LIST_NAME: &str = "archive.list";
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
    /// Whether all of it goes at a signal.
    is_scrap: bool,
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

/// Whether `path` is a work folder that a run has made, and not a user's folder of that name.
fn is_work_folder(path: &Path) -> bool {
    let has = |name| path.join(name).exists();
    let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    let has_only_lock = has("lock") && has_nothing_to_resume(path);
    is_empty
        || has_only_lock
        || has(PLAN_NAME)
        || (has("bodies") && (has("lock") || has(STEPS_NAME) || has(MADE_NAME)))
}

/// Removes the work folder that a run has left in `dir` as it finished.
pub(crate) fn remove_done(dir: &Path) {
    let done = dir.join(DONE_NAME);
    if is_work_folder(&done) {
        let _ = remove(&done);
    }
}

/// Whether a run writes a file or a folder of this name in its own, other than its remainder.
pub(crate) fn is_own_name(name: &str) -> bool {
    const NAMES: [&str; 18] = [
        ARCHIVE_NAME,
        INDEX_NAME,
        PACKAGE_NAME,
        MANIFEST_NAME,
        SNAPSHOTS_FOLDER,
        VERDICTS_NAME,
        EXPLANATIONS_NAME,
        FAILED_NAME,
        BUILDS_ON_NAME,
        WORK_NAME,
        DONE_NAME,
        RETRY_NAME,
        VERIFIED_NAME,
        "crawl.json",
        "report.json",
        "report.html",
        "reports",
        "logs",
    ];
    NAMES.contains(&name.trim_end_matches(".open"))
}

/// Fails if a file that the user has named for a run in `dir` is one of those that the run writes itself.
pub(crate) fn check_own_name(path: &Path, dir: &Path) -> Result<(), Error> {
    let (place, dir) = (resolved(path), resolved(dir));
    let top = place
        .strip_prefix(&dir)
        .ok()
        .map(|inner| inner.iter().next().unwrap_or_default().to_string_lossy());
    match top {
        Some(top) if top.is_empty() || is_own_name(&top) => Err(Error::NameTaken(path.into())),
        _ => Ok(()),
    }
}

/// `path` from the root, without links and `..` as far as it exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        if part == Component::ParentDir {
            place.pop();
        } else {
            place.push(part);
        }
        place = place.canonicalize().unwrap_or(place);
    }
    place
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
    let archive = archive_of(dir);
    for entry in fs::read_dir(&archive.dir).into_iter().flatten() {
        let name = entry?.file_name().display().to_string();
        // Their names had the time at which the run began, and a number.
        let is_ours = name
            .split(".warc.")
            .next()
            .and_then(|stem| stem.rsplit('-').next())
            .is_some_and(|number| number.len() == 5 && number.parse::<u32>().is_ok());
        if is_ours || has_index {
            archive.note(Path::new(name.trim_end_matches(".open")))?;
        }
    }
    Ok(())
}

fn archive_of(dir: &Path) -> ArchiveFolder {
    ArchiveFolder {
        dir: dir.join(ARCHIVE_NAME),
        list: Some(dir.join(WORK_NAME).join(MADE_NAME).join(ARCHIVE_LIST_NAME)),
    }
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
        if is_work_folder(&work) {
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
        let mut output = Self::claim(dir).map_err(|fault| match fault {
            Error::Unfinished(dir) | Error::Clustered(dir) => Error::Occupied(dir),
            other => other,
        })?;
        output.is_scrap = true;
        note_scrap(&dir.join(WORK_NAME));
        Ok(output)
    }

    /// Takes a folder with an unfinished run in it, or else one that is absent or empty.
    pub fn resume(dir: &Path) -> Result<Self, Error> {
        if !is_work_folder(&dir.join(WORK_NAME)) || dir.join(WORK_NAME).join(PLAN_NAME).exists() {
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
        if let Some(path) = archive_of(dir).foreign_file()? {
            return Err(Error::Foreign(path));
        }
        let store = Store::create(work.join("bodies"))?;
        Ok(Self {
            dir: dir.into(),
            store,
            is_resumable: false,
            is_scrap: false,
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
        let taken = [path.clone(), path.with_added_extension("open")];
        if let Some(taken) = taken
            .into_iter()
            .find(|path| path.symlink_metadata().is_ok())
        {
            return Err(Error::Foreign(taken));
        }
        if self.is_scrap {
            note_scrap(&path);
            note_scrap(&path.with_added_extension("open"));
        }
        File::create(self.work(MADE_NAME).join(name))?;
        self.created.push(path.clone());
        Ok(path)
    }

    /// The folder of the WARC files, with any that an earlier process of this run has left.
    pub fn archive(&self) -> ArchiveFolder {
        archive_of(&self.dir)
    }

    /// The same without those.
    pub fn new_archive(&mut self) -> Result<ArchiveFolder, Error> {
        self.replace(ARCHIVE_NAME)?;
        Ok(self.archive())
    }

    /// Deletes what this run has written under `name`, if anything.
    pub fn discard(&self, name: &str) -> io::Result<()> {
        let note = self.work(MADE_NAME).join(name);
        if name == ARCHIVE_NAME {
            self.archive().clear()?;
        } else if note.exists() {
            remove(&self.dir.join(name))?;
            remove(&self.dir.join(name).with_added_extension("open"))?;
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
        keep_within(&self.dir);
        fs::rename(self.dir.join(WORK_NAME), self.dir.join(DONE_NAME))?;
        self.created.clear();
        Ok(folder.sync_all()?)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        remove_done(&self.dir);
        for path in self.created.iter().rev() {
            let _ = match path.strip_prefix(&self.dir).ok().and_then(Path::to_str) {
                Some("") => Ok(()),
                Some(name) if name == ARCHIVE_NAME || self.work(MADE_NAME).join(name).exists() => {
                    self.discard(name)
                }
                _ => remove(path),
            };
        }
        if !self.is_resumable && is_work_folder(&self.dir.join(WORK_NAME)) {
            let _ = remove(&self.dir.join(WORK_NAME));
        }
        if self.created.contains(&self.dir) {
            let _ = fs::remove_dir(&self.dir);
        }
        keep_within(&self.dir);
    }
}

/// The bytes of all files in `dir`.
pub fn size_on_disk(dir: &Path) -> u64 {
    let sizes = WalkDir::new(dir)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok());
    sizes
        .filter(|about| about.is_file())
        .map(|about| about.len())
        .sum()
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
