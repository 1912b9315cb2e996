//! Finds the scripts that a page loads in a way which cannot be led to a marked URL.

use std::collections::{HashMap, HashSet};
use std::io;

use leanwarc_archive::{Blob, MediaKind};
use leanwarc_crawler::{Markup, Origin, Use, is_readable};
use leanwarc_determinism::{host_and_path, is_of_markers};
use url::Url;

use crate::pages::row::{PageRow, site_of};
use crate::pages::table::PageTable;

const IN_FRAME: &str = "a frame or a worker loads it, and pages outside the run may have that too";
const REDIRECTED: &str = "a redirect leads to it, which cannot be led to a marked URL";
const IMPORTED: &str = "it is a module on a site that has an import map of its own";
const NEAR: &str = "a page asks for it under another path, which would have no marker";
const MARKED: &str = "it has a marked URL from an earlier run";

/// The bodies that have to stay whole, each with the reason.
pub(crate) type Unmarkable = HashMap<Blob, &'static str>;

fn path_of(url: &str) -> Option<String> {
    Some(host_and_path(&Url::parse(url).ok()?).into())
}

/// Firefox takes only the first import map of a document, so ours must not come before another.
fn sites_with_import_maps<'a>(
    pages: &'a PageTable,
    origin: &Origin,
) -> io::Result<HashSet<&'a str>> {
    let mut sites = HashSet::new();
    for (_, row) in pages.shown() {
        for id in row.served_as(Use::Page) {
            let document = origin.recording.record(id)?;
            if document.media_kind() == MediaKind::Html
                && is_readable(&document)
                && Markup::scan(&origin.store.get(document.payload)?).has_import_map()
            {
                sites.insert(site_of(row.url()));
            }
        }
    }
    Ok(sites)
}

/// For the host and path of each request of a page, why it cannot get a marker, if it cannot.
fn obstacles(
    row: &PageRow,
    has_import_map: bool,
    origin: &Origin,
) -> io::Result<HashMap<String, Option<&'static str>>> {
    // What each of these loads has this obstacle.
    let mut loaders = HashMap::new();
    for &(id, purpose) in &row.served {
        let record = origin.recording.record(id)?;
        let path = record.uri().and_then(path_of);
        match (purpose, record.status()) {
            (Use::Frame, _) => loaders.extend(path.zip(Some(IN_FRAME))),
            (Use::Script, Some(300..400)) => loaders.extend(path.zip(Some(REDIRECTED))),
            _ => {}
        }
    }
    let mut obstacles = HashMap::<_, Option<_>>::new();
    for seen in row.observations(&origin.store) {
        let seen = seen?;
        for worker in &seen.workers {
            loaders.insert(host_and_path(worker).into(), IN_FRAME);
            obstacles.insert(host_and_path(worker).into(), Some(IN_FRAME));
        }
        // A cause without a host is a blank frame, or a worker from a blob.
        let obstacle_of = |cause: &String| match path_of(cause) {
            Some(path) if cause.starts_with("http") => loaders.get(&path).copied(),
            _ => ["about:", "blob:", "data:"]
                .iter()
                .any(|scheme| cause.starts_with(scheme))
                .then_some(IN_FRAME),
        };
        for (url, causes) in &seen.initiators {
            if let Some(path) = path_of(url) {
                let known = obstacles.entry(path).or_default();
                *known = known.or_else(|| causes.iter().find_map(obstacle_of));
            }
        }
        for used in seen.scripts.values() {
            if used.is_module && has_import_map {
                let paths = used.urls.iter().filter_map(|url| path_of(url));
                obstacles.extend(paths.map(|path| (path, Some(IMPORTED))));
            }
        }
    }
    Ok(obstacles)
}

pub(crate) fn find_unmarkable(pages: &PageTable, origin: &Origin) -> io::Result<Unmarkable> {
    let with_maps = sites_with_import_maps(pages, origin)?;
    let mut unmarkable = Unmarkable::new();
    for (_, row) in pages.shown() {
        let obstacles = obstacles(row, with_maps.contains(site_of(row.url())), origin)?;
        for &(id, purpose) in &row.served {
            let record = origin.recording.record(id)?;
            let uri = record.uri().unwrap_or_default();
            let obstacle = match purpose {
                Use::Frame => Some(IN_FRAME),
                Use::Page | Use::Data => None,
                Use::Other if record.media_kind() != MediaKind::Script => None,
                _ if is_of_markers(uri) => Some(MARKED),
                _ => match path_of(uri).and_then(|path| obstacles.get(&path)) {
                    Some(obstacle) => *obstacle,
                    None => Some(NEAR),
                },
            };
            unmarkable.extend(obstacle.map(|reason| (record.payload, reason)));
        }
    }
    Ok(unmarkable)
}
