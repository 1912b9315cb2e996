//! The lines of a remainder. `docs/format.md` describes them.

use std::io;

use serde::{Deserialize, Serialize};

use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::warc::record::{AsRead, Record};
use crate::warc::serializing::serialized_heads;

pub(crate) const REMAINDER_VERSION: u64 = 1;

/// Copy so many bytes of the base, pass over so many, then take so many from the stream.
pub(crate) type Piece = (u64, u64, u64);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Item {
    LeanwarcRemainder {
        version: u64,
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
    pub fn raw_len(&self) -> u64 {
        match self {
            Self::Original { pieces, .. } | Self::Framed { pieces, .. } => pieces
                .iter()
                .fold(0, |sum, piece| sum.saturating_add(piece.2)),
            Self::Whole(body) => body.len,
            Self::Record { heads, .. } => *heads,
            _ => 0,
        }
    }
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
