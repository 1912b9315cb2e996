//! States a body as it was sent, in chunks or in gzip, by the payload that it decodes to.

use std::io::{self, Write};

use crate::http::chunks::{chunk_framing, without_framing};
use crate::remainder::deflate::{MAX_PLAIN_LEN, inflate, split_gzip_header};
use crate::remainder::format::{Item, pieces_of, write_literals};
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::tables::Table;
use crate::warc::record::Record;

/// The body of `record` as it was sent, if that has a coding which a remainder cannot make again.
pub(crate) fn body_kept_as_sent(record: &Record) -> Option<Blob> {
    let body = record.as_read.as_ref()?.body;
    let coding = record.header("x-orig-content-encoding")?;
    let is_decoded = body.len > 0 && body != record.payload;
    (is_decoded && !coding.contains("gzip")).then_some(body)
}

/// The bodies that a reader of the remainder has by now.
pub(crate) struct KnownBodies {
    store: Store,
    known: Table<Blob, ()>,
}

impl KnownBodies {
    pub fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            known: store.table(),
        }
    }

    pub fn note(&self, body: Blob) -> io::Result<()> {
        if body.len == 0 {
            Ok(())
        } else {
            self.known.insert(&body, &())
        }
    }

    pub fn has(&self, body: Blob) -> io::Result<bool> {
        Ok(body.len == 0 || self.known.get(&body)?.is_some())
    }

    /// Writes `body` whole, unless it is known.
    pub fn add_whole(&self, body: Blob, out: &mut impl Write) -> io::Result<()> {
        if self.has(body)? {
            return Ok(());
        }
        Item::Whole(body).write(&[], out)?;
        io::copy(&mut self.store.reader(body)?, out)?;
        self.note(body)
    }

    /// Writes what makes a `body` known that decodes to `payload`.
    pub fn add_sent(&self, body: Blob, payload: Blob, out: &mut impl Write) -> io::Result<()> {
        if body == payload || self.has(body)? {
            return self.add_whole(body, out);
        }
        let Some((base, item)) = framing_item(body, &self.store)? else {
            return self.add_coded(body, payload, out);
        };
        self.add_coded(base, payload, out)?;
        out.write_all(&item)?;
        self.note(body)
    }

    fn add_coded(&self, body: Blob, payload: Blob, out: &mut impl Write) -> io::Result<()> {
        let item = if self.has(body)? {
            None
        } else {
            gzip_item(body, payload, &self.store)?
        };
        let Some(item) = item else {
            return self.add_whole(body, out);
        };
        self.add_whole(payload, out)?;
        out.write_all(&item)?;
        self.note(body)
    }
}

/// If `body` is in chunks: the body without them, and the item that puts them back, with its raw bytes.
pub(crate) fn framing_item(body: Blob, store: &Store) -> io::Result<Option<(Blob, Vec<u8>)>> {
    let Some(framing) = chunk_framing(body, store)? else {
        return Ok(None);
    };
    let base = without_framing(body, &framing, store)?;
    let pieces = pieces_of(body.len, framing.into_iter().map(|range| (range, 0)));
    let mut bytes = Vec::new();
    Item::Framed {
        body,
        base,
        pieces: pieces.clone(),
    }
    .write(&[], &mut bytes)?;
    write_literals(store.reader(body)?, &pieces, &mut bytes)?;
    Ok(Some((base, bytes)))
}

/// The item that makes `body` of `payload`, if that is its gzip. No other coding can be made again.
pub(crate) fn gzip_item(body: Blob, payload: Blob, store: &Store) -> io::Result<Option<Vec<u8>>> {
    if body == payload || body.len.max(payload.len) > MAX_PLAIN_LEN {
        return Ok(None);
    }
    let sent = store.get(body)?;
    let mut bytes = Vec::new();
    if let Some((header, stream)) = split_gzip_header(&sent)
        && let Some(inflated) = inflate(stream)
        && Blob::of(&inflated.plain) == payload
    {
        let raw = [header, &inflated.corrections, &stream[inflated.len..]];
        Item::Deflated {
            body,
            base: payload,
            parts: raw.map(|part| part.len() as u64),
        }
        .write(&raw, &mut bytes)?;
    }
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}
