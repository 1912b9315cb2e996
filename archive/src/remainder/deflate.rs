//! Makes a deflate stream again, bit for bit, from its plain bytes. `preflate-rs` predicts what the
//! compressor did, and its corrections say where that did otherwise.
//!
//! Only the version that wrote the corrections is known to read them, so that crate is held at one.
//! Each stream is made again once before it is stored, and is kept whole if that fails.

use std::io;
use std::panic::catch_unwind;

use flate2::bufread::GzDecoder;
use preflate_rs::{PreflateConfig, preflate_whole_deflate_stream, recreate_whole_deflate_stream};

use crate::remainder::format::damaged;

/// A stream is taken apart in memory, which takes several times its plain size.
pub(crate) const MAX_PLAIN_LEN: u64 = 32 << 20;

/// A deflate stream, taken apart.
pub(crate) struct Inflated {
    pub plain: Vec<u8>,
    pub corrections: Vec<u8>,
    /// How long the stream is.
    pub len: usize,
}

/// Takes apart the stream that `bytes` start with. `None` unless that is seen to give it back.
pub(crate) fn inflate(bytes: &[u8]) -> Option<Inflated> {
    let inflated = take_apart(bytes)?;
    let again = deflate(&inflated.plain, &inflated.corrections).ok()?;
    (!again.is_empty() && bytes.starts_with(&again)).then_some(Inflated {
        len: again.len(),
        ..inflated
    })
}

/// The same without that check.
pub(crate) fn take_apart(bytes: &[u8]) -> Option<Inflated> {
    let config = PreflateConfig {
        plain_text_limit: MAX_PLAIN_LEN as usize,
        verify_compression: false,
        ..PreflateConfig::default()
    };
    let outcome = catch_unwind(|| preflate_whole_deflate_stream(bytes, &config));
    let (result, plain) = outcome.ok()?.ok()?;
    Some(Inflated {
        plain: plain.text().into(),
        corrections: result.corrections,
        len: result.compressed_size,
    })
}

pub(crate) fn deflate(plain: &[u8], corrections: &[u8]) -> io::Result<Vec<u8>> {
    let outcome = catch_unwind(|| recreate_whole_deflate_stream(plain, corrections));
    outcome
        .ok()
        .and_then(Result::ok)
        .ok_or_else(|| damaged("a deflate stream cannot be made again"))
}

/// The header of the gzip member that `bytes` start with, and the rest of them.
pub(crate) fn split_gzip_header(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut rest = bytes;
    GzDecoder::new(&mut rest).header()?;
    Some(bytes.split_at(bytes.len() - rest.len()))
}
