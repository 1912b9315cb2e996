//! Visits each page once, and settles what is blocked.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Instant;

use leanwarc_crawler::{Conditions, Fetcher, Onward, Page, Parts, RecordId, Reference, Setting};

use crate::Progress;
use crate::finding::remove_parts;
use crate::held::Holdings;
use crate::pages::PageRun;
use crate::pool::{Pool, Worker};
use crate::screening::Screening;
use crate::steps::{Loaded, Step, Steps};

pub(crate) const OUT_OF_TIME: &str = "the crawl had reached --max-time";

/// The visits of a run.
pub(crate) struct Observer<'a> {
    pub pool: Pool,
    pub setting: &'a Arc<Setting>,
    pub steps: &'a Steps<'a>,
    pub conditions: Conditions,
    pub checks_filters: bool,
    pub explores: bool,
    /// When the last visit may start.
    pub deadline: Option<Instant>,
    pub progress: &'a dyn Progress,
}

impl Observer<'_> {
    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn screening(&self) -> Screening<'_> {
        let Self { setting, checks_filters, explores, .. } = *self;
        Screening { setting, conditions: &self.conditions, checks_filters, explores }
    }

    /// Saves a page that has had its first visit, and tells of it.
    pub fn keep_loaded(&self, run: PageRun, onward: Onward) -> io::Result<PageRun> {
        self.steps.save(&Step::Loaded { run: Loaded::of(&run, &self.setting.origin.store), onward })?;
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
        kept.sort();
        kept.dedup();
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
}
