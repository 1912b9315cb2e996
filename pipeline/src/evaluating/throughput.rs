//! Times each arm's capture of all pages: loading, scrolling and compressing, over a simulated network.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;

use futures_util::future::join_all;
use leanwarc_archive::{Blob, compressed_len, gzip_len};
use leanwarc_crawler::{Conditions, Notebook, Origin, RecordId, Recording, Screen, Scrutiny, Setting, Wire, preview};
use leanwarc_eval::{Arm, Trial};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::Evaluator;
use super::arms::fetch_plainly;
use super::measures::Stopwatch;
use crate::pages::PageRun;
use crate::pool::Worker;

/// A trial, with the places of the pages that failed in it, and why.
type Outcome = (Trial, Vec<(usize, String)>);

impl Evaluator<'_> {
    pub(super) async fn time_captures(&self, own_screen: Option<Arc<Screen>>) -> io::Result<Vec<Trial>> {
        let (plan, mut trials) = (self.plan, Vec::new());
        if plan.repeats == 0 || self.shown().next().is_none() {
            return Ok(trials);
        }
        let sizes = Arc::new(self.compressed_sizes()?);
        let all_screen = self.observer.conditions.screen.clone();
        let mut arms =
            [(Arm::NoBrowser, None), (Arm::Baseline, None), (Arm::OwnLists, own_screen), (Arm::AllLists, all_screen)];
        let terms =
            format!("{} {:?} {:?} {}", self.subject, plan.latency, plan.bytes_a_second, self.observer.pool.size);
        for repeat in 1..=plan.repeats {
            for (arm, screen) in &arms {
                let key = format!("trial {arm:?} {repeat} {terms}");
                let (trial, failures) = match self.measures.get::<Outcome>(&key) {
                    Some(saved) => saved,
                    None => {
                        let outcome = self.trial(*arm, repeat, screen.clone(), &sizes).await?;
                        self.measures.save(&key, &outcome).map(|()| outcome)?
                    }
                };
                for (page, reason) in failures {
                    self.note_unmeasured(page, &format!("throughput of {}, round {repeat}", arm.name()), reason);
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
        let origin = &self.run.setting.origin;
        let bodies: HashSet<_> = origin.recording.records().iter().map(|record| record.payload).collect();
        bodies.into_par_iter().map(|body| Ok((body, gzip_len(body, &origin.store)?.min(body.len)))).collect()
    }

    async fn trial(
        &self,
        arm: Arm,
        repeat: u32,
        screen: Option<Arc<Screen>>,
        sizes: &Arc<HashMap<Blob, u64>>,
    ) -> io::Result<Outcome> {
        let (pool, own) = (&self.observer.pool, self.run.setting);
        let wire = Arc::new(Wire::new(self.plan.latency, self.plan.bytes_a_second, Arc::clone(sizes)));
        // A setting remembers the scripts that it has seen, so each trial has a new one.
        let recording = Recording::new(&own.origin.recording.records())?;
        let setting = Setting::new(
            Origin::simulated(recording, own.origin.store.clone(), Arc::clone(&wire)),
            own.profile.clone(),
        );
        let (conditions, stored) = (
            Conditions { screen, pinned: true, skips_coverage: true, series: Some(0), ..Conditions::default() },
            Mutex::new(HashSet::new()),
        );
        let job = async |mut worker: Worker, (at, run): (usize, &PageRun)| {
            let (mut answers, fault) = if arm == Arm::NoBrowser {
                fetch_plainly(&setting, &run.page).await
            } else {
                let notebook = Notebook::default();
                let visit = async |browser: &mut _| {
                    preview(browser, &setting, &run.page, conditions.clone(), Scrutiny::default(), &notebook).await
                };
                let fault = worker.visit(visit).await.err().map(|error| error.to_string());
                (notebook.take().served.into_iter().map(|(id, _)| id).collect(), fault)
            };
            drop(worker);
            answers.retain(|id| stored.lock().insert(setting.origin.recording.get(*id).payload));
            compress(Arc::clone(&setting), answers).await?;
            io::Result::Ok(fault.map(|fault| (at, fault)))
        };

        // Starting the browsers is no part of any arm. One that does not start fails a page below.
        let mut workers = join_all((0..pool.size).map(|_| pool.worker())).await;
        join_all(workers.iter_mut().map(|worker| worker.visit(async |_| Ok(())))).await;
        drop(workers);
        let (stage, watch) = (format!("Timing {} {repeat}/{}", arm.name(), self.plan.repeats), Stopwatch::start());
        let results = pool.map((&stage, self.run.progress), self.shown(), job).await?;
        let (cost, count, (requests, fetched_bytes)) = (watch.read(), results.len(), wire.traffic());
        setting.origin.check_disk()?;
        let failures: Vec<_> = results.into_iter().flatten().collect();
        let (pages, failed_pages) = (count - failures.len(), failures.len());
        Ok((Trial { arm, repeat, pages, failed_pages, cost, requests, fetched_bytes }, failures))
    }
}

/// Does the work of writing these responses.
async fn compress(setting: Arc<Setting>, ids: Vec<RecordId>) -> io::Result<()> {
    let work = move || {
        ids.iter()
            .try_for_each(|id| compressed_len(&setting.origin.recording.get(*id), &setting.origin.store).map(drop))
    };
    tokio::task::spawn_blocking(work).await?
}
