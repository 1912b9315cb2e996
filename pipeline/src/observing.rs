//! Visits all pages: each once, to settle what is blocked, and then each in depth.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Instant;

use leanwarc_crawler::{
    Conditions, Explored, Fetcher, Notebook, Observation, Onward, Page, Parts, RecordId, Reference, Role, Setting,
    Strategy, explore,
};
use leanwarc_eval::Status;

use crate::Progress;
use crate::explorations::Explorations;
use crate::held::Holdings;
use crate::pages::{PageRun, remove_parts};
use crate::pool::{Pool, Worker};
use crate::screening::Screening;
use crate::steps::{Step, Steps};

pub(crate) const OUT_OF_TIME: &str = "the crawl had reached --max-time";

/// The visits of a run.
pub(crate) struct Observer<'a> {
    pub pool: Pool,
    pub setting: &'a Arc<Setting>,
    pub steps: &'a Steps<'a>,
    pub conditions: Conditions,
    pub checks_filters: bool,
    /// When the last visit may start.
    pub deadline: Option<Instant>,
    pub progress: &'a dyn Progress,
}

impl Observer<'_> {
    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn screening(&self) -> Screening<'_> {
        Screening { setting: self.setting, conditions: &self.conditions, checks_filters: self.checks_filters }
    }

    /// Saves a page that has had its first visit, and tells of it.
    pub fn keep_loaded(&self, run: PageRun, onward: Onward) -> io::Result<PageRun> {
        self.steps.save(&Step::Loaded { run: run.clone().into(), onward })?;
        let (status, reason) = run.outcome();
        let http_status = run.document.and_then(|id| self.setting.origin.recording.get(id).status());
        self.progress.loaded(&run.page.url, status, http_status, reason);
        Ok(run)
    }

    /// Loads each page of an archive, and sorts pages from their parts.
    pub async fn load_recorded(
        &self,
        stage: &str,
        pages: &mut Vec<PageRun>,
        unobserved: &mut Vec<PageRun>,
    ) -> io::Result<()> {
        let saved = std::mem::take(&mut self.steps.saved.lock().loaded);
        let mut saved: HashMap<_, _> = saved.into_iter().map(|(run, _)| (run.page.clone(), run)).collect();
        let mut load = async |pages: &mut [PageRun]| {
            let new = pages.iter_mut().filter_map(|run| match saved.remove(&run.page) {
                Some(loaded) => {
                    *run = loaded;
                    None
                }
                None => Some(run),
            });
            let job = async |mut worker: Worker, run: &mut PageRun| {
                self.screening().screen(&mut worker, run).await;
                self.keep_loaded(run.clone(), Onward::default()).map(drop)
            };
            self.pool.map((stage, self.progress), new, job).await
        };
        let (origin, mut guesses) =
            (&self.setting.origin, pages.extract_if(.., |run| run.is_guess).collect::<Vec<_>>());
        load(pages).await?;
        remove_parts(&mut guesses, &pages.iter().collect::<Vec<_>>(), origin);
        load(&mut guesses).await?;
        remove_parts(&mut guesses, &[], origin);
        pages.extend(guesses);
        remove_parts(unobserved, &pages.iter().collect::<Vec<_>>(), origin);
        Ok(())
    }

    /// What is in the archive for one page will load on all, so all are explored with it.
    pub fn settle_filters(&mut self, pages: &[PageRun], unobserved: &[PageRun]) -> io::Result<()> {
        let origin = &self.setting.origin;
        let Some(screen) = self.conditions.screen.as_mut().map(Arc::make_mut) else { return Ok(()) };
        let holdings = Holdings::new(origin, pages);
        let mut kept: Vec<_> = pages.iter().flat_map(|run| run.served().map(|(id, _)| id)).collect();
        for run in pages.iter().filter(|run| run.holds_back).chain(unobserved) {
            kept.extend(holdings.of(run)?);
        }
        kept.into_iter().filter_map(|id| origin.recording.get(id).url()).for_each(|url| screen.spare(&url));
        Ok(())
    }

    /// Fetches what a live page has `named` and not asked for, and waits for all its downloads. `served`
    /// gives it its cookies.
    pub async fn complete(&self, page: &Page, served: impl Iterator<Item = RecordId>, named: Vec<Reference>) -> Parts {
        let fetcher = Fetcher::new(self.setting, page.clone());
        fetcher.take_cookies(served);
        let mut parts = fetcher.parts(named, self.conditions.screen.as_deref()).await;
        parts.missing.extend(self.setting.origin.finish(&page.url).await);
        parts
    }

    pub async fn explore(
        &self,
        pages: &mut [PageRun],
        strategy: Strategy,
        mut shared: Option<Explorations>,
    ) -> io::Result<()> {
        let (setting, conditions) = (self.setting, &self.conditions);
        for run in pages.iter_mut() {
            if let Some((seen, outcome)) = self.steps.saved.lock().explored.remove(&run.page) {
                setting.recall(&seen);
                note_explored(run, seen, outcome);
            }
        }
        shared.iter_mut().for_each(|shared| shared.recall(pages, &setting.origin));
        // A live page without scripts may still load other images at another width.
        let has_more = |run: &PageRun| setting.origin.is_live() || run.seen.iter().any(|seen| !seen.scripts.is_empty());
        let mut chosen: Vec<_> =
            pages.iter_mut().filter(|run| run.is_shown && !run.is_explored && has_more(run)).collect();
        chosen.sort_by_cached_key(|run| run.heaviest_first());
        let job = async |mut worker: Worker, run: &mut PageRun| {
            if self.is_out_of_time() {
                run.give_up(Status::KeptWhole, format!("it was not explored: {OUT_OF_TIME}"));
                return Ok(());
            }
            let notebook = Notebook::default();
            let outcome = worker
                .visit(async |browser| explore(browser, setting, &run.page, conditions, strategy, &notebook).await);
            let outcome = outcome.await.map_err(|error| error.to_string());
            drop(worker);
            let mut seen = notebook.take();
            let mut named = std::mem::take(&mut seen.references);
            named.retain(|named| matches!(named.role, Role::Sheet | Role::Image | Role::Other));
            self.complete(&run.page, seen.served.iter().map(|(id, _)| *id), named).await;
            for (shared, explored) in shared.iter().zip(&outcome) {
                shared.save(&run.page, *explored, &seen, &setting.origin)?;
            }
            self.steps.save(&Step::Explored {
                page: run.page.clone(),
                seen: seen.clone().into(),
                outcome: outcome.clone(),
            })?;
            note_explored(run, seen, outcome);
            Ok(())
        };
        self.pool.map(("Exploring", self.progress), chosen, job).await.map(drop)
    }
}

fn note_explored(run: &mut PageRun, seen: Observation, outcome: Result<Explored, String>) {
    run.is_explored = true;
    run.seen.push(seen);
    match outcome {
        Ok(explored) => run.explored = Some(explored),
        Err(error) => run.give_up(Status::KeptWhole, format!("exploring broke off: {error}")),
    }
}
