//! Finds the files to pack, and the names that they have in the store.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use leanwarc_archive::{Digest, PackInput, PackRole, files_in, first_url, is_run_folder, is_store};
use leanwarc_crawler::domain_of;
use leanwarc_replay::reported_pages;
use walkdir::WalkDir;

use crate::damage::Damage;
use crate::error::Error;
use crate::read::names::names_from_root;
use crate::state::damage::{damage_in, digest_of, is_remainder, is_warc};
use crate::state::manifest::{Manifest, VERIFIED_NAME};
use crate::state::output::{PACKAGE_NAME, REMAINDER_NAME, WORK_NAME, resolved};

/// An archive file or a finished run. It keeps its files together, under one name.
pub(crate) struct Unit {
    pub path: PathBuf,
    pub name: String,
    /// Whether the user has named it, and not only a folder that has it.
    pub is_named: bool,
}

/// The units among `inputs`, which may be folders. Nothing within `store` is one.
pub(crate) fn find_units(inputs: &[PathBuf], store: &Path) -> Result<Vec<Unit>, Error> {
    let store = resolved(store);
    let mut paths = Vec::new();
    for input in inputs {
        if is_store(input) {
            return Err(Error::Unpackable(
                input.clone(),
                "it is a store. Restore its files, and pack those",
            ));
        }
        let mut entries = WalkDir::new(input)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = entries.next() {
            // What cannot be listed stands for itself, so that reading it tells why.
            let (path, depth, is_dir) = match entry {
                Ok(entry) => (
                    entry.path().to_owned(),
                    entry.depth(),
                    entry.file_type().is_dir(),
                ),
                Err(fault) if fault.loop_ancestor().is_some() => continue,
                Err(fault) => (
                    fault.path().unwrap_or(input).to_owned(),
                    fault.depth(),
                    false,
                ),
            };
            let is_hidden = depth > 0
                && path
                    .file_name()
                    .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let is_passed_over =
                is_hidden || (is_dir && (resolved(&path) == store || is_store(&path)));
            if is_dir && !is_passed_over && path.join(WORK_NAME).join("lock").exists() {
                return Err(Error::Unpackable(path, "its run is not finished"));
            }
            let is_run = is_dir && is_run_folder(&path);
            if is_dir && (is_passed_over || is_run) {
                entries.skip_current_dir();
            }
            if !is_passed_over && (is_run || !is_dir) {
                paths.push((path, depth == 0));
            }
        }
    }
    let places = Vec::from_iter(paths.iter().map(|(path, _)| {
        if path.is_dir() {
            resolved(path)
        } else {
            path.clone()
        }
    }));
    let units = paths.into_iter().zip(names_from_root(&places));
    Ok(units
        .map(|((path, is_named), name)| Unit {
            path,
            name,
            is_named,
        })
        .collect())
}

impl Unit {
    /// The registered domain of its first record, or else its name.
    pub fn site(&self) -> String {
        let first = files_in(&self.path)
            .first()
            .and_then(|file| first_url(file));
        first.map_or_else(|| self.name.clone(), |url| domain_of(&url).into())
    }

    pub fn size(&self) -> u64 {
        files_in(&self.path)
            .iter()
            .filter_map(|file| Some(file.metadata().ok()?.len()))
            .sum()
    }

    /// The files of a run by their names in it, the WARC files first. A remainder that was written
    /// elsewhere comes home.
    fn run_files(&self) -> Vec<(PathBuf, PathBuf)> {
        let entries = WalkDir::new(&self.path)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        let entries = entries.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        let paths = entries
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.into_path());
        let mut files = Vec::from_iter(
            paths.filter_map(|path| Some((path.strip_prefix(&self.path).ok()?.to_owned(), path))),
        );
        // Each `verify` writes that anew, and the run would then count as another.
        files.retain(|(name, _)| name != Path::new(VERIFIED_NAME));
        let listed = Manifest::read(&self.path)
            .map(|manifest| manifest.0)
            .unwrap_or_default();
        let outside = listed
            .into_iter()
            .map(|(name, _)| name)
            .filter(|name| name.starts_with(".."))
            .map(|name| self.path.join(name));
        files.extend(
            outside
                .filter(|path| path.is_file() && !self.path.join(REMAINDER_NAME).exists())
                .map(|path| (REMAINDER_NAME.into(), path)),
        );
        files.sort_by_key(|(name, _)| !is_warc(name));
        files
    }

    /// What is wrong with it, if it is a run. A remainder that has been moved away is no damage.
    pub fn damage(&self) -> Vec<Damage> {
        let is_wanted = |name: &Path| !is_remainder(name) || self.path.join(name).exists();
        if self.path.is_dir() {
            damage_in(&self.path, is_wanted)
        } else {
            Vec::new()
        }
    }

    /// Its files, each named by its path within it.
    pub fn files(&self) -> Result<Vec<PackInput>, Error> {
        let input = |name: &Path, path: &Path, role| {
            let unreadable = |cause| leanwarc_archive::Error::Unreadable {
                path: path.into(),
                cause,
            };
            let about = path.metadata().map_err(unreadable)?;
            if !about.is_file() {
                return Err(Error::Unpackable(
                    path.into(),
                    "it has to be read twice. Save it as a file first",
                ));
            }
            let digest = digest_of(path).map_err(unreadable)?;
            Ok(PackInput {
                path: path.into(),
                name: name.display().to_string(),
                digest,
                size: about.len(),
                role,
                pages: Vec::new(),
            })
        };
        if !self.path.is_dir() {
            return Ok(vec![input(Path::new(""), &self.path, PackRole::Archive)?]);
        }
        let role = |name: &Path| match name {
            _ if name.starts_with("archive") && name.to_string_lossy().contains(".warc") => {
                PackRole::Archive
            }
            _ if name == Path::new(PACKAGE_NAME)
                || name.to_string_lossy().ends_with(".warc.gz") =>
            {
                PackRole::Copy
            }
            _ => PackRole::Companion,
        };
        let mut files = self
            .run_files()
            .iter()
            .map(|(name, path)| input(name, path, role(name)))
            .collect::<Result<Vec<_>, _>>()?;
        if let Some(first) = files.first_mut() {
            first.pages = reported_pages(&self.path).unwrap_or_default();
        }
        Ok(files)
    }

    /// Gives its `files` their names in a store that has the `taken` ones. If its own name has other
    /// contents there, it gets a number: `a-2.warc.gz`, or `january-2/`.
    pub fn name_files(&self, files: &mut [PackInput], taken: &HashMap<String, Digest>) -> String {
        let last = self.name.rfind('/').map_or(0, |at| at + 1);
        let dot = self.name[last..]
            .rfind(".warc")
            .or(self.name[last..].rfind(".arc"))
            .or(self.name[last..].rfind('.'));
        let (stem, ending) = self.name.split_at(
            dot.filter(|_| !self.path.is_dir())
                .map_or(self.name.len(), |dot| last + dot),
        );
        let names = std::iter::once(self.name.clone())
            .chain((2..).map(|number| format!("{stem}-{number}{ending}")));
        let full = |name: &str, file: &PackInput| {
            if file.name.is_empty() {
                name.to_owned()
            } else {
                format!("{name}/{}", file.name)
            }
        };
        let is_free = |name: &String| {
            files.iter().all(|file| {
                taken
                    .get(&full(name, file))
                    .is_none_or(|digest| *digest == file.digest)
            })
        };
        let name = names.into_iter().find(is_free).unwrap_or_default();
        for file in files {
            file.name = full(&name, file);
        }
        name
    }
}
