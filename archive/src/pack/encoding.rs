//! Puts new bodies into the blocks of a pack, and compresses those on all cores.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read, Write};

use rayon::prelude::*;
use sha2::{Digest as _, Sha256};

use crate::error::Error;
use crate::pack::blocks::{MAX_BLOCK, PackedBlock, THOROUGH, pack_block};
use crate::pack::catalogue::{Block, Body, BodyRef, Form};
use crate::pack::likeness::{Sketches, sketch};
use crate::pack::opening::{BodyId, Data, Pack, PackStore};
use crate::pack::planning::choose_bases;
use crate::pack::sizes::{BodyKind, PackSizes};
use crate::pack::{jpeg, png};
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;

/// A block takes no further body beyond this. Larger ones compress a little better, and take longer to
/// read one record from.
const USUAL_BLOCK: u64 = 4 << 20;
/// Beyond this, a block also ends with its site. Bytes that are not text end it at once.
const SMALL_BLOCK: u64 = 1 << 20;
/// A larger body is cut into blocks of this size, and is no base.
const PIECE: u64 = MAX_BLOCK / 2;
/// A smaller picture gains less than a block of its own costs.
const MIN_PICTURE: u64 = 2048;
/// Blocks wait in memory until they have so many bytes with their bases.
const MAX_WAITING: usize = 96 << 20;
/// A trial compresses at this level. On repeat crawls the thorough one then takes about this share.
const TRIAL: (i32, f64) = (7, 0.86);
/// A trial codes one picture in so many, and the first of each kind.
const TRIAL_PICTURES: usize = 8;

/// How hard to pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// As hard as we can.
    Full,
    /// The same, but JPEG and PNG files stay as they are.
    KeepImages,
    /// Only to predict the size of a full pack. Nothing can be read back from it.
    Trial,
}

/// A body that the store lacks.
pub(crate) struct NewBody {
    pub blob: Blob,
    kind: BodyKind,
    /// Its site and its URL. Bodies lie in the order of this.
    place: (String, String),
    /// For one that was sent in chunks or in gzip, the body without those, and what puts them back.
    sent: Option<(Blob, Blob)>,
}

impl NewBody {
    pub fn plain(blob: Blob, kind: BodyKind, url: &str) -> Self {
        let host = url::Url::parse(url)
            .ok()
            .and_then(|url| url.host_str().map(String::from))
            .unwrap_or_default();
        Self {
            blob,
            kind,
            place: (psl::domain_str(&host).unwrap_or(&host).into(), url.into()),
            sent: None,
        }
    }

    pub fn sent(blob: Blob, base: Blob, item: Blob) -> Self {
        Self {
            sent: Some((base, item)),
            ..Self::plain(blob, BodyKind::Headers, "")
        }
    }

    fn stored(&self) -> Blob {
        self.sent.map_or(self.blob, |(_, item)| item)
    }
}

/// A block that waits to be compressed.
struct Job {
    block: usize,
    kind: BodyKind,
    plain: Vec<u8>,
    bases: Vec<Vec<u8>>,
    /// The number of the picture that it is, if that is to be coded.
    picture: Option<usize>,
}

impl Job {
    /// Also gives what its picture has become, if that is smaller and has been seen to give it back.
    fn run(&self, level: i32) -> io::Result<(PackedBlock, Option<(Form, Blob)>)> {
        type Codec = fn(&[u8]) -> Option<Vec<u8>>;
        let (form, encode, decode): (_, Codec, Codec) = match self.kind {
            BodyKind::Jpeg => (Form::Jpeg, jpeg::encode, jpeg::decode),
            _ => (Form::Png, png::encode, png::decode),
        };
        let coded = self.picture.and_then(|_| encode(&self.plain));
        let coded = coded.filter(|coded| {
            coded.len() < self.plain.len() && decode(coded).as_ref() == Some(&self.plain)
        });
        let bases = Vec::from_iter(self.bases.iter().map(Vec::as_slice));
        let packed = pack_block(
            coded.as_ref().unwrap_or(&self.plain),
            &bases,
            self.kind == BodyKind::Script,
            level,
        )?;
        Ok((packed, coded.map(|coded| (form, Blob::of(&coded)))))
    }
}

/// Writes the blocks of the last pack of a store.
pub(crate) struct PackWriter {
    pub packs: PackStore,
    pub effort: Effort,
    pub sizes: PackSizes,
    sketches: Sketches,
    jobs: Vec<Job>,
    /// The bodies that have yet to be read back, each with the digest of its stored bytes.
    unchecked: HashMap<usize, Digest>,
    /// For each kind of picture in a trial: how many there were, the bytes of those that it has coded
    /// before and after, and the bytes that it has left out and not yet counted.
    sampled: HashMap<BodyKind, (usize, u64, u64, u64)>,
}

impl PackWriter {
    pub fn new(packs: PackStore, effort: Effort) -> Self {
        let mut sketches = Sketches::default();
        for id in packs
            .body_ids()
            .filter(|id| packs.body(*id).form == Form::Plain)
        {
            sketches.add(id, &packs.body(id).sketch);
        }
        Self {
            packs,
            effort,
            sizes: PackSizes::default(),
            sketches,
            jobs: Vec::new(),
            unchecked: HashMap::new(),
            sampled: HashMap::new(),
        }
    }

    /// The place of its pack in the store.
    pub fn place(&self) -> u32 {
        self.packs.packs.len() as u32 - 1
    }

    pub fn own(&mut self) -> &mut Pack {
        let place = self.place() as usize;
        &mut self.packs.packs[place]
    }

    /// How its pack names a body that the store has. An empty one has no name.
    pub fn name(&mut self, blob: Blob) -> Option<BodyRef> {
        self.packs.find(blob).map(|id| self.name_of(id))
    }

    fn name_of(&mut self, BodyId(pack, number): BodyId) -> BodyRef {
        if pack == self.place() {
            return (0, number);
        }
        let id = self.packs.packs[pack as usize].id.clone();
        let own = self.own();
        let at = own
            .used
            .iter()
            .position(|used| *used == Some(pack))
            .unwrap_or_else(|| {
                own.used.push(Some(pack));
                own.catalogue.packs.push(id);
                own.used.len() - 1
            });
        (at as u32 + 1, number)
    }

    /// Adds the new bodies of one file. Each that was sent in chunks or in gzip follows the one without.
    pub fn add_bodies(&mut self, mut bodies: Vec<NewBody>, store: &Store) -> io::Result<()> {
        let mut seen = HashSet::new();
        bodies.retain(|body| seen.insert(body.blob));
        bodies.sort_by(|a, b| (a.kind, &a.place).cmp(&(b.kind, &b.place)));

        let mut group = Vec::<NewBody>::new();
        let mut len = 0;
        for body in bodies {
            let is_picture = matches!(body.kind, BodyKind::Jpeg | BodyKind::Png)
                && self.effort != Effort::KeepImages;
            let is_coded = is_picture && (MIN_PICTURE..=PIECE).contains(&body.blob.len);
            let is_text = matches!(body.kind, BodyKind::Script | BodyKind::Text);
            let fits = |last: &NewBody| {
                let most = if is_text && last.place.0 == body.place.0 {
                    USUAL_BLOCK
                } else {
                    SMALL_BLOCK
                };
                last.kind == body.kind && len + body.stored().len <= most
            };
            if is_coded {
                self.add_picture(&body, store)?;
                continue;
            }
            if !group.last().is_none_or(fits) {
                self.add_block(&std::mem::take(&mut group), store)?;
                len = 0;
            }
            len += body.stored().len;
            group.push(body);
        }
        self.add_block(&group, store)
    }

    /// Notes that `body` starts at a place in the next block.
    fn add_body(&mut self, body: &NewBody, start: u64, sketch: Box<[u32]>) -> usize {
        let form = body
            .sent
            .and_then(|(base, _)| self.name(base))
            .map_or(Form::Plain, Form::Sent);
        let place = self.place();
        let catalogue = &mut self.own().catalogue;
        let (number, block) = (catalogue.bodies.len(), catalogue.blocks.len() as u32);
        let stored = body.sent.map(|(_, item)| item.len);
        catalogue.bodies.push(Body {
            digest: body.blob.digest,
            size: body.blob.len,
            form,
            block,
            start,
            stored,
            sketch,
        });

        let id = BodyId(place, number as u32);
        self.sketches.add(id, &self.packs.body(id).sketch);
        if let Some(all) = self.packs.by_digest.get_mut() {
            all.insert(body.blob.digest.short(), id);
        }
        self.unchecked.insert(number, body.stored().digest);
        number
    }

    fn add_picture(&mut self, body: &NewBody, store: &Store) -> io::Result<()> {
        let number = self.add_body(body, 0, Box::default());
        let (count, .., left_out) = self.sampled.entry(body.kind).or_default();
        *count += 1;
        if self.effort == Effort::Trial
            && *count > TRIAL_PICTURES
            && !count.is_multiple_of(TRIAL_PICTURES)
        {
            *left_out += body.blob.len;
            return self.add_job(body.kind, Vec::new(), Vec::new(), None);
        }
        self.add_job(body.kind, store.get(body.blob)?, Vec::new(), Some(number))
    }

    fn add_block(&mut self, bodies: &[NewBody], store: &Store) -> io::Result<()> {
        let Some(first) = bodies.first() else {
            return Ok(());
        };
        if first.stored().len > PIECE {
            self.add_body(first, 0, Box::default());
            let mut source = store.reader(first.stored())?;
            for _ in 0..first.stored().len.div_ceil(PIECE) {
                let mut piece = Vec::new();
                source.by_ref().take(PIECE).read_to_end(&mut piece)?;
                self.add_job(first.kind, piece, Vec::new(), None)?;
            }
            return Ok(());
        }

        let is_text = matches!(
            first.kind,
            BodyKind::Script | BodyKind::Text | BodyKind::Headers
        );
        let texts = bodies
            .iter()
            .map(|body| store.get(body.stored()))
            .collect::<io::Result<Vec<_>>>()?;
        let plain = texts.concat();
        // A body of this pack may still wait for its block. Any other has to be readable where it is.
        let read = |id: BodyId| {
            let staged = (id.0 == self.place()).then(|| store.get(self.packs.body(id).blob()).ok());
            staged
                .flatten()
                .or_else(|| self.packs.stored_bytes(id).ok())
        };
        let bases = if is_text {
            choose_bases(&plain, &self.packs, &self.sketches, read)
        } else {
            Vec::new()
        };
        let mut start = 0;
        for (body, text) in bodies.iter().zip(texts) {
            self.add_body(
                body,
                start,
                if is_text && body.sent.is_none() {
                    sketch(&text)
                } else {
                    Box::default()
                },
            );
            start += text.len() as u64;
        }
        self.add_job(first.kind, plain, bases, None)
    }

    fn add_job(
        &mut self,
        kind: BodyKind,
        plain: Vec<u8>,
        bases: Vec<(BodyId, Vec<u8>)>,
        picture: Option<usize>,
    ) -> io::Result<()> {
        let (names, bases) = bases
            .into_iter()
            .map(|(id, bytes)| (self.name_of(id), bytes))
            .unzip();
        let blocks = &mut self.own().catalogue.blocks;
        blocks.push(Block {
            size: plain.len() as u64,
            bases: names,
            ..Block::default()
        });
        let block = blocks.len() - 1;
        self.jobs.push(Job {
            block,
            kind,
            plain,
            bases,
            picture,
        });
        let waiting: usize = self
            .jobs
            .iter()
            .flat_map(|job| job.bases.iter().chain([&job.plain]))
            .map(Vec::len)
            .sum();
        if waiting > MAX_WAITING {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Compresses and writes the blocks that wait.
    pub fn flush(&mut self) -> io::Result<()> {
        let mut jobs = std::mem::take(&mut self.jobs);
        // The longest go first, so that no core is left alone with one at the end.
        jobs.sort_by_key(|job| {
            std::cmp::Reverse(job.plain.len() + job.bases.iter().map(Vec::len).sum::<usize>())
        });
        let level = if self.effort == Effort::Trial {
            TRIAL.0
        } else {
            THOROUGH
        };
        let done = jobs.into_iter().par_bridge().map(|job| {
            Ok((
                job.run(level)?,
                job.block,
                job.kind,
                job.picture,
                job.plain.len() as u64,
            ))
        });
        let mut done = done.collect::<io::Result<Vec<_>>>()?;
        done.sort_by_key(|(_, block, ..)| *block);

        for ((packed, coded), block, kind, picture, size) in done {
            let len = packed.bytes.len() as u64;
            let Pack {
                catalogue,
                data: Data::Open(file),
                ..
            } = self.own()
            else {
                continue;
            };
            let block = &mut catalogue.blocks[block];
            (block.at, block.len, block.renames) = (file.metadata()?.len(), len, packed.renames);
            file.write_all(&packed.bytes)?;
            if let Some((number, (form, stored))) = picture.zip(coded) {
                let body = &mut catalogue.bodies[number];
                (body.form, body.stored, block.size) = (form, Some(stored.len), stored.len);
                self.unchecked.insert(number, stored.digest);
            }
            self.count(kind, size, len, picture.is_some());
        }
        for (kind, (_, before, after, left_out)) in &mut self.sampled {
            self.sizes.of(*kind).stored +=
                (std::mem::take(left_out) as f64 * *after as f64 / (*before).max(1) as f64) as u64;
        }
        Ok(())
    }

    /// Counts a block of `size` bytes that has become `len`.
    fn count(&mut self, kind: BodyKind, size: u64, len: u64, is_picture: bool) {
        let is_text = matches!(kind, BodyKind::Script | BodyKind::Text);
        self.sizes.of(kind).stored += if self.effort == Effort::Trial && is_text {
            (len as f64 * TRIAL.1) as u64
        } else {
            len
        };
        if let Some((_, before, after, _)) = self.sampled.get_mut(&kind).filter(|_| is_picture) {
            (*before, *after) = (*before + size, *after + len);
        }
    }

    /// Reads what has been written since the last call, and compares it with what was to be stored.
    pub fn read_back(&mut self) -> Result<(), Error> {
        let mut bodies = Vec::from_iter(std::mem::take(&mut self.unchecked));
        bodies.sort_unstable();
        let (packs, place) = (&self.packs, self.place());
        bodies.into_par_iter().try_for_each(|(number, digest)| {
            let mut hasher = Sha256::new();
            packs.read_stored(BodyId(place, number as u32), |piece| {
                hasher.write_all(&piece)
            })?;
            (Digest::finish(hasher) == digest)
                .then_some(())
                .ok_or_else(|| packs.damaged(place, "a body does not read back as it was written"))
        })
    }
}
