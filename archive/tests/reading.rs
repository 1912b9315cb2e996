//! Inputs as other writers make them.

use std::io::Write;

use leanwarc_archive::{Contents, Error, RecordType, Store, read};
use serde_json::json;

fn open(bytes: &[u8]) -> (Result<Contents, Error>, Store, tempfile::TempDir) {
    let dir = tempfile::tempdir().expect("a temporary folder");
    let store = Store::create(dir.path().join("store")).expect("a store");
    std::fs::write(dir.path().join("input"), bytes).expect("an input file");
    (read(&dir.path().join("input"), &store), store, dir)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    out.write_all(bytes)
        .and_then(|()| out.finish())
        .expect("gzip in memory")
}

fn response(headers: &str, body: &[u8]) -> Vec<u8> {
    let block = [format!("HTTP/2 200\r\n{headers}\r\n").as_bytes(), body].concat();
    let head = format!(
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <http://a.test/b c>\r\n\
         WARC-Date: 2020-01-02T03:04:05Z\r\nContent-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), &block, b"\r\n\r\n"].concat()
}

#[test]
fn one_payload_however_it_was_sent() {
    let zipped = gzip(b"hello world");
    let chunked_zip = [
        format!("{:x}\r\n", zipped.len()).as_bytes(),
        &zipped,
        b"\r\n0\r\n\r\n",
    ]
    .concat();
    let (chunked, coded) = (
        "Transfer-Encoding: chunked\r\n",
        "Content-Encoding: gzip\r\n",
    );
    for (headers, body) in [
        (chunked, &b"5\r\nhello\r\n6;x=y\r\n world\r\n0\r\n\r\n"[..]),
        (chunked, b"b\r\nhello world\r\n"),
        (chunked, b"hello world"),
        (coded, &zipped),
        (coded, b"hello world"),
        (&format!("{chunked}{coded}"), &chunked_zip),
        ("Content-Encoding: br\r\n", b"\x0b\x05\x80hello world\x03"),
        ("Content-Encoding: br\r\n", b"hello world"),
        (
            "Content-Encoding: zstd\r\n",
            &zstd::encode_all(&b"hello world"[..], 1).unwrap(),
        ),
    ] {
        let (contents, store, _dir) = open(&response(headers, body));
        let record = &contents.unwrap().records.read(0).unwrap();
        assert_eq!(
            store.get(record.payload).unwrap(),
            b"hello world",
            "{headers} {body:?}"
        );
        assert_eq!(record.header("content-length"), Some("11"));
        assert_eq!(
            record
                .header("content-encoding")
                .or(record.header("transfer-encoding")),
            None
        );
        assert_eq!(record.http.as_ref().unwrap().first_line, "HTTP/1.1 200 OK");
        assert_eq!(record.warc.get("WARC-Protocol"), Some("h2"));
        assert_eq!(record.target_uri(), Some("http://a.test/b%20c"));
        assert_eq!(
            store.get(record.as_read.as_ref().unwrap().body).unwrap(),
            body
        );
    }
}

#[test]
fn a_body_whose_coding_is_cut_keeps_its_bytes_and_its_header() {
    let cut = &gzip(b"hello world")[..14];
    let (contents, store, _dir) = open(&response("Content-Encoding: gzip\r\n", cut));
    let record = &contents.unwrap().records.read(0).unwrap();
    assert_eq!(store.get(record.payload).unwrap(), cut);
    assert_eq!(record.header("content-encoding"), Some("gzip"));
}

#[test]
fn damage_is_placed_and_the_rest_is_kept() {
    let plain = response("", b"some body");
    for one in [plain.clone(), gzip(&plain)] {
        let contents = open(&[&one[..], &one[..one.len() - 20]].concat())
            .0
            .unwrap();
        assert_eq!(contents.records.len(), 1);
        assert!(
            matches!(contents.damage[..], [Error::Damaged { offset, .. }] if offset == one.len() as u64)
        );
    }
    let contents = open(&[&plain[..], b"junk\nmore junk\n", &plain].concat())
        .0
        .unwrap();
    assert_eq!((contents.records.len(), contents.damage.len()), (2, 1));
}

#[test]
fn an_arc_becomes_records() {
    let arc = "filedesc://a.arc 0.0.0.0 20140216050221 text/plain 3\nabc\n\
               http://a.test/ 192.0.2.1 20140216050221 text/html 21\nHTTP/1.1 200 OK\r\n\r\nhi\n";
    let (contents, store, _dir) = open(arc.as_bytes());
    let record = &contents.unwrap().records.read(1).unwrap();
    assert_eq!(store.get(record.payload).unwrap(), b"hi");
    assert_eq!(record.warc.get("WARC-Date"), Some("2014-02-16T05:02:21Z"));
}

fn har_entry(url: &str, status: i32, content: serde_json::Value) -> serde_json::Value {
    let secrets = json!([{"name": "Cookie", "value": "s=1"}, {"name": "authorization", "value": "x"}, {"name": ":path", "value": "/"}]);
    json!({"pageref": "p", "startedDateTime": "2020-01-02T04:04:05.5+01:00",
        "request": {"method": "GET", "url": url, "headers": secrets},
        "response": {"status": status, "headers": [{"name": "content-encoding", "value": "br"}], "content": content}})
}

#[test]
fn a_har_loses_its_secrets_and_keeps_its_charsets() {
    let entries = [
        har_entry(
            "http://u:p@a.test/#top",
            200,
            json!({"mimeType": "text/html; charset=windows-1251", "text": "Да"}),
        ),
        har_entry(
            "http://a.test/cached.png",
            304,
            json!({"encoding": "base64", "text": "AAE="}),
        ),
        har_entry("http://a.test/lost.png", 200, json!({"size": 9})),
        har_entry("http://a.test/aborted", -1, json!({})),
        har_entry("data:,x", 200, json!({"text": "x"})),
    ];
    let (contents, store, _dir) =
        open(format!("\u{feff}{}", json!({"log": {"entries": entries}})).as_bytes());
    let Contents {
        records,
        pages,
        skipped,
        ..
    } = contents.unwrap();
    assert_eq!(
        store.get(records.read(0).unwrap().payload).unwrap(),
        b"\xc4\xe0"
    );
    assert_eq!(
        records.read(0).unwrap().warc.get("WARC-Date"),
        Some("2020-01-02T03:04:05.5Z")
    );
    assert_eq!(
        records.read(1).unwrap().http.as_ref().unwrap().to_bytes(),
        b"GET / HTTP/1.1\r\nHost: a.test\r\n\r\n"
    );
    assert_eq!(
        (
            records.read(2).unwrap().status(),
            records.read(2).unwrap().payload.len
        ),
        (Some(200), 2)
    );
    let pairs = records.pairs().unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|at| pairs.request(at)),
        [Some(1), None, Some(3), None]
    );
    assert_eq!(
        (pages.len(), pages[0].url.as_str(), skipped.len()),
        (1, "http://a.test/", 3)
    );
}

#[test]
fn what_is_not_an_archive_is_explained() {
    let bodiless =
        json!({"log": {"entries": [har_entry("http://a.test/", 200, json!({"size": 9}))]}})
            .to_string();
    for (bytes, cause) in [
        ("", "empty"),
        ("hello", "not a web archive"),
        ("{\"log\":", "not a whole HAR"),
        ("PK..", "not a whole ZIP"),
        (&bodiless, "without bodies"),
    ] {
        let message = open(bytes.as_bytes()).0.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn zstd_is_read_by_frame_or_as_a_whole_and_a_cut_is_placed() {
    let record = response("", b"hello");
    let frame = zstd::encode_all(&record[..], 1).unwrap();
    let extension = [0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 7];
    for file in [
        [&frame[..], &extension, &frame].concat(),
        zstd::encode_all(&record.repeat(2)[..], 1).unwrap(),
    ] {
        let contents = open(&file).0.unwrap();
        assert_eq!((contents.records.len(), contents.damage.len()), (2, 0));
    }
    for len in 1..frame.len() {
        let contents = open(&[&frame[..], &frame[..len]].concat()).0.unwrap();
        assert!(
            matches!(contents.damage[..], [Error::Damaged { offset, .. }] if offset == frame.len() as u64),
            "{len}"
        );
    }
    let bomb = zstd::encode_all(&vec![0; 9 << 20][..], 1).unwrap();
    let file = [
        &[0x5d, 0x2a, 0x4d, 0x18][..],
        &(bomb.len() as u32).to_le_bytes(),
        &bomb,
    ]
    .concat();
    assert!(
        open(&file)
            .0
            .unwrap_err()
            .to_string()
            .contains("larger than 8 MiB")
    );
}

#[test]
fn mangled_input_is_never_a_panic_or_a_record_with_a_false_length() {
    let whole = response("Transfer-Encoding: chunked\r\n", b"5\r\nhello\r\n0\r\n\r\n").repeat(3);
    let mut random = fastrand::Rng::with_seed(7);
    let mut responses = 0;
    for _ in 0..300 {
        let mut bytes = whole[..random.usize(1..=whole.len())].to_vec();
        for _ in 0..3 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.choice(*b"\r\n09f:\xff ").unwrap();
        }
        for record in open(&bytes).0.into_iter().flat_map(|contents| {
            Vec::from_iter(contents.records.scan().map(|found| found.unwrap().1))
        }) {
            if record.is(RecordType::Response) && record.http.is_some() {
                responses += 1;
                assert_eq!(
                    record.header("content-length"),
                    Some(&*record.payload.len.to_string())
                );
            }
        }
    }
    assert!(responses > 50, "only {responses} were read");
}
