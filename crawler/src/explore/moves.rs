//! A gesture on an element, and which of them count as the same.

use std::sync::Arc;

use crate::session::answers::{Target, TargetKind};
use crate::session::gesture::Gesture;

/// How the events start that no press causes.
const PASSIVE_EVENTS: [&str; 6] = [
    "load",
    "error",
    "animation",
    "transition",
    "scroll",
    "resize",
];

/// One gesture on one element.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    /// The element's frame, by its place among the tab's frames.
    pub frame: usize,
    pub target: Arc<Target>,
    pub gesture: Gesture,
}

impl Move {
    /// A press or a text may do something else on each element that looks different. The other gestures
    /// run the mechanics of a widget, which are the same wherever its handlers are.
    pub fn kind(&self) -> (String, Gesture) {
        use Gesture::{Choose, Click, Rush, Send, Submit, Type};
        let is_main = matches!(self.gesture, Click | Rush | Send | Type | Submit | Choose);
        match self.target.code {
            code @ 1.. if !is_main => (format!("{code} {:?}", self.target.types), self.gesture),
            _ => (self.target.group.clone(), self.gesture),
        }
    }

    pub fn element(&self) -> (String, Gesture) {
        (self.target.path.clone(), self.gesture)
    }

    /// The element as it is now, with the gesture.
    pub fn control(&self) -> (String, Gesture) {
        (
            format!("{} {} {}", self.frame, self.target.path, self.target.group),
            self.gesture,
        )
    }

    /// Whether nothing shows that the element answers the gesture.
    pub fn is_guess(&self) -> bool {
        let target = &self.target;
        match self.gesture {
            Gesture::Click => {
                let is_passive =
                    |name: &String| PASSIVE_EVENTS.iter().any(|start| name.starts_with(start));
                target.types.iter().all(is_passive)
                    && matches!(target.kind, TargetKind::Link | TargetKind::Plain)
            }
            Gesture::DoubleClick => !target.handles(&["dblclick"]),
            Gesture::Drag => {
                !target.handles(&["dragstart", "touchstart", "pointerdown", "mousemove"])
                    && target.input_type != "range"
            }
            _ => false,
        }
    }
}
