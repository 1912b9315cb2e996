//! Visits that are made to be compared. Their clock is held, so equal pages end up equal.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use leanwarc_browser::Browser;
use url::Url;

use crate::aiming::stays_obstructed;
use crate::layout::Surveyor;
use crate::visit::{Clock, Visit};
use crate::wander::random_step;
use crate::{Conditions, Cookie, FrameView, Layout, Notebook, Page, RecordId, Setting, Step, View, VisitError};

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
    let visit = Visit::open(browser, setting, page, conditions, Clock::Held, notebook).await?;
    Ok(examine(visit, setting, scrutiny, Depth::Preview, notebook).await?.preview)
}

/// A preview, with what it takes to tell whether filters have harmed the page, and to follow its links.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// The preview.
    pub preview: Preview,
    /// What each frame shows, the top one first, if the preview has a view.
    pub frames: Vec<FrameView>,
    /// Whether the page is covered, hidden or locked, and no press frees it. That is tried only if something was
    /// blocked, or if the view was asked for.
    pub is_stuck: bool,
    /// The cookies that a live page has been given, by its servers and by its scripts.
    pub cookies: Vec<Cookie>,
}

/// As [`preview`], but finds out more.
pub async fn inspect(
    browser: &mut Browser,
    setting: &Arc<Setting>,
    page: &Page,
    conditions: Conditions,
    scrutiny: Scrutiny,
    notebook: &Notebook,
) -> Result<Inspection, VisitError> {
    let visit = Visit::open(browser, setting, page, conditions, Clock::Held, notebook).await?;
    examine(visit, setting, scrutiny, Depth::Inspection, notebook).await
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Preview,
    Inspection,
}

async fn examine(
    mut visit: Visit,
    setting: &Setting,
    scrutiny: Scrutiny,
    depth: Depth,
    notebook: &Notebook,
) -> Result<Inspection, VisitError> {
    // Only a visit with less blocked can tell what the blocked scripts would load.
    if scrutiny.view {
        visit.tab.trace_requests().await?;
    }
    let (is_live, has_blocked) = (setting.origin.is_live(), || !notebook.0.lock().blocked.is_empty());
    let (mut document, mut arrival) = visit.load().await?;
    let (frames, outward, load_errors) = loop {
        if is_live {
            visit.scroll_through().await?
        } else {
            visit.scroll().await?
        }
        let wants_view = scrutiny.view || (scrutiny.fire && has_blocked());
        let frames = if wants_view { Some(visit.frame_views().await?) } else { None };
        let outward = if scrutiny.outward { Some(visit.outward().await?) } else { None };
        visit.take_log();
        let load_errors = notebook.0.lock().errors.clone();
        if is_live && arrival.leads_to.is_none() {
            arrival.leads_to = visit.count_down().await?;
        }
        match visit.follow_reload(document, &arrival).await? {
            Some(reloaded) => (document, arrival) = reloaded,
            None => break (frames, outward, load_errors),
        }
    };
    let cookies = if is_live && depth == Depth::Inspection { visit.tab.cookies().await? } else { Vec::new() };
    let listed = if scrutiny.features { visit.list_features().await? } else { None };
    let fires = scrutiny.fire || listed.is_some();
    let mut is_stuck = depth == Depth::Inspection && (scrutiny.view || has_blocked()) && visit.is_obstructed().await?;
    if is_stuck {
        // A crawl that only records sends nothing that a click causes.
        if !fires {
            visit.go_offline();
        }
        is_stuck = stays_obstructed(&visit).await?;
    }
    if fires {
        visit.fire_handlers(false).await?;
    }
    if let Some(listed) = listed {
        visit.note_features(&listed, notebook).await?;
    }
    visit.finish().await?;
    visit.retire().await?;
    let leads_to =
        arrival.leads_to.and_then(|url| Url::parse(&url).ok()).filter(|url| url.scheme().starts_with("http"));
    let view = frames.as_deref().map(View::of);
    Ok(Inspection {
        preview: Preview { document, title: arrival.title, leads_to, view, outward, load_errors },
        frames: frames.unwrap_or_default(),
        is_stuck,
        cookies: cookies.into_iter().filter_map(|(url, header)| Some((url.parse().ok()?, header))).collect(),
    })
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
