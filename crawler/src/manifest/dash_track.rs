//! The segments of one representation of a DASH stream, which a template or a list names.

use std::ops::Range;

use dash_mpd_core::{Representation, SegmentBase, SegmentList, SegmentTemplate, SegmentTimeline};

/// Two days in segments of two seconds.
const MAX_SEGMENTS: usize = 100_000;
const TOO_MANY: &str = "a track of it has more than 100,000 segments";

/// The place of a segment in its track. Times are in the track's own ticks.
#[derive(Clone, Copy)]
struct Slot {
    number: u64,
    time: u64,
    duration: u64,
}

/// The template that holds for a representation. `levels` go from its own to that of its period.
pub(crate) fn inherited(levels: [&Option<SegmentTemplate>; 3]) -> Option<SegmentTemplate> {
    let fill = |own: SegmentTemplate, above: SegmentTemplate| SegmentTemplate {
        media: own.media.or(above.media),
        index: own.index.or(above.index),
        representation_index: own.representation_index.or(above.representation_index),
        bitstreamSwitching: own.bitstreamSwitching.or(above.bitstreamSwitching),
        initialization: own.initialization.or(above.initialization),
        startNumber: own.startNumber.or(above.startNumber),
        endNumber: own.endNumber.or(above.endNumber),
        duration: own.duration.or(above.duration),
        timescale: own.timescale.or(above.timescale),
        presentationTimeOffset: own.presentationTimeOffset.or(above.presentationTimeOffset),
        Initialization: own.Initialization.or(above.Initialization),
        SegmentTimeline: own.SegmentTimeline.or(above.SegmentTimeline),
        ..own
    };
    levels.into_iter().flatten().cloned().reduce(fill)
}

/// Fills in a template such as `$RepresentationID$/$Number%05d$.m4s`.
fn expand(template: &str, representation: &Representation, slot: Option<Slot>) -> String {
    let value_of = |field: &str| {
        let (name, format) = field.split_once('%').unwrap_or((field, ""));
        let width: u8 = format.trim_end_matches('d').parse().unwrap_or(0);
        let number = match name {
            "" => return Some("$".into()),
            "RepresentationID" => return representation.id.clone(),
            "Bandwidth" => representation.bandwidth?,
            "Number" => slot?.number,
            "Time" => slot?.time,
            _ => return None,
        };
        Some(format!("{number:0width$}", width = width.into()))
    };
    let fill = |(at, part): (usize, &str)| match at % 2 {
        0 => part.to_owned(),
        _ => value_of(part).unwrap_or_else(|| format!("${part}$")),
    };
    template.split('$').enumerate().map(fill).collect()
}

/// A track whose segments a template names.
pub(crate) struct Track {
    template: SegmentTemplate,
    slots: Vec<Slot>,
}

impl Track {
    /// `window` has the seconds of its period that can be had. A timeline says that for itself.
    pub fn new(template: SegmentTemplate, window: &Range<f64>) -> Result<Self, &'static str> {
        let mut track = Self {
            template,
            slots: Vec::new(),
        };
        let slots = match &track.template.SegmentTimeline {
            Some(timeline) => track.listed_slots(timeline, window.end),
            None => track.even_slots(window),
        };
        if slots.len() > MAX_SEGMENTS {
            return Err(TOO_MANY);
        }
        track.slots = slots;
        Ok(track)
    }

    fn ticks_a_second(&self) -> f64 {
        self.template.timescale.unwrap_or(1).max(1) as f64
    }

    fn ticks_at(&self, second: f64) -> u64 {
        let offset = self.template.presentationTimeOffset.unwrap_or(0);
        offset.saturating_add((second * self.ticks_a_second()).round() as u64)
    }

    fn second_at(&self, ticks: u64) -> f64 {
        ticks.saturating_sub(self.ticks_at(0.0)) as f64 / self.ticks_a_second()
    }

    fn listed_slots(&self, timeline: &SegmentTimeline, end: f64) -> Vec<Slot> {
        let mut slots = Vec::new();
        let mut number = self.template.startNumber.unwrap_or(1);
        let mut time = 0;
        for (at, run) in timeline.segments.iter().enumerate() {
            time = run.t.unwrap_or(time);
            // A negative count of repeats goes on up to the next run.
            let count = u64::try_from(run.r.unwrap_or(0)).map_or_else(
                |_| {
                    let next = timeline.segments.get(at + 1).and_then(|next| next.t);
                    let rest = next.unwrap_or(self.ticks_at(end)).saturating_sub(time);
                    rest.div_ceil(run.d.max(1))
                },
                |repeats| repeats + 1,
            );
            for _ in (0..count).take(MAX_SEGMENTS + 1 - slots.len()) {
                slots.push(Slot {
                    number,
                    time,
                    duration: run.d,
                });
                (number, time) = (number.saturating_add(1), time.saturating_add(run.d));
            }
        }
        slots
    }

    fn even_slots(&self, window: &Range<f64>) -> Vec<Slot> {
        let duration = self.template.duration.filter(|ticks| *ticks >= 1.0);
        let Some(duration) = duration else {
            return Vec::new();
        };
        let seconds = duration / self.ticks_a_second();
        // Durations are rounded, and no segment exists for the last thousandth of one.
        let [first, end] =
            [window.start, window.end].map(|at| (at / seconds - 0.001).ceil() as u64);
        let slot = |index: u64| Slot {
            number: index.saturating_add(self.template.startNumber.unwrap_or(1)),
            time: self.ticks_at(index as f64 * seconds),
            duration: duration as u64,
        };
        let last = self.template.endNumber.unwrap_or(u64::MAX);
        let slots = (first..end).take(MAX_SEGMENTS + 1).map(slot);
        slots.filter(|slot| slot.number <= last).collect()
    }

    /// The seconds of its period that its segments cover.
    pub fn span(&self) -> Option<Range<f64>> {
        let (first, last) = (self.slots.first()?, self.slots.last()?);
        Some(self.second_at(first.time)..self.second_at(last.time.saturating_add(last.duration)))
    }

    /// Keeps the segments that lie in `span` and have ended by the second `now`.
    pub fn narrow(&mut self, span: &Range<f64>, now: f64) {
        let [start, end, now] = [span.start, span.end, now].map(|second| self.ticks_at(second));
        self.slots.retain(|slot| {
            let own_end = slot.time.saturating_add(slot.duration);
            own_end > start && slot.time < end && own_end <= now
        });
    }

    /// Makes the second `start` the first of its period.
    pub fn start_at(&mut self, start: f64) {
        self.template.presentationTimeOffset = Some(self.ticks_at(start));
    }

    /// The ticks at the start of its period, and the number of its first segment.
    pub fn origin(&self) -> (u64, u64) {
        (
            self.ticks_at(0.0),
            self.slots.first().map_or(1, |slot| slot.number),
        )
    }

    /// The start and the duration of each segment, in ticks.
    pub fn times(&self) -> impl Iterator<Item = (u64, u64)> {
        self.slots.iter().map(|slot| (slot.time, slot.duration))
    }

    /// The address of each file, with the second of its period at which it starts.
    pub fn files(&self, representation: &Representation) -> Vec<(String, f64)> {
        let template = &self.template;
        let Some(media) = template.media.as_ref().filter(|_| !self.slots.is_empty()) else {
            return Vec::new();
        };
        let initial = template
            .initialization
            .iter()
            .chain(&template.bitstreamSwitching)
            .chain(
                template
                    .Initialization
                    .iter()
                    .flat_map(|own| &own.sourceURL),
            )
            .chain(
                template
                    .representation_index
                    .iter()
                    .flat_map(|own| &own.sourceURL),
            );
        let initial = initial.map(|name| (expand(name, representation, None), 0.0));
        let of_slot = |slot: &Slot| {
            let slot = *slot;
            template.index.iter().chain([media]).map(move |name| {
                (
                    expand(name, representation, Some(slot)),
                    self.second_at(slot.time),
                )
            })
        };
        initial.chain(self.slots.iter().flat_map(of_slot)).collect()
    }
}

/// As [`Track::files`], for a track that lists them. An empty address stands for its base URL.
pub(crate) fn listed_files(list: &SegmentList) -> Vec<(String, f64)> {
    let ticks = list.timescale.unwrap_or(1).max(1);
    let seconds = list.duration.unwrap_or(0) as f64 / ticks as f64;
    let initial = list.Initialization.iter();
    let initial = initial.map(|own| (own.sourceURL.clone().unwrap_or_default(), 0.0));
    let media = list.segment_urls.iter().zip(0..).flat_map(|(own, at)| {
        let names = own
            .index
            .clone()
            .into_iter()
            .chain([own.media.clone().unwrap_or_default()]);
        names.map(move |name| (name, f64::from(at) * seconds))
    });
    initial.chain(media).collect()
}

/// The same for a track that is one file, with the files that its `levels` name beside it.
pub(crate) fn single_files(levels: [&Option<SegmentBase>; 3]) -> Vec<(String, f64)> {
    let beside = levels.into_iter().flatten().flat_map(|base| {
        let initial = base.Initialization.iter().flat_map(|own| &own.sourceURL);
        initial.chain(
            base.representation_index
                .iter()
                .flat_map(|own| &own.sourceURL),
        )
    });
    beside
        .cloned()
        .chain([String::new()])
        .map(|name| (name, 0.0))
        .collect()
}
