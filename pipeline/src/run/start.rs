//! Checks all that could refuse a run before it has done any work, takes its folder and starts its
//! browsers.

use std::path::PathBuf;
use std::time::Instant;

use leanwarc_archive::Store;
use leanwarc_crawler::{Effort, PageActions, VisitError, invalid_behavior, invalid_selector};
use leanwarc_determinism::ClientProfile;

use crate::context::browsers::BrowserPool;
use crate::context::options::{Crawl, Options, Source};
use crate::context::pipeline::Pipeline;
use crate::context::progress::Progress;
use crate::context::pywb::Pywb;
use crate::error::Error;
use crate::exchange::earlier::Earlier;
use crate::explore::coverage_file::CoverageFile;
use crate::prune::known::KnownFunctions;
use crate::report::costs::Costs;
use crate::run::destination::Destination;
use crate::run::stages::LearntFiles;
use crate::state::output::Output;
use crate::state::settings::{Agreed, agree};

/// What a command is given.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub pipeline: &'a Pipeline,
    pub source: &'a Source,
    pub options: &'a Options,
    pub progress: &'a dyn Progress,
}

/// A run that may go ahead, and has yet to open its source.
pub(crate) struct Start<'a> {
    pub job: Job<'a>,
    /// The name of the command.
    pub command: &'static str,
    pub time: Instant,
    pub browsers: BrowserPool,
    pub pywb: Option<Pywb>,
    pub profile: ClientProfile,
    pub has_new_lists: bool,
    pub shares_collection: bool,
    pub files: LearntFiles,
    pub costs: Costs,
    pub destination: Destination,
}

/// Refuses a selector or a behavior that the browser cannot read.
async fn check_page_code(
    pool: &BrowserPool,
    crawl: &Crawl,
    actions: &PageActions,
) -> Result<(), Error> {
    let mut worker = pool.worker().await;
    let refusal = |flag, outcome: Result<Option<String>, VisitError>| {
        let cause = outcome.unwrap_or_else(|error| Some(error.to_string()));
        cause.map_or(Ok(()), |cause| {
            Err(leanwarc_browser::Error::Refused(flag, cause))
        })
    };
    let lists = [
        ("--never-click", crawl.scope.never_clicked()),
        ("--click", actions.clicks()),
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
fn check_per_file(job: Job) -> Result<(), Error> {
    let refusal = |cause: String| Err(Error::Cluster(job.options.output.clone(), cause));
    let (Source::Archives { files, .. }, []) = (job.source, job.pipeline.mirrors()) else {
        let cause = "--per-file needs archive files. Make those of a mirror with leanwarc convert";
        return refusal(cause.into());
    };
    let is_stream = |path: &&PathBuf| path.exists() && !path.is_file() && !path.is_dir();
    match files.iter().find(is_stream) {
        Some(path) => refusal(format!(
            "--per-file cannot read {} twice. Save it as a file first",
            path.display()
        )),
        None => Ok(()),
    }
}

/// `browser` is the name and the version of the run's browser.
fn open_learnt_files(job: Job, browser: &str, store: &Store) -> Result<LearntFiles, Error> {
    let options = job.options;
    let effort = match job.pipeline.effort() {
        // The coverage files of the first release name none.
        Effort::Normal => String::new(),
        other => format!("; {other:?}"),
    };
    let exploring = format!(
        "{browser}; {:?}; pins: {}{effort}",
        options.explore, options.pins
    );
    let coverage = options.coverage.as_ref();
    let known = job
        .pipeline
        .known_functions()
        .filter(|_| options.prune.is_some());
    Ok(LearntFiles {
        coverage: coverage
            .map(|path| CoverageFile::open(path, exploring, store))
            .transpose()?,
        known_functions: known
            .map(KnownFunctions::open)
            .transpose()?
            .unwrap_or_default(),
    })
}

impl<'a> Start<'a> {
    /// The start of a `crawl` or a `reduce`, whichever the source calls for.
    pub async fn archiving(job: Job<'a>) -> Result<Self, Error> {
        match job.source.crawl() {
            Some(crawl) => Self::new(job, "crawl", crawl.uses_browser).await,
            None => Self::new(job, "reduce", job.options.alters_records()).await,
        }
    }

    pub async fn new(
        job: Job<'a>,
        command: &'static str,
        needs_browser: bool,
    ) -> Result<Self, Error> {
        let Job {
            pipeline,
            source,
            options,
            progress,
        } = job;
        let earlier = options
            .since
            .as_ref()
            .map(|dir| Earlier::open(dir, &options.output))
            .transpose()?;
        if pipeline.is_per_file {
            check_per_file(job)?;
        }
        let pywb = pipeline.pywb().map(Pywb::find).transpose()?;
        let time = Instant::now();
        let costs = Costs::start();
        let mut output = if options.resume {
            Output::resume(&options.output)?
        } else {
            Output::claim(&options.output)?
        };
        output.store = pipeline.limit(output.store.clone());
        if command == "reduce" {
            // A process that resumes it reads the inputs again.
            output.store = output.store.clone().temporary();
        }
        let browsers = if needs_browser {
            BrowserPool::start(&options.workers).await?
        } else {
            BrowserPool::without_browser(&options.workers)
        };
        let browser = browsers.product.as_deref().unwrap_or_default();
        let mut profile = ClientProfile::for_browser(browser);
        if let Some(crawl) = source.crawl() {
            if needs_browser {
                check_page_code(&browsers, crawl, &pipeline.actions).await?;
            }
            profile.user_agent = crawl.user_agent.clone().unwrap_or(profile.user_agent);
        }
        let Agreed {
            profile,
            has_new_lists,
            shares_collection,
        } = agree(&output, command, source, (options, pipeline), profile)?;
        if has_new_lists {
            progress.warn(
                "the filter lists have changed, so all pages are visited again. What is stored is not fetched again",
            );
        }
        let remainder = options
            .remainder
            .as_ref()
            .map(|path| output.claim_remainder(path))
            .transpose()?;
        let files = open_learnt_files(job, browser, &output.store)?;
        let destination = Destination::new(output, remainder, earlier)?;
        Ok(Self {
            job,
            command,
            time,
            browsers,
            pywb,
            profile,
            has_new_lists,
            shares_collection,
            files,
            costs,
            destination,
        })
    }
}
