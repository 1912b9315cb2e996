//! Does the activities of the plan on a loaded page.

use std::time::Instant;

use leanwarc_browser::{Device, Error};

use crate::error::VisitError;
use crate::explore::aiming::reach;
use crate::explore::budget::{Allowance, Stop};
use crate::explore::explorer::Explorer;
use crate::explore::leads::{Move, Outcome};
use crate::explore::plan::Activity;
use crate::explore::preferences::{self, Preference};
use crate::explore::wander::random_step;
use crate::session::gesture::{PAUSE, dismissal, page_keys};
use crate::session::visit::Visit;

pub(crate) const HALF_AN_HOUR: u32 = 1_800_000;
/// The patience for the elements that show only at another width, or on a return visit.
const FURTHER_PATIENCE: u32 = 8;
/// A pause of 100 ms or more brings the browser's own animations to their end.
const HURRIED_PAUSE: u32 = 80;
/// Aiming in vain at so many elements costs as much as one step of input.
const MISSES_A_STEP: u32 = 4;

impl Explorer<'_> {
    /// `preferences` are those that the page was loaded with.
    pub async fn perform_all(
        &mut self,
        activities: &[Activity],
        visit: &mut Visit,
        preferences: &[Preference],
    ) -> Result<(), VisitError> {
        for activity in activities {
            if self.budget.effort >= activity.least_effort() {
                self.perform(*activity, visit, preferences).await?;
            }
        }
        Ok(())
    }

    async fn perform(
        &mut self,
        activity: Activity,
        visit: &mut Visit,
        preferences: &[Preference],
    ) -> Result<(), VisitError> {
        let device = visit.device;
        match activity {
            // A live page has to be asked for all its pictures.
            Activity::Scroll if self.context.origin.is_live() => visit.scroll().await?,
            // Its first visit has scrolled through all of it.
            Activity::Scroll => visit.skim(self.budget.effort.scale(20) as usize).await?,
            Activity::PageKeys => drop(visit.act(&page_keys(device)).await?),
            Activity::Widgets(patience) => {
                self.leads.use_device(device);
                self.try_widgets(visit, patience).await?;
            }
            Activity::History => {
                for _ in 0..2 {
                    visit.probe().back().await?;
                    visit.settle(PAUSE).await?;
                }
                visit.probe().forward().await?;
                visit.settle(PAUSE).await?;
            }
            // Carousels turn, sessions time out and polls repeat.
            Activity::Wait => {
                for duration in [5_000, 10_000, 45_000, HALF_AN_HOUR] {
                    visit.settle(duration).await?;
                }
            }
            Activity::Resize => self.resize(visit).await?,
            Activity::Wander(patience) => self.wander(visit, patience, PAUSE).await?,
            Activity::Hurry(patience) => self.wander(visit, patience, HURRIED_PAUSE).await?,
            Activity::SwitchPreferences => {
                let prints = preferences::asks_about_print(&self.sink.media_queries.lock());
                if prints || !preferences.is_empty() {
                    for (features, is_print) in [(&[][..], prints), (preferences, false)] {
                        visit.tab.emulate_media(features, is_print).await?;
                        visit.settle(PAUSE).await?;
                    }
                }
            }
            Activity::Leave => visit.depart().await?,
            Activity::Fire | Activity::FireBroadly => {
                visit.gather().await?;
                let is_broad = activity == Activity::FireBroadly;
                visit.fire_handlers(is_broad).await?;
            }
            Activity::Return => {
                if !visit.tab.cookies().await?.is_empty() || visit.probe().has_stored().await? {
                    visit.reload().await?;
                    self.done.loads += 1;
                    self.try_widgets(visit, FURTHER_PATIENCE).await?;
                }
            }
        }
        Ok(())
    }

    /// Whether more input may follow. If not, it is noted whether that is early.
    fn may_go_on(&mut self, allowance: &Allowance) -> bool {
        let is_late = Instant::now() >= self.input_deadline;
        let stop = allowance.stop();
        self.done.is_out_of_time |= is_late && stop.is_none();
        self.done.cut_short |= stop == Some(Stop::Spent);
        !is_late && stop.is_none()
    }

    async fn try_widgets(&mut self, visit: &Visit, patience: u32) -> Result<(), Error> {
        self.leads.add(visit.probe().targets(None).await?, &[]);
        self.follow_leads(visit, Allowance::new(patience, self.budget.effort))
            .await
    }

    pub async fn follow_leads(
        &mut self,
        visit: &Visit,
        mut allowance: Allowance,
    ) -> Result<(), Error> {
        let device = visit.device;
        visit.take_coverage().await?;
        let mut may_be_covered = true;
        let mut counted = visit.settles();
        let mut misses = 0_u32;
        while self.leads.has_next() && self.may_go_on(&allowance) {
            let Some(lead) = self.leads.next() else { break };
            let mut point = reach(visit, &lead).await?;
            if point.is_none() && std::mem::take(&mut may_be_covered) {
                visit.act(&dismissal(device)).await?;
                point = reach(visit, &lead).await?;
            }
            let mut ran_new_code = false;
            if let Some(point) = point {
                let Move {
                    target, gesture, ..
                } = &lead.action;
                let changed_page = visit.act(&gesture.steps(target, point, device)).await?;
                self.done.actions += 1;
                ran_new_code = visit.take_coverage().await? > 0;
                let outcome = Outcome {
                    ran_new_code,
                    changed_page,
                    revealed: visit.probe().targets(None).await?,
                };
                self.leads.tried(lead, outcome);
                may_be_covered = true;
            } else {
                self.leads.missed(lead);
                misses += 1;
                allowance.spend(misses.is_multiple_of(MISSES_A_STEP).into(), false);
            }
            allowance.spend(visit.settles() - counted, ran_new_code);
            counted = visit.settles();
        }
        self.leads.give_up();
        Ok(())
    }

    /// Takes the window through each range between the page's breakpoints, and back to its own
    /// size.
    async fn resize(&mut self, visit: &Visit) -> Result<(), Error> {
        let device = visit.device;
        let sizes = if device == Device::DESKTOP {
            let mut limits = visit.probe().breakpoints().await?;
            limits.retain(|width| (320..2400).contains(width));
            limits.extend([320, 768, 1024, 2400]);
            let ranges = limits
                .iter()
                .zip(limits.iter().skip(1))
                .filter(|(low, high)| *high - *low > 30);
            let widths: Vec<_> = ranges.map(|(low, high)| low.midpoint(*high)).collect();
            let most = self.budget.effort.scale(10).max(2) as usize;
            widths
                .iter()
                .rev()
                .step_by(widths.len().div_ceil(most).max(1))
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
                self.try_widgets(visit, FURTHER_PATIENCE).await?;
            }
        }
        Ok(())
    }

    async fn wander(
        &mut self,
        visit: &Visit,
        patience: u32,
        longest_pause: u32,
    ) -> Result<(), Error> {
        const BATCH: u32 = 10;
        let mut allowance = Allowance::new(patience, self.budget.effort);
        visit.take_coverage().await?;
        while self.may_go_on(&allowance) {
            for _ in 0..BATCH {
                let mut step = random_step(visit, &mut self.random).await?;
                step.pause = step.pause.min(longest_pause);
                visit.act(&[step]).await?;
            }
            self.done.actions += BATCH;
            allowance.spend(BATCH, visit.take_coverage().await? > 0);
        }
        Ok(())
    }
}
