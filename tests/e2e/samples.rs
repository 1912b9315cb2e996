//! Makes bodies, records and packages, with none of our writers.

use std::io::{Cursor, Write};

use sha1::{Digest, Sha1};

use crate::run::{Run, home_with};
use crate::site::typed;

pub const APRIL: &str = "2024-04-01T12:00:00Z";
pub const OCTOBER: &str = "2024-10-01T12:00:00Z";
pub const IDENTICAL: &str =
    "WARC-Profile: http://netpreserve.org/warc/1.0/revisit/identical-payload-digest\r\n";
pub const NOT_MODIFIED: &str =
    "WARC-Profile: http://netpreserve.org/warc/1.0/revisit/server-not-modified\r\n";
/// Flags for a reduction that alters nothing.
pub const UNALTERED: [&str; 2] = ["--no-filter", "--no-prune"];

/// The field in which other crawlers state the digest of `payload`.
pub fn digest_field(payload: &[u8]) -> String {
    format!(
        "WARC-Payload-Digest: sha1:{}\r\n",
        data_encoding::BASE32.encode(&Sha1::digest(payload))
    )
}

/// The fields by which a revisit names a capture.
pub fn refers_to(url: &str, date: &str) -> String {
    format!("WARC-Refers-To-Target-URI: {url}\r\nWARC-Refers-To-Date: {date}\r\n")
}

/// The ID that [`capture`] gives a record.
pub fn id_of(kind: &str, url: &str, date: &str) -> String {
    format!("<urn:x:{kind}:{date}:{url}>")
}

/// A record as the standard has it. `fields` are whole lines.
pub fn capture(kind: &str, url: &str, date: &str, fields: &str, block: &[u8]) -> Vec<u8> {
    let media = match kind {
        "request" => "Content-Type: application/http; msgtype=request\r\n",
        "response" | "revisit" if !block.is_empty() => {
            "Content-Type: application/http; msgtype=response\r\n"
        }
        _ => "",
    };
    let head = format!(
        "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: {}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n\
         {media}{fields}Content-Length: {}\r\n\r\n",
        id_of(kind, url, date),
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// A 200 for `https://a.test/NAME` in April, with the type that its name suggests.
pub fn file(name: &str, body: &str) -> Vec<u8> {
    capture(
        "response",
        &format!("https://a.test/{name}"),
        APRIL,
        &digest_field(body.as_bytes()),
        &typed(name, body),
    )
}

/// Reduces a WARC of `records`, which is `in/a.warc`, to `out`.
pub fn reduce(records: &[Vec<u8>], flags: &[&str]) -> Run {
    let home = home_with(&[("a.warc", &records.concat())]);
    Run::within(home, |command| {
        command
            .args(["reduce", "in/a.warc", "-o", "out"])
            .args(flags)
    })
}

pub fn in_chunks(bytes: &[u8], size: usize) -> Vec<u8> {
    let chunks = bytes.chunks(size).chain([&[][..]]);
    chunks
        .flat_map(|chunk| [format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat())
        .collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    out.write_all(bytes).and_then(|()| out.finish()).unwrap()
}

/// A record of `http://a.test/NAME`, with LF line ends. `fields` are whole lines.
pub fn record(kind: &str, name: &str, fields: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\nWARC-Type: {kind}\nWARC-Record-ID: <urn:x:{name}>\nWARC-Target-URI: <http://a.test/{name}>\n\
         WARC-Date: 2020-01-02T03:04:05Z\n{fields}Content-Length: {}\n\n",
        block.len()
    );
    [head.as_bytes(), block, b"\n\n"].concat()
}

pub fn stored_response(name: &str) -> Vec<u8> {
    record(
        "response",
        name,
        "",
        format!("HTTP/1.1 200 OK\n\nthe body of {name}").as_bytes(),
    )
}

pub fn zip(entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    // As a stream, so that each entry's size follows it.
    let mut zip = zip::ZipWriter::new_stream(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner().into_inner()
}

/// Text that shrinks only by half.
pub fn noise(seed: &str, len: usize) -> String {
    let blocks = (0..len / 64)
        .map(|at| leanwarc_archive::Digest::of(format!("{seed}{at}").as_bytes()).hex());
    blocks.collect()
}
