//! The remainder: all that an archive lacks of the records that it was made from.
//!
//! It is one zstd stream of JSON lines, some followed by raw bytes; `docs/format.md` lists them. The remainder of a cluster
//! is those of its shards, one after the other.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use leanwarc_archive::{Blob, Digest, Record, Records, Store, chunk_framing, fingerprint, serialized_heads};
use serde::{Deserialize, Serialize};

use crate::rewriting::{Patch, Rewritten};

const VERSION: u32 = 1;
const LEVEL: i32 = 12;
const WINDOW_LOG: u32 = 26;
const MAX_LINE: u64 = 256 << 20;

/// Copy so many bytes of the base, pass over so many, then take so many from the stream.
type Piece = (u64, u64, u64);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Item {
    LeanwarcRemainder {
        version: u32,
    },
    /// The original of a body that the archive holds with cuts or pins.
    Original {
        body: Blob,
        base: Blob,
        pieces: Vec<Piece>,
    },
    /// A body as it was sent, in chunks.
    Framed {
        body: Blob,
        base: Blob,
        pieces: Vec<Piece>,
    },
    /// A body that follows whole.
    Whole(Blob),
    /// The next record. So many bytes of heads follow.
    Record {
        heads: u64,
        body: Blob,
    },
    /// The next record is in the archive as it was, under this ID.
    Same(String),
    /// The digest of all records' heads and bodies, chained.
    End(Digest),
}

impl Item {
    /// How many raw bytes follow its line.
    fn raw_len(&self) -> u64 {
        match self {
            Self::Original { pieces, .. } | Self::Framed { pieces, .. } => {
                pieces.iter().fold(0, |sum, piece| sum.saturating_add(piece.2))
            }
            Self::Whole(body) => body.len,
            Self::Record { heads, .. } => *heads,
            _ => 0,
        }
    }
}

/// A record as its exact bytes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Exact {
    pub heads: Vec<u8>,
    pub body: Blob,
}

impl Exact {
    fn of(record: &Record, store: &Store) -> io::Result<Self> {
        Ok(match &record.as_read {
            Some(read) => Self { heads: read.heads.clone(), body: read.body },
            None => Self { heads: serialized_heads(record, store)?, body: record.payload },
        })
    }

    fn chained(&self, before: Digest) -> Digest {
        Digest::of(&[before.hex().as_bytes(), &self.heads, self.body.digest.hex().as_bytes()].concat())
    }
}

fn places_by_id(records: &Records) -> HashMap<u64, usize> {
    records.iter().enumerate().map(|(at, record)| (fingerprint(record.id()), at)).collect()
}

struct Writer<'a> {
    out: zstd::Encoder<'static, BufWriter<File>>,
    store: &'a Store,
    /// The bodies that a reader has by now.
    known: HashSet<Blob>,
}

impl Writer<'_> {
    fn item(&mut self, item: &Item) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, item)?;
        self.out.write_all(b"\n")
    }

    /// Writes the bytes of `body` that `pieces` take from the stream.
    fn literals(&mut self, body: Blob, pieces: &[Piece]) -> io::Result<()> {
        let mut source = self.store.open(body)?;
        for &(copy, _, literal) in pieces {
            source.seek_relative(copy as i64)?;
            io::copy(&mut source.by_ref().take(literal), &mut self.out)?;
        }
        self.known.insert(body);
        Ok(())
    }

    fn original(&mut self, base: Blob, patch: &Patch) -> io::Result<()> {
        let cuts = self.store.unshelve(patch.cuts);
        let ranges = cuts.iter().map(|cut| (cut.span.start.0.into()..cut.span.end.0.into(), cut.stub.len() as u64));
        let pieces = pieces(ranges, patch.original);
        self.item(&Item::Original { body: patch.original, base, pieces: pieces.clone() })?;
        self.literals(patch.original, &pieces)
    }

    /// A body in gzip or Brotli cannot be made again from its payload, so it is kept whole.
    fn body(&mut self, body: Blob, payload: Blob) -> io::Result<()> {
        let framing =
            if body != payload && self.known.contains(&payload) { chunk_framing(body, self.store)? } else { None };
        let is_only_framed = |framing: &Vec<std::ops::Range<u64>>| {
            framing.iter().map(|range| range.end - range.start).sum::<u64>() + payload.len == body.len
        };
        if let Some(framing) = framing.filter(is_only_framed) {
            let pieces = pieces(framing.into_iter().map(|range| (range, 0)), body);
            if self.copies(body, &pieces)? == payload {
                self.item(&Item::Framed { body, base: payload, pieces: pieces.clone() })?;
                return self.literals(body, &pieces);
            }
        }
        self.item(&Item::Whole(body))?;
        self.literals(body, &[(0, 0, body.len)])
    }

    /// The bytes of `body` that `pieces` would copy from a base.
    fn copies(&self, body: Blob, pieces: &[Piece]) -> io::Result<Blob> {
        let (mut source, mut out) = (self.store.open(body)?, self.store.writer());
        for &(copy, _, literal) in pieces {
            io::copy(&mut source.by_ref().take(copy), &mut out)?;
            source.seek_relative(literal as i64)?;
        }
        out.finish()
    }
}

/// The pieces of `body`, given the ranges of it that its base lacks, and what that has in their place.
fn pieces(ranges: impl Iterator<Item = (std::ops::Range<u64>, u64)>, body: Blob) -> Vec<Piece> {
    let mut at = 0;
    let all = ranges.chain([(body.len..body.len, 0)]);
    all.map(|(range, in_base)| (range.start - std::mem::replace(&mut at, range.end), in_base, range.end - range.start))
        .collect()
}

/// Writes what the archive lacks of `originals`, and gives the file's size.
pub(crate) fn write_remainder(
    file: File,
    originals: &Records,
    finished: &Rewritten,
    written: &Records,
) -> io::Result<u64> {
    let store = originals.store();
    let mut out = zstd::Encoder::new(BufWriter::new(file), LEVEL)?;
    out.include_checksum(true)?;
    out.long_distance_matching(true)?;
    out.window_log(WINDOW_LOG)?;
    let mut writer = Writer {
        out,
        store,
        known: finished.records.iter().map(|record| record.payload).chain([Blob::of(b"")]).collect(),
    };
    writer.item(&Item::LeanwarcRemainder { version: VERSION })?;
    let mut patches: Vec<_> = finished.patches.iter().collect();
    patches.sort_by_key(|(base, _)| **base);
    for (base, patch) in patches {
        writer.original(*base, patch)?;
    }
    let by_id = places_by_id(written);
    let mut chain = Digest::of(b"");
    for record in originals.iter() {
        let exact = Exact::of(&record, store)?;
        chain = exact.chained(chain);
        if record.as_read.is_none() && by_id.get(&fingerprint(record.id())).is_some_and(|at| written.get(*at) == record)
        {
            writer.item(&Item::Same(record.id().into()))?;
            continue;
        }
        if !writer.known.contains(&exact.body) {
            writer.body(exact.body, record.payload)?;
        }
        writer.item(&Item::Record { heads: exact.heads.len() as u64, body: exact.body })?;
        writer.out.write_all(&exact.heads)?;
    }
    writer.item(&Item::End(chain))?;
    let mut file = writer.out.finish()?.into_inner()?;
    file.sync_all()?;
    file.stream_position()
}

fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let mut source = BufReader::new(zstd::Decoder::new(File::open(path)?)?);
    check_version(&mut source).map(|()| source)
}

fn check_version(source: &mut impl BufRead) -> io::Result<()> {
    match next_item(source) {
        Ok(Item::LeanwarcRemainder { version: VERSION }) => Ok(()),
        Ok(Item::LeanwarcRemainder { version }) => {
            Err(io::Error::other(format!("its format {version} needs a later leanwarc")))
        }
        _ => Err(io::Error::other("it is not a remainder")),
    }
}

/// For each altered body, the one that has its pins but not its cuts. `stage` puts a body of the
/// archive into `store`.
pub(crate) fn read_unpruned(
    path: &Path,
    store: &Store,
    stage: impl Fn(Blob) -> io::Result<()>,
) -> io::Result<HashMap<Blob, Blob>> {
    let (mut source, mut bodies) = (open(path)?, HashMap::new());
    while !source.fill_buf()?.is_empty() {
        let item = next_item(&mut source)?;
        let Item::Original { body, base, pieces } = item else {
            io::copy(&mut source.by_ref().take(item.raw_len()), &mut io::sink())?;
            continue;
        };
        stage(base)?;
        rebuild(body, base, &pieces, &mut source, store)?;
        let mut whole = store.get(body)?;
        // Pins are the one change that takes nothing away.
        if let Some(place) = pieces.iter().position(|&(_, in_base, literal)| in_base > 0 && literal == 0) {
            let (before, (copy, len, _)) = (&pieces[..place], pieces[place]);
            let offset = |part: fn(&Piece) -> u64| {
                before.iter().fold(copy, |sum, piece| sum.saturating_add(piece.0).saturating_add(part(piece))) as usize
            };
            let (in_base, at) = (offset(|piece| piece.1), offset(|piece| piece.2));
            let altered = store.get(base)?;
            let pins = altered.get(in_base..in_base.saturating_add(len as usize)).filter(|_| at <= whole.len());
            if let Some(pins) = pins {
                whole.splice(at..at, pins.iter().copied());
            }
        }
        bodies.insert(base, store.put(&whole)?);
    }
    Ok(bodies)
}

/// Gives `take` the original records, with their bodies in the store. It reads a remainder against the `archive`
/// that it was written with, and checks every digest.
pub(crate) fn read_remainder(path: &Path, archive: &Records, mut take: impl FnMut(Exact)) -> io::Result<()> {
    let (mut source, store, by_id) = (open(path)?, archive.store(), places_by_id(archive));
    let mut chain = Digest::of(b"");
    loop {
        let exact = match next_item(&mut source)? {
            Item::Original { body, base, pieces } | Item::Framed { body, base, pieces } => {
                rebuild(body, base, &pieces, &mut source, store)?;
                continue;
            }
            Item::Whole(body) => {
                rebuild(body, Blob::of(b""), &[(0, 0, body.len)], &mut source, store)?;
                continue;
            }
            Item::Record { heads: len, body } => {
                let mut heads = Vec::new();
                source.by_ref().take(len).read_to_end(&mut heads)?;
                Exact { heads, body: in_store(body, store)? }
            }
            Item::Same(id) => {
                let at = by_id
                    .get(&fingerprint(&id))
                    .ok_or_else(|| io::Error::other(format!("the archive lacks record {id}")))?;
                Exact::of(&archive.get(*at), store)?
            }
            Item::End(digest) if digest == chain && source.fill_buf()?.is_empty() => return Ok(()),
            Item::End(digest) if digest == chain => {
                check_version(&mut source)?;
                chain = Digest::of(b"");
                continue;
            }
            Item::End(_) | Item::LeanwarcRemainder { .. } => {
                return Err(io::Error::other("the records do not have the digest that it states"));
            }
        };
        chain = exact.chained(chain);
        take(exact);
    }
}

fn next_item(source: &mut impl BufRead) -> io::Result<Item> {
    let mut line = Vec::new();
    source.take(MAX_LINE).read_until(b'\n', &mut line)?;
    serde_json::from_slice(&line).map_err(|_| io::Error::other("it is cut short or damaged"))
}

fn in_store(body: Blob, store: &Store) -> io::Result<Blob> {
    if store.contains(body) {
        Ok(body)
    } else {
        Err(io::Error::other(format!("the archive lacks the body {}", body.digest)))
    }
}

fn rebuild(body: Blob, base: Blob, pieces: &[Piece], literals: &mut impl Read, store: &Store) -> io::Result<()> {
    let (mut base, mut out) = (store.open(in_store(base, store)?)?, store.writer());
    for &(copy, skip, literal) in pieces {
        io::copy(&mut base.by_ref().take(copy), &mut out)?;
        io::copy(&mut base.by_ref().take(skip), &mut io::sink())?;
        io::copy(&mut literals.take(literal), &mut out)?;
    }
    if out.finish()? == body {
        Ok(())
    } else {
        Err(io::Error::other(format!("the body {} does not come out with that digest", body.digest)))
    }
}
