//! Makes the requests of a page without a browser: each with the page's cookies, and through its
//! redirects.

use std::future::ready;
use std::io;
use std::sync::Arc;

use jiff::Timestamp;
use leanwarc_determinism::Closeness;
use parking_lot::Mutex;
use url::Url;

use crate::context::shared::CrawlContext;
use crate::discover::reference::{MAX_URL_BYTES, Role, URL_TOO_LONG};
use crate::error::FetchError;
use crate::fetch::headers::{as_player, headers_of, referrer};
use crate::fetch::link_source::LinkSource;
use crate::fetch::player::Player;
use crate::origin::live::cookies::{Cookie, Jar, cookies_set_by};
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::request::{MAX_REDIRECTS, Page, RecordId, Wanted, redirect_of};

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

/// What has named a URL.
#[derive(Clone, Copy)]
pub(super) struct Naming<'a> {
    /// A document or a style sheet.
    pub from: &'a Url,
    /// The document that has that, if it is known.
    pub frame: Option<&'a Url>,
}

/// The requests of one page, with cookies of its own.
pub struct Fetcher<'a> {
    pub(super) context: &'a Arc<CrawlContext>,
    pub(super) page: Page,
    jar: Jar,
    answers: Mutex<Vec<RecordId>>,
    source: Option<Arc<LinkSource>>,
    pub(super) player: Option<Player>,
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

    /// A fetcher for a [file](Self::file) that belongs to no page.
    pub(super) fn of_file(context: &'a Arc<CrawlContext>, url: &Url) -> Self {
        let (url, date) = (url.clone(), Timestamp::now());
        Self::new(context, Page { url, date })
    }

    /// Lets it fetch its page with the cookies of `source`, if that proves to be a download or is
    /// refused without them.
    #[must_use]
    pub fn linked_from(self, source: Option<Arc<LinkSource>>) -> Self {
        Self { source, ..self }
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
    pub(super) fn failed(&self, fault: io::Error) -> FetchError {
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
    pub(super) async fn follow<F: Future<Output = Result<(), FetchError>>>(
        &self,
        url: &Url,
        role: Role,
        naming: Option<Naming<'_>>,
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
                .ask(url.clone(), role, naming, is_trusted, passed.clone())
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
        naming: Option<Naming<'_>>,
        is_trusted: bool,
        passed: Vec<RecordId>,
    ) -> Result<RecordId, String> {
        let source = self.source.as_ref().filter(|_| role == Role::Link);
        let as_linked = source.and_then(|source| source.headers_of_click(&url, &self.jar));
        let referrer = naming.and_then(|naming| referrer(naming.from, &url));
        let frame = naming.and_then(|naming| naming.frame.cloned());
        let mut headers = headers_of(role, referrer.clone(), &self.jar.pairs(&url));
        if let Some(player) = &self.player {
            let example = player.example_for(&url);
            headers = as_player(
                headers,
                &example.headers,
                example.url.origin() == url.origin(),
            );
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
                frames: frame.as_slice(),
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
}
