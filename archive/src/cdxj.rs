//! Lines of a CDXJ index, as pywb and ReplayWeb.page read them.

use std::io;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::json;

use crate::media::essence;
use crate::post_query::{post_query, start_of};
use crate::surt::surt;
use crate::{Placement, Record, Store};

/// A time as Wayback URLs and indexes spell it: `20240401120000`, in UTC.
pub fn timestamp14(time: Timestamp) -> String {
    time.strftime("%Y%m%d%H%M%S").to_string()
}

/// The reverse of [`timestamp14`].
pub fn parse_timestamp14(text: &str) -> Option<Timestamp> {
    let civil = DateTime::strptime("%Y%m%d%H%M%S", text).ok().filter(|_| text.len() == 14)?;
    TimeZone::UTC.to_timestamp(civil).ok()
}

/// The index line of `record`, or `None` if replay never looks such a record up.
/// An index is these lines in byte order.
pub fn index_line(
    record: &Record,
    request: Option<&Record>,
    filename: &str,
    place: Placement,
    store: &Store,
) -> io::Result<Option<String>> {
    let stated = record.warc.get("WARC-Payload-Digest").filter(|_| record.is("revisit") || record.http.is_none());
    line(record, stated, request, filename, place, store)
}

/// The same for a record that is written as it was read. Its revisits know it by the digest that it states.
pub fn copied_index_line(
    record: &Record,
    request: Option<&Record>,
    filename: &str,
    place: Placement,
    store: &Store,
) -> io::Result<Option<String>> {
    line(record, record.warc.get("WARC-Payload-Digest"), request, filename, place, store)
}

fn line(
    record: &Record,
    digest: Option<&str>,
    request: Option<&Record>,
    filename: &str,
    place: Placement,
    store: &Store,
) -> io::Result<Option<String>> {
    let is_capture = ["response", "revisit", "resource"].iter().any(|kind| record.is(kind));
    let (true, Some(uri), Some(date)) = (is_capture, record.uri(), record.date()) else { return Ok(None) };
    let mut fields = json!({"url": uri});
    fields["mime"] = if record.is("revisit") { "warc/revisit".into() } else { essence(record.content_type()).into() };
    if let Some(status) = record.status() {
        fields["status"] = status.to_string().into();
    }
    fields["digest"] = digest.map_or_else(|| record.payload.digest.to_string(), String::from).into();
    fields["length"] = place.len.to_string().into();
    fields["offset"] = place.offset.to_string().into();
    fields["filename"] = filename.into();
    if let Some(referrer) = request.and_then(|request| request.header("referer")) {
        fields["referrer"] = referrer.into();
    }

    let mut keyed = uri.to_owned();
    let method = request.and_then(|request| request.http.as_ref()).map_or("GET", |http| http.method());
    if let Some(request) = request.filter(|_| method != "GET") {
        keyed += &format!("{}__wb_method={method}", if uri.contains('?') { '&' } else { '?' });
        fields["method"] = method.into();
        if matches!(method, "POST" | "PUT") {
            let query = post_query(request.content_type(), &start_of(request, store)?);
            if !query.is_empty() {
                keyed += &format!("&{query}");
            }
            fields["requestBody"] = query.into();
        }
    }
    Ok(Some(format!("{} {} {fields}", surt(&keyed), timestamp14(date))))
}
