//! Weighs the records of one input, and finds its pages, without a browser.

use std::collections::HashSet;
use std::io::{self, Read};

use jiff::Timestamp;
use leanwarc_archive::{
    Blob, Compression, Contents, Record, Store, fingerprint, gzip_len, join_segments,
};
use leanwarc_crawler::{Origin, Page, RecordId, Recording};
use leanwarc_eval::ResourceType;
use leanwarc_filters::{Filters, Query, Verdict};
use url::Url;

use crate::pages::table::{PageTable, Timeline};
use crate::read::pages::find_pages;
use crate::report::resource_type::type_of;
use crate::write::external::{content_of, name_of};

/// A longer body that is no script is weighed by so many bytes from its middle.
const SAMPLE_LEN: u64 = 16 << 10;
/// About what a revisit takes beyond the heads of its response.
const REVISIT_FIELDS: u64 = 170;

/// What a record would take in an archive.
pub(crate) struct Weight {
    pub kind: ResourceType,
    pub body: Blob,
    /// Compressed, with its heads; and what it would take less as a revisit.
    pub bytes: u64,
    pub saved_as_revisit: u64,
    /// The fingerprints by which it finds an earlier record that it can be a revisit of, and by which
    /// later ones find it.
    pub sought: Option<u64>,
    pub known_as: Option<u64>,
    /// Whether it is a script that a filter matches.
    pub is_listed: bool,
}

/// What one input holds.
#[derive(Default)]
pub(crate) struct FileScan {
    pub weights: Vec<Weight>,
    pub pages: Vec<Page>,
    /// Each host that it has a capture of, with the day, as [`host_day`] gives them.
    pub host_days: HashSet<u64>,
}

pub(crate) fn host_day(url: &Url, date: Timestamp) -> u64 {
    fingerprint((url.host_str(), date.as_second() / 86_400))
}

fn body_bytes(record: &Record, store: &Store) -> io::Result<u64> {
    let body = record.stored_body();
    if body.len == 0 {
        return Ok(0);
    }
    if body.len <= SAMPLE_LEN || record.is_script() {
        return gzip_len(body, store);
    }
    let mut source = store.reader(body)?;
    io::Seek::seek_relative(&mut source, ((body.len - SAMPLE_LEN) / 2) as i64)?;
    let mut sample = Vec::new();
    source.take(SAMPLE_LEN).read_to_end(&mut sample)?;
    Ok(gzip_len(store.put(&sample)?, store)? * body.len / SAMPLE_LEN)
}

/// Judges the scripts of an input as if the page nearest in time had asked for them.
struct Judge<'a> {
    filters: &'a Filters,
    origin: &'a Origin,
    pages: &'a PageTable,
    timeline: Timeline,
}

impl Judge<'_> {
    fn is_listed(&self, id: RecordId, script: &Record) -> io::Result<bool> {
        let nearest = self.timeline.nearest(script.date().unwrap_or_default());
        let Some((nearest, url)) = nearest.zip(script.url()) else {
            return Ok(false);
        };
        let query = Query {
            url: &url,
            page: self.pages.rows()[nearest].url(),
            kind: "script",
        };
        let frame = self.origin.recording.referrer(id)?;
        let frame = frame.as_ref().unwrap_or(query.page);
        let is_block = |verdict| matches!(verdict, Verdict::Block(_));
        let text = self.origin.store.get(script.payload)?;
        Ok(is_block(self.filters.check(&query, frame))
            || is_block(self.filters.check_content(&query, frame, &text)))
    }
}

pub(crate) fn scan_file(mut contents: Contents, filters: Option<&Filters>) -> io::Result<FileScan> {
    let store = &contents.records.store().clone();
    join_segments(&mut contents.records)?;
    contents.records.resolve_revisits(None)?;
    let origin = &Origin::archive(Recording::new(&contents.records)?, store.clone());
    let mut found = find_pages(origin, &contents.pages, &[])?;
    // Beside listed pages, other documents are mostly their frames.
    if found.to_visit.iter().any(|facts| !facts.is_guess) {
        found.to_visit.retain(|facts| !facts.is_guess);
    }
    let pages = &found.into_table(store);
    let judge = filters.map(|filters| Judge {
        filters,
        origin,
        pages,
        timeline: Timeline::of(pages.rows().iter().enumerate()),
    });
    let mut scan = FileScan {
        pages: pages
            .rows()
            .iter()
            .map(|row| row.facts.page.clone())
            .collect(),
        ..FileScan::default()
    };
    for found in contents.records.scan() {
        let (at, record) = found?;
        let capture = record.url().zip(record.date());
        scan.host_days
            .extend(capture.map(|(url, date)| host_day(&url, date)));

        let is_listed = match &judge {
            Some(judge) if record.is_script() => judge.is_listed(RecordId(at), &record)?,
            _ => false,
        };
        let (kind, body) = (type_of(&record), record.payload);
        let content = content_of(&record, origin.recording.request(RecordId(at))?.as_ref());
        let sought = content.map(|content| fingerprint((content, name_of(&record))));
        let known_as = content.map(|content| fingerprint((content, None::<u64>)));
        let record = record.as_revisit(|_| true)?.unwrap_or(record);
        let member = record.member_len();
        let heads = Record {
            payload: Blob::default(),
            as_read: None,
            ..record.clone()
        };
        let heads = || Compression::default().len_of(&heads, store);
        let (bytes, of_heads) = match member {
            Some(len) if record.stored_body().len == 0 => (len, len),
            Some(len) => (len, heads()?),
            None => heads().and_then(|heads| Ok((heads + body_bytes(&record, store)?, heads)))?,
        };
        let saved_as_revisit = bytes.saturating_sub(of_heads + REVISIT_FIELDS);
        scan.weights.push(Weight {
            kind,
            body,
            bytes,
            saved_as_revisit,
            sought,
            known_as,
            is_listed,
        });
    }
    Ok(scan)
}
