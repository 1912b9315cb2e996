//! Finds the captures of a recording by their URLs.
//!
//! The index is in the store's database. The [`Matcher`] that chooses among captures works in
//! memory, so each lookup makes one of only the few captures whose URLs are like the one that is
//! asked for.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Blob, Capture, Lists, Record, Store, Table, fingerprint};
use leanwarc_determinism::{
    Kind, MAX_CANDIDATES, Matcher, Request, canonical, file_form, near_form,
};
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::origin::request::{RecordId, redirect_of};

/// A URL with at least this many captures keeps its matcher in memory. An uncached script has one
/// for each page.
const MIN_CACHED_CAPTURES: usize = 32;
/// The matchers in memory are dropped when they hold more captures than this.
const MAX_CACHED_CAPTURES: usize = 100_000;

/// What choosing among captures needs to know of one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub id: RecordId,
    pub status: u16,
    /// The fingerprint of its request's body.
    pub request_body: u64,
    /// The fingerprint of the page that a live crawl fetched it for.
    pub owner: Option<u64>,
    pub is_redirect: bool,
    pub is_partial: bool,
    pub is_hollow: bool,
}

#[derive(Serialize, Deserialize)]
struct Row {
    /// The URL with the method and the body of its request, as [`Request::key`] gives it.
    key: String,
    referrer: Option<String>,
    content_type: String,
    time: i64,
    digest: u64,
    candidate: Candidate,
}

impl Row {
    fn add_to(self, matcher: &mut Matcher<Candidate>) -> io::Result<()> {
        let request = Request {
            url: &Url::parse(&self.key).map_err(io::Error::other)?,
            method: "GET",
            posted: "",
            referrer: self.referrer.as_deref(),
            kind: Kind::of(&self.content_type),
            time: self.time,
        };
        matcher.insert(&request, self.digest, self.candidate);
        Ok(())
    }
}

fn matcher_of(rows: Vec<Row>) -> io::Result<Matcher<Candidate>> {
    let mut matcher = Matcher::default();
    for row in rows {
        row.add_to(&mut matcher)?;
    }
    Ok(matcher)
}

fn canonical_key(url: &Url) -> u64 {
    fingerprint(canonical(url))
}

fn path_key(url: &Url) -> u64 {
    fingerprint(&url[Position::BeforeHost..Position::AfterPath])
}

pub(crate) struct CaptureIndex {
    by_canonical_url: Lists<u64, Row>,
    by_near_url: Lists<u64, Row>,
    /// The scripts and the data of each URL without its query, with their methods.
    by_path: Lists<u64, (String, RecordId)>,
    /// The answers to other methods than `GET`, by their very URLs.
    sent: Lists<u64, RecordId>,
    /// The captures whose bodies we lack, though a replay tool with more archives may have them.
    unresolved: Lists<u64, RecordId>,
    /// The URL of a record that was rebuilt from a file, by its [`file_form`].
    rebuilt: Table<Vec<u8>, Url>,
    cached: HashMap<u64, Arc<Matcher<Candidate>>>,
    cached_captures: usize,
}

impl CaptureIndex {
    pub fn new(store: &Store) -> Self {
        Self {
            by_canonical_url: store.lists(),
            by_near_url: store.lists(),
            by_path: store.lists(),
            sent: store.lists(),
            unresolved: store.lists(),
            rebuilt: store.table(),
            cached: HashMap::new(),
            cached_captures: 0,
        }
    }

    /// Makes a record answer requests, if it is a capture. `owner` is the page that a live crawl
    /// fetched it for.
    pub fn add(
        &mut self,
        id: RecordId,
        record: &Record,
        asked: Option<&Record>,
        owner: Option<&Url>,
        store: &Store,
    ) -> io::Result<()> {
        let Some(url) = record.url() else {
            return Ok(());
        };
        if record.is_unresolved() {
            self.unresolved.push(&canonical_key(&url), &id)?;
        }
        let Some(capture) = Capture::of(record, asked, store)? else {
            return Ok(());
        };
        if record.is_rebuilt() {
            self.rebuilt
                .get_or_insert_with(&file_form(&url), || Ok(url.clone()))?;
        }
        let kind = Kind::of(&capture.content_type);
        if !matches!(kind, Kind::Image | Kind::Style) {
            self.by_path
                .push(&path_key(&url), &(capture.method.clone(), id))?;
        }
        if capture.method != "GET" {
            self.sent.push(&fingerprint(&url), &id)?;
        }
        let time = capture.date.as_millisecond();
        let request = Request {
            url: &url,
            method: &capture.method,
            posted: &capture.posted,
            referrer: None,
            kind,
            time,
        };
        let key = request.key();
        let candidate = Candidate {
            id,
            status: capture.status,
            request_body: fingerprint(asked.map_or_else(Blob::default, |asked| asked.payload)),
            owner: owner.map(fingerprint),
            is_redirect: redirect_of(record, &url).is_some(),
            is_hollow: owner.is_none() && capture.is_hollow(),
            is_partial: capture.status == 206 || record.is_truncated(),
        };
        let row = Row {
            key: key.to_string(),
            referrer: capture.referrer.clone(),
            content_type: capture.content_type.clone(),
            time,
            digest: fingerprint(&capture.digest),
            candidate,
        };
        let canonical = canonical_key(&key);
        self.by_canonical_url.push(&canonical, &row)?;
        self.by_near_url.push(&fingerprint(near_form(&key)), &row)?;
        if let Some(matcher) = self.cached.get_mut(&canonical) {
            row.add_to(Arc::make_mut(matcher))?;
            self.cached_captures += 1;
        }
        Ok(())
    }

    /// A matcher of all captures that are the same as `key` up to
    /// [`Closeness::Canonical`](leanwarc_determinism::Closeness).
    pub fn same_as(&mut self, key: &Url) -> io::Result<Arc<Matcher<Candidate>>> {
        let key = canonical_key(key);
        if let Some(matcher) = self.cached.get(&key) {
            return Ok(Arc::clone(matcher));
        }
        let rows = self.by_canonical_url.all(&key)?;
        let count = rows.len();
        let matcher = Arc::new(matcher_of(rows)?);
        if count >= MIN_CACHED_CAPTURES {
            if self.cached_captures > MAX_CACHED_CAPTURES {
                self.cached.clear();
                self.cached_captures = 0;
            }
            self.cached.insert(key, Arc::clone(&matcher));
            self.cached_captures += count;
        }
        Ok(matcher)
    }

    /// For a URL that has no capture, that of the mirrored file which answers it in spite of its
    /// query.
    pub fn file_for(&mut self, url: &Url) -> io::Result<Option<Url>> {
        match self.rebuilt.get(&file_form(url))? {
            Some(file) if self.same_as(url)?.all(url).is_empty() => Ok(Some(file)),
            _ => Ok(None),
        }
    }

    /// A matcher of the captures that may stand in for `key`, as many as a matcher weighs.
    pub fn near(&self, key: &Url) -> io::Result<Matcher<Candidate>> {
        matcher_of(
            self.by_near_url
                .last(&fingerprint(near_form(key)), MAX_CANDIDATES as u32)?,
        )
    }

    /// The scripts and the data at the path of `url`, with any query, each with its method.
    pub fn at_path_of(&self, url: &Url) -> io::Result<Vec<(String, RecordId)>> {
        self.by_path.all(&path_key(url))
    }

    pub fn sent_to(&self, url: &Url) -> io::Result<Vec<RecordId>> {
        self.sent.all(&fingerprint(url))
    }

    pub fn unresolved(&self, url: &Url) -> io::Result<Vec<RecordId>> {
        self.unresolved.all(&canonical_key(url))
    }
}
