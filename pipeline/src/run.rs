//! One `crawl`, `reduce` or `eval`, stage by stage.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use leanwarc_archive::{Digest, Records};
use leanwarc_crawler::{Conditions, Network, Origin, Reach, Recording, Room, Screen, Setting, invalid_selector};
use leanwarc_determinism::ClientProfile;
use leanwarc_eval::{Bytes, Report};

use crate::cluster::{Phase, Refusal, Shard};
use crate::crawling::Ending;
use crate::earlier::Earlier;
use crate::evaluating::{self, Measures, Recorded, record};
use crate::explorations::Explorations;
use crate::finding::find_pages;
use crate::finishing::{Run, finish};
use crate::inputs::{read_inputs, written_paths};
use crate::observing::Observer;
use crate::output::Output;
use crate::pool::Pool;
use crate::steps::{FETCHED_NAME, STEPS_NAME, Step, Steps};
use crate::terms::agree;
use crate::visiting::visit;
use crate::{Error, Options, Plan, Progress, Source};

/// What a run is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Archive,
    /// The recording of an evaluation. Pages are pinned, so that they ask for what they will in its arms, but
    /// they are stored as they came.
    Record,
    Evaluate(&'a Plan),
    /// One phase of one shard of a cluster.
    Shard(&'a Shard<'a>),
}

impl<'a> Purpose<'a> {
    pub fn shard(self) -> Option<&'a Shard<'a>> {
        if let Self::Shard(shard) = self { Some(shard) } else { None }
    }

    pub fn command(self, is_live: bool) -> &'static str {
        match self {
            Self::Evaluate(_) => "eval",
            _ if is_live => "crawl",
            _ => "reduce",
        }
    }
}

/// Archives the pages of `source`. If this fails or is dropped once pages are being visited, a later call
/// with [`Options::resume`] goes on from there.
pub async fn run(source: &Source, options: &Options, progress: &dyn Progress) -> Result<Report, Error> {
    run_to_end(Purpose::Archive, source, options, progress).await
}

/// Archives the pages of `source` as [`run`] does, and measures that against other ways of keeping them.
/// Live pages are recorded first, with nothing blocked. It can be resumed too.
pub async fn evaluate(
    source: &Source,
    options: &Options,
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    run_to_end(Purpose::Evaluate(plan), source, options, progress).await
}

async fn run_to_end(
    purpose: Purpose<'_>,
    source: &Source,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    run_for(purpose, source, options, progress)
        .await?
        .ok_or_else(|| io::Error::other("the run has written no report").into())
}

/// Only a shard stops before it has a report.
pub(crate) async fn run_for(
    purpose: Purpose<'_>,
    source: &Source,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Option<Report>, Error> {
    let earlier = options.since.as_ref().map(|dir| Earlier::open(dir, &options.output)).transpose()?;
    let (live, started) = (source.crawl(), Instant::now());
    let plan = if let Purpose::Evaluate(plan) = purpose { Some(plan) } else { None };
    let mut output = if options.resume { Output::resume(&options.output) } else { Output::claim(&options.output) }?;
    let alters = options.filters.is_some() || options.prune.is_some() || options.pins || plan.is_some();
    let pool = match live.map_or(alters, |crawl| crawl.uses_browser) {
        true => Pool::start(&options.workers).await?,
        false => Pool::without_browser(&options.workers),
    };
    let browser = pool.product.clone();
    if let Some(crawl) = live.filter(|crawl| crawl.uses_browser) {
        check_selectors(&pool, crawl.scope.never_clicked()).await?;
    }
    let mut profile = ClientProfile::for_browser(browser.as_deref().unwrap_or_default());
    profile.user_agent = live.and_then(|crawl| crawl.user_agent.clone()).unwrap_or(profile.user_agent);
    let profile = agree(&output, (purpose.command(live.is_some()), source), options, profile, progress)?;
    let remainder = options.remainder.as_ref().map(|path| output.claim_remainder(path)).transpose()?;
    let settings = format!("{}; {:?}; pins: {}", browser.as_deref().unwrap_or_default(), options.explore, options.pins);
    let shared = options.coverage.as_ref().map(|path| Explorations::open(path, settings)).transpose()?;

    let seeds = live.iter().flat_map(|crawl| &crawl.seeds).map(ToString::to_string).collect();
    let mut recorded = None;
    if plan.is_some() && live.is_some() {
        output.is_resumable = true;
        recorded = Some(record(source, options, progress).await?);
    }
    let recording =
        recorded.as_ref().map(|recorded| Source::Archives { files: recorded.files.clone(), pages: Vec::new() });
    let source = recording.as_ref().unwrap_or(source);
    let live = source.crawl();
    let deadline = live.and_then(|crawl| started.checked_add(crawl.max_time?));
    let unusable = |fault: io::Error| Error::State(options.output.clone(), fault.to_string());
    let (origin, inputs, (pages, unobserved)) = match source {
        Source::Live(crawl) => {
            let origin = Origin::live(&profile, Network { deadline, ..crawl.network.clone() }, output.store.clone())
                .map_err(Error::Network)?
                .within(&crawl.scope);
            origin.keep_journal(&output.work(FETCHED_NAME)).map_err(unusable)?;
            (origin, Vec::new(), Default::default())
        }
        Source::Archives { files, pages } => {
            let mut written = written_paths(options);
            written.extend(purpose.shard().map(|shard| shard.cluster.dir.as_path()));
            // An evaluation reads the recording that it has made in its own folder.
            written.retain(|_| recorded.is_none());
            let inputs = read_inputs(files, &written, &output.store, progress)?;
            let origin = Origin::archive(Recording::new(&inputs.records)?, output.store.clone());
            let pages = match &recorded {
                Some(recorded) => (recorded.pages(&origin), Vec::new()),
                None => find_pages(&origin, &inputs.listed, pages)?,
            };
            (origin, inputs.rows, pages)
        }
    };
    let setting = Setting::new(origin, profile);
    let steps = Steps::open(&output.work(STEPS_NAME), &setting.origin).map_err(unusable)?;
    if live.is_none() {
        check_inputs(&steps, &setting.origin, options, progress)?;
    }
    let measures =
        plan.map(|_| Measures::open(&output.work("measures.jsonl.gz"), options)).transpose().map_err(unusable)?;
    output.is_resumable = true;

    let screen = options.filters.clone().map(|filters| Arc::new(Screen::new(filters)));
    let reach = if live.is_some_and(|crawl| crawl.allows_post) { Reach::Any } else { Reach::Safe };
    let mut observer = Observer {
        pool,
        setting: &setting,
        steps: &steps,
        conditions: Conditions { screen, pinned: options.pins, reach, ..Conditions::default() },
        checks_filters: options.verify,
        explores: options.explore.is_some(),
        deadline,
        progress,
    };
    let ending =
        recorded.map(|Recorded { stopped_by, left_out, .. }| Ending { stopped_by, left_out }).unwrap_or_default();
    let (setting, screen, reduction) = (&setting, None, None);
    let mut run = Run {
        purpose,
        options,
        progress,
        setting,
        browser,
        inputs,
        pages,
        unobserved,
        screen,
        reduction,
        ending,
        earlier,
        first_date: None,
    };
    let stopped = |fault: io::Error| match purpose.shard() {
        Some(_) if fault.get_ref().is_some_and(|cause| cause.is::<Refusal>()) => {
            Error::Cluster(options.output.clone(), fault.to_string())
        }
        Some(_) => Error::Disk(fault),
        None => Error::Stopped(fault),
    };
    let visiting = async {
        let goes_on = visit(&mut run, &mut observer, source, shared, measures.as_ref()).await?;
        setting.origin.drain().await.map(|()| goes_on)
    };
    let goes_on = tokio::select! {
        outcome = visiting => outcome.map_err(stopped)?,
        () = watch_room(live.map(|crawl| crawl.network.room.clone()).unwrap_or_default(), progress) => false,
    };
    if plan.is_none() {
        observer.pool.close_idle();
    }
    if let Some(shard) = purpose.shard().filter(|shard| shard.phase != Phase::Write) {
        let share = |output| match goes_on {
            true => run.drafts(&run.drops(&run.held()?), output)?.0.write_list(shard.index, &shard.share()),
            false => run.write_share(&shard.share()),
        };
        return share(&mut output).map(|()| None).map_err(stopped);
    }
    let (mut report, written) = run.write(&mut output, remainder).map_err(stopped)?;
    if let Some(terms) = plan.zip(measures.as_ref()) {
        let evaluating = evaluating::evaluate(terms, seeds, &run, &observer, (&mut report, written), &mut output);
        Box::pin(evaluating).await.map_err(Error::Stopped)?;
    }
    finish(&report, output).map_err(Error::Stopped)?;
    Ok(Some(report))
}

async fn check_selectors(pool: &Pool, selectors: &[String]) -> Result<(), Error> {
    if selectors.is_empty() {
        return Ok(());
    }
    let invalid = pool.worker().await.visit(async |browser| invalid_selector(browser, selectors).await).await;
    let cause = match invalid {
        Ok(None) => return Ok(()),
        Ok(Some(selector)) => format!("{selector:?} is not a CSS selector"),
        Err(error) => error.to_string(),
    };
    Err(leanwarc_browser::Error::Refused("--never-click", cause).into())
}

/// Hashes each record's URI, date and payload digest, in order, to detect changed inputs on resume.
pub(crate) fn digest_of(records: &Records) -> Digest {
    records.iter().fold(Digest::of(b""), |before, record| {
        Digest::of(format!("{before} {:?} {:?} {}", record.uri(), record.date(), record.payload.digest).as_bytes())
    })
}

/// Saved steps name records by their places, so the inputs have to be the same to the record.
fn check_inputs(steps: &Steps, origin: &Origin, options: &Options, progress: &dyn Progress) -> Result<(), Error> {
    let records = origin.recording.records();
    let (decoded, exact) = (digest_of(&records), exact_digest_of(&records));
    let (saved_decoded, saved_exact) = {
        let saved = steps.saved.lock();
        (saved.read, saved.inputs)
    };
    if saved_decoded == Some(decoded) {
        return Ok(());
    }
    if saved_exact.is_some_and(|saved| saved != exact) {
        return Err(Error::Changed(options.output.clone(), "the inputs differ".into()));
    }
    if saved_decoded.is_some() {
        progress.warn("the inputs do not read as they did when the run began, so all pages are visited again");
    }
    Ok(steps.save(&Step::Inputs { exact, decoded })?)
}

/// Hashes the bytes of each record as its input holds them. Unlike [`digest_of`], that stays the same when a later
/// release decodes a body or resolves a revisit that this one does not.
fn exact_digest_of(records: &Records) -> Digest {
    records.iter().fold(Digest::of(b""), |before, record| {
        let body = record.as_read.as_ref().map_or(record.payload, |exact| exact.body);
        Digest::of(format!("{before} {:?} {:?} {}", record.uri(), record.warc.get("WARC-Date"), body.digest).as_bytes())
    })
}

/// Says when downloads wait for disk space, and when they go on. It never ends.
async fn watch_room(room: Room, progress: &dyn Progress) {
    let mut was_short = false;
    loop {
        tokio::time::sleep(Duration::from_millis(500)).await;
        let shortage = room.shortage();
        match (std::mem::replace(&mut was_short, shortage.is_some()), shortage) {
            (false, Some((free, needed))) => progress.warn(&format!(
                "paused: the disk has {} free, and the crawl goes on when it has {}. Free some space, or lower --min-free-space",
                Bytes(free),
                Bytes(needed)
            )),
            (true, None) => progress.warn("the disk has room again, and the crawl goes on"),
            _ => {}
        }
    }
}
