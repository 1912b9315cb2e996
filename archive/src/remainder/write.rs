//! Writes a remainder.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;

use sha2::{Digest as _, Sha256};

use crate::http::chunks::chunk_framing;
use crate::remainder::format::{Item, Piece, REMAINDER_VERSION, chained, exact_bytes};
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::store::tables::Table;
use crate::warc::record::Record;
use crate::warc::records::Records;

const LEVEL: i32 = 12;
/// The encoder holds its whole window in memory, which makes it the largest part of a run's peak.
const WINDOW_LOG: u32 = 25;
/// A quarter of the level's own table, which takes 40 MB. Long-distance matching finds the repeats
/// that it forgets.
const HASH_LOG: u32 = 21;

/// A remainder on its way to a file. It takes the originals of all altered bodies first, and then
/// each record in order.
pub struct RemainderWriter {
    out: zstd::Encoder<'static, BufWriter<File>>,
    store: Store,
    /// The bodies that a reader has by now.
    known: Table<Blob, ()>,
    chain: Digest,
}

/// The pieces of `body`, given each range of it that its base lacks, with the length of what the
/// base has there.
fn pieces_of(body: Blob, ranges: impl IntoIterator<Item = (Range<u64>, u64)>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut at = 0;
    for (range, len_in_base) in ranges.into_iter().chain([(body.len..body.len, 0)]) {
        pieces.push((range.start - at, len_in_base, range.end - range.start));
        at = range.end;
    }
    pieces
}

impl RemainderWriter {
    /// Starts the remainder of an archive that holds, or has revisits of, the bodies of `archived`.
    pub fn new(file: File, archived: &Records) -> io::Result<Self> {
        let mut out = zstd::Encoder::new(BufWriter::new(file), LEVEL)?;
        out.include_checksum(true)?;
        out.long_distance_matching(true)?;
        out.window_log(WINDOW_LOG)?;
        out.set_parameter(zstd::zstd_safe::CParameter::HashLog(HASH_LOG))?;
        let store = archived.store().clone();
        let mut writer = Self {
            out,
            known: store.table(),
            store,
            chain: Digest::of(b""),
        };
        for found in archived.scan() {
            writer.note_known(found?.1.payload)?;
        }
        writer.item(&Item::LeanwarcRemainder {
            version: REMAINDER_VERSION,
        })?;
        Ok(writer)
    }

    /// Adds the `original` of the body `base` in the archive. `changes` has each range of the
    /// original that was replaced, in order, with the length of what replaced it.
    pub fn add_original(
        &mut self,
        original: Blob,
        base: Blob,
        changes: impl IntoIterator<Item = (Range<u64>, u64)>,
    ) -> io::Result<()> {
        let pieces = pieces_of(original, changes);
        self.item(&Item::Original {
            body: original,
            base,
            pieces: pieces.clone(),
        })?;
        self.literals(original, &pieces)
    }

    /// Adds the next record. `is_archived` tells that the archive holds it unaltered, and not as a
    /// revisit.
    pub fn add_record(&mut self, record: &Record, is_archived: bool) -> io::Result<()> {
        let exact = exact_bytes(record, &self.store)?;
        self.chain = chained(self.chain, &exact);
        // A record from a WARC is written anew, so the archive never has its exact bytes.
        if is_archived && record.as_read.is_none() {
            return self.item(&Item::Same(record.id().into()));
        }
        if !self.is_known(exact.body)? {
            self.add_body(exact.body, record.payload)?;
        }
        self.item(&Item::Record {
            heads: exact.heads.len() as u64,
            body: exact.body,
        })?;
        self.out.write_all(&exact.heads)
    }

    /// Syncs the file, and gives its size.
    pub fn finish(mut self) -> io::Result<u64> {
        self.item(&Item::End(self.chain))?;
        let mut file = self.out.finish()?.into_inner()?;
        file.sync_all()?;
        file.stream_position()
    }

    fn note_known(&self, body: Blob) -> io::Result<()> {
        if body.len == 0 {
            Ok(())
        } else {
            self.known.insert(&body, &())
        }
    }

    fn is_known(&self, body: Blob) -> io::Result<bool> {
        Ok(body.len == 0 || self.known.get(&body)?.is_some())
    }

    fn item(&mut self, item: &Item) -> io::Result<()> {
        let mut line = serde_json::to_vec(item)?;
        line.push(b'\n');
        self.out.write_all(&line)
    }

    /// Writes the bytes of `body` that `pieces` take from the stream.
    fn literals(&mut self, body: Blob, pieces: &[Piece]) -> io::Result<()> {
        let mut source = self.store.reader(body)?;
        for &(copy, _, literal) in pieces {
            source.seek_relative(copy as i64)?;
            io::copy(&mut source.by_ref().take(literal), &mut self.out)?;
        }
        self.note_known(body)
    }

    /// A body in gzip or Brotli cannot be made again from its payload, so it is kept whole.
    fn add_body(&mut self, body: Blob, payload: Blob) -> io::Result<()> {
        if let Some(pieces) = self.framing_around(payload, body)? {
            self.item(&Item::Framed {
                body,
                base: payload,
                pieces: pieces.clone(),
            })?;
            return self.literals(body, &pieces);
        }
        self.item(&Item::Whole(body))?;
        self.literals(body, &[(0, 0, body.len)])
    }

    /// The pieces of `body`, if it is only `payload` in chunks and a reader has that.
    fn framing_around(&self, payload: Blob, body: Blob) -> io::Result<Option<Vec<Piece>>> {
        if body == payload || !self.is_known(payload)? {
            return Ok(None);
        }
        let Some(framing) = chunk_framing(body, &self.store)? else {
            return Ok(None);
        };
        let pieces = pieces_of(body, framing.into_iter().map(|range| (range, 0)));
        let mut source = self.store.reader(body)?;
        let mut data = Sha256::new();
        for &(copy, _, literal) in &pieces {
            io::copy(&mut source.by_ref().take(copy), &mut data)?;
            source.seek_relative(literal as i64)?;
        }
        Ok((Digest::finish(data) == payload.digest).then_some(pieces))
    }
}
