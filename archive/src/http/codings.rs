//! Undoes one content coding, as leniently as Chromium does.

use std::io::{self, BufRead, Read};

use brotli_decompressor::Decompressor;
use flate2::CrcReader;
use flate2::bufread::{DeflateDecoder, GzDecoder};

use crate::files::dictionary::FRAME_MAGIC;
use crate::store::blob::Blob;
use crate::store::bodies::{BlobWriter, Store};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// A gzip member ends with a checksum and a length.
const GZIP_TRAILER_LEN: u64 = 8;
const ZLIB_HEADER_LEN: usize = 2;

const UNDONE: [&str; 5] = ["gzip", "x-gzip", "deflate", "br", "zstd"];
const NOT_UNDONE: [&str; 6] = ["aes128gcm", "compress", "x-compress", "dcb", "dcz", "sdch"];

/// Whether `name` is a coding that hides a body's content. Servers also send such words as `UTF-8`
/// and `aws-chunked`, and a browser then takes the body as it is.
pub(crate) fn is_known(name: &str) -> bool {
    UNDONE
        .iter()
        .chain(&NOT_UNDONE)
        .any(|known| name.eq_ignore_ascii_case(known))
}

/// What to make of a stream whose checksum is wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checksums {
    /// As in Chromium. What has just come from a server is what that meant to send.
    Ignored,
    /// A stored body may have decayed, and decoding it would hide that.
    Checked,
}

/// What came of undoing a coding.
pub(crate) enum Undone {
    /// The body never had the coding, or a recorder has undone it.
    Already,
    Whole(Blob),
    /// The coded stream ends early. This is what it gives, unless that is next to nothing.
    Cut(Option<Blob>),
    /// The coding is unknown, the stream is corrupt, or it gives too much.
    Failed,
}

/// Notes whether its reader has asked for more than there is, which tells a cut stream from a
/// corrupt one.
struct Watched<R> {
    source: R,
    is_exhausted: bool,
}

impl<R: BufRead> BufRead for Watched<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let bytes = self.source.fill_buf()?;
        self.is_exhausted |= bytes.is_empty();
        Ok(bytes)
    }

    fn consume(&mut self, count: usize) {
        self.source.consume(count);
    }
}

impl<R: BufRead> Read for Watched<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?
            .read(out)
            .inspect(|count| self.consume(*count))
    }
}

/// Takes a decoder's output, until there is more than `most` bytes of it.
struct Sink<'a> {
    out: BlobWriter<'a>,
    most: u64,
}

impl Sink<'_> {
    /// False if the decoder fails.
    fn take(&mut self, decoder: impl Read) -> io::Result<bool> {
        let room = self
            .most
            .saturating_add(1)
            .saturating_sub(self.out.written());
        Ok(self.out.fill(decoder.take(room))?.is_ok())
    }

    /// Takes each member, and passes over any other bytes after one.
    fn take_gzip(&mut self, source: &mut impl BufRead, checksums: Checksums) -> io::Result<bool> {
        let mut is_first = true;
        while self.out.written() <= self.most {
            if GzDecoder::new(&mut *source).header().is_none() {
                return Ok(!is_first);
            }
            let mut data = CrcReader::new(DeflateDecoder::new(&mut *source));
            if !self.take(&mut data)? {
                return Ok(false);
            }
            let checksum = data.crc().sum().to_le_bytes();
            let mut trailer = Vec::new();
            source
                .by_ref()
                .take(GZIP_TRAILER_LEN)
                .read_to_end(&mut trailer)?;
            if checksums == Checksums::Checked
                && trailer
                    .first_chunk()
                    .is_some_and(|stated| *stated != checksum)
            {
                return Ok(false);
            }
            is_first = false;
        }
        Ok(true)
    }
}

/// Undoes `coding`, and adds the bytes that the decoder gave to `work`, whether or not they were of
/// use.
pub(crate) fn undo(
    coding: &str,
    coded: Blob,
    most: u64,
    checksums: Checksums,
    work: &mut u64,
    store: &Store,
) -> io::Result<Undone> {
    if !UNDONE.contains(&coding) {
        return Ok(Undone::Failed);
    }
    let mut source = Watched {
        source: store.reader(coded)?,
        is_exhausted: false,
    };
    let start = source.fill_buf()?;
    let is_text = start
        .utf8_chunks()
        .all(|chunk| chunk.invalid().is_empty() || chunk.valid().len() > 64)
        && !start.iter().take(64).any(|&byte| byte < 9);
    let is_zlib =
        matches!(start, [a, b, ..] if a & 0x0f == 8 && u16::from_be_bytes([*a, *b]) % 31 == 0);
    let is_gzip = start.starts_with(GZIP_MAGIC);
    let is_zstd = coding == "zstd" && start.starts_with(&FRAME_MAGIC);
    // Brotli and raw deflate have no signature; they show themselves only by decoding.
    let has_signature = is_gzip || is_zstd;
    if coded.len == 0 || !(has_signature || matches!(coding, "deflate" | "br")) {
        return Ok(Undone::Already);
    }
    if most == 0 {
        return Ok(Undone::Failed);
    }

    let mut sink = Sink {
        out: store.writer(),
        most,
    };
    let has_ended = if is_gzip {
        sink.take_gzip(&mut source, checksums)?
    } else if is_zstd {
        sink.take(zstd::Decoder::with_buffer(&mut source)?)?
    } else if coding == "br" {
        sink.take(Decompressor::new(&mut source, 1 << 15))?
    } else {
        source.consume(if is_zlib { ZLIB_HEADER_LEN } else { 0 });
        sink.take(DeflateDecoder::new(&mut source))?
    };
    let len = sink.out.written();
    *work += len;
    Ok(match has_ended {
        _ if len > most => Undone::Failed,
        // Some text happens to begin like an empty Brotli stream.
        true if len == 0 && !has_signature && coded.len > 16 => Undone::Already,
        true => Undone::Whole(sink.out.finish()?),
        false if !has_signature && (is_text || (len == 0 && !source.is_exhausted)) => {
            Undone::Already
        }
        // A decoder gives nothing of a block that is not whole, so the coded bytes may hold more.
        false if source.is_exhausted && len < coded.len / 2 => Undone::Cut(None),
        false if source.is_exhausted => Undone::Cut(Some(sink.out.finish()?)),
        false => Undone::Failed,
    })
}
