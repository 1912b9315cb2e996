//! Gets the original records and files out of a run, as far as they are intact.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use leanwarc_archive::{
    AsRead, Error as ArchiveError, Head, Record, RecordType, RemainderFault, Restored,
    RestoredFile, Saved, SoundRecords, Store, ancestors, earlier_originals, fingerprint,
    index_entries, read_originals, stage_held_bodies,
};

use crate::context::config::Reading;
use crate::damage::Damage;
use crate::error::Error;
use crate::state::damage::{damage_in, digest_of, is_remainder, is_warc};
use crate::state::finished::warcs_of;
use crate::state::manifest::Manifest;
use crate::state::output::{ARCHIVE_NAME, INDEX_NAME, REMAINDER_NAME};
use crate::write::provenance::DROP_LIST_URI;
use crate::write::series::UNMARKED_FIELD;

/// A finished run, with all that it takes to restore it.
#[derive(Clone, Copy)]
pub struct Restorable<'a> {
    /// Its folder.
    pub dir: &'a Path,
    /// Its remainder, if that is not where the run has put it.
    pub remainder: Option<&'a Path>,
    /// The files or the folders of the collection that it was deduped against.
    pub collection: &'a [PathBuf],
    /// How its files are read.
    pub reading: Reading,
}

/// What cannot be given back, and why.
#[derive(Debug, Default)]
pub struct Losses {
    /// The files of the run that are missing, cut or changed.
    pub damage: Vec<Damage>,
    /// Whether any record is lost. Not every lost record has a URL that is still known.
    pub has_lost_records: bool,
    /// The URLs that have lost a record.
    pub urls: BTreeSet<String>,
    /// The input files that cannot be made again.
    pub files: Vec<String>,
    /// Whether they are lost only for want of a remainder.
    pub lacks_remainder: bool,
}

/// The records that have come back.
#[derive(Default)]
pub(crate) struct Salvaged {
    /// In their order, as far as the remainder has told it. One that is lost keeps its number.
    pub records: Vec<Option<Saved<AsRead>>>,
    /// Whether the remainder has given them their numbers.
    pub is_in_order: bool,
    /// The inputs that were signed packages, and of which only the records have come back.
    pub lost_signatures: Vec<String>,
    pub losses: Losses,
    /// The fingerprints of the heads of `records`.
    given: HashSet<u64>,
    /// The first thing that the remainder has looked for in vain.
    lack: Option<String>,
}

impl Restorable<'_> {
    /// The place of the remainder, and whether that is the file which the run has written. The second
    /// is `None` if no manifest tells.
    fn find_remainder(self) -> (PathBuf, Option<bool>) {
        let listed = Manifest::read(self.dir)
            .map(|manifest| manifest.0)
            .unwrap_or_default();
        let own = listed.iter().find(|(name, _)| is_remainder(name));
        let usual = self
            .dir
            .join(own.map_or(Path::new(REMAINDER_NAME), |(name, _)| name));
        let moved_in = Some(self.dir.join(REMAINDER_NAME)).filter(|path| path.exists());
        let path = self
            .remainder
            .map(PathBuf::from)
            .or(moved_in)
            .unwrap_or(usual);
        let is_sound = own.map(|(_, digest)| digest_of(&path).is_ok_and(|found| found == *digest));
        (path, is_sound)
    }

    /// Reads the archive, and puts the bodies that lie in earlier runs into the store.
    fn read_archive(self, store: &Store, damage: &mut Vec<Damage>) -> Result<SoundRecords, Error> {
        *damage = damage_in(self.dir, |name| !is_remainder(name));
        let warcs = warcs_of(self.dir).or_else(|fault| {
            if damage.is_empty() {
                Err(fault)
            } else {
                Ok(Vec::new())
            }
        })?;
        let archive = SoundRecords::read(&warcs, store)?;
        let mut note = |fault: &ArchiveError| Damage::of(fault, self.dir).add_to(damage);
        archive.damage.iter().for_each(&mut note);

        let earlier = ancestors(self.dir)
            .inspect_err(&mut note)
            .unwrap_or_default();
        match earlier_originals(&earlier, &archive.records, |fault| note(&fault)) {
            Err(fault @ ArchiveError::Staging(_)) => return Err(fault.into()),
            outcome => drop(outcome.inspect_err(note)),
        }
        for dir in &earlier {
            let found = damage_in(dir, |name| is_warc(name) || name.ends_with(INDEX_NAME));
            // Without its index, only reading all of it finds the bodies.
            if found.iter().any(|damage| damage.file.ends_with(INDEX_NAME)) {
                SoundRecords::read(&warcs_of(dir).unwrap_or_default(), store)?;
            }
            found.into_iter().for_each(|found| found.add_to(damage));
        }
        Ok(archive)
    }

    /// Gives all records that are intact, and each input file that is to `take_file`, if there is that.
    pub(crate) fn salvage(
        self,
        store: &Store,
        take_file: Option<&mut dyn FnMut(RestoredFile) -> io::Result<()>>,
    ) -> Result<Salvaged, Error> {
        let mut damage = Vec::new();
        let archive = self.read_archive(store, &mut damage)?;
        let lacking = stage_held_bodies(&archive.records, self.collection)?;
        let (path, is_sound) = self.find_remainder();
        let is_named = self.remainder.is_some();

        let mut all = Salvaged::default();
        let fault = match all.read_remainder(&path, &archive, take_file) {
            Ok(()) => None,
            Err(
                fault @ ArchiveError::Remainder {
                    fault: RemainderFault::Damaged(_),
                    ..
                },
            ) => Some(fault),
            Err(fault @ ArchiveError::Remainder { .. }) if !is_named && is_sound == Some(false) => {
                Some(fault)
            }
            Err(fault @ ArchiveError::Unreadable { .. }) if !is_named => Some(fault),
            Err(fault) => return Err(fault.into()),
        };
        if let Some(lack) = all.lack.take().filter(|_| fault.is_none()) {
            if !lacking.is_empty() && (self.collection.is_empty() || damage.is_empty()) {
                return Err(Error::CollectionNeeded(self.dir.into(), lacking));
            }
            if damage.is_empty() || is_sound == Some(false) {
                let fault = RemainderFault::Lacking(lack);
                return Err(ArchiveError::Remainder { path, fault }.into());
            }
        }

        if let Some(fault) = fault {
            // Only its last bytes vouch for the records that it has given. Files have their own digests.
            all = Salvaged::default();
            all.losses.lacks_remainder = !path.exists();
            if !all.take_unmarked(&archive, true)? {
                return Err(fault.into());
            }
            if path.exists() || (is_sound.is_some() && all.losses.has_lost_records) {
                Damage::of(&fault, self.dir).add_to(&mut damage);
            }
            all.losses.has_lost_records |= !archive.damage.is_empty();
        } else if all.losses.has_lost_records {
            all.take_unmarked(&archive, false)?;
        } else if is_sound == Some(false) && !is_named {
            Damage::new(&path, "is cut or changed: it lacks its checksum").add_to(&mut damage);
            all.losses.has_lost_records = true;
        }
        if !damage.is_empty() {
            all.note_unreadable(self.dir, &archive);
        }
        all.losses.damage = damage;
        Ok(all)
    }
}

/// Whether `record` is our `warcinfo` of a file in which all that we have changed or added is marked.
fn vouches_for_unmarked(record: &Record, store: &Store) -> io::Result<bool> {
    let fields = [b"\n", &store.get(record.payload)?[..]].concat();
    Ok(Head::parse(&fields).get(UNMARKED_FIELD).is_some())
}

impl Salvaged {
    fn read_remainder(
        &mut self,
        path: &Path,
        archive: &SoundRecords,
        mut take_file: Option<&mut dyn FnMut(RestoredFile) -> io::Result<()>>,
    ) -> Result<(), ArchiveError> {
        for restored in read_originals(path, archive, take_file.is_some())? {
            match (restored?, &mut take_file) {
                (Restored::Record(exact), _) => self.add(&exact, archive.records.store()),
                (Restored::File(file), Some(take)) => take(file),
                (Restored::File(_), None) => Ok(()),
                (other, _) => {
                    self.note(other);
                    Ok(())
                }
            }
            .map_err(ArchiveError::Staging)?;
        }
        self.is_in_order = true;
        Ok(())
    }

    fn add(&mut self, exact: &AsRead, store: &Store) -> io::Result<()> {
        self.given.insert(fingerprint(&exact.heads));
        self.records.push(Some(store.save(exact)?));
        Ok(())
    }

    fn note(&mut self, restored: Restored) {
        match restored {
            Restored::LostSignature(name) => self.lost_signatures.push(name),
            Restored::LostFile(name) => self.losses.files.push(name),
            Restored::LostRecord { uri, lack } => {
                self.records.push(None);
                self.lack.get_or_insert(lack);
                self.lose(uri);
            }
            Restored::Record(_) | Restored::File(_) => {}
        }
    }

    fn lose(&mut self, uri: Option<String>) {
        self.losses.has_lost_records = true;
        self.losses.urls.extend(uri);
    }

    /// Adds the records that the archive has as they were, and that have not been given yet. If it
    /// `stands_alone`, the others are lost. False if it does not tell the two apart.
    fn take_unmarked(&mut self, archive: &SoundRecords, stands_alone: bool) -> io::Result<bool> {
        let store = archive.records.store();
        let (mut is_marking, mut has_marks) = (false, false);
        for found in archive.records.scan() {
            let (at, record) = found?;
            if archive.starts.contains(&at) {
                let is_ours = record.is(RecordType::Warcinfo);
                is_marking = if is_ours {
                    vouches_for_unmarked(&record, store)?
                } else {
                    has_marks
                };
                has_marks |= is_marking;
                if is_ours {
                    continue;
                }
            }
            match &record.as_read {
                _ if record.target_uri() == Some(DROP_LIST_URI) && stands_alone => {
                    self.lose_dropped(&record, store)?
                }
                _ if record.is_added() => {}
                Some(exact) if is_marking && !record.is_marked_as_changed() => {
                    let is_given = !stands_alone && self.given.contains(&fingerprint(&exact.heads));
                    if !is_given {
                        self.add(exact, store)?;
                    }
                }
                _ if stands_alone => self.lose(record.original_uri().map(Into::into)),
                _ => {}
            }
        }
        Ok(has_marks)
    }

    fn lose_dropped(&mut self, list: &Record, store: &Store) -> io::Result<()> {
        for line in store.reader(list.payload)?.lines() {
            let dropped: serde_json::Value = serde_json::from_str(&line?).unwrap_or_default();
            self.lose(dropped["url"].as_str().map(Into::into));
        }
        Ok(())
    }

    /// Takes the URLs of the records that cannot be read from the index.
    fn note_unreadable(&mut self, dir: &Path, archive: &SoundRecords) {
        let mut sizes = std::collections::HashMap::new();
        for entry in index_entries(&dir.join(INDEX_NAME))
            .into_iter()
            .flatten()
            .flatten()
        {
            let size = || {
                dir.join(ARCHIVE_NAME)
                    .join(&entry.file)
                    .metadata()
                    .map_or(0, |about| about.len())
            };
            let size = *sizes.entry(entry.file.clone()).or_insert_with(size);
            let is_left = archive
                .left
                .get(&entry.file)
                .is_none_or(|left| left.contains(&entry.offset));
            let may_be_lost = self.losses.has_lost_records || self.losses.lacks_remainder;
            if may_be_lost && (entry.offset >= size || !is_left) {
                self.lose(Some(entry.capture.uri));
            }
        }
    }
}
