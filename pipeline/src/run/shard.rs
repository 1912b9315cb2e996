//! One phase of one shard of a cluster.
//!
//! A shard goes through the stages from the start in every phase, and takes the visits of earlier
//! phases from its checkpoint. At the end of its own phase it writes down what it has found, and
//! stops. So a cluster has no code path of its own for pages, and a task may be killed anywhere.

use crate::error::Error;
use crate::exchange::body_lists::{read_body_list, write_body_list};
use crate::exchange::follow::first_date_of_shards;
use crate::exchange::phase::{Phase, SharedFolder};
use crate::exchange::publish::write_share;
use crate::report::files::finish_with_report;
use crate::run::disk_watch::watching_disk;
use crate::run::open::Opened;
use crate::run::stages::Run;
use crate::run::start::{Job, Start};
use crate::verify::round::MAX_ROUNDS;
use crate::write::series::SeriesOptions;

pub(crate) struct Shard<'a> {
    pub folder: SharedFolder<'a>,
    pub index: u32,
    pub phase: Phase,
}

impl Shard<'_> {
    pub async fn run(&self, job: Job<'_>) -> Result<(), Error> {
        let opened = Start::archiving(job).await?.open(&[self.folder.0], false)?;
        watching_disk(job.source, job.progress, self.stages(opened, job)).await
    }

    async fn stages(&self, mut opened: Opened<'_>, job: Job<'_>) -> Result<(), Error> {
        let Opened { run, destination } = &mut opened;
        let merged = |phase| self.folder.merged(phase);
        run.capture(destination.earlier_verdicts()).await?;
        run.follow_filters(destination.earlier_verdicts())?;
        if self.phase == Phase::Screen {
            run.end_crawl()?;
            return self.share(run).await;
        }
        run.follow_filters([merged(Phase::Screen)])?;
        run.take_snapshots().await?;
        run.explore(destination.earlier_verdicts()).await?;

        run.prune(|_| false, destination.earlier_verdicts())?;
        if self.phase == Phase::Observe {
            return self.share(run).await;
        }
        run.follow_verdicts(&merged(Phase::Observe))?;
        run.heal_in_pywb().await?;
        let mut pending = run.pages_to_verify();
        for round in 1..=MAX_ROUNDS {
            pending = run.verify_round(round, pending).await?;
            if self.phase == Phase::Verify(round) {
                return self.share(run).await;
            }
            run.follow_verdicts(&merged(Phase::Verify(round)))?;
        }
        run.end_visits().await?;
        self.list_or_write(opened, job)
    }

    /// Ends a phase in which pages are visited.
    async fn share(&self, run: &mut Run<'_>) -> Result<(), Error> {
        run.end_visits().await?;
        let path = self.folder.share(self.phase, self.index);
        write_share(
            &path,
            &run.context().crawl,
            run.pages(),
            run.policy(),
            run.scripts(),
        )
    }

    fn list_or_write(&self, mut opened: Opened, job: Job) -> Result<(), Error> {
        let Opened { run, destination } = &mut opened;
        let recording = run.context().recording();
        let series = SeriesOptions {
            shard: Some(self.index),
            ..destination.series()
        };
        let sink = destination.open_sink(run, series)?;
        let first_date = first_date_of_shards(&self.folder.merged(Phase::Verify(MAX_ROUNDS)))?;
        let decisions = run.decide(run.pinning(first_date)?, &sink)?;
        let drafts = destination.draft(run, &sink, &decisions)?;
        if self.phase == Phase::List {
            return write_body_list(
                &self.folder.share(Phase::List, self.index),
                self.index,
                &drafts,
                recording,
            );
        }
        let in_shards = read_body_list(self.folder, self.index, &drafts, recording)?;
        let written = destination.write_drafts(run, sink, decisions, drafts, in_shards)?;
        let mut report = run.report(&written)?;
        // Each phase is a process of its own, and this one knows only its own costs.
        report.costs = None;
        finish_with_report(
            report,
            run.finished_crawl(),
            job.source.secrets(),
            opened.destination.output,
        )
        .map(drop)
    }
}
