//! Fetches one page of a live crawl, loads it, and fetches all that it names.

use std::io;
use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use itertools::Itertools;
use jiff::Timestamp;
use leanwarc_archive::{MediaKind, Record, Store, Table, fingerprint};
use leanwarc_crawler::{
    Cookie, Entry, FetchError, Fetched, Fetcher, LinkSource, Observation, Page, PageLinks,
    RecordId, Robots, Role, Use, is_manifest, is_page, url_acts,
};
use leanwarc_eval::Status;
use url::Url;

use crate::capture::loader::Loader;
use crate::context::browsers::Worker;
use crate::context::source::Crawl;
use crate::pages::results::{FirstVisit, PageFacts};
use crate::pages::row::cut_because;

/// A page's document is fetched before the browser is used. One that takes longer than this lets
/// another page have the browser meanwhile, so that downloads and slow servers hold up none.
const BRIEF: Duration = Duration::from_millis(500);

pub(crate) enum PageOutcome {
    Loaded(FirstVisit, PageLinks),
    /// There was no response. The network may be back later.
    Unreachable(FirstVisit),
    LeftOut(String),
}

pub(crate) struct PageFetcher<'a> {
    crawl: &'a Crawl,
    loader: &'a Loader<'a>,
    pub robots: Robots<'a>,
    known: &'a KnownPages,
}

/// What the pages of a crawl have told of others.
pub(crate) struct KnownPages {
    /// The page that has come to each document, so that no other which redirects there loads it
    /// again.
    documents: Table<Url, (Url, RecordId)>,
    /// For the fingerprint of each link, the first page that has it and has cookies for it.
    link_sources: Table<u64, Url>,
    /// The cookies of those pages.
    cookies: Table<Url, Vec<Cookie>>,
    /// The links that some page has shown to act.
    acting: Table<Url, bool>,
}

impl KnownPages {
    pub fn new(store: &Store) -> Self {
        Self {
            documents: store.table(),
            link_sources: store.table(),
            cookies: store.table(),
            acting: store.table(),
        }
    }

    pub fn note_acting(&self, links: &PageLinks) -> io::Result<()> {
        links
            .acting
            .iter()
            .try_for_each(|url| self.acting.insert(url, &true).map(drop))
    }
}

/// What is wrong with a page's document, if anything.
fn fault_of(document: &Record) -> Option<String> {
    match document.status() {
        Some(status) if document.is_server_failure() => Some(format!(
            "the server answers {status}; it is archived as that"
        )),
        _ => Some(format!(
            "only a part of it is archived: {}",
            cut_because(document)?
        )),
    }
}

fn with_fragment(url: &Url, of: &Url) -> Url {
    let mut url = url.clone();
    url.set_fragment(of.fragment());
    url
}

impl<'a> PageFetcher<'a> {
    pub fn new(crawl: &'a Crawl, loader: &'a Loader<'a>, known: &'a KnownPages) -> Self {
        Self {
            crawl,
            loader,
            robots: Robots::new(&loader.run.crawl),
            known,
        }
    }

    /// Keeps what later pages need of one that is done: its document, and its cookies for its
    /// links.
    pub fn note_done(&self, visit: &FirstVisit, links: &PageLinks) -> io::Result<()> {
        let page = &visit.facts.page.url;
        if let Some(document) = visit.facts.document {
            self.note_document(page, document)?;
        }
        self.known.note_acting(links)?;
        let Some(source) = LinkSource::new(page, &visit.cookies) else {
            return Ok(());
        };
        self.known.cookies.insert(page, &visit.cookies)?;
        for (url, _) in links
            .links
            .iter()
            .chain(&links.forward)
            .filter(|(url, _)| source.has_cookies_for(url))
        {
            self.known
                .link_sources
                .get_or_insert_with(&fingerprint(url), || Ok(page.clone()))?;
        }
        Ok(())
    }

    fn note_document(&self, page: &Url, document: RecordId) -> io::Result<()> {
        if let Some(url) = self.loader.run.recording().record(document)?.url() {
            self.known
                .documents
                .get_or_insert_with(&with_fragment(&url, page), || Ok((page.clone(), document)))?;
        }
        Ok(())
    }

    fn link_source(&self, url: &Url) -> io::Result<Option<Arc<LinkSource>>> {
        let Some(page) = self.known.link_sources.get(&fingerprint(url))? else {
            return Ok(None);
        };
        Ok(self
            .known
            .cookies
            .get(&page)?
            .and_then(|cookies| LinkSource::new(&page, &cookies)))
    }

    pub async fn fetch(&self, worker: Worker, entry: &Entry) -> io::Result<PageOutcome> {
        let run = self.loader.run;
        let mut facts = PageFacts::new(
            Page {
                url: entry.url.clone(),
                date: Timestamp::now(),
            },
            None,
        );
        let fetcher =
            Fetcher::new(&run.crawl, facts.page.clone()).linked_from(self.link_source(&entry.url)?);
        // Set if the page leads to a document that another page has loaded.
        let known = OnceLock::new();
        let check = async |url: &Url, is_trusted| match self
            .known
            .documents
            .get(&with_fragment(url, &entry.url))
            .transpose()
        {
            Some(found) => {
                known.get_or_init(|| found);
                Err(FetchError::Refused(String::new()))
            }
            None => self.check(entry, url, is_trusted).await,
        };
        let (fetched, worker) = {
            let mut fetching = pin!(fetcher.document(entry.is_trusted, check));
            match tokio::time::timeout(BRIEF, &mut fetching).await {
                Ok(fetched) => (fetched, Some(worker)),
                Err(_) => {
                    drop(worker);
                    (fetching.await, None)
                }
            }
        };
        let outcome = match (fetched, known.into_inner().transpose()?) {
            (Ok(fetched), _) => self.load(facts, &fetcher, fetched, worker).await?,
            (_, Some((page, document))) => {
                facts.document = Some(document);
                facts.fault = fault_of(&run.recording().record(document)?);
                let links = PageLinks {
                    forward: Some((page, false)),
                    ..PageLinks::default()
                };
                PageOutcome::Loaded(FirstVisit::new(facts), links)
            }
            (Err(FetchError::Refused(reason)), _) => PageOutcome::LeftOut(reason),
            (Err(FetchError::Failed(cause)), _) => {
                let failure = Some((
                    Status::Failed,
                    format!("cannot get it: {cause}. Check the URL and the network"),
                ));
                PageOutcome::Unreachable(FirstVisit {
                    failure,
                    ..FirstVisit::new(facts)
                })
            }
        };
        run.origin().finish(&entry.url).await;
        Ok(outcome)
    }

    /// Whether requesting `url` for `entry` would do something that the user has not asked for.
    fn would_act(&self, entry: &Entry, url: &Url) -> bool {
        let acts = |url: &Url| url_acts(url) || !matches!(self.known.acting.get(url), Ok(None));
        let url = &with_fragment(url, &entry.url);
        let is_asked_for = || {
            self.crawl.scope.includes_on_purpose(url)
                || (acts(&entry.url) && self.crawl.seeds.contains(&entry.url))
        };
        self.loader.run.origin().is_signed_in_at(url) && acts(url) && !is_asked_for()
    }

    /// Whether a page's request for its document, or a redirect of it, may go out.
    async fn check(&self, entry: &Entry, url: &Url, is_trusted: bool) -> Result<(), FetchError> {
        let is_redirect = with_fragment(url, &entry.url) != entry.url;
        let refuse = |reason: String| {
            let reason = if is_redirect {
                format!("it redirects to {url}: {reason}")
            } else {
                reason
            };
            Err(if entry.is_seed && is_redirect {
                FetchError::Failed(reason)
            } else {
                FetchError::Refused(reason)
            })
        };
        if let Some(reason) = self.loader.run.origin().prohibition(url) {
            return refuse(reason);
        }
        if !is_trusted && let Some(reason) = self.loader.run.origin().refusal(url).await {
            return refuse(format!("{reason} (--allow-private lets it)"));
        }
        if self.would_act(entry, url) {
            return refuse(
                "it would act in your name (a seed or an --include for it takes it)".into(),
            );
        }
        if entry.is_seed {
            return Ok(());
        }
        if self.crawl.scope.excludes(url) {
            return refuse("--exclude matches it".into());
        }
        match if self.crawl.obeys_robots {
            self.robots.check(url, is_trusted).await
        } else {
            Ok(())
        } {
            Err(FetchError::Refused(reason)) => refuse(reason),
            outcome => outcome,
        }
    }

    async fn load(
        &self,
        mut facts: PageFacts,
        fetcher: &Fetcher<'_>,
        fetched: Fetched,
        worker: Option<Worker>,
    ) -> io::Result<PageOutcome> {
        let run = self.loader.run;
        let document = run.recording().record(fetched.id)?;
        self.note_document(&facts.page.url, fetched.id)?;
        facts.document = Some(fetched.id);
        facts.page.date = document.date().unwrap_or(facts.page.date);
        facts.fault = fault_of(&document);
        if !is_page(&document, run.store())? {
            if document.media_kind() == MediaKind::Html && document.is_coded() {
                facts.fault = Some(
                    "its coding is damaged or unknown, so it is archived as it was sent, without its parts".into(),
                );
            }
            if is_manifest(&document) {
                drop(worker);
                let only = [fetched.id].into_iter();
                run.fetch_parts(&facts.page, only, Vec::new(), None).await?;
            }
            return Ok(PageOutcome::Loaded(
                FirstVisit::new(facts),
                PageLinks::default(),
            ));
        }
        let mut visit = if self.crawl.uses_browser {
            let mut worker = match worker {
                Some(worker) => worker,
                None => run.browsers.worker().await,
            };
            self.loader.visitor().visit(&mut worker, facts).await?
        } else {
            drop(worker);
            FirstVisit::new(facts)
        };
        let links = self.fetch_parts(&mut visit, fetcher, &fetched).await?;
        Ok(PageOutcome::Loaded(visit, links))
    }

    /// Fetches what the page names and has not asked for, and gives its links.
    async fn fetch_parts(
        &self,
        visit: &mut FirstVisit,
        fetcher: &Fetcher<'_>,
        fetched: &Fetched,
    ) -> io::Result<PageLinks> {
        let mut named: Vec<_> = visit
            .seen
            .iter_mut()
            .flat_map(|seen| std::mem::take(&mut seen.references))
            .collect();
        if visit.facts.is_shown {
            named.retain(|named| !matches!(named.role, Role::Script | Role::Frame));
            named.extend(fetcher.read_refresh(fetched)?);
        } else {
            // The markup has to stand in for a browser that has failed, too.
            (visit.facts.title, named) = fetcher.read_markup(fetched)?;
            visit.cookies = fetcher.cookies()?;
        }
        let refresh = named
            .iter()
            .find(|named| named.role == Role::Forward)
            .map(|named| named.url.clone());
        let forward = visit
            .facts
            .leads_to
            .clone()
            .or(refresh)
            .map(|url| (url, fetched.is_trusted));

        let served = visit
            .served()
            .map(|(id, _)| id)
            .sorted()
            .chain([fetched.id]);
        let parts = self
            .loader
            .run
            .fetch_parts(
                &visit.facts.page,
                served,
                named,
                self.loader.policy.blocks(),
            )
            .await?;
        visit.facts.missing = parts.missing;
        if !self.crawl.uses_browser {
            let served = parts
                .got
                .into_iter()
                .map(|id| (id, Use::Other))
                .chain([(fetched.id, Use::Page)]);
            visit.seen.push(Observation {
                served: served.collect(),
                ..Observation::default()
            });
        }
        let origin = self.loader.run.origin();
        Ok(PageLinks {
            forward,
            ..PageLinks::among(&parts.links, |url| origin.is_signed_in_at(url))
        })
    }
}
