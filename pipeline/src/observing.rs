//! Visits all pages: each once, to settle what is blocked, and then each in depth.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use jiff::Timestamp;
use leanwarc_crawler::{Conditions, Notebook, Page, Setting, Strategy, explore};
use leanwarc_eval::Status;

use crate::Progress;
use crate::explorations::Explorations;
use crate::held::Holdings;
use crate::pages::{PageRun, remove_parts};
use crate::pool::Pool;
use crate::screening::Screening;

/// How many times in a row a live page may send the reader on by script or by `<meta>`.
const MAX_FORWARDS: usize = 3;

/// The visits of a run, and the pages that they are about.
pub(crate) struct Observer<'a> {
    pub pool: Pool,
    pub setting: Arc<Setting>,
    pub conditions: Conditions,
    pub progress: &'a dyn Progress,
}

impl Observer<'_> {
    /// Loads each page, sorts pages from their parts, and settles what stays blocked.
    pub async fn screen(
        &mut self,
        pages: &mut Vec<PageRun>,
        unobserved: &mut Vec<PageRun>,
        checks_filters: bool,
    ) -> io::Result<()> {
        let setting = Arc::clone(&self.setting);
        let mut guesses: Vec<_> = pages.extract_if(.., |run| run.is_guess).collect();
        self.load(pages, checks_filters).await;
        remove_parts(&mut guesses, &pages.iter().collect::<Vec<_>>(), &setting.origin);
        self.load(&mut guesses, checks_filters).await;
        remove_parts(&mut guesses, &[], &setting.origin);
        pages.extend(guesses);
        remove_parts(unobserved, &pages.iter().collect::<Vec<_>>(), &setting.origin);

        let mut known: HashSet<_> = pages.iter().map(|run| run.page.url.clone()).collect();
        for _ in 0..if setting.origin.is_live() { MAX_FORWARDS } else { 0 } {
            let onward = pages.iter().filter_map(|run| run.leads_to.clone()).filter(|url| known.insert(url.clone()));
            let mut onward: Vec<_> = onward.map(|url| PageRun::new(Page { url, date: Timestamp::now() })).collect();
            self.load(&mut onward, checks_filters).await;
            pages.extend(onward);
        }

        // What is in the archive for one page will load on all, so all are explored with it.
        let Some(screen) = self.conditions.screen.as_mut().map(Arc::make_mut) else { return Ok(()) };
        let holdings = Holdings::new(&setting.origin, pages);
        let mut kept: Vec<_> = pages.iter().flat_map(|run| run.served().map(|(id, _)| id)).collect();
        for run in pages.iter().filter(|run| run.holds_back).chain(unobserved.iter()) {
            kept.extend(holdings.of(run)?);
        }
        let urls = kept.into_iter().filter_map(|id| setting.origin.recording.get(id).url());
        urls.for_each(|url| screen.spare(&url));
        Ok(())
    }

    async fn load(&mut self, pages: &mut [PageRun], checks_filters: bool) {
        let screening = Screening { setting: &self.setting, conditions: &self.conditions, checks_filters };
        let job = async |worker: &mut _, run: &mut PageRun| {
            if self.setting.origin.is_live() {
                run.page.date = Timestamp::now();
            }
            screening.screen(worker, run).await;
        };
        self.pool.map(("Loading", self.progress), pages, job).await;
    }

    pub async fn explore(
        &mut self,
        pages: &mut [PageRun],
        strategy: Strategy,
        mut saved: Option<Explorations>,
    ) -> io::Result<()> {
        let (setting, conditions) = (&self.setting, &self.conditions);
        saved.iter_mut().for_each(|saved| saved.recall(pages, &setting.origin));
        // A live page without scripts may still load other images at another width.
        let has_more = |run: &PageRun| setting.origin.is_live() || run.seen.iter().any(|seen| !seen.scripts.is_empty());
        let mut chosen: Vec<_> =
            pages.iter_mut().filter(|run| run.is_shown && run.explored.is_none() && has_more(run)).collect();
        // The heaviest first, so that no worker is left alone with one at the end.
        chosen.sort_by_cached_key(|run| std::cmp::Reverse(run.seen.first().map(|seen| seen.registered.len())));
        let job = async |worker: &mut crate::pool::Worker, run: &mut PageRun| {
            let notebook = Notebook::default();
            match worker
                .visit(async |browser| explore(browser, setting, &run.page, conditions, strategy, &notebook).await)
                .await
            {
                Ok(explored) => run.explored = Some(explored),
                Err(error) => run.give_up(Status::KeptWhole, format!("exploring broke off: {error}")),
            }
            let seen = notebook.take();
            let outcome = saved.iter().try_for_each(|saved| saved.save(run, &seen, &setting.origin));
            run.seen.push(seen);
            outcome
        };
        self.pool.map(("Exploring", self.progress), chosen, job).await.into_iter().collect()
    }
}
