//! Reads the bodies of a store.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::error::{Error, RemainderFault};
use crate::pack::blocks::{MAX_BLOCK, unpack_block};
use crate::pack::catalogue::{Block, Form};
use crate::pack::opening::{BodyId, PackStore};
use crate::pack::{jpeg, png};
use crate::remainder::format::Item;
use crate::remainder::read::stage_body;
use crate::store::blob::Blob;
use crate::store::bodies::Store;

/// A reader refuses a block that needs more blocks than this. Writers stay well below it.
const MAX_NEEDED: usize = 64;
const CACHE_BYTES: u64 = 128 << 20;
/// A body in chunks rests on one in gzip, and that on its payload.
const MAX_LAYERS: usize = 3;

/// It has the numbers of blocks as [`BodyId`] has those of bodies.
pub(crate) type BlockId = (u32, u32);
type Plain = Arc<Vec<u8>>;
/// Whoever holds the lock unpacks the block, and the others wait for that.
type Slot = Arc<Mutex<Option<Plain>>>;

/// The blocks that were unpacked last.
#[derive(Default)]
pub(crate) struct BlockCache(Mutex<CachedBlocks>);

#[derive(Default)]
struct CachedBlocks {
    slots: HashMap<BlockId, Slot>,
    /// The oldest first, each with its size.
    order: VecDeque<(BlockId, u64)>,
    bytes: u64,
}

impl BlockCache {
    fn slot(&self, id: BlockId, size: u64) -> Slot {
        let cache = &mut *self.0.lock();
        if let Some(slot) = cache.slots.get(&id) {
            return Arc::clone(slot);
        }
        while cache.bytes + size > CACHE_BYTES
            && let Some((oldest, size)) = cache.order.pop_front()
        {
            cache.slots.remove(&oldest);
            cache.bytes -= size;
        }
        cache.order.push_back((id, size));
        cache.bytes += size;
        Arc::clone(cache.slots.entry(id).or_default())
    }
}

/// A part of an unpacked block.
pub(crate) struct Piece(Plain, Range<usize>);

impl std::ops::Deref for Piece {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

impl PackStore {
    pub(crate) fn block(&self, (pack, number): BlockId) -> &Block {
        &self.packs[pack as usize].catalogue.blocks[number as usize]
    }

    /// The block in which a body starts.
    pub(crate) fn block_of(&self, body: BodyId) -> BlockId {
        (body.0, self.body(body).block)
    }

    /// Adds the blocks that it takes to unpack `id` to `order`, each after those that it needs.
    fn add_needed(&self, id: BlockId, order: &mut Vec<BlockId>, depth: usize) -> Result<(), Error> {
        if order.contains(&id) {
            return Ok(());
        }
        if depth.max(order.len()) >= MAX_NEEDED {
            return Err(self.damaged(id.0, "a block rests on too many others"));
        }
        for base in &self.block(id).bases {
            self.add_needed(self.block_of(self.resolve(id.0, *base)?), order, depth + 1)?;
        }
        order.push(id);
        Ok(())
    }

    /// The blocks that it takes to unpack `id`, with that.
    pub(crate) fn needed(&self, id: BlockId) -> Result<BTreeSet<BlockId>, Error> {
        let mut order = Vec::new();
        self.add_needed(id, &mut order, 0)
            .map(|()| order.into_iter().collect())
    }

    fn unpacked(&self, id: BlockId) -> Result<Plain, Error> {
        if let Some(plain) = &*self.cache.slot(id, self.block(id).size).lock() {
            return Ok(Arc::clone(plain));
        }
        let mut order = Vec::new();
        self.add_needed(id, &mut order, 0)?;
        if order.iter().map(|id| self.block(*id).size).sum::<u64>() > 8 * MAX_BLOCK {
            return Err(self.damaged(id.0, "a block rests on too many bytes"));
        }
        let mut done = HashMap::new();
        for next in order {
            let slot = self.cache.slot(next, self.block(next).size);
            let mut slot = slot.lock();
            let plain = match &*slot {
                Some(plain) => plain,
                None => slot.insert(Arc::new(self.unpack(next, &done)?)),
            };
            done.insert(next, Arc::clone(plain));
        }
        Ok(done.remove(&id).unwrap_or_default())
    }

    /// `done` has the blocks of its bases.
    fn unpack(&self, id: BlockId, done: &HashMap<BlockId, Plain>) -> Result<Vec<u8>, Error> {
        let block = self.block(id);
        let (mut bases, mut total) = (Vec::new(), 0);
        for base in &block.bases {
            let base = self.resolve(id.0, *base)?;
            let body = self.body(base);
            total += body.size;
            let bytes = done[&self.block_of(base)]
                .get(body.start as usize..(body.start + body.size) as usize);
            bases.push(
                bytes
                    .filter(|_| total <= MAX_BLOCK)
                    .ok_or_else(|| self.damaged(id.0, "a base is too large"))?,
            );
        }
        let stored = self.packs[id.0 as usize].read(block.at..block.at + block.len);
        stored
            .and_then(|stored| unpack_block(&stored, block.renames, &bases, block.size))
            .map_err(|fault| self.damaged(id.0, fault))
    }

    /// Gives `take` the bytes that are stored for a body, block by block.
    pub(crate) fn read_stored(
        &self,
        id: BodyId,
        mut take: impl FnMut(Piece) -> io::Result<()>,
    ) -> Result<(), Error> {
        let body = self.body(id);
        let (mut start, mut left) = (body.start as usize, body.stored_len());
        for block in body.block..self.packs[id.0 as usize].catalogue.blocks.len() as u32 {
            let plain = self.unpacked((id.0, block))?;
            let len = left.min((plain.len() - start) as u64);
            take(Piece(plain, start..start + len as usize)).map_err(Error::Staging)?;
            (start, left) = (0, left - len);
            if left == 0 {
                return Ok(());
            }
        }
        Err(self.damaged(id.0, "a body runs past the last block"))
    }

    /// The same in memory.
    pub(crate) fn stored_bytes(&self, id: BodyId) -> Result<Vec<u8>, Error> {
        if self.body(id).stored_len() > 32 * MAX_BLOCK {
            return Err(self.damaged(id.0, "a body is larger than the limit for its use"));
        }
        let mut bytes = Vec::new();
        self.read_stored(id, |piece| bytes.write_all(&piece))
            .map(|()| bytes)
    }

    /// Whether all blocks of a body can be unpacked. Their checksums then vouch for it.
    pub(crate) fn check_blocks(&self, mut id: BodyId) -> Result<(), Error> {
        for _ in 0..MAX_LAYERS {
            self.read_stored(id, |_| Ok(()))?;
            match self.body(id).form {
                Form::Sent(base) => id = self.resolve(id.0, base)?,
                _ => return Ok(()),
            }
        }
        Err(self.damaged(id.0, "a body rests on too many others"))
    }

    /// The latest body with the digest of `blob`.
    pub(crate) fn find(&self, blob: Blob) -> Option<BodyId> {
        let all = self.by_digest.get_or_init(|| {
            self.body_ids()
                .map(|id| (self.body(id).digest.short(), id))
                .collect()
        });
        all.get(&blob.digest.short())
            .copied()
            .filter(|id| self.body(*id).blob() == blob)
    }

    /// Puts a body into `store`, unless that has it, and checks its digest. One that is lost may have been
    /// packed again since.
    pub(crate) fn stage(&self, id: BodyId, store: &Store) -> Result<Blob, Error> {
        let again = || self.find(self.body(id).blob()).filter(|other| *other != id);
        self.stage_layer(id, store, 1)
            .or_else(|fault| again().map_or(Err(fault), |id| self.stage_layer(id, store, 1)))
    }

    fn stage_layer(&self, id: BodyId, store: &Store, layer: usize) -> Result<Blob, Error> {
        let body = self.body(id);
        if store.has(body.blob()).map_err(Error::Staging)? {
            return Ok(body.blob());
        }
        let mut out = store.writer();
        match body.form {
            Form::Plain => self.read_stored(id, |piece| out.write_all(&piece))?,
            Form::Jpeg | Form::Png => out.write_all(&self.picture(id)?).map_err(Error::Staging)?,
            Form::Sent(_) if layer == MAX_LAYERS => {}
            Form::Sent(base) => {
                self.stage_layer(self.resolve(id.0, base)?, store, layer + 1)?;
                let mut source = &self.stored_bytes(id)?[..];
                match Item::read(&mut source).and_then(|item| stage_body(item, &mut source, store))
                {
                    Ok(()) if store.has(body.blob()).map_err(Error::Staging)? => {
                        return Ok(body.blob());
                    }
                    Err(fault)
                        if !fault
                            .get_ref()
                            .is_some_and(|inner| inner.is::<RemainderFault>()) =>
                    {
                        return Err(Error::Staging(fault));
                    }
                    _ => {}
                }
            }
        }
        let made = out.finish().map_err(Error::Staging)?;
        (made == body.blob())
            .then_some(made)
            .ok_or_else(|| self.damaged(id.0, "a body does not come out with its digest"))
    }

    fn picture(&self, id: BodyId) -> Result<Vec<u8>, Error> {
        let decode = if self.body(id).form == Form::Jpeg {
            jpeg::decode
        } else {
            png::decode
        };
        decode(&self.stored_bytes(id)?)
            .ok_or_else(|| self.damaged(id.0, "a picture cannot be decoded"))
    }

    /// Whether a body comes out with its digest. Only one that was sent in chunks or in gzip needs `store`.
    pub(crate) fn check_body(&self, id: BodyId, store: &Store) -> Result<(), Error> {
        let body = self.body(id);
        let made = match body.form {
            Form::Plain => {
                let mut hasher = <sha2::Sha256 as sha2::Digest>::new();
                self.read_stored(id, |piece| hasher.write_all(&piece))?;
                crate::store::digest::Digest::finish(hasher)
            }
            Form::Jpeg | Form::Png => Blob::of(&self.picture(id)?).digest,
            Form::Sent(_) => self.stage_layer(id, store, 1)?.digest,
        };
        (made == body.digest)
            .then_some(())
            .ok_or_else(|| self.damaged(id.0, "a body does not come out with its digest"))
    }
}
