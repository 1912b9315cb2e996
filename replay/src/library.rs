//! An open archive: which capture answers a request, and its record.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use leanwarc_archive::{Blob, Capture, Catalog, Error, ListedPage, Record, Store};
use leanwarc_determinism::{Closeness, Fit, Kind, Matcher, Request};
use parking_lot::Mutex;
use url::Url;

use crate::pages::list_pages;

const MAX_REDIRECTS: usize = 20;

/// An archive that is open for replay.
pub struct Library {
    pub(crate) name: String,
    pub(crate) pages: Vec<ListedPage>,
    pub(crate) captures: Vec<Capture>,
    /// The pictures that the archive's writer took, by the page's URL.
    pub(crate) pictures: HashMap<String, Vec<usize>>,
    catalog: Catalog,
    matcher: Matcher<usize>,
    read: Mutex<HashMap<usize, Arc<Record>>>,
}

/// A plain `GET`.
pub(crate) fn get(url: &Url, time: Timestamp) -> Request<'_> {
    Request { url, method: "GET", posted: "", referrer: None, kind: Kind::Other, time: time.as_millisecond() }
}

impl Library {
    /// Opens a run's folder, an archive file or a folder of those. Bodies that are read go to `store`.
    pub fn open(path: &Path, store: Store) -> Result<Self, Error> {
        let (mut catalog, captures) = Catalog::open(path, store)?;
        let (mut matcher, mut pictures) = (Matcher::default(), HashMap::<_, Vec<_>>::new());
        for (at, capture) in captures.iter().enumerate().filter(|(_, capture)| capture.content_type != "warc/revisit") {
            if let Some(page) = capture.uri.strip_prefix("urn:thumbnail:") {
                pictures.entry(page.into()).or_default().push(at);
            } else if let Some(url) = Url::parse(&capture.uri).ok().filter(|url| url.scheme().starts_with("http")) {
                let Capture { method, posted, referrer, content_type, date, digest, .. } = capture;
                let (referrer, kind) = (referrer.as_deref(), Kind::of(content_type));
                matcher.insert(&Request { method, posted, referrer, kind, ..get(&url, *date) }, digest, at);
            }
        }
        let pages = list_pages(path, std::mem::take(&mut catalog.pages), &captures, &catalog);
        let name = path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        Ok(Self { name, pages, captures, pictures, catalog, matcher, read: Mutex::default() })
    }

    /// Its pages.
    pub fn pages(&self) -> &[ListedPage] {
        &self.pages
    }

    /// Where it is cut or corrupt, as far as opening it has shown.
    pub fn damage(&self) -> &[Error] {
        &self.catalog.damage
    }

    /// Where bodies go when they are read.
    pub fn store(&self) -> &Store {
        &self.catalog.store
    }

    /// Gives a function that reads a body into the store, if the archive holds it.
    pub fn stager(&self) -> impl Fn(Blob) -> Result<(), Error> {
        let places: HashMap<_, _> =
            self.captures.iter().enumerate().map(|(at, capture)| (capture.digest.as_str(), at)).collect();
        move |body| places.get(body.digest.to_string().as_str()).map_or(Ok(()), |&at| self.record(at).map(drop))
    }

    pub(crate) fn record(&self, at: usize) -> Result<Arc<Record>, Error> {
        if let Some(record) = self.read.lock().get(&at) {
            return Ok(Arc::clone(record));
        }
        let record = Arc::new(self.catalog.record(at)?);
        self.read.lock().insert(at, Arc::clone(&record));
        Ok(record)
    }

    /// Every capture of a `GET` of this very URL, under either scheme, oldest first.
    pub(crate) fn history(&self, url: &Url) -> Vec<&Capture> {
        let same = self.matcher.all(url).into_iter().filter(|(closeness, _)| *closeness <= Closeness::OtherScheme);
        let mut captures: Vec<_> = same.map(|(_, &at)| &self.captures[at]).collect();
        captures.sort_by_key(|capture| capture.date);
        captures
    }

    /// The capture that answers a request. A server may have led a browser in a circle, to set a
    /// cookie; then the answer is the one that ended the circle.
    pub(crate) fn find(&self, request: &Request, loosest: Closeness) -> Option<(Closeness, usize)> {
        let first = self.nearest(request, loosest, true)?;
        let (mut at, mut url) = (first.1, request.url.clone());
        for _ in 0..MAX_REDIRECTS {
            let Some(next) = self.redirect(at, &url) else { break };
            if next == *request.url {
                return self.nearest(request, loosest, false).or(Some(first).filter(|_| at != first.1));
            }
            let Some((_, found)) = self.nearest(&Request { url: &next, ..*request }, loosest, true) else { break };
            (at, url) = (found, next);
        }
        Some(first)
    }

    fn nearest(&self, request: &Request, loosest: Closeness, may_redirect: bool) -> Option<(Closeness, usize)> {
        let fit = |&at: &usize| match self.captures[at].status {
            304 | ..200 => None,
            300..400 if !may_redirect => None,
            206 => Some(Fit::Poor),
            _ if self.captures[at].is_hollow() => Some(Fit::Poor),
            _ => Some(Fit::Plain),
        };
        self.matcher.best(request, loosest, fit).map(|(closeness, at)| (closeness, *at))
    }

    fn redirect(&self, at: usize, from: &Url) -> Option<Url> {
        let record = Some(at).filter(|_| (300..400).contains(&self.captures[at].status)).map(|at| self.record(at));
        from.join(record?.ok()?.header("location")?).ok()
    }
}
