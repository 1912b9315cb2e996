//! The scripts in `page/` that run in each frame and worker, and the calls that they answer.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use itertools::Itertools;
use leanwarc_browser::{Error, Frame, Point, Tab};
use leanwarc_determinism::DROP_INTEGRITY;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;

use crate::context::actions::PageActions;
use crate::discover::html::Document;
use crate::origin::source::Origin;
use crate::session::answers::{
    Arrival, FrameFeatures, FrameLayout, FrameView, Scrolled, Spot, Target,
};

/// Only so many frames of a page are asked.
pub(crate) const MAX_FRAMES: usize = 12;

const WATCH: &str = include_str!("../../page/watch.js");

/// It takes the place of the pins in the visit that the plan makes without them.
pub(crate) const UNPINNED: &str = include_str!("../../page/unpinned.js");

const FOR_FRAMES: [&str; 19] = [
    include_str!("../../page/clock.js"),
    include_str!("../../page/guard.js"),
    DROP_INTEGRITY,
    include_str!("../../page/handlers.js"),
    include_str!("../../page/targets.js"),
    include_str!("../../page/fire.js"),
    include_str!("../../page/forms.js"),
    include_str!("../../page/snapshot.js"),
    include_str!("../../page/layout.js"),
    include_str!("../../page/obstacles.js"),
    include_str!("../../page/scrolling.js"),
    include_str!("../../page/references.js"),
    include_str!("../../page/features.js"),
    include_str!("../../page/storage.js"),
    include_str!("../../page/consent.js"),
    include_str!("../../page/behavior_library.js"),
    include_str!("../../page/behaviors.js"),
    include_str!("../../page/load_more.js"),
    include_str!("../../page/probe.js"),
];

/// How the driver reaches the object that `probe.js` leaves in a frame.
const PROBE: &str = "this[Symbol.for('leanwarc.probe')]";

/// The probe lies beneath the pins, as a browser's own clock does at replay.
pub(crate) fn frame_script(held: bool, origin: &Origin, pins: &str) -> String {
    let selectors = serde_json::json!(origin.restrictions.never_clicked);
    let watch = if origin.has_login_storage() {
        "watchStorage();"
    } else {
        ""
    };
    // A frame's first document keeps the window of the blank one before it, probe and all.
    let once = format!("if ({PROBE}) return;");
    format!(
        "(() => {{\n{once}\n{{\n{WATCH}{}\nstartProbe({held}, {selectors});{watch}\n}}\n}})();\n{pins};\n{PROBE}.pinned();",
        FOR_FRAMES.concat()
    )
}

/// What a frame runs after its [`frame_script`], so that the user's behaviors can prepare it.
pub(crate) fn init_script(actions: &PageActions) -> String {
    let with_hook = actions
        .behaviors
        .iter()
        .filter(|(_, class)| class.contains("onPageInit"));
    with_hook
        .map(|(name, class)| format!("\n{PROBE}.initBehavior({}, {});", json!(name), json!(class)))
        .join("")
}

/// A worklet has no pins at replay, so it gets none here.
pub(crate) fn worker_script(pins: &str) -> String {
    format!(
        "(() => {{\n{WATCH}\nnoteEpoch(workerUrl);\n}})();\nif (globalThis.WorkerGlobalScope) {{\n{pins}\n}}"
    )
}

/// The probes in the frames of a tab.
///
/// A frame gives no answer if it has gone, or if the page's own code makes the call throw. An
/// answer of the wrong type is an error.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a>(pub &'a Tab);

impl Probe<'_> {
    pub(super) async fn in_frame<T: DeserializeOwned>(
        self,
        frame: &Frame,
        call: &str,
    ) -> Result<Option<T>, Error> {
        match self.0.evaluate(frame, &format!("{PROBE}.{call}")).await {
            Ok(value) => serde_json::from_value(value).map(Some).map_err(|cause| {
                let name = call.split('(').next().unwrap_or(call);
                Error::Refused(
                    "Runtime.evaluate",
                    format!("the page has spoilt the answer to {name}: {cause}"),
                )
            }),
            Err(Error::Refused(_, cause)) => {
                tracing::debug!("{call} failed: {cause}");
                Ok(None)
            }
            Err(error) => {
                tracing::debug!("{call} got no answer in {frame:?}: {error}");
                Err(error)
            }
        }
    }

    pub(super) async fn in_top<T: DeserializeOwned>(self, call: &str) -> Result<Option<T>, Error> {
        match self.0.frames().first() {
            Some(top) => self.in_frame(top, call).await,
            None => Ok(None),
        }
    }

    /// The answers of all frames that give one, each with its place in [`Tab::frames`].
    async fn by_frame<T: DeserializeOwned>(self, call: &str) -> Result<Vec<(usize, T)>, Error> {
        let frames = self.0.frames();
        let calls = frames
            .iter()
            .take(MAX_FRAMES)
            .map(|frame| self.in_frame(frame, call));
        let mut answers = Vec::new();
        for (at, answer) in join_all(calls).await.into_iter().enumerate() {
            answers.extend(answer?.map(|answer| (at, answer)));
        }
        Ok(answers)
    }

    pub(super) async fn in_all<T: DeserializeOwned>(self, call: &str) -> Result<Vec<T>, Error> {
        Ok(self
            .by_frame(call)
            .await?
            .into_iter()
            .map(|(_, answer)| answer)
            .collect())
    }

    /// Lets virtual milliseconds pass. True if a document changed.
    pub async fn settle(self, duration: u32) -> Result<bool, Error> {
        Ok(self
            .in_all(&format!("settle({duration})"))
            .await?
            .contains(&true))
    }

    /// Returns when the top frame's script is not running.
    pub async fn settle_top(self) -> Result<(), Error> {
        self.in_top::<IgnoredAny>("settle(0)").await.map(drop)
    }

    /// Waits for the page to be at rest, while no virtual time passes.
    pub async fn calm(self) -> Result<(), Error> {
        self.in_all::<IgnoredAny>("calm()").await.map(drop)
    }

    /// Waits for the tasks that the top frame has queued.
    pub async fn idle(self) -> Result<(), Error> {
        self.in_top::<IgnoredAny>("idle()").await.map(drop)
    }

    /// Ends the load in each frame, and gives what the first says of itself.
    pub async fn begin(self) -> Result<Option<Arrival>, Error> {
        Ok(self.in_all("begin()").await?.into_iter().next())
    }

    /// Notes that the reader leaves the page alone from now on.
    pub async fn rest(self) -> Result<(), Error> {
        self.in_top::<IgnoredAny>("rest()").await.map(drop)
    }

    /// Gives the page the events of being left.
    pub async fn depart(self) -> Result<(), Error> {
        self.in_all::<IgnoredAny>("depart()").await.map(drop)
    }

    /// Sends the notes that are kept for the end of a visit.
    pub async fn end(self) -> Result<(), Error> {
        self.in_all::<IgnoredAny>("end()").await.map(drop)
    }

    /// Silences the page for good. False if its tab cannot be used for another.
    pub async fn retire(self) -> Result<bool, Error> {
        Ok(self.in_top("retire()").await? == Some(true))
    }

    /// Silences all frames, and empties what only they can reach. False if one may go on running.
    pub async fn retire_all(self) -> Result<bool, Error> {
        let answers = self.in_all::<bool>("retire()").await?;
        Ok(answers.len() == self.0.frames().len() && !answers.contains(&false))
    }

    /// False if the top frame's local storage, session storage and databases are all empty.
    pub async fn has_stored(self) -> Result<bool, Error> {
        Ok(self.in_top("hasStored()").await? != Some(false))
    }

    /// Goes back in the history of the page.
    pub async fn back(self) -> Result<(), Error> {
        self.in_top::<IgnoredAny>("back()").await.map(drop)
    }

    /// Goes to the entry of that history which has the `route` of a target. False if the page is
    /// there already, or has not been there.
    pub async fn return_to(self, route: &str) -> Result<bool, Error> {
        let call = format!("returnTo({})", json!(route));
        Ok(self.in_top(&call).await? == Some(true))
    }

    /// Goes forward in it.
    pub async fn forward(self) -> Result<(), Error> {
        self.in_top::<IgnoredAny>("forward()").await.map(drop)
    }

    /// Whether the page has kept the browser from acting on the last click.
    pub async fn took_click(self) -> Result<bool, Error> {
        Ok(self.in_top("tookClick()").await? == Some(true))
    }

    /// False if nothing in the top frame reacts to scrolling.
    pub async fn heeds_scrolling(self) -> Result<bool, Error> {
        Ok(self.in_top("heedsScrolling()").await? != Some(false))
    }

    /// Scrolls the top frame down by a window. False at its end.
    pub async fn scroll_on(self) -> Result<bool, Error> {
        Ok(self.in_top("scrollOn()").await? == Some(true))
    }

    /// Scrolls the top frame to its end at once.
    pub async fn scroll_to_end(self) -> Result<(), Error> {
        self.in_top::<IgnoredAny>("scrollToEnd()").await.map(drop)
    }

    /// Scrolls each frame, or a pane in it, down by a step.
    pub async fn scroll_through(self) -> Result<Vec<Scrolled>, Error> {
        self.in_all("scrollThrough()").await
    }

    /// Scrolls the top frame back to its start.
    pub async fn scroll_top_back(self) -> Result<(), Error> {
        self.in_top::<IgnoredAny>("scrollBack()").await.map(drop)
    }

    /// The same for all frames.
    pub async fn scroll_all_back(self) -> Result<(), Error> {
        self.in_all::<IgnoredAny>("scrollBack()").await.map(drop)
    }

    /// The elements of each frame that name URLs, with the place of the frame.
    pub async fn references(self) -> Result<Vec<(usize, Document)>, Error> {
        self.by_frame("references()").await
    }

    /// What each frame shows, the top one first.
    pub async fn snapshots(self) -> Result<Vec<FrameView>, Error> {
        self.in_all("snapshot()").await
    }

    /// The visible elements of each frame.
    pub async fn layouts(self) -> Result<Vec<FrameLayout>, Error> {
        self.in_all("layout()").await
    }

    /// The text of each frame.
    pub async fn texts(self) -> Result<Vec<String>, Error> {
        self.in_all("shownText()").await
    }

    /// How many characters all frames show.
    pub async fn text_length(self) -> Result<usize, Error> {
        Ok(self
            .in_all::<usize>("shownText().length")
            .await?
            .into_iter()
            .sum())
    }

    /// A hash of the text and the size of all frames.
    pub async fn outward(self) -> Result<i64, Error> {
        Ok(self.in_all::<i64>("outward()").await?.into_iter().sum())
    }

    /// Whether the page is covered, hidden or locked. See `obstacles.js`.
    pub async fn is_obstructed(self) -> Result<bool, Error> {
        Ok(self.in_top("isObstructed()").await? == Some(true))
    }

    /// The widths at which the top frame's styles change.
    pub async fn breakpoints(self) -> Result<BTreeSet<u32>, Error> {
        Ok(self.in_top("breakpoints()").await?.unwrap_or_default())
    }

    /// The features of each frame.
    pub async fn features(self) -> Result<Vec<FrameFeatures>, Error> {
        self.in_all("features()").await
    }

    /// Gives events to what surrounds the widgets. Tells of each frame whether it has stayed the
    /// same.
    pub async fn poke(self) -> Result<Vec<bool>, Error> {
        self.in_all("poke()").await
    }

    /// The usable elements that are new since the last call, each with the place of its frame. With
    /// `features`, only the elements that have one of those hashes.
    pub async fn targets(self, features: Option<&[u64]>) -> Result<Vec<(usize, Target)>, Error> {
        let call =
            features.map_or_else(|| "survey()".into(), |hashes| format!("survey({hashes:?})"));
        let mut targets = Vec::new();
        for (frame, found) in self.by_frame::<Vec<Target>>(&call).await? {
            targets.extend(found.into_iter().map(|target| (frame, target)));
        }
        Ok(targets)
    }

    /// The usable elements in the window.
    pub async fn spots(self) -> Result<Vec<Spot>, Error> {
        Ok(self.in_top("inView()").await?.unwrap_or_default())
    }

    /// Scrolls to an element, and says where it is in its frame. `None` if it is gone or covered.
    pub async fn aim(self, frame: &Frame, target: &Target) -> Result<Option<Point>, Error> {
        let call = format!("aim(...{})", json!([target.path, target.group]));
        Ok(self.in_frame(frame, &call).await?.flatten())
    }

    /// Gives an element that the pointer cannot reach the events of a click. False if it is gone.
    pub async fn press_unseen(self, frame: &Frame, target: &Target) -> Result<bool, Error> {
        let call = format!("pressUnseen(...{})", json!([target.path, target.group]));
        Ok(self.in_frame(frame, &call).await? == Some(true))
    }

    /// Gives valid values to the fields that belong with an element.
    pub async fn fill_beside(self, frame: &Frame, target: &Target) -> Result<(), Error> {
        let call = format!("fillBeside(...{})", json!([target.path, target.group]));
        self.in_frame::<IgnoredAny>(frame, &call).await.map(drop)
    }

    /// Fires made-up events at some handlers of a frame. True if there are more.
    pub async fn fire(self, frame: &Frame, broadly: bool) -> Result<bool, Error> {
        Ok(self.in_frame(frame, &format!("fire({broadly})")).await? == Some(true))
    }
}
