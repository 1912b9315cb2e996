//! Loads a page for the first time, and checks that it can do without what the filters block.
//!
//! An archive holds the blocked scripts, so the page is compared with its unfiltered form. On the
//! live web that would fetch them all, so there a blocked script is tried only if the page shows
//! signs of missing one.

use std::collections::BTreeMap;
use std::sync::Arc;

use leanwarc_crawler::{
    Conditions, FrameView, Inspection, Notebook, Observation, Page, Reach, Screen, Scrutiny, Setting, Use, VisitError,
    inspect,
};
use leanwarc_eval::Status;
use leanwarc_filters::{Query, Rule};
use url::Url;

use crate::harm::{Frame, Harm, Load};
use crate::pages::{PageRun, Spared};
use crate::pool::Worker;

const MAX_TRIALS: usize = 12;

pub(crate) struct Screening<'a> {
    pub setting: &'a Arc<Setting>,
    pub conditions: &'a Conditions,
    /// Without this, the only check is that no page is left covered or locked.
    pub checks_filters: bool,
    /// Whether the page will be explored.
    pub explores: bool,
}

impl Screening<'_> {
    pub async fn screen(&self, worker: &mut Worker, run: &mut PageRun) {
        let (notebook, page) = (Notebook::default(), run.page.clone());
        let checks = self.checks_filters && self.conditions.screen.is_some();
        let (reach, skips_coverage) = (self.conditions.reach.max(Reach::AnyAtLoad), !checks && !self.explores);
        let conditions = Conditions { reach, skips_coverage, series: Some(0), ..self.conditions.clone() };
        let scrutiny = Scrutiny { view: false, outward: self.explores, features: self.explores, fire: checks };
        let outcome = worker
            .visit(async |browser| inspect(browser, self.setting, &page, conditions.clone(), scrutiny, &notebook).await)
            .await;
        let seen = notebook.take();
        let recording = &self.setting.origin.recording;
        let documents = seen.served.iter().filter(|(_, purpose)| *purpose == Use::Page).map(|(id, _)| *id);
        let is_redirect = |id: &_| matches!(recording.get(*id).status(), Some(300..400));
        run.document = documents.min_by_key(is_redirect).or(run.document);
        run.note(seen.clone(), &self.setting.origin.store);
        match outcome {
            Ok(mut inspection) => {
                let preview = &inspection.preview;
                (run.is_shown, run.leads_to, run.outward) = (true, preview.leads_to.clone(), preview.outward);
                run.title = Some(preview.title.clone()).filter(|title| !title.is_empty());
                if self.setting.origin.is_live() {
                    // A page that has reloaded itself is the last of its documents.
                    run.document = Some(preview.document);
                }
                run.cookies = std::mem::take(&mut inspection.cookies);
                let needs_check = (checks || inspection.is_stuck) && !seen.blocked.is_empty();
                let Some(screen) = conditions.screen.filter(|_| needs_check) else { return };
                let filtered = match self.load_of(inspection, seen, &page) {
                    Some(filtered) => Some(filtered),
                    // No view was taken: only a handler has asked for what is blocked, or no check was planned.
                    None => self.load(worker, &page, Some(Screen::clone(&screen))).await,
                };
                if let Some(filtered) = filtered {
                    self.check_filters(worker, run, &screen, filtered).await;
                }
            }
            Err(VisitError::NotAPage) => {}
            Err(error) if seen.loads > 0 => run.give_up(Status::KeptWhole, format!("after it had loaded, {error}")),
            Err(error) => run.give_up(Status::Failed, error.to_string()),
        }
    }

    fn load_of(&self, inspection: Inspection, seen: Observation, page: &Page) -> Option<Load> {
        // A frame from a host whose scripts are blocked is an ad, and one without a document is filled with one.
        let may_hold_content = |frame: &FrameView| {
            let is_listed = |url: Url| {
                let query = Query { url: &url, page: &page.url, kind: "script" };
                self.conditions.screen.as_ref().is_some_and(|screen| screen.blocks(&query).is_some())
            };
            frame.is_large && frame.url != "about:blank" && !frame.url.parse().is_ok_and(is_listed)
        };
        let frames =
            inspection.frames.into_iter().enumerate().filter(|(at, frame)| *at == 0 || may_hold_content(frame));
        Some(Load {
            view: inspection.preview.view?,
            frames: frames.map(|(_, frame)| Frame::of(frame, &seen)).collect(),
            is_stuck: inspection.is_stuck,
            load_errors: inspection.preview.load_errors,
            seen,
        })
    }

    async fn load(&self, worker: &mut Worker, page: &Page, screen: Option<Screen>) -> Option<Load> {
        let (notebook, conditions) =
            (Notebook::default(), Conditions { screen: screen.map(Arc::new), ..self.conditions.clone() });
        let scrutiny = Scrutiny { view: true, fire: self.checks_filters, ..Scrutiny::default() };
        let outcome = worker
            .visit(async |browser| inspect(browser, self.setting, page, conditions.clone(), scrutiny, &notebook).await);
        let inspection = outcome.await.ok()?;
        self.load_of(inspection, notebook.take(), page)
    }

    /// The blocked requests that could be answered.
    fn available(&self, load: &Load, page: &Page) -> BTreeMap<Url, Rule> {
        let origin = &self.setting.origin;
        let blocked = load
            .seen
            .blocked
            .iter()
            .filter(|(url, _)| origin.is_live() || origin.recording.lookup(url, page).is_some());
        blocked.map(|(url, rule)| (url.clone(), rule.clone())).collect()
    }

    async fn check_filters(&self, worker: &mut Worker, run: &mut PageRun, screen: &Screen, filtered: Load) {
        let (page, origin) = (&run.page.clone(), &self.setting.origin);
        let suspects = self.available(&filtered, page);
        if suspects.is_empty() {
            return;
        }
        let whole = if origin.is_live() && !filtered.is_stuck { None } else { self.load(worker, page, None).await };
        run.trials.extend(whole.iter().map(|whole| origin.store.shelve(&whole.seen)));
        let mut harm = match &whole {
            _ if !self.checks_filters => Harm::default(),
            Some(whole) if !origin.is_live() => Harm::between(&filtered, whole),
            _ => Harm::suspected(&filtered),
        };
        harm.is_stuck = filtered.is_stuck && whole.as_ref().is_some_and(|whole| !whole.is_stuck);
        if harm.size() == 0 {
            return;
        }
        // What a page does only now and then is not the filters' doing.
        if let Some(again) = self.load(worker, page, Some(screen.clone())).await {
            harm = harm.left_in(&again);
            run.note(again.seen, &origin.store);
        }
        let rest = self.spare_culprits(worker, run, screen, &harm, suspects.clone()).await;
        // A page that cannot be read is worth less than all its trackers cost.
        if let Some(whole) = whole.filter(|_| rest.is_stuck) {
            let because = harm.describe(&Harm::default());
            run.spared =
                suspects.into_iter().map(|(url, rule)| Spared { url, rule, because: because.clone() }).collect();
            run.note(whole.seen, &origin.store);
        }
    }

    /// Lets the fewest of `suspects` through that undo the most of `harm`, and gives what is left of that.
    async fn spare_culprits(
        &self,
        worker: &mut Worker,
        run: &mut PageRun,
        screen: &Screen,
        harm: &Harm,
        mut suspects: BTreeMap<Url, Rule>,
    ) -> Harm {
        let (page, store) = (&run.page.clone(), &self.setting.origin.store);
        let sparing = |urls: &mut dyn Iterator<Item = &Url>| {
            let mut screen = screen.clone();
            urls.for_each(|url| screen.spare(url));
            Some(screen)
        };

        // Let suspects through, one more at a time, with those that they load, until the harm is gone.
        let (mut rest, mut tried, mut best) = (harm.clone(), Vec::<(Url, Rule)>::new(), None);
        while rest.size() > 0 && tried.len() < MAX_TRIALS {
            let Some(suspect) = likeliest(&mut suspects, &rest) else { break };
            tried.push(suspect);
            let Some(trial) = self.load(worker, page, sparing(&mut tried.iter().map(|(url, _)| url))).await else {
                tried.pop();
                continue;
            };
            suspects.extend(self.available(&trial, page));
            let left = harm.left_in(&trial);
            run.trials.push(store.shelve(&trial.seen));
            if left.size() < rest.size() {
                (rest, best) = (left, Some((tried.len(), trial)));
            }
        }
        let Some((count, mut cured)) = best else { return rest };
        // The last one made the difference. Take back each earlier one that the cure does not need.
        tried.truncate(count);
        for at in (0..count - 1).rev() {
            let mut others = tried.iter().enumerate().filter(|(index, _)| *index != at).map(|(_, (url, _))| url);
            let trial = self.load(worker, page, sparing(&mut others)).await;
            if let Some(trial) = trial.filter(|trial| harm.left_in(trial).size() <= rest.size()) {
                tried.remove(at);
                cured = trial;
            }
        }
        run.note(cured.seen, store);
        run.spared = tried.into_iter().map(|(url, rule)| Spared { url, rule, because: harm.describe(&rest) }).collect();
        rest
    }
}

/// Takes out the likeliest suspect: a consent manager if the page is covered, or one whose URL has a word of the errors
/// in it, or else the first.
fn likeliest(suspects: &mut BTreeMap<Url, Rule>, harm: &Harm) -> Option<(Url, Rule)> {
    let words = harm.errors.iter().flat_map(|error| error.split(|c: char| !c.is_ascii_alphanumeric()));
    let words: Vec<_> = words.filter(|word| word.len() > 3).map(str::to_ascii_lowercase).collect();
    let named = suspects.keys().find(|url| words.iter().any(|word| url.as_str().to_ascii_lowercase().contains(word)));
    let of_consent = suspects.iter().find(|(_, rule)| harm.is_stuck && rule.category == "consent").map(|(url, _)| url);
    let url = of_consent.or(named).or(suspects.keys().next())?.clone();
    suspects.remove_entry(&url)
}
