//! How a store keeps the heads of records: without the digests that it can work out again. Those do not
//! compress, and are much of what a repeat crawl adds.

use std::io::{self, Read};
use std::ops::Range;

use data_encoding::{BASE32_NOPAD, Encoding, HEXLOWER};
use memchr::memmem;

use crate::files::head::read_raw;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::warc::fixity::digest_by;
use crate::warc::record::AsRead;

const BLOCK_FIELDS: [(&str, &str); 2] = [
    ("\nWARC-Block-Digest: sha256:", "sha256"),
    ("\nWARC-Block-Digest: sha1:", "sha1"),
];
/// A SHA-1 of a payload stays, since revisits find their originals by it before any body is read.
const PAYLOAD_FIELD: &str = "\nWARC-Payload-Digest: sha256:";
/// The byte that stands for a digest in each spelling.
static SPELLINGS: [(u8, Encoding); 2] = [(1, HEXLOWER), (2, BASE32_NOPAD)];

/// The place in `heads` after the first `field`, and the digest that belongs there. Without a `store`,
/// only the payload's is known.
fn digests(heads: &[u8], body: Blob, store: Option<&Store>) -> io::Result<Vec<(usize, Vec<u8>)>> {
    let mut http = heads;
    read_raw(&mut http, &mut Vec::new())?;
    let warc = &heads[..heads.len() - http.len()];
    let after = |field: &str| Some(memmem::find(warc, field.as_bytes())? + field.len());
    let mut all = Vec::from_iter(after(PAYLOAD_FIELD).map(|at| (at, body.digest.bytes().to_vec())));
    for (field, algorithm) in BLOCK_FIELDS {
        if let Some((at, store)) = after(field).zip(store) {
            all.push((at, digest_by(algorithm, http.chain(store.reader(body)?))?));
        }
    }
    all.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
    Ok(all)
}

/// Puts the digests back into `heads`. Without a `store` that has `body`, that of the block stays out.
pub(crate) fn with_digests(heads: &[u8], body: Blob, store: Option<&Store>) -> io::Result<Vec<u8>> {
    let mut whole = heads.to_vec();
    for (at, digest) in digests(heads, body, store)? {
        if let Some((_, spelling)) = SPELLINGS
            .iter()
            .find(|(mark, _)| heads.get(at) == Some(mark))
        {
            whole.splice(at..=at, spelling.encode(&digest).into_bytes());
        }
    }
    Ok(whole)
}

/// Adds the heads of a record to `out`, after a line with their length. A `-` before that says that no
/// digest is to be put back, since they happen to have such a byte of their own.
pub(crate) fn write_heads(exact: &AsRead, store: &Store, out: &mut Vec<u8>) -> io::Result<()> {
    let mut heads = exact.heads.clone();
    let digests = digests(&exact.heads, exact.body, Some(store))?;
    let is_literal = digests.iter().any(|(at, _)| {
        SPELLINGS
            .iter()
            .any(|(mark, _)| heads.get(*at) == Some(mark))
    });
    for (at, digest) in digests.into_iter().filter(|_| !is_literal) {
        let mut spelt = SPELLINGS
            .iter()
            .map(|(mark, spelling)| (*mark, spelling.encode(&digest)));
        if let Some((mark, text)) = spelt.find(|(_, text)| heads[at..].starts_with(text.as_bytes()))
        {
            heads.splice(at..at + text.len(), [mark]);
        }
    }
    out.extend(format!("{}{}\n", if is_literal { "-" } else { "" }, heads.len()).bytes());
    out.extend(heads);
    Ok(())
}

/// The place of each record's heads in a body of heads, and whether they lack digests.
pub(crate) fn split_heads(all: &[u8]) -> impl Iterator<Item = (Range<usize>, bool)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + memchr::memchr(b'\n', &all[end..])? + 1;
        let len: isize = str::from_utf8(&all[end..start - 1]).ok()?.parse().ok()?;
        end = start
            .checked_add(len.unsigned_abs())
            .filter(|end| *end <= all.len())?;
        Some((start..end, len > 0))
    })
}
