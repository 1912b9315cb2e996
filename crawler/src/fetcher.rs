//! Fetches for a page without a browser: its document, and the parts that it names.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::Arc;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use leanwarc_archive::{MediaKind, Record};
use leanwarc_determinism::PINS_URL;
use leanwarc_filters::Query;
use parking_lot::Mutex;
use url::{Position, Url};

use crate::net::{Cookie, Jar, Outgoing, Urgency, cookies_set_by};
use crate::recording::{Wanted, redirect_of};
use crate::references::{Document, MAX_URL_BYTES, URL_TOO_LONG};
use crate::sheets::{MAX_IMPORT_DEPTH, MAX_SEARCHED, TOO_DEEP};
use crate::{Page, RecordId, Reference, Role, Screen, Setting};

pub(crate) const MAX_REDIRECTS: usize = 20;
const MAX_PARTS: usize = 10_000;
const PARTS_AT_ONCE: usize = 12;

/// Where a request has led.
#[derive(Clone, Debug)]
pub struct Arrived {
    /// The last URL.
    pub url: Url,
    /// Its response.
    pub id: RecordId,
    /// Whether it came by way of private addresses only, and so may name such ones.
    pub is_trusted: bool,
}

/// Why a request has led nowhere.
#[derive(Clone, Debug)]
pub enum Stop {
    /// It failed, for this cause.
    Failed(String),
    /// It was not to go on, for this reason.
    Refused(String),
}

impl Stop {
    /// Its cause or its reason.
    pub fn into_text(self) -> String {
        let (Self::Failed(text) | Self::Refused(text)) = self;
        text
    }
}

/// What came of fetching parts.
#[derive(Debug, Default)]
pub struct Parts {
    /// The responses.
    pub got: Vec<RecordId>,
    /// The URLs that have none, and why.
    pub missing: BTreeMap<Url, String>,
    /// The links of the frames among them.
    pub links: Vec<Reference>,
}

/// The requests of one page, with cookies of its own.
pub struct Fetcher<'a> {
    setting: &'a Arc<Setting>,
    page: Page,
    jar: Jar,
    answers: Mutex<Vec<RecordId>>,
    source: Option<Arc<LinkSource>>,
}

/// A page that has links, with the cookies that it was given.
pub struct LinkSource {
    url: Url,
    jar: Jar,
}

impl LinkSource {
    /// `None` for a page without cookies, whose links need nothing of it.
    pub fn new(url: &Url, cookies: &[Cookie]) -> Option<Arc<Self>> {
        let jar = Jar::default();
        cookies.iter().for_each(|(sender, header)| _ = jar.set(header, sender));
        (!jar.is_empty()).then(|| Arc::new(Self { url: url.clone(), jar }))
    }

    /// Whether a click on a link to `url` sends any of its cookies.
    pub fn has_cookies_for(&self, url: &Url) -> bool {
        !self.jar.pairs(url).is_empty()
    }
}

/// The headers that a browser sends for a URL in this role.
fn headers_of(role: Role, referrer: Option<String>, cookies: &[String]) -> Vec<(String, String)> {
    let headers = [
        ("Accept", Some(accepted(role).0.to_owned())),
        ("Accept-Language", Some("en-US,en;q=0.9".into())),
        ("Upgrade-Insecure-Requests", matches!(role, Role::Link | Role::Frame).then(|| "1".into())),
        ("Referer", referrer),
        ("Cookie", (!cookies.is_empty()).then(|| cookies.join("; "))),
    ];
    headers.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

fn accepted(role: Role) -> (&'static str, &'static str) {
    const HTML: &str = "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8";
    match role {
        Role::Link | Role::Forward => (HTML, "document"),
        Role::Frame => (HTML, "subdocument"),
        Role::Script => ("*/*", "script"),
        Role::Sheet => ("text/css,*/*;q=0.1", "stylesheet"),
        Role::Image => ("image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8", "image"),
        Role::Other => ("*/*", "other"),
    }
}

/// The `Referer` that a browser sends by default.
fn referrer(from: &Url, to: &Url) -> Option<String> {
    let is_downgrade = from.scheme() == "https" && to.scheme() == "http";
    let own = || from[..Position::AfterQuery].to_owned();
    (!is_downgrade)
        .then(|| if from.origin() == to.origin() { own() } else { format!("{}/", &from[..Position::AfterPort]) })
}

impl<'a> Fetcher<'a> {
    /// A fetcher with no cookies.
    pub fn new(setting: &'a Arc<Setting>, page: Page) -> Self {
        Self { setting, page, jar: Jar::default(), answers: Mutex::default(), source: None }
    }

    /// Lets it fetch its page with the cookies of `source`, if that proves to be a download or is refused without them.
    #[must_use]
    pub fn linked_from(self, source: Option<Arc<LinkSource>>) -> Self {
        Self { source, ..self }
    }

    /// The cookies that the responses to its requests have set.
    pub fn cookies(&self) -> Vec<Cookie> {
        self.answers.lock().iter().flat_map(|id| cookies_set_by(&self.setting.origin.recording.get(*id))).collect()
    }

    /// The responses to all its requests, redirects too.
    pub fn into_answers(self) -> Vec<RecordId> {
        self.answers.into_inner()
    }

    /// Takes the cookies that these responses set.
    pub fn take_cookies(&self, ids: impl IntoIterator<Item = RecordId>) {
        let recording = &self.setting.origin.recording;
        let own = ids.into_iter().filter(|id| !recording.is_foreign(*id, &self.page.url));
        own.for_each(|id| self.jar.take_from(&recording.get(id)));
    }

    /// Fetches the page's own URL. `check` may stop it before each request.
    pub async fn document(
        &self,
        is_trusted: bool,
        check: impl AsyncFn(&Url, bool) -> Result<(), Stop>,
    ) -> Result<Arrived, Stop> {
        self.follow(&self.page.url, Role::Link, None, is_trusted, check).await
    }

    /// Fetches a file that is no page, such as a sitemap.
    pub async fn file(&self, is_trusted: bool) -> Result<Arrived, Stop> {
        self.follow(&self.page.url, Role::Other, None, is_trusted, async |_, _| Ok(())).await
    }

    async fn follow(
        &self,
        url: &Url,
        role: Role,
        from: Option<&Url>,
        mut is_trusted: bool,
        check: impl AsyncFn(&Url, bool) -> Result<(), Stop>,
    ) -> Result<Arrived, Stop> {
        let (origin, mut url, mut passed) = (&self.setting.origin, url.clone(), Vec::new());
        while passed.len() <= MAX_REDIRECTS {
            url.set_fragment(None);
            if url.as_str().len() > MAX_URL_BYTES {
                return Err(Stop::Failed(format!("it leads to {URL_TOO_LONG}")));
            }
            check(&url, is_trusted).await?;
            let id = self.ask(url.clone(), role, from, is_trusted, passed.clone()).await.map_err(|cause| {
                Stop::Failed(if passed.is_empty() { cause } else { format!("it redirects to {url}: {cause}") })
            })?;
            is_trusted &= origin.is_private(&url);
            self.take_cookies([id]);
            self.answers.lock().push(id);
            match redirect_of(&origin.recording.get(id), &url) {
                None => return Ok(Arrived { url, id, is_trusted }),
                Some(next) if matches!(next.scheme(), "http" | "https") => url = next,
                Some(next) => return Err(Stop::Failed(format!("it redirects to a {}: URL", next.scheme()))),
            }
            passed.push(id);
        }
        Err(Stop::Failed(format!("it redirects more than {MAX_REDIRECTS} times")))
    }

    /// In a task of its own, since a large body is work for a core.
    async fn ask(
        &self,
        url: Url,
        role: Role,
        from: Option<&Url>,
        is_trusted: bool,
        passed: Vec<RecordId>,
    ) -> Result<RecordId, String> {
        let source = self.source.as_ref().filter(|source| role == Role::Link && source.has_cookies_for(&url));
        let as_linked = source.map(|source| {
            let mut cookies = self.jar.pairs(&url);
            let name = |cookie: &str| cookie.split('=').next().map(String::from);
            let own: HashSet<_> = cookies.iter().map(|cookie| name(cookie)).collect();
            cookies.extend(source.jar.pairs(&url).into_iter().filter(|cookie| !own.contains(&name(cookie))));
            headers_of(role, referrer(&source.url, &url), &cookies)
        });
        let referrer = from.and_then(|from| referrer(from, &url));
        let headers = headers_of(role, referrer.clone(), &self.jar.pairs(&url));
        let (setting, page) = (Arc::clone(self.setting), self.page.clone());
        let asking = tokio::spawn(async move {
            let mut wanted = Wanted { passed: &passed, is_trusted, ..Wanted::plain(&url, &page) };
            wanted.request.referrer = referrer.as_deref();
            let urgency = Urgency::of(&url, &page.url, role == Role::Link);
            let outgoing = Outgoing { headers: &headers, body: &[], urgency, as_linked: as_linked.as_deref() };
            setting.origin.answer(&wanted, Some(outgoing)).await
        });
        asking.await.map_err(|fault| fault.to_string())?
    }

    /// The title of a document, and what its markup names.
    pub fn read(&self, arrived: &Arrived) -> (Option<String>, Vec<Reference>) {
        let origin = &self.setting.origin;
        let record = origin.recording.get(arrived.id);
        if !is_plain(&record) || !(record.media_kind() == MediaKind::Html || record.content_type().is_empty()) {
            return (None, Vec::new());
        }
        let bytes = origin.store.get(record.payload).map_err(|fault| origin.note_disk_fault(fault)).unwrap_or_default();
        let document = Document::parse(&bytes, &arrived.url, record.content_type(), record.header("refresh"));
        (document.title(), document.references(arrived.is_trusted))
    }

    /// Where a document's `Refresh` header leads.
    pub fn refresh(&self, arrived: &Arrived) -> Vec<Reference> {
        let record = self.setting.origin.recording.get(arrived.id);
        Document::parse(b"", &arrived.url, "", record.header("refresh")).references(arrived.is_trusted)
    }

    /// Fetches those of `named` that the recording lacks, with all that the sheets and frames among them name.
    pub async fn parts(&self, named: impl IntoIterator<Item = Reference>, screen: Option<&Screen>) -> Parts {
        let origin = &self.setting.origin;
        let mut open: VecDeque<_> = named.into_iter().map(|part| (part, self.page.url.clone(), 0)).collect();
        let (mut parts, mut listed, mut running) = (Parts::default(), HashSet::new(), FuturesUnordered::new());
        loop {
            while running.len() < PARTS_AT_ONCE
                && let Some((part, from, depth)) = open.pop_front()
            {
                let query = Query { url: &part.url, page: &self.page.url, kind: accepted(part.role).1 };
                let frame = part.frame.as_deref().unwrap_or(&self.page.url);
                let is_blocked = || screen.is_some_and(|screen| screen.blocks_in(frame, &query).is_some());
                if matches!(part.role, Role::Link | Role::Forward) {
                    parts.links.push(Reference { role: Role::Link, ..part });
                } else if part.url.as_str() == PINS_URL || !listed.insert(part.url.clone()) || is_blocked() {
                    continue;
                } else if depth > MAX_IMPORT_DEPTH && matches!(part.role, Role::Sheet | Role::Frame) {
                    parts.missing.insert(part.url, TOO_DEEP.into());
                } else if listed.len() > MAX_PARTS {
                    parts.missing.insert(part.url, format!("the page has more than {MAX_PARTS} parts"));
                } else {
                    running.push(async move { (self.part(&part, &from).await, part, depth) });
                }
            }
            match running.next().await {
                None => return parts,
                Some((Err(stop), part, _)) => drop(parts.missing.insert(part.url, stop.into_text())),
                Some((Ok(arrived), part, depth)) => {
                    let record = origin.recording.get(arrived.id);
                    let inner = match part.role {
                        Role::Sheet => {
                            self.setting.sheets.references(&record, part.charset, arrived.is_trusted, origin)
                        }
                        Role::Frame => self.read(&arrived).1,
                        _ => Vec::new(),
                    };
                    // What a sheet names, the sheet's frame asks for.
                    let inner =
                        inner.into_iter().map(|inner| Reference { frame: inner.frame.or(part.frame.clone()), ..inner });
                    open.extend(inner.map(|inner| (inner, arrived.url.clone(), depth + 1)));
                    parts.got.push(arrived.id);
                }
            }
        }
    }

    /// In a crawl, any whole recording of a part will do, since no code of this page has asked for it.
    async fn part(&self, part: &Reference, from: &Url) -> Result<Arrived, Stop> {
        let origin = &self.setting.origin;
        let is_good = |id: &RecordId| {
            let record = origin.recording.get(*id);
            record.status() == Some(200) && !record.is_truncated()
        };
        let is_private = origin.is_private(&part.url);
        let held = origin.is_live().then(|| origin.recording.lookup(&part.url, &self.page)).flatten().filter(is_good);
        match held
            .filter(|id| origin.recording.get(*id).uri() == Some(part.url.as_str()) && (part.is_trusted || !is_private))
        {
            Some(id) => Ok(Arrived { url: part.url.clone(), id, is_trusted: part.is_trusted && is_private }),
            None => {
                let check = async |url: &Url, _| {
                    origin.restrictions.refusal_of_part(url).map(Stop::Refused).map_or(Ok(()), Err)
                };
                self.follow(&part.url, part.role, Some(from), part.is_trusted, check).await
            }
        }
    }
}

fn is_plain(record: &Record) -> bool {
    record.payload.len <= MAX_SEARCHED && !record.is_coded()
}
