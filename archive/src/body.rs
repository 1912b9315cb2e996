//! Turns an HTTP body as it was sent into its payload: no chunk framing and no content coding.
//!
//! Replay tools cannot be trusted with Brotli or zstd, and one payload must have one digest however
//! it was sent. Headers often misstate a body, so the bytes have the last word.

use std::io::{self, BufRead, Read, Seek};
use std::ops::Range;

use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

use crate::limits::MAX_RATIO;
use crate::{Blob, Head, Store};

/// A body may decode to this much, beyond [`MAX_RATIO`] times its size.
const FREE_BYTES: u64 = 64 << 20;
const MAX_CODINGS: usize = 4;

/// Decodes `body`, and makes `head` true of the result.
///
/// A body whose coding is damaged or unknown, or would give more than 64 MiB and 200 times its size, is returned
/// with that coding, and with its header.
pub fn decode_response(head: &mut Head, body: Blob, store: &Store) -> io::Result<Blob> {
    decode_response_within(head, body, u64::MAX, store)
}

/// As [`decode_response`], but a body that would decode to more than `most` bytes keeps its coding.
pub fn decode_response_within(head: &mut Head, body: Blob, most: u64, store: &Store) -> io::Result<Blob> {
    decode_counting(head, body, most, store).map(|(payload, _)| payload)
}

/// Also gives how many bytes came out of decoders, whether or not they were of use.
pub(crate) fn decode_counting(head: &mut Head, body: Blob, most: u64, store: &Store) -> io::Result<(Blob, u64)> {
    let (mut payload, mut work) = (body, 0);
    if head.all("transfer-encoding").any(|value| value.to_ascii_lowercase().contains("chunked")) {
        payload = dechunk(body, store)?.unwrap_or(body);
    }
    head.retire("transfer-encoding");

    let codings = head.all("content-encoding").flat_map(|value| value.split(','));
    let codings: Vec<_> = codings.map(|coding| coding.trim().to_ascii_lowercase()).collect();
    let most = most.min(payload.len.saturating_mul(MAX_RATIO).saturating_add(FREE_BYTES));
    let mut decoded = Some(payload).filter(|_| codings.len() <= MAX_CODINGS);
    for coding in codings.iter().rev() {
        if let Some(coded) = decoded {
            decoded = decode(coding, coded, most, &mut work, store)?;
        }
    }
    if let Some(decoded) = decoded {
        payload = decoded;
        head.retire("content-encoding");
    }
    state_length(head, payload.len);
    Ok((payload, work))
}

/// Gives `head` a true `Content-Length`, keeping a different earlier one on record.
pub(crate) fn state_length(head: &mut Head, len: u64) {
    if head.get("content-length").is_some_and(|stated| stated.parse() != Ok(len)) {
        head.retire("content-length");
    }
    head.set("Content-Length", len);
}

/// Where the framing of a chunked body lies, or `None` if it is not validly chunked.
pub fn chunk_framing(body: Blob, store: &Store) -> io::Result<Option<Vec<Range<u64>>>> {
    let mut source = store.open(body)?;
    let mut framing = Vec::new();
    let mut at = 0;
    while at < body.len {
        let start = at;
        let mut line = Vec::new();
        // After a chunk's data comes its line end, and then the next size.
        for _ in 0..if start == 0 { 1 } else { 2 } {
            if !line.trim_ascii().is_empty() {
                return Ok(None);
            }
            line.clear();
            at += source.by_ref().take(256).read_until(b'\n', &mut line)? as u64;
        }
        let digits = line.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii();
        let size = str::from_utf8(digits).ok().and_then(|hex| u64::from_str_radix(hex, 16).ok());
        match size {
            Some(size) if size > 0 && size <= body.len - at && line.ends_with(b"\n") => {
                framing.push(start..at);
                at += size;
                source.seek_relative(size as i64)?;
            }
            Some(0) if line.ends_with(b"\n") => at = end_framing(&mut framing, start, body),
            None if line.is_empty() && start > 0 => at = end_framing(&mut framing, start, body),
            _ => return Ok(None),
        }
    }
    Ok(Some(framing))
}

fn end_framing(framing: &mut Vec<Range<u64>>, start: u64, body: Blob) -> u64 {
    framing.push(start..body.len);
    body.len
}

fn dechunk(body: Blob, store: &Store) -> io::Result<Option<Blob>> {
    let Some(framing) = chunk_framing(body, store)? else { return Ok(None) };
    let (mut source, mut out) = (store.open(body)?, store.writer());
    for frame in framing {
        let data = frame.start - source.stream_position()?;
        io::copy(&mut source.by_ref().take(data), &mut out)?;
        source.seek_relative((frame.end - frame.start) as i64)?;
    }
    io::copy(&mut source, &mut out)?;
    out.finish().map(Some)
}

/// Undoes one coding. `None` means that the body has it, but it cannot be undone.
fn decode(coding: &str, coded: Blob, most: u64, work: &mut u64, store: &Store) -> io::Result<Option<Blob>> {
    let mut source = store.open(coded)?;
    let start = source.fill_buf()?;
    let is_text = start.utf8_chunks().all(|chunk| chunk.invalid().is_empty() || chunk.valid().len() > 64)
        && !start.iter().take(64).any(|&byte| byte < 9);
    let is_zlib = matches!(start, [a, b, ..] if a & 0x0f == 8 && u16::from_be_bytes([*a, *b]) % 31 == 0);
    // Brotli and raw deflate have no signature; they show themselves only by decoding.
    let (decoder, signed): (Box<dyn Read>, bool) = match coding {
        "compress" | "dcb" | "dcz" | "sdch" => return Ok(None),
        "gzip" | "x-gzip" | "deflate" | "br" | "zstd" if start.starts_with(b"\x1f\x8b") => {
            (Box::new(MultiGzDecoder::new(source)), true)
        }
        "zstd" if start.starts_with(b"\x28\xb5\x2f\xfd") => (Box::new(zstd::Decoder::with_buffer(source)?), true),
        "deflate" if is_zlib => (Box::new(ZlibDecoder::new(source)), false),
        "deflate" => (Box::new(DeflateDecoder::new(source)), false),
        "br" => (Box::new(brotli_decompressor::Decompressor::new(source, 1 << 15)), false),
        _ => return Ok(Some(coded)),
    };
    if most == 0 {
        return Ok(None);
    }
    let mut out = store.writer();
    let outcome = out.fill(decoder.take(most.saturating_add(1)))?;
    *work += out.written();
    match outcome {
        // Some text happens to begin like an empty Brotli stream.
        Ok(()) if out.written() == 0 && !signed && coded.len > 16 => Ok(Some(coded)),
        Ok(()) if out.written() <= most => out.finish().map(Some),
        Err(_) if !signed && (is_text || out.written() == 0) => Ok(Some(coded)),
        _ => Ok(None),
    }
}
