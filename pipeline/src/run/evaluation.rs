//! The command `eval`: a run that goes on to measure its archive against other ways of keeping the
//! same recording.

use leanwarc_eval::{Report, Stage};

use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::source::Source;
use crate::error::Error;
use crate::evaluate::evaluator::{EarlierPages, Plan, Subject};
use crate::evaluate::measures::Measures;
use crate::evaluate::sequence::measure_subject;
use crate::read::recorded::Recorded;
use crate::report::files::finish_with_report;
use crate::run::archive::archive;
use crate::run::open::Opened;
use crate::run::start::{Job, Start};
use crate::state::finished::finished_with_failures;
use crate::write::series::SeriesOptions;

/// Archives the pages of `source` as [`run`](crate::run()) does, and measures that against other
/// ways of keeping them. Live pages are recorded first, with nothing blocked. It can be resumed too.
///
/// An evaluation is a run that goes on, so its arms share one reading of the input. `all-lists` and
/// `pruned` share their drops, and differ by the cuts alone.
pub async fn evaluate(
    source: &Source,
    config: &Config,
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let job = Job {
        source,
        config,
        progress,
    };
    let needs_browser = source.crawl().is_none_or(|crawl| crawl.uses_browser);
    let mut start = Start::new(job, "eval", needs_browser).await?;
    let opened = if source.crawl().is_some() {
        start.destination.output.is_resumable = true;
        start.open_recording(record(job).await?)?
    } else {
        start.open(&[], false)?
    };
    let measures = Measures::open(&opened.destination.output.work("measures.jsonl.gz"), config)
        .map_err(|fault| Error::State(config.folder.path.clone(), fault.to_string()))?;
    Box::pin(stages(opened, plan, &measures, source))
        .await
        .map_err(Error::resumable)
}

/// Crawls the live pages once into a folder of the output, unless that is done, so that all arms
/// run against the same responses. Pages are pinned, so that they ask for what they will in the
/// arms, but they are stored as they came.
async fn record(job: Job<'_>) -> Result<Recorded, Error> {
    let dir = job.config.folder.path.join("recording");
    if finished_with_failures(&dir).is_none() {
        let mut config = job.config.clone();
        config.folder.path = dir.clone();
        config.folder.resume = true;
        config.filters = None;
        config.exploring.coverage = None;
        config.pruning.level = None;
        config.verify = false;
        config.writing.remainder = None;
        Box::pin(archive(
            Job {
                config: &config,
                ..job
            },
            false,
        ))
        .await?;
    }
    Recorded::read(&dir)
}

async fn stages(
    mut opened: Opened<'_>,
    plan: &Plan,
    measures: &Measures,
    source: &Source,
) -> Result<Report, Error> {
    let Opened { run, destination } = &mut opened;
    measures.timed(Stage::Screening, run.capture(None)).await?;
    run.follow_filters(destination.earlier_verdicts())?;
    let loaded = plan.compares_levels.then(|| run.pages().clone());
    measures.timed(Stage::Exploring, run.explore(None)).await?;
    let earlier_pages = loaded.map(|loaded| EarlierPages {
        loaded,
        explored: run.pages().clone(),
    });
    let pruning = async { run.prune(|_| false, destination.earlier_verdicts()) };
    measures.timed(Stage::Pruning, pruning).await?;
    measures.timed(Stage::Verifying, run.verify()).await?;
    run.end_visits().await?;
    // The arms are timed on the staged bodies, which must be as quick to read for the last arm as
    // for the first.
    let series = SeriesOptions {
        frees_bodies: false,
        ..destination.series()
    };
    let sink = destination.open_sink(run, series)?;
    let written = destination.write(run, sink, run.pinning(run.pages().first_date())?)?;
    let mut report = run.report(&written)?;
    let seeds = source.crawl().into_iter().flat_map(|crawl| &crawl.seeds);
    let subject = Subject {
        config: run.config(),
        run: run.context(),
        pages: run.pages(),
        policy: run.policy(),
        written: &written,
        scripts: run.scripts(),
        outlines: run.outlines(),
        earlier_pages,
        seeds: seeds.map(ToString::to_string).collect(),
    };
    measure_subject(
        &subject,
        plan,
        measures,
        &mut report,
        &mut destination.output,
    )
    .await?;
    finish_with_report(report, None, source.secrets(), opened.destination.output)
}
