//! Tells which pages of a run are affected by the loss of some URLs.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use leanwarc_archive::{IndexEntry, Store, read_at};
use leanwarc_crawler::{Role, named_in_html};
use leanwarc_determinism::without_markers;
use serde::Deserialize;
use url::Url;

use crate::audit::records::entries_of;
use crate::state::finished::read_report;
use crate::state::output::ARCHIVE_NAME;

#[derive(Deserialize)]
struct Listing {
    pages: Vec<ListedPage>,
    scripts: Vec<ListedScript>,
}

#[derive(Deserialize)]
struct ListedPage {
    url: String,
    scripts: Vec<usize>,
}

#[derive(Deserialize)]
struct ListedScript {
    url: String,
}

/// The parts that the document of `entry` names in its markup.
fn parts_of(entry: &IndexEntry, dirs: &[&Path], store: &Store) -> Option<Vec<Url>> {
    let read = |dir: &&Path| {
        read_at(
            &dir.join(ARCHIVE_NAME).join(&entry.file),
            entry.offset,
            store,
        )
        .ok()
    };
    let html = store.get(dirs.iter().find_map(read)?.payload).ok()?;
    let named = named_in_html(&html, &entry.capture.uri.parse().ok()?).into_iter();
    Some(
        named
            .filter(|named| named.role != Role::Link)
            .map(|named| named.url)
            .collect(),
    )
}

/// The pages of the first of `dirs` that are one of the `lost` URLs, have asked for one, or name one in
/// their markup. The other folders are the runs that it builds on.
pub(super) fn affected_pages(
    dirs: &[&Path],
    lost: &BTreeSet<String>,
    store: &Store,
) -> BTreeSet<String> {
    let mut hit: HashSet<_> = lost.iter().map(|url| without_markers(url)).collect();
    // A font leads to its style sheet, and that to its page.
    for _ in 0..3 {
        let lost =
            entries_of(dirs[0]).filter(|entry| hit.contains(&without_markers(&entry.capture.uri)));
        let lost = lost.filter(|entry| entry.capture.content_type != "text/html");
        let referrers = Vec::from_iter(lost.filter_map(|entry| entry.capture.referrer));
        hit.extend(referrers);
    }

    let documents = || {
        dirs.iter()
            .flat_map(|dir| entries_of(dir))
            .filter(|entry| entry.capture.content_type == "text/html")
    };
    let Listing { pages, scripts } = read_report(dirs[0]).unwrap_or_else(|_| Listing {
        pages: documents()
            .map(|entry| ListedPage {
                url: entry.capture.uri,
                scripts: Vec::new(),
            })
            .collect(),
        scripts: Vec::new(),
    });
    let is_hit = |url: &str| hit.contains(&without_markers(url));
    let has_script = |page: &ListedPage| {
        page.scripts
            .iter()
            .filter_map(|at| scripts.get(*at))
            .any(|script| is_hit(&script.url))
    };
    let (affected, others): (Vec<_>, Vec<_>) = pages
        .into_iter()
        .partition(|page| is_hit(&page.url) || has_script(page));

    let mut affected: BTreeSet<_> = affected.into_iter().map(|page| page.url).collect();
    let mut others: HashSet<_> = others.into_iter().map(|page| page.url).collect();
    for entry in documents().filter(|entry| others.remove(&entry.capture.uri)) {
        if parts_of(&entry, dirs, store)
            .iter()
            .flatten()
            .any(|part| is_hit(part.as_str()))
        {
            affected.insert(entry.capture.uri);
        }
    }
    affected
}
