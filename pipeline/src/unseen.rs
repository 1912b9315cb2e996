//! Finds the pages that may run code at replay which they could not run here.
//!
//! A replay tool with more archives resolves a revisit that we cannot, and a reader's browser takes a body that is too
//! large for ours or has a coding that we kept. Such a script may call any function of the page's other scripts.

use leanwarc_archive::{ContentRange, MediaKind, Record, essence};
use leanwarc_crawler::{MAX_SHOWN, Origin, Use};
use leanwarc_eval::Status;

use crate::pages::PageRun;

/// Whether a body of this type may be code, or may decide which code runs. A revisit without headers has no type.
fn may_drive_code(record: &Record) -> bool {
    let stated = if record.http.is_some() { essence(record.content_type()) } else { String::new() };
    !["image/", "audio/", "video/", "font", "text/css"].iter().any(|kind| stated.contains(kind))
}

/// Why a page could not use a record that it was served for `purpose`, if it could not.
fn obstacle(record: &Record, purpose: Use) -> Option<&'static str> {
    let is_script = purpose == Use::Script || (purpose == Use::Other && record.media_kind() == MediaKind::Script);
    let is_piece = record.status() == Some(206)
        && !record.http.as_ref().and_then(ContentRange::of).is_some_and(|range| range.is_whole());
    if !is_script && (purpose == Use::Other || (purpose != Use::Data && record.media_kind() != MediaKind::Html)) {
        None
    } else if record.is_coded() {
        Some("has a coding that we could not undo")
    } else if record.payload.len > MAX_SHOWN {
        Some("is too large to load")
    } else {
        (is_script && (record.is_truncated() || is_piece)).then_some("is recorded only in part")
    }
}

/// What `run` has asked for and could not use, if anything.
fn unseen_part(run: &PageRun, origin: &Origin) -> Option<String> {
    let recording = &origin.recording;
    let unusable = run.served().find_map(|(id, purpose)| {
        let record = recording.get(id);
        Some(format!("{}, which {}", record.uri()?, obstacle(&record, purpose)?))
    });
    unusable.or_else(|| {
        run.observations(&origin.store).find_map(|seen| {
            let asked = seen.answered.iter().chain(seen.missing.keys()).chain(seen.blocked.keys());
            let mut unresolved = asked.flat_map(|url| recording.lookup_unresolved(url)).map(|id| recording.get(id));
            let record = unresolved.find(may_drive_code)?;
            let kind = if record.is("revisit") { "a revisit of a record" } else { "a segment whose others are" };
            Some(format!("{}, which is {kind} in no input", record.uri()?))
        })
    })
}

/// Keeps all scripts of each such page whole.
pub(crate) fn hold_back_unseen(pages: &mut [PageRun], origin: &Origin) {
    for run in pages.iter_mut().filter(|run| !run.holds_back) {
        let reason = if run.is_shown {
            unseen_part(run, origin).map(|part| format!("its scripts stay whole, since it loads {part}"))
        } else {
            let document = run.document.map(|id| origin.recording.get(id));
            let cause = document.and_then(|document| obstacle(&document, Use::Page));
            cause.map(|cause| format!("the scripts of its site stay whole, since its document {cause}"))
        };
        if let Some(reason) = reason {
            run.give_up(Status::KeptWhole, reason);
        }
    }
}
