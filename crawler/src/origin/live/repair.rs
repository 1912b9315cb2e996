//! Reads a response whose head Chromium accepts and our HTTP library does not, such as
//! `http/1.2  200` or `Content-Length: unknown`. The request is sent again, and the head is mended
//! on its way to the library.

use std::io;
use std::sync::Arc;

use hyper::client::conn::http1;
use hyper::header::{HeaderName, HeaderValue};
use hyper_util::rt::TokioIo;
use leanwarc_archive::{Head, field_bytes};
use parking_lot::Mutex;
use reqwest::{Body, ClientBuilder, Response};
use tokio::io::{
    AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader,
};
use tower::BoxError;
use tower::util::MapResultLayer;
use url::Url;

/// Chromium's limit on the bytes of a head.
pub(super) const MAX_HEAD_LEN: u32 = 256 << 10;
/// The library's table of headers has no room for more.
const MAX_HEADERS: usize = 24_000;
/// Chromium looks for the status line among so many stray bytes.
const MAX_STRAY_BYTES: usize = 4;

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}
type Slot = Arc<Mutex<Option<Box<dyn Stream>>>>;

/// Whether `fault` says that a response's head could not be parsed.
pub(super) fn is_bad_head(fault: &reqwest::Error) -> bool {
    let mut causes =
        std::iter::successors(std::error::Error::source(fault), |cause| (*cause).source());
    causes.any(|cause| {
        cause
            .downcast_ref::<hyper::Error>()
            .is_some_and(hyper::Error::is_parse)
    })
}

/// A head as the library reads it. `None` if it does not start with a status line.
fn mended(raw: &[u8]) -> Option<Head> {
    let start = raw
        .windows(4)
        .take(MAX_STRAY_BYTES + 1)
        .position(|word| word.eq_ignore_ascii_case(b"http"))?;
    let mut head = Head::parse(&raw[start..]);
    let mut words = head.first_line.split_ascii_whitespace();
    let is_1_1 = words
        .next()?
        .get(5..)
        .is_some_and(|version| version >= "1.1");
    let digits: String = words
        .next()
        .unwrap_or_default()
        .chars()
        .take_while(char::is_ascii_digit)
        .collect();
    let code = if digits.is_empty() {
        200
    } else {
        digits.parse::<u16>().ok()?
    };
    head.first_line = format!("HTTP/1.{} {code} Mended", u8::from(is_1_1));

    for (_, value) in &mut head.fields {
        *value = value.replace(|c: char| c.is_ascii_control(), " ");
    }
    head.fields
        .retain(|(name, _)| HeaderName::try_from(name).is_ok());
    let is_length = |length: &String| {
        length.bytes().all(|byte| byte.is_ascii_digit()) && length.parse::<u64>().is_ok()
    };
    let lengths = head.words("content-length");
    if lengths.is_empty() || !lengths.iter().all(is_length) {
        head.retire("content-length");
    }
    if !is_1_1 {
        head.retire("transfer-encoding");
    }
    Some(head)
}

/// Copies a response with its heads mended. `may_lack_head` lets through HTTP/0.9, which is only a
/// body.
async fn copy_mended(
    mut source: impl AsyncBufRead + Unpin,
    mut out: impl AsyncWrite + Unpin,
    may_lack_head: bool,
) -> io::Result<()> {
    loop {
        let mut raw = Vec::new();
        let mut limited = (&mut source).take(MAX_HEAD_LEN.into());
        let has_ended = |raw: &[u8]| {
            raw.len() > MAX_STRAY_BYTES && (raw.ends_with(b"\n\r\n") || raw.ends_with(b"\n\n"))
        };
        while !has_ended(&raw) && limited.read_until(b'\n', &mut raw).await? > 0 {}
        let head = if limited.limit() > 0 {
            mended(&raw)
        } else {
            None
        };
        let Some(head) = head else {
            let status_line = if may_lack_head {
                &b"HTTP/1.0 200 OK\r\n\r\n"[..]
            } else {
                b""
            };
            out.write_all(&[status_line, &raw].concat()).await?;
            break;
        };
        out.write_all(&head.to_bytes()).await?;
        if !matches!(head.status_code(), Some(100 | 102..200)) {
            break;
        }
    }
    tokio::io::copy(&mut source, &mut out).await?;
    out.shutdown().await
}

fn hand_over<C>(connection: Result<C, BoxError>, slot: &Slot) -> Result<C, BoxError>
where
    C: hyper::rt::Read + hyper::rt::Write + Send + Unpin + 'static,
{
    *slot.lock() = Some(Box::new(TokioIo::new(connection?)));
    Err("the connection is taken".into())
}

/// A connection to the server of `url`. A client made by `builder` opens it, so that it goes by the
/// same resolver, proxy and certificates as any other.
async fn connect(builder: ClientBuilder, url: &Url) -> Result<Box<dyn Stream>, BoxError> {
    let slot = Slot::default();
    let filled = Arc::clone(&slot);
    let taking = MapResultLayer::new(move |connection| hand_over(connection, &filled));
    let outcome = builder
        .http1_only()
        .connector_layer(taking)
        .build()?
        .get(url.clone())
        .send()
        .await;
    let stream = slot.lock().take();
    stream.ok_or_else(|| {
        outcome
            .err()
            .map_or("there is no connection".into(), Into::into)
    })
}

/// Sends a request that has no body.
pub(super) async fn send(
    builder: ClientBuilder,
    url: &Url,
    head: &Head,
) -> Result<Response, BoxError> {
    let (from_server, mut to_server) = tokio::io::split(connect(builder, url).await?);
    let (near, far) = tokio::io::duplex(1 << 16);
    let may_lack_head = url.scheme() == "http" && url.port().is_none();
    tokio::spawn(async move {
        let (mut from_library, to_library) = tokio::io::split(far);
        tokio::select! {
            _ = tokio::io::copy(&mut from_library, &mut to_server) => {}
            _ = copy_mended(BufReader::new(from_server), to_library, may_lack_head) => {}
        }
    });
    let handshake = http1::Builder::new()
        .title_case_headers(true)
        .max_headers(MAX_HEADERS)
        .handshake(TokioIo::new(near));
    let (mut sender, connection) = handshake.await?;
    tokio::spawn(connection);
    let target = &url[url::Position::BeforePath..url::Position::AfterQuery];
    let mut request = hyper::Request::builder().method(head.method()).uri(target);
    for (name, value) in &head.fields {
        request = request.header(name, HeaderValue::from_bytes(&field_bytes(value))?);
    }
    Ok(sender
        .send_request(request.body(String::new())?)
        .await?
        .map(Body::wrap)
        .into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn heads_are_read_as_chromium_reads_them() {
        for (raw, expect) in [
            (
                "\0\0http/1.2   404  Gone\nA: b\x01c\nB C: d\n\n",
                Some("HTTP/1.1 404 Mended\r\nA: b c\r\n\r\n"),
            ),
            (
                "HTTP\nTransfer-Encoding: chunked\n\n",
                Some("HTTP/1.0 200 Mended\r\nx-orig-transfer-encoding: chunked\r\n\r\n"),
            ),
            (
                "HTTP/1.1 200\nContent-Length: -1\n\n",
                Some("HTTP/1.1 200 Mended\r\nx-orig-content-length: -1\r\n\r\n"),
            ),
            ("<html>http\n\n", None),
        ] {
            assert_eq!(
                super::mended(raw.as_bytes()).map(|head| head.to_bytes()),
                expect.map(Vec::from),
                "{raw}"
            );
        }
    }
}
