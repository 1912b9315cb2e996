//! The scripts in `page/` that run in each frame and worker, and the answers that they give.

use leanwarc_browser::Point;
use leanwarc_determinism::DROP_INTEGRITY;
use serde::Deserialize;

const WATCH: &str = include_str!("../page/watch.js");

const FOR_FRAMES: [&str; 12] = [
    include_str!("../page/clock.js"),
    include_str!("../page/guard.js"),
    DROP_INTEGRITY,
    include_str!("../page/handlers.js"),
    include_str!("../page/targets.js"),
    include_str!("../page/fire.js"),
    include_str!("../page/snapshot.js"),
    include_str!("../page/layout.js"),
    include_str!("../page/scrolling.js"),
    include_str!("../page/references.js"),
    include_str!("../page/features.js"),
    include_str!("../page/probe.js"),
];

/// How the driver reaches the object that `probe.js` leaves in a frame.
pub(crate) const PROBE: &str = "this[Symbol.for('leanwarc.probe')]";

/// The probe lies beneath the pins, as a browser's own clock does at replay.
pub(crate) fn frame_script(held: bool, pins: &str) -> String {
    // A frame's first document keeps the window of the blank one before it, probe and all.
    let once = format!("if ({PROBE}) return;");
    format!(
        "(() => {{\n{once}\n{{\n{WATCH}{}\nstartProbe({held});\n}}\n}})();\n{pins};\n{PROBE}.pinned();",
        FOR_FRAMES.concat()
    )
}

pub(crate) fn worker_script(pins: &str) -> String {
    format!("(() => {{\n{WATCH}\nnoteEpoch(workerUrl);\n}})();\n{pins}")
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
