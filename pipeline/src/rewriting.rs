//! Turns the records that were read or fetched into those that are written: without the dropped
//! ones, with cuts and pins, and with the provenance of each change. `docs/format.md` has the fields.

use std::collections::{HashMap, HashSet};
use std::io;

use jiff::Timestamp;
use leanwarc_archive::{Blob, Head, MediaKind, Record, Records, Shelved, Store, is_joined, request_of};
use leanwarc_crawler::{RecordId, is_readable};
use leanwarc_determinism::{Markup, PINS_URL, epoch_header, pins_script};
use leanwarc_js_prune::{Cut, Span, apply};

use crate::SOFTWARE;
use crate::deduping::{Content, Elsewhere};
use crate::drops::Drops;
use crate::pinning::Pinning;
use crate::pruning::Edits;

pub(crate) const FIELDS_TYPE: &str = "application/warc-fields";

/// What is to change.
#[derive(Clone, Copy)]
pub(crate) struct Changes<'a> {
    pub drops: &'a Drops,
    pub edits: &'a Edits,
    pub pinning: Option<&'a Pinning>,
    /// Left off to measure a stage alone.
    pub with_provenance: bool,
}

/// A body that was changed: what it was, and the cuts that gave the new one.
pub(crate) struct Patch {
    pub original: Blob,
    pub cuts: Shelved<Vec<Cut>>,
}

pub(crate) struct Rewritten {
    pub records: Records,
    /// By the new body.
    pub patches: HashMap<Blob, Patch>,
    /// What each note is about, by its place.
    notes: HashMap<usize, Content>,
}

impl Rewritten {
    /// A body that is stored elsewhere has its note there.
    pub fn drop_notes(&mut self, elsewhere: &Elsewhere) {
        let (notes, mut records) = (std::mem::take(&mut self.notes), Records::new(self.records.store()));
        records.take_from(
            &self.records,
            (0..self.records.len()).filter(|at| notes.get(at).is_none_or(|content| !elsewhere.contains_key(content))),
        );
        self.records = records;
    }
}

pub(crate) fn rewrite(originals: &Records, changes: Changes) -> io::Result<Rewritten> {
    let (store, requests) = (originals.store(), request_of(originals.iter()));
    let left_out: HashSet<_> = changes.drops.keys().flat_map(|id| [Some(id.0), requests[id.0]]).flatten().collect();
    let mut out = Rewritten { records: Records::new(store), patches: HashMap::new(), notes: HashMap::new() };
    let (mut new_ids, mut notes, mut has_pinned_document) = (HashMap::new(), Vec::new(), false);
    for (at, original) in originals.iter().enumerate() {
        if left_out.contains(&at) || is_joined(&original) {
            continue;
        }
        let edit = changes.edits.of(&original);
        let pins =
            changes.pinning.map(|pinning| pinning.insertion(RecordId(at), &original, store)).transpose()?.flatten();
        let (mut record, is_pinned) = (original.clone(), pins.is_some());
        let may_block = is_pinned || (!changes.edits.by_body.is_empty() && changes.edits.is_code(&original));
        let unlocking =
            if may_block && changes.with_provenance { unlocking_cuts(&original, store)? } else { Vec::new() };
        let ways = Ways { cuts: edit.map(|edit| edit.functions), is_pinned, is_unlocked: !unlocking.is_empty() };
        let mut cuts: Vec<_> = pins.into_iter().chain(unlocking).collect();
        let (body, cuts) = match edit {
            None if cuts.is_empty() => {
                out.records.take_from(originals, [at]);
                continue;
            }
            Some(edit) if cuts.is_empty() => (edit.body, edit.cuts),
            _ => {
                cuts.extend(edit.into_iter().flat_map(|edit| store.unshelve(edit.cuts)));
                cuts.sort_by_key(|cut| (cut.span.start, cut.span.end));
                (store.put(&apply(&store.get(original.payload)?, &cuts))?, store.shelve(&cuts))
            }
        };
        record.set_payload(body);
        record.as_read = None;
        record.warc.remove("WARC-Payload-Digest");
        if is_pinned && original.media_kind() == MediaKind::Html {
            has_pinned_document = true;
            let (name, value) = epoch_header(original.date().unwrap_or_default().as_second());
            record.http.iter_mut().for_each(|http| http.push(name, &value));
        }
        let is_new = out.patches.insert(body, Patch { original: original.payload, cuts }).is_none();
        if changes.with_provenance {
            mark_altered(&mut record, &original, ways);
            new_ids.insert(original.id().to_owned(), record.id().to_owned());
            if is_new {
                let note = details(&record, &original, ways, store)?;
                notes.push((store.shelve(&note), (body, record.status().unwrap_or(200))));
            }
        }
        out.records.push(&record);
    }
    relink(&mut out.records, &new_ids);
    if let Some((pinning, date)) =
        changes.pinning.filter(|_| has_pinned_document).and_then(|pinning| Some((pinning, pinning.first_date?)))
    {
        let http = Head::status(200).with("Content-Type", "text/javascript; charset=utf-8");
        let mut pins = Record::response(
            PINS_URL,
            date,
            http,
            store.put(pins_script(&pinning.profile, date.as_second()).as_bytes())?,
        );
        pins.warc.push("Leanwarc-Added", "pins");
        out.records.push(&pins);
    }
    // After all captures, so that each request stays beside its response.
    for (note, content) in notes {
        out.notes.insert(out.records.len(), content);
        out.records.push(&store.unshelve(note));
    }
    if changes.with_provenance && !changes.drops.is_empty() {
        out.records.push(&drop_list(originals, changes.drops, store)?);
    }
    Ok(out)
}

fn relink(records: &mut Records, new_ids: &HashMap<String, String>) {
    let is_link =
        |name: &str| ["WARC-Concurrent-To", "WARC-Refers-To"].iter().any(|link| name.eq_ignore_ascii_case(link));
    for at in (0..records.len()).take_while(|_| !new_ids.is_empty()) {
        let mut record = records.get(at);
        let links = record.warc.fields.iter_mut().filter(|(name, _)| is_link(name));
        if links.filter_map(|(_, id)| new_ids.get(id).map(|new| id.clone_from(new))).count() > 0 {
            records.set(at, &record);
        }
    }
}

/// The cuts that take a document's `integrity` attributes and its own content security policy out of force. They would
/// block pruned scripts and the pins in a replay tool that rewrites nothing, such as pywb as a proxy.
fn unlocking_cuts(record: &Record, store: &Store) -> io::Result<Vec<Cut>> {
    if record.media_kind() != MediaKind::Html || !is_readable(record) {
        return Ok(Vec::new());
    }
    let html = store.get(record.payload)?;
    let places = Markup::scan(&html).lock_places(&html).into_iter();
    Ok(places.map(|at| Cut { span: Span::of(at..at + 1), stub: vec![Markup::UNLOCKED] }).collect())
}

/// How a body is altered.
#[derive(Clone, Copy)]
struct Ways {
    /// How many functions are cut, if it is pruned.
    cuts: Option<usize>,
    is_pinned: bool,
    is_unlocked: bool,
}

fn mark_altered(record: &mut Record, original: &Record, ways: Ways) {
    let all = [(ways.cuts.is_some(), "pruned"), (ways.is_pinned, "pinned"), (ways.is_unlocked, "unlocked")];
    let ways: Vec<_> = all.into_iter().filter_map(|(holds, way)| holds.then_some(way)).collect();
    record.warc.set("WARC-Record-ID", original.derived_id(&record.payload.digest.hex()));
    record.warc.push("Leanwarc-Altered", ways.join(", "));
    record.warc.push("Leanwarc-Original-Record-ID", original.id());
    record.warc.push("Leanwarc-Original-Payload-Digest", original.payload.digest);
    record.warc.push("Leanwarc-Original-Length", original.payload.len);
}

fn details(
    record: &Record,
    original: &Record,
    Ways { cuts, is_pinned, is_unlocked }: Ways,
    store: &Store,
) -> io::Result<Record> {
    let mut fields =
        Head::default().with("software", SOFTWARE).with("original-payload-digest", original.payload.digest);
    if let Some(cuts) = cuts {
        fields.push(
            "pruned",
            format!(
                "the bodies of {cuts} functions that no page was seen to run, and perhaps comments and white space"
            ),
        );
    }
    if is_pinned && original.media_kind() == MediaKind::Script {
        fields.push("pinned", "the pins, before the first statement, since a worker runs this script");
    } else if is_pinned {
        fields
            .push("pinned", format!("one tag that loads {PINS_URL}, and a Server-Timing header with the capture time"));
    }
    if is_unlocked {
        fields
            .push("unlocked", "an underscore for the first letter of integrity, and of a security policy's http-equiv");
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
fn drop_list(originals: &Records, drops: &Drops, store: &Store) -> io::Result<Record> {
    let mut list = String::new();
    for (id, cause) in drops {
        let record = originals.get(id.0);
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
