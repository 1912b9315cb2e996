//! How each record of a WARC is compressed: as a gzip member, or as a zstd frame by the IIPC's
//! proposal for `.warc.zst`.

use std::io::{self, Read, Take, Write};

use flate2::write::GzEncoder;
use zstd::dict::EncoderDictionary;

use crate::files::dictionary::DICTIONARY_MAGIC;
use crate::files::limits::MAX_RATIO;
use crate::warc::record::Record;
use crate::warc::records::Records;
use crate::warc::serializing::{Counting, record_bytes};

/// Starts a zstd frame that readers pass over.
const PADDING_MAGIC: [u8; 4] = 0x184D_2A50_u32.to_le_bytes();
/// A stored block of no bytes, which may stand at any byte boundary of a deflate stream.
const EMPTY_DEFLATE_BLOCK: &[u8] = b"\0\0\0\xff\xff";
/// The IDs and digests in a record's head do not shrink, and they keep a shorter record within the
/// limit.
const MIN_PADDED_LEN: u64 = 32 << 10;

/// An archive is written once and kept for decades, so the slowest level whose window is within the
/// limit pays.
const THOROUGH: i32 = 19;
/// For media, which are compressed already, and for a body that would take minutes.
const QUICK: i32 = 3;
const MAX_THOROUGH_LEN: u64 = 64 << 20;

/// The dictionary learns from the start of a record: its heads, and what the pages of a site begin
/// with.
const SAMPLE_LEN: u64 = 32 << 10;
const MAX_SAMPLES: usize = 4000;
/// Each file has a copy, so it may be only a small part of what it serves.
const SAMPLE_BYTES_A_BYTE: usize = 25;
const DICTIONARY_LENS: std::ops::RangeInclusive<usize> = 1 << 10..=1 << 20;

/// The formats of compression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Codec {
    /// What every tool reads.
    #[default]
    Gzip,
    /// Smaller, and for cold storage: no common replay tool reads it.
    Zstd,
}

impl Codec {
    /// Its name.
    pub fn name(self) -> &'static str {
        if self == Self::Gzip { "gzip" } else { "zstd" }
    }

    /// What the names of its files end in.
    pub fn extension(self) -> &'static str {
        if self == Self::Gzip {
            ".warc.gz"
        } else {
            ".warc.zst"
        }
    }
}

/// A codec with all that it needs to compress. By default it is gzip.
#[derive(Default)]
pub struct Compression(Option<Zstd>);

struct Zstd {
    /// What a file starts with. It is empty if there is no dictionary.
    preamble: Vec<u8>,
    thorough: EncoderDictionary<'static>,
    quick: EncoderDictionary<'static>,
}

fn is_media(record: &Record) -> bool {
    let stated = record.content_type().to_ascii_lowercase();
    let kinds = [
        "image/jp",
        "image/png",
        "image/gif",
        "image/webp",
        "image/avif",
        "video/",
        "audio/",
        "woff",
        "zip",
    ];
    kinds.iter().any(|kind| stated.contains(kind))
}

impl Compression {
    /// For zstd, this trains a dictionary on `records`, unless they are too few to learn from.
    pub fn new(codec: Codec, records: &Records) -> io::Result<Self> {
        if codec == Codec::Gzip {
            return Ok(Self::default());
        }
        // An odd stride takes requests and responses alike.
        let sampled = (0..records.len())
            .step_by((records.len() / MAX_SAMPLES) | 1)
            .map(|at| {
                let record = &records.read(at)?;
                let store = records.store();
                let bytes = record_bytes(record, store)?;
                let len = bytes.limit();
                let mut sample = Vec::new();
                let wanted = if is_media(record) {
                    len - record.stored_body().len
                } else {
                    len
                };
                bytes
                    .take(wanted.min(SAMPLE_LEN))
                    .read_to_end(&mut sample)
                    .map(|_| sample)
            });
        let samples = sampled.collect::<io::Result<Vec<_>>>()?;
        let len = (samples.iter().map(Vec::len).sum::<usize>() / SAMPLE_BYTES_A_BYTE)
            .min(*DICTIONARY_LENS.end());
        let trained = DICTIONARY_LENS
            .contains(&len)
            .then(|| zstd::dict::from_samples(&samples, len).ok());
        let dictionary = trained.flatten().unwrap_or_default();
        let mut preamble = Vec::new();
        if !dictionary.is_empty() {
            let mut packed = Vec::new();
            frame(
                zstd::Encoder::new(&mut packed, THOROUGH)?,
                dictionary.len() as u64,
                &dictionary[..],
            )?;
            preamble = [
                &DICTIONARY_MAGIC[..],
                &(packed.len() as u32).to_le_bytes(),
                &packed,
            ]
            .concat();
        }
        Ok(Self::zstd(preamble, &dictionary))
    }

    /// Zstd without a dictionary.
    pub(crate) fn plain_zstd() -> Self {
        Self::zstd(Vec::new(), &[])
    }

    fn zstd(preamble: Vec<u8>, dictionary: &[u8]) -> Self {
        let [thorough, quick] =
            [THOROUGH, QUICK].map(|level| EncoderDictionary::copy(dictionary, level));
        Self(Some(Zstd {
            preamble,
            thorough,
            quick,
        }))
    }

    /// Its format.
    pub fn codec(&self) -> Codec {
        if self.0.is_some() {
            Codec::Zstd
        } else {
            Codec::Gzip
        }
    }

    pub(crate) fn preamble(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |zstd| &zstd.preamble)
    }

    /// Compresses the bytes of `source`, up to its limit, on their own. `record` is what they are
    /// of, if that is known.
    pub(crate) fn pack(
        &self,
        record: Option<&Record>,
        mut source: Take<impl Read>,
        out: impl Write,
    ) -> io::Result<()> {
        let len = source.limit();
        let mut out = Counting { inner: out, len: 0 };
        let Some(zstd) = &self.0 else {
            let mut member = GzEncoder::new(out, flate2::Compression::best());
            io::copy(&mut source, &mut member)?;
            if shortfall(len, member.get_ref().len) > 0 {
                member.flush()?;
                let blocks =
                    shortfall(len, member.get_ref().len).div_ceil(EMPTY_DEFLATE_BLOCK.len() as u64);
                (0..blocks).try_for_each(|_| member.get_mut().write_all(EMPTY_DEFLATE_BLOCK))?;
            }
            return member.finish().map(drop);
        };
        let is_quick = len > MAX_THOROUGH_LEN || record.is_some_and(is_media);
        let encoder = match (zstd.preamble.is_empty(), is_quick) {
            (true, _) => zstd::Encoder::new(&mut out, if is_quick { QUICK } else { THOROUGH }),
            (false, true) => zstd::Encoder::with_prepared_dictionary(&mut out, &zstd.quick),
            (false, false) => zstd::Encoder::with_prepared_dictionary(&mut out, &zstd.thorough),
        };
        frame(encoder?, len, source)?;
        let padding = u32::try_from(shortfall(len, out.len)).unwrap_or(u32::MAX);
        if padding > 0 {
            out.write_all(&[PADDING_MAGIC, padding.to_le_bytes()].concat())?;
            io::copy(&mut io::repeat(0).take(padding.into()), &mut out)?;
        }
        Ok(())
    }
}

/// How many bytes of padding a record of `len` bytes needs, when it has shrunk to `packed`.
///
/// We refuse a file that unpacks to more than [`MAX_RATIO`] times its size, and a disk image of
/// zeros shrinks a thousand times. With the padding, we can read whatever we write.
pub(crate) fn shortfall(len: u64, packed: u64) -> u64 {
    const OVERHEAD: u64 = 64;
    if len < MIN_PADDED_LEN {
        0
    } else {
        (len / MAX_RATIO + OVERHEAD).saturating_sub(packed)
    }
}

/// The proposal wants each frame to state its size and its checksum.
fn frame(
    mut encoder: zstd::Encoder<'_, impl Write>,
    len: u64,
    mut source: impl Read,
) -> io::Result<()> {
    encoder.include_checksum(true)?;
    encoder.set_pledged_src_size(Some(len))?;
    io::copy(&mut source, &mut encoder)?;
    encoder.finish().map(drop)
}
