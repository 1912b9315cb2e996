//! The one check of the version of a stored format.

use std::io;

/// Fails unless this release can read a file that states the version `found`. It reads
/// every version from 1 to `latest`, which is the one that it writes.
pub fn check_version(found: u64, latest: u64) -> io::Result<()> {
    if (1..=latest).contains(&found) {
        return Ok(());
    }
    Err(io::Error::new(
        io::ErrorKind::InvalidData,
        format!("its format {found} needs a later leanwarc"),
    ))
}
