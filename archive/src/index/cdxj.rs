//! Lines of a CDXJ index, as pywb and ReplayWeb.page read them.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::error::Error;
use crate::http::media::essence;
use crate::index::capture::Capture;
use crate::index::post_query::{method_of, post_query, start_of};
use crate::index::surt::surt;
use crate::store::bodies::Store;
use crate::warc::dates::{parse_timestamp14, timestamp14};
use crate::warc::fields::{self, RecordType};

use crate::warc::record::Record;

use crate::warc::writer::Placement;

/// The index line of `record`, or `None` if replay never looks such a record up.
/// An index is these lines in byte order.
pub fn index_line(
    record: &Record,
    request: Option<&Record>,
    filename: &str,
    place: Placement,
    store: &Store,
) -> io::Result<Option<String>> {
    let digest = if record.is(RecordType::Response) && record.http.is_some() {
        Some(record.verified_payload_digest(store)?)
    } else {
        record.payload_digest().map(String::from)
    };
    let (true, Some(uri), Some(date)) = (record.is_capture(), record.target_uri(), record.date())
    else {
        return Ok(None);
    };
    let mut fields = json!({"url": uri});
    fields["mime"] = if record.is(RecordType::Revisit) {
        "warc/revisit".into()
    } else {
        essence(record.content_type()).into()
    };
    if let Some(status) = record.status() {
        fields["status"] = status.to_string().into();
    }
    match digest.as_deref() {
        // pywb looks for this text within the digest of the original's line, which may lack a
        // label.
        Some(digest)
            if record.is(RecordType::Revisit)
                && record.warc.get(fields::REFERS_TO_FILENAME).is_some() =>
        {
            fields["digest"] = digest.rsplit(':').next().into();
        }
        Some(digest) => fields["digest"] = digest.into(),
        None if record.is_unresolved() => {}
        None => fields["digest"] = record.payload.digest.to_string().into(),
    }
    if record.is(RecordType::Response) && record.stored_body() != record.payload {
        fields["decoded"] = record.payload.digest.to_string().into();
    }
    fields["length"] = place.len.to_string().into();
    fields["offset"] = place.offset.to_string().into();
    fields["filename"] = filename.into();
    if record.is_rebuilt() {
        fields["rebuilt"] = "mirror".into();
    }
    if let Some(referrer) = request.and_then(|request| request.header("referer")) {
        fields["referrer"] = referrer.into();
    }

    let mut keyed = uri.to_owned();
    let method = method_of(request);
    if method != "GET"
        && let Some(request) = request
    {
        keyed += &format!(
            "{}__wb_method={method}",
            if uri.contains('?') { '&' } else { '?' }
        );
        fields["method"] = method.into();
        if matches!(method, "POST" | "PUT") {
            let query = post_query(request.content_type(), &start_of(request, store)?);
            if !query.is_empty() {
                keyed += &format!("&{query}");
            }
            fields["requestBody"] = query.into();
        }
    }
    Ok(Some(format!(
        "{} {} {fields}",
        surt(&keyed),
        timestamp14(date)
    )))
}

/// What a line of an index says.
pub struct IndexEntry {
    /// The capture.
    pub capture: Capture,
    /// Whether it states a status. A revisit without an HTTP head has none.
    pub has_status: bool,
    /// Whether it was made from a mirror.
    pub is_rebuilt: bool,
    /// The digest of its body when decoded, if it is stored in chunks or in a coding.
    pub decoded: Option<String>,
    /// The name of the WARC.
    pub file: String,
    /// Where the record starts in that.
    pub offset: u64,
    /// Where it ends, if the line says so.
    pub end: Option<u64>,
}

pub(crate) fn parse_line(line: &str) -> Option<IndexEntry> {
    let (key, fields) = line.split_at(line.find(" {")?);
    let fields: Value = serde_json::from_str(fields).ok()?;
    let text = |name: &str| fields[name].as_str().map(String::from);
    // Writers differ in whether they quote numbers.
    let number = |name: &str| {
        fields[name]
            .as_u64()
            .or_else(|| fields[name].as_str()?.parse().ok())
    };
    let capture = Capture {
        uri: text("url")?,
        date: parse_timestamp14(key.rsplit(' ').next()?.get(..14)?)?,
        method: text("method").unwrap_or_else(|| "GET".into()),
        posted: text("requestBody").unwrap_or_default(),
        referrer: text("referrer"),
        content_type: text("mime").unwrap_or_default(),
        status: number("status")
            .and_then(|status| status.try_into().ok())
            .unwrap_or(200),
        digest: text("digest").unwrap_or_default(),
    };
    let file = Path::new(&text("filename")?).file_name()?.to_str()?.into();
    let offset = number("offset")?;
    let end = number("length").and_then(|len| offset.checked_add(len));
    Some(IndexEntry {
        capture,
        has_status: number("status").is_some(),
        is_rebuilt: text("rebuilt").is_some(),
        decoded: text("decoded"),
        file,
        offset,
        end,
    })
}

pub(crate) fn index_lines(
    index: &Path,
) -> Result<impl Iterator<Item = Result<String, Error>> + use<>, Error> {
    let unreadable = Error::unreadable(index);
    let lines = BufReader::new(File::open(index).map_err(unreadable)?).split(b'\n');
    let index = index.to_owned();
    Ok(lines.map(move |line| {
        Ok(
            String::from_utf8_lossy(&line.map_err(Error::unreadable(&index))?)
                .trim_end()
                .into(),
        )
    }))
}

/// What the lines of `index` say. One that cannot be read is passed over.
pub fn index_entries(
    index: &Path,
) -> Result<impl Iterator<Item = Result<IndexEntry, Error>> + use<>, Error> {
    Ok(index_lines(index)?.filter_map_ok(|line| parse_line(&line)))
}
