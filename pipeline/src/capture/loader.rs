//! Gives pages their first visits, and saves those.

use std::io;
use std::sync::Arc;

use leanwarc_crawler::{PageLinks, Use};
use url::Url;

use crate::capture::repeats::Repeats;
use crate::context::browsers::Worker;
use crate::context::config::Config;
use crate::context::run_context::RunContext;
use crate::filter_check::findings::ScriptFindings;
use crate::filter_check::first_visit::FirstVisitor;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::{FirstVisit, PageFacts};
use crate::pages::row::PageRow;
use crate::state::checkpoint::Checkpoint;
use crate::state::known_page::Ending;

/// What loading pages takes, whether they are live or recorded.
pub(crate) struct Loader<'a> {
    pub run: &'a RunContext<'a>,
    pub policy: &'a FilterPolicy,
    pub checkpoint: &'a Checkpoint,
    pub repeats: Option<&'a Repeats>,
    /// Without this, the only check of the filters is that no page is left covered or locked.
    checks_filters: bool,
    verifies: bool,
    /// Whether the pages will be explored.
    explores: bool,
    findings: ScriptFindings,
}

impl<'a> Loader<'a> {
    pub fn new(
        config: &Config,
        run: &'a RunContext<'a>,
        policy: &'a FilterPolicy,
        checkpoint: &'a Checkpoint,
    ) -> Self {
        // Exploring finds what a live page loads, and which code a page needs.
        let is_needed = run.origin().is_live() || config.needs_coverage();
        Self {
            run,
            policy,
            checkpoint,
            repeats: None,
            checks_filters: config.checks_filters && policy.blocks().is_some(),
            verifies: config.verify,
            explores: config.exploring.effort.is_some() && is_needed,
            findings: ScriptFindings::default(),
        }
    }

    /// In a crawl, it lets through the scripts that pages have needed up to now.
    pub fn visitor(&self) -> FirstVisitor<'_> {
        self.visitor_sparing(&self.findings.needed())
    }

    fn visitor_sparing(&self, needed: &[Url]) -> FirstVisitor<'_> {
        let mut options = self.policy.visit_options(self.run);
        if let Some(blocks) = &mut options.blocks {
            for url in needed {
                Arc::make_mut(blocks).spare(url);
            }
        }
        FirstVisitor {
            crawl: &self.run.crawl,
            options,
            series: needed.len() as u32,
            findings: &self.findings,
            checks_filters: self.checks_filters,
            fires: self.checks_filters && self.verifies,
            explores: self.explores,
            lists_features: self.explores,
        }
    }

    /// The first visit of a recorded page. It is a mere load if the page proves to be as the earlier
    /// run had it.
    pub async fn visit_recorded(
        &self,
        worker: &mut Worker,
        facts: &PageFacts,
    ) -> io::Result<FirstVisit> {
        let origin = self.run.origin();
        if let Some(repeats) = self.repeats
            && let Some(repeat) = repeats.find(facts, origin)?
        {
            let spared = Vec::from_iter(repeat.spared().map(|own| own.url.clone()));
            let visitor = FirstVisitor {
                checks_filters: false,
                fires: false,
                // Its scripts stay whole, so what it runs of them does not matter.
                explores: self.explores && repeat.known.ending != Ending::CutShort,
                lists_features: false,
                ..self.visitor_sparing(&spared)
            };
            let mut visit = visitor.visit(worker, facts.clone()).await?;
            if let (None, Some(seen)) = (&visit.failure, visit.seen.first())
                && repeat.covers(seen, &facts.page, origin)?
            {
                repeat.complete(&mut visit);
                return Ok(visit);
            }
        }
        self.visitor().visit(worker, facts.clone()).await
    }

    /// Saves a first visit, tells of it, and gives its row.
    pub fn keep(&self, mut visit: FirstVisit, links: &PageLinks) -> io::Result<PageRow> {
        visit.facts.fetched = Some(self.run.recording().count());
        self.checkpoint.save_first_visit(&visit, links)?;
        let row = self.row_of(visit)?;
        let (status, reason) = row.outcome();
        let http_status = row
            .document(self.run.recording())?
            .and_then(|document| document.status());
        self.run
            .progress
            .loaded(row.url(), status, http_status, reason);
        Ok(row)
    }

    /// The row of a first visit, which may be that of an earlier process.
    pub fn row_of(&self, visit: FirstVisit) -> io::Result<PageRow> {
        let row = PageRow::after(visit, self.run.store())?;
        if self.run.origin().is_live() {
            self.findings.note_needed(&row.facts.spared);
        }
        if let Some(acted) = &row.facts.acted {
            self.run.crawl.recall_acted(row.url(), acted);
        }
        // A document that no browser shows is a download, or has failed.
        let download = if row.facts.is_shown {
            None
        } else {
            row.facts.document
        };
        self.run.announce_used(
            row.served
                .iter()
                .copied()
                .chain(download.map(|id| (id, Use::Other))),
        );
        Ok(row)
    }
}
