//! The dates of WARC records.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

/// The start of the year 0. Fourteen digits have no room for a sign.
const EARLIEST: Timestamp = Timestamp::constant(-62_167_219_200, 0);

/// A time as Wayback URLs and indexes spell it: `20240401120000`, in UTC.
pub fn timestamp14(time: Timestamp) -> String {
    time.max(EARLIEST).strftime("%Y%m%d%H%M%S").to_string()
}

/// The reverse of [`timestamp14`].
pub fn parse_timestamp14(text: &str) -> Option<Timestamp> {
    let is_digits = text.len() == 14 && text.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits {
        return None;
    }
    let civil = DateTime::strptime("%Y%m%d%H%M%S", text).ok()?;
    TimeZone::UTC.to_timestamp(civil).ok()
}

/// Reads a `WARC-Date` of any precision that WARC 1.1 allows, from a year alone to nanoseconds. A
/// date that leaves out its later parts stands for the start of that period. One without a zone is
/// in UTC.
pub(crate) fn parse_date(text: &str) -> Option<Timestamp> {
    if let Some(time) = text.parse().ok().or_else(|| parse_timestamp14(text)) {
        return Some(time);
    }
    let rest = match text.len() {
        4 => "-01-01",
        7 => "-01",
        _ => "",
    };
    TimeZone::UTC
        .to_timestamp(format!("{text}{rest}").parse::<DateTime>().ok()?)
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timestamp_is_fourteen_digits_in_any_year() {
        assert_eq!(parse_timestamp14("-0001123023595"), None);
        let written = timestamp14("-000001-12-30T23:59:05Z".parse().unwrap());
        assert_eq!(
            (written.as_str(), parse_timestamp14(&written)),
            ("00000101000000", Some(EARLIEST))
        );
    }

    #[test]
    fn each_precision_is_read() {
        for (text, expect) in [
            ("2024", Some("2024-01-01T00:00:00Z")),
            ("2024-04", Some("2024-04-01T00:00:00Z")),
            ("2024-04-02", Some("2024-04-02T00:00:00Z")),
            ("2024-04-02T03:04Z", Some("2024-04-02T03:04:00Z")),
            ("2024-04-02T03:04+02:00", Some("2024-04-02T01:04:00Z")),
            ("2024-04-02T03:04:05", Some("2024-04-02T03:04:05Z")),
            (
                "2024-04-02T03:04:05.123456789Z",
                Some("2024-04-02T03:04:05.123456789Z"),
            ),
            ("20240402030405", Some("2024-04-02T03:04:05Z")),
            ("2024-13", None),
            ("Tuesday", None),
        ] {
            assert_eq!(
                parse_date(text).map(|time| time.to_string()).as_deref(),
                expect,
                "{text}"
            );
        }
    }
}
