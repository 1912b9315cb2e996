//! Makes bodies, records and packages, with none of our writers.

use std::io::{Cursor, Write};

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
    record("response", name, "", format!("HTTP/1.1 200 OK\n\nthe body of {name}").as_bytes())
}

pub fn zip(entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    // As a stream, so that each entry's size follows it.
    let mut zip = zip::ZipWriter::new_stream(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner().into_inner()
}

/// Text that shrinks only by half.
pub fn noise(seed: &str, len: usize) -> String {
    let blocks = (0..len / 64).map(|at| leanwarc_archive::Digest::of(format!("{seed}{at}").as_bytes()).hex());
    blocks.collect()
}
