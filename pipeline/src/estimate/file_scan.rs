//! Weighs the records of one input, and finds its pages, without a browser.

use std::collections::HashSet;
use std::io::{self, Read};

use jiff::Timestamp;
use leanwarc_archive::{
    Blob, Compression, Contents, Record, Store, body_kept_as_sent, fingerprint, gzip_len,
    join_segments,
};
use leanwarc_crawler::{Origin, Page, RecordId, Recording};
use leanwarc_eval::ResourceType;
use leanwarc_filters::{Filters, Query, Verdict};
use url::Url;

use crate::pages::table::{PageTable, Timeline};
use crate::read::pages::find_pages;
use crate::report::resource_type::type_of;

/// A longer body that is no script is weighed by so many bytes from its middle.
const SAMPLE_LEN: u64 = 16 << 10;
/// About what the heads of a record from a WARC take in a remainder.
const HEADS_IN_REMAINDER: u64 = 60;

/// What a record would take in an archive.
pub(crate) struct Weight {
    pub kind: ResourceType,
    pub body: Blob,
    /// Compressed, with its heads; and the same for its body alone, which a repeat does not take.
    pub bytes: u64,
    pub body_bytes: u64,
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
    /// What a remainder needs for it even if nothing is cut or dropped.
    pub fixed_remainder: u64,
}

pub(crate) fn host_day(url: &Url, date: Timestamp) -> u64 {
    fingerprint((url.host_str(), date.as_second() / 86_400))
}

fn body_bytes(record: &Record, store: &Store) -> io::Result<u64> {
    let body = record.payload;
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
        let request = self.origin.recording.request(id)?;
        let frame = request.and_then(|request| Url::parse(request.header("referer")?).ok());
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
        if record.as_read.is_some() {
            scan.fixed_remainder += HEADS_IN_REMAINDER;
            scan.fixed_remainder += body_kept_as_sent(&record).map_or(0, |body| body.len);
        }
        let is_listed = match &judge {
            Some(judge) if record.is_script() => judge.is_listed(RecordId(at), &record)?,
            _ => false,
        };
        let (kind, body) = (type_of(&record), record.payload);
        let body_bytes = body_bytes(&record, store)?;
        let heads = Record {
            payload: Blob::default(),
            ..record
        };
        scan.weights.push(Weight {
            kind,
            body,
            bytes: Compression::default().len_of(&heads, store)? + body_bytes,
            body_bytes,
            is_listed,
        });
    }
    Ok(scan)
}
