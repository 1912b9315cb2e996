//! What an archive says of its own changes. `docs/format.md` has the fields.

use std::io;

use leanwarc_archive::{Head, MediaKind, Record, RecordType, Store};
use leanwarc_crawler::{RecordId, Recording};
use leanwarc_determinism::PINS_URL;

use crate::context::software::{SOFTWARE, now};
use crate::filter_check::drops::Cause;
use crate::write::series::FIELDS_TYPE;

pub(crate) const DROP_LIST_URI: &str = "urn:leanwarc:dropped";

/// How a body is altered.
#[derive(Clone, Copy)]
pub(crate) struct Alterations {
    /// How many functions are cut, if it is pruned.
    pub cuts: Option<usize>,
    pub is_pinned: bool,
    /// Whether it is a document that is made to ask for marked URLs.
    pub is_redirected: bool,
    pub is_unlocked: bool,
    /// Whether it is a document that is given cookies and storage to start with.
    pub is_primed: bool,
    /// Whether it is a manifest that lists less.
    pub is_trimmed: bool,
}

pub(crate) fn mark_altered(record: &mut Record, original: &Record, ways: Alterations) {
    let all = [
        (ways.cuts.is_some(), "pruned"),
        (ways.is_pinned, "pinned"),
        (ways.is_redirected, "redirected"),
        (ways.is_unlocked, "unlocked"),
        (ways.is_primed, "primed"),
        (ways.is_trimmed, "trimmed"),
    ];
    let ways: Vec<_> = all
        .into_iter()
        .filter_map(|(holds, way)| holds.then_some(way))
        .collect();
    record.set_record_id(&original.derived_id(&record.payload.digest.hex()));
    record.mark_altered(&ways.join(", "));
    record
        .warc
        .push("Leanwarc-Original-Record-ID", original.record_id());
    record
        .warc
        .push("Leanwarc-Original-Payload-Digest", original.payload.digest);
    record
        .warc
        .push("Leanwarc-Original-Length", original.payload.len);
}

/// The note on how `record` was made from `original`.
pub(crate) fn note_on(
    record: &Record,
    original: &Record,
    Alterations {
        cuts,
        is_pinned,
        is_redirected,
        is_unlocked,
        is_primed,
        is_trimmed,
    }: Alterations,
    store: &Store,
) -> io::Result<Record> {
    let mut fields = Head::default()
        .with("software", SOFTWARE)
        .with("original-payload-digest", original.payload.digest);
    if let Some(cuts) = cuts {
        fields.push(
            "pruned",
            format!(
                "the bodies of {cuts} functions that no page was seen to run, and perhaps comments and white space"
            ),
        );
    }
    if is_pinned && original.media_kind() == MediaKind::Script {
        fields.push(
            "pinned",
            "the pins, before the first statement, since a worker runs this script",
        );
    } else if is_pinned {
        fields.push(
            "pinned",
            format!(
                "one tag that loads {PINS_URL}, and a Server-Timing header with the capture time"
            ),
        );
    }
    if is_redirected {
        fields.push(
            "redirected",
            "a marker in the URL of each pruned script, and a tag whose script adds those to other loads",
        );
    }
    if is_unlocked {
        fields
            .push("unlocked", "an underscore for the first letter of integrity, and of a security policy's http-equiv");
    }
    if is_primed {
        fields.push(
            "primed",
            "one tag that sets the cookies and the storage of the crawl's login or of its answer to a consent banner",
        );
    }
    if is_trimmed {
        fields.push(
            "trimmed",
            "the renditions and the segments that are not stored",
        );
    }
    let mut note = Record::new(
        RecordType::Metadata,
        record.target_uri(),
        record.date().unwrap_or_default(),
        FIELDS_TYPE,
        store.put(&fields.field_bytes())?,
    );
    note.set_record_id(&record.derived_id("details"));
    note.set_refers_to(record.record_id());
    note.mark_added("note");
    Ok(note)
}

/// The archive itself says what it lacks, should it ever be parted from its report.
pub(crate) fn drop_list<'a>(
    recording: &Recording,
    drops: impl Iterator<Item = (&'a RecordId, &'a Cause)>,
    store: &Store,
) -> io::Result<Record> {
    let mut list = String::new();
    for (id, cause) in drops {
        let record = recording.record(*id)?;
        let url = record.target_uri();
        let date = record.date();
        let rule = &cause.rule;
        let line = serde_json::json!({"url": url, "date": date, "digest": record.payload.digest, "rule": rule, "loaded_by": cause.loaded_by});
        list += &format!("{line}\n");
    }
    let mut record = Record::new(
        RecordType::Resource,
        Some(DROP_LIST_URI),
        now(),
        "application/x-ndjson",
        store.put(list.as_bytes())?,
    );
    record.mark_added("note");
    Ok(record)
}
