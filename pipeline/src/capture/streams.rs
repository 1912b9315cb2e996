//! Finds the streams of a crawl once its visits have ended.

use std::collections::HashMap;
use std::io;

use leanwarc_crawler::{Page, RecordId, is_manifest, store_streams};

use crate::context::run_context::RunContext;
use crate::pages::table::PageTable;

/// Gives the manifests that a live crawl has fetched. What an earlier process has stored of their
/// streams is worked out again, with no request.
pub(crate) async fn take_stock_of_streams(
    run: &RunContext<'_>,
    pages: &PageTable,
) -> io::Result<Vec<RecordId>> {
    let mut manifests = Vec::new();
    if !run.origin().is_live() {
        return Ok(manifests);
    }
    for found in run.recording().records().without_requests() {
        let (at, response) = found?;
        manifests.extend(is_manifest(&response).then_some(RecordId(at)));
    }
    let by_url: HashMap<_, &Page> = match manifests.is_empty() {
        true => HashMap::new(),
        false => HashMap::from_iter(pages.rows().iter().map(|row| (row.url(), &row.facts.page))),
    };
    for &id in &manifests {
        let owner = run.recording().fetched_for(id)?;
        if let Some(page) = owner.and_then(|url| by_url.get(&url).copied()) {
            store_streams(&run.crawl, page, vec![id], false).await?;
        }
    }
    Ok(manifests)
}
