//! Revisits that lead ReplayWeb.page to the right capture in a package of several crawls.
//!
//! It takes the first capture of a URL at or after the time of the page, not the nearest. A crawl
//! fetches a shared script once, for its first page, so every later page of that crawl would get
//! the script of the next crawl. An alias is a revisit of the earlier capture, dated at the last
//! page that is nearer to it than to the next one.

use std::io;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use crate::import::contents::{ALIASES_NAME, ListedPage};
use crate::index::capture::Capture;
use crate::index::cdxj::{IndexEntry, index_line, index_lines, parse_line};
use crate::store::bodies::Store;
use crate::warc::fields::{self, RecordType};
use crate::warc::framing::Framing;
use crate::warc::reader::read_at;
use crate::warc::record::Record;
use crate::warc::revisit::make_revisit;
use crate::warc::writer::WarcWriter;

/// A capture that names a page as its `Referer` within this time was made for that page.
const LOAD_TIME: SignedDuration = SignedDuration::from_secs(60);

/// The time at which `earlier` needs an alias, given the next capture of its URL. `pages` are in
/// the order of time.
fn alias_time(
    earlier: &Capture,
    later: &Capture,
    pages: &[(Timestamp, &str)],
) -> Option<Timestamp> {
    if earlier.digest == later.digest && earlier.status == later.status {
        return None;
    }
    let middle = earlier
        .date
        .checked_add(later.date.duration_since(earlier.date) / 2)
        .ok()?;
    let between = &pages[..pages.partition_point(|(date, _)| *date < middle)];
    let mut latest_first = between
        .iter()
        .rev()
        .take_while(|(date, _)| date.as_second() > earlier.date.as_second());
    let has_own_capture = |(date, url): &&(Timestamp, &str)| {
        later.referrer.as_deref() == Some(*url) && later.date.duration_since(*date) < LOAD_TIME
    };
    latest_first
        .find(|page| !has_own_capture(page))
        .map(|(date, _)| *date)
}

fn alias_of(record: &Record, capture: &Capture, date: Timestamp) -> Record {
    let mut alias = Record {
        as_read: None,
        payload: Default::default(),
        ..record.clone()
    };
    if !record.is(RecordType::Revisit) {
        make_revisit(
            &mut alias,
            &capture.uri,
            &record.date().unwrap_or(capture.date).to_string(),
            &capture.digest,
        );
        Framing::of(record).apply(&mut alias);
    }
    alias.make_alias();
    alias.warc.set(fields::DATE, date);

    alias
}

/// Writes the aliases that `pages` need as a WARC in the folder `scratch`, and gives their index
/// lines. `locate` gives the path of a WARC that `index` names.
pub(crate) fn write_aliases<'a>(
    index: &Path,
    locate: impl Fn(&str) -> Option<&'a Path>,
    pages: &[ListedPage],
    scratch: &Path,
) -> io::Result<Vec<String>> {
    let mut pages: Vec<_> = pages
        .iter()
        .filter_map(|page| Some((page.date?, page.url.as_str())))
        .collect();
    pages.sort();
    let store = Store::create(scratch.join("bodies"))?;
    let mut writer = WarcWriter::create(&scratch.join(ALIASES_NAME), Default::default())?;
    let mut lines = Vec::new();
    // An index is sorted by a key that several URLs may share, and then by time.
    let mut key = String::new();
    let mut latest = Vec::<IndexEntry>::new();
    for line in index_lines(index).map_err(io::Error::other)? {
        let line = line.map_err(io::Error::other)?;
        let Some(entry) = parse_line(&line).filter(|entry| entry.capture.method == "GET") else {
            continue;
        };
        let own_key = line.split(' ').next().unwrap_or_default();
        if own_key != key {
            (key, latest) = (own_key.into(), Vec::new());
        }
        let earlier = latest
            .extract_if(.., |other| other.capture.uri == entry.capture.uri)
            .last();
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.has_status || earlier.capture.is_revisit())
            && let Some(date) = alias_time(&earlier.capture, &entry.capture, &pages)
            && let Some(warc) = locate(&earlier.file)
        {
            let record = read_at(warc, earlier.offset, &store).map_err(io::Error::other)?;
            let alias = alias_of(&record, &earlier.capture, date);
            lines.extend(index_line(
                &alias,
                None,
                ALIASES_NAME,
                writer.write(&alias, &store)?,
                &store,
            )?);
        }
        latest.push(entry);
    }
    writer.finish().map(|()| lines)
}
