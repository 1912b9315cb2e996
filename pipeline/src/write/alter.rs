//! Alters one record: with cuts, pins and markers, and with the fields that say so.

use std::io;

use leanwarc_archive::{MediaKind, Record, Saved, Store};
use leanwarc_crawler::{RecordId, is_readable};
use leanwarc_determinism::{Markup, epoch_header};
use leanwarc_js_prune::{Cut, Span, apply};

use crate::filter_check::drops::Drops;
use crate::prune::edits::Edits;
use crate::write::additions::CrawlAdditions;
use crate::write::markers::Markers;
use crate::write::pins::Pinning;
use crate::write::provenance::{Alterations, mark_altered};

/// What is to change.
#[derive(Clone, Copy)]
pub(crate) struct Changes<'a> {
    pub drops: &'a Drops,
    pub edits: &'a Edits,
    pub pinning: Option<&'a Pinning>,
    pub markers: Option<&'a Markers>,
    pub additions: &'a CrawlAdditions,
    /// Left off to measure a stage alone.
    pub with_provenance: bool,
    /// So many records at the start are in the archive already, and stay as they are.
    pub written: usize,
}

pub(crate) struct Altered {
    pub record: Record,
    pub cuts: Saved<Vec<Cut>>,
    pub alterations: Alterations,
}

/// `None` if `original` stays as it is.
pub(crate) fn alter(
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
    let markers = match changes.markers {
        Some(markers) => markers.insertions(id, original, store)?,
        None => Vec::new(),
    };
    let is_redirected = !markers.is_empty();
    let start_tag = changes.additions.start_tag(id, original, store)?;
    let trimmed = changes.additions.manifests.get(&id);
    let may_block = is_pinned
        || start_tag.is_some()
        || is_redirected
        || (!changes.edits.by_body.is_empty() && changes.edits.is_code(original));
    let mut cuts = if may_block && changes.with_provenance {
        unlocking_cuts(original, store)?
    } else {
        Vec::new()
    };
    let alterations = Alterations {
        cuts: edit.map(|edit| edit.functions),
        is_pinned,
        is_redirected,
        is_unlocked: !cuts.is_empty(),
        is_primed: start_tag.is_some(),
        is_trimmed: trimmed.is_some(),
    };
    cuts.extend(start_tag);
    cuts.extend(pins);
    cuts.extend(markers);
    if let Some(trimmed) = trimmed {
        cuts = vec![Cut {
            span: Span::of(0..original.payload.len as usize),
            stub: store.get(trimmed.body)?,
        }];
    }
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
    record.remove_payload_digest();
    if is_pinned
        && original.media_kind() == MediaKind::Html
        && let Some(http) = &mut record.http
    {
        let (name, value) = epoch_header(original.date().unwrap_or_default().as_second());
        http.push(name, value);
    }
    if changes.with_provenance {
        mark_altered(&mut record, original, alterations);
        if let Some(cut) = trimmed.and_then(|trimmed| trimmed.cut) {
            record.warc.push("Leanwarc-Stream-Cut", cut);
        }
    }
    Ok(Some(Altered {
        record,
        cuts,
        alterations,
    }))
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
