//! The bytes of a record as it is written, before compression.

use std::io::{self, Read, Take, Write};

use sha2::{Digest as _, Sha256};

use crate::files::head::Head;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::warc::fields::{self, RecordType};

use crate::warc::record::Record;

pub(crate) const RECORD_END: &[u8] = b"\r\n\r\n";

/// The bytes of a whole record, from its heads and its body. Their number is the stream's limit.
pub(crate) fn framed(
    heads: Vec<u8>,
    body: Blob,
    store: &Store,
) -> io::Result<Take<impl Read + use<>>> {
    let len = (heads.len() + RECORD_END.len()) as u64 + body.len;
    let bytes = io::Cursor::new(heads).chain(store.reader(body)?);
    Ok(bytes.chain(RECORD_END).take(len))
}

pub(crate) fn record_bytes(record: &Record, store: &Store) -> io::Result<Take<impl Read + use<>>> {
    framed(
        serialized_heads(record, store)?,
        record.stored_body(),
        store,
    )
}

/// All that is written of `record` before its body. One that is new or changed gets a true length and
/// digests.
pub(crate) fn serialized_heads(record: &Record, store: &Store) -> io::Result<Vec<u8>> {
    if let Some(exact) = record.unaltered() {
        return Ok(exact.heads.clone());
    }
    let http = record.http.as_ref().map(Head::to_bytes).unwrap_or_default();
    let mut warc = record.warc.clone();
    if record.as_read.is_some() && warc.get(fields::REWRITTEN).is_none() {
        warc.push(fields::REWRITTEN, "heads");
    }
    // A block that we read but did not take apart keeps the digests that its writer gave it.
    if record.http.is_some() || record.as_read.is_none() {
        let mut block = Sha256::new_with_prefix(&http);
        io::copy(&mut store.reader(record.payload)?, &mut block)?;
        warc.set(fields::BLOCK_DIGEST, Digest::finish(block));
    }
    let has_payload_digest = record.is(RecordType::Response)
        || (record.is(RecordType::Request) && record.payload_digest().is_some());
    if record.http.is_some() && has_payload_digest && !record.is_segment() {
        warc.set(
            fields::PAYLOAD_DIGEST,
            record.verified_payload_digest(store)?,
        );
    }
    warc.set("Content-Length", http.len() as u64 + record.payload.len);
    Ok([warc.to_bytes(), http].concat())
}

/// A writer that counts its bytes.
pub(crate) struct Counting<W> {
    pub inner: W,
    pub len: u64,
}

impl<W: Write> Write for Counting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let n = self.inner.write(bytes)?;
        self.len += n as u64;
        Ok(n)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
