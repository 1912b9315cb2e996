//! Opens a store: finds its packs, and reads their catalogues.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use fs_err::{self as fs, File};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::files::layout::{INDEX, PACKS, ids_in, path_in};
use crate::files::limits::MAX_RATIO;
use crate::files::ranges::FileRange;
use crate::files::version::check_version;
use crate::pack::bodies::BlockCache;
use crate::pack::catalogue::{Body, BodyRef, Catalogue, Listing, Trailer, VERSION, unpacked_json};
use crate::pack::pages::{PAGE_DATA, PagedFile, likely_page_counts};

/// A body or a block: the place of its pack in the store, and its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BodyId(pub u32, pub u32);

/// Where the data of a pack is.
pub(crate) enum Data {
    Stored(PagedFile),
    /// It is being written, and has no pages yet.
    Open(File),
}

pub(crate) struct Pack {
    pub id: String,
    pub catalogue: Catalogue,
    pub trailer: Trailer,
    pub data: Data,
    /// The places in the store of the packs that it names, unless they are lost.
    pub used: Vec<Option<u32>>,
    /// Those of its files, once they have been read.
    pub listings: Vec<OnceLock<Listing>>,
}

/// A store that is open for reading. Any number of threads may use it.
pub struct PackStore {
    pub(crate) dir: PathBuf,
    pub(crate) packs: Vec<Pack>,
    /// The packs that are named, and of which nothing is known. Each comes with its fault.
    pub(crate) lost: Vec<(String, String)>,
    pub(crate) cache: BlockCache,
    /// The latest body with each short digest, once one has been sought by that.
    pub(crate) by_digest: OnceLock<HashMap<u64, BodyId>>,
}

/// A `range` of the index at `path`, and its trailer.
fn read_index(
    path: &Path,
    range: impl FnOnce(Trailer) -> Range<u64>,
) -> io::Result<(Trailer, Vec<u8>)> {
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    let trailer =
        Trailer::parse(&FileRange(&file, len.saturating_sub(Trailer::LEN)..len).into_bytes()?);
    let trailer = trailer
        .filter(|trailer| trailer.index_len() == len)
        .ok_or_else(|| io::Error::other("it is cut"))?;
    Ok((trailer, FileRange(&file, range(trailer)).into_bytes()?))
}

/// The trailer in the pack file at `path`.
pub(crate) fn own_trailer(path: &Path) -> io::Result<Trailer> {
    let with_count = |count| {
        let end = count * PAGE_DATA;
        let trailer = Trailer::parse(
            &PagedFile::new(path.into(), count)
                .read(end - Trailer::LEN..end)
                .ok()?,
        )?;
        (trailer.page_count() == count && trailer.catalogue_len > 0).then_some(trailer)
    };
    likely_page_counts(fs::metadata(path)?.len())
        .find_map(with_count)
        .ok_or_else(|| io::Error::other("its end is lost"))
}

/// Why a catalogue cannot be used.
enum Refusal {
    Damaged(io::Error),
    /// It is as it was written, and no reader of this release should go on.
    Unfit(String),
}

impl From<io::Error> for Refusal {
    fn from(fault: io::Error) -> Self {
        Self::Damaged(fault)
    }
}

fn parse_catalogue(frame: &[u8]) -> Result<Catalogue, Refusal> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let parsed = unpacked_json::<Catalogue>(frame);
    let version = parsed
        .as_ref()
        .map(|catalogue| catalogue.version)
        .or_else(|_| unpacked_json(frame).map(|Versioned { version }| version))?;
    check_version(version, VERSION).map_err(|fault| Refusal::Unfit(fault.to_string()))?;
    Ok(parsed?)
}

impl Pack {
    /// Takes its catalogue from its index, or else from itself.
    fn open(dir: &Path, id: &str, most: u64) -> Result<Self, Refusal> {
        let path = path_in(dir, PACKS, id);
        let own = own_trailer(&path);
        let from_index = || {
            let (trailer, frame) =
                read_index(&path_in(dir, INDEX, id), |trailer| 0..trailer.catalogue_len)?;
            // Only the pack has a checksum for its trailer.
            Ok((*own.as_ref().unwrap_or(&trailer), parse_catalogue(&frame)?))
        };
        let (trailer, catalogue) = match from_index() {
            Err(Refusal::Damaged(_)) => {
                let trailer = own?;
                let frame = PagedFile::new(path.clone(), trailer.page_count())
                    .read(trailer.start..trailer.start + trailer.catalogue_len)?;
                (trailer, parse_catalogue(&frame)?)
            }
            outcome => outcome?,
        };
        if let Some(cause) = catalogue.absurdity(trailer.start, most) {
            return Err(Refusal::Unfit(cause.into()));
        }
        Ok(Self {
            id: id.into(),
            listings: catalogue.files.iter().map(|_| OnceLock::new()).collect(),
            catalogue,
            trailer,
            data: Data::Stored(PagedFile::new(path, trailer.page_count())),
            used: Vec::new(),
        })
    }

    /// The bytes in a `range` of its data.
    pub fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        match &self.data {
            Data::Stored(file) => file.read(range),
            Data::Open(file) => FileRange(file, range).into_bytes(),
        }
    }

    /// The JSON at a place among its listings, from its index in `dir` or else from itself.
    pub fn read_listing<T: DeserializeOwned>(
        &self,
        dir: &Path,
        (at, len): (u64, u64),
    ) -> io::Result<T> {
        let start = self.trailer.catalogue_len.saturating_add(at);
        let range =
            |base: u64| base.saturating_add(start)..base.saturating_add(start).saturating_add(len);
        let indexed = read_index(&path_in(dir, INDEX, &self.id), |_| range(0))
            .and_then(|(_, frame)| unpacked_json(&frame));
        indexed.or_else(|_| unpacked_json(&self.read(range(self.trailer.start))?))
    }
}

impl PackStore {
    /// Opens the store in `dir`. No body in it may be larger than 200 times the store and `max_unpacked`.
    ///
    /// A pack that is damaged or lost is no error. It shows when something of it is asked for.
    pub fn open(dir: &Path, max_unpacked: u64) -> Result<Self, Error> {
        let ids: BTreeSet<_> = ids_in(dir, PACKS).chain(ids_in(dir, INDEX)).collect();
        let sizes = ids
            .iter()
            .filter_map(|id| Some(path_in(dir, PACKS, id).metadata().ok()?.len()));
        let most = sizes
            .sum::<u64>()
            .saturating_mul(MAX_RATIO)
            .saturating_add(max_unpacked);

        let (mut packs, mut lost) = (Vec::new(), Vec::new());
        for (id, outcome) in ids
            .par_iter()
            .map(|id| (id, Pack::open(dir, id, most)))
            .collect::<Vec<_>>()
        {
            match outcome {
                Ok(pack) => packs.push(pack),
                Err(Refusal::Damaged(fault)) => lost.push((
                    id.clone(),
                    format!("cannot be read, and neither can its index: {fault}"),
                )),
                Err(Refusal::Unfit(cause)) => {
                    return Err(Error::Store {
                        path: path_in(dir, PACKS, id),
                        cause,
                    });
                }
            }
        }
        let places: HashMap<_, _> = packs.iter().map(|pack| pack.id.clone()).zip(0..).collect();
        let mut gone = BTreeSet::new();
        for pack in &mut packs {
            pack.used = pack
                .catalogue
                .packs
                .iter()
                .map(|id| places.get(id).copied())
                .collect();
            gone.extend(
                pack.catalogue
                    .packs
                    .iter()
                    .filter(|id| !ids.contains(*id))
                    .cloned(),
            );
        }
        lost.extend(
            gone.into_iter()
                .map(|id| (id, "is missing, with its index".into())),
        );
        Ok(Self {
            dir: dir.into(),
            packs,
            lost,
            cache: BlockCache::default(),
            by_digest: OnceLock::new(),
        })
    }

    /// The packs of which nothing is known any more, not even the names of their files.
    pub fn lost_packs(&self) -> Vec<Error> {
        let error = |(id, cause): &(String, String)| Error::BadFile {
            path: path_in(&self.dir, PACKS, id),
            cause: cause.clone(),
        };
        self.lost.iter().map(error).collect()
    }

    /// The pack files whose parity has been needed so far.
    pub fn mended_packs(&self) -> Vec<&Path> {
        let files = self.packs.iter().filter_map(|pack| {
            if let Data::Stored(file) = &pack.data {
                Some(file)
            } else {
                None
            }
        });
        files
            .filter(|file| file.was_mended.load(Ordering::Relaxed))
            .map(|file| file.path.as_path())
            .collect()
    }

    /// A fault in the pack at a place.
    pub(crate) fn damaged(&self, pack: u32, cause: impl std::fmt::Display) -> Error {
        Error::BadFile {
            path: path_in(&self.dir, PACKS, &self.packs[pack as usize].id),
            cause: format!("is damaged: {cause}"),
        }
    }

    /// The body that the pack at a place means by `named`.
    pub(crate) fn resolve(&self, from: u32, (pack, number): BodyRef) -> Result<BodyId, Error> {
        let own = &self.packs[from as usize];
        let place = match pack.checked_sub(1).map(|at| at as usize) {
            None => Some(from),
            Some(at) if own.used.get(at) == Some(&None) => {
                return Err(Error::BadFile {
                    path: path_in(&self.dir, PACKS, &own.catalogue.packs[at]),
                    cause: "is lost".into(),
                });
            }
            Some(at) => own.used.get(at).copied().flatten(),
        };
        let place = place
            .filter(|place| (number as usize) < self.packs[*place as usize].catalogue.bodies.len());
        place
            .map(|place| BodyId(place, number))
            .ok_or_else(|| self.damaged(from, "it names a body that there is not"))
    }

    pub(crate) fn body(&self, BodyId(pack, number): BodyId) -> &Body {
        &self.packs[pack as usize].catalogue.bodies[number as usize]
    }

    pub(crate) fn body_ids(&self) -> impl Iterator<Item = BodyId> {
        let packs = self.packs.iter().zip(0..);
        packs.flat_map(|(pack, at)| {
            (0..pack.catalogue.bodies.len() as u32).map(move |number| BodyId(at, number))
        })
    }
}
