//! The stages that visit pages, in their order, and the points between them at which shards meet.

use std::io;

use leanwarc_eval::Stage;

use crate::Source;
use crate::cluster::Phase;
use crate::crawling::crawl;
use crate::earlier::Earlier;
use crate::evaluating::{Measures, timed};
use crate::explorations::Explorations;
use crate::finishing::Run;
use crate::observing::Observer;
use crate::portraits::take_portraits;
use crate::reduction::Reduction;
use crate::steps::Step;
use crate::unseen::hold_back_unseen;
use crate::verifying::MAX_ROUNDS;

/// False if the run is a shard whose phase has ended before the last visit.
pub(crate) async fn visit(
    run: &mut Run<'_>,
    observer: &mut Observer<'_>,
    source: &Source,
    shared: Option<Explorations>,
    measures: Option<&Measures>,
) -> io::Result<bool> {
    let (options, origin, has_browser) = (run.options, &run.setting.origin, run.browser.is_some());
    match source.crawl() {
        Some(live) => (run.pages, run.ending) = crawl(live, observer).await?,
        None if has_browser => {
            let loading = observer.load_recorded("Loading", &mut run.pages, &mut run.unobserved);
            timed(measures, Stage::Screening, loading).await?;
        }
        None => {}
    }
    observer.settle_filters(&run.pages, &run.unobserved)?;
    run.screen = observer.conditions.screen.clone();
    if !meet(run, Phase::Screen)? {
        return observer.steps.save(&Step::Ended(run.ending.clone())).map(|()| false);
    }
    observer.conditions.screen = run.screen.clone();

    if let Some(live) = source.crawl() {
        take_portraits(live, observer, &mut run.pages).await?;
    }
    if let Some(strategy) = options.explore.filter(|_| has_browser) {
        let exploring = observer.explore(&mut run.pages, (strategy, options.shares_exploring), shared);
        timed(measures, Stage::Exploring, exploring).await?;
    }
    if let Some(level) = options.prune {
        run.progress.stage("Pruning", 1);
        hold_back_unseen(&mut run.pages, origin);
        let reduction =
            run.reduction.insert(Reduction::new(level, options.parser.clone(), run.pages.len(), &origin.store));
        timed(measures, Stage::Pruning, async { reduction.update(&run.pages, &run.unobserved, origin) }).await?;
        run.progress.step();
    }
    if !meet(run, Phase::Observe)? {
        return Ok(false);
    }
    let (is_timed, verifying) = (run.reduction.is_some() && options.verify, verify(run, observer));
    timed(measures.filter(|_| is_timed), Stage::Verifying, verifying).await
}

async fn verify(run: &mut Run<'_>, observer: &Observer<'_>) -> io::Result<bool> {
    let mut pending: Vec<_> = (0..run.pages.len()).filter(|_| run.options.verify).collect();
    for round in 1..=MAX_ROUNDS {
        if let Some(reduction) = &mut run.reduction {
            pending = reduction.verify(observer, (&mut run.pages, &run.unobserved), pending, round).await?;
        }
        if !meet(run, Phase::Verify(round))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Takes up what an earlier run and the other shards have found by the end of `phase`. False if the run stops here.
fn meet(run: &mut Run<'_>, phase: Phase) -> io::Result<bool> {
    let (shard, earlier) = (run.purpose.shard(), run.earlier.as_ref().filter(|_| phase <= Phase::Observe));
    let merged = shard.filter(|shard| shard.phase > phase).map(|shard| shard.merged(phase));
    for path in earlier.map(Earlier::verdicts).into_iter().chain(merged) {
        if phase == Phase::Screen { run.follow_filters(&path) } else { run.follow_verdicts(&path) }?;
    }
    Ok(shard.is_none_or(|shard| shard.phase > phase))
}
