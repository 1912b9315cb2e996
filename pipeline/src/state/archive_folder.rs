//! The folder `archive` of an unfinished run. Users put files of their own there, so the run lists each
//! that it makes, and deletes no other.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use fs_err::{self as fs, File};
use walkdir::WalkDir;

#[derive(Clone, Default)]
pub(crate) struct ArchiveFolder {
    pub dir: PathBuf,
    /// The file with the name of each file that the run has made, and a zero byte after each.
    pub list: Option<PathBuf>,
}

impl ArchiveFolder {
    /// One that lies in a folder of the run's own.
    pub fn unlisted(dir: PathBuf) -> Self {
        Self { dir, list: None }
    }

    /// Gives the path of a file that is about to be made. Until it is complete, it may have the further
    /// ending `.open`.
    pub fn new_file(&self, name: &Path) -> io::Result<PathBuf> {
        let path = self.dir.join(name);
        if let Some(taken) = [path.clone(), path.with_added_extension("open")]
            .iter()
            .find(|path| path.exists())
        {
            let cause = format!(
                "{} is in the way, and is not overwritten. Move it away",
                taken.display()
            );
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, cause));
        }
        self.note(name)?;
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(path)
    }

    /// Lists a file as the run's own.
    pub fn note(&self, name: &Path) -> io::Result<()> {
        let Some(list) = &self.list else {
            return Ok(());
        };
        let mut list = File::options().create(true).append(true).open(list)?;
        list.write_all(&[name.as_os_str().as_bytes(), b"\0"].concat())?;
        list.sync_data()
    }

    /// Its files in order: those that the run has made, and the others.
    fn files(&self) -> io::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let list = self.list.as_ref().filter(|list| list.exists());
        let names = list.map(fs::read).transpose()?.unwrap_or_default();
        let paths = names
            .split(|byte| *byte == 0)
            .map(|name| self.dir.join(OsStr::from_bytes(name)));
        let own: HashSet<_> = paths
            .flat_map(|path| [path.with_added_extension("open"), path])
            .collect();
        let entries = WalkDir::new(&self.dir)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        let is_own = |path: &PathBuf| *path != self.dir && own.contains(path);
        Ok(files.map(|entry| entry.into_path()).partition(is_own))
    }

    pub fn own_files(&self) -> io::Result<Vec<PathBuf>> {
        Ok(self.files()?.0)
    }

    /// A file in it that the run has not made, if there is one.
    pub fn foreign_file(&self) -> io::Result<Option<PathBuf>> {
        Ok(self.files()?.1.into_iter().next())
    }

    /// Deletes the run's own files, and the folders that are empty then.
    pub fn clear(&self) -> io::Result<()> {
        self.own_files()?
            .into_iter()
            .try_for_each(fs::remove_file)?;
        for entry in WalkDir::new(&self.dir)
            .contents_first(true)
            .into_iter()
            .flatten()
        {
            let _ = fs::remove_dir(entry.path());
        }
        self.list
            .iter()
            .filter(|list| list.exists())
            .try_for_each(fs::remove_file)
    }
}
