//! Keeps the scripts whole that a run must not cut: by its settings, because it has written them
//! already, or because they play streams.

use std::collections::BTreeSet;
use std::io;

use leanwarc_archive::MediaKind;
use leanwarc_crawler::{RecordId, Use, is_manifest};
use leanwarc_determinism::MARKERS_URL;

use crate::context::run_context::RunContext;
use crate::filter_check::exempt::{EXEMPT, exempt_records};
use crate::pages::table::PageTable;
use crate::prune::scripts::Scripts;

/// The scripts that have asked for the manifest of a stream.
fn players_of(pages: &PageTable, run: &RunContext) -> io::Result<BTreeSet<RecordId>> {
    let mut players = BTreeSet::new();
    for row in pages.rows() {
        for id in row.served_as(Use::Data) {
            let response = run.recording().record(id)?;
            let Some(manifest) = response.target_uri().filter(|_| is_manifest(&response)) else {
                continue;
            };
            for seen in row.observations(run.store()) {
                let askers = seen?.initiators.remove(manifest).unwrap_or_default();
                for url in askers.iter().flat_map(|url| url.parse()) {
                    players.extend(run.recording().find_near(&url, &row.facts.page)?);
                }
            }
        }
    }
    Ok(players)
}

/// `is_written` tells whether the archive has a record already.
pub(crate) fn keep_forbidden_whole(
    scripts: &mut Scripts,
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
        } else if script
            .target_uri()
            .is_some_and(|uri| uri.starts_with(MARKERS_URL))
        {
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
    for id in players_of(pages, run)? {
        let reason = "it plays a stream, and most of its code runs only in the course of that";
        scripts.keep_whole(run.recording().record(id)?.payload, reason);
    }
    for id in exempt_records(pages, run)? {
        let record = run.recording().record(id)?;
        if record.media_kind() != MediaKind::Other || served.contains(&id) {
            scripts.keep_whole(record.payload, EXEMPT);
        }
    }
    Ok(())
}
