//! Checks a finished archive as it is stored, with its own pins and no filters.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use leanwarc_archive::{Blob, Store, parse_timestamp14, read_unpruned};
use leanwarc_browser::Device;
use leanwarc_crawler::{
    CrawlContext, Itinerary, Origin, Page, Recording, VisitError, VisitOptions,
};
use leanwarc_determinism::ClientProfile;
use leanwarc_eval::Status;
use serde::Deserialize;
use tempfile::TempDir;
use url::Url;

use crate::compare::reference::{Reference, observe};
use crate::context::browsers::{BrowserPool, Worker};
use crate::context::config::{Reading, Workers};
use crate::context::progress::Progress;
use crate::error::Error;
use crate::read::finished_archive::read_resolved;
use crate::state::finished::read_report;
use crate::tools::replayer::Replayer;

/// The verdict on one page.
#[derive(Clone, Debug, Deserialize)]
pub struct CheckedPage {
    /// Its URL.
    pub url: Url,
    /// When it was captured.
    pub timestamp: String,
    status: Status,
    /// What is wrong with it, if anything.
    #[serde(skip)]
    pub fault: Option<String>,
}

#[derive(Deserialize)]
struct Listing {
    pages: Vec<CheckedPage>,
}

/// Uses each page of the run in `dir` with random input from `seed`, on a desktop and on a
/// phone. With the `remainder` it is compared with its unpruned form; without, it must only
/// reach no removed function. Pages that failed in the run are left out.
pub async fn check(
    dir: &Path,
    remainder: Option<&Path>,
    seed: u64,
    reading: Reading,
    workers: &Workers,
    progress: &dyn Progress,
) -> Result<Vec<CheckedPage>, Error> {
    let stored = StoredRun::open(dir, reading, workers).await?;
    let context = Arc::clone(&stored.context);
    let unpruned = remainder.map(|path| read_unpruned(path, &context.origin.store, |_| Ok(())));
    let unpruned = unpruned.transpose()?.map(Arc::new);
    let test = async |worker: &mut _, page: &_, device, seed| {
        fault_of(worker, &context, page, device, seed, unpruned.clone()).await
    };
    stored.check(seed, progress, test).await
}

/// Uses each page of the run in `dir` as the Wayback-style server at `replayer` shows it. There
/// it must reach no removed function, and have the text that it has in the archive.
pub async fn check_through(
    dir: &Path,
    replayer: &Url,
    seed: u64,
    reading: Reading,
    workers: &Workers,
    progress: &dyn Progress,
) -> Result<Vec<CheckedPage>, Error> {
    let stored = StoredRun::open(dir, reading, workers).await?;
    let context = Arc::clone(&stored.context);
    let replayer = Replayer::connect(
        replayer,
        context.profile.clone(),
        context.origin.store.clone(),
    )
    .await?;
    let test = async |worker: &mut _, page: &_, device, seed| {
        replayer
            .fault_of(worker, &context, page, device, seed)
            .await
    };
    stored.check(seed, progress, test).await
}

/// A finished archive, with browsers to show it.
struct StoredRun {
    pages: Vec<CheckedPage>,
    pool: BrowserPool,
    context: Arc<CrawlContext>,
    _scratch: TempDir,
}

impl StoredRun {
    async fn open(dir: &Path, reading: Reading, workers: &Workers) -> Result<Self, Error> {
        let mut pages = read_report::<Listing>(dir)?.pages;
        pages.retain(|page| page.status != Status::Failed);
        let pool = BrowserPool::start(workers).await?;
        let scratch = tempfile::Builder::new()
            .prefix("leanwarc-verify-")
            .tempdir()?;
        let store = reading.limit(Store::create(scratch.path())?).temporary();
        let records = read_resolved(dir, &store)?;
        let origin = Origin::archive(Recording::new(&records)?, store);
        let context = CrawlContext::new(
            origin,
            ClientProfile::for_browser(pool.product.as_deref().unwrap_or_default()),
        );
        Ok(Self {
            pages,
            pool,
            context,
            _scratch: scratch,
        })
    }

    /// Gives `test` each page on a desktop and on a phone, with a seed for its input.
    async fn check(
        mut self,
        seed: u64,
        progress: &dyn Progress,
        test: impl AsyncFn(&mut Worker, &Page, Device, u64) -> Result<Option<String>, VisitError>,
    ) -> Result<Vec<CheckedPage>, Error> {
        let job = async |mut worker: Worker, (at, row): (usize, &mut CheckedPage)| {
            let page = Page {
                url: row.url.clone(),
                date: parse_timestamp14(&row.timestamp).unwrap_or_default(),
            };
            for device in [Device::DESKTOP, Device::PHONE] {
                let seed = seed.wrapping_add((at as u64) << 16 | u64::from(device.width));
                row.fault = match test(&mut worker, &page, device, seed).await {
                    Ok(fault) => fault,
                    Err(VisitError::NotAPage) => None,
                    Err(error) => Some(error.to_string()),
                };
                if row.fault.is_some() {
                    break;
                }
            }
            self.context.origin.check_disk()
        };
        self.pool
            .map(
                "Verifying",
                "pages",
                progress,
                self.pages
                    .iter_mut()
                    .enumerate()
                    .map(|own| (own.1.url.to_string(), own)),
                job,
            )
            .await?;
        self.context.origin.drain().await?;
        Ok(self.pages)
    }
}

async fn fault_of(
    worker: &mut Worker,
    context: &Arc<CrawlContext>,
    page: &Page,
    device: Device,
    seed: u64,
    unpruned: Option<Arc<HashMap<Blob, Blob>>>,
) -> Result<Option<String>, VisitError> {
    let stored = VisitOptions {
        device,
        ..VisitOptions::default()
    };

    let Some(substitutes) = unpruned else {
        return Ok(
            observe(worker, context, page, &stored, Itinerary::Random(seed))
                .await?
                .removed_call(),
        );
    };
    let whole = VisitOptions {
        substitutes,
        ..stored.clone()
    };
    let mut reference =
        Reference::new(worker, context, page, &whole, Itinerary::Random(seed)).await?;
    let reduced = reference.repeat(worker, context, &stored).await?;
    match reduced.removed_call() {
        None => {
            reference
                .lasting_difference(worker, context, &stored, &reduced)
                .await
        }
        fault => Ok(fault),
    }
}
