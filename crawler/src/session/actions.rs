//! Runs the user's behaviors on a page, and presses its "load more".

use std::time::{Duration, Instant};

use leanwarc_browser::{Error, Input, Point};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::context::actions::{ActionResult, keep_furthest};
use crate::context::options::NetworkAccess;
use crate::session::probe::MAX_FRAMES;
use crate::session::visit::Visit;

/// The virtual milliseconds that pass between two looks at a behavior, and after a press.
const BEHAVIOR_STEP: u32 = 250;
const PRESS_PAUSE: u32 = 2000;
/// A page may make a new button each time, and so never run out of them.
const MAX_VAIN_PRESSES: u32 = 10;

/// See `behaviors.js`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BehaviorState {
    steps: u32,
    is_done: bool,
    error: Option<String>,
    message: Option<String>,
}

/// See `load_more.js`.
#[derive(Deserialize)]
struct Press {
    point: Option<Point>,
}

impl Visit {
    /// Does `work` that the user has asked for by name. In a page's first visit, that may send any
    /// method, with credentials too.
    pub(super) async fn as_user<T>(&self, work: impl Future<Output = T>) -> T {
        if self.server.access.lock().granted < NetworkAccess::AnyAtLoad {
            self.before_input();
        }
        self.server.access.lock().follows_user = true;
        let outcome = work.await;
        self.server.access.lock().follows_user = false;
        outcome
    }

    /// Brings out all that the page holds: by the user's behaviors, by scrolling, and by the user's
    /// clicks.
    pub async fn unfold(&self) -> Result<(), Error> {
        self.run_behaviors().await?;
        self.scroll_through().await?;
        if self.load_more().await? {
            self.probe().scroll_all_back().await?;
            self.scroll_through().await?;
        }
        Ok(())
    }

    /// Runs each behavior that matches the page, in turn.
    async fn run_behaviors(&self) -> Result<(), Error> {
        let context = &self.server.context;
        for (name, class) in &context.actions.behaviors {
            if let Some(result) = self.as_user(self.run_behavior(name, class)).await? {
                let mut acted = context.acted.lock();
                let own = acted.entry(self.server.page.url.clone()).or_default();
                keep_furthest(&mut own.behaviors, result);
            }
        }
        Ok(())
    }

    /// `None` if it matches no frame. Its waits take no real time, but count against its limit.
    async fn run_behavior(&self, name: &str, class: &str) -> Result<Option<ActionResult>, Error> {
        let limit = self.server.context.actions.time_limit;
        let probe = self.probe();
        let start = format!("startBehavior({}, () => {class})", json!(name));
        probe.in_all::<IgnoredAny>(&start).await?;
        let started = Instant::now();
        let mut skipped = Duration::ZERO;
        let states = loop {
            let states = probe.in_all::<Option<BehaviorState>>("behavior()").await?;
            let states = Vec::from_iter(states.into_iter().flatten());
            if states.iter().all(|state| state.is_done) || skipped.max(started.elapsed()) >= limit {
                break states;
            }
            if self.settle(BEHAVIOR_STEP).await? {
                self.gather().await?;
            }
            skipped += Duration::from_millis(BEHAVIOR_STEP.into());
        };
        if states.is_empty() {
            return Ok(None);
        }
        probe.in_all::<IgnoredAny>("stopBehavior()").await?;
        self.settle(PRESS_PAUSE).await?;
        self.gather().await?;
        Ok(Some(ActionResult {
            name: name.into(),
            steps: states.iter().map(|state| state.steps).sum(),
            is_cut_short: states.iter().any(|state| !state.is_done),
            error: states.iter().find_map(|state| state.error.clone()),
            message: states.into_iter().find_map(|state| state.message),
        }))
    }

    /// Presses what each of the user's selectors matches. True if that has brought anything.
    async fn load_more(&self) -> Result<bool, Error> {
        let context = &self.server.context;
        let page = &self.server.page.url;
        let mut has_grown = false;
        for selector in &context.actions.clicks {
            // A list without end is not made longer by each further visit.
            let mut earlier = context.acted_on(page).clicks.into_iter();
            let cut = earlier.find(|known| known.name == *selector && known.is_cut_short);
            let most = cut.map_or(u32::MAX, |known| known.steps);
            if let Some(result) = self.as_user(self.press_all(selector, most)).await? {
                has_grown |= result.steps > 0;
                let mut acted = context.acted.lock();
                keep_furthest(&mut acted.entry(page.clone()).or_default().clicks, result);
            }
        }
        Ok(has_grown)
    }

    /// `None` if nothing matches.
    async fn press_all(&self, selector: &str, most: u32) -> Result<Option<ActionResult>, Error> {
        let limit = self.server.context.actions.time_limit;
        let started = Instant::now();
        let mut result = ActionResult {
            name: selector.into(),
            ..ActionResult::default()
        };
        let mut vain_presses = 0;
        self.shows_more().await?;
        while vain_presses < MAX_VAIN_PRESSES {
            result.is_cut_short = result.steps >= most || started.elapsed() >= limit;
            if result.is_cut_short || !self.press_next(selector).await? {
                break;
            }
            if self.awaits_more().await? {
                (result.steps, vain_presses) = (result.steps + 1, 0);
                self.gather().await?;
            } else {
                vain_presses += 1;
            }
        }
        Ok((result.steps + vain_presses > 0).then_some(result))
    }

    /// Waits for what a press brings. On a busy machine a response can have arrived before the page
    /// has shown it, so the page gets a second look.
    async fn awaits_more(&self) -> Result<bool, Error> {
        for _ in 0..2 {
            self.settle(PRESS_PAUSE).await?;
            if self.shows_more().await? {
                return Ok(true);
            }
            self.calm().await?;
        }
        Ok(false)
    }

    async fn shows_more(&self) -> Result<bool, Error> {
        Ok(self.probe().in_all("showsMore()").await?.contains(&true))
    }

    /// False if no frame has anything left to press.
    async fn press_next(&self, selector: &str) -> Result<bool, Error> {
        let call = format!("nextToPress({})", json!(selector));
        for frame in self.tab.frames().iter().take(MAX_FRAMES) {
            let press = self.probe().in_frame::<Option<Press>>(frame, &call);
            let Some(Press { point }) = press.await?.flatten() else {
                continue;
            };
            if let Some(point) = point {
                let corner = self.tab.frame_origin(frame).await?;
                let click = Input::Click(point.moved(corner.x, corner.y));
                self.tab.perform(&[click]).await?;
            }
            return Ok(true);
        }
        Ok(false)
    }
}
