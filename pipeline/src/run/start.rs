//! Checks all that could refuse a run before it has done any work, takes its folder and starts its
//! browsers.

use std::path::PathBuf;
use std::time::Instant;

use leanwarc_archive::is_store;
use leanwarc_crawler::{VisitError, invalid_behavior, invalid_selector};
use leanwarc_determinism::ClientProfile;

use crate::context::browsers::BrowserPool;
use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::pywb::Pywb;
use crate::context::source::{Archives, Crawl, Source};
use crate::error::Error;
use crate::exchange::earlier::Earlier;
use crate::explore::coverage_file::CoverageFile;
use crate::report::costs::CostMeter;
use crate::run::destination::Destination;
use crate::run::stages::Tools;
use crate::state::damage::{damage_in, is_remainder};
use crate::state::output::{Output, check_own_name, resolved};
use crate::state::settings::{Agreed, agree};

/// What a command is given.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub source: &'a Source,
    pub config: &'a Config,
    pub progress: &'a dyn Progress,
}

/// A run that may go ahead, and has yet to open its source.
pub(crate) struct Start<'a> {
    pub job: Job<'a>,
    /// The name of the command.
    pub command: &'static str,
    pub time: Instant,
    pub browsers: BrowserPool,
    pub profile: ClientProfile,
    pub has_new_lists: bool,
    pub tools: Tools,
    pub costs: CostMeter,
    pub destination: Destination<'a>,
}

/// Refuses a selector or a behavior that the browser cannot read.
async fn check_page_code(pool: &BrowserPool, crawl: &Crawl) -> Result<(), Error> {
    let actions = &crawl.actions;
    let mut worker = pool.worker().await;
    let refusal = |flag, outcome: Result<Option<String>, VisitError>| {
        let cause = outcome.unwrap_or_else(|error| Some(error.to_string()));
        cause.map_or(Ok(()), |cause| Err(Error::PageCode { flag, cause }))
    };
    let lists = [
        ("--never-click", &crawl.scope.never_clicked),
        ("--click", &actions.clicks),
    ];
    for (flag, selectors) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        let found = worker.visit(async |browser| invalid_selector(browser, selectors).await);
        let describe = |selector| format!("{selector:?} is not a CSS selector");
        refusal(flag, found.await.map(|found| found.map(describe)))?;
    }
    if actions.behavior_names().next().is_some() {
        let found = worker.visit(async |browser| invalid_behavior(browser, actions).await);
        let describe = |(name, cause)| {
            format!(
                "{name} is no behavior ({cause}). Write it as one class, with static isMatch() and async *run(ctx)"
            )
        };
        refusal("--behavior", found.await.map(|found| found.map(describe)))?;
    }
    Ok(())
}

/// Each input has to be a file that can be read a second time.
fn check_per_file(archives: &Archives) -> Result<(), Error> {
    if let Some(store) = archives.files.iter().find(|path| is_store(path)) {
        return Err(Error::PerFileOfMirror(store.clone()));
    }
    let is_stream = |path: &&PathBuf| path.exists() && !path.is_file() && !path.is_dir();
    match (
        archives.mirrors.first(),
        archives.files.iter().find(is_stream),
    ) {
        (Some(mirror), _) => Err(Error::PerFileOfMirror(mirror.dir().into())),
        (_, Some(path)) => Err(Error::PerFileOfStream(path.clone())),
        _ => Ok(()),
    }
}

impl<'a> Start<'a> {
    /// The start of a `crawl` or a `reduce`, whichever the source calls for.
    pub async fn archiving(job: Job<'a>) -> Result<Self, Error> {
        match job.source.crawl() {
            Some(crawl) => Self::new(job, "crawl", crawl.uses_browser).await,
            None => Self::new(job, "reduce", job.config.alters_records()).await,
        }
    }

    pub async fn new(
        job: Job<'a>,
        command: &'static str,
        needs_browser: bool,
    ) -> Result<Self, Error> {
        let Job {
            source,
            config,
            progress,
        } = job;
        let dir = &config.folder.path;
        let since = config.writing.since.as_ref();
        let earlier = since.map(|since| Earlier::open(since, dir)).transpose()?;
        if let (true, Source::Archives(archives)) = (config.writing.per_file, source) {
            check_per_file(archives)?;
        }
        let named = [&config.writing.remainder, &config.exploring.coverage];
        named
            .into_iter()
            .flatten()
            .try_for_each(|path| check_own_name(path, dir))?;
        if let [Some(remainder), Some(coverage)] = named
            && resolved(remainder) == resolved(coverage)
        {
            return Err(Error::NameTaken(coverage.clone()));
        }
        // The audit of a second try is that of the first.
        let is_second_try = source
            .crawl()
            .is_some_and(|crawl| crawl.second_try.is_some());
        for earlier in earlier
            .iter()
            .filter(|_| !is_second_try)
            .flat_map(|earlier| &earlier.dirs)
        {
            for damage in damage_in(earlier, |name| {
                !is_remainder(name) || earlier.join(name).exists()
            }) {
                progress.warn(&format!("{damage}. This run rests on nothing that is lost, but the earlier one is not whole: see leanwarc audit"));
            }
        }
        let pywb = config.pruning.pywb.as_deref().map(Pywb::find).transpose()?;
        let time = Instant::now();
        let costs = CostMeter::start();
        let mut output = if config.folder.resume {
            Output::resume(dir)?
        } else {
            Output::claim(dir)?
        };
        output.store = config.reading.limit(output.store.clone());
        if command == "reduce" {
            // A process that resumes it reads the inputs again.
            output.store = output.store.clone().temporary();
        }
        let browsers = if needs_browser {
            BrowserPool::start(&config.workers).await?
        } else {
            BrowserPool::without_browser(&config.workers)
        };
        let browser = browsers.product.as_deref().unwrap_or_default();
        let mut profile = ClientProfile::for_browser(browser);
        if let Some(crawl) = source.crawl() {
            if needs_browser {
                check_page_code(&browsers, crawl).await?;
            }
            profile.user_agent = crawl.user_agent.clone().unwrap_or(profile.user_agent);
        }
        let Agreed {
            profile,
            has_new_lists,
            marks_urls,
        } = agree(&output, command, source, config, profile)?;
        if has_new_lists {
            progress.warn(
                "the filter lists have changed, so all pages are visited again. What is stored is not fetched again",
            );
        }
        let remainder = config
            .writing
            .remainder
            .as_ref()
            .map(|path| output.claim_remainder(path))
            .transpose()?;
        let coverage = CoverageFile::open(config, browser, &output.store)?;

        let tools = Tools {
            coverage,
            pywb,
            marks_urls,
        };
        let destination = Destination::new(&config.writing, output, remainder, earlier)?;
        Ok(Self {
            job,
            command,
            time,
            browsers,
            profile,
            has_new_lists,
            tools,
            costs,
            destination,
        })
    }
}
