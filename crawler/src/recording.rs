//! The records of a run, and which of them answers a request.

use std::sync::Arc;

use leanwarc_archive::{Blob, Record, request_of};
use leanwarc_determinism::{Closeness, UrlIndex};
use parking_lot::RwLock;
use url::Url;

use crate::Page;

/// A record's place in a [`Recording`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(pub usize);

/// A request to find an answer for.
pub(crate) struct Wanted<'a> {
    pub url: &'a Url,
    pub method: &'a str,
    pub body: Blob,
    pub page: &'a Page,
    /// The redirects that led here. A server may redirect to the same URL to set a cookie.
    pub passed: &'a [RecordId],
}

struct Entry {
    id: RecordId,
    method: String,
    body: Blob,
    /// The page that it was fetched for, in a live crawl.
    owner: Option<Page>,
}

#[derive(Default)]
struct Shelf {
    records: Vec<Arc<Record>>,
    index: UrlIndex<Entry>,
}

/// Records in the order in which they were read or fetched.
#[derive(Default)]
pub struct Recording(RwLock<Shelf>);

impl Recording {
    /// A recording of `records`. Revisits among them answer nothing, so resolve them first.
    pub fn new(records: Vec<Record>) -> Self {
        let recording = Self::default();
        recording.add(records, None);
        recording
    }

    /// Adds records that belong together, and gives the ID of the first.
    pub(crate) fn add(&self, records: Vec<Record>, owner: Option<&Page>) -> RecordId {
        let mut shelf = self.0.write();
        let first = shelf.records.len();
        for (at, (record, request)) in records.iter().zip(request_of(&records)).enumerate() {
            let is_answer = (record.is("response") && record.http.is_some()) || record.is("resource");
            let Some(url) = record.uri().filter(|_| is_answer).and_then(|uri| uri.parse().ok()) else { continue };
            let request = request.map(|index| &records[index]);
            let method = request.and_then(|request| request.http.as_ref()).map_or("GET", |http| http.method());
            let body = request.filter(|_| method != "GET").map_or(Blob::of(b""), |request| request.payload);
            shelf
                .index
                .insert(&url, Entry { id: RecordId(first + at), method: method.into(), body, owner: owner.cloned() });
        }
        shelf.records.extend(records.into_iter().map(Arc::new));
        RecordId(first)
    }

    /// One record.
    pub fn get(&self, id: RecordId) -> Arc<Record> {
        Arc::clone(&self.0.read().records[id.0])
    }

    /// All records so far. A [`RecordId`] is an index into them.
    pub fn records(&self) -> Vec<Record> {
        self.0.read().records.iter().map(|record| Record::clone(record)).collect()
    }

    /// The response that a `GET` of `url` has on `page`.
    pub fn lookup(&self, url: &Url, page: &Page) -> Option<RecordId> {
        self.best(&Wanted { url, method: "GET", body: Blob::of(b""), page, passed: &[] })
    }

    /// Every response that a `GET` of `url` may have, on any page.
    pub fn lookup_all(&self, url: &Url) -> Vec<RecordId> {
        self.0.read().index.find(url).filter(|(_, entry)| entry.method == "GET").map(|(_, entry)| entry.id).collect()
    }

    /// The best answer: the closest URL, the same request body, a whole body, the nearest time.
    pub(crate) fn best(&self, wanted: &Wanted) -> Option<RecordId> {
        let shelf = self.0.read();
        let ranked = shelf.index.find(wanted.url).filter_map(|(closeness, entry)| {
            let record = &shelf.records[entry.id.0];
            let fits = entry.method == wanted.method || (wanted.method == "HEAD" && entry.method == "GET");
            // Under another scheme, the redirect from `http` to `https` would lead back to itself.
            let loops = closeness != Closeness::Exact && redirect_of(record, wanted.url).as_ref() == Some(wanted.url);
            let is_partial = matches!(record.status(), Some(206 | 304)) || record.warc.get("WARC-Truncated").is_some();
            let distance = record.date().unwrap_or_default().duration_since(wanted.page.date).abs();
            let is_foreign = entry.owner.as_ref() != Some(wanted.page);
            let rank = (is_partial, closeness, entry.body != wanted.body, is_foreign, distance);
            (fits && !loops && !wanted.passed.contains(&entry.id)).then_some((rank, entry.id))
        });
        ranked.min().map(|(_, id)| id)
    }

    /// An answer that makes a live request needless: one that this page has had, or one that
    /// another page has had and that a browser would have cached.
    pub(crate) fn reusable(&self, wanted: &Wanted) -> Option<RecordId> {
        let shelf = self.0.read();
        let same = shelf.index.find(wanted.url).filter(|(closeness, entry)| {
            *closeness == Closeness::Exact
                && (entry.method.as_str(), entry.body) == (wanted.method, wanted.body)
                && !wanted.passed.contains(&entry.id)
        });
        let ranked = same.map(|(_, entry)| (entry.owner.as_ref() != Some(wanted.page), entry.id));
        let fits = |&(is_foreign, id): &(bool, RecordId)| {
            !is_foreign || (wanted.method == "GET" && is_shared(&shelf.records[id.0]))
        };
        ranked.filter(fits).min().map(|(_, id)| id)
    }
}

/// Where a response redirects a request for `url`.
pub(crate) fn redirect_of(record: &Record, url: &Url) -> Option<Url> {
    url.join(record.header("location").filter(|_| matches!(record.status(), Some(301..=303 | 307 | 308)))?).ok()
}

fn is_shared(record: &Record) -> bool {
    let says = |header: &str, words: &[&str]| {
        let value = record.header(header).unwrap_or_default().to_ascii_lowercase();
        value.split(',').any(|word| words.contains(&word.trim()))
    };
    record.status() == Some(200)
        && record.warc.get("WARC-Truncated").is_none()
        && record.header("set-cookie").is_none()
        && !says("cache-control", &["no-store", "no-cache", "private", "max-age=0"])
        && !says("vary", &["*", "cookie", "referer", "origin"])
}
