//! Uses a page at random, in a way that a second visit can repeat.

use std::sync::Arc;

use fastrand::Rng;
use leanwarc_browser::Browser;

use crate::context::observation::ObservationSink;
use crate::context::options::VisitOptions;
use crate::context::shared::CrawlContext;
use crate::error::VisitError;
use crate::explore::wander::random_step;
use crate::origin::request::Page;
use crate::session::answers::View;
use crate::session::gesture::Step;
use crate::session::layout::{Layout, LayoutReader};
use crate::session::visit::Visit;

const STEPS: usize = 30;
const STEPS_BETWEEN_VIEWS: usize = 5;

/// What a reader does.
#[derive(Clone, Copy)]
pub enum Itinerary<'a> {
    /// Nothing.
    Idle,
    /// Random steps from this seed.
    Random(u64),
    /// The steps of an earlier reading.
    Repeat(&'a Reading),
}

/// What a reader did and saw.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The input.
    pub steps: Vec<Step>,
    /// The page after the load, and after every few steps.
    pub views: Vec<View>,
    /// Its elements after the load and after each step, if the options ask for them.
    pub layouts: Vec<Layout>,
    /// A hash of its text and its size after scrolling, if the options ask for that.
    pub outward: Option<i64>,
}

/// Loads a page and uses it for 30 steps.
pub async fn read(
    browser: &mut Browser,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: VisitOptions,
    itinerary: Itinerary<'_>,
    sink: &ObservationSink,
) -> Result<Reading, VisitError> {
    let scrolls_first = options.scrolls_first;
    let mut visit = Visit::open(browser, context, page, options, None, sink).await?;
    visit.load().await?;
    let mut reading = Reading::default();
    if scrolls_first {
        visit.scroll().await?;
        reading.outward = Some(visit.probe().outward().await?);
    }
    let (mut random, given) = match itinerary {
        Itinerary::Idle => {
            visit.finish().await?;
            visit.retire().await?;
            return Ok(reading);
        }
        Itinerary::Random(seed) => (Rng::with_seed(seed), &[][..]),
        Itinerary::Repeat(earlier) => (Rng::with_seed(0), &earlier.steps[..]),
    };
    reading.views.push(visit.view().await?);
    let mut layouts = LayoutReader::default();
    reading.layouts.extend(layouts.survey(&visit).await?);
    for at in 0..STEPS {
        let step = match given.get(at) {
            Some(step) => step.clone(),
            None => random_step(&visit, &mut random).await?,
        };
        visit.act(std::slice::from_ref(&step)).await?;
        reading.steps.push(step);
        reading.layouts.extend(layouts.survey(&visit).await?);
        if (at + 1) % STEPS_BETWEEN_VIEWS == 0 {
            visit.settle(500).await?;
            reading.views.push(visit.view().await?);
        }
    }
    visit.finish().await?;
    Ok(reading)
}
