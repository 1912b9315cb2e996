//! Sizes, rates and times as people write them.

use std::time::Duration;

use bytesize::ByteSize;
use jiff::{Span, SpanRelativeTo};

/// It is above the largest number of seconds that `--explore-time` has ever taken.
const LONGEST: Duration = Duration::from_secs(150 * 365 * 86_400);

/// A bare number is bytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    text.trim()
        .parse()
        .map(|ByteSize(bytes)| bytes)
        .map_err(|_| "give a size such as 500kB, 20MB or 1.5GiB".into())
}

/// Bytes a second. A unit is needed, since `20M` and `20Mb` could be bits or bytes.
pub fn parse_rate(text: &str) -> Result<u64, String> {
    let text = text.trim().trim_end_matches("/s");
    let bits = ["bit", "bps"]
        .iter()
        .find_map(|unit| text.strip_suffix(unit))
        .map(|size| Some(parse_size(size).ok()?.div_ceil(8)));
    let rate = bits.unwrap_or_else(|| {
        parse_size(text)
            .ok()
            .filter(|bytes| *bytes == 0 || text.ends_with('B'))
    });
    rate.filter(|rate| *rate == 0 || *rate >= 1000)
        .ok_or_else(|| "give a rate of at least 8kbit, such as 20Mbit or 5MB; or 0".into())
}

/// A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let with_units = || {
        text.trim()
            .parse::<Span>()
            .ok()?
            .to_duration(SpanRelativeTo::days_are_24_hours())
            .ok()?
            .try_into()
            .ok()
    };
    let time = text.trim().parse().map_or_else(
        |_| with_units(),
        |seconds| Duration::try_from_secs_f64(seconds).ok(),
    );
    time.filter(|time| *time <= LONGEST)
        .ok_or_else(|| "give a time such as 500ms, 30s or 1h30m, of at most 150 years".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_understood_and_nonsense_is_refused() {
        let sizes = ["1000", "1.5kB", "2 MiB", "1g", "-1", "big"].map(|text| parse_size(text).ok());
        assert_eq!(
            sizes,
            [
                Some(1000),
                Some(1500),
                Some(2 << 20),
                Some(1_000_000_000),
                None,
                None
            ]
        );
        let rates = [
            "20Mbit", "1 Gbps", "5MB/s", "0", "20M", "20Mb", "100", "1bit",
        ]
        .map(|text| parse_rate(text).ok());
        assert_eq!(
            rates,
            [
                Some(2_500_000),
                Some(125_000_000),
                Some(5_000_000),
                Some(0),
                None,
                None,
                None,
                None
            ]
        );
        let times = ["0.5", "250ms", "1h30m", "2d", "-1", "nan", "1e30", "soon"]
            .map(|text| parse_time(text).ok().map(|time| time.as_millis()));
        assert_eq!(
            times,
            [
                Some(500),
                Some(250),
                Some(5_400_000),
                Some(172_800_000),
                None,
                None,
                None,
                None
            ]
        );
    }
}
