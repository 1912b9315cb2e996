//! The dictionary at the start of a `.warc.zst` file.

use std::io::{self, BufRead, Read};

/// Starts the skippable frame that holds a file's dictionary.
pub(crate) const DICTIONARY_MAGIC: [u8; 4] = 0x184D_2A5D_u32.to_le_bytes();
pub(crate) const FRAME_MAGIC: [u8; 4] = 0xFD2F_B528_u32.to_le_bytes();
/// Every reader has to take a dictionary and a window of this size, and none has to take more.
const MAX_DICTIONARY: u64 = 8 << 20;

/// Takes the dictionary from the start of a file. It is empty if the file has none.
pub(crate) fn read_dictionary(file: &mut impl BufRead) -> io::Result<Vec<u8>> {
    if !file.fill_buf()?.starts_with(&DICTIONARY_MAGIC) {
        return Ok(Vec::new());
    }
    let limited = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(MAX_DICTIONARY + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_DICTIONARY {
            Err(io::Error::other("it is larger than 8 MiB"))
        } else {
            Ok(bytes)
        }
    };
    let mut read = || {
        let mut head = [0; 8];
        file.read_exact(&mut head)?;
        let len = u64::from(u32::from_le_bytes([head[4], head[5], head[6], head[7]]));
        match limited(&mut file.by_ref().take(len))? {
            stored if (stored.len() as u64) < len => Err(io::Error::other("the file ends in it")),
            stored if stored.starts_with(&FRAME_MAGIC) => {
                limited(&mut zstd::Decoder::with_buffer(&stored[..])?)
            }
            stored => Ok(stored),
        }
    };
    read().map_err(|cause: io::Error| {
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("its zstd dictionary is unusable ({cause})"),
        )
    })
}
