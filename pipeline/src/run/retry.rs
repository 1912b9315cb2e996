//! Tries the failed pages of a finished crawl again, and adds them to its folder.
//!
//! The second try is a run of its own in a hidden folder, which builds on the first. The two are then
//! combined beside it, and only a complete result is moved into place. So a stop at any point loses
//! nothing, and the same command goes on from there. They are combined as the shards of a cluster
//! are, so pages need no other code path.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fs_err::{self as fs, File};
use leanwarc_archive::PackageLabel;
use leanwarc_crawler::SeedList;
use leanwarc_eval::Report;
use serde::Deserialize;
use url::Url;

use crate::combine::files::join;
use crate::combine::folders::Parts;
use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::source::{Crawl, SecondTry, Source};
use crate::error::Error;
use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::run::archive::run;
use crate::state::finished::{finished_with_failures, read_report, warcs_of};
use crate::state::finished_crawl::FinishedCrawl;
use crate::state::manifest::{Manifest, renew_manifest};
use crate::state::output::{
    ARCHIVE_NAME, FAILED_NAME, Output, PACKAGE_NAME, REMAINDER_NAME, RETRY_NAME, WORK_NAME, remove,
};
use crate::state::settings::changes;

/// In the hidden folder: the second try, and the two combined, before and after that is complete.
const RUN: &str = "run";
const COMBINING: &str = "combining";
const COMBINED: &str = "combined";

fn pages_of(dir: &Path) -> Result<Vec<Url>, Error> {
    #[derive(Deserialize)]
    struct Row {
        url: Url,
    }
    #[derive(Deserialize)]
    struct Pages {
        pages: Vec<Row>,
    }
    let report: Pages = read_report(dir)?;
    Ok(report.pages.into_iter().map(|row| row.url).collect())
}

/// The pages of the list in `dir`, which the user may have edited.
fn listed_pages(dir: &Path) -> Result<Vec<Url>, Error> {
    let bytes = fs::read(dir.join(FAILED_NAME))
        .map_err(|fault| Error::Retry(dir.into(), fault.to_string()))?;
    let list = SeedList::parse(&encoding_rs::UTF_8.decode(&bytes).0);
    match list.bad_lines.first() {
        Some((number, fault)) => Err(Error::Retry(
            dir.into(),
            format!("{FAILED_NAME} line {number}: {fault}"),
        )),
        None => Ok(list.urls),
    }
}

/// The crawl in the output folder, unless a second try with these settings would not fit it.
fn first_try(crawl: &Crawl, config: &Config) -> Result<FinishedCrawl, Error> {
    let dir = &config.folder.path;
    let first = FinishedCrawl::read(dir)?.ok_or_else(|| {
        let advice = "Give its failed pages to a new crawl, with --since";
        Error::Retry(
            dir.into(),
            format!("it holds no finished crawl with a crawl.json. {advice}"),
        )
    })?;
    // Credentials are named by the seeds that they are for, and those may be left out now.
    let mut whole = crawl.clone();
    whole
        .network
        .credentials
        .add_seeds(first.seeds.clone().iter_mut());
    let given = FinishedCrawl::new(&whole, config, Vec::new());
    let mut changes = changes(&first.settings, &given.settings);
    let seeds: HashSet<_> = first.seeds.iter().collect();
    let other = crawl.seeds.iter().find(|seed| !seeds.contains(seed));
    changes.extend(other.map(|seed| format!("{seed} was no seed of it")));
    if !changes.is_empty() {
        return Err(Error::Changed(dir.clone(), changes.join("; ")));
    }
    match &config.writing.remainder {
        Some(path) if !path.is_file() => {
            let advice = "Give --remainder its place, or add --no-remainder if it is gone";
            Err(Error::Retry(
                dir.into(),
                format!("its remainder is not at {}. {advice}", path.display()),
            ))
        }
        None if dir.join(REMAINDER_NAME).exists() => Err(Error::Retry(
            dir.into(),
            "its remainder has to grow with it. Leave out --no-remainder".into(),
        )),
        _ => Ok(first),
    }
}

/// Fails unless the hidden folder has only what a second try makes.
fn check_hidden(hidden: &Path) -> Result<(), Error> {
    let mut entries = fs::read_dir(hidden).into_iter().flatten().flatten();
    let foreign = entries.find(|entry| {
        ![RUN, COMBINING, COMBINED]
            .iter()
            .any(|name| entry.file_name() == *name)
    });
    foreign.map_or(Ok(()), |entry| Err(Error::Foreign(entry.path())))
}

/// Fails if the user has put a file where the second try would replace it.
fn check_replaced(dir: &Path) -> Result<(), Error> {
    let is_replaced =
        |name: &&PathBuf| name.starts_with(SNAPSHOTS_FOLDER) || name.ends_with(PACKAGE_NAME);
    let unlisted = Manifest::read(dir)
        .map(|manifest| manifest.unlisted(dir))
        .unwrap_or_default();
    unlisted
        .iter()
        .find(is_replaced)
        .map_or(Ok(()), |name| Err(Error::Foreign(dir.join(name))))
}

/// Gives the run in `dir` the files of `combined`. It may be done again after a stop.
fn move_into_place(combined: &Path, dir: &Path, remainder: Option<&Path>) -> io::Result<()> {
    // The new WARC files come before the index that names them.
    for folder in [Path::new(ARCHIVE_NAME), Path::new("")] {
        if !combined.join(folder).exists() {
            continue;
        }
        for entry in fs::read_dir(combined.join(folder))? {
            let name = folder.join(entry?.file_name());
            let (from, mut to) = (combined.join(&name), dir.join(&name));
            if let Some(path) = remainder.filter(|_| name == Path::new(REMAINDER_NAME)) {
                to = path.into();
            }
            let is_old_warc = name.starts_with(ARCHIVE_NAME) && to.exists();
            if is_old_warc || name == Path::new(WORK_NAME) {
                continue;
            }
            if from.is_dir() {
                remove(&to)?;
            }
            // A remainder may lie in another file system.
            fs::rename(&from, &to).or_else(|_| join([from.clone()], &to))?;
        }
        File::open(dir.join(folder))?.sync_all()?;
    }
    renew_manifest(dir, Vec::from_iter(remainder.map(PathBuf::from)))
}

/// Tries the pages in the `failed.txt` of the finished crawl in the output folder again, with
/// the pages in its scope that they lead to. Gives the report of the whole run, or `None` if there
/// is no such page. The seeds of `crawl` may be left out.
pub async fn retry_failed(
    crawl: &Crawl,
    config: &Config,
    progress: &dyn Progress,
) -> Result<Option<Report>, Error> {
    let dir = &config.folder.path;
    if dir.join(WORK_NAME).exists() {
        return Err(Error::Unfinished(dir.clone()));
    }
    let first = first_try(crawl, config)?;
    let lock = File::open(dir)?;
    if matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
        return Err(Error::Busy(dir.clone()));
    }
    let hidden = dir.join(RETRY_NAME);
    check_hidden(&hidden)?;
    if !hidden.join(COMBINED).exists() {
        check_replaced(dir)?;
        if finished_with_failures(&hidden.join(RUN)).is_none() {
            let listed = listed_pages(dir)?;
            if listed.is_empty() {
                return Ok(None);
            }
            try_again(listed, first, crawl, config, progress).await?;
        }
        combine_tries(config)?;
    }
    remove(&hidden.join(RUN))?;
    move_into_place(
        &hidden.join(COMBINED),
        dir,
        config.writing.remainder.as_deref(),
    )?;
    remove(&hidden)?;
    read_report(dir).map(Some)
}

async fn try_again(
    listed: Vec<Url>,
    first: FinishedCrawl,
    crawl: &Crawl,
    config: &Config,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let dir = &config.folder.path;
    let mut entries: HashMap<_, _> = first
        .failed
        .into_iter()
        .map(|own| (own.url.clone(), own))
        .collect();
    let is_listed: HashSet<_> = listed.iter().cloned().collect();
    let mut again = SecondTry {
        failed: Vec::new(),
        added: Vec::new(),
        done: pages_of(dir)?,
    };
    again.done.retain(|url| !is_listed.contains(url));
    for url in listed {
        match entries.remove(&url) {
            Some(entry) => again.failed.push(entry),
            None => again.added.push(url),
        }
    }
    let mut crawl = Crawl {
        scope: crawl.scope.around(&first.seeds),
        seeds: first.seeds,
        second_try: Some(Arc::new(again)),
        ..crawl.clone()
    };
    crawl.network.credentials.add_seeds(crawl.seeds.iter_mut());
    let mut config = config.in_part(dir.join(RETRY_NAME).join(RUN));
    config.writing.since = Some(dir.clone());
    wait_for_new_names(dir).await?;
    run(&Source::Live(crawl.into()), &config, progress)
        .await
        .map(drop)
}

fn combine_tries(config: &Config) -> Result<(), Error> {
    let hidden = config.folder.path.join(RETRY_NAME);
    let second = hidden.join(RUN);
    remove(&hidden.join(COMBINING))?;
    let mut output = Output::claim(&hidden.join(COMBINING))?;
    if let Some(path) = &config.writing.remainder {
        let parts = [path.clone(), second.join(REMAINDER_NAME)];
        join(parts, &output.replace(REMAINDER_NAME)?)?;
    }
    let had_package = config.folder.path.join(PACKAGE_NAME).exists();
    let package = config
        .writing
        .package
        .clone()
        .or(had_package.then(PackageLabel::default));
    let parts = Parts {
        retried: Some(pages_of(&second)?.into_iter().map(Into::into).collect()),
        dirs: &[config.folder.path.clone(), second],
        package: package.as_ref(),
    };
    parts.combine(&mut output)?;
    Ok(fs::rename(&output.dir, hidden.join(COMBINED))?)
}

/// The names of WARC files have the second at which their run began.
async fn wait_for_new_names(dir: &Path) -> Result<(), Error> {
    let last = warcs_of(dir)?.pop().unwrap_or_default();
    let age = last.metadata()?.modified()?.elapsed().unwrap_or_default();
    tokio::time::sleep(Duration::from_secs(1).saturating_sub(age)).await;
    Ok(())
}
