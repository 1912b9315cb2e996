//! Reads single captures of an archive, for replay. With an index they are read where they lie;
//! without, all of the archive is staged first.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;

use crate::error::Error;
use crate::import::contents::{Contents, ListedPage};

use crate::files::layout::is_store;
use crate::import::wacz;
use crate::index::capture::Capture;
use crate::index::cdxj::{IndexEntry, index_lines, parse_line};
use crate::index::lineage::ancestors;
use crate::index::post_query::{posted, start_of};
use crate::pack::opening::PackStore;
use crate::source::reading::{read, read_folder};
use crate::store::bodies::Store;
use crate::store::tables::Saved;
use crate::warc::fields::RecordType;
use crate::warc::fixity::StatedDigest;
use crate::warc::reader::read_at;
use crate::warc::record::Record;
use crate::warc::records::{Records, Tag};
use crate::warc::revisit::{Originals, resolve};
use crate::warc::segments::join_segments;

/// Where an indexed record lies.
#[derive(Clone, Copy)]
struct Indexed {
    file: u32,
    offset: u64,
    /// Where the next record starts, if the index says so.
    end: Option<u64>,
    has_status: bool,
    is_rebuilt: bool,
    /// For a revisit, the capture that has its body.
    original: Option<u32>,
}

/// A record, once it has been read. Whoever holds the lock reads it, and the others wait for that.
type Slot = Arc<Mutex<Option<Saved<Record>>>>;

enum Place {
    Staged {
        response: Saved<Record>,
        request: Option<Saved<Record>>,
        is_rebuilt: bool,
    },
    Indexed(Indexed),
}

/// The captures of one archive.
pub struct Catalog {
    /// The pages that it lists.
    pub pages: Vec<ListedPage>,
    /// Places where it is cut or corrupt, as far as opening it has shown.
    pub damage: Vec<Error>,
    /// Where bodies are staged.
    pub store: Store,
    path: PathBuf,
    places: Vec<Place>,
    files: Vec<PathBuf>,
    /// For a store: that, and the place in it of each of its archives. The offset of a record is then
    /// its number.
    packed: Option<(PackStore, Vec<(u32, usize)>)>,
    read: Mutex<HashMap<usize, Slot>>,
    /// The records that are in segments, each joined, once one of them has been asked for.
    joined: Mutex<Option<Records>>,
}

/// Passes over damage in the archive, which shows when that record is asked for. A fault of our own
/// disk stays an error.
fn unless_damaged(outcome: Result<Record, Error>) -> Result<Option<Record>, Error> {
    match outcome {
        Err(fault @ Error::Staging(_)) => Err(fault),
        outcome => Ok(outcome.ok()),
    }
}

impl Catalog {
    /// Opens a file of any format, a folder of such, or one with `index.cdxj` and `archive/` and
    /// those that it builds on. A capture's place in the list is what [`record`](Self::record)
    /// takes. Those of one WARC are in its order.
    pub fn open(path: &Path, store: Store) -> Result<(Self, Vec<Capture>), Error> {
        let mut catalog = Self {
            pages: Vec::new(),
            damage: Vec::new(),
            store,
            path: path.into(),
            places: Vec::new(),
            files: Vec::new(),
            packed: None,
            read: Mutex::default(),
            joined: Mutex::default(),
        };
        let mut captures = Vec::new();
        if is_store(path) {
            captures = catalog.take_store(PackStore::open(path, catalog.store.max_unpacked)?)?;
        } else if path.is_dir() && !path.join("index.cdxj").exists() {
            captures = catalog
                .stage(read_folder(path, &catalog.store)?)
                .map_err(Error::Staging)?;
        } else if path.is_dir() {
            for dir in [path.into()].into_iter().chain(ancestors(path)?) {
                let index = dir.join("index.cdxj");
                let locate = |name: &str| Some((dir.join("archive").join(name), 0));
                captures.extend(catalog.take_index(&index, index_lines(&index)?, locate)?);
            }
        } else if let Some(layout) = wacz::layout(path, &catalog.store) {
            catalog.pages = layout.pages;
            let lines = layout.index.into_iter().map(Ok);
            captures = catalog.take_index(path, lines, |name| {
                Some((path.into(), *layout.warcs.get(name)?))
            })?;
        } else {
            captures = catalog
                .stage(read(path, &catalog.store)?)
                .map_err(Error::Staging)?;
        }
        catalog.read_posted(&mut captures)?;
        catalog.link_revisits(&mut captures)?;
        Ok((catalog, captures))
    }

    fn stage(&mut self, contents: Contents) -> io::Result<Vec<Capture>> {
        (self.pages, self.damage) = (contents.pages, contents.damage);
        let mut records = contents.records;
        join_segments(&mut records)?;
        records.resolve_revisits(None)?;
        let pairs = records.pairs()?;
        let mut captures = Vec::new();
        for found in records.without_requests() {
            let (at, record) = found?;
            let request = pairs.request(at).map(|at| records.read(at)).transpose()?;
            if let Some(capture) = Capture::of(&record, request.as_ref(), &self.store)? {
                let request = pairs.request(at).map(|at| records.entries[at].record);
                self.places.push(Place::Staged {
                    response: records.entries[at].record,
                    request,
                    is_rebuilt: record.is_rebuilt(),
                });
                captures.push(capture);
            }
        }
        Ok(captures)
    }

    fn take_store(&mut self, packs: PackStore) -> Result<Vec<Capture>, Error> {
        (self.pages, self.damage) = (packs.pages(), packs.lost_packs());
        let (mut captures, mut places) = (Vec::new(), Vec::new());
        for file in packs.archives() {
            let listed = file.captures().or_else(|fault| {
                fault.unless_staging().map(|fault| {
                    self.damage.push(fault);
                    Vec::new()
                })
            })?;
            for entry in listed {
                let IndexEntry {
                    offset,
                    end,
                    has_status,
                    is_rebuilt,
                    ..
                } = entry;
                self.places.push(Place::Indexed(Indexed {
                    file: places.len() as u32,
                    offset,
                    end,
                    has_status,
                    is_rebuilt,
                    original: None,
                }));
                captures.push(entry.capture);
            }
            places.push(file.place);
        }
        self.packed = Some((packs, places));
        Ok(captures)
    }

    /// The store that it is of, if it is of one.
    pub fn packs(&self) -> Option<&PackStore> {
        self.packed.as_ref().map(|(packs, _)| packs)
    }

    /// `locate` gives the file that holds a WARC, and where in it that starts.
    fn take_index(
        &mut self,
        index: &Path,
        lines: impl Iterator<Item = Result<String, Error>>,
        locate: impl Fn(&str) -> Option<(PathBuf, u64)>,
    ) -> Result<Vec<Capture>, Error> {
        let mut found = Vec::new();
        let mut files = HashMap::new();
        let mut read = 0;
        for line in lines {
            let line = line?;
            let place = read;
            read += line.len() as u64 + 1;
            let Some(entry) = parse_line(&line) else {
                if !line.trim().is_empty() && !line.starts_with('!') {
                    let cause = "this line of the index cannot be read".into();
                    self.damage.push(Error::Damaged {
                        file: index.display().to_string(),
                        offset: place,
                        cause,
                    });
                }
                continue;
            };
            let name = entry.file;
            if !files.contains_key(&name) {
                let lacking =
                    || Error::format(index, format!("its index names {name}, which it lacks"));
                let (path, start) = locate(&name).ok_or_else(lacking)?;
                File::open(&path).map_err(Error::unreadable(&path))?;
                files.insert(name.clone(), (self.files.len() as u32, start));
                self.files.push(path);
            }
            let (file, start) = files[&name];
            let offset = start.saturating_add(entry.offset);
            let end = entry.end.map(|end| start.saturating_add(end));
            found.push((
                Indexed {
                    file,
                    offset,
                    end,
                    has_status: entry.has_status,
                    is_rebuilt: entry.is_rebuilt,
                    original: None,
                },
                entry.capture,
            ));
        }
        // An index has dates to the second, so only this order tells which of two answers came
        // first.
        let by_name = files.into_iter().sorted();
        let ranks: HashMap<_, _> = by_name.map(|(_, (file, _))| file).zip(0_usize..).collect();
        found.sort_unstable_by_key(|(indexed, _)| (ranks[&indexed.file], indexed.offset));
        self.places
            .extend(found.iter().map(|(indexed, _)| Place::Indexed(*indexed)));
        Ok(found.into_iter().map(|(_, capture)| capture).collect())
    }

    /// Whether the capture at a place is [rebuilt](Record::is_rebuilt).
    pub fn is_rebuilt(&self, at: usize) -> bool {
        match self.places.get(at) {
            Some(Place::Staged { is_rebuilt, .. }) => *is_rebuilt,
            Some(Place::Indexed(indexed)) => indexed.is_rebuilt,
            None => false,
        }
    }

    fn indexed(&self, at: usize) -> Option<Indexed> {
        if let Place::Indexed(indexed) = self.places.get(at)? {
            Some(*indexed)
        } else {
            None
        }
    }

    /// An index cuts a long request body short, and its writers have spelt JSON in several ways.
    /// The request record has the body itself.
    fn read_posted(&self, captures: &mut [Capture]) -> Result<(), Error> {
        for (at, capture) in captures.iter_mut().enumerate() {
            if capture.method != "GET"
                && self.indexed(at).is_some()
                && let Some(request) = self.request(at, capture)?
            {
                let body = start_of(&request, &self.store).map_err(Error::Staging)?;
                capture.posted = posted(request.content_type(), &body);
            }
        }
        Ok(())
    }

    /// Gives each indexed revisit its original, if the archive holds that.
    fn link_revisits(&mut self, captures: &mut [Capture]) -> Result<(), Error> {
        let mut revisits: Vec<_> = (0..captures.len())
            .filter(|at| captures[*at].is_revisit())
            .collect();
        if revisits.is_empty() {
            return Ok(());
        }
        revisits.sort_by_key(|at| captures[*at].date);
        let digest_of = |capture: &Capture| {
            StatedDigest::parse(&capture.digest).filter(|digest| !digest.is_of_nothing())
        };
        let mut originals = Originals::default();
        for (at, capture) in captures
            .iter()
            .enumerate()
            .filter(|(_, capture)| !capture.is_revisit())
        {
            originals.insert(
                at,
                &capture.uri,
                capture.date,
                digest_of(capture).as_slice(),
            );
        }
        for at in revisits {
            let Some(indexed) = self.indexed(at) else {
                continue;
            };
            let capture = &captures[at];
            // Most revisits need only a body, which the index finds by its digest. Any other has to
            // be read.
            let has_own_head = indexed.has_status && capture.status != 304;
            let by_digest =
                digest_of(capture).and_then(|digest| originals.with_digest(&digest, &capture.uri));
            let original = if has_own_head && by_digest.is_some() {
                by_digest
            } else if let Some(revisit) = unless_damaged(self.read_indexed(indexed))? {
                originals.find(&revisit, |at| unless_damaged(self.record(at)))?
            } else {
                None
            };
            let Some(original) = original else {
                if let Some(empty) = unless_damaged(self.record(at))?
                    .filter(|record| record.is(RecordType::Response))
                {
                    captures[at].content_type = empty.content_type().into();
                }
                continue;
            };
            captures[at].content_type = captures[original].content_type.clone();
            captures[at].digest = captures[original].digest.clone();
            if !has_own_head {
                captures[at].status = captures[original].status;
            }
            // A revisit that refers to this one gets the same body, without a chain of reads.
            let first = if has_own_head {
                self.indexed(original).and_then(|indexed| indexed.original)
            } else {
                None
            };
            self.places[at] = Place::Indexed(Indexed {
                original: first.or(Some(original as u32)),
                ..indexed
            });
            originals.insert(at, &captures[at].uri, captures[at].date, &[]);
        }
        Ok(())
    }

    fn read_indexed(&self, indexed: Indexed) -> Result<Record, Error> {
        if let Some((packs, places)) = &self.packed {
            let file = packs.file(places[indexed.file as usize]);
            return file.record_of(
                file.exact_record(indexed.offset as usize, &self.store)?,
                &self.store,
            );
        }
        read_at(
            &self.files[indexed.file as usize],
            indexed.offset,
            &self.store,
        )
    }

    /// A capture with its body in the store. It is still a revisit if the archive lacks its
    /// original. However many threads ask for it, it is unpacked once.
    pub fn record(&self, at: usize) -> Result<Record, Error> {
        let saved = match self.places[at] {
            Place::Staged { response, .. } => response,
            Place::Indexed(indexed) => {
                let slot = Arc::clone(self.read.lock().entry(at).or_default());
                let mut slot = slot.lock();
                match *slot {
                    Some(saved) => saved,
                    None => *slot.insert(
                        self.store
                            .save(&self.read_whole(indexed)?)
                            .map_err(Error::Staging)?,
                    ),
                }
            }
        };
        self.store.load(saved).map_err(Error::Staging)
    }

    fn read_whole(&self, indexed: Indexed) -> Result<Record, Error> {
        let mut record = self.read_indexed(indexed)?;
        if record.is(RecordType::Revisit) {
            let original = indexed
                .original
                .map(|at| self.record(at as usize))
                .transpose()?;
            resolve(&mut record, original.as_ref());
        } else if record.is_unresolved() {
            record = self.join(&record)?.unwrap_or(record);
        }
        Ok(record)
    }

    /// The whole record that a first segment begins. An index does not list continuations, so all
    /// files are read.
    fn join(&self, first: &Record) -> Result<Option<Record>, Error> {
        let mut joined = self.joined.lock();
        let segments = match &mut *joined {
            Some(segments) => segments,
            None => {
                let all = read_folder(&self.path, &self.store)?.records;
                let mut segments = Records::new(&self.store);
                segments.take_from(
                    &all,
                    (0..all.len()).filter(|at| all.has_tag(*at, Tag::Segment)),
                );
                join_segments(&mut segments).map_err(Error::Staging)?;
                joined.insert(segments)
            }
        };
        for found in segments.scan() {
            let (_, record) = found.map_err(Error::Staging)?;
            if record.record_id() == first.record_id() {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    /// The request of `capture`, which is at the place `at`, if the archive has it.
    pub fn request(&self, at: usize, capture: &Capture) -> Result<Option<Record>, Error> {
        let indexed = match self.places[at] {
            Place::Staged { request, .. } => {
                return request
                    .map(|request| self.store.load(request))
                    .transpose()
                    .map_err(Error::Staging);
            }
            Place::Indexed(indexed) => indexed,
        };
        // Writers put a request right after its response, or right before it.
        let previous = at
            .checked_sub(1)
            .and_then(|at| self.indexed(at))
            .filter(|other| other.file == indexed.file);
        let before = previous
            .and_then(|other| other.end)
            .filter(|end| *end < indexed.offset);
        let is_next_indexed = self
            .indexed(at + 1)
            .is_some_and(|next| Some(next.offset) == indexed.end);
        let after = if is_next_indexed { None } else { indexed.end };
        let request_at = |offset: Option<u64>| {
            let Some(offset) = offset else {
                return Ok(None);
            };
            let record = unless_damaged(self.read_indexed(Indexed { offset, ..indexed }))?;
            Ok(record.filter(|record| {
                let has_method = record
                    .http
                    .as_ref()
                    .is_some_and(|http| http.method() == capture.method);
                record.is(RecordType::Request)
                    && has_method
                    && record.target_uri() == Some(&capture.uri)
            }))
        };
        match (request_at(after)?, request_at(before)?) {
            // One of the two belongs to the neighbouring capture of the same URI.
            (Some(after), Some(before)) => {
                let Some(response) = unless_damaged(self.read_indexed(indexed))? else {
                    return Ok(None);
                };
                let is_linked = before.concurrent_to().any(|id| id == response.record_id())
                    || response.concurrent_to().any(|id| id == before.record_id());
                Ok(Some(if is_linked { before } else { after }))
            }
            (after, before) => Ok(after.or(before)),
        }
    }
}
