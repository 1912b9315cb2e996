//! Checks a record that was read against the digests that its writer gave it.

use std::io::{self, BufRead, Read};

use data_encoding::{BASE32_NOPAD, HEXLOWER_PERMISSIVE};
use sha2::digest::DynDigest;

use crate::head::read_raw;
use crate::{Head, Record, Store};

const BLOCK: &str = "WARC-Block-Digest";
const PAYLOAD: &str = "WARC-Payload-Digest";

/// A SHA-1 or a SHA-256 in a record's header.
struct Stated {
    hasher: Box<dyn DynDigest>,
    value: Vec<u8>,
}

impl Stated {
    fn parse(field: &str) -> Option<Self> {
        let (name, value) = field.split_once(':')?;
        let hasher: Box<dyn DynDigest> = match name.to_ascii_lowercase().replace('-', "").as_str() {
            "sha1" => Box::new(sha1::Sha1::default()),
            "sha256" => Box::new(sha2::Sha256::default()),
            _ => return None,
        };
        let value = value.trim_end_matches('=').to_ascii_uppercase();
        let mut readings =
            [HEXLOWER_PERMISSIVE, BASE32_NOPAD].into_iter().filter_map(|code| code.decode(value.as_bytes()).ok());
        readings.find(|bytes| bytes.len() == hasher.output_size()).map(|value| Self { hasher, value })
    }

    fn is_of(&mut self, mut source: impl BufRead) -> io::Result<bool> {
        while let bytes @ [_, ..] = source.fill_buf()? {
            let len = bytes.len();
            self.hasher.update(bytes);
            source.consume(len);
        }
        Ok(*self.hasher.finalize_reset() == self.value)
    }
}

/// The field whose digest `record` does not have, if there is one.
///
/// Writers disagree on what a payload is. So its digest counts only where the block has none, for a whole response
/// without chunks, and it may be that of the body as sent or as decoded.
pub(crate) fn belied_digest(record: &Record, store: &Store) -> io::Result<Option<&'static str>> {
    let Some(exact) = &record.as_read else { return Ok(None) };
    let stated = |field| record.warc.get(field).and_then(Stated::parse);
    let mut http = exact.heads.as_slice();
    read_raw(&mut http, &mut Vec::new())?;
    if let Some(mut digest) = stated(BLOCK) {
        return Ok((!digest.is_of(http.chain(store.open(exact.body)?))?).then_some(BLOCK));
    }
    let is_comparable = record.is("response")
        && record.http.is_some()
        && ["WARC-Segment-Number", "WARC-Truncated"].iter().all(|field| record.warc.get(field).is_none())
        && Head::parse(http).get("Transfer-Encoding").is_none();
    let Some(mut digest) = stated(PAYLOAD).filter(|_| is_comparable) else { return Ok(None) };
    let is_true = digest.is_of(store.open(exact.body)?)? || digest.is_of(store.open(record.payload)?)?;
    Ok((!is_true).then_some(PAYLOAD))
}
