//! The answers of the probe.

use leanwarc_browser::Point;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TargetKind {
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
    /// A hash of the text of its handlers, or 0 if it has none.
    pub code: u64,
    pub feature: u64,
    pub kind: TargetKind,
    pub types: Vec<String>,
    pub inherited: Vec<String>,
    pub input_type: String,
    pub leaves: bool,
    pub is_to_itself: bool,
    pub is_to_other_path: bool,
    pub sends_form: bool,
    pub route: String,
}

impl Target {
    /// Whether it is a link that code may follow in place of the browser, as a router does.
    pub fn is_routed(&self) -> bool {
        self.leaves && self.handles(&["click"])
    }

    /// Whether it is a link that a router may take through a listener around it.
    pub fn may_be_routed(&self) -> bool {
        let is_heard = self.inherits("click") || self.inherits("navigate");
        self.is_to_other_path && is_heard && !self.is_routed()
    }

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
    pub kind: TargetKind,
    pub input_type: String,
}

/// What a page says of itself when it has loaded.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arrival {
    pub title: String,
    pub leads_to: Option<String>,
    pub has_login_form: bool,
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
        let Some((top, inner)) = frames.split_first() else {
            return Self::default();
        };
        let mut whole = top.view.clone();
        // Frames are listed in the order in which they happened to load.
        let mut inner: Vec<_> = inner
            .iter()
            .map(|frame| (&frame.view.lines, frame.view.layout))
            .collect();
        inner.sort();
        for (lines, layout) in inner {
            whole.lines.extend_from_slice(lines);
            whole.layout = whole.layout.wrapping_add(layout);
        }
        whole
    }
}

/// The hashes of the features of one frame. See `features.js`.
#[derive(Deserialize)]
pub(crate) struct FrameFeatures {
    pub widgets: Vec<u64>,
    pub controls: Vec<u64>,
    pub surroundings: Vec<u64>,
}

/// The visible elements of one frame. See `layout.js`.
#[derive(Deserialize)]
pub(crate) struct FrameLayout {
    pub names: Vec<String>,
    /// Five numbers for each element: the place of its name, and its box.
    pub elements: Vec<i32>,
}
