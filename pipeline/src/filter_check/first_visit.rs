//! Loads a page for the first time, and checks that it can do without what the filters block.
//!
//! An archive holds the blocked scripts, so the page is compared with its unfiltered form. On the
//! live web that would fetch them all, so there a blocked script is tried only if the page shows
//! signs of missing one, or once for a site if it is of a kind that may add content.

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
use crate::filter_check::findings::ScriptFindings;
use crate::filter_check::harm::{Frame, Harm, Load};
use crate::pages::results::{FirstVisit, PageFacts, Spared};

const MAX_TRIALS: usize = 12;
/// How long a chain of blocked scripts, each loaded by the last, a crawl follows to find content.
const MAX_CHAIN: usize = 3;

/// Blocked scripts, with the rules that block them.
type Suspects = BTreeMap<Url, Rule>;

/// Makes the first visits of a run.
pub(crate) struct FirstVisitor<'a> {
    pub crawl: &'a Arc<CrawlContext>,
    pub options: VisitOptions,
    /// The same for all visitors whose options block alike.
    pub series: u32,
    pub findings: &'a ScriptFindings,
    /// Without this, the only check is that no page is left covered or locked.
    pub checks_filters: bool,
    /// Whether the pages will be explored.
    pub explores: bool,
}

/// The check of one page's filters, while it is under way.
struct Inquiry<'a> {
    worker: &'a mut Worker,
    visit: &'a mut FirstVisit,
    policy: &'a BlockPolicy,
    /// What was blocked in its first load, and could have been had.
    suspects: &'a Suspects,
}

impl Inquiry<'_> {
    /// The policy, less what has been spared for the page.
    fn policy_by_now(&self) -> BlockPolicy {
        let spared = &self.visit.facts.spared;
        sparing(self.policy, spared.iter().map(|own| &own.url))
    }
}

impl FirstVisitor<'_> {
    pub async fn visit(&self, worker: &mut Worker, facts: PageFacts) -> io::Result<FirstVisit> {
        let page = facts.page.clone();
        let options = VisitOptions {
            access: self.options.access.max(NetworkAccess::AnyAtLoad),
            skips_coverage: !self.checks_filters && !self.explores,
            series: Some(self.series),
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
    async fn load(&self, worker: &mut Worker, page: &Page, policy: BlockPolicy) -> Option<Load> {
        let options = VisitOptions {
            blocks: Some(Arc::new(policy)),
            ..self.options.clone()
        };
        self.load_with(worker, page, options, self.checks_filters, true)
            .await
    }

    /// Loads the page without filters, for no more than it takes to judge `filtered`.
    async fn load_whole(&self, worker: &mut Worker, page: &Page, filtered: &Load) -> Option<Load> {
        let options = VisitOptions {
            blocks: None,
            // Only a page that is stuck may come to be stored so.
            skips_coverage: !filtered.is_stuck,
            ..self.options.clone()
        };
        // Events and presses only tell which errors the page has without the filters too.
        let fire = self.checks_filters && !filtered.seen.errors.is_empty();
        self.load_with(worker, page, options, fire, fire || filtered.is_stuck)
            .await
    }

    async fn load_with(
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
    fn available(&self, seen: &Observation, page: &Page) -> io::Result<Suspects> {
        let origin = &self.crawl.origin;
        let mut available = BTreeMap::new();
        for (url, rule) in &seen.blocked {
            let found = origin.recording.find_near(url, page)?;
            let record = found.map(|id| origin.recording.record(id)).transpose()?;
            if origin.is_live() || record.is_some_and(|record| record.status() < Some(400)) {
                available.insert(url.clone(), rule.clone());
            }
        }
        Ok(available)
    }

    /// Whether a blocked script may add content. It does not if a rule that knows better blocks all
    /// of its host.
    fn may_add_content(&self, url: &Url, rule: &Rule, page: &Page) -> bool {
        let of_host = || {
            let query = Query {
                url: &url.join("/").ok()?,
                page: &page.url,
                kind: "script",
            };
            self.options.blocks.as_ref()?.blocks_in(query.page, &query)
        };
        rule.may_block_content() && of_host().is_none_or(|rule| rule.may_block_content())
    }

    /// Loads a live page with the suspects that may add content, and with such scripts that they
    /// load, unless its site is known to do without them all. Gives the load and the scripts.
    async fn load_with_content(&self, inquiry: &mut Inquiry<'_>) -> Option<(Load, Suspects)> {
        let policy = &inquiry.policy_by_now();
        let page = &inquiry.visit.facts.page;
        let of_content = |mut blocked: Suspects| {
            blocked
                .retain(|url, rule| self.may_add_content(url, rule, page) && !policy.spares(url));
            blocked
        };
        let mut next = of_content(inquiry.suspects.clone());
        if next
            .keys()
            .all(|url| self.findings.is_cleared(&page.url, url))
        {
            return None;
        }
        let mut scripts = Suspects::new();
        let mut last = None;
        for _ in 0..MAX_CHAIN {
            scripts.append(&mut next);
            let options = VisitOptions {
                blocks: Some(Arc::new(sparing(policy, scripts.keys()))),
                access: self.options.access.max(NetworkAccess::AnyAtLoad),
                skips_coverage: true,
                ..self.options.clone()
            };
            let load = self.load_with(inquiry.worker, page, options, false, false);
            let Some(load) = load.await else { break };
            next = of_content(load.seen.blocked.clone());
            last = Some((load, scripts.clone()));
            if next.is_empty() {
                break;
            }
        }
        last
    }

    async fn check_filters(
        &self,
        worker: &mut Worker,
        visit: &mut FirstVisit,
        policy: &BlockPolicy,
        filtered: Load,
    ) -> io::Result<()> {
        let page = &visit.facts.page.clone();
        let is_live = self.crawl.origin.is_live();
        let suspects = self.available(&filtered.seen, page)?;
        if suspects.is_empty() {
            return Ok(());
        }
        let whole = if is_live && !filtered.is_stuck {
            None
        } else {
            self.load_whole(worker, page, &filtered).await
        };
        visit
            .trials
            .extend(whole.iter().map(|whole| whole.seen.clone()));
        let compared = whole.as_ref().filter(|_| self.checks_filters && !is_live);
        let mut harm = match compared {
            Some(whole) => Harm::between(&filtered, whole),
            None if self.checks_filters => Harm::suspected(&filtered),
            None => Harm::default(),
        };
        harm.is_stuck = filtered.is_stuck && whole.as_ref().is_some_and(|whole| !whole.is_stuck);
        let known = visit.facts.spared.len();
        let mut inquiry = Inquiry {
            worker,
            visit,
            policy,
            suspects: &suspects,
        };
        let rest = self.cure(&mut inquiry, harm, |_, _| true).await?;
        if let Some(whole) = whole.as_ref().filter(|_| rest.is_stuck) {
            // A page that cannot be read is worth less than all its trackers cost.
            visit.facts.spared.truncate(known);
            note_spared(visit, suspects, &rest.describe(&Harm::default()));
            visit.seen.push(whole.seen.clone());
        } else if let Some(whole) = compared {
            self.find_widgets(&mut inquiry, &filtered, whole).await?;
        } else if is_live && self.checks_filters {
            self.find_quiet_content(&mut inquiry, &filtered).await?;
        }
        Ok(())
    }

    /// Spares the widgets that show anything. What a widget asks of its server differs from load to
    /// load, and some replay tools answer it all the same, so these loads do that too.
    async fn find_widgets(
        &self,
        inquiry: &mut Inquiry<'_>,
        filtered: &Load,
        whole: &Load,
    ) -> io::Result<()> {
        if !inquiry.suspects.values().any(Rule::blocks_widget) {
            return Ok(());
        }
        let options = VisitOptions {
            guesses: true,
            ..self.options.clone()
        };
        let guessing = Self { options, ..*self };
        let mut missing = whole.seen.missing.keys();
        let answered = if missing.all(|url| filtered.seen.missing.contains_key(url)) {
            None
        } else {
            let page = &inquiry.visit.facts.page;
            guessing.load_whole(inquiry.worker, page, filtered).await
        };
        let harm = Harm::of_any_text(filtered, answered.as_ref().unwrap_or(whole));
        guessing
            .cure(inquiry, harm, |_, rule| rule.blocks_widget())
            .await
            .map(drop)
    }

    /// Spares the scripts that add content to a live page, though it shows no sign of lacking them.
    async fn find_quiet_content(
        &self,
        inquiry: &mut Inquiry<'_>,
        filtered: &Load,
    ) -> io::Result<()> {
        let page = &inquiry.visit.facts.page.clone();
        let Some((opened, scripts)) = self.load_with_content(inquiry).await else {
            return Ok(());
        };
        let harm = Harm::of_content(filtered, &opened);
        inquiry.visit.trials.push(opened.seen);
        self.cure(inquiry, harm, |url, rule| {
            self.may_add_content(url, rule, page)
        })
        .await?;
        // In this order, no other page takes a needed script for one that is cleared.
        self.findings.note_needed(&inquiry.visit.facts.spared);
        self.findings.note_tried(&page.url, scripts.keys());
        Ok(())
    }

    /// Lets the fewest suspects through that undo the most of `harm`, and gives what is left of
    /// that. It tries only those that `may_cause` it.
    async fn cure(
        &self,
        inquiry: &mut Inquiry<'_>,
        mut harm: Harm,
        may_cause: impl Fn(&Url, &Rule) -> bool,
    ) -> io::Result<Harm> {
        let policy = &inquiry.policy_by_now();
        let Inquiry { worker, visit, .. } = inquiry;
        let page = &visit.facts.page.clone();
        let open = |mut blocked: Suspects| {
            blocked.retain(|url, rule| may_cause(url, rule) && !policy.spares(url));
            blocked
        };
        let mut suspects = open(inquiry.suspects.clone());
        if harm.size() == 0 || suspects.is_empty() {
            return Ok(harm);
        }
        // What a page does only now and then is not the filters' doing.
        if let Some(again) = self.load(worker, page, policy.clone()).await {
            harm = harm.left_in(&again);
            visit.seen.push(again.seen);
        }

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
                .load(
                    worker,
                    page,
                    sparing(policy, tried.iter().map(|(url, _)| url)),
                )
                .await
            else {
                tried.pop();
                continue;
            };
            suspects.extend(open(self.available(&trial.seen, page)?));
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
            let others = tried
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != at)
                .map(|(_, (url, _))| url);
            let trial = self.load(worker, page, sparing(policy, others)).await;
            if let Some(trial) = trial.filter(|trial| harm.left_in(trial).size() <= rest.size()) {
                tried.remove(at);
                cured = trial;
            }
        }
        visit.seen.push(cured.seen);
        note_spared(visit, tried, &harm.describe(&rest));
        Ok(rest)
    }
}

fn sparing<'a>(policy: &BlockPolicy, urls: impl Iterator<Item = &'a Url>) -> BlockPolicy {
    let mut policy = policy.clone();
    urls.for_each(|url| policy.spare(url));
    policy
}

fn note_spared(
    visit: &mut FirstVisit,
    scripts: impl IntoIterator<Item = (Url, Rule)>,
    because: &str,
) {
    let spared = scripts.into_iter().map(|(url, rule)| Spared {
        url,
        rule,
        because: because.into(),
    });
    visit.facts.spared.extend(spared);
}

/// Takes out the likeliest suspect: a consent manager if the page is covered, or one whose URL has
/// a word of the errors in it, or one that may add content, or else the first.
fn likeliest(suspects: &mut Suspects, harm: &Harm) -> Option<(Url, Rule)> {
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
    let of_content = suspects
        .keys()
        .min_by_key(|url| !suspects[url].may_block_content());
    let url = of_consent.or(named).or(of_content)?.clone();
    suspects.remove_entry(&url)
}
