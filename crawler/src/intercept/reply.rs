//! A record as the browser gets it. The replay server's own code adapts it, so what replay answers,
//! exploring has seen answered.

use std::io::{self, Read};

use leanwarc_archive::{Blob, MediaKind, Pieces, Record, Store, escaped_url};
use leanwarc_browser::Request;
use leanwarc_determinism::{Markup, open_to_all, parse_range};
use url::Url;

/// A body reaches the browser in one message, so larger ones are recorded but not shown.
pub const MAX_SHOWN: u64 = 48 << 20;
const MAX_SHOWN_MEDIA: u64 = 8 << 20;

pub(crate) struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status,
            headers: vec![("Content-Type".into(), content_type.into())],
            body: body.into(),
        }
    }

    pub fn remove_headers(&mut self, names: &[&str]) {
        self.headers
            .retain(|(name, _)| !names.iter().any(|own| name.eq_ignore_ascii_case(own)));
    }

    /// A frame that gets this stays as it is.
    pub fn stay() -> Self {
        Self::new(204, "text/plain", "")
    }

    pub fn open_to(mut self, request: &Request) -> Self {
        open_to_all(&mut self.headers, |name| request.header(name));
        self
    }
}

/// Whether we have all that it takes to give `record` to a browser, and to read its body ourselves.
pub fn is_readable(record: &Record) -> bool {
    !record.is_coded() && !record.is_unresolved() && record.payload.len <= MAX_SHOWN
}

/// What the recorded pieces of a body give for `request`: all of the body, or else the range that
/// it asks for.
pub(crate) fn from_pieces(
    pieces: &Pieces,
    request: &Request,
    store: &Store,
) -> io::Result<Option<Record>> {
    let most = if request.resource_type == "Media" {
        MAX_SHOWN_MEDIA
    } else {
        MAX_SHOWN
    };
    match request
        .header("range")
        .and_then(|range| parse_range(range, pieces.total()))
    {
        Some(range) => pieces.range(
            range.start..range.end.min(range.start.saturating_add(most)),
            store,
        ),
        None if pieces.total() <= most => pieces.whole(store),
        None => Ok(None),
    }
}

/// Whether a browser would show `record` as a page, and can be given it.
pub fn is_page(record: &Record, store: &Store) -> io::Result<bool> {
    let is_download = record
        .header("content-disposition")
        .is_some_and(|how| how.trim_start().starts_with("attachment"));
    if is_download || record.payload.len == 0 || !is_readable(record) {
        return Ok(false);
    }
    if !record.content_type().is_empty() {
        return Ok(record.media_kind() == MediaKind::Html
            || record.content_type().starts_with("image/svg"));
    }
    let mut start = Vec::new();
    store
        .reader(record.payload)?
        .take(1024)
        .read_to_end(&mut start)?;
    Ok(start.trim_ascii_start().starts_with(b"<"))
}

/// `record` with `body` as the answer to a `request` for `url`, or `None` if a browser cannot be
/// given it. `add` may add to an HTML document.
pub(crate) fn show(
    record: &Record,
    body: Blob,
    request: &Request,
    url: &Url,
    add: impl FnOnce(&Markup, &mut Vec<u8>),
    store: &Store,
) -> io::Result<Option<Reply>> {
    let is_media = request.resource_type == "Media";
    let is_document = request.destination.is_some();
    if record.is_coded() || (is_document && record.payload.len > MAX_SHOWN) {
        return Ok(None);
    }
    let mut served = leanwarc_replay::Reply::recorded(record, body, store)?.adapted(
        record,
        url,
        is_document.then_some(add),
    )?;
    // A player asks for a medium in many ranges, and takes the whole instead.
    if !is_media {
        served = served.ranged(request.header("range"))?;
    }
    let len = served.len;
    let mut body = Vec::new();
    if request.method != "HEAD" {
        if len > if is_media { MAX_SHOWN_MEDIA } else { MAX_SHOWN } {
            return Ok(None);
        }
        served.read_to_end(&mut body)?;
    }
    let mut headers = served.head.fields;
    // Headers reach the browser as text, in which a byte that is not UTF-8 would turn into other
    // ones.
    for (_, target) in headers
        .iter_mut()
        .filter(|(name, _)| name.eq_ignore_ascii_case("location"))
    {
        *target = escaped_url(target);
    }
    headers.push(("Content-Length".into(), len.to_string()));
    Ok(Some(Reply {
        status: served.status,
        headers,
        body,
    }))
}
