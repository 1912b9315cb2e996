//! The owner of what a run blocks, and of what it has spared.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use leanwarc_crawler::{BlockPolicy, Origin, RecordId, VisitOptions};
use leanwarc_filters::Filters;

use crate::context::run_context::RunContext;
use crate::filter_check::drops::{Drops, find_drops};
use crate::pages::held::Holdings;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;

/// What the filters block. A URL that one page needs is in the archive for every page, so it is
/// spared for all.
pub(crate) struct FilterPolicy {
    /// `None` for a run without filters.
    blocks: Option<Arc<BlockPolicy>>,
}

impl FilterPolicy {
    pub fn new(filters: Option<&Arc<Filters>>, run: &RunContext) -> Self {
        let policy_of = |filters: &Arc<Filters>| {
            let blocks = BlockPolicy::new(Arc::clone(filters)).exempting(run.keep_whole);
            // A banner that is to be answered has to load, and so has what its manager then lets in.
            match run.crawl.actions.consent_answer() {
                Some(_) => blocks.exempting_category("consent"),
                _ => blocks,
            }
        };
        Self {
            blocks: filters.map(policy_of).map(Arc::new),
        }
    }

    pub fn blocks(&self) -> Option<&BlockPolicy> {
        self.blocks.as_deref()
    }

    /// The options of an ordinary visit under this policy.
    pub fn visit_options(&self, run: &RunContext) -> VisitOptions {
        VisitOptions {
            blocks: self.blocks.clone(),
            pinned: run.pins,
            access: run.access,
            ..VisitOptions::default()
        }
    }

    /// Spares the [needs](needs_of) of `pages`, once they have had their first visits.
    pub fn spare_what_pages_need(&mut self, pages: &PageTable, origin: &Origin) -> io::Result<()> {
        let Some(blocks) = self.blocks.as_mut().map(Arc::make_mut) else {
            return Ok(());
        };
        for id in needs_of(pages, origin)? {
            if let Some(url) = origin.recording.record(id)?.url() {
                blocks.spare(&url);
            }
        }
        Ok(())
    }

    /// Spares the URLs that have this canonical form.
    pub fn spare_canonical(&mut self, form: String) {
        if let Some(blocks) = &mut self.blocks {
            Arc::make_mut(blocks).spare_canonical(form);
        }
    }

    /// The records that are left out of the archive.
    pub fn drops(&self, pages: &PageTable, origin: &Origin) -> io::Result<Drops> {
        match self.blocks() {
            Some(blocks) => find_drops(origin, blocks, pages, unchecked_needs(pages, origin)?),
            None => Ok(Drops::new()),
        }
    }
}

/// All that `pages` have used, and all that those may use which we could not watch.
pub(crate) fn needs_of(pages: &PageTable, origin: &Origin) -> io::Result<BTreeSet<RecordId>> {
    let mut needs: BTreeSet<_> = pages.rows().iter().flat_map(PageRow::served_ids).collect();
    let mut holdings = Holdings::new(origin, pages);
    for row in pages.holding_back() {
        needs.extend(holdings.of(row)?);
    }
    Ok(needs)
}

/// What the pages may use whose filters were never checked. A page that was shown has had that
/// check, whatever went wrong later.
fn unchecked_needs(pages: &PageTable, origin: &Origin) -> io::Result<BTreeSet<RecordId>> {
    let mut holdings = Holdings::new(origin, pages);
    let mut needs = BTreeSet::new();
    for row in pages.holding_back().filter(|row| !row.facts.is_shown) {
        needs.extend(holdings.of(row)?);
    }
    Ok(needs)
}
