//! A response as an index describes it.

use std::io;

use jiff::Timestamp;

use crate::http::media::{MediaKind, essence};
use crate::index::post_query::{method_of, posted, start_of};
use crate::store::bodies::Store;
use crate::warc::fields::RecordType;
use crate::warc::fixity::StatedDigest;
use crate::warc::record::Record;

/// What is known of a response before it is read.
#[derive(Clone, Debug)]
pub struct Capture {
    /// Its URI.
    pub uri: String,
    /// When it was captured.
    pub date: Timestamp,
    /// The method of its request.
    pub method: String,
    /// The body of its request, as [`posted`] gives it.
    pub posted: String,
    /// The `Referer` of its request.
    pub referrer: Option<String>,
    /// Its media type.
    pub content_type: String,
    /// Its HTTP status.
    pub status: u16,
    /// The digest of its body, in whatever form the archive states it.
    pub digest: String,
}

impl Capture {
    /// Whether it is a document, a script or data with no body. Recorders write those for what came
    /// from a cache.
    pub fn is_hollow(&self) -> bool {
        let is_empty =
            || StatedDigest::parse(&self.digest).is_some_and(|digest| digest.is_of_nothing());
        let is_text = || {
            MediaKind::of(&self.content_type) != MediaKind::Other
                || essence(&self.content_type).ends_with("json")
        };
        (self.status, self.method.as_str()) == (200, "GET") && is_text() && is_empty()
    }

    /// Whether it is a revisit whose original has not been found.
    pub fn is_revisit(&self) -> bool {
        self.content_type == "warc/revisit"
    }

    /// `None` if `record` is no answer to a request.
    pub fn of(
        record: &Record,
        request: Option<&Record>,
        store: &Store,
    ) -> io::Result<Option<Self>> {
        let is_answer = (record.is(RecordType::Response) && record.http.is_some())
            || record.is(RecordType::Resource);
        let (true, Some(uri)) = (is_answer, record.target_uri()) else {
            return Ok(None);
        };
        let method = method_of(request);
        let posted = match request {
            Some(request) if method != "GET" => {
                posted(request.content_type(), &start_of(request, store)?)
            }
            _ => String::new(),
        };
        Ok(Some(Self {
            uri: uri.into(),
            date: record.date().unwrap_or_default(),
            method: method.into(),
            posted,
            referrer: request
                .and_then(|request| request.header("referer"))
                .map(Into::into),
            content_type: record.content_type().into(),
            status: record.status().unwrap_or(200),
            digest: record.payload.digest.to_string(),
        }))
    }
}
