//! DASH manifests.

use std::ops::Range;
use std::time::Duration;

use dash_mpd_core::{AdaptationSet, BaseURL, MPD, Period, Representation, is_video_adaptation};
use jiff::Timestamp;
use url::Url;

use crate::manifest::dash_track::{Track, inherited, listed_files, single_files};
use crate::manifest::rendition::{Quality, Segment, choose};

/// How many seconds of a live stream are taken, unless its manifest lists its segments.
const LIVE_WINDOW: f64 = 60.0;

/// A stream with one rendition of its video, and one of each of its other tracks.
pub(crate) struct Dash {
    pub(super) original: String,
    pub(super) periods: Vec<KeptPeriod>,
    /// Whether a track names no file that we can tell.
    pub has_unread_track: bool,
    pub is_changed: bool,
    pub is_live: bool,
    pub is_protected: bool,
    pub rendition: Option<String>,
    pub seconds: f64,
    pub segments: Vec<Segment>,
}

/// The places of a set in its period, and of the one representation that is kept of it.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub set: usize,
    pub representation: usize,
}

/// What is kept of the period at a place.
pub(super) struct KeptPeriod {
    pub place: usize,
    /// The seconds of the stored stream that it takes.
    pub span: Range<f64>,
    pub choices: Vec<Choice>,
    /// In a live stream, the track of each of those.
    pub frozen: Vec<Option<Track>>,
}

fn quality<'a>(set: &'a AdaptationSet, own: &'a Representation) -> Quality<'a> {
    Quality {
        bandwidth: own.bandwidth.unwrap_or(0),
        height: own.height.or(set.height),
        codecs: own
            .codecs
            .as_ref()
            .or(set.codecs.as_ref())
            .map_or("", |it| it),
    }
}

/// Chooses one representation in each set of `period`, and one set of video, which it describes.
fn one_rendition(period: &Period, mut bandwidth: f64) -> (Vec<Choice>, Option<String>) {
    let best = |(at, set): (usize, &AdaptationSet), bandwidth| {
        let qualities = Vec::from_iter(set.representations.iter().map(|own| quality(set, own)));
        Choice {
            set: at,
            representation: choose(&qualities, bandwidth).unwrap_or(0),
        }
    };
    let quality_of = |choice: &Choice| {
        let set = &period.adaptations[choice.set];
        set.representations
            .get(choice.representation)
            .map(|own| quality(set, own))
            .unwrap_or_default()
    };
    let (videos, others): (Vec<_>, Vec<_>) = period
        .adaptations
        .iter()
        .enumerate()
        .partition(|(_, set)| is_video_adaptation(set) && !set.representations.is_empty());
    let mut choices = Vec::new();
    for set in others {
        let choice = best(set, bandwidth);
        bandwidth -= quality_of(&choice).bandwidth as f64;
        choices.push(choice);
    }
    // A set for fast forward has only some of the pictures.
    let is_whole = |set: &AdaptationSet| {
        set.essential_property
            .iter()
            .all(|own| !own.schemeIdUri.ends_with("trickmode"))
    };
    let videos = Vec::from_iter(
        videos
            .into_iter()
            .filter(|(_, set)| is_whole(set))
            .map(|set| best(set, bandwidth)),
    );
    let qualities = Vec::from_iter(videos.iter().map(quality_of));
    let video = choose(&qualities, bandwidth);
    choices.splice(..0, video.map(|at| videos[at]));
    (choices, video.map(|at| qualities[at].describe()))
}

/// Leaves only the `choices` in `period`, in their order. True if it had more.
fn narrow(period: &mut Period, choices: &[Choice]) -> bool {
    let count = |period: &Period| -> usize {
        period
            .adaptations
            .iter()
            .map(|set| set.representations.len())
            .sum()
    };
    let listed = count(period);
    let kept = choices.iter().map(|choice| {
        let mut set = period.adaptations[choice.set].clone();
        set.representations =
            Vec::from_iter(set.representations.into_iter().nth(choice.representation));
        set
    });
    period.adaptations = kept.collect();
    count(period) < listed
}

/// The seconds of the stream that each period takes. One that has no known end goes on for ever.
fn spans_of(manifest: &MPD) -> Vec<Range<f64>> {
    let seconds = |time: Duration| time.as_secs_f64();
    let mut spans = Vec::<Range<f64>>::new();
    for (at, period) in manifest.periods.iter().enumerate() {
        let after_last = spans.last().map_or(0.0, |last| last.end);
        let start = period.start.map_or(after_last, seconds);
        let next = manifest.periods.get(at + 1).and_then(|next| next.start);
        let end = next.or(manifest.mediaPresentationDuration);
        let own_end = period.duration.map(|time| start + seconds(time));
        spans.push(start..own_end.or(end.map(seconds)).unwrap_or(f64::INFINITY));
    }
    spans
}

/// The track of the one representation of each set, if a template names its segments.
fn tracks_of(period: &Period, window: &Range<f64>) -> Result<Vec<Option<Track>>, &'static str> {
    let track = |set: &AdaptationSet| {
        let own = &set.representations.first()?.SegmentTemplate;
        let template = inherited([own, &set.SegmentTemplate, &period.SegmentTemplate])?;
        Some(Track::new(template, window))
    };
    period
        .adaptations
        .iter()
        .map(|set| track(set).transpose())
        .collect()
}

/// Narrows the `tracks` of a live period to the part that all have by the second `now`. Gives its length.
fn freeze(tracks: &mut [Option<Track>], now: f64) -> Option<f64> {
    let spans = tracks.iter_mut().flatten().filter_map(|track| {
        track.narrow(&(0.0..now), now);
        track.span()
    });
    let shared = spans.reduce(|a, b| a.start.max(b.start)..a.end.min(b.end))?;
    for track in tracks.iter_mut().flatten() {
        track.narrow(&shared, now);
        track.start_at(shared.start);
    }
    (!shared.is_empty()).then_some(shared.end - shared.start)
}

fn below(base: &Url, named: &[BaseURL]) -> Url {
    let first = named
        .first()
        .and_then(|own| base.join(own.base.trim()).ok());
    first.unwrap_or_else(|| base.clone())
}

/// The files of each track of a `period` that starts at the second `start`.
fn segments_of(
    period: &Period,
    tracks: &[Option<Track>],
    base: &Url,
    start: f64,
) -> Vec<Vec<Segment>> {
    let of_set = |(set, track): (&AdaptationSet, &Option<Track>)| {
        let own = set.representations.first()?;
        let levels = [&period.BaseURL, &set.BaseURL, &own.BaseURL];
        let base = levels
            .iter()
            .fold(base.clone(), |base, named| below(&base, named));
        let lists = [&own.SegmentList, &set.SegmentList, &period.SegmentList];
        let files = match track {
            Some(track) => track.files(own),
            None if lists.iter().all(|list| list.is_none()) => {
                single_files([&own.SegmentBase, &set.SegmentBase, &period.SegmentBase])
            }
            None => lists.into_iter().flatten().flat_map(listed_files).collect(),
        };
        Some(Vec::from_iter(files.into_iter().filter_map(
            |(name, second)| {
                let (url, start) = (base.join(&name).ok()?, start + second);
                Some(Segment { url, start })
            },
        )))
    };
    period
        .adaptations
        .iter()
        .zip(tracks)
        .map(|set| of_set(set).unwrap_or_default())
        .collect()
}

impl Dash {
    /// Reads the manifest that `url` gave at `date`, and chooses a rendition of at most `max_bytes`.
    pub fn new(text: &str, url: &Url, date: Timestamp, max_bytes: u64) -> Result<Self, String> {
        let original = dash_mpd_core::parse(text).map_err(|cause| cause.to_string())?;
        let spans = spans_of(&original);
        let is_live = original.mpdtype.as_deref() == Some("dynamic");
        let since = original
            .availabilityStartTime
            .map_or(0, |time| time.timestamp_millis());
        let now = date.as_millisecond().saturating_sub(since) as f64 / 1000.0;
        let depth = original.timeShiftBufferDepth;
        // The oldest segments are gone before they are fetched.
        let depth = depth.map_or(LIVE_WINDOW, |time| {
            LIVE_WINDOW.min(time.as_secs_f64() * 0.8)
        });
        let total = spans.last().map_or(0.0, |last| last.end);
        let expected = if total.is_finite() {
            total
        } else {
            LIVE_WINDOW
        };
        let base = below(url, &original.base_url);
        let mut dash = Self {
            original: text.into(),
            periods: Vec::new(),
            has_unread_track: false,
            is_changed: is_live,
            is_live,
            is_protected: text.contains("ContentProtection"),
            rendition: None,
            seconds: 0.0,
            segments: Vec::new(),
        };
        for (place, (mut period, span)) in original.periods.into_iter().zip(spans).enumerate() {
            let (choices, rendition) = one_rendition(&period, max_bytes as f64 * 8.0 / expected);
            dash.rendition = dash.rendition.or(rendition);
            dash.is_changed |= narrow(&mut period, &choices);
            let mut window = 0.0..span.end - span.start;
            if is_live {
                window = (now - depth - span.start).max(0.0)..window.end.min(now - span.start);
            }
            let mut tracks = tracks_of(&period, &window)?;
            let mut length = window.end;
            if is_live {
                let Some(frozen) = freeze(&mut tracks, now - span.start) else {
                    continue;
                };
                length = frozen;
            }
            let files = segments_of(&period, &tracks, &base, dash.seconds);
            dash.has_unread_track |= files.is_empty() || files.iter().any(Vec::is_empty);
            dash.segments.extend(files.into_iter().flatten());
            let frozen = if is_live { tracks } else { Vec::new() };
            dash.periods.push(KeptPeriod {
                place,
                span: dash.seconds..dash.seconds + length,
                choices,
                frozen,
            });
            dash.seconds += if length.is_finite() { length } else { 0.0 };
        }
        if dash.segments.is_empty() {
            return Err("it names no segment that can be had".into());
        }
        Ok(dash)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(attributes: &str, periods: &str) -> Result<Dash, String> {
        let text = format!("<MPD {attributes}><BaseURL>v/</BaseURL>{periods}</MPD>");
        let url = "http://a.test/x.mpd".parse().unwrap();
        Dash::new(
            &text,
            &url,
            "2026-01-01T00:01:41Z".parse().unwrap(),
            1 << 30,
        )
    }

    fn names(dash: &Dash) -> String {
        let name = |own: &Segment| format!("{}@{}", &own.url.path()[3..], own.start);
        Vec::from_iter(dash.segments.iter().map(name)).join(" ")
    }

    fn period(addressing: &str) -> String {
        format!(
            r#"<Period><AdaptationSet mimeType="video/mp4">{addressing}
            <Representation id="lo" bandwidth="1"/><Representation id="hi" bandwidth="2"/>
            </AdaptationSet></Period>"#
        )
    }

    #[test]
    fn each_way_of_addressing_gives_its_segments() {
        for (addressing, expect) in [
            (
                r#"<SegmentTemplate initialization="$RepresentationID$" media="$Number%03d$$$" duration="40" timescale="10"/>"#,
                "hi@0 001$@0 002$@4",
            ),
            (
                r#"<SegmentTemplate media="$Bandwidth$-$Time$" presentationTimeOffset="10"><SegmentTimeline>
                <S t="10" d="1" r="1"/><S d="2" r="-1"/></SegmentTimeline></SegmentTemplate>"#,
                "2-10@0 2-11@1 2-12@2 2-14@4",
            ),
            (
                r#"<SegmentList duration="3"><Initialization sourceURL="i"/><SegmentURL media="a"/><SegmentURL media="b"/></SegmentList>"#,
                "i@0 a@0 b@3",
            ),
            ("<BaseURL>whole.mp4</BaseURL>", "whole.mp4@0"),
            (
                r#"<BaseURL>w</BaseURL><SegmentBase><Initialization sourceURL="i"/><RepresentationIndex sourceURL="x"/></SegmentBase>"#,
                "i@0 x@0 w@0",
            ),
            (
                r#"<SegmentTemplate media="$Number$" index="$Number$.sidx" duration="6"/>"#,
                "1.sidx@0 1@0",
            ),
        ] {
            let dash = read(r#"mediaPresentationDuration="PT6S""#, &period(addressing)).unwrap();
            assert_eq!(names(&dash), expect);
            let expected = dash
                .original
                .replace(r#"<Representation id="lo" bandwidth="1"/>"#, "");
            assert!(dash.is_changed && !dash.has_unread_track);
            assert_eq!(dash.text(6.0).unwrap(), expected);
        }
    }

    #[test]
    fn a_live_stream_becomes_a_finished_one_of_its_last_segments() {
        let live = r#"type="dynamic" availabilityStartTime="2026-01-01T00:00:00Z" timeShiftBufferDepth="PT15S""#;
        let dash = read(
            live,
            &period(r#"<SegmentTemplate media="$Number$" duration="4"/>"#),
        );
        let dash = dash.unwrap();
        assert_eq!(names(&dash), "24@0 25@4");
        let text = dash.text(f64::INFINITY).unwrap();
        let again = Dash::new(&text, &"http://a.test/".parse().unwrap(), Timestamp::MIN, 9);
        let again = again.unwrap();
        assert_eq!(
            (names(&again), again.is_live, again.seconds),
            (names(&dash), false, 8.0)
        );
    }

    #[test]
    fn endless_segments_are_refused() {
        let endless = read(
            "",
            &period(r#"<SegmentTemplate media="$Number$" duration="1"/>"#),
        );
        assert!(endless.is_err_and(|cause| cause.contains("100,000")));
    }
}
