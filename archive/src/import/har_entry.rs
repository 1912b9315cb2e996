//! One entry of a HAR, and the WARC records that it stands for.

use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use encoding_rs::UTF_8;
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::{Deserializer, Visitor};
use serde_json::Value;
use url::Url;

use crate::files::head::Head;
use crate::files::limits::Allowance;
use crate::http::body::{decode_stored, is_short};
use crate::http::media::essence;
use crate::http::text::declared_encodings;
use crate::store::bodies::Store;
use crate::warc::fields::Truncation;

use crate::warc::record::Record;

/// Request headers that would put the recorder's own login into an archive.
const SECRET_HEADERS: [&str; 3] = ["cookie", "authorization", "proxy-authorization"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Entry {
    pub pageref: Option<String>,
    started_date_time: Option<String>,
    request: Option<Message>,
    response: Option<Message>,
    #[serde(rename = "serverIPAddress")]
    server_ip_address: Option<String>,
}

impl Entry {
    pub fn url(&self) -> Option<&str> {
        self.request.as_ref()?.url.as_deref()
    }
}

/// A request or a response. Writers leave out, or set to null, whatever they like.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    method: Option<String>,
    url: Option<String>,
    #[serde(deserialize_with = "number")]
    status: Option<f64>,
    http_version: Option<String>,
    headers: Option<Vec<Field>>,
    #[serde(rename = "redirectURL")]
    redirect_url: Option<String>,
    #[serde(alias = "postData")]
    content: Option<Content>,
}

#[derive(Deserialize)]
struct Field {
    name: String,
    value: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Content {
    #[serde(deserialize_with = "number")]
    size: Option<f64>,
    mime_type: Option<String>,
    text: Option<Text>,
    encoding: Option<String>,
    params: Option<Vec<Field>>,
}

/// Some writers put a number in quotes, or give a whole one a point.
fn number<'de, D: Deserializer<'de>>(source: D) -> Result<Option<f64>, D::Error> {
    let value = Value::deserialize(source)?;
    Ok(value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok()))
}

/// A JSON string that may hold lone surrogates, which browsers do write and `String` refuses.
#[derive(Default)]
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;
        impl Visitor<'_> for Lossy {
            type Value = Text;
            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a string")
            }
            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
                Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
            }
        }
        deserializer.deserialize_bytes(Lossy)
    }
}

pub(crate) const NO_BODY: &str = "the HAR does not hold this response's body";

/// The response and request records of an entry, or the reason why it has none.
pub(crate) fn convert(
    entry: Entry,
    allowance: &Allowance,
    store: &Store,
) -> io::Result<Result<[Record; 2], &'static str>> {
    let request = entry.request.unwrap_or_default();
    let mut response = entry.response.unwrap_or_default();
    let url = request.url.as_deref().and_then(|url| Url::parse(url).ok());
    let Some(mut url) = url.filter(|url| matches!(url.scheme(), "http" | "https")) else {
        return Ok(Err("not an http or https URL"));
    };
    url.set_fragment(None);
    // These cannot fail on an http URL.
    let _ = (url.set_username(""), url.set_password(None));
    let Some(mut status) = response
        .status
        .map(|code| code as u16)
        .filter(|code| (200..1000).contains(code))
    else {
        return Ok(Err("the request got no final response"));
    };
    let Some(date) = entry
        .started_date_time
        .and_then(|date| date.parse::<Timestamp>().ok())
    else {
        return Ok(Err("the entry has no valid startedDateTime"));
    };
    let method = &request
        .method
        .as_deref()
        .unwrap_or("GET")
        .trim()
        .to_ascii_uppercase();
    if http::Method::from_bytes(method.as_bytes()).is_err() {
        return Ok(Err("the request's method is not valid"));
    }
    let content = response.content.take().unwrap_or_default();
    let mut http = response_fields(&response, &content);
    let Some(bytes) = body_bytes(&content, &mut http) else {
        return Ok(Err("the body is not valid base64"));
    };
    if bytes.is_empty()
        && method != "HEAD"
        && (status == 304 || (matches!(status, 200 | 206) && had_body(&content, &http)))
    {
        return Ok(Err(NO_BODY));
    }
    // The browser logs a revalidated or fully ranged body whole, and replay needs a plain 200.
    let whole_range = format!("bytes 0-{}/{}", bytes.len().saturating_sub(1), bytes.len());
    if status == 304 || (status == 206 && http.get("content-range") == Some(&whole_range)) {
        status = 200;
        http.retire("content-range");
    }
    http.first_line = Head::status(status).first_line;
    http.retire("transfer-encoding");
    // A HAR's bodies are decoded by definition, but some proxies log gzip as it was sent.
    if !bytes.starts_with(b"\x1f\x8b") {
        http.retire("content-encoding");
    }
    let is_short =
        content.size.is_none_or(|size| size <= 0.0) && is_short(&http, bytes.len() as u64);
    let decoded = decode_stored(&mut http, store.put(&bytes)?, allowance, store)?;

    let mut answer = Record::response(url.as_str(), date, http, decoded.payload);
    if is_short
        || decoded.is_cut
        || (method != "HEAD" && holds_less_than_its_size(&content, &answer))
    {
        answer.mark_truncated(Truncation::Unspecified);
    }
    if let Some(version) = response
        .http_version
        .filter(|version| version.starts_with(['h', 'H']))
    {
        answer.set_protocol(&version);
    }
    if let Some(address) = entry
        .server_ip_address
        .filter(|address| !address.is_empty())
    {
        answer.set_ip_address(address.trim_matches(['[', ']']));
    }
    let mut asked = with_fields(Head::request(method, &url), &request);
    SECRET_HEADERS.iter().for_each(|name| asked.remove(name));
    let asked = answer.with_request(
        asked,
        store.put(&posted_bytes(request.content.unwrap_or_default()))?,
    );
    Ok(Ok([answer, asked]))
}

/// The headers of a response, and those that its HAR states only apart from them.
fn response_fields(response: &Message, content: &Content) -> Head {
    let mut http = with_fields(Head::default(), response);
    let stated_type = content
        .mime_type
        .as_deref()
        .filter(|stated| !stated.starts_with("x-unknown"));
    for (name, value) in [
        ("Content-Type", stated_type),
        ("Location", response.redirect_url.as_deref()),
    ] {
        if let Some(value) = value.filter(|value| !value.is_empty() && http.get(name).is_none()) {
            http.push(name, value);
        }
    }
    http
}

/// Whether the server sent a body, whether or not the HAR holds it.
fn had_body(content: &Content, http: &Head) -> bool {
    let stated_len = http.content_length();
    content.size.is_some_and(|size| size > 0.0)
        || (content.text.is_none()
            && (content.size != Some(0.0) && stated_len != Some(0) || stated_len > Some(0)))
}

/// Browsers save only the start of a large body, Firefox its first MiB, and still state the size of
/// all of it.
fn holds_less_than_its_size(content: &Content, response: &Record) -> bool {
    const BYTE_ORDER_MARK_LEN: u64 = 3;
    let Some(text) = content.text.as_ref().filter(|text| !text.0.is_empty()) else {
        return false;
    };
    let size = content.size.unwrap_or(0.0) as u64;
    // Some writers give the size of the text as they hold it: in Base64, in UTF-8 or in UTF-16.
    let is_size_of_text =
        size == text.0.len() as u64 || size.abs_diff(2 * text.0.encode_utf16().count() as u64) <= 2;
    size > response.payload.len + BYTE_ORDER_MARK_LEN && !is_size_of_text && !response.is_coded()
}

fn with_fields(mut head: Head, message: &Message) -> Head {
    for field in message.headers.iter().flatten() {
        if !field.name.starts_with(':') && !field.name.eq_ignore_ascii_case("host") {
            // Chrome joins repeated headers with line feeds.
            let value = field.value.as_ref().map_or("", |value| &value.0);
            value
                .split('\n')
                .for_each(|value| head.push(&field.name, value));
        }
    }
    head
}

fn base64_bytes(text: &str) -> Option<Vec<u8>> {
    STANDARD_NO_PAD
        .decode(text.replace(['=', '\r', '\n', ' '], ""))
        .ok()
}

fn is_text_type(http: &Head) -> bool {
    let essence = essence(http.get("content-type").unwrap_or_default());
    essence.starts_with("text/")
        || ["json", "xml", "javascript"]
            .iter()
            .any(|end| essence.ends_with(end))
}

/// A HAR holds text already decoded. It goes back into the charset that its response declares, or
/// stays UTF-8 with a header that says so.
fn body_bytes(content: &Content, http: &mut Head) -> Option<Vec<u8>> {
    let text = content.text.as_ref().map_or("", |text| &text.0);
    if content.encoding.as_deref() == Some("base64") {
        // Some browsers say this of plain text too. The stated size then is that of the text.
        let sizes = [content.size.map(|size| size as u64), http.content_length()];
        let has_size = |len: usize| sizes.contains(&Some(len as u64));
        let lengths = [text.len(), text.encode_utf16().count()];
        let decoded = base64_bytes(text);
        let is_plain = match &decoded {
            // Others give the size of true Base64, which has no spaces.
            Some(bytes) => {
                !has_size(bytes.len())
                    && (sizes[1] == Some(text.len() as u64)
                        || (text.contains(' ') && has_size(text.len())))
            }
            None => lengths.into_iter().any(has_size) || is_text_type(http),
        };
        if !is_plain {
            return decoded;
        }
    }
    let content_type = http.get("content-type").unwrap_or_default();
    let charset = declared_encodings(content_type, text.as_bytes())
        .next()
        .unwrap_or(UTF_8);
    let (bytes, used, lossy) = charset.encode(text);
    if lossy || used != charset {
        http.set(
            "Content-Type",
            format!("{}; charset=utf-8", essence(content_type)),
        );
        return Some(text.into());
    }
    Some(bytes.into_owned())
}

fn posted_bytes(content: Content) -> Vec<u8> {
    match content.text.filter(|text| !text.0.is_empty()) {
        Some(text) if content.encoding.as_deref() == Some("base64") => {
            base64_bytes(&text.0).unwrap_or(text.0.into())
        }
        Some(text) => text.0.into(),
        None => {
            let pairs = content
                .params
                .into_iter()
                .flatten()
                .map(|p| (p.name, p.value.unwrap_or_default().0));
            url::form_urlencoded::Serializer::new(String::new())
                .extend_pairs(pairs)
                .finish()
                .into()
        }
    }
}
