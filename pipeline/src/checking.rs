//! Checks a finished archive as it is stored, with its own pins and no filters.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use jiff::tz::TimeZone;
use leanwarc_archive::{Blob, Record, Store};
use leanwarc_browser::Device;
use leanwarc_crawler::{Conditions, Itinerary, Markup, Origin, Page, Recording, Setting, VisitError};
use leanwarc_determinism::{ClientProfile, PINS_TAG};
use leanwarc_eval::Status;
use leanwarc_js_prune::PRUNED_MESSAGE;
use serde::Deserialize;
use url::Url;

use crate::comparing::{Reference, witness};
use crate::inputs::resolve_revisits;
use crate::pool::{Pool, Worker};
use crate::restoring::{open_remainder, read_archive};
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
    let no_run = |cause: String| Error::NotARun(dir.into(), format!("report.json: {cause}"));
    let report = fs::read(dir.join("report.json")).map_err(|fault| no_run(fault.to_string()))?;
    let mut pages = serde_json::from_slice::<Listing>(&report).map_err(|fault| no_run(fault.to_string()))?.pages;
    pages.retain(|page| page.status != Status::Failed);
    let mut pool = Pool::start(workers).await?;
    let scratch = tempfile::Builder::new().prefix("leanwarc-verify-").tempdir()?;
    let store = Store::create(scratch.path())?;
    let mut records = read_archive(dir, &store)?;
    let unpruned = remainder.map(|path| unpruned_bodies(path, &records, &store)).transpose()?.map(Arc::new);
    resolve_revisits(&mut records);
    let setting =
        Setting::new(Origin::archive(Recording::new(records), store), ClientProfile::for_browser(&pool.product));

    let job = async |worker: &mut Worker, (at, row): (usize, &mut CheckedPage)| {
        let date = jiff::civil::DateTime::strptime("%Y%m%d%H%M%S", &row.timestamp)
            .and_then(|civil| TimeZone::UTC.to_timestamp(civil));
        let page = Page { url: row.url.clone(), date: date.unwrap_or_default() };
        for device in [Device::DESKTOP, Device::PHONE] {
            let seed = seed.wrapping_add((at as u64) << 16 | u64::from(device.width));
            row.fault = match fault_of(worker, &setting, &page, device, seed, unpruned.clone()).await {
                Ok(fault) => fault,
                Err(VisitError::NotAPage) => None,
                Err(error) => Some(error.to_string()),
            };
            if row.fault.is_some() {
                break;
            }
        }
    };
    pool.map(("Verifying", progress), pages.iter_mut().enumerate(), job).await;
    setting.origin.drain().await?;
    Ok(pages)
}

/// For each altered body, the one without its cuts. A document keeps its pins.
fn unpruned_bodies(remainder: &Path, records: &[Record], store: &Store) -> Result<HashMap<Blob, Blob>, Error> {
    let mut bodies = open_remainder(remainder, records, store)?.originals;
    let is_pinned =
        |record: &&Record| record.warc.all("Leanwarc-Altered").last().is_some_and(|ways| ways.contains("pinned"));
    for record in records.iter().filter(is_pinned) {
        let Some(original) = bodies.get_mut(&record.payload) else { continue };
        let mut html = store.get(*original)?;
        if let Some(at) = Markup::scan(&html).pins_place() {
            html.splice(at..at, PINS_TAG.bytes());
            *original = store.put(&html)?;
        }
    }
    Ok(bodies)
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
    let reached = |seen: &leanwarc_crawler::Observation| {
        seen.warnings
            .iter()
            .any(|warning| warning.starts_with(PRUNED_MESSAGE))
            .then(|| "it calls a removed function".to_owned())
    };
    let Some(substitutes) = unpruned else {
        return Ok(reached(&witness(worker, setting, page, &stored, Itinerary::Random(seed)).await?.seen));
    };
    let whole = Conditions { substitutes, ..stored.clone() };
    let mut reference = Reference::new(worker, setting, page, &whole, seed).await?;
    let reduced = reference.repeat(worker, &stored).await?;
    match reached(&reduced.seen) {
        None => reference.lasting_difference(worker, &stored, &reduced).await,
        fault => Ok(fault),
    }
}
