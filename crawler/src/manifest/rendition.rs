//! What HLS and DASH have in common: segments, and the choice among renditions.

use url::Url;

/// A larger picture costs several times as much, and few readers would see the difference.
const MAX_HEIGHT: u64 = 1080;
/// The starts of the names of the codecs that some common browser cannot play.
const RARE_CODECS: [&str; 8] = ["hvc", "hev", "dvh", "av01", "ac-3", "ec-3", "ac-4", "dts"];

/// A file of a stream.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Segment {
    pub url: Url,
    /// The second of the stream at which a player first needs it.
    pub start: f64,
}

/// What a manifest says of a rendition.
#[derive(Clone, Copy, Default)]
pub(crate) struct Quality<'a> {
    /// In bits a second.
    pub bandwidth: u64,
    pub height: Option<u64>,
    /// Separated by commas.
    pub codecs: &'a str,
}

impl Quality<'_> {
    /// Higher is better: one with a picture, and then one that every browser plays.
    pub fn rank(&self) -> (bool, bool) {
        let codecs = || self.codecs.split(',').map(str::trim);
        let is_rare = |codec: &str| RARE_CODECS.iter().any(|rare| codec.starts_with(rare));
        let is_sound = codecs().all(|codec| codec.starts_with("mp4a"));
        (self.height.is_some() || !is_sound, !codecs().any(is_rare))
    }

    /// Such as `720p, 2500 kbit/s`.
    pub fn describe(&self) -> String {
        let height = self.height.map(|lines| format!("{lines}p, "));
        format!(
            "{}{} kbit/s",
            height.unwrap_or_default(),
            self.bandwidth / 1000
        )
    }
}

/// The place of the best of `qualities` that has at most `bandwidth`, or else of the smallest.
pub(crate) fn choose(qualities: &[Quality], bandwidth: f64) -> Option<usize> {
    let best_rank = qualities.iter().map(Quality::rank).max()?;
    let places = || (0..qualities.len()).filter(|at| qualities[*at].rank() == best_rank);
    let fits = |at: &usize| {
        let own = qualities[*at];
        own.bandwidth as f64 <= bandwidth && own.height.unwrap_or(0) <= MAX_HEIGHT
    };
    // Of equal ones the first is taken, since the others are backups.
    let best = places().rev().filter(fits);
    best.max_by_key(|at| qualities[*at].bandwidth)
        .or_else(|| places().min_by_key(|at| qualities[*at].bandwidth))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_playable_picture_that_fits_is_chosen() {
        let qualities = [
            (64, None, "mp4a.40.2"),
            (500, Some(360), "avc1.4d, mp4a.40.2"),
            (3000, Some(1080), "avc1.64,mp4a.40.2"),
            (3000, Some(1080), "avc1.64,mp4a.40.2"),
            (3500, Some(1080), "avc1.64,ec-3"),
            (9000, Some(2160), "avc1.64,mp4a.40.2"),
        ]
        .map(|(bandwidth, height, codecs)| Quality {
            bandwidth,
            height,
            codecs,
        });
        let chosen = [f64::INFINITY, 2999.0, 100.0].map(|most| choose(&qualities, most));
        assert_eq!(chosen, [Some(2), Some(1), Some(1)]);
        assert_eq!(choose(&qualities[..1], 1.0), Some(0));
    }
}
