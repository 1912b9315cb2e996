//! The pages and the records that `--keep-whole` exempts from filtering, pruning and pins.

use std::collections::BTreeSet;
use std::io;

use leanwarc_crawler::{RecordId, Use};
use url::Url;

use crate::context::run_context::RunContext;
use crate::pages::held::Holdings;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;

pub(crate) const EXEMPT: &str = "--keep-whole names it";

fn is_matched(url: &Url, run: &RunContext) -> bool {
    run.keep_whole
        .iter()
        .any(|pattern| pattern.is_match(url.as_str()))
}

fn is_named(id: RecordId, run: &RunContext) -> io::Result<bool> {
    let url = run.recording().record(id)?.url();
    Ok(url.is_some_and(|url| is_matched(&url, run)))
}

/// A page may also be named by the URL that it redirects to.
fn is_exempt(row: &PageRow, run: &RunContext) -> io::Result<bool> {
    for id in row.served_as(Use::Page) {
        if is_named(id, run)? {
            return Ok(true);
        }
    }
    Ok(is_matched(row.url(), run))
}

/// Keeps all that the exempt pages may use whole.
pub(crate) fn hold_back_exempt(pages: &mut PageTable, run: &RunContext) -> io::Result<()> {
    if run.keep_whole.is_empty() {
        return Ok(());
    }
    for at in 0..pages.rows().len() {
        let row = &pages.rows()[at];
        if !row.holds_back && is_exempt(row, run)? {
            pages.hold_back(at, EXEMPT.into());
            // Only a live page has anything to gain from exploring: what it then loads.
            if !run.origin().is_live() {
                pages.pass_over(at);
            }
        }
    }
    Ok(())
}

/// The responses that have to stay as they are: those that are named, and all that the pages may use
/// which are.
pub(crate) fn exempt_records(
    pages: &PageTable,
    run: &RunContext,
) -> io::Result<BTreeSet<RecordId>> {
    let mut exempt = BTreeSet::new();
    if run.keep_whole.is_empty() {
        return Ok(exempt);
    }
    let mut holdings = Holdings::new(run.origin(), pages);
    for row in pages.all() {
        if is_exempt(row, run)? {
            exempt.extend(holdings.of(row)?);
        }
    }
    for found in run.recording().records().without_requests() {
        let (at, record) = found?;
        if record.url().is_some_and(|url| is_matched(&url, run)) {
            exempt.insert(RecordId(at));
        }
    }
    Ok(exempt)
}
