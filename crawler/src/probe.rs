//! The scripts in `page/` that run in each frame and worker, and the answers that they give.

use leanwarc_browser::Point;
use leanwarc_determinism::DROP_INTEGRITY;
use serde::Deserialize;

const WATCH: &str = include_str!("../page/watch.js");

const FOR_FRAMES: [&str; 13] = [
    include_str!("../page/clock.js"),
    include_str!("../page/guard.js"),
    DROP_INTEGRITY,
    include_str!("../page/handlers.js"),
    include_str!("../page/targets.js"),
    include_str!("../page/fire.js"),
    include_str!("../page/snapshot.js"),
    include_str!("../page/layout.js"),
    include_str!("../page/obstacles.js"),
    include_str!("../page/scrolling.js"),
    include_str!("../page/references.js"),
    include_str!("../page/features.js"),
    include_str!("../page/probe.js"),
];

/// How the driver reaches the object that `probe.js` leaves in a frame.
pub(crate) const PROBE: &str = "this[Symbol.for('leanwarc.probe')]";

/// The probe lies beneath the pins, as a browser's own clock does at replay.
pub(crate) fn frame_script(held: bool, never_clicked: &[String], pins: &str) -> String {
    let selectors = serde_json::json!(never_clicked);
    // A frame's first document keeps the window of the blank one before it, probe and all.
    let once = format!("if ({PROBE}) return;");
    format!(
        "(() => {{\n{once}\n{{\n{WATCH}{}\nstartProbe({held}, {selectors});\n}}\n}})();\n{pins};\n{PROBE}.pinned();",
        FOR_FRAMES.concat()
    )
}

/// A worklet has no pins at replay, so it gets none here.
pub(crate) fn worker_script(pins: &str) -> String {
    format!("(() => {{\n{WATCH}\nnoteEpoch(workerUrl);\n}})();\nif (globalThis.WorkerGlobalScope) {{\n{pins}\n}}")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Text,
    Choice,
    Control,
    Link,
    Pane,
    Plain,
}

/// An element that a reader could use. See `targets.js`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Target {
    pub path: String,
    pub group: String,
    pub feature: u64,
    pub kind: Kind,
    pub types: Vec<String>,
    pub inherited: Vec<String>,
    pub input_type: String,
}

impl Target {
    pub fn handles(&self, types: &[&str]) -> bool {
        self.types.iter().any(|own| types.contains(&own.as_str()))
    }

    pub fn inherits(&self, kind: &str) -> bool {
        self.inherited.iter().any(|own| own == kind)
    }
}

/// A usable element in the window.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Spot {
    #[serde(flatten)]
    pub at: Point,
    pub kind: Kind,
    pub input_type: String,
}

/// What a page says of itself when it has loaded.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arrival {
    pub title: String,
    pub leads_to: Option<String>,
}

/// What came of a step of scrolling. See `scrolling.js`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) struct Scrolled {
    pub moved: bool,
    pub grew: bool,
}

/// What a page shows, in all its frames.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct View {
    /// All visible text.
    pub lines: Vec<String>,
    /// The text of the top frame that is part of the page, not floating over it.
    pub content: Vec<String>,
    /// A hash of the visible boxes.
    pub layout: i64,
    /// How many large images and canvases are part of the top frame.
    pub images: usize,
}

/// What one frame shows. See `snapshot.js`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FrameView {
    /// The URL of its document.
    pub url: String,
    /// Whether it has room to show anything.
    pub is_large: bool,
    /// The URLs of its script elements.
    pub scripts: Vec<String>,
    /// The text of its notices about cookies.
    pub notices: Vec<String>,
    /// What it shows, without the frames in it.
    #[serde(flatten)]
    pub view: View,
}

impl View {
    /// `frames` start with the top one.
    pub(crate) fn of(frames: &[FrameView]) -> Self {
        let Some((top, inner)) = frames.split_first() else { return Self::default() };
        let mut whole = top.view.clone();
        // Frames are listed in the order in which they happened to load.
        let mut inner: Vec<_> = inner.iter().map(|frame| (&frame.view.lines, frame.view.layout)).collect();
        inner.sort();
        for (lines, layout) in inner {
            whole.lines.extend_from_slice(lines);
            whole.layout = whole.layout.wrapping_add(layout);
        }
        whole
    }
}
