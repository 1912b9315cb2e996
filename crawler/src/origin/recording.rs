//! The records of a run, and which of them answers a request.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Pairs, Pieces, Record, Records, Table, Tag, fingerprint};
use leanwarc_determinism::{Closeness, Fit, Kind, Matcher, Request};
use leanwarc_replay::can_answer;
use parking_lot::{Mutex, MutexGuard};
use url::Url;

use crate::origin::index::{Candidate, CaptureIndex};
use crate::origin::request::{Page, RecordId, Wanted, redirect_of};

/// A beacon may have been recorded with any number of queries. So many of them are weighed.
const MAX_GUESSES: usize = 500;

struct Contents {
    records: Records,
    pairs: Arc<Pairs>,
    index: CaptureIndex,
    /// How many of the records are in the index. A run that looks nothing up never fills it.
    indexed: usize,
}

impl Contents {
    fn request(&self, id: RecordId) -> io::Result<Option<Record>> {
        self.pairs
            .request(id.0)
            .map(|at| self.records.read(at))
            .transpose()
    }

    fn is_variant(&self, id: RecordId, wanted: &Wanted) -> io::Result<bool> {
        if wanted.headers.is_none() {
            return Ok(true);
        }
        match self.request(id)? {
            Some(request) => Ok(wanted.is_variant(&self.records.read(id.0)?, &request)),
            None => Ok(true),
        }
    }

    /// The best capture in `matcher`. `fit` may rule one out.
    fn choose_among(
        &self,
        matcher: &Matcher<Candidate>,
        wanted: &Wanted,
        request: &Request,
        loosest: Closeness,
        fit: &Fitness,
    ) -> io::Result<Option<(Closeness, RecordId)>> {
        // A matcher takes functions that cannot fail, so the first fault is kept here and returned
        // after it.
        let fault = OnceCell::new();
        let fit = |candidate: &Candidate| {
            fit(candidate, &self.records)
                .map_err(|error| fault.set(error))
                .ok()?
        };
        let found = if wanted.headers.is_none() && wanted.had.is_empty() {
            matcher.best(request, loosest, fit)
        } else {
            let is_variant = |candidate: &Candidate| {
                self.is_variant(candidate.id, wanted)
                    .map_err(|error| fault.set(error))
                    .is_ok_and(|is| is)
            };
            matcher.best_in_turn(request, loosest, fit, is_variant, |candidate| {
                wanted.had.contains(&candidate.id)
            })
        };
        match fault.into_inner() {
            Some(fault) => Err(fault),
            None => Ok(found.map(|(closeness, candidate)| (closeness, candidate.id))),
        }
    }

    fn choose(
        &mut self,
        wanted: &Wanted,
        loosest: Closeness,
        fit: &Fitness,
    ) -> io::Result<Option<(Closeness, RecordId)>> {
        // The capture of a `GET` also answers a `HEAD`.
        let methods = if wanted.request.method == "HEAD" {
            &["HEAD", "GET"][..]
        } else {
            &[wanted.request.method]
        };
        for method in methods {
            let request = Request {
                method,
                ..wanted.request
            };
            let same = self.index.same_as(&request.key())?;
            let mut found = self.choose_among(
                &same,
                wanted,
                &request,
                loosest.min(Closeness::Canonical),
                fit,
            )?;
            if found.is_none()
                && *method == "GET"
                && loosest >= Closeness::Canonical
                && let Some(url) = &self.index.file_for(request.url)?
            {
                let same = self.index.same_as(url)?;
                let file = self.choose_among(
                    &same,
                    wanted,
                    &Request { url, ..request },
                    Closeness::Exact,
                    fit,
                )?;
                found = file.map(|(_, id)| (Closeness::Canonical, id));
            }
            if found.is_none() && loosest > Closeness::Canonical {
                found = self.choose_among(
                    &self.index.near(&request.key())?,
                    wanted,
                    &request,
                    loosest,
                    fit,
                )?;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// Tells how well a capture suits a request, or `None` if it cannot answer it.
type Fitness<'a> = dyn Fn(&Candidate, &Records) -> io::Result<Option<Fit>> + 'a;

/// Records in the order in which they were read or fetched.
pub struct Recording {
    contents: Mutex<Contents>,
    /// The page that each response was fetched for, in a live crawl.
    owners: Table<RecordId, Url>,
}

impl Recording {
    /// A recording of `records`. Revisits among them answer nothing, so resolve them first.
    pub fn new(records: &Records) -> io::Result<Self> {
        let store = records.store();
        let contents = Contents {
            records: records.clone(),
            pairs: Arc::new(records.pairs()?),
            index: CaptureIndex::new(store),
            indexed: 0,
        };
        Ok(Self {
            contents: Mutex::new(contents),
            owners: store.table(),
        })
    }

    /// The contents, with every record in the index.
    fn indexed(&self) -> io::Result<MutexGuard<'_, Contents>> {
        let mut guard = self.contents.lock();
        let contents = &mut *guard;
        for id in (contents.indexed..contents.records.len()).map(RecordId) {
            if !contents.records.has_tag(id.0, Tag::Request) {
                let record = contents.records.read(id.0)?;
                let request = contents.request(id)?;
                contents.index.add(
                    id,
                    &record,
                    request.as_ref(),
                    self.fetched_for(id)?.as_ref(),
                    contents.records.store(),
                )?;
            }
            contents.indexed += 1;
        }
        Ok(guard)
    }

    /// Adds a response and its request, which were fetched for the page `owner`.
    pub(crate) fn add(
        &self,
        [response, request]: &[Record; 2],
        owner: &Url,
    ) -> io::Result<RecordId> {
        let mut contents = self.contents.lock();
        let id = RecordId(contents.records.len());
        self.owners.insert(&id, owner)?;
        contents.records.add(response)?;
        contents.records.add(request)?;
        Arc::make_mut(&mut contents.pairs).push_pair();
        Ok(id)
    }

    /// One record.
    pub fn record(&self, id: RecordId) -> io::Result<Record> {
        self.contents.lock().records.read(id.0)
    }

    /// The request of a response, or the response of a request.
    pub fn partner(&self, id: RecordId) -> Option<RecordId> {
        self.contents.lock().pairs.partner(id.0).map(RecordId)
    }

    /// The request that a response answered, if the recording has it.
    pub fn request(&self, id: RecordId) -> io::Result<Option<Record>> {
        self.contents.lock().request(id)
    }

    /// The `Referer` of that request.
    pub fn referrer(&self, id: RecordId) -> io::Result<Option<Url>> {
        let request = self.request(id)?;
        Ok(request.and_then(|request| Url::parse(request.header("referer")?).ok()))
    }

    /// All records so far. A [`RecordId`] is an index into them.
    pub fn records(&self) -> Records {
        self.contents.lock().records.clone()
    }

    /// How many records there are.
    pub fn count(&self) -> usize {
        self.contents.lock().records.len()
    }

    /// The page that a response was fetched for, in a live crawl.
    pub fn fetched_for(&self, id: RecordId) -> io::Result<Option<Url>> {
        self.owners.get(&id)
    }

    /// Whether a response was fetched for another page. The cookies that it sets are that page's.
    pub(crate) fn is_foreign(&self, id: RecordId, page: &Url) -> io::Result<bool> {
        Ok(self.fetched_for(id)?.is_some_and(|owner| owner != *page))
    }

    /// The response that a `GET` of `url` has on `page`, up to [`Closeness::Canonical`].
    pub fn find(&self, url: &Url, page: &Page) -> io::Result<Option<RecordId>> {
        self.best(&Wanted::plain(url, page))
    }

    /// As [`find`](Self::find), but matches URLs as loosely as a visit does. So it may give
    /// `tag.js` for `tag.js?v=2`.
    pub fn find_near(&self, url: &Url, page: &Page) -> io::Result<Option<RecordId>> {
        let mut wanted = Wanted::plain(url, page);
        wanted.loosest = Closeness::default();
        wanted.request.referrer = Some(page.url.as_str());
        self.best(&wanted)
    }

    /// The record that [`find_near`](Self::find_near) finds.
    pub fn record_near(&self, url: &Url, page: &Page) -> io::Result<Option<Record>> {
        self.find_near(url, page)?
            .map(|id| self.record(id))
            .transpose()
    }

    /// Every response that a `GET` of `url` may have, on any page.
    pub fn find_all(&self, url: &Url) -> io::Result<Vec<RecordId>> {
        let file = self.indexed()?.index.file_for(url)?;
        self.find_within(file.as_ref().unwrap_or(url), Closeness::Canonical)
    }

    /// Every response to a `GET` of this very URL.
    pub fn find_exact(&self, url: &Url) -> io::Result<Vec<RecordId>> {
        self.find_within(url, Closeness::Exact)
    }

    /// Every response to another method, such as `POST`, at this very URL.
    pub fn find_sent(&self, url: &Url) -> io::Result<Vec<RecordId>> {
        self.indexed()?.index.sent_to(url)
    }

    fn find_within(&self, url: &Url, loosest: Closeness) -> io::Result<Vec<RecordId>> {
        let matcher = self.indexed()?.index.same_as(url)?;
        let found = matcher
            .all(url)
            .into_iter()
            .filter(|(closeness, _)| *closeness <= loosest);
        Ok(found.map(|(_, candidate)| candidate.id).collect())
    }

    /// The revisits and the lone segments of `url`, which answer nothing here.
    pub fn find_unresolved(&self, url: &Url) -> io::Result<Vec<RecordId>> {
        self.indexed()?.index.unresolved(url)
    }

    /// The `Referer` and the URL of each script that was asked for with one.
    pub fn scripts_with_referrers(&self) -> io::Result<Vec<(String, String)>> {
        let mut pairs = Vec::new();
        for found in self.records().tagged(Tag::Script) {
            let (at, script) = found?;
            if let Some(request) = self.request(RecordId(at))?
                && let Some((referrer, url)) = request.header("referer").zip(script.target_uri())
            {
                pairs.push((referrer.into(), url.into()));
            }
        }
        Ok(pairs)
    }

    /// Whether `page` got another document at this one's URL after it.
    pub(crate) fn has_successor(&self, document: RecordId, page: &Page) -> io::Result<bool> {
        let record = self.record(document)?;
        let Some(url) = record.url() else {
            return Ok(false);
        };
        match self.best(&Wanted {
            had: &[document],
            ..Wanted::plain(&url, page)
        })? {
            Some(next) if next > document => Ok(self.record(next)?.payload != record.payload),
            _ => Ok(false),
        }
    }

    /// The pieces of the body of which `piece` holds one, if it does.
    pub(crate) fn pieces_around(&self, piece: &Record) -> io::Result<Option<Pieces>> {
        let (Some(206), Some(url)) = (piece.status(), piece.url()) else {
            return Ok(None);
        };
        let others = self.find_exact(&url)?.into_iter().map(|id| self.record(id));
        Ok(Pieces::around(
            piece,
            others.collect::<io::Result<Vec<_>>>()?,
        ))
    }

    /// The `Cookie` header that a document was asked for with.
    pub(crate) fn cookies(&self, document: RecordId) -> io::Result<Option<String>> {
        if Kind::of(self.record(document)?.content_type()) != Kind::Document {
            return Ok(None);
        }
        Ok(self
            .request(document)?
            .and_then(|request| request.header("cookie").map(Into::into)))
    }

    pub(crate) fn best(&self, wanted: &Wanted) -> io::Result<Option<RecordId>> {
        Ok(self.closest(wanted)?.map(|(_, id)| id))
    }

    pub(crate) fn closest(&self, wanted: &Wanted) -> io::Result<Option<(Closeness, RecordId)>> {
        let asked = wanted.request.url;
        let page = fingerprint(&wanted.page.url);
        // Under another scheme, the redirect from `http` to `https` would lead back to itself.
        let loops = |record: Record| {
            redirect_of(&record, asked).as_ref() == Some(asked)
                && record.url().as_ref() != Some(asked)
        };
        let fit = |candidate: &Candidate, records: &Records| {
            let is_ruled_out = !can_answer(candidate.status)
                || wanted.passed.contains(&candidate.id)
                || (candidate.is_redirect && loops(records.read(candidate.id.0)?));
            Ok(if is_ruled_out {
                None
            } else if candidate.is_partial || (candidate.is_hollow && !wanted.takes_hollow) {
                Some(Fit::Poor)
            } else if candidate.owner == Some(page) {
                Some(Fit::Own)
            } else {
                Some(Fit::Plain)
            })
        };
        self.indexed()?.choose(wanted, wanted.loosest, &fit)
    }

    /// The answer that the page has had to this very request: the first that this visit has not
    /// had, or else the last.
    pub(crate) fn own(&self, wanted: &Wanted) -> io::Result<Option<RecordId>> {
        let body = fingerprint(wanted.body);
        let page = fingerprint(&wanted.page.url);
        let fit = |candidate: &Candidate, _: &Records| {
            let is_own = candidate.request_body == body && candidate.owner == Some(page);
            Ok((is_own && !wanted.passed.contains(&candidate.id)).then_some(Fit::Own))
        };
        let mut contents = self.indexed()?;
        let Some((_, id)) = contents.choose(wanted, Closeness::Exact, &fit)? else {
            return Ok(None);
        };
        Ok(contents.is_variant(id, wanted)?.then_some(id))
    }

    /// What a replay tool that never refuses would answer: the same path, with the most parameters
    /// in common.
    pub(crate) fn guess(
        &self,
        url: &Url,
        method: Option<&str>,
        page: &Page,
    ) -> io::Result<Option<RecordId>> {
        let mut same = self.indexed()?.index.at_path_of(url)?;
        same.retain(|(own, _)| method.is_none_or(|method| method == own));
        let mut ranked = Vec::new();
        for (_, id) in same.iter().step_by(same.len().div_ceil(MAX_GUESSES).max(1)) {
            let record = self.record(*id)?;
            let shared = record.url().map(|other| {
                other
                    .query_pairs()
                    .filter(|pair| url.query_pairs().any(|own| own == *pair))
                    .count()
            });
            let apart = record
                .date()
                .unwrap_or_default()
                .duration_since(page.date)
                .abs();
            ranked.push((Reverse(shared), apart, *id));
        }
        Ok(ranked.into_iter().min().map(|(.., id)| id))
    }
}
