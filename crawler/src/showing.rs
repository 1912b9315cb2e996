//! A record as the browser gets it.

use std::io::{self, Read};

use leanwarc_archive::{MediaKind, Pieces, Record, Store, escaped_url};
use leanwarc_browser::PausedRequest;
use leanwarc_determinism::{Callback, Markup, is_withheld, open_to_all, parse_range};
use url::Url;

use crate::ordering::END_URL;
use crate::saved_storage::restoring_tag;
use crate::{Conditions, Order};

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
        Self { status, headers: vec![("Content-Type".into(), content_type.into())], body: body.into() }
    }

    /// A frame that gets this stays as it is.
    pub fn stay() -> Self {
        Self::new(204, "text/plain", "")
    }

    pub fn open_to(mut self, request: &PausedRequest) -> Self {
        open_to_all(&mut self.headers, |name| request.header(name));
        self
    }
}

/// Whether we have all that it takes to give `record` to a browser, and to read its body ourselves.
pub fn is_readable(record: &Record) -> bool {
    !record.is_coded() && !record.is_unresolved() && record.payload.len <= MAX_SHOWN
}

/// What the recorded pieces of a body give for `request`: all of the body, or else the range that it asks for.
pub(crate) fn from_pieces(pieces: &Pieces, request: &PausedRequest, store: &Store) -> io::Result<Option<Record>> {
    let most = if request.resource_type == "Media" { MAX_SHOWN_MEDIA } else { MAX_SHOWN };
    match request.header("range").and_then(|range| parse_range(range, pieces.total())) {
        Some(range) => pieces.range(range.start..range.end.min(range.start.saturating_add(most)), store),
        None if pieces.total() <= most => pieces.whole(store),
        None => Ok(None),
    }
}

/// Whether a browser would show `record` as a page, and can be given it.
pub fn is_page(record: &Record, store: &Store) -> io::Result<bool> {
    let is_download =
        record.header("content-disposition").is_some_and(|how| how.trim_start().starts_with("attachment"));
    if is_download || record.payload.len == 0 || !is_readable(record) {
        return Ok(false);
    }
    if !record.content_type().is_empty() {
        return Ok(record.media_kind() == MediaKind::Html || record.content_type().starts_with("image/svg"));
    }
    let mut start = Vec::new();
    store.open(record.payload)?.take(1024).read_to_end(&mut start)?;
    Ok(start.trim_ascii_start().starts_with(b"<"))
}

/// `None` if it cannot be shown.
pub(crate) fn show(
    record: &Record,
    request: &PausedRequest,
    conditions: &Conditions,
    store: &Store,
) -> io::Result<Option<Reply>> {
    let payload = *conditions.substitutes.get(&record.payload).unwrap_or(&record.payload);
    let (is_media, status) = (request.resource_type == "Media", record.status().unwrap_or(200));
    let range = request
        .header("range")
        .filter(|_| status == 200 && !is_media)
        .and_then(|range| parse_range(range, payload.len));
    let range = range.filter(|range| !range.is_empty());
    let part = range.clone().unwrap_or(0..payload.len);
    let len = part.end - part.start;
    let sent = if request.method == "HEAD" { 0 } else { len };
    if sent > if is_media { MAX_SHOWN_MEDIA } else { MAX_SHOWN } || record.is_coded() {
        return Ok(None);
    }
    let (mut reply, mut source) =
        (Reply::new(status, record.content_type(), Vec::with_capacity(sent as usize)), store.open(payload)?);
    source.seek_relative(part.start as i64)?;
    source.take(sent).read_to_end(&mut reply.body)?;
    if let Some(http) = &record.http {
        reply.headers = http.fields.iter().filter(|(name, _)| !is_withheld(name)).cloned().collect();
    }
    // Headers reach the browser as text, in which a byte that is not UTF-8 would turn into other ones.
    for (_, target) in reply.headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("location")) {
        *target = escaped_url(target);
    }
    if range.is_some() {
        reply.status = 206;
        reply.headers.push(("Content-Range".into(), format!("bytes {}-{}/{}", part.start, part.end - 1, payload.len)));
    } else if request.destination.is_some() && record.media_kind() == MediaKind::Html {
        let markup = Markup::scan(&reply.body);
        markup.unlock(&mut reply.body);
        if conditions.pinned {
            markup.pin(&mut reply.body);
        }
        let storage = conditions.recorded_cookies.then(|| restoring_tag(record)).flatten();
        if let Some((at, tag)) = markup.before_scripts().zip(storage) {
            reply.body.splice(at..at, tag.into_bytes());
        }
        if conditions.order == Order::FirstToLast && !record.content_type().contains("xhtml") {
            reply.body.extend(format!("<script src={END_URL}></script>").bytes());
        }
    }
    let urls = (record.uri() != Some(&request.url)).then(|| record.url().zip(Url::parse(&request.url).ok()));
    urls.flatten()
        .and_then(|(recorded, asked)| Callback::between(&recorded, &asked))
        .inspect(|callback| callback.rename(&mut reply.body));
    let stated = if request.method == "HEAD" { len } else { reply.body.len() as u64 };
    reply.headers.push(("Content-Length".into(), stated.to_string()));
    Ok(Some(reply))
}
