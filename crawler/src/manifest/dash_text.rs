//! Edits the text of a DASH manifest, so that it lists only what is stored.

use std::fmt::Write;

use roxmltree::{Document, Node};

use crate::manifest::dash::{Dash, KeptPeriod};
use crate::manifest::dash_track::Track;
use crate::manifest::xml_edits::{XmlEdits, children};

/// With these, a player would ask for a later manifest, or for the time.
const LIVE_ATTRIBUTES: [&str; 4] = [
    "availabilityStartTime",
    "minimumUpdatePeriod",
    "timeShiftBufferDepth",
    "suggestedPresentationDelay",
];
const LIVE_ELEMENTS: [&str; 4] = [
    "Location",
    "PatchLocation",
    "ServiceDescription",
    "UTCTiming",
];

fn duration(seconds: f64) -> String {
    format!("PT{}S", (seconds * 1e6).round() / 1e6)
}

/// Gives a representation a template that lists just the segments of its `track`. `levels` go from it
/// to its period. All else it inherits as before.
fn list_segments(edits: &mut XmlEdits, levels: [Node; 3], track: &Track) {
    for template in levels
        .iter()
        .flat_map(|level| children(*level, "SegmentTemplate"))
    {
        edits.set(template, "duration", None);
        children(template, "SegmentTimeline").for_each(|old| edits.remove(old));
    }
    let prefix = edits.prefix_of(levels[0]);
    let mut timeline = format!("<{prefix}SegmentTimeline>");
    for (time, duration) in track.times() {
        let _ = write!(timeline, r#"<{prefix}S t="{time}" d="{duration}"/>"#);
    }
    let _ = write!(timeline, "</{prefix}SegmentTimeline>");
    let (offset, number) = track.origin();
    match children(levels[0], "SegmentTemplate").chain(children(levels[1], "SegmentTemplate")).next() {
        Some(own) => {
            edits.set(own, "presentationTimeOffset", Some(&offset.to_string()));
            edits.set(own, "startNumber", Some(&number.to_string()));
            edits.append(own, &timeline);
        }
        None => edits.append(
            levels[0],
            &format!(r#"<{prefix}SegmentTemplate presentationTimeOffset="{offset}" startNumber="{number}">{timeline}</{prefix}SegmentTemplate>"#),
        ),
    }
}

fn trim_period(edits: &mut XmlEdits, period: Node, kept: &KeptPeriod) {
    for (place, set) in children(period, "AdaptationSet").enumerate() {
        let Some(choice) = kept.choices.iter().position(|own| own.set == place) else {
            edits.remove(set);
            continue;
        };
        for (place, own) in children(set, "Representation").enumerate() {
            if place != kept.choices[choice].representation {
                edits.remove(own);
            } else if let Some(Some(track)) = kept.frozen.get(choice) {
                list_segments(edits, [own, set, period], track);
            }
        }
    }
}

impl Dash {
    /// The manifest of the stream up to the second `end`.
    pub fn text(&self, end: f64) -> Result<String, roxmltree::Error> {
        let document = Document::parse(&self.original)?;
        let root = document.root_element();
        let mut edits = XmlEdits::new(&self.original);
        let is_cut = self.is_live || end < self.seconds;
        let end = end.min(self.seconds);
        for (place, period) in children(root, "Period").enumerate() {
            let kept = self.periods.iter().find(|kept| kept.place == place);
            let Some(kept) = kept.filter(|kept| !is_cut || kept.span.start < end) else {
                edits.remove(period);
                continue;
            };
            trim_period(&mut edits, period, kept);
            if self.is_live {
                edits.set(period, "start", Some(&duration(kept.span.start)));
            }
            if self.is_live || (is_cut && end < kept.span.end) {
                edits.set(
                    period,
                    "duration",
                    Some(&duration(end.min(kept.span.end) - kept.span.start)),
                );
            }
        }
        if is_cut {
            edits.set(root, "type", Some("static"));
            edits.set(root, "mediaPresentationDuration", Some(&duration(end)));
            LIVE_ATTRIBUTES
                .iter()
                .for_each(|name| edits.set(root, name, None));
            LIVE_ELEMENTS
                .iter()
                .flat_map(|name| children(root, name))
                .for_each(|old| edits.remove(old));
        }
        Ok(edits.finish())
    }
}
