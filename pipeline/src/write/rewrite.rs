//! Turns the records that were read or fetched into those that are written: without the dropped
//! ones, with cuts and pins, and with the provenance of each change.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use leanwarc_archive::{Blob, MediaKind, Record, Records, Saved, Store, Tag, is_joined};
use leanwarc_crawler::{Markup, RecordId, Recording, is_readable};
use leanwarc_determinism::epoch_header;
use leanwarc_js_prune::{Cut, Span, apply};

use crate::filter_check::drops::Drops;
use crate::prune::edits::Edits;
use crate::state::verdicts::Content;
use crate::write::draft::Draft;
use crate::write::external::ExternalBodies;
use crate::write::pins::Pinning;
use crate::write::provenance::{Alterations, drop_list, mark_altered, note_on};

/// The fields by which one record names another.
pub(crate) const LINK_FIELDS: [&str; 2] = ["WARC-Concurrent-To", "WARC-Refers-To"];

/// What is to change.
#[derive(Clone, Copy)]
pub(crate) struct Changes<'a> {
    pub drops: &'a Drops,
    pub edits: &'a Edits,
    pub pinning: Option<&'a Pinning>,
    /// Left off to measure a stage alone.
    pub with_provenance: bool,
    /// So many records at the start are in the archive already, and stay as they are.
    pub written: usize,
}

/// A body that was changed: what it was, and the cuts that gave the new one.
pub(crate) struct Patch {
    pub original: Blob,
    pub cuts: Saved<Vec<Cut>>,
}

pub(crate) struct Rewritten {
    pub draft: Draft,
    /// By the new body.
    pub patches: BTreeMap<Blob, Patch>,
    /// What each note is about, by its place.
    notes: HashMap<usize, Content>,
}

impl Rewritten {
    /// A body that is stored elsewhere has its note there.
    pub fn drop_notes(&mut self, elsewhere: &ExternalBodies) -> io::Result<()> {
        if elsewhere.is_empty() {
            return Ok(());
        }
        let mut kept = Draft::new(self.draft.records.store());
        for at in 0..self.draft.len() {
            match self.notes.remove(&at) {
                Some(content) if elsewhere.original(content)?.is_some() => {}
                _ => kept.take_from(&self.draft, at),
            }
        }
        self.draft = kept;
        Ok(())
    }
}

struct Altered {
    record: Record,
    cuts: Saved<Vec<Cut>>,
    alterations: Alterations,
}

/// `None` if `original` stays as it is.
fn alter(
    id: RecordId,
    original: &Record,
    changes: Changes,
    store: &Store,
) -> io::Result<Option<Altered>> {
    let edit = changes.edits.of(original);
    let pins = match changes.pinning {
        Some(pinning) => pinning.insertion(id, original, store)?,
        None => None,
    };
    let is_pinned = pins.is_some();
    let may_block =
        is_pinned || (!changes.edits.by_body.is_empty() && changes.edits.is_code(original));
    let mut cuts = if may_block && changes.with_provenance {
        unlocking_cuts(original, store)?
    } else {
        Vec::new()
    };
    let alterations = Alterations {
        cuts: edit.map(|edit| edit.functions),
        is_pinned,
        is_unlocked: !cuts.is_empty(),
    };
    cuts.extend(pins);
    let (body, cuts) = match edit {
        None if cuts.is_empty() => return Ok(None),
        Some(edit) if cuts.is_empty() => (edit.body, edit.cuts),
        _ => {
            if let Some(edit) = edit {
                cuts.extend(store.load(edit.cuts)?);
            }
            cuts.sort_by_key(|cut| (cut.span.start, cut.span.end));
            (
                store.put(&apply(&store.get(original.payload)?, &cuts))?,
                store.save(&cuts)?,
            )
        }
    };
    let mut record = Record {
        as_read: None,
        ..original.clone()
    };
    record.set_payload(body);
    record.warc.remove("WARC-Payload-Digest");
    if is_pinned
        && original.media_kind() == MediaKind::Html
        && let Some(http) = &mut record.http
    {
        let (name, value) = epoch_header(original.date().unwrap_or_default().as_second());
        http.push(name, value);
    }
    if changes.with_provenance {
        mark_altered(&mut record, original, alterations);
    }
    Ok(Some(Altered {
        record,
        cuts,
        alterations,
    }))
}

pub(crate) fn rewrite(
    originals: &Draft,
    changes: Changes,
    recording: &Recording,
) -> io::Result<Rewritten> {
    let store = originals.records.store();
    let mut out = Rewritten {
        draft: originals.clone(),
        patches: BTreeMap::new(),
        notes: HashMap::new(),
    };
    let has_segments = originals.records.tagged(Tag::Segment).next().is_some();
    if changes.drops.is_empty()
        && changes.edits.by_body.is_empty()
        && changes.pinning.is_none_or(Pinning::is_empty)
        && !has_segments
    {
        return Ok(out);
    }
    out.draft = Draft::new(store);
    let left_out: HashSet<_> = changes
        .drops
        .keys()
        .flat_map(|id| [Some(*id), recording.partner(*id)])
        .flatten()
        .collect();
    let mut new_ids = HashMap::new();
    let mut notes = Vec::new();
    let mut has_pinned_document = false;
    for at in 0..originals.len() {
        let (true, Some(id)) = (at >= changes.written, originals.source(at)) else {
            out.draft.take_from(originals, at);
            continue;
        };
        let original = originals.records.read(at)?;
        if left_out.contains(&id) || is_joined(&original) {
            continue;
        }
        let Some(Altered {
            record,
            cuts,
            alterations,
        }) = alter(id, &original, changes, store)?
        else {
            out.draft.take_from(originals, at);
            continue;
        };
        has_pinned_document |= alterations.is_pinned && original.media_kind() == MediaKind::Html;
        let is_new = out
            .patches
            .insert(
                record.payload,
                Patch {
                    original: original.payload,
                    cuts,
                },
            )
            .is_none();
        if changes.with_provenance {
            new_ids.insert(original.id().to_owned(), record.id().to_owned());
            if is_new {
                let note = store.save(&note_on(&record, &original, alterations, store)?)?;
                notes.push((note, id, (record.payload, record.status().unwrap_or(200))));
            }
        }
        out.draft.add(&record, Some(id))?;
    }
    relink(&mut out.draft.records, changes.written, &new_ids)?;
    if has_pinned_document
        && let Some(pinning) = changes.pinning
        && let Some(pins) = pinning.record(store)?
    {
        out.draft.add(&pins, None)?;
    }
    // After all captures, so that each request stays beside its response.
    for (note, id, content) in notes {
        out.notes.insert(out.draft.len(), content);
        out.draft.add(&store.load(note)?, Some(id))?;
    }
    if changes.with_provenance && !changes.drops.is_empty() {
        out.draft
            .add(&drop_list(recording, changes.drops, store)?, None)?;
    }
    Ok(out)
}

/// Makes the records from `start` on name the altered ones by their new IDs.
fn relink(
    records: &mut Records,
    start: usize,
    new_ids: &HashMap<String, String>,
) -> io::Result<()> {
    if new_ids.is_empty() {
        return Ok(());
    }
    for at in start..records.len() {
        let mut record = records.read(at)?;
        let mut has_changed = false;
        for (name, id) in &mut record.warc.fields {
            if LINK_FIELDS
                .iter()
                .any(|link| name.eq_ignore_ascii_case(link))
                && let Some(new) = new_ids.get(id)
            {
                id.clone_from(new);
                has_changed = true;
            }
        }
        if has_changed {
            records.replace(at, &record)?;
        }
    }
    Ok(())
}

/// The cuts that take a document's `integrity` attributes and its own content security policy out
/// of force. They would block pruned scripts and the pins in a replay tool that rewrites nothing,
/// such as pywb as a proxy.
fn unlocking_cuts(record: &Record, store: &Store) -> io::Result<Vec<Cut>> {
    if record.media_kind() != MediaKind::Html || !is_readable(record) {
        return Ok(Vec::new());
    }
    let html = store.get(record.payload)?;
    let places = Markup::scan(&html).lock_places(&html).into_iter();
    Ok(places
        .map(|at| Cut {
            span: Span::of(at..at + 1),
            stub: vec![Markup::UNLOCKED],
        })
        .collect())
}
