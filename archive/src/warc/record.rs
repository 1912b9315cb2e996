//! One WARC record, whichever format it came from.

use jiff::Timestamp;
use percent_encoding::{CONTROLS, percent_encode};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::files::head::{Head, escaped_url, field_bytes};
use crate::http::body::state_length;
use crate::http::codings;
use crate::http::media::MediaKind;
use crate::store::blob::Blob;
use crate::warc::fields::{self, RecordType};

/// A record. It is written as it was read if nothing has changed it. Otherwise its length and digests
/// are worked out then.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The WARC fields.
    pub warc: Head,
    /// The HTTP head, if the block is an HTTP message.
    pub http: Option<Head>,
    /// What follows the HTTP head, decoded; or the whole block if there is none.
    pub payload: Blob,
    /// The exact bytes, if the record was read from a WARC.
    pub as_read: Option<AsRead>,
    /// Tells whether those bytes are still true of it.
    #[serde(default)]
    pub seal: Option<Seal>,
}

/// A record exactly as its WARC held it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AsRead {
    /// The WARC head, and the HTTP head if there is one.
    #[serde(with = "serde_bytes")]
    pub heads: Vec<u8>,
    /// The rest of the block, with any framing and coding.
    pub body: Blob,
}

/// What a record was when it was read. Any change to its fields or its payload breaks the seal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    pub(super) fingerprint: u64,
    /// For a revisit that has been given its body, the [key](Record::key_as_read) of its original.
    pub(super) rests_on: Option<u64>,
    /// Whether a revisit of the inputs rests on it.
    pub(super) is_original: bool,
    pub(super) member: Option<Member>,
}

/// A gzip member or a zstd frame that holds one record and nothing else, and whose checksum is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Member {
    /// The [number](crate::Store::note_input) of its file, if it is a gzip member that can be read again.
    pub input: Option<u32>,
    pub offset: u64,
    pub len: u64,
}

impl Record {
    /// A record of type `kind` that holds no HTTP message, with a fresh ID.
    pub fn new(
        kind: RecordType,
        uri: Option<&str>,
        date: Timestamp,
        content_type: &str,
        block: Blob,
    ) -> Self {
        let mut warc = Head::new("WARC/1.1")
            .with(fields::TYPE, kind.name())
            .with(fields::RECORD_ID, format!("<{}>", Uuid::new_v4().urn()))
            .with(fields::DATE, date);
        if let Some(uri) = uri {
            warc.push(fields::TARGET_URI, ascii_uri(uri));
        }
        warc.push("Content-Type", content_type);
        Self {
            warc,
            http: None,
            payload: block,
            as_read: None,
            seal: None,
        }
    }

    /// A `response` record. `payload` must be what `http` describes, but for its length.
    pub fn response(uri: &str, date: Timestamp, mut http: Head, payload: Blob) -> Self {
        state_length(&mut http, payload.len);
        let record = Self::new(
            RecordType::Response,
            Some(uri),
            date,
            "application/http; msgtype=response",
            payload,
        );
        Self {
            http: Some(http),
            ..record
        }
    }

    /// The `request` record that led to this response, to be written right after it.
    #[must_use]
    pub fn with_request(&self, mut http: Head, body: Blob) -> Self {
        if body.len > 0 || !matches!(http.method(), "GET" | "HEAD") {
            state_length(&mut http, body.len);
        }
        let date = self.date().unwrap_or_default();
        let mut record = Self::new(
            RecordType::Request,
            self.target_uri(),
            date,
            "application/http; msgtype=request",
            body,
        );
        record.warc.push(fields::CONCURRENT_TO, self.record_id());
        Self {
            http: Some(http),
            ..record
        }
    }

    /// An ID that follows from this record's and from `purpose`, so that a rerun gives the same.
    pub fn derived_id(&self, purpose: &str) -> String {
        let name = format!("{} {purpose}", self.record_id());
        format!(
            "<{}>",
            Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()).urn()
        )
    }

    /// `WARC-Target-URI`, if it is on the web.
    pub fn url(&self) -> Option<url::Url> {
        url::Url::parse(self.target_uri()?)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
    }

    /// The HTTP status of a response or a revisit.
    pub fn status(&self) -> Option<u16> {
        self.http.as_ref()?.status_code()
    }

    /// Whether its status says that the server could not answer just then.
    pub fn is_server_failure(&self) -> bool {
        matches!(self.status(), Some(408 | 429 | 500..))
    }

    /// The first value of an HTTP header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.http.as_ref()?.get(name)
    }

    /// Where its `Location` header leads a request for `url`, whatever its status.
    pub fn location(&self, url: &url::Url) -> Option<url::Url> {
        url.join(&escaped_url(self.header("location")?)).ok()
    }

    /// Whether the payload still has a coding or chunks, and so cannot be read as its type.
    pub fn is_coded(&self) -> bool {
        let Some(http) = &self.http else { return false };
        http.get("transfer-encoding").is_some()
            || http
                .words("content-encoding")
                .iter()
                .any(|coding| codings::is_known(coding))
    }

    /// Whether it is a response or a revisit whose body other records hold, or hold the rest of.
    pub fn is_unresolved(&self) -> bool {
        self.is(RecordType::Revisit) || (self.is(RecordType::Response) && self.is_segment())
    }

    /// The type of the payload, as its server or its writer gave it.
    pub fn content_type(&self) -> &str {
        self.http
            .as_ref()
            .unwrap_or(&self.warc)
            .get("Content-Type")
            .unwrap_or_default()
    }

    /// The kind of the payload.
    pub fn media_kind(&self) -> MediaKind {
        MediaKind::of(self.content_type())
    }

    /// Whether it holds a body that was served as JavaScript.
    pub fn is_script(&self) -> bool {
        self.is_response_or_resource()
            && self.media_kind() == MediaKind::Script
            && self.payload.len > 0
    }

    /// Replaces the payload, and the HTTP length with it.
    pub fn set_payload(&mut self, payload: Blob) {
        self.payload = payload;
        if let Some(http) = &mut self.http {
            http.set("Content-Length", payload.len);
        }
    }
}

/// A URI as WARC 1.1 wants it: no angle brackets, no spaces, ASCII only.
pub(crate) fn ascii_uri(uri: &str) -> String {
    let bare = uri
        .strip_prefix('<')
        .and_then(|rest| rest.strip_suffix('>'))
        .unwrap_or(uri);
    // An international host name takes Punycode, not percent escapes.
    let parsed = if bare.is_ascii() {
        None
    } else {
        url::Url::parse(bare).ok()
    };
    let parsed = parsed.filter(|url| url.host_str().is_some_and(|host| host.contains("xn--")));
    let bytes = field_bytes(parsed.as_ref().map_or(bare, url::Url::as_str));
    percent_encode(&bytes, &const { CONTROLS.add(b' ') }).to_string()
}
