//! Finds the pages that may run code at replay which they could not run here.
//!
//! A replay tool with more archives resolves a revisit that we cannot, and a reader's browser takes
//! a body that is too large for ours or has a coding that we kept. Such a script may call any
//! function of the page's other scripts.

use std::io;

use leanwarc_archive::{ContentRange, MediaKind, Record, RecordType, essence};
use leanwarc_crawler::{MAX_SHOWN, Origin, Use};

use crate::pages::row::PageRow;
use crate::pages::table::PageTable;

/// Whether a body of this type may be code, or may decide which code runs. A revisit without
/// headers has no type.
fn may_drive_code(record: &Record) -> bool {
    let stated = if record.http.is_some() {
        essence(record.content_type())
    } else {
        String::new()
    };
    !["image/", "audio/", "video/", "font", "text/css"]
        .iter()
        .any(|kind| stated.contains(kind))
}

/// Why a page could not use a record that it was served for `purpose`, if it could not.
fn obstacle(record: &Record, purpose: Use) -> Option<&'static str> {
    let is_script = purpose == Use::Script
        || (purpose == Use::Other && record.media_kind() == MediaKind::Script);
    let is_piece = record.status() == Some(206)
        && !record
            .http
            .as_ref()
            .and_then(ContentRange::of)
            .is_some_and(|range| range.is_whole());
    if !is_script
        && (purpose == Use::Other
            || (purpose != Use::Data && record.media_kind() != MediaKind::Html))
    {
        None
    } else if record.is_coded() {
        Some("has a coding that we could not undo")
    } else if record.payload.len > MAX_SHOWN {
        Some("is too large to load")
    } else {
        (is_script && (record.is_truncated() || is_piece)).then_some("is recorded only in part")
    }
}

/// What a page has asked for and could not use, if anything.
fn unseen_part(row: &PageRow, origin: &Origin) -> io::Result<Option<String>> {
    let recording = &origin.recording;
    for &(id, purpose) in &row.served {
        let record = recording.record(id)?;
        if let Some((uri, obstacle)) = record.target_uri().zip(obstacle(&record, purpose)) {
            return Ok(Some(format!("{uri}, which {obstacle}")));
        }
    }
    for seen in row.observations(&origin.store) {
        let seen = seen?;
        for url in seen
            .answered
            .iter()
            .chain(seen.missing.keys())
            .chain(seen.blocked.keys())
        {
            for id in recording.find_unresolved(url)? {
                let record = recording.record(id)?;
                if may_drive_code(&record) {
                    let kind = if record.is(RecordType::Revisit) {
                        "a revisit of a record"
                    } else {
                        "a segment whose others are"
                    };
                    return Ok(Some(format!(
                        "{}, which is {kind} in no input",
                        record.target_uri().unwrap_or(url.as_str())
                    )));
                }
            }
        }
    }
    Ok(None)
}

fn reason_to_hold_back(row: &PageRow, origin: &Origin) -> io::Result<Option<String>> {
    if row.facts.is_shown {
        return Ok(unseen_part(row, origin)?
            .map(|part| format!("its scripts stay whole, since it loads {part}")));
    }
    let cause = row
        .document(&origin.recording)?
        .and_then(|document| obstacle(&document, Use::Page));
    Ok(
        cause
            .map(|cause| format!("the scripts of its site stay whole, since its document {cause}")),
    )
}

/// Keeps all scripts of each such page whole.
pub(crate) fn hold_back_unseen(pages: &mut PageTable, origin: &Origin) -> io::Result<()> {
    for at in 0..pages.rows().len() {
        let row = &pages.rows()[at];
        if !row.holds_back
            && let Some(reason) = reason_to_hold_back(row, origin)?
        {
            pages.hold_back(at, reason);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use leanwarc_archive::{Blob, Head};

    use super::*;

    #[test]
    fn only_what_may_be_code_or_feed_it_holds_a_page_back() {
        let coding = Some("has a coding that we could not undo");
        for (head, purpose, expect) in [
            ("200\nContent-Type: text/javascript", Use::Script, None),
            ("200\nContent-Encoding: dcb", Use::Script, coding),
            ("200\nContent-Encoding: dcb", Use::Data, coding),
            (
                "200\nContent-Encoding: dcb\nContent-Type: text/html",
                Use::Frame,
                coding,
            ),
            (
                "200\nContent-Encoding: dcb\nContent-Type: text/javascript",
                Use::Other,
                coding,
            ),
            (
                "200\nContent-Encoding: dcb\nContent-Type: image/png",
                Use::Other,
                None,
            ),
            (
                "206\nContent-Range: bytes 0-0/9",
                Use::Script,
                Some("is recorded only in part"),
            ),
            ("206\nContent-Range: bytes 0-0/1", Use::Script, None),
        ] {
            let http = Head::parse(format!("HTTP/1.1 {head}").as_bytes());
            let record =
                Record::response("http://a.test/", Default::default(), http, Blob::of(b"1"));
            assert_eq!(obstacle(&record, purpose), expect, "{head} as {purpose:?}");
        }
    }
}
