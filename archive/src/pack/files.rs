//! Reads the records and the files of a store.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead, Read, Seek};
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use crate::error::{Error, RemainderFault};
use crate::files::limits::Allowance;
use crate::http::media::essence;
use crate::import::contents::{Contents, ListedPage};
use crate::index::capture::Capture;
use crate::index::cdxj::IndexEntry;
use crate::index::post_query::method_of;
use crate::pack::catalogue::{BodyRef, FileEntry, HEADS_A_BODY, Listing};
use crate::pack::heads::{split_heads, with_digests};
use crate::pack::opening::PackStore;
use crate::remainder::file_rebuilding::{FileRebuilder, RestoredFile};
use crate::remainder::format::{FileStep, Item};
use crate::remainder::read::Restored;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::warc::fields::RecordType;
use crate::warc::pairs::Pairs;
use crate::warc::reader::{Fault, next_record, parsed_heads};
use crate::warc::record::{AsRead, Record};
use crate::warc::serializing::framed;

/// A file in a store.
#[derive(Clone, Copy)]
pub struct PackedFile<'a> {
    packs: &'a PackStore,
    /// The place of its pack in the store, and its own in that.
    pub(crate) place: (u32, usize),
    pub(crate) entry: &'a FileEntry,
}

impl PackStore {
    pub(crate) fn file(&self, place: (u32, usize)) -> PackedFile<'_> {
        PackedFile {
            packs: self,
            place,
            entry: &self.packs[place.0 as usize].catalogue.files[place.1],
        }
    }

    /// Its files, in the order in which they were added. Of one that was packed again, since it had been
    /// lost, only the later copy counts.
    pub fn files(&self) -> Vec<PackedFile<'_>> {
        let places = self.packs.iter().enumerate().flat_map(|(pack, own)| {
            (0..own.catalogue.files.len()).map(move |at| (pack as u32, at))
        });
        let mut seen = HashSet::new();
        let files = places.rev().map(|place| self.file(place));
        let mut files =
            Vec::from_iter(files.filter(|file| seen.insert((file.name(), file.digest()))));
        files.reverse();
        files
    }

    /// The files that have records of their own.
    pub fn archives(&self) -> Vec<PackedFile<'_>> {
        Vec::from_iter(
            self.files()
                .into_iter()
                .filter(|file| file.is_archive() && !file.entry.is_copy),
        )
    }

    /// The pages that its archives list. A list that lacks the pages of some files would hide them, so
    /// there is none unless each has one.
    pub fn pages(&self) -> Vec<ListedPage> {
        let archives = self.archives();
        let pages = archives
            .iter()
            .map(|file| file.listing().ok().map(|listing| &listing.pages));
        let lists = Vec::from_iter(archives.iter().zip(pages));
        // The first file of a run has the pages of all.
        let listing_runs: HashSet<_> = lists
            .iter()
            .filter(|(_, pages)| pages.is_some_and(|pages| !pages.is_empty()))
            .map(|(file, _)| file.run())
            .collect();
        let is_complete = archives
            .iter()
            .all(|file| listing_runs.contains(file.run()));
        let pages = lists
            .into_iter()
            .filter_map(|(_, pages)| pages.filter(|_| is_complete))
            .flatten()
            .cloned();
        pages
            .map(|(url, date, title)| ListedPage { url, date, title })
            .collect()
    }

    /// All its records, as if its archives were read one after the other.
    pub(crate) fn contents(&self, store: &Store) -> Result<Contents, Error> {
        let mut all = Contents::new(store);
        all.damage = self.lost_packs();
        for file in self.archives() {
            let mut first_fault = None;
            file.read_records(store, |_, exact| {
                match exact.and_then(|exact| file.record_of(exact, store)) {
                    Ok(record) => all.records.add(&record),
                    Err(fault) => {
                        first_fault.get_or_insert(fault);
                        Ok(())
                    }
                }
            })
            .or_else(|fault| {
                fault
                    .unless_staging()
                    .map(|fault| first_fault = Some(fault))
            })?;
            all.damage
                .extend(first_fault.map(Error::unless_staging).transpose()?);
        }
        all.pages = self.pages();
        Ok(all)
    }

    /// The record that starts at `offset` in each WARC that is called `name`, or that has that as the last
    /// part of its name if none is. A package's WARC files count too.
    pub fn records_at(
        &self,
        name: &str,
        offset: u64,
    ) -> Result<Vec<(PackedFile<'_>, usize)>, Error> {
        let mut files = self.archives();
        let is_named = files.iter().any(|file| file.name() == name);
        let has_ending = |own: &str| Path::new(own).ends_with(name);
        files.retain(|file| {
            if is_named {
                file.name() == name
            } else {
                has_ending(file.name()) || file.name().ends_with(".wacz")
            }
        });
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for file in files.into_iter().filter(|file| seen.insert(file.digest())) {
            let Listing { records, parts, .. } = file.listing()?;
            let ends = parts
                .iter()
                .skip(1)
                .map(|(_, first)| *first)
                .chain([records.len()]);
            let parts = parts
                .iter()
                .zip(ends)
                .filter(|((part, _), _)| has_ending(part))
                .map(|((_, first), end)| *first..end);
            for range in parts.chain(has_ending(file.name()).then_some(0..records.len())) {
                let own = records.get(range.clone()).unwrap_or_default();
                found.extend(
                    own.iter()
                        .position(|record| record.1 == Some(offset))
                        .map(|at| (file, range.start + at)),
                );
            }
        }
        Ok(found)
    }
}

impl<'a> PackedFile<'a> {
    /// Its name in the store.
    pub fn name(self) -> &'a str {
        &self.entry.name
    }

    /// The checksum that it had.
    pub fn digest(self) -> Digest {
        self.entry.digest
    }

    /// The size that it had.
    pub fn size(self) -> u64 {
        self.entry.size
    }

    /// Whether it has records.
    pub fn is_archive(self) -> bool {
        !self.entry.heads.is_empty()
    }

    /// The folder of its run, or else its own name.
    fn run(self) -> &'a str {
        self.name()
            .rsplit_once("/archive/")
            .map_or(self.name(), |(run, _)| run)
    }

    fn damaged(self, cause: impl std::fmt::Display) -> Error {
        self.packs.damaged(self.place.0, cause)
    }

    pub(crate) fn listing(self) -> Result<&'a Listing, Error> {
        let pack = &self.packs.packs[self.place.0 as usize];
        let slot = &pack.listings[self.place.1];
        if let Some(listing) = slot.get() {
            return Ok(listing);
        }
        let listing = if self.is_archive() {
            pack.read_listing(&self.packs.dir, self.entry.listing)
        } else {
            Ok(Listing::default())
        };
        listing
            .map(|listing| slot.get_or_init(|| listing))
            .map_err(|fault| self.damaged(fault))
    }

    /// The URL of each of its records, and its offset if that is known.
    pub fn listed(self) -> Result<impl Iterator<Item = (&'a str, Option<u64>)>, Error> {
        Ok(self
            .listing()?
            .records
            .iter()
            .map(|(url, offset, _)| (url.as_str(), *offset)))
    }

    fn stage(self, body: Option<BodyRef>, store: &Store) -> Result<Blob, Error> {
        body.map_or(Ok(Blob::default()), |body| {
            self.packs
                .stage(self.packs.resolve(self.place.0, body)?, store)
        })
    }

    /// The records with these `numbers`, whose heads lie in one body. Without a `store`, their bodies are
    /// not read, and their heads lack the digests of their blocks.
    fn records_in(
        self,
        numbers: Range<usize>,
        store: Option<&Store>,
    ) -> Result<Vec<Result<AsRead, Error>>, Error> {
        let listed = self.listing()?.records.get(numbers.clone());
        let (listed, heads) = listed
            .zip(self.entry.heads.get(numbers.start / HEADS_A_BODY))
            .ok_or_else(|| self.damaged("a record has no heads"))?;
        let heads = self.packs.resolve(self.place.0, *heads)?;
        let again = |fault| {
            self.packs
                .find(self.packs.body(heads).blob())
                .map_or(Err(fault), |id| self.packs.stored_bytes(id))
        };
        let all = self.packs.stored_bytes(heads).or_else(again)?;
        let places = Vec::from_iter(
            split_heads(&all)
                .skip(numbers.start % HEADS_A_BODY)
                .take(listed.len()),
        );
        if places.len() < listed.len() {
            return Err(self.damaged("a record has no heads"));
        }

        let record = |((place, lacks_digests), (_, _, named)): (
            (Range<usize>, bool),
            &(_, _, Option<BodyRef>),
        )| {
            let body = match (store, named) {
                (None, Some(named)) => self
                    .packs
                    .body(self.packs.resolve(self.place.0, *named)?)
                    .blob(),
                (None, None) => Blob::default(),
                (Some(store), _) => self.stage(*named, store)?,
            };
            let heads = if lacks_digests {
                with_digests(&all[place], body, store).map_err(Error::Staging)?
            } else {
                all[place].into()
            };
            Ok(AsRead { heads, body })
        };
        Ok(places.into_par_iter().zip(listed).map(record).collect())
    }

    fn each_record(
        self,
        store: Option<&Store>,
        mut take: impl FnMut(usize, Result<AsRead, Error>) -> io::Result<()>,
    ) -> Result<(), Error> {
        let count = self.listing()?.records.len();
        for start in (0..count).step_by(HEADS_A_BODY) {
            let numbers = start..count.min(start + HEADS_A_BODY);
            let records = self
                .records_in(numbers.clone(), store)
                .unwrap_or_else(|fault| {
                    let copy = |_| {
                        Err(match &fault {
                            Error::BadFile { path, cause } => Error::BadFile {
                                path: path.clone(),
                                cause: cause.clone(),
                            },
                            other => self.damaged(other),
                        })
                    };
                    numbers.clone().map(copy).collect()
                });
            for (number, record) in numbers.zip(records) {
                let record = record
                    .map(Ok)
                    .or_else(|fault| fault.unless_staging().map(Err))?;
                take(number, record).map_err(Error::Staging)?;
            }
        }
        Ok(())
    }

    /// Gives `take` the number and the exact bytes of each record, with its body in `store`, or why it
    /// is lost.
    pub fn read_records(
        self,
        store: &Store,
        take: impl FnMut(usize, Result<AsRead, Error>) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.each_record(Some(store), take)
    }

    /// What an index would say of its records, with their numbers for offsets. It reads no body. A record
    /// whose heads are lost is left out.
    pub(crate) fn captures(self) -> Result<Vec<IndexEntry>, Error> {
        let (mut entries, mut requests, mut slim) = (Vec::new(), HashMap::new(), Vec::new());
        self.each_record(None, |number, exact| {
            let record = exact.ok().and_then(|exact| {
                Some(Record {
                    payload: exact.body,
                    ..parsed_heads(&exact.heads).ok()?
                })
            });
            let record = record.unwrap_or_default();
            entries.extend(entry_of(&record, number as u64));
            if record.is(RecordType::Request) {
                requests.insert(
                    number,
                    (
                        method_of(Some(&record)).to_owned(),
                        record.header("referer").map(String::from),
                    ),
                );
            }
            slim.push(Pairs::key_of(&record));
            Ok(())
        })?;
        let pairs = Pairs::of_keys(slim.into_iter().map(Ok)).map_err(Error::Staging)?;
        for IndexEntry {
            capture, offset, ..
        } in &mut entries
        {
            if let Some(request) = pairs
                .request(*offset as usize)
                .and_then(|at| requests.remove(&at))
            {
                (capture.method, capture.referrer) = request;
            }
        }
        Ok(entries)
    }

    /// The exact bytes of the record with a `number`, with its body in `store`.
    pub fn exact_record(self, number: usize, store: &Store) -> Result<AsRead, Error> {
        let mut records = self.records_in(number..number + 1, Some(store))?;
        records
            .pop()
            .unwrap_or_else(|| Err(self.damaged("a record has no heads")))
    }

    /// The record with these bytes, as reading its file would give it.
    pub(crate) fn record_of(self, exact: AsRead, store: &Store) -> Result<Record, Error> {
        let allowance = Allowance::of_len(exact.body.len, store.max_unpacked);
        let source = framed(exact.heads, exact.body, store).map_err(Error::Staging)?;
        next_record(&mut io::BufReader::new(source), &allowance, store).map_err(|fault| match fault
        {
            Fault::Staging(cause) => Error::Staging(cause),
            fault => self.damaged(fault.cause()),
        })
    }

    /// Makes the file again, with its bodies in `store`.
    pub fn rebuild(self, store: &Store) -> Result<RestoredFile, Error> {
        let file = if self.is_archive() {
            self.follow_steps(store, false)?
        } else {
            Some(self.copy_out(store)?)
        };
        let file = file.ok_or_else(|| self.damaged("the steps that make a file have no end"))?;
        Ok(RestoredFile {
            name: self.name().into(),
            ..file
        })
    }

    fn copy_out(self, store: &Store) -> Result<RestoredFile, Error> {
        let body = self.stage(self.entry.body, store)?;
        let copy = || {
            let mut contents = store.scratch_file()?;
            io::copy(&mut store.reader(body)?, &mut contents)?;
            contents.rewind()?;
            Ok(RestoredFile {
                name: String::new(),
                contents,
                is_identical: body.digest == self.digest(),
                records: 0..0,
            })
        };
        copy().map_err(Error::Staging)
    }

    /// Takes the steps that make an archive. With `stops_at_contents`, it ends once its plain contents
    /// have shown their digest.
    pub(crate) fn follow_steps(
        self,
        store: &Store,
        stops_at_contents: bool,
    ) -> Result<Option<RestoredFile>, Error> {
        let mut rebuilder = FileRebuilder::new(store).map_err(Error::Staging)?;
        let mut lost = None;
        self.read_records(store, |_, exact| {
            let exact = exact.map_err(|fault| lost = Some(fault)).ok();
            rebuilder
                .records
                .push(exact.map(|exact| store.save(&exact)).transpose()?);
            Ok(())
        })?;
        if let Some(fault) = lost {
            return Err(fault);
        }

        let steps = self.stage(self.entry.body, store)?;
        let mut follow = || {
            let mut source = store.reader(steps)?;
            while !source.fill_buf()?.is_empty() {
                let Item::File(step) = Item::read(&mut source)? else {
                    break;
                };
                let is_last = stops_at_contents && matches!(step, FileStep::Layer(_));
                match rebuilder.take(step, source.by_ref())? {
                    Some(Restored::File(file)) => return Ok(Some(file)),
                    _ if is_last => break,
                    _ => {}
                }
            }
            io::Result::Ok(None)
        };
        follow().map_err(|fault| match fault.downcast::<RemainderFault>() {
            Ok(fault) => self.damaged(format!("the steps that make {} fail: {fault}", self.name())),
            Err(fault) => Error::Staging(fault),
        })
    }

    /// Every body that it needs.
    pub(crate) fn bodies(self) -> Result<impl Iterator<Item = BodyRef>, Error> {
        let of_records = self.listing()?.records.iter().filter_map(|record| record.2);
        Ok(self
            .entry
            .body
            .into_iter()
            .chain(self.entry.heads.iter().copied())
            .chain(of_records))
    }
}

fn entry_of(record: &Record, number: u64) -> Option<IndexEntry> {
    let is_revisit = record.is(RecordType::Revisit);
    let own = || {
        if is_revisit {
            String::new()
        } else {
            record.payload.digest.to_string()
        }
    };
    let capture = Capture {
        uri: record.target_uri().filter(|_| record.is_capture())?.into(),
        date: record.date()?,
        method: "GET".into(),
        posted: String::new(),
        referrer: None,
        content_type: if is_revisit {
            "warc/revisit".into()
        } else {
            essence(record.content_type())
        },
        status: record.status().unwrap_or(200),
        digest: record.payload_digest().map_or_else(own, Into::into),
    };
    Some(IndexEntry {
        capture,
        has_status: record.status().is_some(),
        is_rebuilt: record.is_rebuilt(),
        decoded: None,
        file: String::new(),
        offset: number,
        end: Some(number + 1),
    })
}
