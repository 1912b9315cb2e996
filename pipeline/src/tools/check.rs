//! Checks a finished archive as it is stored, with its own pins and no filters.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use jiff::Timestamp;
use leanwarc_archive::{Blob, Store, ancestors, parse_timestamp14, read_unpruned};
use leanwarc_browser::Device;
use leanwarc_crawler::{
    CrawlContext, Itinerary, Origin, Page, Recording, VisitError, VisitOptions,
};
use leanwarc_determinism::ClientProfile;
use leanwarc_eval::{Script, Status};
use serde::{Deserialize, Serialize};

use url::Url;

use crate::compare::reference::{Reference, observe};
use crate::context::browsers::{BrowserPool, Worker};
use crate::context::config::{Reading, Workers};
use crate::context::progress::Progress;
use crate::context::software::{SOFTWARE, now};
use crate::damage::Damage;
use crate::error::Error;
use crate::read::finished_archive::read_resolved;
use crate::state::damage::{damage_in, is_remainder, is_warc};
use crate::state::finished::read_report;
use crate::state::manifest::{Manifest, VERIFIED_NAME};
use crate::state::output::{INDEX_NAME, write_json};
use crate::state::scraps::scratch_folder;
use crate::tools::replayer::Replayer;

/// The version of what is saved in [`VERIFIED_NAME`].
const VERSION: u32 = 1;

/// The verdict on one page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckedPage {
    /// Its URL.
    pub url: Url,
    /// When it was captured.
    pub timestamp: String,
    #[serde(skip_serializing)]
    status: Status,
    /// The places of its scripts among the report's.
    #[serde(skip_serializing)]
    scripts: Vec<usize>,
    /// Whether a browser has used it. One that nothing has altered needs none.
    #[serde(skip_deserializing)]
    pub visited: bool,
    /// What is wrong with it, if anything.
    #[serde(skip_deserializing)]
    pub fault: Option<String>,
}

#[derive(Deserialize)]
struct Listing {
    pages: Vec<CheckedPage>,
    scripts: Vec<Script>,
}

/// What the pages of a run are held against.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Against {
    /// Nothing: they must only reach no removed function.
    Nothing,
    /// Their unpruned forms, which this remainder gives.
    Remainder(String),
    /// The Wayback-style server at this URL, where they must also have their text and their parts.
    Replayer(Url),
}

/// What verifying a run has come to.
#[derive(Debug, Serialize)]
pub struct Verification {
    version: u32,
    software: &'static str,
    date: Timestamp,
    seed: u64,
    /// What the pages were held against.
    pub against: Against,
    /// The files of the run that are missing, cut or changed. If it needs one, no page is checked.
    pub damage: Vec<Damage>,
    /// Its pages, but for those that failed in the run.
    pub pages: Vec<CheckedPage>,
}

/// Uses each page of the run in `dir` with random input from `seed`, on a desktop and on a phone, and
/// saves the result there.
pub async fn check(
    dir: &Path,
    against: Against,
    seed: u64,
    reading: Reading,
    workers: &Workers,
    progress: &dyn Progress,
) -> Result<Verification, Error> {
    let is_away = |name: &Path| is_remainder(name) && !dir.join(name).exists();
    let listed = Manifest::read(dir)
        .map(|manifest| manifest.0)
        .unwrap_or_default();
    for (name, _) in listed
        .iter()
        .filter(|(name, _)| is_away(name) && matches!(against, Against::Nothing))
    {
        progress.warn(&format!("{} is missing, so pages are not compared with their unpruned forms. Give --remainder its place", dir.join(name).display()));
    }
    let mut damage = damage_in(dir, |name| !is_away(name));
    for earlier in ancestors(dir)? {
        damage.extend(damage_in(&earlier, |name| {
            is_warc(name) || name.ends_with(INDEX_NAME)
        }));
    }

    let mut pages = Vec::new();
    if damage.is_empty() {
        match check_pages(dir, &against, seed, reading, workers, progress).await {
            Err(Error::Damaged(found)) => damage = found,
            outcome => pages = outcome?,
        }
    }
    let done = Verification {
        version: VERSION,
        software: SOFTWARE,
        date: now(),
        seed,
        against,
        damage,
        pages,
    };
    if let Err(fault) = done.save(&dir.join(VERIFIED_NAME)) {
        progress.warn(&format!("the result is not saved: {fault}"));
    }
    Ok(done)
}

impl Verification {
    fn save(&self, path: &Path) -> io::Result<()> {
        let is_ours = |bytes: Vec<u8>| {
            serde_json::from_slice::<serde_json::Value>(&bytes)
                .is_ok_and(|old| old["against"] != serde_json::Value::Null)
        };
        if fs::read(path).is_ok_and(|bytes| !is_ours(bytes)) {
            return Err(io::Error::other(format!(
                "{} is a file of your own",
                path.display()
            )));
        }
        write_json(path, self)
    }
}

async fn check_pages(
    dir: &Path,
    against: &Against,
    seed: u64,
    reading: Reading,
    workers: &Workers,
    progress: &dyn Progress,
) -> Result<Vec<CheckedPage>, Error> {
    let Listing { mut pages, scripts } = read_report(dir)?;
    pages.retain(|page| page.status != Status::Failed);
    let scratch = scratch_folder(&std::env::temp_dir())?;
    let store = reading.limit(Store::create(scratch.path())?).temporary();
    let origin = Origin::archive(Recording::new(&read_resolved(dir, &store)?)?, store.clone());

    let is_cut = |script: &Script| script.cuts > 0 || script.before != script.after;
    let has_cuts = scripts.iter().any(is_cut);
    for row in &mut pages {
        // Any document with scripts has pins, and may load a pruned script that the run has not seen it load.
        let document = origin
            .recording
            .find(&row.url, &row.page())?
            .map(|id| origin.recording.record(id))
            .transpose()?;
        let is_altered =
            document.is_none_or(|document| document.is_altered() || document.status() != Some(200));
        let uses_cuts = row
            .scripts
            .iter()
            .filter_map(|at| scripts.get(*at))
            .any(is_cut);
        row.visited =
            matches!(against, Against::Replayer(_)) || uses_cuts || (has_cuts && is_altered);
    }
    if !pages.iter().any(|page| page.visited) {
        return Ok(pages);
    }

    let pool = BrowserPool::start(workers).await?;
    let profile = ClientProfile::for_browser(pool.product.as_deref().unwrap_or_default());
    let context = &CrawlContext::new(origin, profile.clone());
    let stored = StoredRun {
        pages,
        pool,
        context,
    };
    let unpruned =
        match against {
            Against::Nothing => None,
            Against::Remainder(path) => Some(Arc::new(read_unpruned(
                Path::new(path),
                &store,
                |_| Ok(()),
            )?)),
            Against::Replayer(server) => {
                let replayer = Replayer::connect(server, profile, store).await?;
                let test = async |worker: &mut _, page: &_, device, seed| {
                    replayer.fault_of(worker, context, page, device, seed).await
                };
                return stored.check(seed, progress, test).await;
            }
        };
    let test = async |worker: &mut _, page: &_, device, seed| {
        fault_of(worker, context, page, device, seed, unpruned.clone()).await
    };
    stored.check(seed, progress, test).await
}

impl CheckedPage {
    fn page(&self) -> Page {
        Page {
            url: self.url.clone(),
            date: parse_timestamp14(&self.timestamp).unwrap_or_default(),
        }
    }
}

/// A finished archive, with browsers to show it.
struct StoredRun<'a> {
    pages: Vec<CheckedPage>,
    pool: BrowserPool,
    context: &'a CrawlContext,
}

impl StoredRun<'_> {
    /// Gives `test` each page on a desktop and on a phone, with a seed for its input.
    async fn check(
        mut self,
        seed: u64,
        progress: &dyn Progress,
        test: impl AsyncFn(&mut Worker, &Page, Device, u64) -> Result<Option<String>, VisitError>,
    ) -> Result<Vec<CheckedPage>, Error> {
        let job = async |mut worker: Worker, (at, row): (usize, &mut CheckedPage)| {
            let page = row.page();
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
                    .filter(|(_, row)| row.visited)
                    .map(|own| (own.1.url.to_string(), own))
                    .collect::<Vec<_>>(),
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
