//! The readers of archives and of what a run stores.

use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::{KOI8_R, UTF_8};
use leanwarc_archive::{
    Blob, Catalog, Error, Head, Journal, JournalFormat, Placement, Record, Records, WarcWriter,
    body_encoding, decode_body, html_title, index_line, posted, read,
};
use leanwarc_pipeline::Restorable;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::{Property, Scratch};

fn all(records: &Records) -> impl Iterator<Item = Record> {
    records.scan().map(|found| found.unwrap().1)
}

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../stored/archive-1");
const MESSAGE: &[u8] = b"HTTP/2 200\r\nContent-Type: text/html;\r\n charset=gbk\r\nTransfer-Encoding: chunked\r\n\r\n5;x\r\nhello\r\n0\r\n\r\n";
const LINE: &str = r#"test,a)/ 20200102030405 {"url":"http://a.test/%2541?sid=1&cfid=1&cftoken=2","mime":"text/html","status":"200","digest":"sha1:A","method":"POST","requestBody":"a=true","offset":"0","filename":"a.warc"}"#;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    out.write_all(bytes).and_then(|()| out.finish()).unwrap()
}

pub(crate) fn record(kind: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:x:{kind}>\r\nWARC-Target-URI: <http://a.test/>\r\nWARC-Date: 2020-01-02T03:04:05Z\r\n\
         WARC-Payload-Digest: sha1:A\r\nWARC-Block-Digest: sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ\r\nContent-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

fn records() -> [Vec<u8>; 3] {
    let post = b"POST / HTTP/1.1\r\nContent-Type: application/json\r\n\r\n{\"a\":[true]}";
    [
        record("response", MESSAGE),
        record("request", post),
        record("revisit", b""),
    ]
}

/// Whatever is read can be written, and then reads as it did.
fn round_trip(bytes: &[u8]) -> bool {
    let scratch = Scratch::new();
    let (input, output, store) = (
        scratch.file("input", bytes),
        scratch.path("output"),
        &scratch.store,
    );
    if let Ok((catalog, captures)) = Catalog::open(&input, store.clone()) {
        (0..captures.len())
            .for_each(|at| assert!(!matches!(catalog.record(at), Err(Error::Staging(_)))));
    }
    let mut contents = match read(&input, store) {
        Ok(contents) if !contents.records.is_empty() => contents,
        outcome => {
            assert!(
                matches!(outcome, Ok(_) | Err(Error::Format { .. })),
                "{outcome:?}"
            );
            return false;
        }
    };
    contents.records.resolve_revisits(None).unwrap();
    let mut writer = WarcWriter::create(&output, Default::default()).unwrap();
    for record in all(&contents.records) {
        let line = index_line(
            &record,
            None,
            "output",
            writer.write(&record, store).unwrap(),
            store,
        )
        .unwrap();
        assert!(line.is_none_or(|line| !line.contains('\n')));
    }
    writer.finish().unwrap();
    let again = read(&output, store).unwrap();
    assert_eq!(
        (again.records.len(), again.damage.len()),
        (contents.records.len(), 0)
    );
    for (before, after) in all(&contents.records).zip(all(&again.records)) {
        assert_eq!((after.url(), after.date()), (before.url(), before.date()));
        if let Some(exact) = before.unaltered() {
            assert_eq!(after.as_read.as_ref(), Some(exact));
            continue;
        }
        let heads = before.http.as_ref().map(Head::to_bytes).unwrap_or_default();
        let exact = after.as_read.unwrap();
        assert!(
            [exact.heads, store.get(exact.body).unwrap()]
                .concat()
                .ends_with(&[heads, store.get(before.payload).unwrap()].concat())
        );
    }
    true
}

/// WARC and ARC, in each compression.
pub const WARC: Property = Property {
    name: "warc",
    samples: || {
        let arc = b"filedesc://a.arc 0.0.0.0 20140216050221 text/plain 3\nabc\nhttp://a.test/ 192.0.2.1 20140216050221 text/html 21\nHTTP/1.1 200 OK\r\n\r\nhi\n";
        let frames = records().map(|record| zstd::encode_all(&record[..], 1).unwrap());
        vec![
            records().concat(),
            records().map(|record| gzip(&record)).concat(),
            gzip(&records().concat()),
            frames.concat(),
            arc.into(),
        ]
    },
    check: round_trip,
};

/// HAR.
pub const HAR: Property = Property {
    name: "har",
    samples: || {
        let entry = |status, content| {
            let request = json!({"method": "POST", "url": "http://u:p@a.test/é", "postData": {"params": [{"name": "a", "value": "b"}]}});
            let headers = json!([{"name": "content-encoding", "value": "gzip\nbr"}, {"name": "content-range", "value": "bytes 0-1/2"}]);
            let response = json!({"status": status, "httpVersion": "h2", "headers": headers, "redirectURL": "/b", "content": content});
            json!({"pageref": "p", "startedDateTime": "2020-01-02T04:04:05.5+01:00", "request": request, "response": response})
        };
        let contents = [
            (
                200,
                json!({"mimeType": "text/html; charset=gbk", "text": "中"}),
            ),
            (
                206,
                json!({"encoding": "base64", "text": "AAE=", "size": 2}),
            ),
        ];
        vec![
            json!({"log": {"pages": [], "entries": contents.map(|(status, content)| entry(status, content))}})
                .to_string()
                .into(),
        ]
    },
    check: round_trip,
};

/// WACZ, whole or cut.
pub const WACZ: Property = Property {
    name: "wacz",
    samples: || {
        let package = |method| {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            let pages = br#"{"url":"http://a.test/","ts":"2020-01-02T03:04:05Z"}"#;
            for (name, bytes) in [
                ("archive/a.warc", &records().concat()[..]),
                ("indexes/i.cdxj", LINE.as_bytes()),
                ("pages/p.jsonl", pages),
            ] {
                zip.start_file(
                    name,
                    SimpleFileOptions::default().compression_method(method),
                )
                .unwrap();
                zip.write_all(bytes).unwrap();
            }
            zip.finish().unwrap().into_inner()
        };
        [
            zip::CompressionMethod::Stored,
            zip::CompressionMethod::Deflated,
        ]
        .map(package)
        .into()
    },
    check: round_trip,
};

/// HTTP heads, codings, charsets and request bodies. A head never gains a field, and states the
/// length of its payload. Nothing in a document overrides a charset or a title that comes first.
pub const HTTP: Property = Property {
    name: "http",
    samples: || {
        let coded = |coding: &str, body: &[u8]| {
            [
                format!("HTTP/1.1 200 OK\r\nContent-Encoding: {coding}\r\n\r\n").as_bytes(),
                body,
            ]
            .concat()
        };
        let form = b"POST / HTTP/1.1\r\nContent-Type: multipart/form-data; boundary=B\r\n\r\n--B\r\nX: y; name=\"a\"\r\n\r\n<meta charset=gbk>\r\n--B--";
        let json =
            b"POST / HTTP/1.1\r\nContent-Type: application/json\r\n\r\n{\"a\":[1,{\"a\":null}]}";
        vec![
            MESSAGE.into(),
            coded("gzip", &gzip(b"hello")),
            coded("br, deflate", b"\x0b\x05\x80hello world\x03"),
            coded("identity", b"<meta charset=utf-16><title>a&amp;</title>"),
            form.into(),
            json.into(),
        ]
    },
    check: |bytes| {
        let (head, body) = bytes.split_at(
            bytes
                .windows(4)
                .position(|end| end == b"\r\n\r\n")
                .map_or(bytes.len(), |at| at + 4),
        );
        let (mut head, store) = (Head::parse(head), Scratch::new());
        assert!(Head::parse(&head.to_bytes()).fields.len() <= head.fields.len());
        let content_type = head.get("content-type").unwrap_or_default();
        let marked = [b"\xef\xbb\xbf<title>first</title>", body].concat();
        assert_eq!(html_title(content_type, &marked).as_deref(), Some("first"));
        let declared = [b"<meta charset=koi8-r>", body].concat();
        assert_eq!(body_encoding("text/html", &declared, UTF_8), KOI8_R);
        // Markup that can be read as ASCII is not in UTF-16, whatever it says.
        let encoding = body_encoding("text/html", &[b" ", body].concat(), UTF_8);
        assert_eq!(encoding, encoding.output_encoding());
        assert_eq!(posted(content_type, body).is_empty(), body.is_empty());
        let payload = decode_body(
            &mut head,
            store.store.put(body).unwrap(),
            u64::MAX,
            &store.store,
        )
        .unwrap()
        .payload;
        assert_eq!(
            head.get("content-length"),
            Some(&*store.store.get(payload).unwrap().len().to_string())
        );
        true
    },
};

/// CDXJ, and the sort keys of URLs. The line that we write for a capture is one that we read.
pub const INDEX: Property = Property {
    name: "index",
    samples: || {
        vec![
            format!(
                "!meta\n{LINE}\n{}",
                LINE.replace("text/html", "warc/revisit")
            )
            .into(),
        ]
    },
    check: |bytes| {
        let scratch = Scratch::new();
        std::fs::create_dir(scratch.path("archive")).unwrap();
        scratch.file("archive/a.warc", &records().concat());
        let open = |index: &[u8]| {
            Catalog::open(
                scratch.file("index.cdxj", index).parent().unwrap(),
                scratch.store.clone(),
            )
        };
        let Ok((catalog, captures)) = open(bytes) else {
            return false;
        };
        for (at, capture) in captures.iter().enumerate() {
            assert!(!matches!(catalog.record(at), Err(Error::Staging(_))));
            let record = Record::response(
                &capture.uri,
                capture.date,
                Head::status(200),
                Blob::default(),
            );
            let line = index_line(
                &record,
                None,
                "a.warc",
                Placement { offset: 0, len: 1 },
                &scratch.store,
            )
            .unwrap()
            .unwrap();
            assert_eq!(
                Vec::from_iter(
                    open(line.as_bytes())
                        .unwrap()
                        .1
                        .iter()
                        .map(|again| Some(again.uri.as_str()))
                ),
                [record.target_uri()]
            );
        }
        !captures.is_empty()
    },
};

const JOURNAL: JournalFormat = JournalFormat {
    name: "test",
    version: 1,
};

static REMAINDER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    zstd::decode_all(std::fs::File::open(Path::new(STORED).join("remainder.zst")).unwrap()).unwrap()
});

/// Journals and remainders. A journal that opens takes more; a remainder that is accepted gives
/// only original records.
pub const STATE: Property = Property {
    name: "state",
    samples: || {
        vec![
            [r#"{"test":{"version":1}}"#, "[1]", "2"]
                .map(|line| gzip(line.as_bytes()))
                .concat(),
            REMAINDER.clone(),
        ]
    },
    check: |bytes| {
        let scratch = Scratch::new();
        let path = scratch.file("journal", bytes);
        let mut is_taken = false;
        if let Ok(mut journal) = Journal::open(&path, JOURNAL, |_: Value| Ok(true)) {
            journal.append(&"last").unwrap();
            drop(journal);
            let mut entries = Vec::<Value>::new();
            Journal::open(&path, JOURNAL, |entry| {
                entries.push(entry);
                Ok(true)
            })
            .unwrap();
            assert_eq!(entries.last().unwrap(), "last");
            is_taken = entries.len() > 1;
        }
        let restore = |name: &str, remainder: &[u8]| {
            let file = scratch.file("remainder", &zstd::encode_all(remainder, 1).unwrap());
            let run = Restorable {
                dir: STORED.as_ref(),
                remainder: Some(&file),
                collection: &[],
                reading: Default::default(),
            };
            let warc = run.restore(&scratch.path(name)).ok()?.warc?;
            let contents = read(&warc, &scratch.store).ok()?;
            Some(Vec::from_iter(
                all(&contents.records).map(|record| record.as_read),
            ))
        };
        if let Some(records) = bytes
            .starts_with(b"{")
            .then(|| restore("mangled", bytes))
            .flatten()
        {
            let originals = restore("whole", &REMAINDER).unwrap();
            assert!(records.iter().all(|record| originals.contains(record)));
            is_taken = !records.is_empty();
        }
        is_taken
    },
};
