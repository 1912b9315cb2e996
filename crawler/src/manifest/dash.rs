//! DASH manifests.

use std::ops::Range;
use std::time::Duration;

use dash_mpd_core::{AdaptationSet, BaseURL, MPD, Period, Representation, is_video_adaptation};
use jiff::Timestamp;
use url::Url;

use crate::manifest::dash_track::{Track, inherited, listed_files};
use crate::manifest::rendition::{Quality, Segment, choose};

/// How many seconds of a live stream are taken, unless its manifest lists its segments.
const LIVE_WINDOW: f64 = 60.0;

/// A stream with one rendition of its video, and one of each of its other tracks.
pub(crate) struct Dash {
    /// It lists only those, and is never live.
    manifest: MPD,
    /// The second at which each period starts.
    starts: Vec<f64>,
    pub is_changed: bool,
    pub is_live: bool,
    pub is_protected: bool,
    pub rendition: Option<String>,
    pub seconds: f64,
    pub segments: Vec<Segment>,
}

fn duration(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok()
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

/// Leaves one representation in `set`, and gives its bandwidth.
fn keep_best(set: &mut AdaptationSet, bandwidth: f64) -> f64 {
    let qualities = Vec::from_iter(set.representations.iter().map(|own| quality(set, own)));
    let Some(at) = choose(&qualities, bandwidth) else {
        return 0.0;
    };
    let taken = qualities[at].bandwidth;
    set.representations = vec![set.representations.swap_remove(at)];
    taken as f64
}

/// Leaves one representation in each set of `period`, and one set of video, which it describes.
fn keep_one_rendition(period: &mut Period, mut bandwidth: f64) -> Option<String> {
    let all = std::mem::take(&mut period.adaptations).into_iter();
    let (mut videos, mut others): (Vec<_>, Vec<_>) = all.partition(|set| is_video_adaptation(&set));
    for set in &mut others {
        bandwidth -= keep_best(set, bandwidth);
    }
    period.adaptations = others;
    // A set for fast forward has only some of the pictures.
    videos.retain(|set| {
        let mut schemes = set.essential_property.iter().map(|own| &own.schemeIdUri);
        !set.representations.is_empty() && !schemes.any(|uri| uri.ends_with("trickmode"))
    });
    for set in &mut videos {
        keep_best(set, bandwidth);
    }
    let qualities = Vec::from_iter(
        videos
            .iter()
            .map(|set| quality(set, &set.representations[0])),
    );
    let at = choose(&qualities, bandwidth)?;
    let described = qualities[at].describe();
    period.adaptations.insert(0, videos.swap_remove(at));
    Some(described)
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

/// Makes a live `period` a finished one, of the part that all its `tracks` have by the second `now`.
/// Gives its length.
fn freeze(period: &mut Period, tracks: &mut [Option<Track>], now: f64) -> Option<f64> {
    let spans = tracks.iter_mut().flatten().filter_map(|track| {
        track.narrow(&(0.0..now), now);
        track.span()
    });
    let shared = spans.reduce(|a, b| a.start.max(b.start)..a.end.min(b.end))?;
    period.SegmentTemplate = None;
    for (set, track) in period.adaptations.iter_mut().zip(tracks) {
        if let Some((track, own)) = track.as_mut().zip(set.representations.first_mut()) {
            track.narrow(&shared, now);
            (set.SegmentTemplate, own.SegmentTemplate) = (None, Some(track.fix_at(shared.start)));
        }
    }
    (!shared.is_empty()).then_some(shared.end - shared.start)
}

fn below(base: &Url, named: &[BaseURL]) -> Url {
    let first = named
        .first()
        .and_then(|own| base.join(own.base.trim()).ok());
    first.unwrap_or_else(|| base.clone())
}

/// The files of a `period` that starts at the second `start`.
fn segments_of(period: &Period, tracks: &[Option<Track>], base: &Url, start: f64) -> Vec<Segment> {
    let mut segments = Vec::new();
    for (set, track) in period.adaptations.iter().zip(tracks) {
        let Some(own) = set.representations.first() else {
            continue;
        };
        let levels = [&period.BaseURL, &set.BaseURL, &own.BaseURL];
        let base = levels
            .iter()
            .fold(base.clone(), |base, named| below(&base, named));
        let lists = [&own.SegmentList, &set.SegmentList, &period.SegmentList];
        let files = match track {
            Some(track) => track.files(own),
            None if lists.iter().all(|list| list.is_none()) => vec![(String::new(), 0.0)],
            None => lists.into_iter().flatten().flat_map(listed_files).collect(),
        };
        segments.extend(files.into_iter().filter_map(|(name, second)| {
            let (url, start) = (base.join(&name).ok()?, start + second);
            Some(Segment { url, start })
        }));
    }
    segments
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
            manifest: MPD {
                periods: Vec::new(),
                ..original.clone()
            },
            starts: Vec::new(),
            is_changed: is_live,
            is_live,
            is_protected: text.contains("ContentProtection"),
            rendition: None,
            seconds: 0.0,
            segments: Vec::new(),
        };
        for (mut period, span) in original.periods.into_iter().zip(spans) {
            let count = |period: &Period| -> usize {
                period
                    .adaptations
                    .iter()
                    .map(|set| set.representations.len())
                    .sum()
            };
            let listed = count(&period);
            let rendition = keep_one_rendition(&mut period, max_bytes as f64 * 8.0 / expected);
            dash.rendition = dash.rendition.or(rendition);
            dash.is_changed |= count(&period) < listed;
            let mut window = 0.0..span.end - span.start;
            if is_live {
                window = (now - depth - span.start).max(0.0)..window.end.min(now - span.start);
            }
            let mut tracks = tracks_of(&period, &window)?;
            let mut length = window.end;
            if is_live {
                let Some(frozen) = freeze(&mut period, &mut tracks, now - span.start) else {
                    continue;
                };
                length = frozen;
                (period.start, period.duration) = (duration(dash.seconds), duration(length));
            }
            dash.segments
                .extend(segments_of(&period, &tracks, &base, dash.seconds));
            dash.starts.push(dash.seconds);
            dash.manifest.periods.push(period);
            dash.seconds += if length.is_finite() { length } else { 0.0 };
        }
        if dash.segments.is_empty() {
            return Err("it names no segment that can be had".into());
        }
        Ok(dash)
    }

    /// The manifest of the stream up to the second `end`.
    pub fn text(&self, end: f64) -> Result<String, std::fmt::Error> {
        let mut manifest = self.manifest.clone();
        if self.is_live || end < self.seconds {
            let end = end.min(self.seconds);
            manifest
                .periods
                .truncate(self.starts.partition_point(|start| *start < end));
            if let Some((last, start)) = manifest.periods.iter_mut().zip(&self.starts).next_back() {
                last.duration = duration(end - start);
            }
            manifest = MPD {
                mpdtype: Some("static".into()),
                mediaPresentationDuration: duration(end),
                availabilityStartTime: None,
                minimumUpdatePeriod: None,
                timeShiftBufferDepth: None,
                suggestedPresentationDelay: None,
                locations: Vec::new(),
                PatchLocation: Vec::new(),
                ServiceDescription: Vec::new(),
                UTCTiming: Vec::new(),
                ..manifest
            };
        }
        let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        std::fmt::write(&mut text, format_args!("{manifest}\n")).map(|()| text)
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
        ] {
            let dash = read(r#"mediaPresentationDuration="PT6S""#, &period(addressing)).unwrap();
            assert_eq!(names(&dash), expect);
            assert!(dash.is_changed && !dash.text(6.0).unwrap().contains("\"lo\""));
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
