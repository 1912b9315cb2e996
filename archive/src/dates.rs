//! The dates of WARC records.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::parse_timestamp14;

/// Reads a `WARC-Date` of any precision that WARC 1.1 allows, from a year alone to nanoseconds. A date that
/// leaves out its later parts stands for the start of that period. One without a zone is in UTC.
pub(crate) fn parse_date(text: &str) -> Option<Timestamp> {
    if let Some(time) = text.parse().ok().or_else(|| parse_timestamp14(text)) {
        return Some(time);
    }
    let rest = match text.len() {
        4 => "-01-01",
        7 => "-01",
        _ => "",
    };
    TimeZone::UTC.to_timestamp(format!("{text}{rest}").parse::<DateTime>().ok()?).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_precision_is_read() {
        for (text, expect) in [
            ("2024", Some("2024-01-01T00:00:00Z")),
            ("2024-04", Some("2024-04-01T00:00:00Z")),
            ("2024-04-02", Some("2024-04-02T00:00:00Z")),
            ("2024-04-02T03:04Z", Some("2024-04-02T03:04:00Z")),
            ("2024-04-02T03:04+02:00", Some("2024-04-02T01:04:00Z")),
            ("2024-04-02T03:04:05", Some("2024-04-02T03:04:05Z")),
            ("2024-04-02T03:04:05.123456789Z", Some("2024-04-02T03:04:05.123456789Z")),
            ("20240402030405", Some("2024-04-02T03:04:05Z")),
            ("2024-13", None),
            ("Tuesday", None),
        ] {
            assert_eq!(super::parse_date(text).map(|time| time.to_string()).as_deref(), expect, "{text}");
        }
    }
}
