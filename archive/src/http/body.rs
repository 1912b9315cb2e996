//! Turns an HTTP body as it was sent into its payload: no chunk framing and no content coding.
//!
//! Replay tools cannot be trusted with Brotli or zstd, and one payload must have one digest however
//! it was sent. Headers often misstate a body, so the bytes have the last word.

use std::io;

use crate::files::head::Head;
use crate::files::limits::{Allowance, MAX_RATIO};
use crate::http::chunks::{Chunking, without_framing};
use crate::http::codings::{Checksums, Undone, is_known, undo};
use crate::http::content_range::ContentRange;
use crate::store::blob::Blob;
use crate::store::bodies::Store;

/// A body may decode to this much, beyond [`MAX_RATIO`] times its size.
const FREE_BYTES: u64 = 64 << 20;
const MAX_CODINGS: usize = 4;

/// A body after decoding.
#[derive(Clone, Copy, Debug)]
pub struct Decoded {
    /// Its bytes. The head says if they still have a coding.
    pub payload: Blob,
    /// Whether its chunks or its coding show that it ends early.
    pub is_cut: bool,
    /// How many bytes came out of decoders, whether or not they were of use.
    pub(crate) work: u64,
}

/// Decodes `body`, and makes `head` true of the result.
///
/// A body whose coding is damaged or unknown, or would give more than 64 MiB and 200 times its
/// size, is returned with that coding, and with its header.
pub(crate) fn decode_response(head: &mut Head, body: Blob, store: &Store) -> io::Result<Blob> {
    let as_sent = head.clone();
    let decoded = decode(head, body, u64::MAX, Checksums::Checked, store)?;
    if decoded.is_cut {
        // The caller could not tell the part from a whole.
        *head = as_sent;
        state_length(head, body.len);
        return Ok(body);
    }
    Ok(decoded.payload)
}

/// Decodes a body that a server has just sent, and makes `head` true of the result. It decodes all
/// that Chromium does: a body that ends early as far as it goes, and one whose checksum is wrong.
/// One that would decode to more than `most` bytes keeps its coding.
pub fn decode_body(head: &mut Head, body: Blob, most: u64, store: &Store) -> io::Result<Decoded> {
    decode(head, body, most, Checksums::Ignored, store)
}

/// Decodes a body that an input holds, within what the input's other bodies have left of its
/// `allowance`.
pub(crate) fn decode_stored(
    head: &mut Head,
    body: Blob,
    allowance: &Allowance,
    store: &Store,
) -> io::Result<Decoded> {
    let left = allowance.bodies.get();
    let decoded = decode(head, body, left, Checksums::Checked, store)?;
    allowance.bodies.set(left.saturating_sub(decoded.work));
    Ok(decoded)
}

fn decode(
    head: &mut Head,
    body: Blob,
    most: u64,
    checksums: Checksums,
    store: &Store,
) -> io::Result<Decoded> {
    let mut decoded = Decoded {
        payload: body,
        is_cut: false,
        work: 0,
    };
    let mut transfer_codings = head.words("transfer-encoding");
    if transfer_codings.iter().any(|coding| coding == "chunked") {
        let chunking = Chunking::of(body, store)?;
        decoded.is_cut = matches!(chunking, Chunking::Cut(_));
        match chunking {
            Chunking::Absent => {}
            Chunking::Malformed => {
                state_length(head, body.len);
                return Ok(decoded);
            }
            Chunking::Whole(framing) | Chunking::Cut(framing) => {
                decoded.payload = without_framing(body, &framing, store)?;
            }
        }
    }
    head.retire("transfer-encoding");
    transfer_codings.retain(|coding| is_known(coding));
    if !decoded.undo_all(&transfer_codings, most, checksums, store)? {
        // No browser undoes these as transfer codings, and every one does as content codings.
        head.push("Content-Encoding", transfer_codings.join(", "));
    } else if !is_piece(head)
        && decoded.undo_all(&head.words("content-encoding"), most, checksums, store)?
    {
        head.retire("content-encoding");
    }
    state_length(head, decoded.payload.len);
    Ok(decoded)
}

/// A range counts the bytes of the coded body, so a part of that cannot be decoded alone.
fn is_piece(head: &Head) -> bool {
    head.status_code() == Some(206) && !ContentRange::of(head).is_some_and(|range| range.is_whole())
}

impl Decoded {
    /// Undoes all of `codings`, the last first, or else none of them.
    fn undo_all(
        &mut self,
        codings: &[String],
        most: u64,
        checksums: Checksums,
        store: &Store,
    ) -> io::Result<bool> {
        if codings.len() > MAX_CODINGS {
            return Ok(false);
        }
        let most = most.min(
            self.payload
                .len
                .saturating_mul(MAX_RATIO)
                .saturating_add(FREE_BYTES),
        );
        let mut payload = self.payload;
        for coding in codings.iter().rev().filter(|coding| *coding != "identity") {
            match undo(coding, payload, most, checksums, &mut self.work, store)? {
                Undone::Already => {}
                // A stream that has its end is whole, even if the chunks around it have not.
                Undone::Whole(whole) => (payload, self.is_cut) = (whole, false),
                Undone::Cut(Some(part)) => (payload, self.is_cut) = (part, true),
                Undone::Cut(None) => {
                    self.is_cut = true;
                    return Ok(false);
                }
                Undone::Failed => return Ok(false),
            }
        }
        self.payload = payload;
        Ok(true)
    }
}

/// Whether a body of `len` bytes is only the start of what `head` announces.
///
/// Recorders that decode a body often leave the length of the coded one, and write no body at all
/// for `HEAD` or for what came from a cache. Neither is a cut.
pub(crate) fn is_short(head: &Head, len: u64) -> bool {
    let tells_of_coding = head.fields.iter().any(|(name, _)| {
        let name = name.to_ascii_lowercase();
        name.ends_with("content-encoding") || name.ends_with("transfer-encoding")
    });

    len > 0 && !tells_of_coding && head.content_length().is_some_and(|stated| len < stated)
}

/// Gives `head` a true `Content-Length`, keeping a different earlier one on record.
pub(crate) fn state_length(head: &mut Head, len: u64) {
    if head
        .get("content-length")
        .is_some_and(|stated| stated.parse() != Ok(len))
    {
        head.retire("content-length");
    }
    head.set("Content-Length", len);
}
