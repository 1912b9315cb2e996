//! Uses a page as its readers will, on each kind of device, until nothing new runs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use leanwarc_browser::{Browser, Device, Error};
use leanwarc_determinism::Closeness;

use crate::context::observation::ObservationSink;
use crate::context::options::{Failure, VisitOptions};
use crate::context::shared::CrawlContext;
use crate::error::VisitError;
use crate::explore::aiming::reach;
use crate::explore::leads::{Leads, Move, Outcome};
use crate::explore::outcome::{Explored, Portion};
use crate::explore::preferences::Preference;
use crate::explore::wander::random_step;
use crate::origin::request::Page;
use crate::session::gesture::{PAUSE, dismissal, page_keys};
use crate::session::visit::{Clock, Visit};

/// The most gestures on one device.
pub(crate) const MAX_GESTURES: u32 = 400;
pub(crate) const HALF_AN_HOUR: u32 = 1_800_000;
const MAX_FRESH_LOADS: u32 = 3;
/// Random steps in a row that must find nothing new.
const QUIET_STEPS: u32 = 30;
const MAX_RANDOM_STEPS: u32 = 300;
/// A page that found new code this few gestures before its budget ended has more to find.
const RECENT: u32 = 40;

pub(crate) struct Explorer<'a> {
    browser: &'a mut Browser,
    pub context: &'a Arc<CrawlContext>,
    pub page: &'a Page,
    pub sink: &'a ObservationSink,
    pub leads: Leads,
    random: Rng,
    pub done: Explored,
    /// The action at which new code last ran.
    pub last_find: u32,
    pub deadline: Instant,
}

impl<'a> Explorer<'a> {
    pub fn new(
        browser: &'a mut Browser,
        context: &'a Arc<CrawlContext>,
        page: &'a Page,
        sink: &'a ObservationSink,
        budget: Duration,
    ) -> Self {
        let leads = Leads::default();
        let random = Rng::with_seed(0);
        let done = Explored::default();
        Self {
            browser,
            context,
            page,
            sink,
            leads,
            random,
            done,
            last_find: 0,
            deadline: Instant::now() + budget,
        }
    }

    pub async fn devices(
        &mut self,
        options: &VisitOptions,
        budget: Duration,
        portion: Portion,
    ) -> Result<(), VisitError> {
        let started = Instant::now();
        // Replay tools differ in which near misses they answer, and in which of two captures they
        // choose.
        let matching = Closeness::Canonical;
        let narrow = VisitOptions {
            device: Device::NARROW,
            failure: Failure::Aborted,
            matching,
            takes_hollow: true,
            ..options.clone()
        };
        let phone = VisitOptions {
            device: Device::PHONE,
            ..options.clone()
        };
        // Each device has its share of the time, and what the ones before it left over.
        let shares = match portion {
            Portion::Whole => &[(options, 0.5), (&narrow, 0.75), (&phone, 1.0)][..],
            Portion::Desktop => &[(options, 1.0)],
            Portion::Small => &[(&narrow, 0.5), (&phone, 1.0)],
            Portion::Rest => &[],
        };
        for (options, share) in shares {
            self.deadline = started + budget.mul_f64(*share);
            self.one_device(options).await?;
        }
        self.deadline = started
            + if portion == Portion::Rest {
                budget / 4
            } else {
                budget
            };
        Ok(())
    }

    pub async fn load(&mut self, options: VisitOptions) -> Result<Visit, VisitError> {
        self.load_preferring(options, &[]).await
    }

    pub async fn load_preferring(
        &mut self,
        options: VisitOptions,
        preferences: &[Preference],
    ) -> Result<Visit, VisitError> {
        let mut visit = Visit::open(
            self.browser,
            self.context,
            self.page,
            options,
            Clock::Running,
            self.sink,
        )
        .await?;
        if !preferences.is_empty() {
            visit.tab.emulate_media(preferences, false).await?;
        }
        visit.load().await?;
        self.done.loads += 1;
        Ok(visit)
    }

    pub async fn glance(&mut self, options: VisitOptions) -> Result<(), VisitError> {
        let mut visit = self.load(options).await?;
        visit.scroll().await?;
        visit.fire_handlers(false).await?;
        Ok(visit.finish().await?)
    }

    pub async fn one_device(&mut self, options: &VisitOptions) -> Result<(), VisitError> {
        let device = options.device;
        let mut gestures = MAX_GESTURES;
        let mut visit = self.load(options.clone()).await?;
        visit.scroll().await?;
        self.leads.change_device(device);
        self.survey(&visit).await?;
        if !device.touch {
            visit.act(&page_keys(device)).await?;
        }
        self.follow_leads(&visit, &mut gestures).await?;
        for _ in 0..2 {
            visit.probe().back().await?;
            visit.settle(PAUSE).await?;
        }
        visit.probe().forward().await?;
        visit.settle(PAUSE).await?;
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
        for _ in 0..if device == Device::DESKTOP {
            MAX_FRESH_LOADS
        } else {
            1
        } {
            if !self.has_budget(gestures) || !self.leads.reopen() {
                break;
            }
            visit.leave().await?;
            visit = self.load(options.clone()).await?;
            self.survey(&visit).await?;
            self.follow_leads(&visit, &mut gestures).await?;
        }
        visit.leave().await?;
        visit = self.load(options.clone()).await?;
        self.wander(&visit).await?;
        visit.gather().await?;
        visit.fire_handlers(device == Device::DESKTOP).await?;
        tracing::debug!(
            "{} at {device:?}: {:?}, last find at {}",
            self.page.url,
            self.done,
            self.last_find
        );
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
        self.leads.add(visit.probe().targets(None).await?, &[]);
        Ok(())
    }

    pub async fn follow_leads(&mut self, visit: &Visit, gestures: &mut u32) -> Result<(), Error> {
        let device = visit.options().device;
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
            let Move {
                target, gesture, ..
            } = &lead.action;
            let changed_page = visit.act(&gesture.steps(target, point, device)).await?;
            let ran_new_code = self.took(visit, 1).await?;
            let revealed = visit.probe().targets(None).await?;
            tracing::trace!(
                "{gesture:?} new={ran_new_code} changed={changed_page} revealed={} {}",
                revealed.len(),
                target.group
            );
            self.leads.tried(
                lead,
                Outcome {
                    ran_new_code,
                    changed_page,
                    revealed,
                },
            );
            *gestures -= 1;
            may_be_covered = true;
        }
        Ok(())
    }

    /// Takes the window through each range between the page's breakpoints, and back to its own
    /// size.
    async fn resize(&mut self, visit: &Visit, gestures: &mut u32) -> Result<(), Error> {
        let device = visit.options().device;
        let sizes = if device == Device::DESKTOP {
            let mut limits = visit.probe().breakpoints().await?;
            limits.retain(|width| (320..2400).contains(width));
            limits.extend([320, 768, 1024, 2400]);
            let ranges = limits
                .iter()
                .zip(limits.iter().skip(1))
                .filter(|(low, high)| *high - *low > 30);
            let widths: Vec<_> = ranges.map(|(low, high)| low.midpoint(*high)).collect();
            widths
                .iter()
                .rev()
                .step_by(widths.len().div_ceil(10))
                .map(|&width| Device { width, ..device })
                .collect()
        } else {
            vec![Device {
                width: device.height,
                height: device.width,
                ..device
            }]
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
        let mut left = MAX_RANDOM_STEPS;
        let mut quiet = 0;
        while quiet < QUIET_STEPS && self.has_budget(left) {
            for _ in 0..BATCH {
                visit
                    .act(&[random_step(visit, &mut self.random).await?])
                    .await?;
            }
            left -= BATCH;
            quiet = if self.took(visit, BATCH).await? {
                0
            } else {
                quiet + BATCH
            };
        }
        Ok(())
    }
}
