//! The command `pack`.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fs_err::{self as fs, File};
use leanwarc_archive::{
    Digest, Effort, PackInput, PackSizes, Packer, earlier_run, is_store, passed_over,
};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::context::config::Reading;
use crate::context::progress::Progress;
use crate::error::Error;
use crate::pack::units::{Unit, find_units};
use crate::state::damage::digest_of;
use crate::state::output::{INDEX_NAME, remove};
use crate::state::scraps::note_scrap;

/// So many bytes of inputs are unpacked on the disk at a time, or else one input.
const BATCH_BYTES: u64 = 128 << 20;
/// The folders in which writers work start with this.
const STAGING: &str = ".packing-";

/// How to pack.
#[derive(Clone, Copy)]
pub struct Packing {
    /// How hard.
    pub effort: Effort,
    /// With `(I, N)`, only the sites that fall to shard I of N are packed.
    pub shard: Option<(u32, u32)>,
    /// How inputs are read.
    pub reading: Reading,
}

/// What packing has come to.
#[derive(Debug, Default)]
pub struct Packed {
    /// How many files were added.
    pub added: usize,
    /// How many the store had already.
    pub present: usize,
    /// The sizes of those that were added.
    pub sizes: PackSizes,
    /// Whether an input is damaged or cannot be read.
    pub has_failures: bool,
}

/// Fails unless `dir` is a store, or a place for a new one.
pub fn check_store(dir: &Path) -> Result<(), Error> {
    let is_ours = |entry: fs::DirEntry| {
        let is_empty =
            || fs::read_dir(entry.path()).is_ok_and(|mut entries| entries.next().is_none());
        let name = entry.file_name().display().to_string();
        name.starts_with(STAGING)
            || name == "logs"
            || (["packs", "index"].contains(&name.as_str()) && is_empty())
    };
    let is_free =
        !dir.exists() || fs::read_dir(dir).is_ok_and(|entries| entries.flatten().all(is_ours));
    if is_free || is_store(dir) {
        Ok(())
    } else {
        Err(Error::NotAStore(dir.into()))
    }
}

/// A folder to work in, within the store's file system. It is another writer's to remove once its lock is
/// free.
fn start_staging(dir: &Path) -> io::Result<(TempDir, File)> {
    fs::create_dir_all(dir)?;
    for entry in fs::read_dir(dir)?
        .flatten()
        .filter(|entry| entry.file_name().display().to_string().starts_with(STAGING))
    {
        let lock = File::open(entry.path().join("lock"));
        let is_old = |lock: &File| {
            lock.metadata()
                .and_then(|about| about.modified())
                .is_ok_and(|made| made.elapsed().unwrap_or_default() > Duration::from_secs(2))
        };
        if lock.is_ok_and(|lock| is_old(&lock) && lock.try_lock().is_ok()) {
            let _ = remove(&entry.path());
        }
    }
    let folder = tempfile::Builder::new().prefix(STAGING).tempdir_in(dir)?;
    note_scrap(folder.path());
    let lock = File::create(folder.path().join("lock"))?;
    // A file system may have no locks. Then no other writer gets this one either.
    let _ = lock.try_lock();
    Ok((folder, lock))
}

/// Adds archive files, finished runs and folders of those to the store in `dir`, or makes that. It adds
/// all that it can read, or nothing if it is stopped.
pub fn pack(
    inputs: &[PathBuf],
    dir: &Path,
    packing: Packing,
    progress: &dyn Progress,
) -> Result<Packed, Error> {
    check_store(dir)?;
    let mut units = find_units(inputs, dir)?;
    if let Some((index, count)) = packing.shard {
        let is_own = |unit: &Unit| {
            Digest::of(unit.site().as_bytes()).short() % u64::from(count) == u64::from(index)
        };
        units = units.into_par_iter().filter(is_own).collect();
    }
    let existed = dir.exists();
    let outcome = pack_units(&units, dir, packing, progress);
    if !existed && packing.shard.is_none() {
        let _ = fs::remove_dir(dir);
    }
    match outcome? {
        done if done.added + done.present == 0
            && (done.has_failures || packing.shard.is_none()) =>
        {
            Err(Error::NoInput)
        }
        done => Ok(done),
    }
}

pub(crate) fn pack_units(
    units: &[Unit],
    dir: &Path,
    packing: Packing,
    progress: &dyn Progress,
) -> Result<Packed, Error> {
    let (staging, _lock) =
        start_staging(dir).map_err(|fault| Error::Unwritable(dir.into(), fault))?;
    let packer = Packer::new(
        dir,
        staging.path(),
        packing.effort,
        packing.reading.max_unpacked(),
    )?;
    for flaw in packer.store().missing_indexes() {
        packer.store().mend(&flaw)?;
    }
    let names = packer
        .store()
        .files()
        .into_iter()
        .map(|file| (file.name().to_owned(), file.digest()))
        .collect();
    let mut adder = Adder {
        packer,
        names,
        waiting: Vec::new(),
        done: Packed::default(),
        progress,
    };

    progress.stage("Packing", units.len(), "files");
    for units in units.chunks(64) {
        let read = units.par_iter().map(|unit| (unit.damage(), unit.files()));
        for (unit, (damage, files)) in units.iter().zip(read.collect::<Vec<_>>()) {
            match files {
                Ok(files) if damage.is_empty() => adder.add_unit(unit, files)?,
                Ok(_) => adder.fail(&Error::Damaged(damage)),
                Err(fault) => adder.fail(&fault),
            }
        }
    }
    adder.add_waiting()?;
    units
        .iter()
        .for_each(|unit| adder.warn_of_earlier_run(unit));
    let Adder { packer, done, .. } = adder;
    Ok(Packed {
        sizes: packer.finish()?,
        ..done
    })
}

struct Adder<'a> {
    packer: Packer,
    /// The digest of the file with each name, in the store or on its way there.
    names: HashMap<String, Digest>,
    /// Each with whether the user has named it.
    waiting: Vec<(PackInput, bool)>,
    done: Packed,
    progress: &'a dyn Progress,
}

impl Adder<'_> {
    fn fail(&mut self, fault: &dyn std::fmt::Display) {
        self.done.has_failures = true;
        self.progress.warn(&fault.to_string());
    }

    /// The name under which the store has a file that is given by another path this time.
    fn known_name(&self, unit: &Unit, file: &PackInput) -> Option<String> {
        let last = |name: &str| name.rsplit('/').next().map(String::from);
        let is_same = |(name, digest): &(&String, &Digest)| {
            **digest == file.digest && last(name) == last(&unit.name)
        };
        self.names
            .iter()
            .filter(|_| !unit.path.is_dir())
            .find(is_same)
            .map(|(name, _)| name.clone())
    }

    fn add_unit(&mut self, unit: &Unit, mut files: Vec<PackInput>) -> Result<(), Error> {
        let name = unit.name_files(&mut files, &self.names);
        let is_renamed = name != unit.name
            && files
                .iter()
                .any(|file| !self.names.contains_key(&file.name));
        if is_renamed {
            self.progress.warn(&format!(
                "the store has another {}, so {} is packed as {name}",
                unit.name,
                unit.path.display()
            ));
        }
        for mut file in files {
            file.name = self
                .known_name(unit, &file)
                .filter(|known| self.is_stored(known))
                .unwrap_or(file.name);
            let is_known = self.names.insert(file.name.clone(), file.digest).is_some();
            if is_known
                && (!self.is_stored(&file.name) || self.packer.has_whole(&file.name, file.digest))
            {
                self.done.present += 1;
            } else {
                self.waiting
                    .push((file, unit.is_named || unit.path.is_dir()));
            }
        }
        if self.waiting.iter().map(|(file, _)| file.size).sum::<u64>() >= BATCH_BYTES {
            self.add_waiting()?;
        }
        Ok(())
    }

    fn is_stored(&self, name: &str) -> bool {
        self.waiting.iter().all(|(file, _)| file.name != name)
    }

    fn add_waiting(&mut self) -> Result<(), Error> {
        let (files, are_named): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.waiting).into_iter().unzip();
        let progress = self.progress;
        let outcomes = self.packer.add(&files, &|| progress.step())?;
        for ((outcome, is_named), file) in outcomes.into_iter().zip(are_named).zip(&files) {
            match outcome {
                Ok(damage) => {
                    self.done.added += 1;
                    damage.iter().for_each(|fault| {
                        self.fail(&format!("{fault}. It is packed with that damage"))
                    });
                }
                Err(fault) => {
                    self.names.remove(&file.name);
                    match passed_over(&fault).filter(|_| !is_named) {
                        Some(warning) => progress.warn(&warning),
                        None => self.fail(&fault),
                    }
                }
            }
        }
        Ok(())
    }

    fn warn_of_earlier_run(&self, unit: &Unit) {
        if let Ok(Some(earlier)) = earlier_run(&unit.path)
            && let Ok(digest) = digest_of(&earlier.join(INDEX_NAME))
            && !self.names.values().any(|known| *known == digest)
        {
            self.progress.warn(&format!(
                "{} builds on {}, which the store lacks. Pack that too",
                unit.path.display(),
                earlier.display()
            ));
        }
    }
}
