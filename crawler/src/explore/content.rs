//! Tells when input brings a live page new content, and limits how long that is followed.

use std::collections::HashSet;
use std::time::Instant;

use url::Url;

use crate::context::observation::{ObservationSink, Stop};
use crate::explore::budget::Budget;

/// How many gestures of one page may bring content at a normal effort. They are not counted among the
/// steps for its code.
const MOST_GESTURES: u32 = 300;

pub(crate) struct Content {
    named: HashSet<Url>,
    /// How many of the sink's references and answers have been looked at.
    counted: (usize, usize),
    gestures_left: u32,
    /// A quarter of the page's time, so that an endless list leaves time for its other controls.
    deadline: Instant,
}

impl Content {
    pub fn new(budget: &Budget) -> Self {
        let now = Instant::now();
        Self {
            named: HashSet::new(),
            counted: (0, 0),
            gestures_left: budget.effort.scale(MOST_GESTURES),
            deadline: now + budget.deadline.saturating_duration_since(now) / 4,
        }
    }

    /// Whether the page has got or named a URL for the first time since the last call.
    pub fn has_grown(&mut self, sink: &ObservationSink) -> bool {
        let seen = sink.observation.lock();
        let (references, answers) = std::mem::replace(
            &mut self.counted,
            (seen.references.len(), seen.answered.len()),
        );
        let known = self.named.len();
        self.named.extend(
            seen.references
                .iter()
                .skip(references)
                .map(|named| named.url.clone()),
        );
        self.named.len() > known || seen.answered.len() > answers
    }

    /// Counts a gesture that has brought content. False if the limit is reached, which the sink is told.
    pub fn may_go_on(&mut self, sink: &ObservationSink) -> bool {
        let may = self.gestures_left > 0 && Instant::now() < self.deadline;
        self.gestures_left = self.gestures_left.saturating_sub(1);
        if !may {
            sink.note_stop(Stop::Input);
        }
        may
    }
}
