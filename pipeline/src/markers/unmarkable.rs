//! Finds the scripts that a page loads in a way which cannot be led to a marked URL.

use std::collections::{HashMap, HashSet};
use std::io;

use leanwarc_archive::{Blob, MediaKind};
use leanwarc_crawler::{Origin, Use};
use leanwarc_determinism::{host_and_path, is_of_markers};
use url::Url;

use crate::pages::row::{PageRow, site_of};
use crate::pages::table::PageTable;
use crate::write::markers::has_import_map;

const IN_FRAME: &str = "a frame or a worker loads it, and pages outside the run may have that too";
const IMPORTED: &str = "it is a module on a site that has an import map of its own";
const NEAR: &str = "a page asks for it under another path, which would have no marker";
const MARKED: &str = "it has a marked URL from an earlier run";

/// How the initiators start that follow no markers: blank frames, workers and worklets. A preload has
/// `about:client`, and is the page's own.
const WITHOUT_MARKERS: [&str; 5] = [
    "about:blank",
    "about:srcdoc",
    "about:worker",
    "blob:",
    "data:",
];

/// The bodies that have to stay whole, each with the reason.
pub(crate) type Unmarkable = HashMap<Blob, &'static str>;

fn path_of(url: &str) -> Option<String> {
    Some(host_and_path(&Url::parse(url).ok()?).into())
}

fn sites_with_import_maps<'a>(
    pages: &'a PageTable,
    origin: &Origin,
) -> io::Result<HashSet<&'a str>> {
    let mut sites = HashSet::new();
    for (_, row) in pages.shown() {
        if has_import_map(&row.served_as(Use::Page).collect(), origin)? {
            sites.insert(site_of(row.url()));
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
    // The documents of its frames, and the scripts of its workers.
    let mut loaders = HashSet::new();
    for id in row.served_as(Use::Frame) {
        loaders.extend(origin.recording.record(id)?.target_uri().and_then(path_of));
    }
    let mut obstacles = HashMap::<_, Option<_>>::new();
    for seen in row.observations(&origin.store) {
        let seen = seen?;
        for worker in &seen.workers {
            loaders.insert(host_and_path(worker).into());
            obstacles.insert(host_and_path(worker).into(), Some(IN_FRAME));
        }
        let is_loader = |cause: &String| {
            let is_blank = WITHOUT_MARKERS
                .iter()
                .any(|scheme| cause.starts_with(scheme));
            is_blank || path_of(cause).is_some_and(|path| loaders.contains(&path))
        };
        for (url, causes) in &seen.initiators {
            if let Some(path) = path_of(url) {
                let known = obstacles.entry(path).or_default();
                *known = known.or(causes.iter().any(is_loader).then_some(IN_FRAME));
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
            let uri = record.target_uri().unwrap_or_default();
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
