//! Times each arm's capture of all pages: loading, scrolling and compressing, over a simulated
//! network.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use futures_util::future::join_all;
use itertools::Itertools;
use leanwarc_archive::{Blob, Compression, Record, Store, gzip_len};
use leanwarc_crawler::{
    BlockPolicy, CrawlContext, ObservationSink, Origin, PreviewOptions, Recording,
    SimulatedNetwork, VisitOptions, preview,
};
use leanwarc_eval::{Arm, Trial};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::context::browsers::Worker;
use crate::context::stopwatch::Stopwatch;
use crate::error::Error;
use crate::evaluate::arms::fetch_plainly;
use crate::evaluate::evaluator::Evaluator;
use crate::evaluate::machine::Load;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::row::{PageRow, with_url};

/// The place of a page that has failed, and why.
type Failure = Option<(usize, String)>;

/// A trial, with the places of the pages that failed in it, and why.
type Outcome = (Trial, Vec<(usize, String)>);

impl Evaluator<'_> {
    pub(super) async fn time_captures(
        &self,
        own_policy: &FilterPolicy,
        scratch: &Path,
    ) -> Result<Vec<Trial>, Error> {
        let plan = self.plan;
        let mut trials = Vec::new();
        if plan.repeats == 0 || self.shown().next().is_none() {
            return Ok(trials);
        }
        let sizes = Arc::new(self.compressed_sizes()?);
        let blocks_of = |policy: &FilterPolicy| policy.visit_options(self.run).blocks;
        let mut arms = [
            (Arm::NoBrowser, None),
            (Arm::Baseline, None),
            (Arm::OwnLists, blocks_of(own_policy)),
            (Arm::AllLists, blocks_of(self.subject.policy)),
            (Arm::Pruned, None),
        ];
        let terms = format!(
            "{} {:?} {:?} {}",
            self.digest, plan.latency, plan.bytes_a_second, self.run.browsers.size
        );
        for repeat in 1..=plan.repeats {
            for (arm, blocks) in &arms {
                let key = format!("trial {arm:?} {repeat} {terms}");
                let (trial, failures) = match self.measures.get::<Outcome>(&key) {
                    Some(saved) => saved,
                    None => {
                        let outcome = self
                            .trial(*arm, repeat, blocks.clone(), &sizes, scratch)
                            .await?;
                        self.measures.save(&key, &outcome).map(|()| outcome)?
                    }
                };
                for (page, reason) in failures {
                    self.note_unmeasured(
                        page,
                        &format!("throughput of {}, round {repeat}", arm.name()),
                        reason,
                    );
                }
                trials.push(trial);
            }
            // A machine that gets slower or faster then favours no arm.
            arms.reverse();
        }
        Ok(trials)
    }

    /// A server is taken to gzip each body that gains by it.
    fn compressed_sizes(&self) -> io::Result<HashMap<Blob, u64>> {
        let origin = &self.run.crawl.origin;
        let bodies: HashSet<_> = origin
            .recording
            .records()
            .scan()
            .map(|found| Ok(found?.1.payload))
            .collect::<io::Result<_>>()?;
        bodies
            .into_par_iter()
            .map(|body| Ok((body, gzip_len(body, &origin.store)?.min(body.len))))
            .collect()
    }

    async fn trial(
        &self,
        arm: Arm,
        repeat: u32,
        blocks: Option<Arc<BlockPolicy>>,
        sizes: &Arc<HashMap<Blob, u64>>,
        scratch: &Path,
    ) -> Result<Outcome, Error> {
        let pool = &self.run.browsers;
        let own = &self.run.crawl;
        let wire = Arc::new(SimulatedNetwork::new(
            self.plan.latency,
            self.plan.bytes_a_second,
            Arc::clone(sizes),
        ));
        // A context remembers the scripts that it has seen, so each trial has a new one.
        let recording = Recording::new(&own.origin.recording.records())?;
        let context = CrawlContext::new(
            Origin::simulated(recording, own.origin.store.clone(), Arc::clone(&wire)),
            own.profile.clone(),
        );
        // Starting the browsers is no part of any arm. One that does not start fails a page below.
        let mut workers = join_all((0..pool.size).map(|_| pool.worker())).await;
        join_all(
            workers
                .iter_mut()
                .map(|worker| worker.visit(async |_| Ok(()))),
        )
        .await;
        drop(workers);
        let stage = format!("Timing {} {repeat}/{}", arm.name(), self.plan.repeats);
        let (watch, load) = (Stopwatch::start(), Load::now());
        let results = if arm == Arm::Pruned {
            self.all_stages(&context, &stage, scratch).await?
        } else {
            self.capture(arm, &context, blocks, &stage).await?
        };
        let cost = watch.read();
        let count = results.len();
        let (requests, fetched_bytes) = wire.traffic();
        context.origin.check_disk()?;
        let failures: Vec<_> = results.into_iter().flatten().collect();
        let pages = count - failures.len();
        let failed_pages = failures.len();
        Ok((
            Trial {
                arm,
                repeat,
                pages,
                failed_pages,
                cost,
                other_load: load.and_then(|load| load.share_of_others(cost)),
                requests,
                fetched_bytes,
            },
            failures,
        ))
    }

    /// Gives for each page why it has failed, if it has.
    async fn capture(
        &self,
        arm: Arm,
        context: &Arc<CrawlContext>,
        blocks: Option<Arc<BlockPolicy>>,
        stage: &str,
    ) -> io::Result<Vec<Failure>> {
        let options = VisitOptions {
            blocks,
            pinned: true,
            skips_coverage: true,
            series: Some(0),
            ..VisitOptions::default()
        };
        let stored = Mutex::new(HashSet::new());
        let job = async |mut worker: Worker, (at, row): (usize, &PageRow)| {
            let (answers, fault) = if arm == Arm::NoBrowser {
                fetch_plainly(context, &row.facts.page).await?
            } else {
                let sink = ObservationSink::default();
                let visit = async |browser: &mut _| {
                    preview(
                        browser,
                        context,
                        &row.facts.page,
                        options.clone(),
                        PreviewOptions::default(),
                        &sink,
                    )
                    .await
                };
                let fault = worker
                    .visit(visit)
                    .await
                    .err()
                    .map(|error| error.to_string());
                (
                    sink.take().served.into_iter().map(|(id, _)| id).collect(),
                    fault,
                )
            };
            drop(worker);
            let mut responses = answers
                .into_iter()
                .map(|id| context.origin.recording.record(id))
                .collect::<io::Result<Vec<_>>>()?;
            responses.retain(|response| stored.lock().insert(response.payload));
            compress(responses, context.origin.store.clone()).await?;
            io::Result::Ok(fault.map(|fault| (at, fault)))
        };

        self.run
            .browsers
            .map(
                stage,
                "pages",
                self.run.progress,
                self.shown().map(with_url),
                job,
            )
            .await
    }

    /// The same with exploring, pruning and verifying.
    async fn all_stages(
        &self,
        context: &Arc<CrawlContext>,
        stage: &str,
        scratch: &Path,
    ) -> Result<Vec<Failure>, Error> {
        self.run.progress.stage(stage, 0, "pages");
        let pages = self.run_whole(context, scratch).await?;
        let served = pages
            .rows()
            .iter()
            .flat_map(PageRow::served_ids)
            .map(|id| context.origin.recording.record(id));
        let responses =
            served.process_results(|all| all.unique_by(|response| response.payload).collect())?;
        compress(responses, context.origin.store.clone()).await?;
        let failure = |(row, (at, _)): (&PageRow, (usize, _))| {
            (!row.facts.is_shown).then(|| (at, row.reason.clone().unwrap_or_default()))
        };
        Ok(pages.rows().iter().zip(self.shown()).map(failure).collect())
    }
}

/// Does the work of writing these responses.
async fn compress(responses: Vec<Record>, store: Store) -> io::Result<()> {
    let work = move || {
        responses
            .iter()
            .try_for_each(|response| Compression::default().len_of(response, &store).map(drop))
    };
    tokio::task::spawn_blocking(work).await?
}
