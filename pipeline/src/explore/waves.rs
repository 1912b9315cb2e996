//! Explores the pages of a run in waves, until none of them has anything left that is untried.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use leanwarc_crawler::{
    Explored, ObservationSink, Page, Portion, Role, Strategy, VisitError, explore, explore_features,
};
use parking_lot::Mutex;

use crate::context::browsers::Worker;
use crate::context::run_context::{OUT_OF_TIME, RunContext};
use crate::explore::coverage_file::CoverageFile;
use crate::explore::templates::{Task, Templates};
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::Exploration;
use crate::pages::table::PageTable;
use crate::state::checkpoint::Checkpoint;

/// The exploring of one run.
pub(crate) struct PageExplorer<'a> {
    pub run: &'a RunContext<'a>,
    pub policy: &'a FilterPolicy,
    pub checkpoint: &'a Checkpoint,
    pub strategy: Strategy,
    pub coverage_file: Option<CoverageFile>,
}

/// What one page gets in a wave.
struct Assignment {
    at: usize,
    page: Page,
    task: Task,
}

impl PageExplorer<'_> {
    pub async fn explore_all(mut self, pages: &mut PageTable) -> io::Result<()> {
        let run = self.run;
        let checkpoint = self.checkpoint;
        let shares = run.options.shares_exploring && self.strategy != Strategy::Once;
        let mut templates = Templates::new(
            run.origin(),
            pages,
            self.policy.blocks(),
            checkpoint.loaded_records(),
            shares,
        )?;
        self.take_up_saved(pages)?;
        if !checkpoint.is_all_explored() {
            while let tasks = templates.next_wave(pages.rows())?
                && !tasks.is_empty()
            {
                self.explore_wave(tasks, pages).await?;
            }
            if !run.is_out_of_time() {
                checkpoint.save_all_explored()?;
            }
        }
        for at in templates.candidates() {
            pages.share_exploring(at);
        }
        Ok(())
    }

    /// Takes up what earlier processes of this run have explored, and what the coverage file has.
    fn take_up_saved(&mut self, pages: &mut PageTable) -> io::Result<()> {
        for at in 0..pages.rows().len() {
            for exploration in self
                .checkpoint
                .take_explorations(&pages.rows()[at].facts.page)?
            {
                self.run.crawl.recall(&exploration.seen);
                self.run
                    .announce_used(exploration.seen.served.iter().copied());
                pages.add_exploration(at, exploration)?;
            }
        }
        match &mut self.coverage_file {
            Some(file) => file.recall(pages, self.run.origin(), self.policy.blocks()),
            None => Ok(()),
        }
    }

    async fn explore_wave(
        &self,
        tasks: BTreeMap<usize, Task>,
        pages: &mut PageTable,
    ) -> io::Result<()> {
        let run = self.run;
        // Exploring mostly waits for the browser, so a few pages leave room for two browsers each.
        let has_helper =
            tasks.values().filter(|task| **task == Task::All).count() * 4 <= run.browsers.size;
        let mut ranked = Vec::new();
        for (at, task) in tasks {
            let row = &pages.rows()[at];
            let rank = (task != Task::All, Reverse(row.weight(run.origin())?));
            ranked.push((
                rank,
                Assignment {
                    at,
                    page: row.facts.page.clone(),
                    task,
                },
            ));
        }
        ranked.sort_by_key(|(rank, _)| *rank);

        let pages = Mutex::new(pages);
        let job = async |worker, (_, Assignment { at, page, task })| {
            if run.is_out_of_time() {
                pages
                    .lock()
                    .end_exploring(at, format!("it was not explored: {OUT_OF_TIME}"));
                return Ok(());
            }
            let exploration = self.explore_page(worker, &page, &task, has_helper).await?;
            pages.lock().add_exploration(at, exploration)
        };
        run.browsers
            .map("Exploring", run.progress, ranked, job)
            .await?;
        Ok(())
    }

    /// Explores a page, fetches what that has made it name, and saves the outcome.
    async fn explore_page(
        &self,
        mut worker: Worker,
        page: &Page,
        task: &Task,
        has_helper: bool,
    ) -> io::Result<Exploration> {
        let sink = ObservationSink::default();
        let outcome = self.visit(&mut worker, page, task, has_helper, &sink).await;
        drop(worker);
        let mut seen = sink.take();
        let mut named = std::mem::take(&mut seen.references);
        named.retain(|named| matches!(named.role, Role::Sheet | Role::Image | Role::Other));
        self.run
            .fetch_parts(
                page,
                seen.served.iter().map(|(id, _)| *id),
                named,
                self.policy.blocks(),
            )
            .await?;
        if let (Some(file), Ok(explored), Task::All) = (&self.coverage_file, &outcome, task) {
            self.run.origin().check_disk()?;
            file.save(page, explored, &seen, self.run.recording())?;
        }
        let exploration = Exploration {
            seen,
            outcome: outcome.map_err(|error| error.to_string()),
        };
        self.checkpoint.save_exploration(page, &exploration)?;
        self.run
            .announce_used(exploration.seen.served.iter().copied());
        Ok(exploration)
    }

    async fn visit(
        &self,
        worker: &mut Worker,
        page: &Page,
        task: &Task,
        has_helper: bool,
        sink: &ObservationSink,
    ) -> Result<Explored, VisitError> {
        let crawl = &self.run.crawl;
        let options = &self.policy.visit_options(self.run);
        let explore_portion = async |worker: &mut Worker, portion| {
            worker
                .visit(async |browser| {
                    explore(
                        browser,
                        crawl,
                        page,
                        options,
                        (self.strategy, portion),
                        sink,
                    )
                    .await
                })
                .await
        };
        match (task, self.strategy) {
            (Task::Only(features), Strategy::Full(budget)) => {
                worker
                    .visit(async |browser| {
                        explore_features(browser, crawl, page, options, (features, budget), sink)
                            .await
                    })
                    .await
            }
            (Task::All, Strategy::Full(_)) if has_helper => {
                let on_small = async {
                    explore_portion(&mut self.run.browsers.worker().await, Portion::Small).await
                };
                let (desktop, small) =
                    tokio::join!(explore_portion(worker, Portion::Desktop), on_small);
                let both = desktop?.and(small?);
                Ok(both.and(explore_portion(worker, Portion::Rest).await?))
            }
            _ => explore_portion(worker, Portion::Whole).await,
        }
    }
}
