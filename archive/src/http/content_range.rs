//! The `Content-Range` header.

use std::ops::Range;

use crate::files::head::Head;

/// What a `Content-Range` header says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ContentRange {
    /// The place of the piece in the body.
    pub bytes: Range<u64>,
    /// The length of the whole body, if the server knew it.
    pub total: Option<u64>,
}

impl ContentRange {
    /// `None` unless `head` is that of a 206 with one range.
    pub fn of(head: &Head) -> Option<Self> {
        if head.status_code() != Some(206) {
            return None;
        }
        let header = head.get("content-range")?;
        let (range, total) = header
            .trim_start_matches(|c: char| !c.is_ascii_digit())
            .split_once('/')?;
        let (first, last) = range.split_once('-')?;
        let bytes = first.trim().parse().ok()?..last.trim().parse::<u64>().ok()?.checked_add(1)?;
        (!bytes.is_empty()).then(|| Self {
            bytes,
            total: total.trim().parse().ok(),
        })
    }

    /// Whether the piece is all of the body.
    pub fn is_whole(&self) -> bool {
        self.bytes.start == 0 && self.total == Some(self.bytes.end)
    }
}
