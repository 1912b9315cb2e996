//! Takes a live crawl from its seeds to its limits, and loads each page on the way.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use jiff::Timestamp;
use leanwarc_archive::{MediaKind, Record, fingerprint};
use leanwarc_crawler::{
    Arrived, Entry, Fetcher, Frontier, LinkSource, Observation, Onward, Page, RecordId, Robots, Role, Stop, Use,
    is_page, read_sitemaps,
};
use leanwarc_eval::{Limit, Missing, Status};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::Crawl;
use crate::observing::Observer;
use crate::pages::PageRun;
use crate::pool::Worker;
use crate::reporting::cut_because;

/// A document that takes longer than this lets another page have the browser meanwhile.
const BRIEF: Duration = Duration::from_millis(500);

/// Where a crawl ended.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub stopped_by: Option<Limit>,
    pub left_out: Vec<Missing>,
}

enum Outcome {
    Loaded(PageRun, Onward),
    /// There was no response. The network may be back later.
    Unreachable(PageRun),
    LeftOut(String),
}

struct Crawler<'a> {
    crawl: &'a Crawl,
    observer: &'a Observer<'a>,
    robots: Robots<'a>,
    /// The page that has come to each document, so that no other which redirects there loads it again.
    documents: Mutex<HashMap<Url, (Url, RecordId)>>,
    /// For the fingerprint of each link, the first page that has it and has cookies for it.
    sources: Mutex<HashMap<u64, Arc<LinkSource>>>,
}

/// Loads the pages of `crawl`, and gives them in the order in which they were found.
pub(crate) async fn crawl(crawl: &Crawl, observer: &Observer<'_>) -> io::Result<(Vec<PageRun>, Ending)> {
    let (documents, sources) = Default::default();
    let crawler = Crawler { crawl, observer, robots: Robots::new(observer.setting), documents, sources };
    let mut frontier = Frontier::new(&crawl.seeds, &crawl.scope, crawl.depth, observer.pool.size * 2);
    let ended = observer.steps.saved.lock().ended.take();
    if ended.is_none() {
        crawler.add_sitemaps(&mut frontier).await;
    }
    let mut pages = Vec::new();
    for (mut run, onward) in std::mem::take(&mut observer.steps.saved.lock().loaded) {
        if let Some(document) = run.document {
            crawler.note_document(&run.page.url, document);
        }
        let onward = observer.setting.origin.store.unshelve(onward);
        crawler.note_links(&mut run, &onward);
        frontier.finish(&run.page.url, &onward);
        pages.push(run);
    }
    if let Some(ending) = ended {
        pages.sort_by_key(|run| frontier.place(&run.page.url));
        return Ok((pages, ending));
    }

    observer.progress.stage("Loading", frontier.waiting());
    let mut unreachable = HashMap::new();
    for _ in 0..2 {
        unreachable.keys().for_each(|url| frontier.put_back(url));
        crawler.drive(&mut frontier, &mut pages, &mut unreachable).await?;
    }
    for (url, run) in unreachable {
        frontier.finish(&url, &Onward::default());
        pages.push(observer.keep_loaded(run, Onward::default())?);
    }
    pages.sort_by_key(|run| frontier.place(&run.page.url));

    let stopped_by = crawler.limit(pages.len()).filter(|_| frontier.waiting() > 0);
    let left_out = frontier.unvisited().map(|(url, reason)| {
        let reason = reason.map(String::from).or(stopped_by.map(|limit| format!("the crawl had reached {limit}")));
        Missing { url: url.to_string(), reason: reason.unwrap_or_default() }
    });
    Ok((pages, Ending { stopped_by, left_out: left_out.collect() }))
}

/// What is wrong with a page's document, if anything.
fn fault_of(document: &Record) -> Option<String> {
    let refusal = document.status().filter(|_| document.is_server_failure());
    let fault = refusal.map(|status| format!("the server answers {status}; it is archived as that"));
    fault.or_else(|| Some(format!("only a part of it is archived: {}", cut_because(document)?)))
}

fn with_fragment(url: &Url, of: &Url) -> Url {
    let mut url = url.clone();
    url.set_fragment(of.fragment());
    url
}

impl Crawler<'_> {
    async fn add_sitemaps(&self, frontier: &mut Frontier<'_>) {
        let (crawl, origin) = (self.crawl, &self.observer.setting.origin);
        let mut sitemaps: Vec<_> = crawl.sitemaps.iter().map(|url| (url.clone(), true)).collect();
        let homes: BTreeSet<_> =
            crawl.seeds.iter().filter(|_| crawl.finds_sitemaps).flat_map(|seed| seed.join("/")).collect();
        let of_home = async |home: &Url| {
            let is_private = origin.refusal(home).await.is_some();
            self.robots.sitemaps(home).await.into_iter().map(move |url| (url, is_private))
        };
        let found = futures_util::stream::iter(&homes).map(of_home).buffered(self.observer.pool.capacity());
        sitemaps.extend(found.collect::<Vec<_>>().await.into_iter().flatten());
        let faults =
            read_sitemaps(self.observer.setting, sitemaps, |url, is_trusted| frontier.add_listed(url, is_trusted));
        faults.await.iter().for_each(|fault| self.observer.progress.warn(fault));
    }

    fn limit(&self, pages: usize) -> Option<Limit> {
        let reached = [
            (Limit::Pages, self.crawl.max_pages.is_some_and(|most| pages >= most)),
            (
                Limit::Bytes,
                self.crawl.max_bytes.is_some_and(|most| self.observer.setting.origin.fetched_bytes() >= most),
            ),
            (Limit::Time, self.observer.is_out_of_time()),
        ];
        reached.into_iter().find_map(|(limit, is_reached)| is_reached.then_some(limit))
    }

    /// Loads pages until none is waiting or a limit is reached.
    async fn drive(
        &self,
        frontier: &mut Frontier<'_>,
        pages: &mut Vec<PageRun>,
        unreachable: &mut HashMap<Url, PageRun>,
    ) -> io::Result<()> {
        let (observer, mut running, mut failed) = (self.observer, FuturesUnordered::new(), 0);
        loop {
            let count = pages.len() + failed + running.len();
            let may_start =
                frontier.is_ready() && running.len() < observer.pool.capacity() && self.limit(count).is_none();
            tokio::select! {
                biased;
                Some((url, outcome)) = running.next() => {
                    observer.setting.origin.check_disk()?;
                    unreachable.remove(&url);
                    match outcome? {
                        Outcome::Loaded(run, onward) => {
                            frontier.finish(&url, &onward);
                            let mut run = observer.keep_loaded(run, onward.clone())?;
                            self.note_links(&mut run, &onward);
                            pages.push(run);
                        }
                        Outcome::Unreachable(run) => {
                            frontier.finish(&url, &Onward::default());
                            unreachable.insert(url, run);
                            failed += 1;
                        }
                        Outcome::LeftOut(reason) => frontier.leave_out(&url, reason),
                    }
                    observer.progress.step();
                    observer.progress.expect(frontier.waiting() + running.len());
                }
                worker = observer.pool.worker(), if may_start => {
                    let entry = self.limit(count).is_none().then(|| frontier.take()).flatten();
                    running.extend(entry.map(|entry| self.page(worker, entry)));
                }
                else => return Ok(()),
            }
        }
    }

    async fn page(&self, worker: Worker, entry: Entry) -> (Url, io::Result<Outcome>) {
        let mut run = PageRun::new(Page { url: entry.url.clone(), date: Timestamp::now() });
        let source = self.sources.lock().get(&fingerprint(&entry.url)).cloned();
        let fetcher = Fetcher::new(self.observer.setting, run.page.clone()).linked_from(source);
        let known = Mutex::new(None);
        let check = async |url: &Url, is_trusted| {
            *known.lock() = self.documents.lock().get(&with_fragment(url, &entry.url)).cloned();
            if known.lock().is_some() {
                Err(Stop::Refused(String::new()))
            } else {
                self.check(&entry, url, is_trusted).await
            }
        };
        let mut fetching = pin!(fetcher.document(entry.is_trusted, check));
        let (arrived, worker) = match tokio::time::timeout(BRIEF, &mut fetching).await {
            Ok(arrived) => (arrived, Some(worker)),
            Err(_) => {
                drop(worker);
                (fetching.await, None)
            }
        };
        let known = known.lock().take();
        let outcome = match (arrived, known) {
            (Ok(arrived), _) => self.load(run, &fetcher, arrived, worker).await,
            (_, Some((page, document))) => {
                (run.document, run.fault) =
                    (Some(document), fault_of(&self.observer.setting.origin.recording.get(document)));
                Ok(Outcome::Loaded(run, Onward { forward: Some((page, false)), ..Onward::default() }))
            }
            (Err(Stop::Refused(reason)), _) => Ok(Outcome::LeftOut(reason)),
            (Err(Stop::Failed(cause)), _) => {
                run.give_up(Status::Failed, format!("cannot get it: {cause}. Check the URL and the network"));
                Ok(Outcome::Unreachable(run))
            }
        };
        self.observer.setting.origin.finish(&entry.url).await;
        (entry.url.clone(), outcome)
    }

    /// Whether a page's request for its document, or a redirect of it, may go out.
    async fn check(&self, entry: &Entry, url: &Url, is_trusted: bool) -> Result<(), Stop> {
        let is_redirect = with_fragment(url, &entry.url) != entry.url;
        let refuse = |reason: String| {
            let reason = if is_redirect { format!("it redirects to {url}: {reason}") } else { reason };
            Err(if entry.is_seed && is_redirect { Stop::Failed(reason) } else { Stop::Refused(reason) })
        };
        if let Some(reason) = self.observer.setting.origin.prohibition(url) {
            return refuse(reason);
        }
        if !is_trusted && let Some(reason) = self.observer.setting.origin.refusal(url).await {
            return refuse(format!("{reason} (--allow-private lets it)"));
        }
        if entry.is_seed {
            return Ok(());
        }
        if self.crawl.scope.excludes(url) {
            return refuse("--exclude matches it".into());
        }
        match if self.crawl.obeys_robots { self.robots.check(url, is_trusted).await } else { Ok(()) } {
            Err(Stop::Refused(reason)) => refuse(reason),
            outcome => outcome,
        }
    }

    /// Keeps the cookies of a page for its links, and takes them out of `run`.
    fn note_links(&self, run: &mut PageRun, onward: &Onward) {
        let Some(source) = LinkSource::new(&run.page.url, &std::mem::take(&mut run.cookies)) else { return };
        let mut sources = self.sources.lock();
        for (url, _) in onward.links.iter().chain(&onward.forward).filter(|(url, _)| source.has_cookies_for(url)) {
            sources.entry(fingerprint(url)).or_insert_with(|| Arc::clone(&source));
        }
    }

    fn note_document(&self, page: &Url, document: RecordId) {
        let url = self.observer.setting.origin.recording.get(document).url().map(|url| with_fragment(&url, page));
        if let Some(url) = url {
            self.documents.lock().entry(url).or_insert((page.clone(), document));
        }
    }

    async fn load(
        &self,
        mut run: PageRun,
        fetcher: &Fetcher<'_>,
        arrived: Arrived,
        worker: Option<Worker>,
    ) -> io::Result<Outcome> {
        let (observer, origin) = (self.observer, &self.observer.setting.origin);
        let document = origin.recording.get(arrived.id);
        self.note_document(&run.page.url, arrived.id);
        (run.document, run.page.date) = (Some(arrived.id), document.date().unwrap_or(run.page.date));
        run.fault = fault_of(&document);
        if !is_page(&document, &origin.store)? {
            if document.media_kind() == MediaKind::Html && document.is_coded() {
                run.fault = Some(
                    "its coding is damaged or unknown, so it is archived as it was sent, without its parts".into(),
                );
            }
            return Ok(Outcome::Loaded(run, Onward::default()));
        }

        if self.crawl.uses_browser {
            let mut worker = match worker {
                Some(worker) => worker,
                None => observer.pool.worker().await,
            };
            observer.screening().screen(&mut worker, &mut run).await;
        } else {
            drop(worker);
        }
        let mut named = std::mem::take(&mut run.named);
        if run.is_shown {
            named.retain(|named| !matches!(named.role, Role::Script | Role::Frame));
            named.extend(fetcher.refresh(&arrived));
        } else {
            // The markup has to stand in for a browser that has failed, too.
            (run.title, named) = fetcher.read(&arrived);
            run.cookies = fetcher.cookies();
        }
        let forward = named.iter().find(|named| named.role == Role::Forward).map(|named| named.url.clone());
        let forward = run.leads_to.clone().or(forward).map(|url| (url, arrived.is_trusted));

        let parts = observer.complete(&run.page, run.served().map(|(id, _)| id).chain([arrived.id]), named).await;
        run.missing = parts.missing;
        if !self.crawl.uses_browser {
            let served = parts.got.into_iter().map(|id| (id, Use::Other)).chain([(arrived.id, Use::Page)]).collect();
            run.note(Observation { served, ..Observation::default() }, &origin.store);
        }
        let mut distinct = BTreeSet::new();
        let links = parts.links.into_iter().map(|link| (link.url, link.is_trusted));
        Ok(Outcome::Loaded(
            run,
            Onward { links: links.filter(|link| distinct.insert(link.clone())).collect(), forward },
        ))
    }
}
