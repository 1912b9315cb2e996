//! Visits that are made to be compared. Their clock is held, so equal pages end up equal.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use leanwarc_browser::Browser;
use url::Url;

use crate::layout::Surveyor;
use crate::probe::Arrival;
use crate::visit::{Clock, Visit};
use crate::wander::random_step;
use crate::{Conditions, Layout, Notebook, Page, RecordId, Setting, Step, View, VisitError};

/// How many milliseconds a page may count down before it sends its reader on.
const COUNTDOWN: u32 = 10_000;
const STEPS: usize = 30;
const STEPS_BETWEEN_VIEWS: usize = 5;

/// A page as it is after loading and scrolling.
#[derive(Clone, Debug)]
pub struct Preview {
    /// Its document, after any redirects.
    pub document: RecordId,
    /// Its title.
    pub title: String,
    /// Where a script or a `<meta>` wanted to send the reader.
    pub leads_to: Option<Url>,
    /// What it shows, if that was asked for.
    pub view: Option<View>,
    /// A hash of its text and its size, if that was asked for.
    pub outward: Option<i64>,
    /// Its errors before any event was made up.
    pub load_errors: BTreeSet<String>,
}

/// What a preview finds out beyond what the page asks for. Each part takes time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scrutiny {
    /// Whether to take [`Preview::view`], even if nothing was blocked.
    pub view: bool,
    /// Whether to take [`Preview::outward`].
    pub outward: bool,
    /// Whether to note its [features](crate::Observation::features).
    pub features: bool,
    /// Whether each handler gets an event, to bring out its errors. If something was blocked, the view is taken too.
    pub fire: bool,
}

/// What a page shows when it has loaded.
pub async fn look(
    browser: &mut Browser,
    setting: &Arc<Setting>,
    page: &Page,
    conditions: Conditions,
    notebook: &Notebook,
) -> Result<View, VisitError> {
    let mut visit = Visit::open(browser, setting, page, conditions, Clock::Held, notebook).await?;
    visit.load().await?;
    Ok(visit.view().await?)
}

/// Loads and scrolls a page.
pub async fn preview(
    browser: &mut Browser,
    setting: &Arc<Setting>,
    page: &Page,
    conditions: Conditions,
    scrutiny: Scrutiny,
    notebook: &Notebook,
) -> Result<Preview, VisitError> {
    let mut visit = Visit::open(browser, setting, page, conditions, Clock::Held, notebook).await?;
    // Only a visit with less blocked can tell what the blocked scripts would load.
    if scrutiny.view {
        visit.tab.trace_requests().await?;
    }
    let (document, mut arrival) = visit.load().await?;
    if setting.origin.is_live() {
        visit.scroll_through().await?
    } else {
        visit.scroll().await?
    }
    let wants_view = scrutiny.view || (scrutiny.fire && !notebook.0.lock().blocked.is_empty());
    let view = if wants_view { Some(visit.view().await?) } else { None };
    let outward = if scrutiny.outward { Some(visit.outward().await?) } else { None };
    visit.take_log();
    let load_errors = notebook.0.lock().errors.clone();
    if setting.origin.is_live() && arrival.leads_to.is_none() {
        visit.ask_top::<()>("rest()").await?;
        visit.settle(COUNTDOWN).await?;
        arrival.leads_to = visit.ask_top::<Arrival>("begin()").await?.and_then(|later| later.leads_to);
    }
    let listed = if scrutiny.features { visit.list_features().await? } else { None };
    if scrutiny.fire || listed.is_some() {
        visit.fire_handlers(false).await?;
    }
    if let Some(listed) = listed {
        visit.note_features(&listed, notebook).await?;
    }
    visit.finish().await?;
    visit.retire().await?;
    let leads_to =
        arrival.leads_to.and_then(|url| Url::parse(&url).ok()).filter(|url| url.scheme().starts_with("http"));
    Ok(Preview { document, title: arrival.title, leads_to, view, outward, load_errors })
}

/// A page as a reader finds it.
#[derive(Clone, Debug)]
pub struct Portrait {
    /// All of it as a PNG.
    pub picture: Option<Vec<u8>>,
    /// The text of all its frames.
    pub text: String,
}

/// Loads and scrolls a page, and takes its text. For `with_picture`, the browser has to be one that draws.
pub async fn portray(
    browser: &mut Browser,
    setting: &Arc<Setting>,
    page: &Page,
    conditions: Conditions,
    with_picture: bool,
    notebook: &Notebook,
) -> Result<Portrait, VisitError> {
    let mut visit = Visit::open(browser, setting, page, conditions, Clock::Held, notebook).await?;
    visit.load().await?;
    visit.scroll_through().await?;
    visit.calm().await?;
    let texts = visit.ask_all::<String>("shownText()").await?.into_iter().map(|(_, text)| text);
    let text = texts.filter(|text| !text.trim().is_empty()).map(|text| text + "\n").collect();
    let picture = if with_picture { Some(visit.tab.screenshot().await?) } else { None };
    visit.finish().await?;
    Ok(Portrait { picture, text })
}

/// What a reader does.
#[derive(Clone, Copy)]
pub enum Itinerary<'a> {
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
    /// Its elements after the load and after each step, if the conditions ask for them.
    pub layouts: Vec<Layout>,
}

/// Loads a page and uses it for 30 steps.
pub async fn read(
    browser: &mut Browser,
    setting: &Arc<Setting>,
    page: &Page,
    conditions: Conditions,
    itinerary: Itinerary<'_>,
    notebook: &Notebook,
) -> Result<Reading, VisitError> {
    let mut visit = Visit::open(browser, setting, page, conditions, Clock::Held, notebook).await?;
    visit.load().await?;
    let (mut reading, mut surveyor) =
        (Reading { views: vec![visit.view().await?], ..Reading::default() }, Surveyor::default());
    reading.layouts.extend(surveyor.survey(&visit).await?);
    let (mut random, given) = match itinerary {
        Itinerary::Random(seed) => (Rng::with_seed(seed), &[][..]),
        Itinerary::Repeat(earlier) => (Rng::with_seed(0), &earlier.steps[..]),
    };
    for at in 0..STEPS {
        let step = match given.get(at) {
            Some(step) => step.clone(),
            None => random_step(&visit, &mut random).await?,
        };
        visit.act(std::slice::from_ref(&step)).await?;
        reading.steps.push(step);
        reading.layouts.extend(surveyor.survey(&visit).await?);
        if (at + 1) % STEPS_BETWEEN_VIEWS == 0 {
            visit.settle(500).await?;
            reading.views.push(visit.view().await?);
        }
    }
    visit.finish().await?;
    Ok(reading)
}
