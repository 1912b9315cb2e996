//! The records of a run, and which of them answers a request.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Blob, Capture, MediaKind, Pieces, Record, Records, Shelved, fingerprint, request_of};
use leanwarc_determinism::{Closeness, Fit, Kind, Matcher, Request, UrlIndex, is_same_variant};
use parking_lot::RwLock;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::Page;

/// A beacon may have been recorded with any number of queries. So many of them are weighed.
const MAX_GUESSES: usize = 500;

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
    /// Whether a [hollow](Capture::is_hollow) response is as good as any.
    pub takes_hollow: bool,
    /// Its headers, if it is for code or data: a server may then have several answers for its URL.
    pub headers: Option<&'a [(String, String)]>,
    /// The answers that this visit has had for its URL.
    pub had: &'a [RecordId],
}

impl<'a> Wanted<'a> {
    /// A `GET` of `url` with no body, up to [`Closeness::Canonical`].
    pub fn plain(url: &'a Url, page: &'a Page) -> Self {
        let time = page.date.as_millisecond();
        Self {
            request: Request { url, method: "GET", posted: "", referrer: None, kind: Kind::Other, time },
            body: Blob::of(b""),
            page,
            passed: &[],
            loosest: Closeness::Canonical,
            is_trusted: true,
            takes_hollow: false,
            headers: None,
            had: &[],
        }
    }

    /// Whether `response`, which answered `request`, is the form of its URL that is wanted.
    pub fn is_variant(&self, response: &Record, request: &Record) -> bool {
        let Some((headers, http)) = self.headers.zip(response.http.as_ref()) else { return true };
        let now =
            |name: &str| headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| &**value);
        is_same_variant(&http.words("vary"), |name| request.header(name), now)
    }
}

struct Entry {
    id: RecordId,
    request: Option<RecordId>,
    /// The fingerprints of its request's body, and of the page that it was fetched for.
    body: u64,
    owner: Option<u64>,
    is_redirect: bool,
    is_partial: bool,
    is_hollow: bool,
}

struct Shelf {
    records: Records,
    matcher: Matcher<Entry>,
    /// The captures whose bodies we lack, though a replay tool with more archives may have them.
    unresolved: UrlIndex<RecordId>,
    /// The scripts and the data of each URL without its query, with their methods. Both are fingerprints.
    by_path: HashMap<u64, Vec<(u64, RecordId)>>,
    /// The `Cookie` header that each document was asked for with.
    cookies: HashMap<RecordId, Shelved<String>>,
    /// The `Referer` and the URL of each script.
    script_referrers: Vec<Shelved<(String, String)>>,
    /// The page that each response was fetched for, in a live crawl.
    owners: HashMap<RecordId, Arc<Url>>,
    pages: HashSet<Arc<Url>>,
}

impl Shelf {
    /// Makes a response answer requests.
    fn enter(
        &mut self,
        id: RecordId,
        record: &Record,
        asked: Option<(RecordId, &Record)>,
        owner: Option<&Url>,
    ) -> io::Result<()> {
        let (store, (request_id, asked)) = (self.records.store(), asked.unzip());
        if let Some(url) = record.url().filter(|_| record.is_unresolved()) {
            self.unresolved.insert(&url, id);
        }
        let Some((capture, url)) = Capture::of(record, asked, store)?.zip(record.url()) else { return Ok(()) };
        let request = Request {
            url: &url,
            method: &capture.method,
            posted: &capture.posted,
            referrer: capture.referrer.as_deref(),
            kind: Kind::of(&capture.content_type),
            time: capture.date.as_millisecond(),
        };
        if let Some(cookies) = asked.and_then(|asked| asked.header("cookie")).filter(|_| request.kind == Kind::Document)
        {
            self.cookies.insert(id, store.shelve(&cookies.into()));
        }
        if let Some(referrer) = request.referrer.filter(|_| record.media_kind() == MediaKind::Script) {
            self.script_referrers.push(store.shelve(&(referrer.into(), capture.uri.clone())));
        }
        if !matches!(request.kind, Kind::Image | Kind::Style) {
            self.by_path.entry(path_of(&url)).or_default().push((fingerprint(request.method), id));
        }
        let entry = Entry {
            id,
            request: request_id,
            body: fingerprint(asked.map(|asked| asked.payload).unwrap_or_default()),
            owner: owner.map(fingerprint),
            is_redirect: redirect_of(record, &url).is_some(),
            is_hollow: owner.is_none() && capture.is_hollow(),
            is_partial: matches!(record.status(), Some(206 | 304)) || record.is_truncated(),
        };
        self.matcher.insert(&request, &capture.digest, entry);
        Ok(())
    }

    fn is_variant(&self, entry: &Entry, wanted: &Wanted) -> bool {
        let request = entry.request.filter(|_| wanted.headers.is_some());
        request.is_none_or(|request| wanted.is_variant(&self.records.get(entry.id.0), &self.records.get(request.0)))
    }

    fn choose(
        &self,
        wanted: &Wanted,
        loosest: Closeness,
        fit: impl Fn(&Entry) -> Option<Fit>,
    ) -> Option<(Closeness, &Entry)> {
        if wanted.headers.is_none() && wanted.had.is_empty() {
            return self.matcher.best(&wanted.request, loosest, fit);
        }
        let (variant, has_had) =
            (|entry: &Entry| self.is_variant(entry, wanted), |entry: &Entry| wanted.had.contains(&entry.id));
        self.matcher.best_in_turn(&wanted.request, loosest, fit, variant, has_had)
    }
}

/// Records in the order in which they were read or fetched.
pub struct Recording(RwLock<Shelf>);

impl Recording {
    /// A recording of `records`. Revisits among them answer nothing, so resolve them first.
    pub fn new(records: &Records) -> io::Result<Self> {
        let (matcher, unresolved, by_path, cookies, script_referrers, owners, pages) = Default::default();
        let mut shelf =
            Shelf { records: records.clone(), matcher, unresolved, by_path, cookies, script_referrers, owners, pages };
        for (at, (record, request)) in records.iter().zip(request_of(records.iter())).enumerate() {
            let asked = request.map(|at| records.get(at));
            shelf.enter(RecordId(at), &record, request.map(RecordId).zip(asked.as_ref()), None)?;
        }
        Ok(Self(RwLock::new(shelf)))
    }

    /// Adds a response and its request, which were fetched for the page `owner`.
    pub(crate) fn add(&self, [response, request]: &[Record; 2], owner: &Url) -> io::Result<RecordId> {
        let mut shelf = self.0.write();
        let id = RecordId(shelf.records.len());
        shelf.enter(id, response, Some((RecordId(id.0 + 1), request)), Some(owner))?;
        let page = shelf.pages.get(owner).cloned().unwrap_or_else(|| owner.clone().into());
        shelf.pages.insert(Arc::clone(&page));
        shelf.owners.insert(id, page);
        shelf.records.extend([response, request]);
        Ok(id)
    }

    /// One record.
    pub fn get(&self, id: RecordId) -> Record {
        self.0.read().records.get(id.0)
    }

    /// All records so far. A [`RecordId`] is an index into them.
    pub fn records(&self) -> Records {
        self.0.read().records.clone()
    }

    /// The response that a `GET` of `url` has on `page`, up to [`Closeness::Canonical`].
    pub fn lookup(&self, url: &Url, page: &Page) -> Option<RecordId> {
        self.best(&Wanted::plain(url, page))
    }

    /// The revisits and the lone segments of `url`, which answer nothing here.
    pub fn lookup_unresolved(&self, url: &Url) -> Vec<RecordId> {
        self.0.read().unresolved.find(url).map(|(_, id)| *id).collect()
    }

    /// Whether `page` got another document at this one's URL after it.
    pub(crate) fn has_successor(&self, document: RecordId, page: &Page) -> bool {
        let record = self.get(document);
        let is_other = |next: RecordId| next != document && self.get(next).payload != record.payload;
        let next = record.url().and_then(|url| self.best(&Wanted { had: &[document], ..Wanted::plain(&url, page) }));
        next.is_some_and(|next| next > document && is_other(next))
    }

    /// The pieces of the body of which `piece` holds one, if it does.
    pub(crate) fn pieces_around(&self, piece: &Record) -> Option<Pieces> {
        let url = piece.url().filter(|_| piece.status() == Some(206))?;
        Pieces::around(piece, self.lookup_exact(&url).into_iter().map(|id| self.get(id)))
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
        let shelf = self.0.read();
        shelf.script_referrers.iter().map(|pair| shelf.records.store().unshelve(*pair)).collect()
    }

    /// How many records there are.
    pub fn count(&self) -> usize {
        self.0.read().records.len()
    }

    /// The page that a response was fetched for, in a live crawl.
    pub fn owner(&self, id: RecordId) -> Option<Url> {
        self.0.read().owners.get(&id).map(|page| Url::clone(page))
    }

    /// Whether a response was fetched for another page. The cookies that it sets are that page's.
    pub(crate) fn is_foreign(&self, id: RecordId, page: &Url) -> bool {
        self.0.read().owners.get(&id).is_some_and(|owner| **owner != *page)
    }

    pub(crate) fn best(&self, wanted: &Wanted) -> Option<RecordId> {
        self.closest(wanted).map(|(_, id)| id)
    }

    pub(crate) fn closest(&self, wanted: &Wanted) -> Option<(Closeness, RecordId)> {
        let (shelf, asked, page) = (self.0.read(), wanted.request.url, fingerprint(&wanted.page.url));
        // Under another scheme, the redirect from `http` to `https` would lead back to itself.
        let loops = |record: Record| {
            redirect_of(&record, asked).as_ref() == Some(asked) && record.url().as_ref() != Some(asked)
        };
        let fit = |entry: &Entry| {
            if wanted.passed.contains(&entry.id) || (entry.is_redirect && loops(shelf.records.get(entry.id.0))) {
                None
            } else if entry.is_partial || (entry.is_hollow && !wanted.takes_hollow) {
                Some(Fit::Poor)
            } else {
                Some(if entry.owner == Some(page) { Fit::Own } else { Fit::Plain })
            }
        };
        shelf.choose(wanted, wanted.loosest, fit).map(|(closeness, entry)| (closeness, entry.id))
    }

    pub(crate) fn cookies(&self, document: RecordId) -> Option<String> {
        let shelf = self.0.read();
        shelf.cookies.get(&document).map(|cookies| shelf.records.store().unshelve(*cookies))
    }

    /// What a replay tool that never refuses would answer: the same path, with the most parameters in common.
    pub(crate) fn guess(&self, url: &Url, method: Option<&str>, page: &Page) -> Option<RecordId> {
        let shelf = self.0.read();
        let rank = |id: &&RecordId| {
            let record = shelf.records.get(id.0);
            let shared = record
                .url()
                .map(|other| other.query_pairs().filter(|pair| url.query_pairs().any(|own| own == *pair)).count());
            (std::cmp::Reverse(shared), record.date().unwrap_or_default().duration_since(page.date).abs())
        };
        let same = shelf
            .by_path
            .get(&path_of(url))?
            .iter()
            .filter(|(own, _)| method.is_none_or(|method| fingerprint(method) == *own));
        let same: Vec<_> = same.map(|(_, id)| id).collect();
        same.iter().copied().step_by(same.len().div_ceil(MAX_GUESSES).max(1)).min_by_key(rank).copied()
    }

    /// The answer that the page has had to this very request: the first that this visit has not had, or else the last.
    pub(crate) fn own(&self, wanted: &Wanted) -> Option<RecordId> {
        let (shelf, own) = (self.0.read(), (fingerprint(wanted.body), Some(fingerprint(&wanted.page.url))));
        let fit = |entry: &Entry| {
            ((entry.body, entry.owner) == own && !wanted.passed.contains(&entry.id)).then_some(Fit::Own)
        };
        let (_, entry) = shelf.choose(wanted, Closeness::Exact, fit)?;
        shelf.is_variant(entry, wanted).then_some(entry.id)
    }
}

fn path_of(url: &Url) -> u64 {
    fingerprint(&url[Position::BeforeHost..Position::AfterPath])
}

/// Where a response redirects a request for `url`.
pub(crate) fn redirect_of(record: &Record, url: &Url) -> Option<Url> {
    if matches!(record.status(), Some(301..=303 | 307 | 308)) { record.location(url) } else { None }
}
