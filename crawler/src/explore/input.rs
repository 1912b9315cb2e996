//! Does the activities of the plan on a loaded page.

use std::time::Instant;

use leanwarc_browser::{Device, Error};

use crate::error::VisitError;
use crate::explore::aiming::try_lead;
use crate::explore::budget::Patience;
use crate::explore::explorer::Explorer;
use crate::explore::leads::Outcome;
use crate::explore::moves::Move;
use crate::explore::plan::Activity;
use crate::explore::preferences::{self, Preference};
use crate::explore::wander::random_step;
use crate::session::gesture::{Gesture, PAUSE, Step, dismissal, page_keys};
use crate::session::visit::{FIRST_SECONDS, Visit};

pub(crate) const HALF_AN_HOUR: u32 = 1_800_000;
/// The patience for the elements that show only at another width, or on a return visit.
const FURTHER_PATIENCE: u32 = 4;
/// A pause of 100 ms or more brings the browser's own animations to their end.
const HURRIED_PAUSE: u32 = 80;
/// The pauses after early input, in twelfths of a page's first seconds.
const EARLY_PAUSES: [u32; 6] = [1, 1, 2, 2, 3, 3];

impl Explorer<'_> {
    /// `preferences` are those that the page was loaded with.
    pub async fn perform_all(
        &mut self,
        activities: &[Activity],
        visit: &mut Visit,
        preferences: &[Preference],
    ) -> Result<(), VisitError> {
        for activity in activities {
            if !self.has_given_up() {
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
            Activity::Links => {
                self.leads.defers_links = false;
                self.follow_leads(visit, FURTHER_PATIENCE).await?;
            }
            Activity::FirstLinks => {
                self.leads.repeat_links();
                self.follow_leads(visit, FURTHER_PATIENCE).await?;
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
            Activity::Interrupt => self.interrupt(visit).await?,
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

    /// Whether the limits leave room for so many more `steps`. If not, the page is unfinished.
    fn has_room_for(&mut self, steps: u32) -> bool {
        let is_late = Instant::now() >= self.input_deadline;
        let is_short = steps > self.steps_left;
        self.done.is_out_of_time |= is_late;
        self.done.cut_short |= is_short;
        !is_late && self.steps_left > 0 && !self.has_given_up()
    }

    async fn try_widgets(&mut self, visit: &Visit, patience: u32) -> Result<(), Error> {
        self.leads.add(visit.probe().targets(None).await?, &[]);
        self.follow_leads(visit, patience).await
    }

    /// Tries every lead that is due, and the others until `patience` steps have found nothing.
    pub async fn follow_leads(&mut self, visit: &Visit, patience: u32) -> Result<(), Error> {
        let mut patience = Patience::new(patience, self.budget.effort);
        visit.take_coverage().await?;
        self.has_new_content(visit, true).await?;
        let mut may_be_covered = true;
        while let Some(lead) = self.leads.next(patience.lasts() && self.steps_left > 0) {
            let due = self.leads.due_kinds() + u32::from(lead.is_due);
            self.done.cut_short |= self.budget.is_hopeless(due);
            if !self.has_room_for(due) {
                break;
            }
            let before = visit.settles();
            let (mut ran_new_code, mut brought_content) = (false, false);
            let is_again = lead.is_again;
            match try_lead(visit, &lead, &mut may_be_covered).await? {
                Some(changed_page) => {
                    self.done.actions += 1;
                    ran_new_code = visit.take_coverage().await? > 0;
                    let Move {
                        target, gesture, ..
                    } = &lead.action;
                    tracing::trace!(
                        "{}: {gesture:?} on {}; new code: {ran_new_code}; kinds due: {due}; steps left: {}",
                        self.page.url,
                        target.path,
                        self.steps_left
                    );
                    let is_click = *gesture == Gesture::Click;
                    let delegation = &mut self.leads.delegation;
                    if delegation.doubts(&lead.action) {
                        delegation.learn(visit.probe().took_click().await?);
                    }
                    self.sink.observation.lock().has_router |= delegation.routes(target);
                    brought_content = self.has_new_content(visit, changed_page).await?
                        && is_click
                        && !target.leaves
                        && self.content.may_go_on(self.sink);
                    let revealed = visit.probe().targets(None).await?;
                    self.leads.tried(
                        lead,
                        Outcome {
                            ran_new_code,
                            brought_content,
                            changed_page,
                            revealed,
                        },
                    );
                }
                None => self.leads.missed(lead),
            }
            let steps = if brought_content || is_again {
                0
            } else {
                visit.settles() - before
            };
            self.steps_left = self.steps_left.saturating_sub(steps);
            patience.spend(steps, ran_new_code || brought_content);
        }
        visit.gather().await
    }

    /// Whether a live page has more content than at the last call. What it names is only looked for if it `has_changed`.
    async fn has_new_content(&mut self, visit: &Visit, has_changed: bool) -> Result<bool, Error> {
        if has_changed {
            visit.gather().await?;
        }
        Ok(self.context.origin.is_live() && self.content.has_grown(self.sink))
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
            let most = self.budget.effort.scale(10) as usize;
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

    async fn interrupt(&mut self, visit: &Visit) -> Result<(), Error> {
        for pause in EARLY_PAUSES.map(|twelfths| twelfths * FIRST_SECONDS / 12) {
            let random = random_step(visit, &mut self.random).await?;
            let sure = dismissal(visit.device)
                .into_iter()
                .flat_map(|step| step.inputs);
            let inputs = Vec::from_iter(random.inputs.into_iter().chain(sure));
            visit.act(&[Step::new(inputs, pause)]).await?;
            self.done.actions += 1;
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
        let mut patience = Patience::new(patience, self.budget.effort);
        visit.take_coverage().await?;
        // Random input that still finds code when the steps are used up shows that the page has more.
        let mut is_finding = false;
        while patience.lasts() && self.has_room_for(is_finding.into()) {
            for _ in 0..BATCH {
                let mut step = random_step(visit, &mut self.random).await?;
                step.pause = step.pause.min(longest_pause);
                visit.act(&[step]).await?;
            }
            self.done.actions += BATCH;
            self.steps_left = self.steps_left.saturating_sub(BATCH);
            is_finding = visit.take_coverage().await? > 0;
            patience.spend(BATCH, is_finding);
        }
        Ok(())
    }
}
