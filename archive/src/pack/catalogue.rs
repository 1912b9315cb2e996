//! What a pack holds, and where. Its index is a second copy of this.

use std::io::{self, BufReader, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::limits::MAX_RATIO;
use crate::pack::blocks::{MAX_BLOCK, frame};
use crate::pack::pages::PAGE_DATA;
use crate::store::blob::Blob;
use crate::store::digest::Digest;

pub(crate) const VERSION: u64 = 1;
/// What the data of a pack starts with.
pub(crate) const MAGIC: &[u8] = b"leanwarc-pack 1\n";
/// The codecs whose output only these versions are known to read.
pub(crate) const CODECS: &str = "preflate-rs 0.7.6, lepton_jpeg 0.5.8, reed-solomon-simd 3.1.0";
/// The heads of so many records share a body.
pub(crate) const HEADS_A_BODY: usize = 500;

/// Names a body: its pack, and its number there. The pack is 0 for the one that names it, and else
/// counts from 1 in that one's list of `packs`.
pub(crate) type BodyRef = (u32, u32);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Catalogue {
    pub version: u64,
    pub codecs: String,
    pub packs: Vec<String>,
    pub blocks: Vec<Block>,
    pub bodies: Vec<Body>,
    pub files: Vec<FileEntry>,
}

/// Bytes that are compressed together.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Block {
    /// Where it lies in the pack's data, and how long it is there.
    pub at: u64,
    pub len: u64,
    /// How long it is when unpacked.
    pub size: u64,
    /// The bodies that it is compressed against.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bases: Vec<BodyRef>,
    /// So many bytes at its start say how the names in those are changed first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renames: u64,
}

/// How a body is made of the bytes that are stored for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Form {
    #[default]
    Plain,
    Jpeg,
    Png,
    /// They put the chunks or the gzip back on this other body.
    Sent(BodyRef),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub digest: Digest,
    pub size: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub form: Form,
    /// Its stored bytes begin at `start` in this block, and may run on through the next ones.
    pub block: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: u64,
    /// How many they are, unless that is its size.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stored: Option<u64>,
    /// What a writer finds it by as a base. A reader has no use for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sketch: Box<[u32]>,
}

impl Body {
    pub fn blob(&self) -> Blob {
        Blob {
            digest: self.digest,
            len: self.size,
        }
    }

    pub fn stored_len(&self) -> u64 {
        self.stored.unwrap_or(self.size)
    }
}

/// A file that has been packed.
#[derive(Serialize, Deserialize)]
pub(crate) struct FileEntry {
    pub name: String,
    pub digest: Digest,
    pub size: u64,
    /// For an archive, the body with the steps that make it of its records. For another file, the
    /// body that it is, unless it is empty.
    pub body: Option<BodyRef>,
    /// The bodies with the heads of its records. A file that is no archive has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heads: Vec<BodyRef>,
    /// Where its listing lies after the catalogue, and how long that is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub listing: (u64, u64),
    /// Whether its records are those of other files of its run, as those of a run's WACZ are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_copy: bool,
}

/// A record: its URL, its offset in its WARC if that is known, and its body unless that is empty.
pub(crate) type ListedRecord = (String, Option<u64>, Option<BodyRef>);

/// The records of one file.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub records: Vec<ListedRecord>,
    /// For a package, the name of each WARC in it with the number of its first record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: Vec<(String, usize)>,
    /// The URL, the date and the title of each page that the file or its run lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pages: Vec<(String, Option<jiff::Timestamp>, Option<String>)>,
}

/// The last bytes of a pack's data, and of its index.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Trailer {
    /// Where the catalogue starts in the pack's data.
    pub start: u64,
    pub catalogue_len: u64,
    /// The length of the listings, which follow it.
    pub listings_len: u64,
}

impl Trailer {
    pub const LEN: u64 = 24;

    pub fn to_bytes(self) -> Vec<u8> {
        [self.start, self.catalogue_len, self.listings_len]
            .map(u64::to_le_bytes)
            .concat()
    }

    /// `None` if its numbers are larger than any file.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (&[start, catalogue_len, listings_len], []) = bytes.as_chunks() else {
            return None;
        };
        let [start, catalogue_len, listings_len] =
            [start, catalogue_len, listings_len].map(u64::from_le_bytes);
        (start | catalogue_len | listings_len < 1 << 50).then_some(Self {
            start,
            catalogue_len,
            listings_len,
        })
    }

    pub fn index_len(self) -> u64 {
        self.catalogue_len + self.listings_len + Self::LEN
    }

    /// How many pages of data its pack has.
    pub fn page_count(self) -> u64 {
        (self.start + self.index_len()).div_ceil(PAGE_DATA)
    }
}

/// A value as JSON in one zstd frame.
pub(crate) fn packed_json(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let json = serde_json::to_vec(value)?;
    frame(&json, &[], if json.len() < 4 << 20 { 19 } else { 9 })
}

pub(crate) fn unpacked_json<T: DeserializeOwned>(frame: &[u8]) -> io::Result<T> {
    let most = frame.len() as u64 * MAX_RATIO + MAX_BLOCK;
    Ok(serde_json::from_reader(BufReader::new(
        zstd::Decoder::with_buffer(frame)?.take(most),
    ))?)
}

impl Catalogue {
    /// Says what is absurd in it, if anything. Its blocks have to end by `data_end`, and no body may be
    /// larger than `most`.
    pub fn absurdity(&self, data_end: u64, most: u64) -> Option<&'static str> {
        let is_sound_block = |block: &Block| {
            block.size <= MAX_BLOCK
                && block.renames <= block.len
                && block.len <= 2 * MAX_BLOCK
                && block.at <= data_end.saturating_sub(block.len)
        };
        let is_sound_body = |body: &Body| {
            let most = if body.form == Form::Plain || matches!(body.form, Form::Sent(_)) {
                most
            } else {
                MAX_BLOCK
            };
            let block = self.blocks.get(body.block as usize);
            body.size <= most
                && body.stored_len() <= most
                && block.is_some_and(|block| body.start <= block.size)
        };
        if !self.blocks.iter().all(is_sound_block) {
            Some("a block is larger than the limit, or lies beyond the end")
        } else if !self.bodies.iter().all(is_sound_body) {
            Some(
                "a body lies in no block, or is larger than the limit (LEANWARC_MAX_UNPACKED raises that)",
            )
        } else {
            None
        }
    }
}
