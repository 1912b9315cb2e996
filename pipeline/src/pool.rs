//! A few browsers that share out pages. A browser that fails is replaced.

use futures_util::future::join_all;
use leanwarc_browser::{Browser, Error, Executable};
use leanwarc_crawler::VisitError;
use parking_lot::Mutex;

use crate::{Progress, Workers};

pub(crate) struct Worker {
    executable: Executable,
    browser: Option<Browser>,
}

impl Worker {
    /// Makes a visit, and makes it once more if the browser dies under it.
    pub async fn visit<T>(
        &mut self,
        visit: impl AsyncFn(&mut Browser) -> Result<T, VisitError>,
    ) -> Result<T, VisitError> {
        match self.attempt(&visit).await {
            Err(VisitError::Browser(Error::Crashed)) => self.attempt(&visit).await,
            outcome => outcome,
        }
    }

    async fn attempt<T>(
        &mut self,
        visit: &impl AsyncFn(&mut Browser) -> Result<T, VisitError>,
    ) -> Result<T, VisitError> {
        let mut browser = match self.browser.take() {
            Some(browser) => browser,
            None => Browser::launch(&self.executable).await?,
        };
        let outcome = visit(&mut browser).await;
        if !matches!(outcome, Err(VisitError::Browser(_))) && browser.close_tab().await.is_ok() {
            self.browser = Some(browser);
        }
        outcome
    }
}

pub(crate) struct Pool {
    workers: Vec<Worker>,
    /// The browser's name and version.
    pub product: String,
}

impl Pool {
    /// Starts one browser, to learn early whether it works. The others start when they have a page.
    pub async fn start(options: &Workers) -> Result<Self, Error> {
        let executable = Executable::find(options.browser.as_deref())?;
        let mut first = Some(Browser::launch(&executable).await?);
        let product = first.iter().map(Browser::product).collect();
        let workers =
            (0..options.count.get()).map(|_| Worker { executable: executable.clone(), browser: first.take() });
        Ok(Self { workers: workers.collect(), product })
    }

    /// Runs `job` on each item as one stage, and gives the results in the items' order.
    pub async fn map<T, R>(
        &mut self,
        (stage, progress): (&str, &dyn Progress),
        items: impl IntoIterator<Item = T>,
        job: impl AsyncFn(&mut Worker, T) -> R,
    ) -> Vec<R> {
        let items: Vec<_> = items.into_iter().enumerate().collect();
        if !items.is_empty() {
            progress.stage(stage, items.len());
        }
        let queue = Mutex::new(items.into_iter());
        let take = || queue.lock().next();
        let shifts = self.workers.iter_mut().map(async |worker| {
            let mut results = Vec::new();
            while let Some((at, item)) = take() {
                results.push((at, job(worker, item).await));
                progress.step();
            }
            results
        });
        let mut results: Vec<_> = join_all(shifts).await.into_iter().flatten().collect();
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
