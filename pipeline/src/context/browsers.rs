//! A few browsers that share out pages. A browser that fails is replaced.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use leanwarc_browser::{Browser, Error, Executable};
use leanwarc_crawler::VisitError;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::context::config::Workers;
use crate::context::progress::Progress;

const TRIES_AFTER_CRASH: u32 = 3;
/// For each browser, how many pages may be under way. The others are waiting for downloads.
const PAGES_A_WORKER: usize = 8;

/// The use of one browser, until it is dropped.
pub(crate) struct Worker {
    pool: BrowserPool,
    browser: Option<Browser>,
    _turn: Option<OwnedSemaphorePermit>,
}

impl Worker {
    /// Makes a visit. If the browser dies under it or the page hangs, it is made again in a new
    /// browser.
    pub async fn visit<T>(
        &mut self,
        visit: impl AsyncFn(&mut Browser) -> Result<T, VisitError>,
    ) -> Result<T, VisitError> {
        self.visit_with(true, visit).await
    }

    /// The same, but a page that hangs is tried again only if it `deserves_retry`.
    pub async fn visit_with<T>(
        &mut self,
        deserves_retry: bool,
        visit: impl AsyncFn(&mut Browser) -> Result<T, VisitError>,
    ) -> Result<T, VisitError> {
        let mut left = TRIES_AFTER_CRASH;
        loop {
            match self.attempt(&visit).await {
                Err(VisitError::Browser(
                    Error::Crashed | Error::Launch { .. } | Error::Refused(..),
                )) if left > 0 => left -= 1,
                Err(VisitError::Browser(Error::Hung(_))) if left > 0 && deserves_retry => left = 0,
                outcome => return outcome,
            }
        }
    }

    async fn attempt<T>(
        &mut self,
        visit: &impl AsyncFn(&mut Browser) -> Result<T, VisitError>,
    ) -> Result<T, VisitError> {
        let mut browser = match self.browser.take() {
            Some(browser) => browser,
            None => self.pool.launch().await?,
        };
        let outcome = visit(&mut browser).await;
        if !matches!(outcome, Err(VisitError::Browser(_))) && browser.close_tab().await.is_ok() {
            self.browser = Some(browser);
        }
        outcome
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.pool.idle.lock().extend(self.browser.take());
    }
}

#[derive(Clone)]
pub(crate) struct BrowserPool {
    executable: Option<Executable>,
    draws: bool,
    idle: Arc<Mutex<Vec<Browser>>>,
    turns: Arc<Semaphore>,
    pub size: usize,
    /// The browser's name and version.
    pub product: Option<String>,
}

impl BrowserPool {
    /// Starts one browser, to learn early whether it works. The others start when they have a page.
    pub async fn start(workers: &Workers) -> Result<Self, Error> {
        let pool = Self {
            executable: Some(Executable::find(workers.browser.as_deref())?),
            ..Self::without_browser(workers)
        };
        let first = pool.launch().await?;
        let product = Some(first.product().into());
        pool.idle.lock().push(first);
        Ok(Self { product, ..pool })
    }

    /// Workers that take turns at other work.
    pub fn without_browser(workers: &Workers) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let size = workers
            .count
            .map_or((cores * 2).min(16), usize::from)
            .min(1 << 16);
        Self {
            executable: None,
            draws: false,
            idle: Arc::default(),
            turns: Arc::new(Semaphore::new(size)),
            size,
            product: None,
        }
    }

    /// Browsers that can take pictures, in place of these.
    pub fn drawing(&self) -> Self {
        self.close_idle();
        Self {
            draws: true,
            idle: Arc::default(),
            ..self.clone()
        }
    }

    /// Ends the browsers that no worker has.
    pub fn close_idle(&self) {
        self.idle.lock().clear();
    }

    async fn launch(&self) -> Result<Browser, Error> {
        let executable = self.executable.as_ref().ok_or(Error::NotFound)?;
        Browser::launch(executable, self.draws).await
    }

    /// How many pages may be under way.
    pub fn capacity(&self) -> usize {
        self.size * PAGES_A_WORKER
    }

    /// Waits for a worker to be free.
    pub async fn worker(&self) -> Worker {
        let turn = Arc::clone(&self.turns).acquire_owned().await.ok();
        Worker {
            pool: self.clone(),
            browser: self.idle.lock().pop(),
            _turn: turn,
        }
    }

    /// Runs `job` on each item as one stage, and gives the results in the items' order, or the
    /// first error. Each item comes with the URL of its page. A job may drop its worker before it
    /// ends.
    pub async fn map<T, R, E>(
        &self,
        stage: &str,
        unit: &str,
        progress: &dyn Progress,
        items: impl IntoIterator<Item = (String, T)>,
        job: impl AsyncFn(Worker, T) -> Result<R, E>,
    ) -> Result<Vec<R>, E> {
        let items: Vec<_> = items.into_iter().enumerate().collect();
        if !items.is_empty() {
            progress.stage(stage, items.len(), unit);
        }
        let job = &job;
        let jobs = stream::iter(items).map(|(at, (url, item))| async move {
            (at, url, job(self.worker().await, item).await)
        });
        let mut jobs = jobs.buffer_unordered(self.capacity());
        let mut results = Vec::new();
        while let Some((at, url, result)) = jobs.next().await {
            results.push((at, result?));
            progress.page_step(&url);
        }
        results.sort_by_key(|(at, _)| *at);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
