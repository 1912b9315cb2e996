//! Loads a page for the first time, and checks that it can do without what the filters block.
//!
//! An archive holds the blocked scripts, so the page is compared with its unfiltered form. On the
//! live web that would fetch them all, so there a blocked script is tried only if the page shows
//! signs of missing one.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use leanwarc_crawler::{
    Conditions, Notebook, Observation, Page, Reach, Screen, Scrutiny, Setting, Use, View, VisitError, preview,
};
use leanwarc_eval::Status;
use leanwarc_filters::Rule;
use url::Url;

use crate::pages::{PageRun, Spared};
use crate::pool::Worker;

const MAX_TRIALS: usize = 12;
/// Less than this is a label, such as "Advertisement" or "Share".
const MIN_LOST_CHARACTERS: usize = 20;

struct Load {
    view: View,
    /// Its errors before any event was made up.
    load_errors: BTreeSet<String>,
    seen: Observation,
}

impl Load {
    /// A made-up event may have a target that no real one has, and no script would have given that these methods.
    fn is_our_doing(&self, error: &str) -> bool {
        let lacks = |method: &&str| error.ends_with(&format!(".{method} is not a function"));
        !self.load_errors.contains(error)
            && ["closest", "matches", "getAttribute", "hasAttribute", "getBoundingClientRect"].iter().any(lacks)
    }
}

/// What a page suffers from the filters.
#[derive(Default)]
struct Harm {
    errors: BTreeSet<String>,
    lost_text: Vec<String>,
    lost_images: usize,
    is_blank: bool,
}

impl Harm {
    /// What `filtered` has lost against `whole`. Text that floats over the page or speaks of cookies
    /// is not content: removing such notices is what filters are for.
    fn between(filtered: &Load, whole: &Load) -> Self {
        let (view, whole_view) = (&filtered.view, &whole.view);
        let shown: HashSet<_> = view.lines.iter().collect();
        let mut lost_text: Vec<_> = whole_view.content.iter().filter(|line| !shown.contains(line)).cloned().collect();
        let is_notice = lost_text.iter().any(|line| line.to_lowercase().contains("cookie"));
        if is_notice || lost_text.iter().map(String::len).sum::<usize>() < MIN_LOST_CHARACTERS {
            lost_text.clear();
        }
        Self {
            errors: filtered
                .seen
                .errors
                .difference(&whole.seen.errors)
                .filter(|error| !filtered.is_our_doing(error))
                .cloned()
                .collect(),
            lost_text,
            // One image is most often an ad, unless the page has no other.
            lost_images: if view.images == 0 { whole_view.images } else { 0 },
            is_blank: view.lines.is_empty() && !whole_view.lines.is_empty(),
        }
    }

    /// The signs of a missing script. Made-up events cause errors of their own, but none about a
    /// name that is not defined.
    fn suspected(filtered: &Load) -> Self {
        let lacks = |error: &&String| {
            let lacks_member =
                error.starts_with("TypeError") && (error.contains("undefined") || error.contains("not a function"));
            error.starts_with("ReferenceError") || (lacks_member && filtered.load_errors.contains(*error))
        };
        let view = &filtered.view;
        let errors = filtered.seen.errors.iter().filter(lacks).cloned().collect();
        Self { errors, is_blank: view.lines.is_empty() && view.images == 0, ..Self::default() }
    }

    /// What is left of this harm in `load`.
    fn left_in(&self, load: &Load) -> Self {
        let view = &load.view;
        Self {
            errors: self.errors.intersection(&load.seen.errors).cloned().collect(),
            lost_text: self.lost_text.iter().filter(|line| !view.lines.contains(line)).cloned().collect(),
            lost_images: if view.images == 0 { self.lost_images } else { 0 },
            is_blank: self.is_blank && view.lines.is_empty() && view.images == 0,
        }
    }

    fn size(&self) -> usize {
        self.errors.len() + self.lost_text.len() + self.lost_images + usize::from(self.is_blank)
    }

    /// Says what is in this harm and not in `rest`.
    fn describe(&self, rest: &Self) -> String {
        let line = self.lost_text.iter().filter(|line| !rest.lost_text.contains(line)).max_by_key(|line| line.len());
        match (self.errors.difference(&rest.errors).next(), line) {
            (Some(error), _) => format!("without it the page throws {error}"),
            (None, Some(line)) => {
                format!("without it the page lacks the text {:?}", line.chars().take(80).collect::<String>())
            }
            (None, None) => "without it the page lacks its content".into(),
        }
    }
}

pub(crate) struct Screening<'a> {
    pub setting: &'a Arc<Setting>,
    pub conditions: &'a Conditions,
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
            .visit(async |browser| preview(browser, self.setting, &page, conditions.clone(), scrutiny, &notebook).await)
            .await;
        let seen = notebook.take();
        let recording = &self.setting.origin.recording;
        let documents = seen.served.iter().filter(|(_, purpose)| *purpose == Use::Page).map(|(id, _)| *id);
        let is_redirect = |id: &_| matches!(recording.get(*id).status(), Some(300..400));
        run.document = documents.min_by_key(is_redirect).or(run.document);
        run.note(seen.clone(), &self.setting.origin.store);
        match outcome {
            Ok(preview) => {
                (run.is_shown, run.leads_to, run.outward) = (true, preview.leads_to, preview.outward);
                run.title = Some(preview.title).filter(|title| !title.is_empty());
                let Some(screen) = conditions.screen.filter(|_| checks && !seen.blocked.is_empty()) else { return };
                let filtered = match preview.view {
                    Some(view) => Some(Load { view, load_errors: preview.load_errors, seen }),
                    // Only a handler has asked for what is blocked.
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

    async fn load(&self, worker: &mut Worker, page: &Page, screen: Option<Screen>) -> Option<Load> {
        let (notebook, conditions) =
            (Notebook::default(), Conditions { screen: screen.map(Arc::new), ..self.conditions.clone() });
        let scrutiny = Scrutiny { view: true, fire: true, ..Scrutiny::default() };
        let outcome = worker
            .visit(async |browser| preview(browser, self.setting, page, conditions.clone(), scrutiny, &notebook).await);
        let preview = outcome.await.ok()?;
        Some(Load { view: preview.view?, load_errors: preview.load_errors, seen: notebook.take() })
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
        let (page, store) = (&run.page.clone(), &self.setting.origin.store);
        let mut suspects = self.available(&filtered, page);
        if suspects.is_empty() {
            return;
        }
        let mut harm = Harm::suspected(&filtered);
        if !self.setting.origin.is_live()
            && let Some(whole) = self.load(worker, page, None).await
        {
            harm = Harm::between(&filtered, &whole);
            run.trials.push(store.shelve(&whole.seen));
        }
        if harm.size() == 0 {
            return;
        }
        // What a page does only now and then is not the filters' doing.
        if let Some(again) = self.load(worker, page, Some(screen.clone())).await {
            harm = harm.left_in(&again);
            run.note(again.seen, store);
        }
        let sparing = |urls: &mut dyn Iterator<Item = &Url>| {
            let mut screen = screen.clone();
            urls.for_each(|url| screen.spare(url));
            Some(screen)
        };

        // Let suspects through, one more at a time, with those that they load, until the harm is gone.
        let (mut rest, mut tried, mut best) = (harm.left_in(&filtered), Vec::<(Url, Rule)>::new(), None);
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
        let Some((count, mut cured)) = best else { return };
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
    }
}

/// Takes out the suspect whose URL has a word of the errors in it, or else the first.
fn likeliest(suspects: &mut BTreeMap<Url, Rule>, harm: &Harm) -> Option<(Url, Rule)> {
    let words = harm.errors.iter().flat_map(|error| error.split(|c: char| !c.is_ascii_alphanumeric()));
    let words: Vec<_> = words.filter(|word| word.len() > 3).map(str::to_ascii_lowercase).collect();
    let named = suspects.keys().find(|url| words.iter().any(|word| url.as_str().to_ascii_lowercase().contains(word)));
    let url = named.or(suspects.keys().next())?.clone();
    suspects.remove_entry(&url)
}
