//! Reads the text files that people give us.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{anyhow, ensure};

/// A list of ten million pages is smaller.
const MAX_BYTES: u64 = 512 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The bytes of a file, or of standard input for `-`, if they are text in UTF-8 or, with a BOM, in
/// UTF-16.
pub fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let name = path.display();
    let mut bytes = Vec::new();
    let unreadable =
        |cause| anyhow!("cannot read {name}: {cause}. Check the path and its permissions");
    let is_small = |len: u64| {
        (len <= MAX_BYTES)
            .then_some(())
            .ok_or_else(|| anyhow!("{name} is larger than the limit of 512 MiB. Split it"))
    };
    let source: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        is_small(path.metadata().map_err(unreadable)?.len())?;
        Box::new(File::open(path).map_err(unreadable)?)
    };
    // A pipe shows its size only as it is read.
    is_small(
        source
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(unreadable)? as u64,
    )?;
    ensure!(
        !encoding_rs::UTF_8
            .decode(&bytes[..bytes.len().min(4096)])
            .0
            .contains('\0'),
        "{name} is not text in UTF-8, or in UTF-16 with a byte order mark. Unpack it, or save it as UTF-8 text or CSV"
    );
    Ok(bytes)
}

/// The same as text, with LF for any kind of line end.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    Ok(encoding_rs::UTF_8
        .decode(&read_bytes(path)?)
        .0
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}
