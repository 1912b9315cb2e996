//! Writes WARC 1.1, one gzip member a record.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest as _, Sha256};

use crate::{Blob, Digest, Head, Record, Store};

/// Where a record lies in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The first byte of its gzip member.
    pub offset: u64,
    /// The length of that member.
    pub len: u64,
}

/// One `.warc.gz` file. It has its final name only once it is complete and synced.
pub struct WarcWriter {
    file: Counting<BufWriter<File>>,
    path: PathBuf,
}

impl WarcWriter {
    /// Starts the file that will be called `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = BufWriter::with_capacity(1 << 16, File::create_new(path.with_added_extension("open"))?);
        Ok(Self { file: Counting { inner: file, len: 0 }, path: path.into() })
    }

    /// The bytes written so far.
    pub fn written(&self) -> u64 {
        self.file.len
    }

    /// Appends a record.
    pub fn write(&mut self, record: &Record, store: &Store) -> io::Result<Placement> {
        let offset = self.file.len;
        gzip(record_bytes(record, store)?, &mut self.file)?;
        Ok(Placement { offset, len: self.file.len - offset })
    }

    /// Appends a record given as its exact heads and body.
    pub fn write_exact(&mut self, heads: &[u8], body: Blob, store: &Store) -> io::Result<()> {
        gzip(heads.chain(store.open(body)?).chain(RECORD_END), &mut self.file)
    }

    /// Syncs the file and names it.
    pub fn finish(self) -> io::Result<()> {
        self.file.inner.into_inner()?.sync_all()?;
        fs::rename(self.path.with_added_extension("open"), &self.path)?;
        File::open(self.path.with_file_name("."))?.sync_all()
    }
}

const RECORD_END: &[u8] = b"\r\n\r\n";

/// The bytes that [`WarcWriter::write`] would add for `record`.
pub fn compressed_len(record: &Record, store: &Store) -> io::Result<u64> {
    counted_gzip(record_bytes(record, store)?)
}

/// The size of a body alone under the writer's compression.
pub fn gzip_len(body: Blob, store: &Store) -> io::Result<u64> {
    counted_gzip(store.open(body)?)
}

fn counted_gzip(source: impl Read) -> io::Result<u64> {
    let mut sink = Counting { inner: io::sink(), len: 0 };
    gzip(source, &mut sink)?;
    Ok(sink.len)
}

fn gzip(mut source: impl Read, out: &mut impl Write) -> io::Result<()> {
    // An archive is written once and kept for decades, so the slowest level pays.
    let mut member = GzEncoder::new(out, Compression::best());
    io::copy(&mut source, &mut member)?;
    member.finish().map(drop)
}

fn record_bytes(record: &Record, store: &Store) -> io::Result<impl Read> {
    Ok(io::Cursor::new(serialized_heads(record, store)?).chain(store.open(record.payload)?).chain(RECORD_END))
}

/// All that is written of `record` before its payload, with a true length and digests.
pub fn serialized_heads(record: &Record, store: &Store) -> io::Result<Vec<u8>> {
    let http = record.http.as_ref().map(Head::to_bytes).unwrap_or_default();
    let mut warc = record.warc.clone();
    // A block that we read but did not take apart keeps the digests that its writer gave it.
    if record.http.is_some() || record.as_read.is_none() {
        let mut block = Sha256::new_with_prefix(&http);
        io::copy(&mut store.open(record.payload)?, &mut block)?;
        warc.set("WARC-Block-Digest", Digest::finish(block));
    }
    let has_payload_digest =
        record.is("response") || (record.is("request") && warc.get("WARC-Payload-Digest").is_some());
    if record.http.is_some() && has_payload_digest && warc.get("WARC-Segment-Number").is_none() {
        warc.set("WARC-Payload-Digest", record.payload.digest);
    }
    warc.set("Content-Length", http.len() as u64 + record.payload.len);
    Ok([warc.to_bytes(), http].concat())
}

struct Counting<W> {
    inner: W,
    len: u64,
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
