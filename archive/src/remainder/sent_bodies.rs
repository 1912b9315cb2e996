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
        let Some(framing) = chunk_framing(body, &self.store)? else {
            return self.add_coded(body, payload, out);
        };
        let base = without_framing(body, &framing, &self.store)?;
        self.add_coded(base, payload, out)?;
        let pieces = pieces_of(body.len, framing.into_iter().map(|range| (range, 0)));
        let item = Item::Framed {
            body,
            base,
            pieces: pieces.clone(),
        };
        item.write(&[], out)?;
        write_literals(self.store.reader(body)?, &pieces, out)?;
        self.note(body)
    }

    /// No other coding than gzip can be made again, so Brotli and zstd are kept whole.
    fn add_coded(&self, body: Blob, payload: Blob, out: &mut impl Write) -> io::Result<()> {
        if body == payload || self.has(body)? || body.len.max(payload.len) > MAX_PLAIN_LEN {
            return self.add_whole(body, out);
        }
        let bytes = self.store.get(body)?;
        if let Some((header, stream)) = split_gzip_header(&bytes)
            && let Some(inflated) = inflate(stream)
            && Blob::of(&inflated.plain) == payload
        {
            self.add_whole(payload, out)?;
            let raw = [header, &inflated.corrections, &stream[inflated.len..]];
            let item = Item::Deflated {
                body,
                base: payload,
                parts: raw.map(|part| part.len() as u64),
            };
            item.write(&raw, out)?;
            return self.note(body);
        }
        self.add_whole(body, out)
    }
}
