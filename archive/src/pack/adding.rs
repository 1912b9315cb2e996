//! Adds files to a store, as one new pack.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fs_err::{self as fs, File};
use jiff::Timestamp;
use rayon::prelude::*;

use crate::error::Error;
use crate::files::layout::{INDEX, PACKS, path_in};
use crate::files::ranges::FileRange;
use crate::http::media::MediaKind;
use crate::pack::bodies::BlockId;
use crate::pack::catalogue::{
    CODECS, Catalogue, FileEntry, Listing, MAGIC, Trailer, VERSION, packed_json, unpacked_json,
};
use crate::pack::encoding::{Effort, NewBody, PackWriter};
use crate::pack::intake::{Intake, PackInput, PackRole, TakenRecord, kind_of};
use crate::pack::opening::{BodyId, Data, Pack, PackStore, own_trailer};
use crate::pack::pages::{PAGE_DATA, PagedFile, PagedReader, write_pages};
use crate::pack::sizes::{BodyKind, PackSizes};
use crate::remainder::sent_bodies::{framing_item, gzip_item};
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::warc::dates::timestamp14;

/// A pack on its way into a store. Until it is [finished](Self::finish), the store is as it was. Any
/// number may be under way at once, since each only adds a file with a name of its own.
pub struct Packer {
    writer: PackWriter,
    /// A folder in the store's file system.
    scratch: PathBuf,
    max_unpacked: u64,
    /// The listings of its files, one after the other.
    listings: Vec<u8>,
    /// Whether each block of the store that it has looked at can be unpacked.
    readable: HashMap<BlockId, bool>,
}

impl Packer {
    /// Starts a pack for the store in `dir`, which need not exist yet.
    pub fn new(
        dir: &Path,
        scratch: &Path,
        effort: Effort,
        max_unpacked: u64,
    ) -> Result<Self, Error> {
        let mut packs = PackStore::open(dir, max_unpacked)?;
        let mut file = File::options()
            .read(true)
            .append(true)
            .create_new(true)
            .open(scratch.join("data"))
            .map_err(Error::Staging)?;
        file.write_all(MAGIC).map_err(Error::Staging)?;
        // Packs sort by their age, even within a second.
        let now = Timestamp::now();
        let id = format!(
            "{}-{:09}-{:.8}",
            timestamp14(now),
            now.subsec_nanosecond(),
            uuid::Uuid::new_v4().simple().to_string()
        );
        packs.packs.push(Pack {
            id,
            catalogue: Catalogue {
                version: VERSION,
                codecs: CODECS.into(),
                ..Catalogue::default()
            },
            trailer: Trailer::default(),
            data: Data::Open(file),
            used: Vec::new(),
            listings: Vec::new(),
        });
        Ok(Self {
            writer: PackWriter::new(packs, effort),
            scratch: scratch.into(),
            max_unpacked,
            listings: Vec::new(),
            readable: HashMap::new(),
        })
    }

    /// The store, with what has been added so far.
    pub fn store(&self) -> &PackStore {
        &self.writer.packs
    }

    /// Whether a body can be read. Nothing new may rest on one that cannot.
    fn is_readable(&mut self, id: BodyId) -> bool {
        let packs = &self.writer.packs;
        let (body, block) = (packs.body(id), packs.block_of(id));
        let check = || packs.check_blocks(id).is_ok();
        let is_simple = body.stored.is_none() && body.start + body.size <= packs.block(block).size;
        match is_simple {
            _ if id.0 == self.writer.place() => true,
            true => *self.readable.entry(block).or_insert_with(check),
            false => check(),
        }
    }

    fn has(&mut self, blob: Blob) -> bool {
        blob.len == 0
            || self
                .store()
                .find(blob)
                .is_some_and(|id| self.is_readable(id))
    }

    /// Whether all of the file with this name and digest can be read from the store.
    pub fn has_whole(&mut self, name: &str, digest: Digest) -> bool {
        let store = self.store();
        let file = store
            .files()
            .into_iter()
            .find(|file| file.digest() == digest && file.name() == name);
        let ids = file.and_then(|file| {
            file.bodies()
                .ok()?
                .map(|body| store.resolve(file.place.0, body).ok())
                .collect::<Option<Vec<_>>>()
        });
        ids.is_some_and(|ids| ids.into_iter().all(|id| self.is_readable(id)))
    }

    /// Adds files that fit on the disk together when unpacked, and reads them back. Gives for each the
    /// damage that it has, or why it cannot be added. `step` is called after each.
    pub fn add(
        &mut self,
        inputs: &[PackInput],
        step: &(dyn Fn() + Sync),
    ) -> Result<Vec<Result<Vec<Error>, Error>>, Error> {
        let folder = tempfile::tempdir_in(&self.scratch).map_err(Error::Staging)?;
        let store = &Store::create(folder.path())
            .map_err(Error::Staging)?
            .with_max_unpacked(self.max_unpacked)
            .temporary();
        let is_exact = self.writer.effort != Effort::Trial;
        let intakes: Vec<_> = inputs
            .par_iter()
            .map(|input| Intake::of(input, is_exact, store))
            .collect();

        let first_file = self.writer.own().catalogue.files.len();
        let mut outcomes = Vec::new();
        for (input, intake) in inputs.iter().zip(intakes) {
            outcomes.push(match intake {
                Ok(intake) => Ok(self
                    .add_file(input, intake, store)
                    .map_err(Error::Staging)?),
                Err(fault) => Err(fault.unless_staging()?),
            });
            step();
        }
        self.writer.flush().map_err(Error::Staging)?;
        if is_exact {
            self.writer.read_back()?;
            let (packs, place) = (self.store(), self.writer.place());
            let files = (first_file..packs.packs[place as usize].catalogue.files.len())
                .into_par_iter()
                .map(|at| packs.file((place, at)));
            files
                .filter(|file| file.is_archive())
                .try_for_each(|file| file.follow_steps(store, true).map(drop))?;
        }
        self.writer.own().listings[first_file..].fill_with(OnceLock::new);
        Ok(outcomes)
    }

    fn add_file(
        &mut self,
        input: &PackInput,
        intake: Intake,
        store: &Store,
    ) -> io::Result<Vec<Error>> {
        let mut new = self.new_bodies(input, &intake, store)?;
        let is_archive = input.role != PackRole::Companion;
        let kind = if is_archive {
            BodyKind::Headers
        } else {
            kind_of(intake.body, MediaKind::Other, store)?
        };
        for &blob in intake.heads.iter().chain([&intake.body]) {
            let is_new = !self.has(blob);
            new.extend(is_new.then(|| NewBody::plain(blob, kind, "")));
            if !is_archive {
                let sizes = self.writer.sizes.of(kind);
                sizes.input += blob.len;
                sizes.deduplicated += blob.len * u64::from(is_new);
            }
        }
        self.writer.add_bodies(new, store)?;

        let writer = &mut self.writer;
        let records = intake
            .records
            .into_iter()
            .map(|record| (record.url, record.offset, writer.name(record.body)))
            .collect();
        let pages = intake
            .pages
            .into_iter()
            .map(|page| (page.url, page.date, page.title))
            .collect();
        let listing = Listing {
            records,
            parts: intake.parts,
            pages,
        };
        let frame = if is_archive {
            packed_json(&listing)?
        } else {
            Vec::new()
        };
        let entry = FileEntry {
            name: input.name.clone(),
            digest: input.digest,
            size: input.size,
            body: writer.name(intake.body),
            heads: intake
                .heads
                .iter()
                .filter_map(|heads| writer.name(*heads))
                .collect(),
            listing: if is_archive {
                (self.listings.len() as u64, frame.len() as u64)
            } else {
                (0, 0)
            },
            is_copy: input.role == PackRole::Copy,
        };
        self.listings.extend(&frame);
        let listing = if is_archive {
            drop(listing);
            unpacked_json(&frame)?
        } else {
            listing
        };
        writer.own().catalogue.files.push(entry);
        writer.own().listings.push(listing.into());
        Ok(intake.damage)
    }

    /// The bodies of its records that the store lacks. It also counts the sizes of those records.
    fn new_bodies(
        &mut self,
        input: &PackInput,
        intake: &Intake,
        store: &Store,
    ) -> io::Result<Vec<NewBody>> {
        let weight: u64 = intake
            .records
            .iter()
            .map(|record| record.weights.0 + record.weights.1)
            .sum();
        let (mut counted, mut told) = (0, 0);
        let mut share = |more: u64| {
            counted += more;
            let so_far =
                (u128::from(input.size) * u128::from(counted) / u128::from(weight.max(1))) as u64;
            so_far - std::mem::replace(&mut told, so_far)
        };

        let (mut seen, mut new) = (HashSet::new(), Vec::new());
        for record in &intake.records {
            let kind = kind_of(record.payload, record.media, store)?;
            let is_new = seen.insert(record.body.digest.short()) && !self.has(record.body);
            let is_repeat = !is_new
                || (record.payload != record.body
                    && (!seen.insert(record.payload.digest.short()) || self.has(record.payload)));
            for (kind, bytes, is_kept) in [
                (BodyKind::Headers, share(record.weights.0), true),
                (kind, share(record.weights.1), !is_repeat),
            ] {
                if bytes > 0 {
                    let sizes = self.writer.sizes.of(kind);
                    sizes.input += bytes;
                    sizes.deduplicated += bytes * u64::from(is_kept);
                }
            }
            // A payload that came with another record may never have been stored.
            if is_new || (record.payload == record.body && !self.has(record.body)) {
                new.push((record, kind));
            }
        }
        let layers = new
            .into_par_iter()
            .map(|(record, kind)| layers_of(record, kind, store));
        let mut new = Vec::from_iter(
            layers
                .collect::<io::Result<Vec<_>>>()?
                .into_iter()
                .flatten(),
        );
        new.retain(|body| !self.has(body.blob));
        Ok(new)
    }

    /// Reads the pack back, and puts it in the store with its index. If it has no file, nothing is added.
    pub fn finish(mut self) -> Result<PackSizes, Error> {
        if !self.writer.own().catalogue.files.is_empty() {
            let added = self.write_files().map_err(Error::Staging)?;
            let sizes = &mut self.writer.sizes;
            sizes.of(BodyKind::Index).stored += added;
        }
        Ok(self.writer.sizes)
    }

    /// Gives the bytes that the two files take beyond the blocks.
    fn write_files(&mut self) -> io::Result<u64> {
        let dir = self.store().dir.clone();
        let Pack {
            id,
            catalogue,
            data: Data::Open(data),
            ..
        } = self.writer.own()
        else {
            return Ok(0);
        };
        let (start, frame) = (data.metadata()?.len(), packed_json(catalogue)?);
        let trailer = Trailer {
            start,
            catalogue_len: frame.len() as u64,
            listings_len: self.listings.len() as u64,
        };
        let padding =
            vec![0; (trailer.page_count() * PAGE_DATA - start - trailer.index_len()) as usize];
        [&frame, &self.listings, &padding, &trailer.to_bytes()]
            .iter()
            .try_for_each(|part| data.write_all(part))?;

        let all_data = || BufReader::with_capacity(1 << 20, FileRange(data, 0..u64::MAX));
        let (pack, index) = (self.scratch.join("pack"), self.scratch.join("index"));
        write_synced(&pack, |out| write_pages(all_data(), out))?;
        write_synced(&index, |out| {
            io::copy(
                &mut frame
                    .chain(&self.listings[..])
                    .chain(&trailer.to_bytes()[..]),
                out,
            )
            .map(drop)
        })?;
        let paged = PagedFile::new(pack.clone(), trailer.page_count());
        let is_sound = paged.check()?.first_bad.is_none()
            && own_trailer(&pack)? == trailer
            && Digest::of_stream(BufReader::with_capacity(1 << 20, PagedReader(&paged, 0)))?
                == Digest::of_stream(all_data())?
            && unpacked_json::<Catalogue>(&frame)?
                .absurdity(start, u64::MAX)
                .is_none();
        if !is_sound {
            return Err(io::Error::other(
                "the new pack does not read back as it was written",
            ));
        }

        let size = pack.metadata()?.len() + index.metadata()?.len();
        for folder in [PACKS, INDEX] {
            fs::create_dir_all(dir.join(folder.0))?;
        }
        // The first rename adds the files. An index that a kill leaves out is made again.
        for (path, folder) in [(pack, PACKS), (index, INDEX)] {
            fs::rename(path, path_in(&dir, folder, id))?;
            File::open(dir.join(folder.0))?.sync_all()?;
        }
        File::open(dir)?
            .sync_all()
            .map(|()| size - start + MAGIC.len() as u64)
    }
}

fn write_synced(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, File::create_new(path)?);
    write(&mut out)?;
    out.into_inner()?.sync_all()
}

/// What has to be stored for the body of `record`, the innermost first: its payload, and what puts its
/// gzip and its chunks back. A coding that cannot be made again stays on.
fn layers_of(record: &TakenRecord, kind: BodyKind, store: &Store) -> io::Result<Vec<NewBody>> {
    // Most have one layer, and the layers of all records of a file are held at once.
    let (mut layers, mut inner) = (Vec::with_capacity(1), record.body);
    if inner != record.payload
        && let Some((base, item)) = framing_item(inner, store)?.filter(|(base, _)| base.len > 0)
    {
        layers.push(NewBody::sent(inner, base, store.put(&item)?));
        inner = base;
    }
    if let Some(item) = gzip_item(inner, record.payload, store)?.filter(|_| record.payload.len > 0)
    {
        layers.push(NewBody::sent(inner, record.payload, store.put(&item)?));
        inner = record.payload;
    }
    layers.push(NewBody::plain(
        inner,
        if inner == record.payload {
            kind
        } else {
            BodyKind::Other
        },
        &record.url,
    ));
    layers.reverse();
    Ok(layers)
}
