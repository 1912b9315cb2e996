//! Audits a chain of runs, the earliest first.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use leanwarc_archive::{
    Digest, LostRecord, Store, earlier_run, fingerprint, first_lacking, has_payload_digest,
};
use leanwarc_determinism::PINS_URL;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::audit::pages::affected_pages;
use crate::audit::records::RunRecords;
use crate::context::config::Reading;
use crate::context::progress::Progress;
use crate::damage::Damage;
use crate::error::Error;
use crate::state::damage::{check_file, digest_of, is_remainder, is_warc, manifest_of};
use crate::state::finished::{read_report, warcs_of};
use crate::state::manifest::{MANIFEST_NAME, Manifest};
use crate::state::output::{ARCHIVE_NAME, INDEX_NAME, REMAINDER_NAME, WORK_NAME, is_own_name};
use crate::state::scraps::scratch_folder;
use crate::tools::salvage::Restorable;
use crate::write::series::file_name_of;

/// The version of what `audit --json` prints.
const VERSION: u32 = 1;

/// Whether the records that a run has read or fetched can be made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Originals {
    /// All of them can.
    Whole,
    /// All can, with the files of the collection that it was deduplicated against.
    WithCollection,
    /// It has no remainder, so only those that it has not altered can.
    NoRemainder,
    /// Some are lost.
    Damaged,
}

/// One run of a chain.
#[derive(Debug, Serialize)]
pub struct AuditedRun {
    /// Its folder.
    pub folder: String,
    /// How many files were checked.
    pub files: usize,
    /// How many whole records it has.
    pub records: usize,
    /// What can be rebuilt.
    pub originals: Originals,
}

/// What an audit has found.
#[derive(Debug, Default, Serialize)]
pub struct Audit {
    version: u32,
    /// The run, and then those that it builds on.
    pub runs: Vec<AuditedRun>,
    /// The files that are missing, cut or changed.
    pub damage: Vec<Damage>,
    /// The URLs of the records that cannot be read, or have lost their bodies.
    pub lost: BTreeSet<String>,
    /// The pages that are such a URL, or use one.
    pub pages: BTreeSet<String>,
    /// Flaws that the inputs had already, and that are no damage.
    pub notes: Vec<String>,
    /// For a store: the packed files that cannot be made again.
    pub lost_files: Vec<String>,
    /// For a store: the records that they lack.
    pub lost_records: Vec<LostRecord>,
    /// For a store: its own files that have been mended.
    pub repaired: Vec<String>,
}

impl Audit {
    pub(crate) fn new() -> Self {
        Self {
            version: VERSION,
            ..Self::default()
        }
    }
}

/// Where the remainders of a chain are.
#[derive(Clone, Copy)]
pub struct Remainders<'a> {
    /// Those that have been moved. Each is told by its checksum.
    pub moved: &'a [PathBuf],
    /// Whether one that is not there counts as missing.
    pub are_needed: bool,
}

struct Auditor<'a> {
    remainders: Remainders<'a>,
    /// The checksums of the remainders that have been moved.
    moved: Vec<Option<Digest>>,
    reading: Reading,
    progress: &'a dyn Progress,
    /// The names of all whole records so far.
    names: HashSet<u64>,
    audit: Audit,
}

/// What has been found in one run.
#[derive(Default)]
struct Findings {
    damage: Vec<Damage>,
    lost: BTreeSet<String>,
    /// The records whose digests are false, each with its file.
    belied: Vec<(PathBuf, String)>,
    needs_collection: bool,
}

/// Checks the run in `dir`, and each that it builds on.
pub fn audit(
    dir: &Path,
    remainders: Remainders,
    reading: Reading,
    progress: &dyn Progress,
) -> Result<Audit, Error> {
    if dir.join(WORK_NAME).join("lock").exists() {
        return Err(Error::NotARun(dir.into(), "its run is not finished".into()));
    }
    if ![MANIFEST_NAME, INDEX_NAME, "report.json"]
        .iter()
        .any(|name| dir.join(name).exists())
    {
        return Err(Error::NotARun(
            dir.into(),
            format!("it has no {MANIFEST_NAME}"),
        ));
    }
    let moved = remainders
        .moved
        .par_iter()
        .map(|path| digest_of(path).ok())
        .collect();
    let audit = Audit::new();
    let mut auditor = Auditor {
        remainders,
        moved,
        reading,
        progress,
        names: HashSet::new(),
        audit,
    };

    let mut chain = vec![dir.to_owned()];
    let broken = loop {
        match earlier_run(&chain[chain.len() - 1]) {
            Ok(Some(earlier)) if !chain.contains(&earlier) => chain.push(earlier),
            outcome => break outcome.err(),
        }
    };
    auditor
        .audit
        .damage
        .extend(broken.map(|fault| Damage::of(&fault, dir)));
    let chain = Vec::from_iter(chain.iter().map(PathBuf::as_path));
    for at in (0..chain.len()).rev() {
        auditor.run(&chain[at..])?;
    }
    auditor.audit.runs.reverse();
    Ok(auditor.audit)
}

/// A place for the few bodies that have to be read.
pub(crate) fn scratch_store(reading: Reading) -> Result<(Store, tempfile::TempDir), Error> {
    let folder = scratch_folder(&std::env::temp_dir())?;
    Ok((
        reading.limit(Store::create(folder.path())?).temporary(),
        folder,
    ))
}

impl Auditor<'_> {
    /// Audits the first of `chain`, whose other runs have been audited.
    fn run(&mut self, chain: &[&Path]) -> Result<(), Error> {
        let dir = chain[0];
        let mut found = Findings::default();
        let manifest = manifest_of(dir).unwrap_or_else(|damage| {
            found.damage.push(damage);
            None
        });
        let listed = manifest.as_ref().map_or(&[][..], |manifest| &manifest.0);
        let remainder = self.remainder_of(dir, manifest.as_ref());
        let place_of = |name: &PathBuf| {
            if is_remainder(name) {
                remainder.clone()
            } else {
                Some(dir.join(name))
            }
        };
        let warcs = Vec::from_iter(
            warcs_of(dir)
                .unwrap_or_default()
                .iter()
                .map(|path| file_name_of(path)),
        );

        self.progress.stage("Auditing", warcs.len(), "files");
        let (changed, records): (Vec<_>, _) = rayon::join(
            || {
                listed
                    .par_iter()
                    .filter_map(|(name, digest)| check_file(&place_of(name)?, *digest))
                    .collect()
            },
            || RunRecords::scan(dir, &warcs, self.progress),
        );
        for damage in records.damage.iter().cloned().chain(changed) {
            damage.add_to(&mut found.damage);
        }
        for name in manifest.iter().flat_map(|manifest| manifest.unlisted(dir)) {
            if is_warc(&name)
                || is_own_name(&name.to_string_lossy())
                || is_remainder(&name) && !listed.iter().any(|(other, _)| is_remainder(other))
            {
                let cause = format!(
                    "does not list {}, so it is cut or changed, or that file was added",
                    name.display()
                );
                Damage::new(&dir.join(MANIFEST_NAME), cause).add_to(&mut found.damage);
            }
        }
        self.names
            .extend(records.files.values().flat_map(|file| &file.names));
        check_index(dir, &records, &mut found);
        self.check_revisits(chain, &records, &mut found);
        self.check_digests(dir, &records, &mut found)?;
        let originals = self.originals(dir, remainder.as_deref(), &mut found)?;

        if !found.lost.is_empty() {
            let (store, _folder) = scratch_store(self.reading)?;
            self.audit
                .pages
                .extend(affected_pages(chain, &found.lost, &store));
        }
        self.audit.lost.extend(found.lost);
        found
            .damage
            .into_iter()
            .for_each(|damage| damage.add_to(&mut self.audit.damage));
        self.audit.runs.push(AuditedRun {
            folder: dir.display().to_string(),
            files: listed.len().max(warcs.len()),
            records: records.files.values().map(|file| file.count).sum(),
            originals,
        });
        Ok(())
    }

    /// Where the remainder of the run in `dir` should be, unless it has none or need have none.
    fn remainder_of(&self, dir: &Path, manifest: Option<&Manifest>) -> Option<PathBuf> {
        let usual = dir.join(REMAINDER_NAME);
        let listed =
            manifest.and_then(|manifest| manifest.0.iter().find(|(name, _)| is_remainder(name)));
        let Some((name, digest)) = listed else {
            return Some(usual).filter(|path| path.exists());
        };
        let moved = || self.remainders.moved.iter().zip(&self.moved);
        if let Some((path, _)) = moved().find(|(_, found)| **found == Some(*digest)) {
            return Some(path.clone());
        }
        let present = [dir.join(name), usual]
            .into_iter()
            .find(|path| path.exists());
        // One file that is given for one run is meant for it, whatever its checksum is.
        let only = moved()
            .next()
            .filter(|_| self.moved.len() == 1 && self.audit.runs.is_empty());
        let missing = self.remainders.are_needed.then(|| dir.join(name));
        present
            .or(only
                .map(|(path, _)| path.clone())
                .filter(|_| missing.is_some()))
            .or(missing)
    }

    fn check_revisits(&mut self, chain: &[&Path], records: &RunRecords, found: &mut Findings) {
        let dir = chain[0];
        let mut of_inputs = Vec::new();
        let is_earlier_damaged = !self.audit.damage.is_empty();
        for (name, file) in &records.files {
            for revisit in &file.revisits {
                if revisit.rests_on_collection {
                    found.needs_collection = true;
                } else if revisit.names.iter().any(|name| self.names.contains(name))
                    || revisit.names.is_empty()
                {
                    continue;
                } else if revisit.is_ours || is_earlier_damaged || !found.damage.is_empty() {
                    found.lost.insert(revisit.uri.clone());
                    if found.damage.is_empty() && !is_earlier_damaged {
                        let cause = format!(
                            "has revisits whose originals are in no run that it builds on, the first for {}",
                            revisit.uri
                        );
                        found
                            .damage
                            .push(Damage::new(&dir.join(ARCHIVE_NAME).join(name), cause));
                    }
                } else {
                    of_inputs.push(&revisit.uri);
                }
            }
        }
        if let [first, ..] = of_inputs[..] {
            let count = of_inputs.len();
            self.audit.notes.push(format!("{}: revisits have their originals in other archives: {count}, the first for {first}", dir.display()));
        }
    }

    fn check_digests(
        &mut self,
        dir: &Path,
        records: &RunRecords,
        found: &mut Findings,
    ) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Command {
            command: String,
        }
        if records.files.values().all(|file| file.belied.is_empty()) {
            return Ok(());
        }
        let is_crawl = read_report::<Command>(dir).is_ok_and(|report| report.command == "crawl");
        let (store, _folder) = scratch_store(self.reading)?;
        let mut of_inputs = Vec::new();
        for (name, file) in &records.files {
            let path = dir.join(ARCHIVE_NAME).join(name);
            let is_changed = found
                .damage
                .iter()
                .any(|damage| Path::new(&damage.file) == path);
            for record in &file.belied {
                // Its bytes are then as their writer hashed them.
                if record.has_block_digest == Some(true) {
                    continue;
                }
                if record.has_block_digest.is_none()
                    && has_payload_digest(&path, record.offset, &store).unwrap_or(false)
                {
                    continue;
                }
                if record.is_ours || is_crawl || is_changed {
                    found.belie(&path, &record.uri);
                } else {
                    of_inputs.push(&record.uri);
                    found.belied.push((path.clone(), record.uri.clone()));
                }
            }
        }
        if let [first, ..] = of_inputs[..] {
            let count = of_inputs.len();
            self.audit.notes.push(format!("{}: records of the inputs do not have the digests that they state: {count}, the first for {first}", dir.display()));
        }
        Ok(())
    }

    fn originals(
        &self,
        dir: &Path,
        remainder: Option<&Path>,
        found: &mut Findings,
    ) -> Result<Originals, Error> {
        let own = PINS_URL.trim_end_matches("pins.js");
        let has_lost = found
            .lost
            .iter()
            .any(|url| !url.starts_with(own) && !url.starts_with("urn:leanwarc:"));
        let Some(remainder) = remainder.filter(|path| path.exists()) else {
            return Ok(if has_lost {
                Originals::Damaged
            } else {
                Originals::NoRemainder
            });
        };
        let fault = match first_lacking(remainder, |name| self.names.contains(&fingerprint(name))) {
            Ok(None) => None,
            Ok(Some(_)) if !found.damage.is_empty() => return Ok(Originals::Damaged),
            Ok(Some(name)) => Some(Damage::new(
                remainder,
                format!("names the record {name}, which the archive lacks"),
            )),
            Err(fault) => Some(Damage::of(&fault, dir)),
        };
        fault
            .into_iter()
            .for_each(|damage| damage.add_to(&mut found.damage));
        let is_damaged = |path: &Path| {
            found
                .damage
                .iter()
                .any(|damage| Path::new(&damage.file).starts_with(path))
        };
        if has_lost || is_damaged(remainder) {
            return Ok(Originals::Damaged);
        }
        if found.needs_collection {
            return Ok(Originals::WithCollection);
        }
        if found.belied.is_empty() && !is_damaged(&dir.join(ARCHIVE_NAME)) {
            return Ok(Originals::Whole);
        }

        // Only the digests in the remainder tell whether such a flaw has touched an original.
        let (store, _folder) = scratch_store(self.reading)?;
        let run = Restorable {
            dir,
            remainder: Some(remainder),
            collection: &[],
            reading: self.reading,
        };
        if run
            .salvage(&store, None)
            .is_ok_and(|all| all.is_in_order && !all.losses.has_lost_records)
        {
            return Ok(Originals::Whole);
        }
        for (path, uri) in std::mem::take(&mut found.belied) {
            found.belie(&path, &uri);
        }
        Ok(Originals::Damaged)
    }
}

impl Findings {
    fn belie(&mut self, file: &Path, uri: &str) {
        self.lost.insert(uri.into());
        let cause = format!("is changed: the record for {uri} does not have its digest");
        Damage::new(file, cause).add_to(&mut self.damage);
    }
}

fn check_index(dir: &Path, records: &RunRecords, found: &mut Findings) {
    let index = dir.join(INDEX_NAME);
    // What `restore` writes has no index.
    if !index.exists() && !dir.join("report.json").exists() {
        return;
    }
    let (lost, unlisted) = records.against_index(dir);
    let is_damaged = |path: &Path| {
        found
            .damage
            .iter()
            .any(|damage| Path::new(&damage.file) == path)
    };
    if is_damaged(&index) {
        return;
    }
    let mut faults = Vec::new();
    for entry in lost {
        let warc = dir.join(ARCHIVE_NAME).join(&entry.file);
        if !is_damaged(&warc) && !warc.exists() {
            faults.push(Damage::new(&warc, "is missing"));
        } else if !is_damaged(&warc) {
            let cause = format!(
                "lists {} at byte {} of {}, where it is not",
                entry.capture.uri, entry.offset, entry.file
            );
            faults.push(Damage::new(&index, cause));
        }
        found.lost.insert(entry.capture.uri);
    }
    if unlisted > 0 && found.damage.is_empty() {
        faults.push(Damage::new(
            &index,
            format!("lacks {unlisted} of the records"),
        ));
    }
    faults.dedup_by(|a, b| a.file == b.file);
    faults
        .into_iter()
        .for_each(|damage| damage.add_to(&mut found.damage));
}
