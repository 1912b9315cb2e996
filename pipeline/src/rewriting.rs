//! Turns the records that were read or fetched into those that are written: without the dropped
//! ones, with cuts and pins, and with the provenance of each change. `docs/format.md` has the fields.

use std::collections::{HashMap, HashSet};
use std::io;

use jiff::Timestamp;
use leanwarc_archive::{Blob, Head, MediaKind, Record, Store, request_of};
use leanwarc_crawler::RecordId;
use leanwarc_determinism::{PINS_URL, epoch_header, pins_script};
use leanwarc_js_prune::{Cut, apply};

use crate::SOFTWARE;
use crate::drops::Drops;
use crate::pinning::Pinning;

pub(crate) const FIELDS_TYPE: &str = "application/warc-fields";

/// What is to change.
#[derive(Clone, Copy)]
pub(crate) struct Changes<'a> {
    pub drops: &'a Drops,
    pub edits: &'a HashMap<Blob, Vec<Cut>>,
    pub pinning: Option<&'a Pinning>,
    /// Left off to measure a stage alone.
    pub with_provenance: bool,
}

/// A body that was changed: what it was, and the cuts that gave the new one.
pub(crate) struct Patch {
    pub original: Blob,
    pub cuts: Vec<Cut>,
}

#[derive(Default)]
pub(crate) struct Rewritten {
    pub records: Vec<Record>,
    /// By the new body.
    pub patches: HashMap<Blob, Patch>,
}

pub(crate) fn rewrite(originals: &[Record], changes: Changes, store: &Store) -> io::Result<Rewritten> {
    let requests = request_of(originals);
    let left_out: HashSet<_> = changes.drops.keys().flat_map(|id| [Some(id.0), requests[id.0]]).flatten().collect();
    let (mut out, mut new_ids, mut notes) = (Rewritten::default(), HashMap::new(), Vec::new());
    let mut first_pinned = None::<Timestamp>;
    for (at, original) in originals.iter().enumerate().filter(|(at, _)| !left_out.contains(at)) {
        let is_answer = original.is("response") || original.is("resource");
        let mut cuts = changes.edits.get(&original.payload).filter(|_| is_answer).cloned().unwrap_or_default();
        let cut_count = cuts.len();
        if let Some(pinning) = changes.pinning {
            cuts.splice(0..0, pinning.insertion(RecordId(at), original, store)?);
        }
        let mut record = original.clone();
        if !cuts.is_empty() {
            let (is_pinned, date) = (cuts.len() > cut_count, original.date().unwrap_or_default());
            record.set_payload(store.put(&apply(&store.get(original.payload)?, &cuts))?);
            record.as_read = None;
            record.warc.remove("WARC-Payload-Digest");
            if is_pinned && original.media_kind() == MediaKind::Html {
                first_pinned = Some(first_pinned.map_or(date, |first| first.min(date)));
                let (name, value) = epoch_header(date.as_second());
                record.http.iter_mut().for_each(|http| http.push(name, &value));
            }
            let is_new = out.patches.insert(record.payload, Patch { original: original.payload, cuts }).is_none();
            if changes.with_provenance {
                mark_altered(&mut record, original, cut_count > 0, is_pinned);
                new_ids.insert(original.id(), record.id().to_owned());
                if is_new {
                    notes.push(details(&record, original, cut_count, is_pinned, store)?);
                }
            }
        }
        out.records.push(record);
    }
    let links = out.records.iter_mut().flat_map(|record| &mut record.warc.fields);
    for (_, id) in links
        .filter(|(name, _)| ["WARC-Concurrent-To", "WARC-Refers-To"].iter().any(|link| name.eq_ignore_ascii_case(link)))
    {
        new_ids.get(id.as_str()).into_iter().for_each(|new| id.clone_from(new));
    }
    if let (Some(pinning), Some(date)) = (changes.pinning, first_pinned) {
        let http = Head::status(200).with("Content-Type", "text/javascript; charset=utf-8");
        let mut pins = Record::response(
            PINS_URL,
            date,
            http,
            store.put(pins_script(&pinning.profile, date.as_second()).as_bytes())?,
        );
        pins.warc.push("Leanwarc-Added", "pins");
        out.records.push(pins);
    }
    // After all captures, so that each request stays beside its response.
    out.records.extend(notes);
    if changes.with_provenance && !changes.drops.is_empty() {
        out.records.push(drop_list(originals, changes.drops, store)?);
    }
    Ok(out)
}

fn mark_altered(record: &mut Record, original: &Record, is_pruned: bool, is_pinned: bool) {
    let ways: Vec<_> = [is_pruned.then_some("pruned"), is_pinned.then_some("pinned")].into_iter().flatten().collect();
    record.warc.set("WARC-Record-ID", original.derived_id(&record.payload.digest.hex()));
    record.warc.push("Leanwarc-Altered", ways.join(", "));
    record.warc.push("Leanwarc-Original-Record-ID", original.id());
    record.warc.push("Leanwarc-Original-Payload-Digest", original.payload.digest);
    record.warc.push("Leanwarc-Original-Length", original.payload.len);
}

fn details(record: &Record, original: &Record, cuts: usize, is_pinned: bool, store: &Store) -> io::Result<Record> {
    let mut fields =
        Head::default().with("software", SOFTWARE).with("original-payload-digest", original.payload.digest);
    if cuts > 0 {
        fields.push("pruned", format!("the bodies of {cuts} functions that no page was seen to run"));
    }
    if is_pinned && original.media_kind() == MediaKind::Script {
        fields.push("pinned", "the pins, before the first statement, since a worker runs this script");
    } else if is_pinned {
        fields
            .push("pinned", format!("one tag that loads {PINS_URL}, and a Server-Timing header with the capture time"));
    }
    let mut note = Record::new(
        "metadata",
        record.uri(),
        record.date().unwrap_or_default(),
        FIELDS_TYPE,
        store.put(&fields.field_bytes())?,
    );
    note.warc.set("WARC-Record-ID", record.derived_id("details"));
    note.warc.push("WARC-Refers-To", record.id());
    Ok(note)
}

/// The archive itself says what it lacks, should it ever be parted from its report.
fn drop_list(originals: &[Record], drops: &Drops, store: &Store) -> io::Result<Record> {
    let mut list = String::new();
    for (id, cause) in drops {
        let record = &originals[id.0];
        let (url, date, rule) = (record.uri(), record.date(), &cause.rule);
        let line = serde_json::json!({"url": url, "date": date, "digest": record.payload.digest, "rule": rule, "loaded_by": cause.loaded_by});
        list += &format!("{line}\n");
    }
    Ok(Record::new(
        "resource",
        Some("urn:leanwarc:dropped"),
        now(),
        "application/x-ndjson",
        store.put(list.as_bytes())?,
    ))
}

/// The time to the second, as most tools write it.
pub(crate) fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}
