//! An open archive: which capture answers a request, and its record.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;
use leanwarc_archive::{
    Blob, Capture, Catalog, Error, ListedPage, PackStore, Pieces, Record, Store,
};
use leanwarc_determinism::{
    Closeness, Fit, Kind, Matcher, Request, file_form, is_of_markers, is_same_variant, parse_range,
    without_markers,
};
use parking_lot::Mutex;
use url::Url;

use crate::answer::is_navigation;
use crate::message::ClientRequest;
use crate::pages::list_pages;
use crate::recorded::can_answer;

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
    /// The URL of a capture that was rebuilt from a file, by its [`file_form`].
    rebuilt: HashMap<Vec<u8>, Url>,
    /// The bodies that have been joined from pieces, by the place of each piece.
    joined: Mutex<HashMap<usize, Record>>,
}

/// A capture that answers a request.
#[derive(Clone, Copy)]
pub(crate) struct Match {
    pub closeness: Closeness,
    /// Its place among the captures.
    pub at: usize,
}

/// A plain `GET`.
pub(crate) fn get(url: &Url, time: Timestamp) -> Request<'_> {
    Request {
        url,
        method: "GET",
        posted: "",
        referrer: None,
        kind: Kind::Other,
        time: time.as_millisecond(),
    }
}

impl Library {
    /// Opens a run's folder, an archive file or a folder of those. Bodies that are read go to
    /// `store`.
    pub fn open(path: &Path, store: Store) -> Result<Self, Error> {
        let (mut catalog, captures) = Catalog::open(path, store)?;
        let mut matcher = Matcher::default();
        let mut pictures = HashMap::<_, Vec<_>>::new();
        let mut rebuilt = HashMap::new();
        let stored: HashSet<_> = captures
            .iter()
            .map(|capture| capture.uri.as_str())
            .collect();
        for (at, capture) in captures
            .iter()
            .enumerate()
            .filter(|(_, capture)| !capture.is_revisit())
        {
            if let Some(page) = capture.uri.strip_prefix("urn:thumbnail:") {
                pictures.entry(page.into()).or_default().push(at);
            } else if let Some(url) = Url::parse(&capture.uri)
                .ok()
                .filter(|url| url.scheme().starts_with("http"))
            {
                let Capture {
                    method,
                    posted,
                    referrer,
                    content_type,
                    date,
                    digest,
                    ..
                } = capture;
                let referrer = referrer.as_deref();
                let kind = Kind::of(content_type);
                // A pruned script also answers for its own URL, unless another capture does.
                let unmarked = is_of_markers(&capture.uri)
                    .then(|| without_markers(&capture.uri))
                    .filter(|own| !stored.contains(own.as_str()))
                    .and_then(|own| Url::parse(&own).ok());
                for url in [url].into_iter().chain(unmarked) {
                    let request = Request {
                        method,
                        posted,
                        referrer,
                        kind,
                        ..get(&url, *date)
                    };
                    matcher.insert(&request, digest, at);
                    if catalog.is_rebuilt(at) {
                        rebuilt.entry(file_form(&url)).or_insert(url);
                    }
                }
            }
        }
        let pages = list_pages(
            path,
            std::mem::take(&mut catalog.pages),
            &captures,
            &catalog,
        );
        let name = path
            .file_name()
            .unwrap_or(path.as_os_str())
            .display()
            .to_string();
        Ok(Self {
            name,
            pages,
            captures,
            pictures,
            catalog,
            matcher,
            rebuilt,
            joined: Mutex::default(),
        })
    }

    /// Its pages.
    pub fn pages(&self) -> &[ListedPage] {
        &self.pages
    }

    /// Where it is cut or corrupt, as far as opening it has shown.
    pub fn damage(&self) -> &[Error] {
        &self.catalog.damage
    }

    /// The store that it is, if it is one.
    pub fn packs(&self) -> Option<&PackStore> {
        self.catalog.packs()
    }

    /// Where bodies go when they are read.
    pub fn store(&self) -> &Store {
        &self.catalog.store
    }

    /// Gives a function that reads a body into the store, if the archive holds it.
    pub fn stager(&self) -> impl Fn(Blob) -> Result<(), Error> {
        let places: HashMap<_, _> = self
            .captures
            .iter()
            .enumerate()
            .map(|(at, capture)| (capture.digest.as_str(), at))
            .collect();
        move |body| {
            places
                .get(body.digest.to_string().as_str())
                .map_or(Ok(()), |&at| self.record(at).map(drop))
        }
    }

    pub(crate) fn record(&self, at: usize) -> Result<Record, Error> {
        self.catalog.record(at)
    }

    /// The record that answers `asked` with the capture at `at`. If that is a piece of a body, the
    /// answer is made of all the pieces, and there is none if they lack the range that is asked
    /// for.
    pub(crate) fn record_for(
        &self,
        asked: &ClientRequest,
        at: usize,
    ) -> Result<Option<Record>, Error> {
        let record = self.record(at)?;
        if self.captures[at].status != 206 {
            return Ok(Some(record).filter(|record| !record.is_unresolved()));
        }
        let mut joined = self.joined.lock();
        if let Some(whole) = joined.get(&at) {
            return Ok(Some(whole.clone()));
        }
        let mut others = Vec::new();
        for (closeness, &other) in record
            .url()
            .map(|url| self.matcher.all(&url))
            .unwrap_or_default()
        {
            if closeness == Closeness::Exact && self.captures[other].status == 206 {
                others.push((other, self.record(other)?));
            }
        }
        let pieces = Pieces::around(&record, others.iter().map(|(_, piece)| piece.clone()));
        let Some(pieces) = pieces else {
            return Ok(Some(record));
        };
        let whole = pieces.whole(self.store()).map_err(Error::Staging)?;
        if let Some(whole) = &whole {
            let places = others
                .iter()
                .filter(|(_, piece)| pieces.contains(piece))
                .map(|(place, _)| *place);
            joined.extend(places.map(|place| (place, whole.clone())));
        }
        drop(joined);
        match (
            whole,
            asked
                .header("range")
                .and_then(|range| parse_range(range, pieces.total())),
        ) {
            (Some(whole), _) => Ok(Some(whole)),
            (None, Some(range)) => pieces.range(range, self.store()).map_err(Error::Staging),
            (None, None) => Ok(Some(record)),
        }
    }

    /// Every capture of a `GET` of this very URL, under either scheme, oldest first.
    pub(crate) fn history(&self, url: &Url) -> Vec<&Capture> {
        let same = self
            .matcher
            .all(url)
            .into_iter()
            .filter(|(closeness, _)| *closeness <= Closeness::OtherScheme);
        let mut captures: Vec<_> = same.map(|(_, &at)| &self.captures[at]).collect();
        captures.sort_by_key(|capture| capture.date);
        captures
    }

    /// The capture that answers a plain request.
    pub(crate) fn find(&self, request: &Request, loosest: Closeness) -> Option<Match> {
        self.out_of_circle(self.nearest(request, loosest, true)?, request, loosest)
    }

    /// The capture that answers a client, by the headers that it has `asked` with and by the
    /// captures that it `has_had`.
    pub(crate) fn find_for(
        &self,
        asked: &ClientRequest,
        request: &Request,
        loosest: Closeness,
        has_had: &dyn Fn(usize) -> bool,
    ) -> Result<Option<Match>, Error> {
        let fault = OnceCell::new();
        let variant = |&at: &usize| {
            let capture = &self.captures[at];
            let Ok(then) = self
                .catalog
                .request(at, capture)
                .map_err(|error| fault.set(error))
            else {
                return false;
            };
            let Some(then) = then else {
                return !is_navigation(asked)
                    || capture.status != 200
                    || Kind::of(&capture.content_type) == Kind::Document;
            };
            let vary = self
                .record(at)
                .ok()
                .and_then(|record| Some(record.http?.words("vary")))
                .unwrap_or_default();
            is_same_variant(&vary, |name| then.header(name), |name| asked.header(name))
        };
        let fit = |at: &usize| self.fit(*at, true);
        let has_had = |at: &usize| has_had(*at);
        let found = self.matcher.best_in_turn(
            &self.for_file(request, loosest),
            loosest,
            fit,
            variant,
            has_had,
        );
        match fault.into_inner() {
            Some(fault) => Err(fault),
            None => Ok(found.and_then(|(closeness, at)| {
                self.out_of_circle(Match { closeness, at: *at }, request, loosest)
            })),
        }
    }

    /// A server may have led a browser in a circle, to set a cookie. If the `first` capture starts
    /// one, the answer is the one that ended it.
    fn out_of_circle(&self, first: Match, request: &Request, loosest: Closeness) -> Option<Match> {
        let mut at = first.at;
        let mut url = request.url.clone();
        for _ in 0..MAX_REDIRECTS {
            let Some(next) = self.redirect(at, &url) else {
                break;
            };
            if next == *request.url {
                return self
                    .nearest(request, loosest, false)
                    .or(Some(first).filter(|_| at != first.at));
            }
            let Some(found) = self.nearest(
                &Request {
                    url: &next,
                    ..*request
                },
                loosest,
                true,
            ) else {
                break;
            };
            (at, url) = (found.at, next);
        }
        Some(first)
    }

    fn fit(&self, at: usize, may_redirect: bool) -> Option<Fit> {
        match self.captures[at].status {
            status if !can_answer(status) => None,
            300..400 if !may_redirect => None,
            206 => Some(Fit::Poor),
            _ if self.captures[at].is_hollow() => Some(Fit::Poor),
            _ => Some(Fit::Plain),
        }
    }

    /// A request that has no capture asks for the mirrored file at its path, if there is one, in
    /// spite of its query.
    fn for_file<'a>(&'a self, request: &Request<'a>, loosest: Closeness) -> Request<'a> {
        match self.rebuilt.get(&file_form(request.url)) {
            Some(url)
                if loosest >= Closeness::Canonical && self.matcher.all(request.url).is_empty() =>
            {
                Request { url, ..*request }
            }
            _ => *request,
        }
    }

    fn nearest(&self, request: &Request, loosest: Closeness, may_redirect: bool) -> Option<Match> {
        self.matcher
            .best(&self.for_file(request, loosest), loosest, |at| {
                self.fit(*at, may_redirect)
            })
            .map(|(closeness, &at)| Match { closeness, at })
    }

    fn redirect(&self, at: usize, from: &Url) -> Option<Url> {
        let record = Some(at)
            .filter(|_| (300..400).contains(&self.captures[at].status))
            .map(|at| self.record(at));
        record?.ok()?.location(from)
    }
}
