//! The output folder. A run that does not finish leaves it as it was found.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use leanwarc_archive::Store;

use crate::Error;

/// The name of the remainder in an output folder.
pub const REMAINDER_NAME: &str = "remainder.zst";

const WORK_NAME: &str = ".work";

pub(crate) struct Output {
    pub dir: PathBuf,
    /// Bodies are staged in the output's file system, which is known to have room for them.
    pub store: Store,
    /// What to remove if the run does not finish.
    created: Vec<PathBuf>,
}

impl Output {
    /// Takes a folder that is absent or empty.
    pub fn claim(dir: &Path) -> Result<Self, Error> {
        let existed = dir.exists();
        if existed && fs::read_dir(dir).map_or(true, |mut entries| entries.next().is_some()) {
            return Err(Error::Occupied(dir.into()));
        }
        let work = dir.join(WORK_NAME);
        // Of two runs that start at once, only one creates this.
        match fs::create_dir_all(dir).and_then(|()| fs::create_dir(&work)) {
            Err(fault) if fault.kind() == io::ErrorKind::AlreadyExists => return Err(Error::Occupied(dir.into())),
            outcome => outcome.map_err(|fault| Error::Unwritable(dir.into(), fault))?,
        }
        Ok(Self {
            dir: dir.into(),
            store: Store::create(work)?,
            created: Vec::from_iter((!existed).then(|| dir.into())),
        })
    }

    /// The path of something that is about to be written in the folder.
    pub fn path(&mut self, name: &str) -> PathBuf {
        self.created.push(self.dir.join(name));
        self.dir.join(name)
    }

    /// Creates the remainder now, so that a bad path does not end the run at its last step.
    pub fn claim_remainder(&mut self, path: &Path) -> Result<File, Error> {
        let file = File::create_new(path).map_err(|fault| match fault.kind() {
            io::ErrorKind::AlreadyExists => Error::RemainderExists(path.into()),
            _ => Error::Unwritable(path.into(), fault),
        })?;
        self.created.push(path.into());
        Ok(file)
    }

    /// Keeps what has been written.
    pub fn finish(mut self) {
        self.created.clear();
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.dir.join(WORK_NAME));
        for path in self.created.iter().rev() {
            let _ = if *path == self.dir {
                fs::remove_dir(path)
            } else {
                fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))
            };
        }
    }
}

/// The WARC files of a finished run, in order.
pub(crate) fn warcs_of(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries =
        fs::read_dir(dir.join("archive")).map_err(|fault| Error::NotARun(dir.into(), format!("archive/: {fault}")))?;
    let mut warcs: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.to_string_lossy().ends_with(".warc.gz"))
        .collect();
    warcs.sort();
    if warcs.is_empty() { Err(Error::NotARun(dir.into(), "archive/ holds no WARC".into())) } else { Ok(warcs) }
}
