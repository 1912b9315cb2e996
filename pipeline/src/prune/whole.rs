//! Keeps the scripts whole that a run's settings, or what it has written already, forbid it to cut.

use std::collections::BTreeSet;
use std::io;

use leanwarc_archive::MediaKind;
use leanwarc_crawler::{RecordId, Use};
use leanwarc_determinism::MARKERS_URL;

use crate::context::run_context::RunContext;
use crate::filter_check::exempt::{EXEMPT, exempt_records};
use crate::pages::table::PageTable;
use crate::prune::table::ScriptTable;

/// `is_written` tells whether the archive has a record already.
pub(crate) fn keep_forbidden_whole(
    scripts: &mut ScriptTable,
    pages: &PageTable,
    run: &RunContext,
    is_written: impl Fn(RecordId) -> bool,
) -> io::Result<()> {
    let served = pages
        .rows()
        .iter()
        .flat_map(|row| row.served_as(Use::Script));
    let served = BTreeSet::from_iter(served);
    for &id in &served {
        let script = run.recording().record(id)?;
        let reason = if is_written(id) {
            "it is not served as a script, and a page has used it as something else"
        } else if script.uri().is_some_and(|uri| uri.starts_with(MARKERS_URL)) {
            "an earlier run has added it"
        } else if let Some(collection) = &run.collection
            && collection.find(&script)?.is_some()
        {
            "the collection holds it whole, so it is not stored again"
        } else {
            continue;
        };
        scripts.keep_whole(script.payload, reason);
    }
    for id in exempt_records(pages, run)? {
        let record = run.recording().record(id)?;
        if record.media_kind() != MediaKind::Other || served.contains(&id) {
            scripts.keep_whole(record.payload, EXEMPT);
        }
    }
    Ok(())
}
