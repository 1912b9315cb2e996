//! Compares a run with the one that it builds on.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use leanwarc_archive::ancestors;
use leanwarc_eval::{EarlierRuns, Missing, Page, Report, Status};
use serde::Deserialize;

use crate::state::finished::read_report;
use crate::state::output::size_on_disk;

/// A shorter text may halve by chance.
const MIN_TEXT: usize = 40;
const MIN_PARTS: usize = 3;

#[derive(Deserialize)]
struct Listing {
    browser: Option<String>,
    pages: Vec<Page>,
}

/// What `now` has lost of `before`. Their counts are comparable only if they `were_loaded_alike`.
fn losses(before: &Page, now: &Page, were_loaded_alike: bool) -> Vec<String> {
    let is_gone = |page: &Page| page.status == Status::Failed || page.http_status >= Some(400);
    if is_gone(before) {
        return Vec::new();
    }
    if is_gone(now) {
        return vec!["the page itself has failed".into()];
    }

    let known: HashSet<_> = before
        .failed_parts
        .iter()
        .chain(&before.missing)
        .map(|part| &part.url)
        .collect();
    let failed = Vec::from_iter(
        now.failed_parts
            .iter()
            .filter(|part| !known.contains(&part.url)),
    );
    let mut all = Vec::from_iter(failed.first().map(|first| {
        format!(
            "parts that fail now: {}, the first {}",
            failed.len(),
            first.url
        )
    }));
    let counts = [
        ("parts", before.parts, now.parts, MIN_PARTS),
        (
            "characters of text",
            before.text_length,
            now.text_length,
            MIN_TEXT,
        ),
    ];
    for (what, before, now, least) in counts {
        if let (true, Some(before), Some(now)) = (were_loaded_alike, before, now)
            && before >= least
            && now * 2 < before
        {
            all.push(format!("it has {now} {what}, and had {before}"));
        }
    }
    all
}

/// Adds the size of the chain that ends in `earlier`, and the pages that have lost content since.
pub(crate) fn compare_with_earlier(report: &mut Report, earlier: &Path) {
    let mut chain = ancestors(earlier).unwrap_or_default();
    chain.push(earlier.into());
    let bytes = chain.iter().map(|dir| size_on_disk(dir)).sum();
    report.storage.earlier_runs = Some(EarlierRuns {
        count: chain.len(),
        bytes,
    });

    // A report that cannot be read has been named as the run began.
    let Ok(Listing { browser, pages }) = read_report(earlier) else {
        return;
    };
    let before: HashMap<_, _> = pages.iter().map(|page| (&page.url, page)).collect();
    for now in &report.pages {
        let lost = before
            .get(&now.url)
            .map(|before| losses(before, now, browser.is_some() == report.browser.is_some()));
        let lost = lost.filter(|lost| !lost.is_empty());
        report.lost.extend(lost.map(|lost| Missing {
            url: now.url.clone(),
            reason: lost.join("; "),
        }));
    }
}
