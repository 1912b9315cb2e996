//! The lines of a remainder. `docs/format.md` describes them.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::RemainderFault;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::warc::record::{AsRead, Record};
use crate::warc::serializing::serialized_heads;

pub(crate) const REMAINDER_VERSION: u64 = 2;
const MAX_LINE: u64 = 256 << 20;

/// Copy so many bytes of the base, pass over so many, then take so many from the stream.
pub(crate) type Piece = (u64, u64, u64);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Item {
    LeanwarcRemainder {
        version: u64,
    },
    /// Further items, in `len` bytes that are [compressed against](super::bundle) the `bases`.
    Bundle {
        bases: Vec<Blob>,
        len: u64,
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
    /// A body as it was sent, in gzip. So many bytes follow of its header, of the corrections that
    /// give its deflate stream, and of what came after that.
    Deflated {
        body: Blob,
        base: Blob,
        parts: [u64; 3],
    },
    /// A body that follows whole.
    Whole(Blob),
    /// The next record. So many bytes of heads follow.
    Record {
        heads: u64,
        body: Blob,
    },
    /// The next record is in the archive as it was, under this ID or this key of its heads.
    Same(String),
    /// The next record is as it was, and follows the one that the archive has given last.
    Next,
    /// The next record differs in its heads from the archive's record with the [key] `like`, or
    /// else from the one that follows the last. It has the body of that, unless it names another.
    ///
    /// [key]: crate::warc::seal::key_of
    Changed {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        like: Option<String>,
        pieces: Vec<Piece>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        body: Option<Blob>,
    },
    /// A step in making an input file again.
    File(FileStep),
    /// This input was a signed package, and the remainder has only its records.
    Signed(String),
    /// The digest of all records' heads and bodies, chained.
    End(Digest),
}

/// A file is made in layers: its plain contents first, and then each compression around them. Each
/// step adds to the present layer. Records are counted from 0.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FileStep {
    /// So many bytes follow.
    Bytes(u64),
    /// The heads and the body of a record.
    Record(usize),
    /// The body of a record.
    Body(usize),
    /// The same in Base64.
    Base64(usize),
    /// The same as the inside of a JSON string, which spells these characters so.
    Text(usize, BTreeMap<char, String>),
    /// The layer is complete, and has this digest. The steps below take their bytes from it.
    Layer(Digest),
    /// So many bytes as they are.
    Copy(u64),
    /// So many bytes as a gzip member. Its header and its corrections follow, with these lengths.
    Member(u64, [u64; 2]),
    /// So many bytes as a bare deflate stream. So many bytes of corrections follow.
    Deflate(u64, u64),
    /// So many bytes as a gzip member, which cannot be made as it was.
    Gzip(u64),
    /// The same for a zstd frame.
    Zstd(u64),
    /// The file is complete. The input had this name and this digest.
    Done(String, Digest),
}

impl Item {
    /// How many raw bytes follow its line.
    pub fn raw_len(&self) -> u64 {
        let sum = |lens: &[u64]| lens.iter().copied().fold(0, u64::saturating_add);
        match self {
            Self::Original { pieces, .. }
            | Self::Framed { pieces, .. }
            | Self::Changed { pieces, .. } => pieces
                .iter()
                .fold(0, |sum, piece| sum.saturating_add(piece.2)),
            Self::Deflated { parts, .. } => sum(parts),
            Self::File(FileStep::Member(_, parts)) => sum(parts),
            Self::Whole(body) => body.len,
            Self::Bundle { len, .. }
            | Self::Record { heads: len, .. }
            | Self::File(FileStep::Bytes(len) | FileStep::Deflate(_, len)) => *len,
            _ => 0,
        }
    }

    /// Writes its line, and then each of `raw`.
    pub fn write(&self, raw: &[&[u8]], out: &mut impl Write) -> io::Result<()> {
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        out.write_all(&line)?;
        raw.iter().try_for_each(|bytes| out.write_all(bytes))
    }

    pub fn read(source: &mut impl BufRead) -> io::Result<Self> {
        let mut line = Vec::new();
        source.take(MAX_LINE).read_until(b'\n', &mut line)?;
        serde_json::from_slice(&line).map_err(|_| damaged("a line cannot be read"))
    }
}

pub(crate) fn damaged(cause: impl ToString) -> io::Error {
    RemainderFault::Damaged(cause.to_string()).into()
}

/// A decoder of a remainder's bytes, whose errors are that remainder's damage.
pub(crate) struct Decoding<R>(pub R);

impl<R: Read> Read for Decoding<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).map_err(damaged)
    }
}

/// The next `len` bytes, which may be no more than a line may have.
pub(crate) fn read_bytes(source: &mut impl Read, len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(len.min(MAX_LINE)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == len {
        Ok(bytes)
    } else {
        Err(damaged("an item lacks some of its bytes"))
    }
}

/// The pieces of `len` bytes, given each range of them that their base lacks, with the length of
/// what the base has there.
pub(crate) fn pieces_of(
    len: u64,
    ranges: impl IntoIterator<Item = (Range<u64>, u64)>,
) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut at = 0;
    for (range, len_in_base) in ranges.into_iter().chain([(len..len, 0)]) {
        pieces.push((range.start - at, len_in_base, range.end - range.start));
        at = range.end;
    }
    pieces
}

/// Writes the bytes of `body` that `pieces` take from the stream.
pub(crate) fn write_literals(
    mut body: impl Read,
    pieces: &[Piece],
    out: &mut impl Write,
) -> io::Result<()> {
    for &(copy, _, literal) in pieces {
        io::copy(&mut body.by_ref().take(copy), &mut io::sink())?;
        io::copy(&mut body.by_ref().take(literal), out)?;
    }
    Ok(())
}

/// Writes what `pieces` make of `base` and `literals`.
pub(crate) fn join_pieces(
    mut base: impl Read,
    pieces: &[Piece],
    literals: &mut impl Read,
    out: &mut impl Write,
) -> io::Result<()> {
    for &(copy, skip, literal) in pieces {
        io::copy(&mut base.by_ref().take(copy), out)?;
        io::copy(&mut base.by_ref().take(skip), &mut io::sink())?;
        io::copy(&mut literals.take(literal), out)?;
    }
    Ok(())
}

/// A record's exact bytes: as its input held them, or else as we would write them.
pub(crate) fn exact_bytes(record: &Record, store: &Store) -> io::Result<AsRead> {
    match &record.as_read {
        Some(exact) => Ok(exact.clone()),
        None => Ok(AsRead {
            heads: serialized_heads(record, store)?,
            body: record.payload,
        }),
    }
}

/// The digest of all records up to and with `exact`, given that of those `before` it.
pub(crate) fn chained(before: Digest, exact: &AsRead) -> Digest {
    Digest::of(
        &[
            before.hex().as_bytes(),
            &exact.heads,
            exact.body.digest.hex().as_bytes(),
        ]
        .concat(),
    )
}
