//! Reads WARC 1.0 and 1.1 records, and brings responses into the form that replay tools need.
//!
//! The `fastwarc` and `warc` crates hand over parsed heads only. Restoring needs each head's exact
//! bytes, so the few lines of framing are ours. The tests read what we write with `warc`.

use std::fs::File;
use std::io::{self, BufRead, Read, Take};
use std::path::Path;

use crate::error::Error;
use crate::files::head::{Head, MAX_HEAD, read_raw};
use crate::files::limits::Allowance;
use crate::files::unpacking;
use crate::http::body::{decode_stored, is_short};
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::warc::fields::{self, RecordType, Truncation};
use crate::warc::record::{AsRead, Record, ascii_uri};

/// Why one record could not be read.
pub(crate) enum Fault {
    /// The input is bad here, but a later record may be found.
    Garbled(String),
    /// The input cannot be read past here.
    Broken(io::Error),
    /// The file is cut, or the record states too much and has taken in these bytes of the records
    /// after it.
    Overlong(String, Blob),
    /// Our own disk failed.
    Staging(io::Error),
}

impl Fault {
    pub fn cause(&self) -> String {
        match self {
            Self::Garbled(cause) | Self::Overlong(cause, _) => cause.clone(),
            Self::Broken(cause) | Self::Staging(cause) => cause.to_string(),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}

/// What a record starts with.
pub(crate) const MARK: &[u8] = b"WARC/";

/// False at the end.
pub(crate) fn skip_line_ends(source: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = source.fill_buf()?;
        match bytes
            .iter()
            .take_while(|byte| matches!(byte, b'\r' | b'\n'))
            .count()
        {
            0 => return Ok(!bytes.is_empty()),
            count => source.consume(count),
        }
    }
}

/// Reads the WARC record at the start of `source`.
pub(crate) fn next_record(
    source: &mut impl BufRead,
    allowance: &Allowance,
    store: &Store,
) -> Result<Record, Fault> {
    let (warc, heads, len) = read_warc_head(source)?;
    let has_bare_line_feeds = heads
        .split_inclusive(|byte| *byte == b'\n')
        .any(|line| !line.ends_with(b"\r\n"));
    let mut record = read_block(source, warc, heads, len, allowance, store)?;
    // Other tools misread such a record, so it is written anew.
    if !(has_bare_line_feeds || has_interim_head(&record) || has_cut_chunks(&record)) {
        record.seal();
    }
    Ok(record)
}

fn has_interim_head(record: &Record) -> bool {
    let mut rest = record
        .as_read
        .as_ref()
        .map_or(&[][..], |exact| &exact.heads);
    // The WARC head and one HTTP head are all that there should be.
    let _ = (
        read_raw(&mut rest, &mut Vec::new()),
        read_raw(&mut rest, &mut Vec::new()),
    );
    !rest.is_empty()
}

fn has_cut_chunks(record: &Record) -> bool {
    let was_chunked = record.header("x-orig-transfer-encoding").is_some();
    was_chunked
        && record.is_truncated()
        && record
            .as_read
            .as_ref()
            .is_some_and(|exact| exact.body != record.payload)
}

/// Reads the WARC head at the start of `source`. Gives its fields, its bytes and the length of its block.
pub(crate) fn read_warc_head(source: &mut impl BufRead) -> Result<(Head, Vec<u8>, u64), Fault> {
    // Byte by byte, since the first that is wrong may start a record.
    for expected in MARK {
        if source.fill_buf()?.first() != Some(expected) {
            return Err(Fault::Garbled(
                "a record should start here, but there is no WARC/ line".into(),
            ));
        }
        source.consume(1);
    }
    let mut heads = MARK.to_vec();
    source
        .by_ref()
        .take(MAX_HEAD)
        .read_until(b'\n', &mut heads)?;
    if !read_raw(source, &mut heads)? {
        return Err(Fault::Garbled(
            "the record's header is cut short, or longer than the limit of 1 MiB".into(),
        ));
    }
    let mut warc = Head::parse(&heads);
    let Some(len) = warc.content_length() else {
        return Err(Fault::Garbled(
            "the record has no valid Content-Length".into(),
        ));
    };
    warc.first_line = "WARC/1.1".into();
    for field in [fields::TARGET_URI, fields::REFERS_TO_TARGET_URI] {
        if let Some(uri) = warc.get(field).map(ascii_uri) {
            warc.set(field, uri);
        }
    }
    Ok((warc, heads, len))
}

/// The record whose exact heads these are, without its body.
pub(crate) fn parsed_heads(mut heads: &[u8]) -> io::Result<Record> {
    let (warc, ..) = read_warc_head(&mut heads).map_err(|fault| io::Error::other(fault.cause()))?;
    let mut record = Record {
        warc,
        ..Record::default()
    };
    let len = heads.len() as u64;
    read_http_head(&mut heads.take(len), &mut record, &mut Vec::new())?;
    Ok(record)
}

/// Reads the record at `offset` in a file.
pub fn read_at(path: &Path, offset: u64, store: &Store) -> Result<Record, Error> {
    let file = File::open(path).map_err(Error::unreadable(path))?;
    let record = || {
        let mut source = unpacking::open_at(file, offset, store.max_unpacked)?;
        let allowance = source.get_ref().allowance.clone();
        skip_line_ends(&mut source)?;
        let record = next_record(&mut source, &allowance, store)?;
        // Reading on reaches the checksum. What is wrong after that is the next record's.
        let more = skip_line_ends(&mut source);
        let is_in_garbage = source.buffer().first().is_some_and(|byte| *byte != MARK[0]);
        match more {
            _ if source.get_ref().is_plain() || source.get_ref().finished.is_some() => Ok(record),
            Ok(_) if is_in_garbage => {
                Err(Fault::Garbled("the record is longer than it states".into()))
            }
            more => Ok(more.map(|_| record)?),
        }
    };
    record().map_err(|fault| match fault {
        Fault::Staging(cause) => Error::Staging(cause),
        fault => Error::Damaged {
            file: path.display().to_string(),
            offset,
            cause: fault.cause(),
        },
    })
}

/// Reads a block of `len` bytes into a record with the fields `warc`, which were read as `heads`.
pub(crate) fn read_block(
    source: &mut impl BufRead,
    warc: Head,
    mut heads: Vec<u8>,
    len: u64,
    allowance: &Allowance,
    store: &Store,
) -> Result<Record, Fault> {
    let mut record = Record {
        warc,
        ..Record::default()
    };
    let mut block = source.take(len);
    let start = read_http_head(&mut block, &mut record, &mut heads)?;
    let mut body = store.writer();
    body.fill(start.chain(&mut block))
        .map_err(Fault::Staging)??;
    if block.limit() > 0 {
        let cause = format!(
            "the file ends {} bytes before the record does",
            block.limit()
        );
        return Err(Fault::Overlong(
            cause,
            body.finish().map_err(Fault::Staging)?,
        ));
    }
    let body = body.finish().map_err(Fault::Staging)?;
    record.payload = body;
    record.as_read = Some(AsRead { heads, body });
    let is_response = record.is(RecordType::Response);
    if let Some(http) = record.http.as_mut().filter(|_| is_response) {
        let is_short = is_short(http, body.len);
        let decoded = decode_stored(http, body, allowance, store).map_err(Fault::Staging)?;
        record.payload = decoded.payload;
        if is_short || decoded.is_cut {
            record.mark_truncated(Truncation::Unspecified);
        }
    }
    Ok(record)
}

/// Reads the HTTP head of `record` from the start of its `block`, if it has one, and adds its bytes to
/// `heads`. Gives the bytes that it has read and that are no head.
pub(crate) fn read_http_head(
    block: &mut Take<impl BufRead>,
    record: &mut Record,
    heads: &mut Vec<u8>,
) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    let is_web = record
        .target_uri()
        .is_some_and(|uri| uri.get(..4).is_some_and(|s| s.eq_ignore_ascii_case("http")));
    // A segment has to stay as it is to the byte, unless it is joined to the others.
    if is_web
        && !record.is_segment()
        && (record.is_response_or_revisit() || record.is(RecordType::Request))
    {
        loop {
            let ended = read_raw(block, &mut start)? || block.limit() == 0;
            let http = Head::parse(&start);
            let is_message = if record.is(RecordType::Request) {
                http.first_line.contains(" HTTP/")
            } else {
                http.status_code().is_some()
            };
            if !(ended && is_message) {
                break;
            }
            // Heads such as `100 Continue` and `103 Early Hints` come before the response's own.
            let is_interim = matches!(http.status_code(), Some(100 | 102..200))
                && (heads.len() as u64) < MAX_HEAD;
            record.http = Some(http);
            heads.append(&mut start);
            if !is_interim {
                break;
            }
        }
    }
    as_http_1_1(record);
    Ok(start)
}

/// pywb refuses any later version in a status line, so the real one moves to `WARC-Protocol`.
fn as_http_1_1(record: &mut Record) {
    let (Some(code), Some(http)) = (record.status(), &mut record.http) else {
        return;
    };
    let as_sent = std::mem::take(&mut http.first_line);
    let mut words = as_sent.splitn(3, ' ');
    let version = words.next().unwrap_or_default();
    http.first_line = match words.nth(1).filter(|reason| !reason.is_empty()) {
        Some(reason) => format!("HTTP/1.1 {code} {reason}"),
        None => Head::status(code).first_line,
    };
    if version != "HTTP/1.1" && record.warc.get(fields::PROTOCOL).is_none() {
        record.set_protocol(version);
    }
}
