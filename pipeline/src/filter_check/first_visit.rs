//! Loads a page for the first time, and checks that it can do without what the filters block.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use leanwarc_crawler::{
    BlockPolicy, CrawlContext, FrameView, NetworkAccess, Observation, ObservationSink, Page,
    Preview, PreviewOptions, RecordId, Use, VisitError, VisitOptions, preview,
};
use leanwarc_eval::Status;
use leanwarc_filters::Query;
use url::Url;

use crate::context::browsers::Worker;
use crate::filter_check::findings::ScriptFindings;
use crate::filter_check::harm::{Frame, Load};
use crate::filter_check::suspects::Suspects;
use crate::pages::results::{FirstVisit, PageFacts};

/// Makes the first visits of a run.
pub(crate) struct FirstVisitor<'a> {
    pub crawl: &'a Arc<CrawlContext>,
    pub options: VisitOptions,
    /// The same for all visitors whose options block alike.
    pub series: u32,
    pub findings: &'a ScriptFindings,
    /// Without this, the only check is that no page is left covered or locked.
    pub checks_filters: bool,
    /// Whether the check also fires the handlers. A crawl that only captures gives a page no events.
    pub fires: bool,
    /// Whether the pages will be explored.
    pub explores: bool,
    /// Whether to list their controls for that.
    pub lists_features: bool,
}

impl FirstVisitor<'_> {
    pub async fn visit(&self, worker: &mut Worker, facts: PageFacts) -> io::Result<FirstVisit> {
        let page = facts.page.clone();
        let options = VisitOptions {
            access: self.options.access.max(NetworkAccess::AnyAtLoad),
            skips_coverage: !self.explores,
            series: Some(self.series),
            ..self.options.clone()
        };
        let wanted = PreviewOptions {
            view: false,
            view_if_blocked: self.checks_filters,
            outward: self.explores,
            features: self.lists_features,
            fire: self.fires,
            cookies: true,
            stuck: true,
        };
        let sink = ObservationSink::default();
        let outcome = worker
            .visit(async |browser| {
                preview(browser, self.crawl, &page, options.clone(), wanted, &sink).await
            })
            .await;
        let seen = sink.take();
        let mut visit = FirstVisit::new(facts);
        visit.facts.document = self.document_among(&seen)?.or(visit.facts.document);
        visit.facts.spared = self.findings.needed_in(&seen);
        visit.seen.push(seen.clone());
        match outcome {
            Ok(shown) => self.check(worker, &mut visit, shown, seen).await?,
            Err(VisitError::NotAPage) => {}
            Err(error) if seen.loads > 0 => {
                visit.failure = Some((Status::KeptWhole, format!("after it had loaded, {error}")))
            }
            Err(error) => visit.failure = Some((Status::Failed, error.to_string())),
        }
        let acted = self.crawl.acted_on(&page.url);
        visit.facts.acted = (!acted.is_empty()).then(|| acted.into());
        Ok(visit)
    }

    /// The first document that the tab was served, other than a redirect if there is such a one.
    fn document_among(&self, seen: &Observation) -> io::Result<Option<RecordId>> {
        let mut first = None;
        for (id, _) in seen
            .served
            .iter()
            .filter(|(_, purpose)| *purpose == Use::Page)
        {
            if !matches!(
                self.crawl.origin.recording.record(*id)?.status(),
                Some(300..400)
            ) {
                return Ok(Some(*id));
            }
            first.get_or_insert(*id);
        }
        Ok(first)
    }

    /// Notes what a page has shown, and checks its filters if they have blocked anything.
    async fn check(
        &self,
        worker: &mut Worker,
        visit: &mut FirstVisit,
        mut shown: Preview,
        seen: Observation,
    ) -> io::Result<()> {
        let facts = &mut visit.facts;

        facts.is_shown = true;
        facts.leads_to = shown.leads_to.clone();
        facts.outward = shown.outward;
        facts.text_length = Some(shown.text_length);
        facts.has_login_form = shown.has_login_form;
        facts.title = (!shown.title.is_empty()).then(|| shown.title.clone());
        if self.crawl.origin.is_live() {
            // A page that has reloaded itself is the last of its documents.
            facts.document = Some(shown.document);
        }
        visit.cookies = std::mem::take(&mut shown.cookies);
        let needs_check = (self.checks_filters || shown.is_stuck)
            && !self.available(&seen, &facts.page)?.is_empty();
        let (true, Some(policy)) = (needs_check, &self.options.blocks) else {
            return Ok(());
        };
        let filtered = match self.load_of(shown, seen, &facts.page) {
            Some(filtered) => Some(filtered),
            // No view was taken: only a handler has asked for what is blocked, or no check was
            // planned.
            None => {
                self.load(worker, &facts.page, BlockPolicy::clone(policy))
                    .await
            }
        };
        match filtered {
            Some(filtered) => self.check_filters(worker, visit, policy, filtered).await,
            None => Ok(()),
        }
    }

    fn load_of(&self, shown: Preview, seen: Observation, page: &Page) -> Option<Load> {
        // A frame from a host whose scripts are blocked is an ad, and one without a document is
        // filled with one.
        let may_hold_content = |frame: &FrameView| {
            let is_listed = |url: Url| {
                let query = Query {
                    url: &url,
                    page: &page.url,
                    kind: "script",
                };
                self.options
                    .blocks
                    .as_ref()
                    .is_some_and(|policy| policy.blocks_in(query.page, &query).is_some())
            };
            frame.is_large && frame.url != "about:blank" && !frame.url.parse().is_ok_and(is_listed)
        };
        let frames = shown
            .frames
            .into_iter()
            .enumerate()
            .filter(|(at, frame)| *at == 0 || may_hold_content(frame));
        Some(Load {
            view: shown.view?,
            frames: frames.map(|(_, frame)| Frame::of(frame, &seen)).collect(),
            is_stuck: shown.is_stuck,
            load_errors: shown.load_errors,
            seen,
        })
    }

    /// A load that may stand for the page as it is stored.
    pub(super) async fn load(
        &self,
        worker: &mut Worker,
        page: &Page,
        policy: BlockPolicy,
    ) -> Option<Load> {
        let options = VisitOptions {
            blocks: Some(Arc::new(policy)),
            skips_coverage: !self.explores,
            ..self.options.clone()
        };
        self.load_with(worker, page, options, self.fires, true)
            .await
    }

    /// Loads the page without filters, for no more than it takes to judge `filtered`.
    pub(super) async fn load_whole(
        &self,
        worker: &mut Worker,
        page: &Page,
        filtered: &Load,
    ) -> Option<Load> {
        let options = VisitOptions {
            blocks: None,
            // Only a page that is stuck may come to be stored so.
            skips_coverage: !(filtered.is_stuck && self.explores),
            ..self.options.clone()
        };
        // Events and presses only tell which errors the page has without the filters too.
        let fire = self.fires && filtered.has_errors_of_events();
        self.load_with(worker, page, options, fire, fire || filtered.is_stuck)
            .await
    }

    pub(super) async fn load_with(
        &self,
        worker: &mut Worker,
        page: &Page,
        options: VisitOptions,
        fire: bool,
        stuck: bool,
    ) -> Option<Load> {
        let sink = ObservationSink::default();
        let wanted = PreviewOptions {
            view: true,
            fire,
            stuck,
            ..PreviewOptions::default()
        };
        let outcome = worker.visit(async |browser| {
            preview(browser, self.crawl, page, options.clone(), wanted, &sink).await
        });
        let shown = outcome.await.ok()?;
        self.load_of(shown, sink.take(), page)
    }

    /// The blocked requests that could succeed. One that was recorded with an error fails either
    /// way.
    pub(super) fn available(&self, seen: &Observation, page: &Page) -> io::Result<Suspects> {
        let origin = &self.crawl.origin;
        let mut available = BTreeMap::new();
        for (url, rule) in &seen.blocked {
            let record = origin.recording.record_near(url, page)?;
            if origin.is_live() || record.is_some_and(|record| record.status() < Some(400)) {
                available.insert(url.clone(), rule.clone());
            }
        }
        Ok(available)
    }
}
