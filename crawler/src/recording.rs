//! The records of a run, and which of them answers a request.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Blob, Capture, MediaKind, Record, Store, request_of};
use leanwarc_determinism::{Closeness, Fit, Kind, Matcher, Request};
use parking_lot::RwLock;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::Page;

/// A record's place in a [`Recording`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RecordId(pub usize);

/// A request to find an answer for.
pub(crate) struct Wanted<'a> {
    pub request: Request<'a>,
    pub body: Blob,
    pub page: &'a Page,
    /// The redirects that led here. A server may redirect to the same URL to set a cookie.
    pub passed: &'a [RecordId],
    pub loosest: Closeness,
    /// Whether the answer may come from a private address.
    pub is_trusted: bool,
}

struct Entry {
    id: RecordId,
    body: Blob,
}

#[derive(Default)]
struct Shelf {
    records: Vec<Arc<Record>>,
    matcher: Matcher<Entry>,
    /// The scripts and the data of each URL without its query, with their methods.
    by_path: HashMap<String, Vec<(String, RecordId)>>,
    /// The `Cookie` header that each document was asked for with.
    cookies: HashMap<RecordId, String>,
    /// The `Referer` and the URL of each script.
    script_referrers: Vec<(String, String)>,
    /// The page that each response was fetched for, in a live crawl.
    owners: HashMap<RecordId, Url>,
}

/// Records in the order in which they were read or fetched.
#[derive(Default)]
pub struct Recording(RwLock<Shelf>);

impl Recording {
    /// A recording of `records`, whose bodies are in `store`. Revisits among them answer nothing, so
    /// resolve them first.
    pub fn new(records: Vec<Record>, store: &Store) -> io::Result<Self> {
        let recording = Self::default();
        recording.add(records, None, store)?;
        Ok(recording)
    }

    /// Adds records that belong together, and gives the ID of the first.
    pub(crate) fn add(&self, records: Vec<Record>, owner: Option<&Url>, store: &Store) -> io::Result<RecordId> {
        let mut captures = Vec::new();
        for (at, (record, request)) in records.iter().zip(request_of(&records)).enumerate() {
            let request = request.map(|index| &records[index]);
            let body = request.map_or(Blob::of(b""), |request| request.payload);
            let cookies = request.and_then(|request| request.header("cookie"));
            captures
                .extend(Capture::of(record, request, store)?.zip(record.url()).map(|found| (at, body, cookies, found)));
        }
        let mut shelf = self.0.write();
        let first = shelf.records.len();
        for (at, body, cookies, (capture, url)) in captures {
            let request = Request {
                url: &url,
                method: &capture.method,
                posted: &capture.posted,
                referrer: capture.referrer.as_deref(),
                kind: Kind::of(&capture.content_type),
                time: capture.date.as_millisecond(),
            };
            if let Some(cookies) = cookies.filter(|_| request.kind == Kind::Document) {
                shelf.cookies.insert(RecordId(first + at), cookies.into());
            }
            if let Some(referrer) =
                request.referrer.filter(|_| MediaKind::of(&capture.content_type) == MediaKind::Script)
            {
                shelf.script_referrers.push((referrer.into(), capture.uri.clone()));
            }
            if !matches!(request.kind, Kind::Image | Kind::Style) {
                shelf
                    .by_path
                    .entry(path_of(&url).into())
                    .or_default()
                    .push((capture.method.clone(), RecordId(first + at)));
            }
            shelf.matcher.insert(&request, &capture.digest, Entry { id: RecordId(first + at), body });
        }
        shelf.owners.extend(owner.map(|page| (RecordId(first), page.clone())));
        shelf.records.extend(records.into_iter().map(Arc::new));
        Ok(RecordId(first))
    }

    /// One record.
    pub fn get(&self, id: RecordId) -> Arc<Record> {
        Arc::clone(&self.0.read().records[id.0])
    }

    /// All records so far. A [`RecordId`] is an index into them.
    pub fn records(&self) -> Vec<Record> {
        self.0.read().records.iter().map(|record| Record::clone(record)).collect()
    }

    /// The response that a `GET` of `url` has on `page`, up to [`Closeness::Canonical`].
    pub fn lookup(&self, url: &Url, page: &Page) -> Option<RecordId> {
        let time = page.date.as_millisecond();
        let request = Request { url, method: "GET", posted: "", referrer: None, kind: Kind::Other, time };
        self.best(&Wanted {
            request,
            body: Blob::of(b""),
            page,
            passed: &[],
            loosest: Closeness::Canonical,
            is_trusted: true,
        })
    }

    /// Every response that a `GET` of `url` may have, on any page.
    pub fn lookup_all(&self, url: &Url) -> Vec<RecordId> {
        self.0.read().matcher.all(url).into_iter().map(|(_, entry)| entry.id).collect()
    }

    pub(crate) fn lookup_exact(&self, url: &Url) -> Vec<RecordId> {
        let shelf = self.0.read();
        let exact = shelf.matcher.all(url).into_iter().filter(|(closeness, _)| *closeness == Closeness::Exact);
        exact.map(|(_, entry)| entry.id).collect()
    }

    /// The `Referer` and the URL of each script that was asked for with one.
    pub fn script_referrers(&self) -> Vec<(String, String)> {
        self.0.read().script_referrers.clone()
    }

    /// How many records there are.
    pub fn count(&self) -> usize {
        self.0.read().records.len()
    }

    /// The page that a response was fetched for, in a live crawl.
    pub fn owner(&self, id: RecordId) -> Option<Url> {
        self.0.read().owners.get(&id).cloned()
    }

    /// Whether a response was fetched for another page. The cookies that it sets are that page's.
    pub(crate) fn is_foreign(&self, id: RecordId, page: &Url) -> bool {
        self.0.read().owners.get(&id).is_some_and(|owner| owner != page)
    }

    pub(crate) fn best(&self, wanted: &Wanted) -> Option<RecordId> {
        self.closest(wanted).map(|(_, id)| id)
    }

    pub(crate) fn closest(&self, wanted: &Wanted) -> Option<(Closeness, RecordId)> {
        let (shelf, asked) = (self.0.read(), wanted.request.url);
        let fit = |entry: &Entry| {
            let record = &shelf.records[entry.id.0];
            // Under another scheme, the redirect from `http` to `https` would lead back to itself.
            let loops = redirect_of(record, asked).as_ref() == Some(asked) && record.url().as_ref() != Some(asked);
            if loops || wanted.passed.contains(&entry.id) {
                None
            } else if matches!(record.status(), Some(206 | 304)) || record.warc.get("WARC-Truncated").is_some() {
                Some(Fit::Poor)
            } else {
                Some(if shelf.owners.get(&entry.id) == Some(&wanted.page.url) { Fit::Own } else { Fit::Plain })
            }
        };
        shelf.matcher.best(&wanted.request, wanted.loosest, fit).map(|(closeness, entry)| (closeness, entry.id))
    }

    pub(crate) fn cookies(&self, document: RecordId) -> Option<String> {
        self.0.read().cookies.get(&document).cloned()
    }

    /// What a replay tool that never refuses would answer: the same path, with the most parameters in common.
    pub(crate) fn guess(&self, url: &Url, method: Option<&str>, page: &Page) -> Option<RecordId> {
        let shelf = self.0.read();
        let rank = |id: &&RecordId| {
            let record = &shelf.records[id.0];
            let shared = record
                .url()
                .map(|other| other.query_pairs().filter(|pair| url.query_pairs().any(|own| own == *pair)).count());
            (std::cmp::Reverse(shared), record.date().unwrap_or_default().duration_since(page.date).abs())
        };
        let same = shelf.by_path.get(path_of(url))?.iter().filter(|(own, _)| method.is_none_or(|method| method == own));
        same.map(|(_, id)| id).min_by_key(rank).copied()
    }

    /// The answer that the page has had to this very request.
    pub(crate) fn own(&self, wanted: &Wanted) -> Option<RecordId> {
        let shelf = self.0.read();
        let fit = |entry: &Entry| {
            let is_same = entry.body == wanted.body && !wanted.passed.contains(&entry.id);
            (is_same && shelf.owners.get(&entry.id) == Some(&wanted.page.url)).then_some(Fit::Own)
        };
        shelf.matcher.best(&wanted.request, Closeness::Exact, fit).map(|(_, entry)| entry.id)
    }
}

fn path_of(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPath]
}

/// Where a response redirects a request for `url`.
pub(crate) fn redirect_of(record: &Record, url: &Url) -> Option<Url> {
    url.join(record.header("location").filter(|_| matches!(record.status(), Some(301..=303 | 307 | 308)))?).ok()
}
