//! The seeds of a crawl: those that are typed, and those of a list.

use std::collections::HashSet;
use std::path::Path;

use leanwarc_crawler::SeedList;
use leanwarc_pipeline::Progress;
use url::Url;

use crate::flags::text::{is_stdin, read_text};

/// Adds the URLs of a list to `urls`, and tells of its bad lines. True if it has any.
pub fn read_list(
    path: &Path,
    urls: &mut Vec<Url>,
    progress: &dyn Progress,
) -> anyhow::Result<bool> {
    let list = SeedList::parse(&read_text(path)?);
    let name = if is_stdin(path) {
        "standard input".as_ref()
    } else {
        path
    };
    if let Some(doubt) = &list.doubt {
        progress.warn(&format!("{}: {doubt}", name.display()));
    }
    list.bad_lines.iter().for_each(|(number, fault)| {
        progress.warn(&format!("{} line {number}: {fault}", name.display()))
    });
    urls.extend(list.urls);
    Ok(!list.bad_lines.is_empty())
}

/// The seeds without repeats, in order.
pub fn distinct(mut urls: Vec<Url>) -> Vec<Url> {
    let mut seen = HashSet::new();
    urls.retain(|url| seen.insert(url.clone()));
    urls
}
