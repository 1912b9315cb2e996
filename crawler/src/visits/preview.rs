//! Loads a page, to learn what it needs and what it shows.

use std::collections::BTreeSet;
use std::sync::Arc;

use leanwarc_browser::Browser;
use url::Url;

use crate::context::observation::ObservationSink;
use crate::context::options::VisitOptions;
use crate::context::shared::CrawlContext;
use crate::error::VisitError;
use crate::explore::aiming::stays_obstructed;
use crate::explore::leads::kinds_among;
use crate::origin::live::cookies::Cookie;
use crate::origin::request::{Page, RecordId};
use crate::session::answers::{FrameView, View};
use crate::session::visit::Visit;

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
    /// How many characters it shows.
    pub text_length: usize,
    /// Its errors before any event was made up.
    pub load_errors: BTreeSet<String>,
    /// What each frame shows, the top one first, if there is a view.
    pub frames: Vec<FrameView>,
    /// Whether the page is covered, hidden or locked, and no press frees it, if that was asked for.
    pub is_stuck: bool,
    /// The cookies that a live page has been given, by its servers and by its scripts, if they were
    /// asked for.
    pub cookies: Vec<Cookie>,
    /// Whether it asks for a password once it has loaded.
    pub has_login_form: bool,
}

/// What a preview finds out beyond what the page asks for. Each part takes time.
#[derive(Clone, Copy, Debug, Default)]
pub struct PreviewOptions {
    /// Whether to take [`Preview::view`], even if nothing was blocked.
    pub view: bool,
    /// Whether to take it if something was blocked.
    pub view_if_blocked: bool,
    /// Whether to take [`Preview::outward`].
    pub outward: bool,
    /// Whether to note its [features](crate::Observation::features) and its kinds of control.
    pub features: bool,
    /// Whether each handler gets an event, to bring out its errors.
    pub fire: bool,
    /// Whether to take [`Preview::cookies`].
    pub cookies: bool,
    /// Whether to find out [`Preview::is_stuck`]. That is tried only if something was blocked, or if
    /// the view is asked for.
    pub stuck: bool,
}

/// What a page shows when it has loaded.
pub async fn look(
    browser: &mut Browser,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: VisitOptions,
    sink: &ObservationSink,
) -> Result<View, VisitError> {
    let mut visit = Visit::open(browser, context, page, options, None, sink).await?;
    visit.load().await?;
    Ok(visit.view().await?)
}

/// Loads and scrolls a page.
pub async fn preview(
    browser: &mut Browser,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: VisitOptions,
    wanted: PreviewOptions,
    sink: &ObservationSink,
) -> Result<Preview, VisitError> {
    let mut visit = Visit::open(browser, context, page, options, None, sink).await?;
    // Only a visit with less blocked can tell what the blocked scripts would load.
    if wanted.view {
        visit.tab.trace_requests().await?;
    }
    let is_live = context.origin.is_live();
    let has_blocked = || !sink.observation.lock().blocked.is_empty();
    let (mut document, mut arrival) = visit.load().await?;
    if let Some(reloaded) = visit.answer_consent(document).await? {
        (document, arrival) = reloaded;
    }
    let (frames, outward, load_errors) = loop {
        if is_live {
            visit.unfold().await?
        } else {
            visit.scroll().await?
        }
        let wants_view = wanted.view || (wanted.view_if_blocked && has_blocked());
        let frames = if wants_view {
            Some(visit.probe().snapshots().await?)
        } else {
            None
        };
        let outward = if wanted.outward {
            Some(visit.probe().outward().await?)
        } else {
            None
        };
        visit.take_log();
        let load_errors = sink.observation.lock().errors.clone();
        if is_live && arrival.leads_to.is_none() {
            arrival.leads_to = visit.count_down().await?;
        }
        match visit.follow_reload(document, &arrival).await? {
            Some(reloaded) => (document, arrival) = reloaded,
            None => break (frames, outward, load_errors),
        }
    };
    let text_length = visit.probe().text_length().await?;
    let cookies = if is_live && wanted.cookies {
        visit.tab.cookies().await?
    } else {
        Vec::new()
    };
    let listed = if wanted.features {
        visit.list_features().await?
    } else {
        None
    };
    let fires = wanted.fire || listed.is_some();
    let mut is_stuck =
        wanted.stuck && (wanted.view || has_blocked()) && visit.probe().is_obstructed().await?;
    let mut targets = Vec::new();
    if listed.is_some() && !is_live {
        targets = visit.probe().targets(None).await?;
        sink.observation.lock().kinds_of_control = kinds_among(targets.clone());
    }
    if is_stuck {
        // A crawl that only records sends nothing that a click causes.
        if !fires {
            visit.go_offline();
        }
        is_stuck = stays_obstructed(&visit, targets).await?;
    }
    if fires {
        visit.fire_handlers(false).await?;
    }
    if let Some(listed) = listed {
        visit.note_features(&listed).await?;
    }
    visit.finish().await?;
    visit.retire().await?;
    let leads_to = arrival
        .leads_to
        .and_then(|url| Url::parse(&url).ok())
        .filter(|url| url.scheme().starts_with("http"));
    let view = frames.as_deref().map(View::of);
    Ok(Preview {
        document,
        title: arrival.title,
        leads_to,
        view,
        outward,
        text_length,
        load_errors,
        frames: frames.unwrap_or_default(),
        is_stuck,
        has_login_form: arrival.has_login_form,
        cookies: cookies
            .into_iter()
            .filter_map(|(url, header)| Some((url.parse().ok()?, header)))
            .collect(),
    })
}
