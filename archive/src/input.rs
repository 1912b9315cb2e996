//! Opens an input of any format, which is told by its content and never by its name.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use jiff::Timestamp;

use crate::limits::Allowance;
use crate::salvage::read_records;
use crate::{Error, Records, Store, har, unpacking, wacz};

const MAX_DAMAGE: usize = 100;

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

    pub(crate) fn note_damage(&mut self, file: &str, offset: u64, cause: impl ToString) {
        let cause = match self.damage.len() {
            ..MAX_DAMAGE => cause.to_string(),
            MAX_DAMAGE => "this and any further places are not described".into(),
            _ => return,
        };
        self.damage.push(Error::Damaged { file: file.into(), offset, cause });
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
    let (mut signature, allowance) = (Vec::new(), Allowance::of(&file));
    file.by_ref().take(4096).read_to_end(&mut signature).map_err(unreadable)?;
    if signature.starts_with(b"PK") {
        file.rewind().map_err(unreadable)?;
        return wacz::read(&file, path, store);
    }
    let invalid = |cause: std::io::Error| Error::Format { path: path.into(), cause: cause.to_string() };
    let mut source = unpacking::open(signature.chain(file), &allowance).map_err(invalid)?;
    let mut contents = Contents::new(store);
    let is_json = |start: &[u8]| {
        let text = &start[encoding_rs::Encoding::for_bom(start).map_or(0, |(_, len)| len)..];
        text.iter().find(|byte| **byte != 0 && !byte.is_ascii_whitespace()) == Some(&b'{')
    };
    if !read_records(&mut source, &path.display().to_string(), &mut contents)? {
        if is_json(source.buffer()) {
            return har::read(source, &allowance, path, store);
        }
        let cause = if signature.is_empty() { "it is empty" } else { "it is not a web archive" };
        return Err(Error::Format { path: path.into(), cause: cause.into() });
    }
    Ok(contents)
}
