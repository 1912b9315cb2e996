//! Codes a JPEG with Lepton, which gives the same file back.

use std::io::Cursor;
use std::panic::catch_unwind;

use lepton_jpeg::{EnabledFeatures, SingleThreadPool, decode_lepton, encode_lepton};

use crate::pack::blocks::MAX_BLOCK;

pub(crate) const SIGNATURE: &[u8] = b"\xff\xd8\xff";

/// Pictures are coded side by side, so each needs only one thread. The limits bound its memory.
fn features() -> EnabledFeatures {
    EnabledFeatures {
        max_jpeg_width: 10_000,
        max_jpeg_height: 10_000,
        max_jpeg_file_size: MAX_BLOCK as u32,
        max_partitions: 1,
        max_processor_threads: 1,
        ..EnabledFeatures::compat_lepton_vector_write()
    }
}

/// `None` if Lepton refuses the file.
pub(crate) fn encode(jpeg: &[u8]) -> Option<Vec<u8>> {
    let encode = || {
        let mut out = Cursor::new(Vec::new());
        encode_lepton(
            &mut Cursor::new(jpeg),
            &mut out,
            &features(),
            &SingleThreadPool {},
        )
        .ok()?;
        Some(out.into_inner())
    };
    catch_unwind(encode).ok()?
}

pub(crate) fn decode(mut stored: &[u8]) -> Option<Vec<u8>> {
    let decode = move || {
        let mut out = Vec::new();
        decode_lepton(&mut stored, &mut out, &features(), &SingleThreadPool {}).ok()?;
        Some(out)
    };
    catch_unwind(decode).ok()?
}
