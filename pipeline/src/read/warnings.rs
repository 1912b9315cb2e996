//! The warnings on records of an input that cannot be replayed as they were sent.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use leanwarc_archive::{Record, RecordType, Records, Skipped, Tag};
use leanwarc_eval::Input;

use crate::context::progress::Progress;

/// A warning names so many URLs of its kind in the report. The terminal shows the first.
const MAX_LISTED: usize = 10_000;

/// Why a capture cannot be replayed as it was sent.
fn flaw_of(record: &Record) -> Option<&'static str> {
    let is_capture = record.is_capture();
    if record.is(RecordType::Revisit) {
        Some("revisits have their originals in no input, and are kept as they are")
    } else if record.is_segment() && !record.is_joined() {
        Some("segments lack others of their record, and are kept as they are")
    } else if is_capture && record.date().is_none() {
        Some("records have no valid WARC-Date, and are kept but cannot be indexed")
    } else if record.is(RecordType::Response) && record.is_coded() {
        Some(
            "bodies are kept as they were sent, since their coding is damaged or unknown, or unpacks past the limit",
        )
    } else if is_capture && record.is_truncated() {
        Some("bodies are cut short")
    } else {
        None
    }
}

/// The flaws of one input, by their kind: how often each occurs, and the first URLs.
#[derive(Default)]
pub(crate) struct Flaws(BTreeMap<String, (usize, Vec<String>)>);

impl Flaws {
    pub fn add(&mut self, kind: &str, url: &str) {
        let (count, urls) = self.0.entry(kind.into()).or_default();
        *count += 1;
        if urls.len() < MAX_LISTED {
            urls.push(url.chars().take(200).collect());
        }
    }

    pub fn add_skipped(&mut self, entries: &[Skipped]) {
        for entry in entries {
            self.add(
                &format!("entries are left out ({})", entry.reason),
                &entry.url,
            );
        }
    }

    /// Prints one warning for each kind, and adds it to the input's row. In the report, the further
    /// URLs follow.
    pub fn tell(self, row: &mut Input, progress: &dyn Progress) {
        for (kind, (count, urls)) in self.0 {
            let warning = format!("{}: {kind}: {count}, the first for {}", row.path, urls[0]);
            progress.warn(&warning);
            row.warnings.push(match &urls[1..] {
                [] => warning,
                further => format!("{warning}, the next for {}", further.join(" ")),
            });
        }
    }
}

/// Warns of the flaws of the records at `places`, which the input of `row` has given.
pub(crate) fn tell_flaws(
    records: &Records,
    places: Range<usize>,
    row: &mut Input,
    progress: &dyn Progress,
) -> io::Result<()> {
    let mut flaws = Flaws::default();
    for at in places.filter(|at| !records.has_tag(*at, Tag::Request)) {
        let record = records.read(at)?;
        row.dangling_revisits += usize::from(record.is(RecordType::Revisit));
        if let Some(kind) = flaw_of(&record) {
            flaws.add(kind, record.target_uri().unwrap_or_default());
        }
    }
    flaws.tell(row, progress);
    Ok(())
}
