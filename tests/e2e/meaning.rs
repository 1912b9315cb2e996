//! A record means the same after `reduce`, to warcio and to pywb.

use std::collections::BTreeMap;
use std::io::Read;
use std::net::TcpListener;

use fastrand::Rng;
use serde_json::Value;

use crate::other_tools::{start_pywb, succeed, tool};
use crate::run::{Run, home_with};
use crate::samples::{
    APRIL, IDENTICAL, NOT_MODIFIED, OCTOBER, UNALTERED, capture, digest_field, file, gzip, id_of,
    in_chunks, reduce, refers_to,
};

const SEEDS: std::ops::Range<u64> = 0..8;
const CAPTURES_A_SEED: usize = 25;
const COMPARED_HEADERS: [&str; 5] = [
    "content-type",
    "content-range",
    "etag",
    "x-capture",
    "x-target",
];

/// Prints each capture of the WARCs that it is given, with its body as warcio decodes it.
const DUMP: &str = "
import json, sys, warcio
for path in sys.argv[1:]:
    for record in warcio.ArchiveIterator(open(path, 'rb')):
        if record.rec_type in ('response', 'revisit'):
            http = record.http_headers
            print(json.dumps({'warc': dict(record.rec_headers.headers), 'status': http and http.get_statuscode(),
                'headers': http and {name.lower(): value for name, value in http.headers},
                'body': record.content_stream().read().decode('latin-1')}))
";

/// What a URL gave at one time.
#[derive(Clone, Debug, PartialEq)]
struct Meaning {
    status: u16,
    headers: [Option<String>; 5],
    body: String,
}

impl Meaning {
    fn head(&self, more: &str) -> Vec<u8> {
        let headers = COMPARED_HEADERS.iter().zip(&self.headers);
        let lines: String = headers
            .filter_map(|(name, value)| Some(format!("{name}: {}\r\n", value.as_ref()?)))
            .collect();
        format!("HTTP/1.1 {} Fixture\r\n{lines}{more}\r\n", self.status).into()
    }
}

struct Generated {
    url: String,
    /// As the record has it, and to the second.
    stated_date: String,
    timestamp: String,
    meaning: Meaning,
    kind: &'static str,
    /// Its digest field, if it is a plain response.
    digest: Option<String>,
}

impl Generated {
    /// warcio and pywb misread the other kinds in the input, though the standards are clear on
    /// them.
    fn is_read_by_others(&self) -> bool {
        ![
            "segments",
            "interim",
            "cut chunk",
            "not modified",
            "revisit by ID",
        ]
        .contains(&self.kind)
    }
}

/// Adds one capture. There are few URLs and few bodies, so that they meet often.
fn generate(random: &mut Rng, seed: u64, earlier: &[Generated], warc: &mut Vec<u8>) -> Generated {
    let day = earlier.len() + 1;
    let (time, digits) = [
        ("", "000000"),
        ("T10:20Z", "102000"),
        ("T10:20:30Z", "102030"),
        ("T10:20:30.5Z", "102030"),
    ][random.usize(..4)];
    let (date, url) = (
        format!("2024-05-{day:02}{time}"),
        format!("http://site{seed}.test/{}", random.u8(..4)),
    );
    let mut words = Rng::with_seed(random.u64(..3));
    let body: String = (0..600).map(|_| format!("{} ", words.u32(..999))).collect();
    let headers = [
        Some("text/plain".into()),
        None,
        Some(format!("\"{day}\"")),
        Some(day.to_string()),
        None,
    ];
    let meaning = Meaning {
        status: [200, 200, 404][random.usize(..3)],
        headers,
        body,
    };
    let original = random.choice(Vec::from_iter(
        earlier
            .iter()
            .filter(|one| one.digest.is_some() && one.meaning.status == 200),
    ));
    let responses = [
        "plain",
        "plain",
        "gzip",
        "chunks",
        "gzip and a newline",
        "cut chunk",
        "interim",
        "segments",
        "piece",
        "empty",
    ];
    let revisits = ["revisit", "revisit by ID", "not modified"];
    let kind = if original.is_some() && random.u8(..3) == 0 {
        random.choice(revisits)
    } else {
        random.choice(responses)
    }
    .unwrap();

    let mut one = Generated {
        url,
        stated_date: date,
        timestamp: format!("202405{day:02}{digits}"),
        meaning,
        kind,
        digest: None,
    };
    match original.filter(|_| revisits.contains(&kind)) {
        Some(original) => add_revisit(&mut one, original, warc),
        None => add_response(&mut one, random, warc),
    }
    one
}

/// Writes `one` as a revisit, and gives it the meaning that it then has.
fn add_revisit(one: &mut Generated, original: &Generated, warc: &mut Vec<u8>) {
    let (fields, block) = if one.kind == "not modified" {
        (one.url, one.meaning) = (original.url.clone(), original.meaning.clone());
        let tag = one.meaning.headers[2].as_ref().unwrap();
        (
            format!("{NOT_MODIFIED}{}WARC-Etag: {tag}\r\n", digest_field(b"")),
            Vec::new(),
        )
    } else {
        one.meaning.body.clone_from(&original.meaning.body);
        let name = match one.kind {
            "revisit" => {
                original.digest.clone().unwrap() + &refers_to(&original.url, &original.stated_date)
            }
            _ => format!(
                "WARC-Refers-To: {}\r\n",
                id_of("response", &original.url, &original.stated_date)
            ),
        };
        let length = format!("Content-Length: {}\r\n", one.meaning.body.len());
        (format!("{IDENTICAL}{name}"), one.meaning.head(&length))
    };
    warc.extend(capture(
        "revisit",
        &one.url,
        &one.stated_date,
        &fields,
        &block,
    ));
}

/// Writes `one` as a response of its kind, and gives it the meaning that it then has.
fn add_response(one: &mut Generated, random: &mut Rng, warc: &mut Vec<u8>) {
    let Generated {
        url,
        stated_date: date,
        meaning,
        kind,
        digest,
        ..
    } = one;
    let sized = |meaning: &Meaning, more: &str, body: &[u8]| {
        [
            meaning.head(&format!("{more}Content-Length: {}\r\n", body.len())),
            body.into(),
        ]
        .concat()
    };
    let (zipped, chunked) = (
        "Content-Encoding: gzip\r\n",
        "Transfer-Encoding: chunked\r\n",
    );
    let text = meaning.body.clone().into_bytes();
    let (record_kind, fields, block) = match *kind {
        "gzip" => (
            "response",
            digest_field(&gzip(&text)),
            sized(meaning, zipped, &gzip(&text)),
        ),
        "gzip and a newline" => (
            "response",
            String::new(),
            sized(meaning, zipped, &[gzip(&text), vec![b'\n']].concat()),
        ),
        "chunks" => (
            "response",
            digest_field(&text),
            [meaning.head(chunked), in_chunks(&text, 700)].concat(),
        ),
        "cut chunk" => {
            meaning.body.truncate(300);
            (
                "response",
                String::new(),
                [
                    &meaning.head(chunked)[..],
                    &in_chunks(&text, 700)[.."2bc\r\n".len() + 300],
                ]
                .concat(),
            )
        }
        "interim" => (
            "response",
            String::new(),
            [
                b"HTTP/1.1 103 Early Hints\r\nLink: <a>\r\n\r\n".into(),
                sized(meaning, "", &text),
            ]
            .concat(),
        ),
        "segments" => {
            let whole = sized(meaning, zipped, &gzip(&text));
            let (first, rest) = whole.split_at(random.usize(1..whole.len()));
            warc.extend(capture(
                "response",
                url,
                date,
                "WARC-Segment-Number: 1\r\n",
                first,
            ));
            let origin = id_of("response", url, date);
            let fields = format!(
                "WARC-Segment-Number: 2\r\nWARC-Segment-Origin-ID: {origin}\r\nWARC-Segment-Total-Length: {}\r\n",
                whole.len()
            );
            ("continuation", fields, rest.into())
        }
        "piece" => {
            (meaning.status, meaning.headers[1]) =
                (206, Some(format!("bytes 5-{}/9999", text.len() + 4)));
            ("response", digest_field(&text), sized(meaning, "", &text))
        }
        "empty" => {
            (meaning.body, meaning.headers[4]) =
                (String::new(), Some(format!("/elsewhere{}", &date[8..10])));
            ("response", digest_field(b""), sized(meaning, "", b""))
        }
        _ => (
            "response",
            digest.insert(digest_field(&text)).clone(),
            sized(meaning, "", &text),
        ),
    };
    warc.extend(capture(record_kind, url, date, &fields, &block));
}

/// The captures of a WARC by their URL and their day, as warcio reads them. A revisit gets the body
/// that it names.
fn read_by_warcio(run: &Run, warc: &str) -> BTreeMap<(String, String), Meaning> {
    let said = succeed(tool("python", run).args(["-c", DUMP, warc]));
    let records: Vec<Value> = said
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect();
    let key = |record: &Value, url: &str, date: &str| {
        Some((
            record["warc"][url].as_str()?.to_owned(),
            record["warc"][date].as_str()?[..10].to_owned(),
        ))
    };
    let own_key = |record: &Value| key(record, "WARC-Target-URI", "WARC-Date");
    let meaning = |record: &Value| {
        let named = key(record, "WARC-Refers-To-Target-URI", "WARC-Refers-To-Date");
        let holder = records
            .iter()
            .find(|other| own_key(other) == named)
            .unwrap_or(record);
        let headers =
            COMPARED_HEADERS.map(|name| record["headers"][name].as_str().map(String::from));
        Some(Meaning {
            status: record["status"].as_str()?.parse().ok()?,
            headers,
            body: holder["body"].as_str()?.into(),
        })
    };
    records
        .iter()
        .filter_map(|record| own_key(record).zip(meaning(record)))
        .collect()
}

/// Indexes the WARCs in `dir/archive` as a pywb collection does.
fn index(run: &Run, dir: &str) {
    succeed(tool("cdx-indexer", run).args([
        "-j",
        "-s",
        "-o",
        &format!("{dir}/index.cdxj"),
        &format!("{dir}/archive"),
    ]));
}

/// What pywb gives for each timestamp and URL when it has the folders `dirs`.
async fn read_by_pywb(run: &Run, dirs: &[&str], captures: &[(&str, &str)]) -> Vec<Meaning> {
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let _pywb = start_pywb(run, dirs, address);
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let (client, mut all) = (
        reqwest::Client::builder().no_proxy().build().unwrap(),
        Vec::new(),
    );
    for (timestamp, url) in captures {
        let response = client
            .get(format!("http://{address}/lean/{timestamp}id_/{url}"))
            .send()
            .await
            .unwrap();
        let header = |name: &str| {
            let value = response
                .headers()
                .get(name)
                .or(response.headers().get(format!("x-archive-orig-{name}")));
            value.map(|value| value.to_str().unwrap().to_owned())
        };
        let (status, headers, is_zipped) = (
            response.status().as_u16(),
            COMPARED_HEADERS.map(header),
            response.headers().contains_key("content-encoding"),
        );
        let (bytes, mut body) = (response.bytes().await.unwrap(), String::new());
        if is_zipped {
            flate2::read::GzDecoder::new(&bytes[..])
                .read_to_string(&mut body)
                .unwrap();
        } else {
            body = String::from_utf8_lossy(&bytes).into();
        }
        all.push(Meaning {
            status,
            headers,
            body,
        });
    }
    all
}

#[tokio::test]
async fn each_url_and_time_gives_the_same_response_before_and_after() {
    let (mut warc, mut readable_warc, mut all) = (Vec::new(), Vec::<u8>::new(), Vec::new());
    for seed in SEEDS {
        let (mut random, mut own) = (Rng::with_seed(seed), Vec::new());
        for _ in 0..CAPTURES_A_SEED {
            let mut records = Vec::new();
            let one = generate(&mut random, seed, &own, &mut records);
            if one.is_read_by_others() {
                readable_warc.extend(&records);
            }
            warc.extend(records);
            own.push(one);
        }
        all.extend(own);
    }
    assert_eq!(
        std::collections::BTreeSet::from_iter(all.iter().map(|one| one.kind)).len(),
        12
    );
    let run = reduce(&[warc.clone()], &UNALTERED)
        .exits(0)
        .then(&["restore", "out", "-o", "back"])
        .exits(0);
    let mut restored = Vec::new();
    let back = std::fs::File::open(run.path("back/archive/restored.warc.gz")).unwrap();
    flate2::read::MultiGzDecoder::new(back)
        .read_to_end(&mut restored)
        .unwrap();
    assert!(restored == warc, "the input is not restored to the byte");

    let readable = Vec::from_iter(all.iter().filter(|one| one.is_read_by_others()));
    std::fs::create_dir_all(run.path("before/archive")).unwrap();
    std::fs::write(run.path("before/archive/a.warc"), readable_warc).unwrap();
    index(&run, "before");

    for (dir, warc, expected) in [
        ("before", "before/archive/a.warc".into(), readable),
        ("out", run.warc(), all.iter().collect()),
    ] {
        let by_warcio = read_by_warcio(&run, &warc);
        let captures = Vec::from_iter(
            expected
                .iter()
                .map(|one| (one.timestamp.as_str(), one.url.as_str())),
        );
        for (one, by_pywb) in expected
            .iter()
            .zip(read_by_pywb(&run, &[dir], &captures).await)
        {
            let (key, name) = (
                (one.url.clone(), one.stated_date[..10].to_owned()),
                format!("{dir}: {} {} {}", one.kind, one.url, one.stated_date),
            );
            assert_eq!(by_warcio.get(&key), Some(&one.meaning), "warcio, {name}");
            assert_eq!(by_pywb, one.meaning, "pywb, {name}");
        }
    }
}

#[tokio::test]
async fn revisits_of_a_later_crawl_find_their_originals_in_pywb() {
    let (body, names) = (
        "%PDF the rules of the reading room",
        ["rules.pdf", "copy.pdf"],
    );
    let revisit = |name: &str| {
        let url = format!("https://a.test/{name}");
        let fields = format!(
            "{IDENTICAL}{}{}",
            digest_field(body.as_bytes()),
            refers_to(&url, APRIL)
        );
        capture(
            "revisit",
            &url,
            OCTOBER,
            &fields,
            format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).as_bytes(),
        )
    };
    let zipped = gzip(b"news");
    let coded = crate::site::response(200, "Content-Encoding: gzip\r\n", &zipped);
    let records = [
        file(names[0], body),
        file(names[1], body),
        capture(
            "response",
            "https://a.test/news",
            APRIL,
            &digest_field(&zipped),
            &coded,
        ),
    ];
    let run = reduce(&records, &UNALTERED).exits(0);
    let news = capture(
        "revisit",
        "https://a.test/news",
        OCTOBER,
        &format!(
            "{IDENTICAL}{}{}",
            digest_field(&zipped),
            refers_to("https://a.test/news", APRIL)
        ),
        &coded[..coded.len() - zipped.len()],
    );
    let later = home_with(&[("b.warc", &[names.map(revisit).concat(), news].concat())]);
    std::fs::create_dir(run.path("later")).unwrap();
    std::fs::rename(later.path().join("in"), run.path("later/archive")).unwrap();
    index(&run, "later");
    // With our index, and with one that is made from our records.
    for _ in 0..2 {
        let captures = [
            ("20241001120000", "https://a.test/rules.pdf"),
            ("20241001120000", "https://a.test/copy.pdf"),
            ("20241001120000", "https://a.test/news"),
        ];
        for (found, body) in read_by_pywb(&run, &["out", "later"], &captures)
            .await
            .into_iter()
            .zip([body, body, "news"])
        {
            assert_eq!((found.status, found.body.as_str()), (200, body));
        }
        index(&run, "out");
    }
}
