//! Compresses a block against its bases, and unpacks it.

use std::io::{self, Read, Write};

use zstd::zstd_safe::CParameter;

use crate::pack::renaming::{find_renames, rename};

/// The most bytes that a block may unpack to, and that its bases may have together.
pub(crate) const MAX_BLOCK: u64 = 32 << 20;
/// A store is written once and kept for decades.
pub(crate) const THOROUGH: i32 = 19;
const QUICK: i32 = 3;

/// `bytes` as one zstd frame with a checksum, which may refer to `prefix`.
pub(crate) fn frame(bytes: &[u8], prefix: &[u8], level: i32) -> io::Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::with_ref_prefix(Vec::new(), level, prefix)?;
    let reach = (bytes.len() + prefix.len()).next_power_of_two().ilog2();
    encoder.set_parameter(CParameter::WindowLog(reach.clamp(10, 26)))?;
    // The tables of a level see only so far back.
    encoder.long_distance_matching(reach > if level < THOROUGH { 19 } else { 23 })?;
    encoder.include_checksum(true)?;
    encoder.set_pledged_src_size(Some(bytes.len() as u64))?;
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// What a frame holds, which may be `most` bytes.
pub(crate) fn unframe(frame: &[u8], prefix: &[u8], most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    zstd::Decoder::with_ref_prefix(frame, prefix)?
        .take(most + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        return Err(io::Error::other("a block is larger than it states"));
    }
    Ok(bytes)
}

/// A block as it is stored.
pub(crate) struct PackedBlock {
    pub bytes: Vec<u8>,
    /// So many of them are its renames.
    pub renames: u64,
}

/// Compresses `plain` against `bases`. With `undoes_renaming`, the names in those are first made to
/// agree with it, if that pays.
pub(crate) fn pack_block(
    plain: &[u8],
    bases: &[&[u8]],
    undoes_renaming: bool,
    level: i32,
) -> io::Result<PackedBlock> {
    let mut prefix = bases.concat();
    let mut quick = frame(plain, &prefix, QUICK)?;
    let mut renames = Vec::new();
    if let Some(list) = undoes_renaming
        .then(|| find_renames(bases, plain))
        .flatten()
    {
        let (list, renamed) = (frame(&list, &[], level)?, rename(bases, &list)?);
        let with_renames = frame(plain, &renamed, QUICK)?;
        if list.len() + with_renames.len() < quick.len() {
            (renames, prefix, quick) = (list, renamed, with_renames);
        }
    }
    // Media are compressed already, and searching them takes long.
    let shrinks = quick.len() < plain.len() - plain.len() / 400;
    let main = if shrinks {
        frame(plain, &prefix, level)?
    } else {
        quick
    };
    Ok(PackedBlock {
        renames: renames.len() as u64,
        bytes: [renames, main].concat(),
    })
}

/// The `size` bytes of a block whose first `renames` bytes are those.
pub(crate) fn unpack_block(
    bytes: &[u8],
    renames: u64,
    bases: &[&[u8]],
    size: u64,
) -> io::Result<Vec<u8>> {
    let (renames, main) = bytes.split_at(renames as usize);
    let prefix = if renames.is_empty() {
        bases.concat()
    } else {
        rename(bases, &unframe(renames, &[], 2 * MAX_BLOCK)?)?
    };
    let plain = unframe(main, &prefix, size)?;
    if plain.len() as u64 != size {
        return Err(io::Error::other("a block is smaller than it states"));
    }
    Ok(plain)
}
