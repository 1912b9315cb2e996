//! Opens an input of any format, which is told by its content and never by its name.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::error::Error;
use crate::files::limits::Allowance;
use crate::files::unpacking;
use crate::import::contents::Contents;
use crate::import::salvage::{InputPlace, read_records};
use crate::import::{har, wacz};
use crate::store::bodies::Store;

/// Reads a WARC, ARC, WACZ or HAR file, staging its bodies in `store`.
///
/// A file that is damaged part of the way is no error: see [`Contents::damage`].
pub(crate) fn read_file(path: &Path, store: &Store) -> Result<Contents, Error> {
    let unreadable = Error::unreadable(path);
    let mut file = File::open(path).map_err(unreadable)?;
    let mut signature = Vec::new();
    let allowance = Allowance::of(&file, store.max_unpacked);
    file.by_ref()
        .take(4096)
        .read_to_end(&mut signature)
        .map_err(unreadable)?;
    if signature.starts_with(b"PK") {
        file.rewind().map_err(unreadable)?;
        return wacz::read(&file, path, store);
    }
    let place = store
        .note_input(path, &file)
        .map(|input| InputPlace { input, start: 0 });
    let source = unpacking::open(signature.chain(file), &allowance);
    let mut source = source.map_err(|cause| Error::format(path, cause))?;
    let mut contents = Contents::new(store);
    let is_json = |start: &[u8]| {
        let text = &start[encoding_rs::Encoding::for_bom(start).map_or(0, |(_, len)| len)..];
        text.iter()
            .find(|byte| **byte != 0 && !byte.is_ascii_whitespace())
            == Some(&b'{')
    };
    if !read_records(
        &mut source,
        &path.display().to_string(),
        place,
        &mut contents,
    )? {
        if is_json(source.buffer()) {
            return har::read(source, &allowance, path, store);
        }
        let cause = if signature.is_empty() {
            "it is empty"
        } else {
            "it is not a web archive"
        };
        return Err(Error::format(path, cause));
    }
    Ok(contents)
}

/// The URL of the first record on the web in an archive, which tells its site. It reads only the
/// start of the file.
pub fn first_url(path: &Path) -> Option<url::Url> {
    static URL: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?m-u)(?:^WARC-Target-URI: *<?|^|"url": ?")(https?://[^\s>"/]+)"#).ok()
    });
    let file = File::open(path).ok()?;
    let mut start = Vec::new();
    let source = unpacking::open(&file, &Allowance::of(&file, 1 << 20)).ok()?;
    // What lies before any damage will do.
    let _ = source.take(256 << 10).read_to_end(&mut start);
    str::from_utf8(&URL.as_ref()?.captures(&start)?[1])
        .ok()?
        .parse()
        .ok()
}
