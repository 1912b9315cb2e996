//! One request of a visit, and the record that answers it.

use leanwarc_archive::{Blob, Record};
use leanwarc_browser::{Destination, Request};
use leanwarc_determinism::Closeness;
use url::Url;

use crate::context::observation::Use;
use crate::context::shared::CrawlContext;
use crate::origin::request::{Page, RecordId};

/// A request for an `http` or `https` URL.
pub(crate) struct Exchange<'a> {
    pub context: &'a CrawlContext,
    pub page: &'a Page,
    pub request: &'a Request,
    pub url: Url,
    pub body: Blob,
    pub purpose: Use,
    /// Its type as filter lists name it.
    pub kind: &'static str,
    /// Whether it may go to the live site.
    pub may_send: bool,
}

/// What the origin has for a request.
pub(crate) struct Answer {
    pub id: RecordId,
    pub record: Record,
    /// Where it redirects to.
    pub redirect: Option<Url>,
    /// The redirects that led to the request.
    pub passed: Vec<RecordId>,
    /// Whether it may have come from a private address.
    pub is_trusted: bool,
    /// Whether this load has had it for the same request before.
    pub is_repeat: bool,
    /// The URL matching that it has needed, if the visit notes that.
    pub closeness: Option<Closeness>,
}

impl Answer {
    /// Whether a frame or the tab will show it.
    pub fn is_document(&self, exchange: &Exchange) -> bool {
        exchange.request.destination.is_some() && self.redirect.is_none()
    }
}

/// What a request is for, and its type as filter lists name it.
pub(crate) fn purpose(request: &Request) -> (Use, &'static str) {
    // DevTools gives `<link rel=prefetch>` the type of `fetch()`, but no code can read its answer.
    let is_prefetch = request
        .header("sec-purpose")
        .is_some_and(|purpose| purpose.starts_with("prefetch"));
    match (request.destination, request.resource_type.as_str()) {
        (Some(Destination::Page), _) => (Use::Page, "document"),
        (Some(_), _) => (Use::Frame, "subdocument"),
        (_, "Script") => (Use::Script, "script"),
        // A service worker fetches to fill its cache.
        (_, "XHR" | "Fetch") if request.is_background || is_prefetch => {
            (Use::Other, "xmlhttprequest")
        }
        (_, "XHR" | "Fetch" | "EventSource") => (Use::Data, "xmlhttprequest"),
        (_, "Stylesheet") => (Use::Other, "stylesheet"),
        (_, "Image") => (Use::Other, "image"),
        (_, "Font") => (Use::Other, "font"),
        (_, "Media") => (Use::Other, "media"),
        (_, "Ping") => (Use::Other, "ping"),
        _ => (Use::Other, "other"),
    }
}
