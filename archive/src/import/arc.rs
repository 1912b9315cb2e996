//! Reads ARC, the format before WARC, as WARC records.

use std::io::{BufRead, Read};

use crate::files::head::MAX_HEAD;
use crate::files::limits::Allowance;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::warc::dates::parse_timestamp14;
use crate::warc::fields::RecordType;
use crate::warc::reader::{Fault, read_block};
use crate::warc::record::Record;

/// Reads the ARC record at the start of `source`: `URL address date type ... length`, then a block.
pub(crate) fn next_record(
    source: &mut impl BufRead,
    allowance: &Allowance,
    store: &Store,
) -> Result<Record, Fault> {
    let mut line = Vec::new();
    source
        .by_ref()
        .take(MAX_HEAD)
        .read_until(b'\n', &mut line)?;
    let line = String::from_utf8_lossy(&line);
    let words: Vec<_> = line.split_ascii_whitespace().collect();
    let garbled = || Fault::Garbled("an ARC record should start here".into());
    // Some writers left spaces in the URL, so the date marks where it ends.
    let dated = |at: usize| Some((at, parse_timestamp14(words[at])?));
    let (at, date) = (2..words.len().saturating_sub(2))
        .find_map(dated)
        .ok_or_else(garbled)?;
    let len = words
        .last()
        .and_then(|len| len.parse().ok())
        .ok_or_else(garbled)?;
    let url = words[..at - 1].join(" ");
    let (kind, content_type) = match url.split(':').next() {
        Some("filedesc") => (RecordType::Metadata, "text/plain"),
        Some("http" | "https") => (RecordType::Response, "application/http; msgtype=response"),
        _ => (RecordType::Resource, words[at + 1]),
    };
    let mut record = Record::new(kind, Some(&url), date, content_type, Blob::default());
    record.set_ip_address(words[at - 1]);
    let record = read_block(source, record.warc, Vec::new(), len, allowance, store)?;
    Ok(Record {
        as_read: None,
        ..record
    })
}
