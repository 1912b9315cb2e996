//! Checks all of a store, and mends what its parity or its second copies can.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use crate::error::Error;
use crate::files::layout::{INDEX, path_in};
use crate::files::whole::write_whole;
use crate::pack::catalogue::HEADS_A_BODY;
use crate::pack::opening::{BodyId, Data, Pack, PackStore};
use crate::store::bodies::Store;

/// A file of a store that is not as it was written.
#[derive(Clone, Debug)]
pub struct Flaw {
    /// Its path.
    pub path: PathBuf,
    /// What is wrong with it, such as "is missing".
    pub cause: String,
    /// Whether [`PackStore::mend`] can make it as it was.
    pub is_mendable: bool,
    pack: usize,
    is_index: bool,
}

impl Flaw {
    /// Whether it is only that an index is missing. The store is whole without those.
    pub fn is_missing_index(&self) -> bool {
        self.is_index && self.is_mendable && !self.path.exists()
    }
}

/// A record that cannot be read from a store.
#[derive(Clone, Debug, Serialize)]
pub struct LostRecord {
    /// The name of its file.
    pub file: String,
    /// Its number in that, from 0.
    pub number: usize,
    /// Its offset there, if that is known.
    pub offset: Option<u64>,
    /// Its URL, which is empty if it has none.
    pub url: String,
}

/// What cannot be read from a store.
#[derive(Debug, Default)]
pub struct StoreLosses {
    /// The names of the files that cannot be made again.
    pub files: Vec<String>,
    /// The records that they lack.
    pub records: Vec<LostRecord>,
    /// How many records are whole.
    pub whole_records: usize,
    /// Why, once for each pack.
    pub faults: Vec<Error>,
}

impl Pack {
    /// The bytes that its index should have.
    fn index_bytes(&self) -> io::Result<Vec<u8>> {
        let trailer = self.trailer;
        let copy =
            self.read(trailer.start..trailer.start + trailer.catalogue_len + trailer.listings_len)?;
        Ok([copy, trailer.to_bytes()].concat())
    }
}

impl PackStore {
    fn index_flaw(&self, at: usize) -> Option<Flaw> {
        let path = path_in(&self.dir, INDEX, &self.packs[at].id);
        let cause = match (std::fs::read(&path), self.packs[at].index_bytes().ok()?) {
            (Ok(found), bytes) if found == bytes => return None,
            (Ok(_), _) => "is cut or changed".into(),
            (Err(fault), _) if fault.kind() == io::ErrorKind::NotFound => "is missing".into(),
            (Err(fault), _) => format!("cannot be read: {fault}"),
        };
        Some(Flaw {
            path,
            cause,
            is_mendable: true,
            pack: at,
            is_index: true,
        })
    }

    fn pack_flaw(&self, at: usize) -> Option<Flaw> {
        let Data::Stored(file) = &self.packs[at].data else {
            return None;
        };
        let (cause, is_mendable) = match file.check() {
            Ok(found) if found.is_beyond_repair => (
                format!(
                    "is damaged from byte {} on, beyond what its parity can mend",
                    found.first_bad?
                ),
                false,
            ),
            Ok(found) => (format!("is damaged at byte {}", found.first_bad?), true),
            Err(fault) if fault.kind() == io::ErrorKind::NotFound => ("is missing".into(), false),
            Err(fault) => (format!("cannot be read: {fault}"), false),
        };
        Some(Flaw {
            path: file.path.clone(),
            cause,
            is_mendable,
            pack: at,
            is_index: false,
        })
    }

    /// Checks every byte of its files.
    pub fn flaws(&self) -> Vec<Flaw> {
        let places = (0..self.packs.len()).into_par_iter();
        places
            .flat_map_iter(|at| self.pack_flaw(at).into_iter().chain(self.index_flaw(at)))
            .collect()
    }

    /// The indexes that are missing, and that can be made again.
    pub fn missing_indexes(&self) -> Vec<Flaw> {
        let is_missing = |at: &usize| {
            matches!(self.packs[*at].data, Data::Stored(_))
                && !path_in(&self.dir, INDEX, &self.packs[*at].id).exists()
        };
        (0..self.packs.len())
            .filter(is_missing)
            .filter_map(|at| self.index_flaw(at))
            .collect()
    }

    /// Writes the file of a mendable `flaw` as it was, and then puts it in the place of the damaged one.
    pub fn mend(&self, flaw: &Flaw) -> io::Result<()> {
        let pack = &self.packs[flaw.pack];
        fs_err::create_dir_all(flaw.path.with_file_name(""))?;
        write_whole(&flaw.path, |mut out| match &pack.data {
            Data::Stored(file) if !flaw.is_index => file.write_mended(&mut out),
            _ => out.write_all(&pack.index_bytes()?),
        })
    }

    /// Decodes every body, checks its digest, and tells what is lost. A few bodies are staged in `store`.
    /// `step` is called after each pack.
    pub fn losses(&self, store: &Store, step: &(dyn Fn() + Sync)) -> Result<StoreLosses, Error> {
        let mut losses = StoreLosses {
            faults: self.lost_packs(),
            ..StoreLosses::default()
        };
        let mut lost = HashSet::new();
        for ids in Vec::from_iter(self.body_ids()).chunk_by(|a, b| a.0 == b.0) {
            let (staged, _folder) = store.staging().map_err(Error::Staging)?;
            let staged = staged.temporary();
            let faults: Vec<_> = ids
                .par_iter()
                .filter_map(|id| Some((*id, self.check_body(*id, &staged).err()?)))
                .collect();
            for (at, (id, fault)) in faults.into_iter().enumerate() {
                losses
                    .faults
                    .extend(Some(fault.unless_staging()?).filter(|_| at == 0));
                lost.insert(id);
            }
            step();
        }

        let is_whole = |id: BodyId| {
            !lost.contains(&id)
                || self
                    .find(self.body(id).blob())
                    .is_some_and(|again| !lost.contains(&again))
        };
        for file in self.files() {
            let has = |body| self.resolve(file.place.0, body).is_ok_and(is_whole);
            let listing = file
                .listing()
                .map_err(|fault| losses.faults.push(fault))
                .ok();
            let mut is_lost = listing.is_none() || !file.entry.body.is_none_or(has);
            for (number, (url, offset, body)) in listing
                .iter()
                .flat_map(|listing| &listing.records)
                .enumerate()
            {
                if file
                    .entry
                    .heads
                    .get(number / HEADS_A_BODY)
                    .copied()
                    .is_some_and(has)
                    && body.is_none_or(has)
                {
                    losses.whole_records += 1;
                } else {
                    is_lost = true;
                    losses.records.push(LostRecord {
                        file: file.name().into(),
                        number,
                        offset: *offset,
                        url: url.clone(),
                    });
                }
            }
            losses.files.extend(is_lost.then(|| file.name().into()));
        }
        Ok(losses)
    }

    /// How many packs it has.
    pub fn pack_count(&self) -> usize {
        self.packs.len()
    }
}
