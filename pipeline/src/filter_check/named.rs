//! Finds what a blocked script loads, and the page might load too.
//!
//! Such a part is dropped with the script unless the page asks for it, which it may do only on a click.
//! So it stays if the page was not explored to the end and its own files name it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use leanwarc_crawler::{BlockPolicy, Origin, RecordId, is_readable};
use leanwarc_determinism::Kind;
use leanwarc_filters::Query;
use url::Url;

use crate::pages::row::PageRow;

/// The answer to a beacon is no longer than this.
pub(crate) const MAX_BEACON_LEN: u64 = 100;

/// What the page was served only with less blocked, but for beacons and what a list names.
fn parts_of_blocked(
    row: &PageRow,
    origin: &Origin,
    blocks: &BlockPolicy,
) -> io::Result<BTreeMap<RecordId, Url>> {
    let served: BTreeSet<_> = row.served_ids().collect();
    let (page, kind) = (row.url(), "script");
    let mut parts = BTreeMap::new();
    for trial in &row.trials {
        let all = origin.store.load(*trial)?.served;
        for (id, _) in all.into_iter().filter(|(id, _)| !served.contains(id)) {
            let record = origin.recording.record(id)?;
            if let Some(url) = &record.url()
                && record.payload.len > MAX_BEACON_LEN
                && blocks.blocks_in(page, &Query { url, page, kind }).is_none()
            {
                parts.insert(id, url.clone());
            }
        }
    }
    Ok(parts)
}

/// What code has to spell out to ask for `url`: its host, and the start of its file's name.
fn words_of(url: &Url) -> Vec<&str> {
    let file = url.path().rsplit('/').next().unwrap_or_default();
    let stem = file.split('.').next().unwrap_or_default();
    vec![url.host_str().unwrap_or_default(), stem]
}

/// The parts that have to stay for a page, though only blocked scripts were seen to load them.
pub(super) fn named_parts(
    row: &PageRow,
    origin: &Origin,
    blocks: &BlockPolicy,
) -> io::Result<Vec<RecordId>> {
    if row.explored.is_some() && row.unfinished().is_none() && !row.has_broken_off {
        return Ok(Vec::new());
    }
    let parts = parts_of_blocked(row, origin, blocks)?;
    let mut unnamed = Vec::from_iter(parts.iter().map(|(id, url)| (*id, words_of(url))));
    for id in row.served_ids().filter(|_| !parts.is_empty()) {
        let record = origin.recording.record(id)?;
        if Kind::of(record.content_type()) == Kind::Image || !is_readable(&record) {
            continue;
        }
        // A relative URL gets its host from the file that it is in.
        let own_url = record.target_uri().unwrap_or_default().as_bytes();
        let text = [own_url, &origin.store.get(record.payload)?].concat();
        for (_, words) in &mut unnamed {
            words.retain(|word| memchr::memmem::find(&text, word.as_bytes()).is_none());
        }
    }
    unnamed.retain(|(_, words)| words.is_empty());
    Ok(Vec::from_iter(unnamed.into_iter().map(|(id, _)| id)))
}
