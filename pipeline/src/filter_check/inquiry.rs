//! Finds the blocked scripts that a page cannot do without.
//!
//! An archive holds the blocked scripts, so the page is compared with its unfiltered form. On the
//! live web that would fetch them all, so there a blocked script is tried only if the page shows
//! signs of missing one, or once for a site if it is of a kind that may add content.

use std::io;
use std::sync::Arc;

use leanwarc_crawler::{BlockPolicy, NetworkAccess, Page, VisitOptions};
use leanwarc_filters::{Query, Rule};
use url::Url;

use crate::context::browsers::Worker;
use crate::filter_check::first_visit::FirstVisitor;
use crate::filter_check::harm::{Harm, Load};
use crate::filter_check::suspects::{Suspects, take_likeliest};
use crate::pages::results::{FirstVisit, Spared};

const MAX_TRIALS: usize = 12;
/// How long a chain of blocked scripts, each loaded by the last, a crawl follows to find content.
const MAX_CHAIN: usize = 3;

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

    pub(super) async fn check_filters(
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
        let origin = &self.crawl.origin;
        let mut rest = harm.clone();
        let mut tried = Vec::<(Url, Rule)>::new();
        let mut best = None;
        while rest.size() > 0 && tried.len() < MAX_TRIALS {
            let Some(suspect) = take_likeliest(&mut suspects, &rest, page, origin)? else {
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
