//! Opens an input of any format, which is told by its content and never by its name.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;

use jiff::Timestamp;

use crate::unpacking::{self, Unpacked};
use crate::{Error, Records, Store, arc, har, wacz, warc_reader};

/// What one input holds.
#[derive(Debug)]
pub struct Contents {
    /// Its records, in order.
    pub records: Records,
    /// The pages that it lists. A bare WARC lists none.
    pub pages: Vec<ListedPage>,
    /// HAR entries that cannot be records.
    pub skipped: Vec<Skipped>,
    /// Places where it is cut or corrupt.
    pub damage: Vec<Error>,
}

impl Contents {
    pub(crate) fn new(store: &Store) -> Self {
        Self { records: Records::new(store), pages: Vec::new(), skipped: Vec::new(), damage: Vec::new() }
    }
}

/// A page that a WACZ or a HAR lists.
#[derive(Clone, Debug)]
pub struct ListedPage {
    /// Its URL.
    pub url: String,
    /// When it was captured.
    pub date: Option<Timestamp>,
    /// Its title.
    pub title: Option<String>,
}

/// A HAR entry that was not turned into records.
#[derive(Clone, Debug)]
pub struct Skipped {
    /// What was requested.
    pub url: String,
    /// Why there is no record.
    pub reason: &'static str,
}

/// Reads a WARC, ARC, WACZ or HAR file, staging its bodies in `store`.
///
/// A file that is damaged part of the way is no error: see [`Contents::damage`].
pub fn read(path: &Path, store: &Store) -> Result<Contents, Error> {
    let unreadable = |cause| Error::Unreadable { path: path.into(), cause };
    let mut file = File::open(path).map_err(unreadable)?;
    let mut signature = Vec::new();
    file.by_ref().take(4096).read_to_end(&mut signature).map_err(unreadable)?;
    if signature.starts_with(b"PK") {
        file.rewind().map_err(unreadable)?;
        return wacz::read(file, path, store);
    }
    let invalid = |cause: std::io::Error| Error::Format { path: path.into(), cause: cause.to_string() };
    let mut source = unpacking::open(signature.chain(file)).map_err(invalid)?;
    let start = source.fill_buf().map_err(invalid)?;
    let text = &start[encoding_rs::Encoding::for_bom(start).map_or(0, |(_, len)| len)..];
    if text.iter().find(|byte| **byte != 0 && !byte.is_ascii_whitespace()) == Some(&b'{') {
        return har::read(source, path, store);
    }
    let mut contents = Contents::new(store);
    if !read_records(&mut source, &path.display().to_string(), store, &mut contents)? {
        let cause = if signature.is_empty() { "it is empty" } else { "it is not a web archive" };
        return Err(Error::Format { path: path.into(), cause: cause.into() });
    }
    Ok(contents)
}

/// Reads a WARC or an ARC into `contents`. False if `source` is neither.
pub(crate) fn read_records<R: Read>(
    source: &mut BufReader<Unpacked<R>>,
    file: &str,
    store: &Store,
    contents: &mut Contents,
) -> Result<bool, Error> {
    let start = source.fill_buf().unwrap_or_default().trim_ascii_start();
    if start.starts_with(b"WARC/") {
        warc_reader::read_all(source, file, contents, |source| warc_reader::next_record(source, store))?;
    } else if start.starts_with(b"filedesc:") {
        warc_reader::read_all(source, file, contents, |source| arc::next_record(source, store))?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
