//! Reads back a `.warc.gz` of our own that a process may have stopped in the middle of.

use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

use flate2::bufread::GzDecoder;
use fs_err::File;

use crate::files::limits::Allowance;
use crate::store::bodies::Store;
use crate::warc::reader::{Fault, next_record};
use crate::warc::record::Record;
use crate::warc::writer::Placement;

/// Gives `take` each record of a file that has one gzip member a record, with its place, and stages
/// its body in `store`. It stops without an error at the first member that is not whole.
pub fn read_members(
    path: &Path,
    store: &Store,
    mut take: impl FnMut(Record, Placement) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let allowance = Allowance::of(file.get_ref().file(), store.max_unpacked);
    while !file.fill_buf()?.is_empty() {
        let offset = file.stream_position()?;
        let mut member = BufReader::new(GzDecoder::new(&mut file));
        let record = match next_record(&mut member, &allowance, store) {
            Ok(record) => record,
            Err(Fault::Staging(fault)) => return Err(fault),
            Err(_) => break,
        };
        // Reading to the end checks the member's checksum.
        if io::copy(&mut member, &mut io::sink()).is_err() {
            break;
        }
        let len = file.stream_position()? - offset;
        take(record, Placement { offset, len })?;
    }
    Ok(())
}
