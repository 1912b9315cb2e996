//! The URLs of the scripts that a run holds, and of those that its pages ask for in vain.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;

use leanwarc_archive::{Blob, Tag};
use leanwarc_crawler::{Origin, RecordId, Recording, Use};
use leanwarc_determinism::canonical;

use crate::filter_check::drops::Drops;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::table::PageTable;

/// The bodies of the scripts that stay in the archive, by their canonical URLs.
pub(crate) fn held_scripts(
    pages: &PageTable,
    drops: &Drops,
    recording: &Recording,
) -> io::Result<BTreeMap<String, BTreeSet<Blob>>> {
    let records = recording.records();
    let served: HashSet<_> = pages
        .rows()
        .iter()
        .flat_map(|row| row.served_as(Use::Script))
        .collect();
    let mut held = BTreeMap::<_, BTreeSet<_>>::new();
    for id in (0..records.len())
        .map(RecordId)
        .filter(|id| !drops.contains_key(id))
    {
        let is_script = records.has_tag(id.0, Tag::Script);
        if !is_script && !served.contains(&id) {
            continue;
        }
        let record = records.read(id.0)?;
        if let Some(url) = record.url()
            && (is_script || record.status() < Some(400))
        {
            held.entry(canonical(&url))
                .or_default()
                .insert(record.payload);
        }
    }
    Ok(held)
}

/// Both are by canonical URL.
pub(crate) struct ScriptUrls {
    pub held: BTreeMap<String, BTreeSet<Blob>>,
    /// With the places of the pages that ask for each.
    pub lacked: BTreeMap<String, BTreeSet<usize>>,
}

impl ScriptUrls {
    pub fn of(pages: &PageTable, policy: &FilterPolicy, origin: &Origin) -> io::Result<Self> {
        let held = held_scripts(pages, &policy.drops(pages, origin)?, &origin.recording)?;
        let mut lacked = BTreeMap::<_, BTreeSet<_>>::new();
        for (at, row) in pages.rows().iter().enumerate() {
            for seen in row.observations(&origin.store) {
                for url in seen?
                    .lacking_scripts
                    .iter()
                    .map(canonical)
                    .filter(|url| !held.contains_key(url))
                {
                    lacked.entry(url).or_default().insert(at);
                }
            }
        }
        Ok(Self { held, lacked })
    }
}
