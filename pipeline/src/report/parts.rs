//! Tells which of a page's own styles, scripts and images have failed.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use leanwarc_archive::Record;
use leanwarc_crawler::{Origin, Role, Use, domain_of, named_in_html};
use leanwarc_eval::Missing;
use url::Url;

use crate::pages::row::PageRow;

const PART_ENDINGS: [&str; 10] = [
    "css", "js", "mjs", "png", "jpg", "jpeg", "gif", "svg", "webp", "avif",
];

/// The parts of a page that lie in its own domain.
#[derive(Default)]
pub(crate) struct OwnParts {
    /// How many it has got, if it has been loaded.
    pub got: Option<usize>,
    pub failed: Vec<Missing>,
}

impl OwnParts {
    /// Those of the first visit. `missing` are the page's requests that had no answer.
    pub fn of(
        row: &PageRow,
        document: Option<&Record>,
        missing: &BTreeMap<Url, String>,
        origin: &Origin,
    ) -> io::Result<Self> {
        let (Some(document), Some(seen)) = (document, row.first_seen(&origin.store)?) else {
            return Ok(Self::default());
        };
        let home = document.url().unwrap_or_else(|| row.url().clone());
        // Browsers ask for an icon whether or not a site has one.
        let is_own =
            |url: &Url| domain_of(url) == domain_of(&home) && !url.path().ends_with("/favicon.ico");

        let (mut got, mut failed) = (BTreeSet::new(), missing.clone());
        // Only our own input has asked for these, as for the parts of another route.
        failed.retain(|url, _| !seen.refused.contains(&("GET".into(), url.clone())));
        let mut sure = seen.lacking_scripts;
        for (id, purpose) in seen
            .served
            .iter()
            .filter(|(_, purpose)| matches!(purpose, Use::Script | Use::Other))
        {
            let record = origin.recording.record(*id)?;
            match (record.url().filter(is_own), record.status()) {
                (Some(url), Some(status @ 400..)) => {
                    sure.extend((*purpose == Use::Script).then(|| url.clone()));
                    failed.insert(url, format!("the server answers {status}"));
                }
                (url, _) => got.extend(url),
            }
        }
        failed.retain(|url, _| is_own(url) && !got.contains(url));

        if !failed.is_empty() {
            let named = named_in_html(&origin.store.get(document.payload)?, &home).into_iter();
            let parts = named
                .filter(|named| matches!(named.role, Role::Script | Role::Sheet | Role::Image));
            sure.extend(parts.map(|named| named.url));
        }
        let has_ending = |url: &Url| {
            url.path()
                .rsplit_once('.')
                .is_some_and(|(_, ending)| PART_ENDINGS.contains(&ending))
        };
        let failed = failed
            .into_iter()
            .filter(|(url, _)| sure.contains(url) || has_ending(url));
        Ok(Self {
            got: Some(got.len()),
            failed: failed
                .map(|(url, reason)| Missing {
                    url: url.into(),
                    reason,
                })
                .collect(),
        })
    }
}

/// Says what a page lacks, if any of its parts have `failed`.
pub(crate) fn lack_of(failed: &[Missing]) -> Option<String> {
    let Missing { url, reason } = failed.first()?;
    Some(format!(
        "its own styles, scripts or images failed: {}, the first {url} ({reason})",
        failed.len()
    ))
}
