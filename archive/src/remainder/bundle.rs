//! Compresses the code that a run has cut and dropped, which is most of a remainder.
//!
//! Cut functions share most of their words with the code that was kept around them. So the kept
//! bodies serve as the prefix of a zstd frame, which saves about a tenth. LZMA would save a
//! twentieth more, but takes twice the memory and is a further format to keep readable.

use std::io::{self, BufRead, BufReader, Write};

use zstd::zstd_safe::CParameter;

use crate::remainder::format::{Decoding, Item, damaged};
use crate::store::blob::Blob;
use crate::store::bodies::Store;

/// A remainder is cold, and this level takes far less time than exploring the same code has.
const LEVEL: i32 = 19;
const WINDOW_LOG: u32 = 25;
/// The bases and the items of one bundle together. All of that is in memory, and in the window.
pub(crate) const CAPACITY: u64 = 1 << WINDOW_LOG;

/// Items that wait to be compressed together.
#[derive(Default)]
pub(crate) struct Bundle {
    bases: Vec<Blob>,
    pub items: Vec<u8>,
}

fn prefix_of(bases: &[Blob], store: &Store) -> io::Result<Vec<u8>> {
    let mut prefix = Vec::new();
    for base in bases {
        if base.len > CAPACITY - prefix.len() as u64 {
            return Err(damaged("a bundle is too large"));
        }
        // Most items need nothing of a base that is lost, and each is checked by its digest.
        if store.has(*base)? {
            prefix.extend(store.get(*base)?);
        } else {
            prefix.resize(prefix.len() + base.len as usize, 0);
        }
    }
    Ok(prefix)
}

impl Bundle {
    pub fn has_room_for(&self, len: u64) -> bool {
        let of_bases: u64 = self.bases.iter().map(|base| base.len).sum();
        of_bases + self.items.len() as u64 + len <= CAPACITY
    }

    /// Adds a body that the archive holds, and that the items are like.
    pub fn add_base(&mut self, base: Blob) {
        self.bases.push(base);
    }

    /// Writes it as one item unless it is empty, and empties it.
    pub fn flush(&mut self, store: &Store, out: &mut impl Write) -> io::Result<()> {
        let Self { bases, items } = std::mem::take(self);
        if items.is_empty() {
            return Ok(());
        }
        let prefix = prefix_of(&bases, store)?;
        let mut encoder = zstd::Encoder::with_ref_prefix(Vec::new(), LEVEL, &prefix)?;
        encoder.set_parameter(CParameter::WindowLog(WINDOW_LOG))?;
        encoder.long_distance_matching(true)?;
        encoder.include_checksum(true)?;
        encoder.set_pledged_src_size(Some(items.len() as u64))?;
        encoder.write_all(&items)?;
        let frame = encoder.finish()?;
        let len = frame.len() as u64;
        Item::Bundle { bases, len }.write(&[&frame], out)
    }
}

/// Gives `take` each item in the `frame` of a bundle, with the stream that has its raw bytes.
pub(crate) fn read_bundle(
    bases: &[Blob],
    frame: &[u8],
    store: &Store,
    mut take: impl FnMut(Item, &mut dyn BufRead) -> io::Result<()>,
) -> io::Result<()> {
    let prefix = prefix_of(bases, store)?;
    let mut items = BufReader::new(Decoding(zstd::Decoder::with_ref_prefix(frame, &prefix)?));
    while !items.fill_buf()?.is_empty() {
        take(Item::read(&mut items)?, &mut items)?;
    }
    Ok(())
}
