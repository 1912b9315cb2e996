//! A request, the page that makes it, and the record that answers it.

use std::hash::Hash;

use jiff::Timestamp;
use leanwarc_archive::{Blob, Record};
use leanwarc_determinism::{Closeness, Kind, Request, is_same_variant};
use serde::{Deserialize, Serialize};
use url::Url;

/// A browser follows no more redirects than this.
pub(crate) const MAX_REDIRECTS: usize = 20;

/// One page at one time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Page {
    /// Its URL.
    pub url: Url,
    /// When it was captured. Of several recordings of one URL, it gets the nearest.
    pub date: Timestamp,
}

/// A record's place in a [`Recording`](crate::Recording).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RecordId(pub usize);

/// A request to find an answer for.
pub(crate) struct Wanted<'a> {
    pub request: Request<'a>,
    pub body: Blob,
    pub page: &'a Page,
    /// The redirects that led here. A server may redirect to the same URL to set a cookie.
    pub passed: &'a [RecordId],
    pub loosest: Closeness,
    /// Whether the answer may come from a private address.
    pub is_trusted: bool,
    /// Whether a [hollow](leanwarc_archive::Capture::is_hollow) response is as good as any.
    pub takes_hollow: bool,
    /// Its headers, if it is for code or data: a server may then have several answers for its URL.
    pub headers: Option<&'a [(String, String)]>,
    /// The answers that this visit has had for its URL.
    pub had: &'a [RecordId],
}

impl<'a> Wanted<'a> {
    /// A `GET` of `url` with no body, up to [`Closeness::Canonical`].
    pub fn plain(url: &'a Url, page: &'a Page) -> Self {
        let time = page.date.as_millisecond();
        Self {
            request: Request {
                url,
                method: "GET",
                posted: "",
                referrer: None,
                kind: Kind::Other,
                time,
            },
            body: Blob::of(b""),
            page,
            passed: &[],
            loosest: Closeness::Canonical,
            is_trusted: true,
            takes_hollow: false,
            headers: None,
            had: &[],
        }
    }

    /// Whether `response`, which answered `request`, is the form of its URL that is wanted.
    pub fn is_variant(&self, response: &Record, request: &Record) -> bool {
        let Some((headers, http)) = self.headers.zip(response.http.as_ref()) else {
            return true;
        };
        let now = |name: &str| {
            headers
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name))
                .map(|(_, value)| &**value)
        };
        is_same_variant(&http.words("vary"), |name| request.header(name), now)
    }
}

/// Where a response redirects a request for `url`.
pub(crate) fn redirect_of(record: &Record, url: &Url) -> Option<Url> {
    if matches!(record.status(), Some(301..=303 | 307 | 308)) {
        record.location(url)
    } else {
        None
    }
}
