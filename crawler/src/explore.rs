//! Uses a page as its readers will, on each kind of device, until nothing new runs.

mod circumstances;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use leanwarc_browser::{Browser, Device, Error};
use leanwarc_determinism::Closeness;
use serde::{Deserialize, Serialize};

use crate::aiming::{reach, targets};
use crate::gesture::{PAUSE, dismissal, page_keys};
use crate::leads::{Leads, Move, Outcome};
use crate::preferences::Preference;
use crate::visit::{Clock, Visit};
use crate::wander::random_step;
use crate::{Conditions, Failure, Feature, Notebook, Page, Setting, VisitError};

/// The most gestures on one device.
const MAX_GESTURES: u32 = 400;
const HALF_AN_HOUR: u32 = 1_800_000;
const BRIEF_SERIES: u32 = u32::MAX;
const MAX_FRESH_LOADS: u32 = 3;
/// Random steps in a row that must find nothing new.
const QUIET_STEPS: u32 = 30;
const MAX_RANDOM_STEPS: u32 = 300;
/// A page that found new code this few gestures before its budget ended has more to find.
const RECENT: u32 = 40;

/// How a page is explored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Scroll, and fire a made-up event at each handler once.
    Once,
    /// Real input, led by coverage, for at most this long.
    Full(Duration),
}

/// How exploring went.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Explored {
    /// How many gestures and random steps were made.
    pub actions: u32,
    /// How often the page was loaded.
    pub loads: u32,
    /// Whether the budget ended while new code was still being found.
    pub cut_short: bool,
    /// How much of the page was tried.
    #[serde(default)]
    pub thoroughness: Thoroughness,
}

/// How much of a page was tried, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Thoroughness {
    /// Nothing, since all that it has was tried on other pages.
    Shared,
    /// Some features, but a widget among them was out of reach.
    Thwarted,
    /// Some features.
    Brief,
    /// All of it.
    #[default]
    Full,
}

/// What to do of a full exploring. Two browsers can share one: first a kind of device each, and then one the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portion {
    /// All of it.
    Whole,
    /// Input on a desktop.
    Desktop,
    /// Input in a narrow window and on a phone.
    Small,
    /// Loads under other circumstances, which follow from what the notebook has by then.
    Rest,
}

impl Explored {
    /// This and what was done after it or beside it.
    #[must_use]
    pub fn and(self, more: Self) -> Self {
        Self {
            actions: self.actions + more.actions,
            loads: self.loads + more.loads,
            cut_short: self.cut_short || more.cut_short,
            ..more
        }
    }
}

/// Explores a page under `conditions`, and under the variations of them that readers bring.
pub async fn explore(
    browser: &mut Browser,
    setting: &Arc<Setting>,
    page: &Page,
    conditions: &Conditions,
    (strategy, portion): (Strategy, Portion),
    notebook: &Notebook,
) -> Result<Explored, VisitError> {
    let mut explorer = Explorer::new(browser, setting, page, notebook, Duration::ZERO);
    match strategy {
        Strategy::Once => {
            explorer.glance(conditions.clone()).await?;
            explorer.with_preferences(conditions).await?;
            if explorer.has_saved_storage() {
                explorer.glance(Conditions { recorded_cookies: true, ..conditions.clone() }).await?;
            }
        }
        Strategy::Full(budget) => {
            explorer.devices(conditions, budget, portion).await?;
            if matches!(portion, Portion::Whole | Portion::Rest) {
                explorer.circumstances(conditions).await?;
                explorer.with_saved_storage(conditions, budget / 2).await?;
            }
        }
    }
    Ok(explorer.done)
}

/// Tries the elements that have `features`, and what they reveal: on a desktop, and on a phone if that shows more.
pub async fn explore_features(
    browser: &mut Browser,
    setting: &Arc<Setting>,
    page: &Page,
    conditions: &Conditions,
    (features, budget): (&BTreeSet<Feature>, Duration),
    notebook: &Notebook,
) -> Result<Explored, VisitError> {
    let (mut explorer, mut unmet) = (Explorer::new(browser, setting, page, notebook, budget), features.clone());
    notebook.0.lock().features = Some(features.clone());
    for device in [Device::DESKTOP, Device::PHONE] {
        let conditions = Conditions { device, series: Some(BRIEF_SERIES), ..conditions.clone() };
        let (visit, mut gestures) = (explorer.load(conditions).await?, MAX_GESTURES);
        visit.scroll().await?;
        let wanted = if explorer.last_find > 0 { features } else { &unmet };
        let found =
            targets(&visit, &format!("{:?}", Vec::from_iter(wanted.iter().map(|feature| feature.hash)))).await?;
        unmet.retain(|feature| found.iter().all(|(_, target)| target.feature != feature.hash));
        explorer.leads.change_device(device);
        explorer.leads.add(found, &[]);
        explorer.follow_leads(&visit, &mut gestures).await?;
        visit.settle(HALF_AN_HOUR).await?;
        visit.leave().await?;
        visit.retire().await?;
        // What has run new code may run more on a touch screen.
        if !unmet.iter().any(|feature| feature.is_widget) && (device.touch || explorer.last_find == 0) {
            return Ok(Explored { thoroughness: Thoroughness::Brief, ..explorer.done });
        }
    }
    Ok(Explored { thoroughness: Thoroughness::Thwarted, ..explorer.done })
}

struct Explorer<'a> {
    browser: &'a mut Browser,
    setting: &'a Arc<Setting>,
    page: &'a Page,
    notebook: &'a Notebook,
    leads: Leads,
    random: Rng,
    done: Explored,
    /// The action at which new code last ran.
    last_find: u32,
    deadline: Instant,
}

impl<'a> Explorer<'a> {
    fn new(
        browser: &'a mut Browser,
        setting: &'a Arc<Setting>,
        page: &'a Page,
        notebook: &'a Notebook,
        budget: Duration,
    ) -> Self {
        let (leads, random, done) = (Leads::default(), Rng::with_seed(0), Explored::default());
        Self { browser, setting, page, notebook, leads, random, done, last_find: 0, deadline: Instant::now() + budget }
    }

    async fn devices(&mut self, conditions: &Conditions, budget: Duration, portion: Portion) -> Result<(), VisitError> {
        let started = Instant::now();
        // Replay tools differ in which near misses they answer, and in which of two captures they choose.
        let matching = Closeness::Canonical;
        let narrow = Conditions {
            device: Device::NARROW,
            failure: Failure::Aborted,
            matching,
            takes_hollow: true,
            ..conditions.clone()
        };
        let phone = Conditions { device: Device::PHONE, ..conditions.clone() };
        // Each device has its share of the time, and what the ones before it left over.
        let shares = match portion {
            Portion::Whole => &[(conditions, 0.5), (&narrow, 0.75), (&phone, 1.0)][..],
            Portion::Desktop => &[(conditions, 1.0)],
            Portion::Small => &[(&narrow, 0.5), (&phone, 1.0)],
            Portion::Rest => &[],
        };
        for (conditions, share) in shares {
            self.deadline = started + budget.mul_f64(*share);
            self.one_device(conditions).await?;
        }
        self.deadline = started + if portion == Portion::Rest { budget / 4 } else { budget };
        Ok(())
    }

    async fn load(&mut self, conditions: Conditions) -> Result<Visit, VisitError> {
        self.load_preferring(conditions, &[]).await
    }

    async fn load_preferring(
        &mut self,
        conditions: Conditions,
        preferences: &[Preference],
    ) -> Result<Visit, VisitError> {
        let mut visit =
            Visit::open(self.browser, self.setting, self.page, conditions, Clock::Running, self.notebook).await?;
        if !preferences.is_empty() {
            visit.tab.emulate_media(preferences, false).await?;
        }
        visit.load().await?;
        self.done.loads += 1;
        Ok(visit)
    }

    async fn glance(&mut self, conditions: Conditions) -> Result<(), VisitError> {
        let mut visit = self.load(conditions).await?;
        visit.scroll().await?;
        visit.fire_handlers(false).await?;
        Ok(visit.finish().await?)
    }

    async fn one_device(&mut self, conditions: &Conditions) -> Result<(), VisitError> {
        let (device, mut gestures) = (conditions.device, MAX_GESTURES);
        let mut visit = self.load(conditions.clone()).await?;
        visit.scroll().await?;
        self.leads.change_device(device);
        self.survey(&visit).await?;
        if !device.touch {
            visit.act(&page_keys(device)).await?;
        }
        self.follow_leads(&visit, &mut gestures).await?;
        for call in ["back()", "back()", "forward()"] {
            visit.ask_top::<()>(call).await?;
            visit.settle(PAUSE).await?;
        }
        // Carousels turn, sessions time out and polls repeat.
        for duration in [5_000, 10_000, 45_000, HALF_AN_HOUR] {
            visit.settle(duration).await?;
        }
        self.resize(&visit, &mut gestures).await?;
        if device == Device::DESKTOP {
            // A reader who comes back has the cookies and the storage of the first visit.
            visit.reload().await?;
            self.done.loads += 1;
            self.survey(&visit).await?;
            self.follow_leads(&visit, &mut gestures).await?;
        }
        for _ in 0..if device == Device::DESKTOP { MAX_FRESH_LOADS } else { 1 } {
            if !self.has_budget(gestures) || !self.leads.reopen() {
                break;
            }
            visit.leave().await?;
            visit = self.load(conditions.clone()).await?;
            self.survey(&visit).await?;
            self.follow_leads(&visit, &mut gestures).await?;
        }
        visit.leave().await?;
        visit = self.load(conditions.clone()).await?;
        self.wander(&visit).await?;
        visit.gather().await?;
        visit.fire_handlers(device == Device::DESKTOP).await?;
        tracing::debug!("{} at {device:?}: {:?}, last find at {}", self.page.url, self.done, self.last_find);
        Ok(visit.finish().await?)
    }

    fn has_budget(&mut self, left: u32) -> bool {
        let has_budget = left > 0 && Instant::now() < self.deadline;
        self.done.cut_short |= !has_budget && self.done.actions - self.last_find < RECENT;
        has_budget
    }

    /// Counts `actions`, and says whether they ran new code.
    async fn took(&mut self, visit: &Visit, actions: u32) -> Result<bool, Error> {
        self.done.actions += actions;
        let found = visit.take_coverage().await? > 0;
        if found {
            self.last_find = self.done.actions;
        }
        Ok(found)
    }

    async fn survey(&mut self, visit: &Visit) -> Result<(), Error> {
        self.leads.add(targets(visit, "").await?, &[]);
        Ok(())
    }

    async fn follow_leads(&mut self, visit: &Visit, gestures: &mut u32) -> Result<(), Error> {
        let device = visit.conditions().device;
        visit.take_coverage().await?;
        let mut may_be_covered = true;
        while let Some(lead) = self.leads.next() {
            if !self.has_budget(*gestures) {
                break;
            }
            let mut point = reach(visit, &lead).await?;
            if point.is_none() && std::mem::take(&mut may_be_covered) {
                visit.act(&dismissal(device)).await?;
                point = reach(visit, &lead).await?;
            }
            let Some(point) = point else {
                self.leads.missed(lead);
                continue;
            };
            let Move { target, gesture, .. } = &lead.action;
            let changed_page = visit.act(&gesture.steps(target, point, device)).await?;
            let (ran_new_code, revealed) = (self.took(visit, 1).await?, targets(visit, "").await?);
            tracing::trace!(
                "{gesture:?} new={ran_new_code} changed={changed_page} revealed={} {}",
                revealed.len(),
                target.group
            );
            self.leads.tried(lead, Outcome { ran_new_code, changed_page, revealed });
            *gestures -= 1;
            may_be_covered = true;
        }
        Ok(())
    }

    /// Takes the window through each range between the page's breakpoints, and back to its own size.
    async fn resize(&mut self, visit: &Visit, gestures: &mut u32) -> Result<(), Error> {
        let device = visit.conditions().device;
        let sizes = if device == Device::DESKTOP {
            let mut limits: BTreeSet<u32> = visit.ask_top("breakpoints()").await?.unwrap_or_default();
            limits.retain(|width| (320..2400).contains(width));
            limits.extend([320, 768, 1024, 2400]);
            let ranges = limits.iter().zip(limits.iter().skip(1)).filter(|(low, high)| *high - *low > 30);
            let widths: Vec<_> = ranges.map(|(low, high)| low.midpoint(*high)).collect();
            widths.iter().rev().step_by(widths.len().div_ceil(10)).map(|&width| Device { width, ..device }).collect()
        } else {
            vec![Device { width: device.height, height: device.width, ..device }]
        };
        for size in sizes.into_iter().chain([device]) {
            visit.tab.resize(size).await?;
            visit.settle(PAUSE).await?;
            // The narrow window has a visit of its own.
            if size.width > 600 {
                self.survey(visit).await?;
                self.follow_leads(visit, gestures).await?;
            }
        }
        Ok(())
    }

    async fn wander(&mut self, visit: &Visit) -> Result<(), Error> {
        const BATCH: u32 = 10;
        visit.take_coverage().await?;
        let (mut left, mut quiet) = (MAX_RANDOM_STEPS, 0);
        while quiet < QUIET_STEPS && self.has_budget(left) {
            for _ in 0..BATCH {
                visit.act(&[random_step(visit, &mut self.random).await?]).await?;
            }
            left -= BATCH;
            quiet = if self.took(visit, BATCH).await? { 0 } else { quiet + BATCH };
        }
        Ok(())
    }
}
