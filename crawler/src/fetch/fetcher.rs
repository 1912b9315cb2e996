//! Fetches for a page without a browser: its document, and the parts that it names.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::future::ready;
use std::io;
use std::sync::Arc;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use leanwarc_archive::{MediaKind, Record};
use leanwarc_determinism::{Closeness, PINS_URL};
use leanwarc_filters::Query;
use parking_lot::Mutex;
use url::Url;

use crate::context::block_policy::BlockPolicy;
use crate::context::shared::CrawlContext;
use crate::context::sheets::{MAX_IMPORT_DEPTH, MAX_SEARCHED, TOO_DEEP};
use crate::discover::html::Document;
use crate::discover::reference::{MAX_URL_BYTES, Reference, Role, URL_TOO_LONG};
use crate::error::FetchError;
use crate::fetch::headers::{accepted, as_player, headers_of, referrer};
use crate::origin::live::cookies::{Cookie, Jar, cookies_set_by};
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::request::{MAX_REDIRECTS, Page, RecordId, Wanted, redirect_of};

const MAX_PARTS: usize = 10_000;
const PARTS_AT_ONCE: usize = 12;

/// Where a request has led.
#[derive(Clone, Debug)]
pub struct Fetched {
    /// The last URL.
    pub url: Url,
    /// Its response.
    pub id: RecordId,
    /// Whether it came by way of private addresses only, and so may name such ones.
    pub is_trusted: bool,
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
    pub(crate) context: &'a Arc<CrawlContext>,
    page: Page,
    jar: Jar,
    answers: Mutex<Vec<RecordId>>,
    source: Option<Arc<LinkSource>>,
    player: Option<Player>,
}

/// The request for the manifest of a stream. Those for its other files are made alike.
struct Player {
    manifest: Url,
    headers: Vec<(String, String)>,
    may_fetch: bool,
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
        cookies
            .iter()
            .for_each(|(sender, header)| _ = jar.set(header, sender));
        (!jar.is_empty()).then(|| {
            Arc::new(Self {
                url: url.clone(),
                jar,
            })
        })
    }

    /// Whether a click on a link to `url` sends any of its cookies.
    pub fn has_cookies_for(&self, url: &Url) -> bool {
        !self.jar.pairs(url).is_empty()
    }
}

impl<'a> Fetcher<'a> {
    /// A fetcher with no cookies.
    pub fn new(context: &'a Arc<CrawlContext>, page: Page) -> Self {
        Self {
            context,
            page,
            jar: Jar::default(),
            answers: Mutex::default(),
            source: None,
            player: None,
        }
    }

    /// Lets it fetch its page with the cookies of `source`, if that proves to be a download or is
    /// refused without them.
    #[must_use]
    pub fn linked_from(self, source: Option<Arc<LinkSource>>) -> Self {
        Self { source, ..self }
    }

    /// Makes it ask for the files of a stream as the player has for its `manifest`. A server may
    /// demand those `headers`. Unless it `may_fetch`, it gets only what is recorded.
    pub(crate) fn for_player(
        self,
        manifest: Url,
        headers: Vec<(String, String)>,
        may_fetch: bool,
    ) -> Self {
        let player = Some(Player {
            manifest,
            headers,
            may_fetch,
        });
        Self { player, ..self }
    }

    fn named_by_manifest(&self, url: &Url) -> Reference {
        let mut manifests = self.player.iter().map(|player| &player.manifest);
        Reference {
            role: Role::Other,
            url: url.clone(),
            is_trusted: manifests.any(|manifest| self.context.origin.is_private(manifest)),
            charset: "UTF-8",
            frame: None,
        }
    }

    /// Gets a playlist as its player will. That of another page may be out of date.
    pub(crate) async fn playlist(&self, url: &Url) -> Result<Fetched, FetchError> {
        self.fetch_part(&self.named_by_manifest(url), &self.page.url)
            .await
    }

    /// Gets a segment, unless any page has got it.
    pub(crate) async fn segment(&self, url: &Url) -> Result<Fetched, FetchError> {
        let named = self.named_by_manifest(url);
        Ok(self.part(&named, &self.page.url).await?.0)
    }

    /// The cookies that the responses to its requests have set.
    pub fn cookies(&self) -> io::Result<Vec<Cookie>> {
        let mut cookies = Vec::new();
        for id in self.answers.lock().iter() {
            cookies.extend(cookies_set_by(&self.context.origin.recording.record(*id)?));
        }
        Ok(cookies)
    }

    /// A fault of the disk fails the request, and the origin's [disk
    /// check](crate::Origin::check_disk) after it.
    fn failed(&self, fault: io::Error) -> FetchError {
        FetchError::Failed(self.context.origin.note_disk_fault(fault))
    }

    /// The responses to all its requests, redirects too.
    pub fn into_answers(self) -> Vec<RecordId> {
        self.answers.into_inner()
    }

    /// Takes the cookies that these responses set.
    pub fn add_cookies_of(&self, ids: impl IntoIterator<Item = RecordId>) -> io::Result<()> {
        let recording = &self.context.origin.recording;
        for id in ids {
            if !recording.is_foreign(id, &self.page.url)? {
                self.jar.take_from(&recording.record(id)?);
            }
        }
        Ok(())
    }

    /// Fetches the page's own URL. `check` may stop it before each request.
    pub async fn document(
        &self,
        is_trusted: bool,
        check: impl AsyncFn(&Url, bool) -> Result<(), FetchError>,
    ) -> Result<Fetched, FetchError> {
        let check = &check;
        let check = |url, is_trusted| async move { check(&url, is_trusted).await };
        self.follow(&self.page.url, Role::Link, None, is_trusted, check)
            .await
    }

    /// Fetches a file that is no page, such as a sitemap.
    pub async fn file(&self, is_trusted: bool) -> Result<Fetched, FetchError> {
        self.follow(&self.page.url, Role::Other, None, is_trusted, |_, _| {
            ready(Ok(()))
        })
        .await
    }

    /// `check` is no `AsyncFn`, since the compiler cannot tell that the future of one is `Send`.
    async fn follow<F: Future<Output = Result<(), FetchError>>>(
        &self,
        url: &Url,
        role: Role,
        from: Option<&Url>,
        mut is_trusted: bool,
        check: impl Fn(Url, bool) -> F,
    ) -> Result<Fetched, FetchError> {
        let origin = &self.context.origin;
        let mut url = url.clone();
        let mut passed = Vec::new();
        while passed.len() <= MAX_REDIRECTS {
            url.set_fragment(None);
            if url.as_str().len() > MAX_URL_BYTES {
                return Err(FetchError::Failed(format!("it leads to {URL_TOO_LONG}")));
            }
            check(url.clone(), is_trusted).await?;
            let id = self
                .ask(url.clone(), role, from, is_trusted, passed.clone())
                .await
                .map_err(|cause| {
                    FetchError::Failed(if passed.is_empty() {
                        cause
                    } else {
                        format!("it redirects to {url}: {cause}")
                    })
                })?;
            is_trusted &= origin.is_private(&url);
            self.add_cookies_of([id])
                .map_err(|fault| self.failed(fault))?;
            self.answers.lock().push(id);
            let response = origin
                .recording
                .record(id)
                .map_err(|fault| self.failed(fault))?;
            match redirect_of(&response, &url) {
                None => {
                    return Ok(Fetched {
                        url,
                        id,
                        is_trusted,
                    });
                }
                Some(next) if matches!(next.scheme(), "http" | "https") => url = next,
                Some(next) => {
                    return Err(FetchError::Failed(format!(
                        "it redirects to a {}: URL",
                        next.scheme()
                    )));
                }
            }
            passed.push(id);
        }
        Err(FetchError::Failed(format!(
            "it redirects more than {MAX_REDIRECTS} times"
        )))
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
        let source = self
            .source
            .as_ref()
            .filter(|source| role == Role::Link && source.has_cookies_for(&url));
        let as_linked = source.map(|source| {
            let mut cookies = self.jar.pairs(&url);
            let name = |cookie: &str| cookie.split('=').next().map(String::from);
            let own: HashSet<_> = cookies.iter().map(|cookie| name(cookie)).collect();
            cookies.extend(
                source
                    .jar
                    .pairs(&url)
                    .into_iter()
                    .filter(|cookie| !own.contains(&name(cookie))),
            );
            headers_of(role, referrer(&source.url, &url), &cookies)
        });
        let referrer = from.and_then(|from| referrer(from, &url));
        let mut headers = headers_of(role, referrer.clone(), &self.jar.pairs(&url));
        if let Some(player) = &self.player {
            let is_same_origin = player.manifest.origin() == url.origin();
            headers = as_player(headers, &player.headers, is_same_origin);
        }
        let may_fetch = self.player.as_ref().is_none_or(|player| player.may_fetch);
        let context = Arc::clone(self.context);
        let page = self.page.clone();
        let asking = tokio::spawn(async move {
            let mut wanted = Wanted {
                passed: &passed,
                is_trusted,
                ..Wanted::plain(&url, &page)
            };
            wanted.request.referrer = referrer.as_deref();
            let urgency = Urgency::of(&url, &page.url, role == Role::Link);
            let outgoing = Outgoing {
                headers: &headers,
                body: &[],
                page: &page.url,
                urgency,
                as_linked: as_linked.as_deref(),
            };
            if !may_fetch {
                wanted.loosest = Closeness::Exact;
            }
            let outgoing = may_fetch.then_some(outgoing);
            let outcome = context.origin.answer(&wanted, outgoing).await;
            outcome.map_err(|fault| context.origin.note_disk_fault(fault))?
        });
        asking.await.map_err(|fault| fault.to_string())?
    }

    /// The title of a document, and what its markup names.
    pub fn read_markup(&self, arrived: &Fetched) -> io::Result<(Option<String>, Vec<Reference>)> {
        let origin = &self.context.origin;
        let record = origin.recording.record(arrived.id)?;
        if !is_plain(&record)
            || !(record.media_kind() == MediaKind::Html || record.content_type().is_empty())
        {
            return Ok((None, Vec::new()));
        }
        let bytes = origin.store.get(record.payload)?;
        let document = Document::parse(
            &bytes,
            &arrived.url,
            record.content_type(),
            record.header("refresh"),
        );
        Ok((document.title(), document.references(arrived.is_trusted)))
    }

    /// Where a document's `Refresh` header leads.
    pub fn read_refresh(&self, arrived: &Fetched) -> io::Result<Vec<Reference>> {
        let record = self.context.origin.recording.record(arrived.id)?;
        Ok(
            Document::parse(b"", &arrived.url, "", record.header("refresh"))
                .references(arrived.is_trusted),
        )
    }

    /// Fetches those of `named` that the recording lacks, with all that the sheets and frames among
    /// them name.
    pub async fn parts(
        &self,
        named: impl IntoIterator<Item = Reference>,
        policy: Option<&BlockPolicy>,
    ) -> Parts {
        let mut open: VecDeque<_> = named
            .into_iter()
            .map(|part| (part, self.page.url.clone(), 0))
            .collect();
        let mut parts = Parts::default();
        let mut listed = HashSet::new();
        let mut running = FuturesUnordered::new();
        loop {
            while running.len() < PARTS_AT_ONCE
                && let Some((part, from, depth)) = open.pop_front()
            {
                let query = Query {
                    url: &part.url,
                    page: &self.page.url,
                    kind: accepted(part.role).1,
                };
                let frame = part.frame.as_deref().unwrap_or(&self.page.url);
                let is_blocked =
                    || policy.is_some_and(|policy| policy.blocks_in(frame, &query).is_some());
                if matches!(part.role, Role::Link | Role::Forward) {
                    parts.links.push(Reference {
                        role: Role::Link,
                        ..part
                    });
                } else if part.url.as_str() == PINS_URL
                    || !listed.insert(part.url.clone())
                    || is_blocked()
                {
                    continue;
                } else if depth > MAX_IMPORT_DEPTH && matches!(part.role, Role::Sheet | Role::Frame)
                {
                    parts.missing.insert(part.url, TOO_DEEP.into());
                } else if listed.len() > MAX_PARTS {
                    parts.missing.insert(
                        part.url,
                        format!("the page has more than {MAX_PARTS} parts"),
                    );
                } else {
                    running.push(async move { (self.part(&part, &from).await, part, depth) });
                }
            }
            match running.next().await {
                None => return parts,
                Some((Err(stop), part, _)) => {
                    drop(parts.missing.insert(part.url, stop.to_string()))
                }
                Some((Ok((arrived, inner)), part, depth)) => {
                    // What a sheet names, the sheet's frame asks for.
                    let inner = inner.into_iter().map(|inner| Reference {
                        frame: inner.frame.or(part.frame.clone()),
                        ..inner
                    });
                    open.extend(inner.map(|inner| (inner, arrived.url.clone(), depth + 1)));
                    parts.got.push(arrived.id);
                }
            }
        }
    }

    /// Gets a part, and reads what it names in turn.
    async fn part(
        &self,
        part: &Reference,
        from: &Url,
    ) -> Result<(Fetched, Vec<Reference>), FetchError> {
        let arrived = match self
            .recorded_part(part)
            .map_err(|fault| self.failed(fault))?
        {
            Some(arrived) => arrived,
            None => self.fetch_part(part, from).await?,
        };
        let inner = self
            .named_in(&arrived, part)
            .map_err(|fault| self.failed(fault))?;
        Ok((arrived, inner))
    }

    async fn fetch_part(&self, part: &Reference, from: &Url) -> Result<Fetched, FetchError> {
        let origin = &self.context.origin;
        let check = |url, _| {
            let refusal = origin.restrictions.refusal_of_part(&url);
            ready(refusal.map(FetchError::Refused).map_or(Ok(()), Err))
        };
        self.follow(&part.url, part.role, Some(from), part.is_trusted, check)
            .await
    }

    /// In a crawl, any whole recording of a part will do, since no code of this page has asked for
    /// it.
    fn recorded_part(&self, part: &Reference) -> io::Result<Option<Fetched>> {
        let origin = &self.context.origin;
        let is_private = origin.is_private(&part.url);
        if !origin.is_live() || (is_private && !part.is_trusted) {
            return Ok(None);
        }
        let Some(id) = origin.recording.find(&part.url, &self.page)? else {
            return Ok(None);
        };
        let record = origin.recording.record(id)?;
        let is_good = record.status() == Some(200)
            && !record.is_truncated()
            && record.uri() == Some(part.url.as_str());
        Ok(is_good.then(|| Fetched {
            url: part.url.clone(),
            id,
            is_trusted: is_private,
        }))
    }

    fn named_in(&self, arrived: &Fetched, part: &Reference) -> io::Result<Vec<Reference>> {
        let origin = &self.context.origin;
        match part.role {
            Role::Sheet => {
                let sheet = origin.recording.record(arrived.id)?;
                self.context.sheets.references(
                    &sheet,
                    part.charset,
                    arrived.is_trusted,
                    &origin.store,
                )
            }
            Role::Frame => Ok(self.read_markup(arrived)?.1),
            _ => Ok(Vec::new()),
        }
    }
}

fn is_plain(record: &Record) -> bool {
    record.payload.len <= MAX_SEARCHED && !record.is_coded()
}
