//! One `crawl` or `reduce`, stage by stage.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use leanwarc_archive::Digest;
use leanwarc_crawler::{Conditions, Network, Origin, Reach, RecordId, Recording, Room, Screen, Setting};
use leanwarc_determinism::ClientProfile;
use leanwarc_eval::{Bytes, Report};

use crate::crawling::{Ending, crawl};
use crate::explorations::Explorations;
use crate::finishing::Run;
use crate::inputs::read_inputs;
use crate::observing::Observer;
use crate::output::Output;
use crate::pages::find_pages;
use crate::pool::Pool;
use crate::portraits::take_portraits;
use crate::steps::{STEPS_NAME, Step, Steps};
use crate::terms::agree;
use crate::verifying::Reduction;
use crate::{Error, Options, Progress, Source};

/// Archives the pages of `source`. If this fails or is dropped once pages are being visited, a later call
/// with [`Options::resume`] goes on from there.
pub async fn run(source: &Source, options: &Options, progress: &dyn Progress) -> Result<Report, Error> {
    let live = source.crawl();
    let deadline = live.and_then(|crawl| Instant::now().checked_add(crawl.max_time?));
    let mut output = if options.resume { Output::resume(&options.output) } else { Output::claim(&options.output) }?;
    let alters = options.filters.is_some() || options.prune.is_some() || options.pins;
    let pool = match live.map_or(alters, |crawl| crawl.uses_browser) {
        true => Pool::start(&options.workers).await?,
        false => Pool::without_browser(&options.workers),
    };
    let browser = pool.product.clone();
    let mut profile = ClientProfile::for_browser(browser.as_deref().unwrap_or_default());
    profile.user_agent = live.and_then(|crawl| crawl.user_agent.clone()).unwrap_or(profile.user_agent);
    let profile = agree(&output, source, options, profile, progress)?;
    let remainder = options.remainder.as_ref().map(|path| output.claim_remainder(path)).transpose()?;
    let settings = format!("{}; {:?}; pins: {}", browser.as_deref().unwrap_or_default(), options.explore, options.pins);
    let shared = options.coverage.as_ref().map(|path| Explorations::open(path, settings)).transpose()?;

    let unusable = |fault: io::Error| Error::State(options.output.clone(), fault.to_string());
    let (origin, inputs, (pages, unobserved)) = match source {
        Source::Live(crawl) => {
            let origin = Origin::live(&profile, Network { deadline, ..crawl.network.clone() }, output.store.clone())
                .map_err(Error::Network)?;
            origin.keep_journal(&output.work("fetched.jsonl.gz")).map_err(unusable)?;
            (origin, Vec::new(), Default::default())
        }
        Source::Archives { files, pages } => {
            let inputs = read_inputs(files, &output.store, progress)?;
            let origin = Origin::archive(Recording::new(inputs.records, &output.store)?, output.store.clone());
            let pages = find_pages(&origin, &inputs.listed, pages)?;
            (origin, inputs.rows, pages)
        }
    };
    let setting = Setting::new(origin, profile);
    let steps = Steps::open(&output.work(STEPS_NAME), &setting.origin).map_err(unusable)?;
    if live.is_none() {
        check_inputs(&steps, &setting.origin, options)?;
    }
    output.is_resumable = true;

    let screen = options.filters.clone().map(|filters| Arc::new(Screen::new(filters)));
    let reach = if live.is_some_and(|crawl| crawl.allows_post) { Reach::Any } else { Reach::Safe };
    let observer = Observer {
        pool,
        setting: &setting,
        steps: &steps,
        conditions: Conditions { screen, pinned: options.pins, reach, ..Conditions::default() },
        checks_filters: options.verify,
        deadline,
        progress,
    };
    let (screen, reduction, ending) = (None, None, Ending::default());
    let mut run =
        Run { options, progress, setting: &setting, browser, inputs, pages, unobserved, screen, reduction, ending };
    let visiting = async {
        visit(&mut run, observer, source, shared).await?;
        setting.origin.drain().await
    };
    tokio::select! {
        outcome = visiting => outcome.map_err(Error::Stopped)?,
        () = watch_room(live.map(|crawl| crawl.network.room.clone()).unwrap_or_default(), progress) => {}
    }
    run.finish(output, remainder).map_err(Error::Stopped)
}

/// Saved steps name records by their places, so the inputs have to be the same to the record.
fn check_inputs(steps: &Steps, origin: &Origin, options: &Options) -> Result<(), Error> {
    let records = (0..origin.recording.count()).map(|at| origin.recording.get(RecordId(at)));
    let digest = records.fold(Digest::of(b""), |before, record| {
        Digest::of(format!("{before} {:?} {:?} {}", record.uri(), record.date(), record.payload.digest).as_bytes())
    });
    let saved = steps.saved.lock().read;
    match saved {
        Some(saved) if saved != digest => Err(Error::Changed(options.output.clone(), "the inputs differ".into())),
        Some(_) => Ok(()),
        None => Ok(steps.save(&Step::Read(digest))?),
    }
}

async fn visit(
    run: &mut Run<'_>,
    mut observer: Observer<'_>,
    source: &Source,
    shared: Option<Explorations>,
) -> io::Result<()> {
    let Run { options, pages, unobserved, .. } = run;
    match source.crawl() {
        Some(live) => (*pages, run.ending) = crawl(live, &observer).await?,
        None if run.browser.is_some() => observer.load_recorded(pages, unobserved).await?,
        None => return Ok(()),
    }
    observer.settle_filters(pages, unobserved)?;
    if let Some(live) = source.crawl() {
        take_portraits(live, &observer, pages).await?;
    }
    if let Some(strategy) = options.explore {
        observer.explore(pages, strategy, shared).await?;
    }
    if let Some(level) = options.prune {
        run.progress.stage("Pruning", 1);
        let reduction = run.reduction.insert(Reduction::new(level, options.parser.clone(), pages.len()));
        reduction.update(pages, unobserved, &run.setting.origin)?;
        run.progress.step();
        if options.verify {
            reduction.verify(&observer, pages, unobserved).await?;
        }
    }
    run.screen = observer.conditions.screen;
    Ok(())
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
