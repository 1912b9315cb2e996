//! Checks a finished archive as it is stored, with its own pins and no filters.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use leanwarc_archive::{Blob, Store, parse_timestamp14};
use leanwarc_browser::Device;
use leanwarc_crawler::{Conditions, Itinerary, Origin, Page, Recording, Setting, VisitError};
use leanwarc_determinism::ClientProfile;
use leanwarc_eval::Status;
use serde::Deserialize;
use tempfile::TempDir;
use url::Url;

use crate::comparing::{Reference, witness};
use crate::output::read_report;
use crate::pool::{Pool, Worker};
use crate::remainder::read_unpruned;
use crate::replayer::Replayer;
use crate::restoring::{read_resolved, unusable};
use crate::{Error, Progress, Workers};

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

/// Uses each page of the run in `dir` with random input from `seed`, on a desktop and on a phone.
/// With the `remainder` it is compared with its unpruned form; without, it must only reach no
/// removed function. Pages that failed in the run are left out.
pub async fn check(
    dir: &Path,
    remainder: Option<&Path>,
    seed: u64,
    workers: &Workers,
    progress: &dyn Progress,
) -> Result<Vec<CheckedPage>, Error> {
    let stored = Stored::open(dir, workers).await?;
    let setting = Arc::clone(&stored.setting);
    let unpruned = remainder.map(|path| read_unpruned(path, &setting.origin.store, |_| Ok(())).map_err(unusable(path)));
    let unpruned = unpruned.transpose()?.map(Arc::new);
    let test = async |worker: &mut _, page: &_, device, seed| {
        fault_of(worker, &setting, page, device, seed, unpruned.clone()).await
    };
    stored.check(seed, progress, test).await
}

/// Uses each page of the run in `dir` as the Wayback-style server at `replayer` shows it. There it must
/// reach no removed function, and have the text that it has in the archive.
pub async fn check_through(
    dir: &Path,
    replayer: &Url,
    seed: u64,
    workers: &Workers,
    progress: &dyn Progress,
) -> Result<Vec<CheckedPage>, Error> {
    let stored = Stored::open(dir, workers).await?;
    let setting = Arc::clone(&stored.setting);
    let replayer = Replayer::connect(replayer, setting.profile.clone(), setting.origin.store.clone()).await?;
    let test =
        async |worker: &mut _, page: &_, device, seed| replayer.fault_of(worker, &setting, page, device, seed).await;
    stored.check(seed, progress, test).await
}

/// A finished archive, with browsers to show it.
struct Stored {
    pages: Vec<CheckedPage>,
    pool: Pool,
    setting: Arc<Setting>,
    _scratch: TempDir,
}

impl Stored {
    async fn open(dir: &Path, workers: &Workers) -> Result<Self, Error> {
        let mut pages = read_report::<Listing>(dir)?.pages;
        pages.retain(|page| page.status != Status::Failed);
        let pool = Pool::start(workers).await?;
        let scratch = tempfile::Builder::new().prefix("leanwarc-verify-").tempdir()?;
        let store = Store::create(scratch.path())?;
        let records = read_resolved(dir, &store)?;
        let origin = Origin::archive(Recording::new(&records)?, store);
        let setting = Setting::new(origin, ClientProfile::for_browser(pool.product.as_deref().unwrap_or_default()));
        Ok(Self { pages, pool, setting, _scratch: scratch })
    }

    /// Gives `test` each page on a desktop and on a phone, with a seed for its input.
    async fn check(
        mut self,
        seed: u64,
        progress: &dyn Progress,
        test: impl AsyncFn(&mut Worker, &Page, Device, u64) -> Result<Option<String>, VisitError>,
    ) -> Result<Vec<CheckedPage>, Error> {
        let job = async |mut worker: Worker, (at, row): (usize, &mut CheckedPage)| {
            let page = Page { url: row.url.clone(), date: parse_timestamp14(&row.timestamp).unwrap_or_default() };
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
            self.setting.origin.check_disk()
        };
        self.pool.map(("Verifying", progress), self.pages.iter_mut().enumerate(), job).await?;
        self.setting.origin.drain().await?;
        Ok(self.pages)
    }
}

async fn fault_of(
    worker: &mut Worker,
    setting: &Arc<Setting>,
    page: &Page,
    device: Device,
    seed: u64,
    unpruned: Option<Arc<HashMap<Blob, Blob>>>,
) -> Result<Option<String>, VisitError> {
    let stored = Conditions { device, ..Conditions::default() };

    let Some(substitutes) = unpruned else {
        return Ok(witness(worker, setting, page, &stored, Itinerary::Random(seed)).await?.removed_call());
    };
    let whole = Conditions { substitutes, ..stored.clone() };
    let mut reference = Reference::new(worker, setting, page, &whole, seed).await?;
    let reduced = reference.repeat(worker, &stored).await?;
    match reduced.removed_call() {
        None => reference.lasting_difference(worker, &stored, &reduced).await,
        fault => Ok(fault),
    }
}
