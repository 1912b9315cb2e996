//! Loads a page for the first time, and checks that it can do without what the filters block.
//!
//! An archive holds the blocked scripts, so the page is compared with its unfiltered form. On the
//! live web that would fetch them all, so there a blocked script is tried only if the page shows
//! signs of missing one.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use leanwarc_crawler::{
    BlockPolicy, CrawlContext, FrameView, NetworkAccess, Observation, ObservationSink, Page,
    Preview, PreviewOptions, RecordId, Use, VisitError, VisitOptions, preview,
};
use leanwarc_eval::Status;
use leanwarc_filters::{Query, Rule};
use url::Url;

use crate::compare::differences::Difference;
use crate::context::browsers::Worker;
use crate::filter_check::harm::{Frame, Harm, Load};
use crate::pages::results::{FirstVisit, PageFacts, Spared};

const MAX_TRIALS: usize = 12;

/// Makes the first visits of a run.
pub(crate) struct FirstVisitor<'a> {
    pub crawl: &'a Arc<CrawlContext>,
    pub options: VisitOptions,
    /// Without this, the only check is that no page is left covered or locked.
    pub checks_filters: bool,
    /// Whether the pages will be explored.
    pub explores: bool,
}

impl FirstVisitor<'_> {
    pub async fn visit(&self, worker: &mut Worker, facts: PageFacts) -> io::Result<FirstVisit> {
        let page = facts.page.clone();
        let options = VisitOptions {
            access: self.options.access.max(NetworkAccess::AnyAtLoad),
            skips_coverage: !self.checks_filters && !self.explores,
            series: Some(0),
            ..self.options.clone()
        };
        let wanted = PreviewOptions {
            view: false,
            outward: self.explores,
            features: self.explores,
            fire: self.checks_filters,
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
        facts.has_login_form = shown.has_login_form;
        facts.title = (!shown.title.is_empty()).then(|| shown.title.clone());
        if self.crawl.origin.is_live() {
            // A page that has reloaded itself is the last of its documents.
            facts.document = Some(shown.document);
        }
        visit.cookies = std::mem::take(&mut shown.cookies);
        let needs_check = (self.checks_filters || shown.is_stuck) && !seen.blocked.is_empty();
        let (true, Some(policy)) = (needs_check, &self.options.blocks) else {
            return Ok(());
        };
        let filtered = match self.load_of(shown, seen, &facts.page) {
            Some(filtered) => Some(filtered),
            // No view was taken: only a handler has asked for what is blocked, or no check was
            // planned.
            None => {
                self.load(worker, &facts.page, Some(BlockPolicy::clone(policy)))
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

    async fn load(
        &self,
        worker: &mut Worker,
        page: &Page,
        policy: Option<BlockPolicy>,
    ) -> Option<Load> {
        self.load_firing(worker, page, policy, self.checks_filters)
            .await
    }

    async fn load_firing(
        &self,
        worker: &mut Worker,
        page: &Page,
        policy: Option<BlockPolicy>,
        fire: bool,
    ) -> Option<Load> {
        let sink = ObservationSink::default();
        let options = VisitOptions {
            blocks: policy.map(Arc::new),
            ..self.options.clone()
        };
        let wanted = PreviewOptions {
            view: true,
            fire,
            cookies: true,
            stuck: true,
            ..PreviewOptions::default()
        };
        let outcome = worker.visit(async |browser| {
            preview(browser, self.crawl, page, options.clone(), wanted, &sink).await
        });
        let shown = outcome.await.ok()?;
        self.load_of(shown, sink.take(), page)
    }

    /// The blocked requests that could be answered.
    fn available(&self, load: &Load, page: &Page) -> io::Result<BTreeMap<Url, Rule>> {
        let origin = &self.crawl.origin;
        let mut available = BTreeMap::new();
        for (url, rule) in &load.seen.blocked {
            if origin.may_have(url, page)? {
                available.insert(url.clone(), rule.clone());
            }
        }
        Ok(available)
    }

    async fn check_filters(
        &self,
        worker: &mut Worker,
        visit: &mut FirstVisit,
        policy: &BlockPolicy,
        filtered: Load,
    ) -> io::Result<()> {
        let page = &visit.facts.page.clone();
        let origin = &self.crawl.origin;
        let suspects = self.available(&filtered, page)?;
        if suspects.is_empty() {
            return Ok(());
        }
        let whole = if origin.is_live() && !filtered.is_stuck {
            None
        } else {
            // Its made-up events only tell which errors the page has without the filters too.
            let fire = self.checks_filters && !filtered.seen.errors.is_empty();
            self.load_firing(worker, page, None, fire).await
        };
        visit
            .trials
            .extend(whole.iter().map(|whole| whole.seen.clone()));
        let mut harm = match &whole {
            _ if !self.checks_filters => Harm::default(),
            Some(whole) if !origin.is_live() => Harm::between(&filtered, whole),
            _ => Harm::suspected(&filtered),
        };
        harm.is_stuck = filtered.is_stuck && whole.as_ref().is_some_and(|whole| !whole.is_stuck);
        if harm.size() == 0 {
            return Ok(());
        }
        // What a page does only now and then is not the filters' doing.
        if let Some(again) = self.load(worker, page, Some(policy.clone())).await {
            harm = harm.left_in(&again);
            visit.seen.push(again.seen);
        }
        let rest = self
            .spare_culprits(worker, visit, policy, &harm, suspects.clone())
            .await?;
        // A page that cannot be read is worth less than all its trackers cost.
        if rest.is_stuck
            && let Some(whole) = whole
        {
            let because = harm.describe(&Harm::default());
            visit.facts.spared = suspects
                .into_iter()
                .map(|(url, rule)| Spared {
                    url,
                    rule,
                    because: because.clone(),
                })
                .collect();
            visit.seen.push(whole.seen);
        }
        Ok(())
    }

    /// Lets the fewest of `suspects` through that undo the most of `harm`, and gives what is left
    /// of that.
    async fn spare_culprits(
        &self,
        worker: &mut Worker,
        visit: &mut FirstVisit,
        policy: &BlockPolicy,
        harm: &Harm,
        mut suspects: BTreeMap<Url, Rule>,
    ) -> io::Result<Harm> {
        let page = &visit.facts.page.clone();
        let sparing = |urls: &mut dyn Iterator<Item = &Url>| {
            let mut policy = policy.clone();
            urls.for_each(|url| policy.spare(url));
            Some(policy)
        };

        // Let suspects through, one more at a time, with those that they load, until the harm is
        // gone.
        let mut rest = harm.clone();
        let mut tried = Vec::<(Url, Rule)>::new();
        let mut best = None;
        while rest.size() > 0 && tried.len() < MAX_TRIALS {
            let Some(suspect) = likeliest(&mut suspects, &rest) else {
                break;
            };
            tried.push(suspect);
            let Some(trial) = self
                .load(worker, page, sparing(&mut tried.iter().map(|(url, _)| url)))
                .await
            else {
                tried.pop();
                continue;
            };
            suspects.extend(self.available(&trial, page)?);
            let left = harm.left_in(&trial);
            visit.trials.push(trial.seen.clone());
            if left.size() < rest.size() {
                (rest, best) = (left, Some((tried.len(), trial)));
            }
        }
        let Some((count, mut cured)) = best else {
            return Ok(rest);
        };
        // The last one made the difference. Take back each earlier one that the cure does not need.
        tried.truncate(count);
        for at in (0..count - 1).rev() {
            let mut others = tried
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != at)
                .map(|(_, (url, _))| url);
            let trial = self.load(worker, page, sparing(&mut others)).await;
            if let Some(trial) = trial.filter(|trial| harm.left_in(trial).size() <= rest.size()) {
                tried.remove(at);
                cured = trial;
            }
        }
        visit.seen.push(cured.seen);
        visit.facts.spared = tried
            .into_iter()
            .map(|(url, rule)| Spared {
                url,
                rule,
                because: harm.describe(&rest),
            })
            .collect();
        Ok(rest)
    }
}

/// Takes out the likeliest suspect: a consent manager if the page is covered, or one whose URL has
/// a word of the errors in it, or else the first.
fn likeliest(suspects: &mut BTreeMap<Url, Rule>, harm: &Harm) -> Option<(Url, Rule)> {
    let words = harm
        .found
        .iter()
        .filter_map(|found| match found {
            Difference::Error(error) => Some(error),
            _ => None,
        })
        .flat_map(|error| error.split(|c: char| !c.is_ascii_alphanumeric()));
    let words: Vec<_> = words
        .filter(|word| word.len() > 3)
        .map(str::to_ascii_lowercase)
        .collect();
    let named = suspects.keys().find(|url| {
        words
            .iter()
            .any(|word| url.as_str().to_ascii_lowercase().contains(word))
    });
    let of_consent = suspects
        .iter()
        .find(|(_, rule)| harm.is_stuck && rule.category == "consent")
        .map(|(url, _)| url);
    let url = of_consent.or(named).or(suspects.keys().next())?.clone();
    suspects.remove_entry(&url)
}
