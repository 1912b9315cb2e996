//! The two ways to explore a page: by the plan, and only for some of its features.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use leanwarc_browser::{Browser, Device};

use crate::context::finds::Finder;
use crate::context::observation::{Feature, ObservationSink};
use crate::context::options::VisitOptions;
use crate::context::shared::CrawlContext;
use crate::error::VisitError;
use crate::explore::budget::{Budget, Effort};
use crate::explore::explorer::{Explorer, Setup};
use crate::explore::input::HALF_AN_HOUR;
use crate::explore::outcome::{Explored, Thoroughness};
use crate::explore::plan::{Activity, BRIEF, ONCE, PLAN, PlanStep};
use crate::origin::request::Page;
use crate::session::visit::Visit;

/// The series of the tabs in which features are tried. The others are numbered from 0.
const BRIEF_SERIES: u32 = u32::MAX;
const BRIEF_PATIENCE: u32 = 30;

/// Explores a page under `options`, and under the variations of them that readers bring.
pub async fn explore(
    browser: &mut Browser,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: &VisitOptions,
    budget: Budget,
    sink: &ObservationSink,
) -> Result<Explored, VisitError> {
    let mut explorer = Explorer::new(browser, context, page, sink, budget);
    let is_once = budget.effort == Effort::Once;
    for (at, step) in if is_once { &ONCE[..] } else { &PLAN }.iter().enumerate() {
        let finder = if is_once { BRIEF } else { Finder::at(at) };
        take_step(&mut explorer, step, finder, options).await?;
        // The first visit decides whether a page is worth it, so that little is spent in vain.
        if at == 0 {
            explorer.steps_left += budget.steps / 2;
        }
    }
    Ok(explorer.outcome())
}

/// Makes as many visits as the page needs for one step.
async fn take_step(
    explorer: &mut Explorer<'_>,
    step: &PlanStep,
    finder: Finder,
    options: &VisitOptions,
) -> Result<(), VisitError> {
    let options = VisitOptions {
        device: if step.device == Device::DESKTOP {
            options.device
        } else {
            step.device
        },
        ..options.clone()
    };
    for earlier in 0.. {
        let setup = explorer.next_setup(step.circumstance, options.clone(), earlier);
        let Some(setup) = setup.map_err(|fault| explorer.context.origin.visit_error(fault))? else {
            break;
        };
        let scripts = explorer.script_count();
        let uses = async |explorer: &mut Explorer<'_>, mut visit: Visit| {
            explorer.leads.defers_links = step.activities.contains(&Activity::Links);
            explorer
                .perform_all(step.activities, &mut visit, &setup.preferences)
                .await?;
            // The first visit of an exploring finds all of its scripts new.
            let is_fruitful = |explorer: &Explorer, visit: &Visit| {
                visit.finds() > 0 || (scripts > 0 && explorer.script_count() > scripts)
            };
            if !step.if_fruitful.is_empty() {
                visit.take_coverage().await?;
            }
            if is_fruitful(explorer, &visit) {
                explorer
                    .perform_all(step.if_fruitful, &mut visit, &setup.preferences)
                    .await?;
            }
            visit.gather().await?;
            visit.finish().await?;
            explorer.was_fruitful = is_fruitful(explorer, &visit);
            visit.pass_on().await?;
            Ok(())
        };
        if !explorer.visit(finder, &setup, uses).await? {
            break;
        }
    }
    Ok(())
}

/// Tries the elements that have `features`, and what they reveal: on a desktop, and on a phone if
/// that shows more.
pub async fn explore_features(
    browser: &mut Browser,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: &VisitOptions,
    features: &BTreeSet<Feature>,
    time: Duration,
    sink: &ObservationSink,
) -> Result<Explored, VisitError> {
    let budget = Budget::new(Effort::Normal, time, None);
    let mut explorer = Explorer::new(browser, context, page, sink, budget);
    let mut unmet = features.clone();
    let mut thoroughness = Thoroughness::Thwarted;
    sink.observation.lock().features = Some(features.clone());
    for device in [Device::DESKTOP, Device::PHONE] {
        let setup = Setup {
            options: VisitOptions {
                device,
                series: Some(BRIEF_SERIES),
                ..options.clone()
            },
            preferences: Vec::new(),
        };
        let uses = async |explorer: &mut Explorer<'_>, visit: Visit| {
            visit.scroll().await?;
            let wanted = if explorer.was_fruitful {
                features
            } else {
                &unmet
            };
            let hashes: Vec<_> = wanted.iter().map(|feature| feature.hash).collect();
            let found = visit.probe().targets(Some(&hashes)).await?;
            unmet.retain(|feature| {
                found
                    .iter()
                    .all(|(_, target)| target.feature != feature.hash)
            });
            explorer.leads.use_device(device);
            explorer.leads.add(found, &[]);
            visit.take_coverage().await?;
            let finds = visit.finds();
            explorer.follow_leads(&visit, BRIEF_PATIENCE).await?;
            explorer.was_fruitful = visit.finds() > finds;
            visit.settle(HALF_AN_HOUR).await?;
            visit.depart().await?;
            visit.finish().await?;
            Ok(visit.retire().await?)
        };
        if !explorer.visit(BRIEF, &setup, uses).await? {
            break;
        }
        // What has run new code may run more on a touch screen.
        if !unmet.iter().any(|feature| feature.is_widget)
            && (device.touch || !explorer.was_fruitful)
        {
            thoroughness = Thoroughness::Brief;
            break;
        }
    }
    Ok(Explored {
        thoroughness,
        // A page that is cut short here is explored in full next, with time of its own.
        is_out_of_time: false,
        ..explorer.outcome()
    })
}
