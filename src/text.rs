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

/// The bytes of a file, or of standard input for `-`, if they are text in UTF-8 or, with a BOM, in UTF-16.
pub fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let source: io::Result<Box<dyn Read>> =
        if is_stdin(path) { Ok(Box::new(io::stdin())) } else { File::open(path).map(|file| Box::new(file) as _) };
    let read = source.and_then(|source| source.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|cause| anyhow!("cannot read {name}: {cause}. Check the path and its permissions"))?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "{name} is larger than the limit of 512 MiB. Split it");
    ensure!(
        !encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]).0.contains('\0'),
        "{name} is not text in UTF-8, or in UTF-16 with a byte order mark. Unpack it, or save it as UTF-8 text or CSV"
    );
    Ok(bytes)
}

/// The same as text, with LF for any kind of line end.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path)?).0.replace("\r\n", "\n").replace('\r', "\n"))
}
