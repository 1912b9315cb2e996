//! Takes a live crawl from its seeds to its limits.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use leanwarc_archive::fingerprint;
use leanwarc_crawler::{Frontier, PageLinks, read_sitemaps};
use leanwarc_eval::{Limit, LoginWall, Missing, Status};
use url::{Position, Url};

use crate::capture::live_page::{KnownPages, PageFetcher, PageOutcome};
use crate::capture::loader::Loader;
use crate::capture::login_watch::LoginWatch;
use crate::context::run_context::RunContext;
use crate::context::source::Crawl;
use crate::pages::results::{CrawlEnd, FirstVisit};
use crate::pages::row::PageRow;

/// What a crawl keeps between its rounds. The first starts from the seeds, and each later one from the
/// links that exploring has revealed.
pub(crate) struct LiveCrawl<'a> {
    crawl: &'a Crawl,
    frontier: Frontier<'a>,
    known: KnownPages,
    /// How many pages earlier rounds, or a first try, have done.
    done_before: usize,
    /// The fingerprints of the links that first visits have shown.
    shown_links: HashSet<u64>,
    /// The [keys](route_key) of the pages that are done.
    taken: HashSet<u64>,
    /// Whether an earlier process has ended it, so that it starts no page.
    has_ended: bool,
    /// The links that only exploring has shown.
    revealed: BTreeSet<Url>,
}

/// One round.
struct Crawler<'a, 'c> {
    crawl: &'a Crawl,
    loader: &'a Loader<'a>,
    fetcher: &'a PageFetcher<'a>,
    frontier: &'a mut Frontier<'c>,
    shown_links: &'a mut HashSet<u64>,
    done: Vec<PageRow>,
    done_before: usize,
    logins: LoginWatch<'a>,
    /// The pages that got no response. They are tried once more when all others are done.
    unreachable: HashMap<Url, FirstVisit>,
}

/// What a page has in common with the routes that only show another state of it.
fn route_key(url: &Url) -> u64 {
    let place = url[Position::BeforeHost..Position::AfterPath].trim_end_matches('/');
    fingerprint(place.trim_start_matches("www."))
}

impl<'c> LiveCrawl<'c> {
    pub fn new(crawl: &'c Crawl, run: &RunContext) -> Self {
        let second_try = crawl.second_try.as_deref();
        let seeds = second_try.map_or(&crawl.seeds, |again| &again.added);
        let mut frontier = Frontier::new(seeds, &crawl.scope, crawl.depth, run.browsers.size * 2);
        if let Some(again) = second_try {
            for entry in &again.failed {
                frontier.add(entry.clone());
            }
            for url in &again.done {
                frontier.finish(url, &PageLinks::default());
            }
        }
        Self {
            crawl,
            frontier,
            known: KnownPages::new(run.store()),
            done_before: second_try.map_or(0, |again| again.done.len()),
            shown_links: HashSet::new(),
            taken: (second_try.iter().flat_map(|again| &again.done))
                .map(route_key)
                .collect(),
            has_ended: false,
            revealed: BTreeSet::new(),
        }
    }

    /// Loads the pages that the seeds lead to, and gives them in the order in which they were found.
    pub async fn start(
        &mut self,
        loader: &Loader<'_>,
        end: &mut CrawlEnd,
    ) -> io::Result<Vec<PageRow>> {
        let saved_end = loader.checkpoint.take_crawl_end();
        self.has_ended = saved_end.is_some();
        *end = saved_end.unwrap_or_default();
        self.round(loader, true, end).await
    }

    /// Loads the further pages that exploring the `explored` ones has revealed. If there is none, it lists
    /// the revealed links that were not followed.
    pub async fn follow_revealed(
        &mut self,
        loader: &Loader<'_>,
        explored: &[PageRow],
        end: &mut CrawlEnd,
    ) -> io::Result<Vec<PageRow>> {
        for row in explored {
            for seen in row.observations(loader.run.store()) {
                let mut links = seen?.links;
                self.known.note_acting(&links)?;
                self.frontier.finish(row.url(), &links);
                links
                    .links
                    .retain(|(url, _)| !self.shown_links.contains(&fingerprint(url)));
                self.revealed
                    .extend(links.links.into_iter().map(|(url, _)| url));
            }
        }
        let has_more = self.frontier.waiting() > 0 && !self.has_ended;
        let rows = if has_more {
            self.round(loader, false, end).await?
        } else {
            Vec::new()
        };
        if rows.is_empty() {
            let waiting = HashSet::<_>::from_iter(self.frontier.unvisited().map(|(url, _)| url));
            for url in &self.revealed {
                let because = match self.frontier.reaches(url) {
                    false => "it is out of scope or beyond --depth",
                    true if self.has_ended && waiting.contains(url) => {
                        "the crawl had ended by then"
                    }
                    true => continue,
                };
                end.left_out.push(Missing {
                    url: url.to_string(),
                    reason: format!("input reveals it, but {because}"),
                });
            }
        }
        Ok(rows)
    }

    async fn round(
        &mut self,
        loader: &Loader<'_>,
        is_first: bool,
        end: &mut CrawlEnd,
    ) -> io::Result<Vec<PageRow>> {
        let crawl = self.crawl;
        // Which routes it will take is not known before the round has ended.
        self.limit_routes(loader.run, true);
        let mut crawler = Crawler {
            crawl,
            loader,
            fetcher: &PageFetcher::new(crawl, loader, &self.known),
            frontier: &mut self.frontier,
            shown_links: &mut self.shown_links,
            done: Vec::new(),
            done_before: self.done_before,
            logins: LoginWatch::new(loader.run, crawl.network.credentials.has_secrets()),
            unreachable: HashMap::new(),
        };
        if is_first && !self.has_ended && crawl.second_try.is_none() {
            crawler.add_sitemaps().await;
        }
        crawler.take_up_saved()?;
        if !self.has_ended {
            CrawlEnd {
                stopped_by: end.stopped_by,
                left_out: end.left_out,
                ..
            } = crawler.load_all().await?;
        }
        let Crawler {
            mut done,
            frontier,
            mut logins,
            ..
        } = crawler;
        done.sort_by_cached_key(|row| frontier.place(row.url()));
        for row in &mut done {
            // A page may have been done before the form that it leads to.
            logins.check(row)?;
            if row.outcome().0 == Status::Failed || row.login_wall == Some(LoginWall::Refused) {
                end.failed.extend(frontier.entry(row.url()));
            }
        }
        self.done_before += done.len();
        self.taken
            .extend(done.iter().map(|row| route_key(row.url())));
        let is_at_limit = crawl.max_pages.is_some_and(|most| self.done_before >= most);
        self.limit_routes(loader.run, is_at_limit || end.stopped_by.is_some());
        Ok(done)
    }

    /// A route that the crawl will not take as a page gets no network. That is any link beyond `--depth`, and
    /// any further route if the crawl `is_full`.
    fn limit_routes(&self, run: &RunContext, is_full: bool) {
        let crawl = self.crawl;
        if crawl.depth.is_some() || crawl.max_pages.is_some() || crawl.max_bytes.is_some() {
            let (taken, shown) = (self.taken.clone(), self.shown_links.clone());
            run.origin().limit_routes(move |url| {
                taken.contains(&route_key(url)) || !(is_full || shown.contains(&fingerprint(url)))
            });
        }
    }
}

impl Crawler<'_, '_> {
    async fn add_sitemaps(&mut self) {
        let crawl = self.crawl;
        let run = self.loader.run;
        let mut sitemaps: Vec<_> = crawl
            .sitemaps
            .iter()
            .map(|url| (url.clone(), true))
            .collect();
        if crawl.finds_sitemaps {
            let homes: BTreeSet<_> = crawl.seeds.iter().flat_map(|seed| seed.join("/")).collect();
            let of_home = async |home: &Url| {
                let is_private = run.origin().refusal(home).await.is_some();
                self.fetcher
                    .robots
                    .sitemaps(home)
                    .await
                    .into_iter()
                    .map(move |url| (url, is_private))
            };
            let found = futures_util::stream::iter(&homes)
                .map(of_home)
                .buffered(run.browsers.capacity());
            sitemaps.extend(found.collect::<Vec<_>>().await.into_iter().flatten());
        }
        let add = |url, is_trusted| self.frontier.add_listed(url, is_trusted);
        for fault in read_sitemaps(&run.crawl, sitemaps, add).await {
            run.progress.warn(&fault);
        }
    }

    /// Takes up the pages that earlier processes have loaded.
    fn take_up_saved(&mut self) -> io::Result<()> {
        for saved in self.loader.checkpoint.take_first_visits() {
            let (visit, links) = saved.load(self.loader.run.store())?;
            self.note_done(&visit, &links)?;
            self.frontier.finish(&saved.page.url, &links);
            self.add_done(self.loader.row_of(visit)?)?;
        }
        Ok(())
    }

    fn note_done(&mut self, visit: &FirstVisit, links: &PageLinks) -> io::Result<()> {
        self.shown_links
            .extend(links.links.iter().map(|(url, _)| fingerprint(url)));
        self.fetcher.note_done(visit, links)
    }

    fn add_done(&mut self, mut row: PageRow) -> io::Result<()> {
        self.logins.check(&mut row)?;
        self.done.push(row);
        Ok(())
    }

    async fn load_all(&mut self) -> io::Result<CrawlEnd> {
        self.loader
            .run
            .progress
            .stage("Loading", self.frontier.waiting(), "pages");
        self.load_waiting().await?;
        for url in self.unreachable.keys() {
            self.frontier.put_back(url);
        }
        self.load_waiting().await?;
        for (url, visit) in std::mem::take(&mut self.unreachable) {
            self.frontier.finish(&url, &PageLinks::default());
            self.done
                .push(self.loader.keep(visit, &PageLinks::default())?);
            self.loader.run.progress.step();
        }
        let stopped_by = if self.frontier.waiting() > 0 {
            self.reached_limit(self.done.len())
        } else {
            None
        };
        let left_out = self.frontier.unvisited().map(|(url, reason)| {
            let reason = reason
                .map(String::from)
                .or(stopped_by.map(|limit| format!("the crawl had reached {limit}")));
            Missing {
                url: url.to_string(),
                reason: reason.unwrap_or_default(),
            }
        });
        Ok(CrawlEnd {
            stopped_by,
            left_out: left_out.collect(),
            failed: Vec::new(),
        })
    }

    fn reached_limit(&self, pages: usize) -> Option<Limit> {
        let run = self.loader.run;
        if self
            .crawl
            .max_pages
            .is_some_and(|most| self.done_before + pages >= most)
        {
            Some(Limit::Pages)
        } else if self
            .crawl
            .max_bytes
            .is_some_and(|most| run.origin().fetched_bytes() >= most)
        {
            Some(Limit::Bytes)
        } else {
            run.is_out_of_time().then_some(Limit::Time)
        }
    }

    /// Loads pages until none is waiting or a limit is reached.
    async fn load_waiting(&mut self) -> io::Result<()> {
        let run = self.loader.run;
        let fetcher = self.fetcher;
        let mut running = FuturesUnordered::new();
        let mut failed = 0;
        loop {
            let count = self.done.len() + failed + running.len();
            let may_start = self.frontier.is_ready()
                && running.len() < run.browsers.capacity()
                && self.reached_limit(count).is_none();
            tokio::select! {
                biased;
                Some((outcome, url)) = running.next() => {
                    run.origin().check_disk()?;
                    let outcome = outcome?;
                    failed += usize::from(matches!(outcome, PageOutcome::Unreachable(_)));
                    self.finish_page(url, outcome, running.len())?;
                }
                worker = run.browsers.worker(), if may_start => {
                    // Time has passed while we waited for the worker.
                    if self.reached_limit(count).is_none()
                        && let Some(entry) = self.frontier.take()
                    {
                        running.push(async move {
                            (fetcher.fetch(worker, &entry).await, entry.url)
                        });
                    }
                }
                else => return Ok(()),
            }
        }
    }

    /// `running` is the number of the other pages that are under way.
    fn finish_page(&mut self, url: Url, outcome: PageOutcome, running: usize) -> io::Result<()> {
        self.unreachable.remove(&url);
        let loaded = match outcome {
            PageOutcome::Loaded(visit, links) => {
                self.frontier.finish(&url, &links);
                Some((visit, links))
            }
            PageOutcome::Unreachable(visit) => {
                self.frontier.finish(&url, &PageLinks::default());
                self.unreachable.insert(url, visit);
                None
            }
            PageOutcome::LeftOut(reason) => {
                self.frontier.leave_out(&url, reason);
                None
            }
        };
        let open = running + usize::from(loaded.is_some());
        let room = self.crawl.max_pages.unwrap_or(usize::MAX);
        let room = room.saturating_sub(self.done_before + self.done.len() + open);
        let progress = self.loader.run.progress;
        progress.expect(open + self.frontier.waiting().min(room));
        if let Some((visit, links)) = loaded {
            self.note_done(&visit, &links)?;
            self.add_done(self.loader.keep(visit, &links)?)?;
            progress.step();
        }
        Ok(())
    }
}
