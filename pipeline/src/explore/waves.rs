//! Explores the pages of a run in waves, until none of them has anything left that is untried.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use leanwarc_crawler::{
    Budget, Effort, Explored, ObservationSink, Page, PageLinks, Role, VisitError, explore,
    explore_features,
};
use parking_lot::Mutex;

use crate::context::browsers::Worker;
use crate::context::config::Exploring;
use crate::context::run_context::{OUT_OF_TIME, RunContext};
use crate::explore::coverage_file::CoverageFile;
use crate::explore::stakes::{Stakes, negligible, stakes_of};
use crate::explore::templates::{Task, Templates};
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::Exploration;
use crate::pages::table::PageTable;
use crate::prune::outlines::Outlines;
use crate::state::checkpoint::Checkpoint;

/// The exploring of one run.
pub(crate) struct PageExplorer<'a> {
    pub run: &'a RunContext<'a>,
    pub policy: &'a FilterPolicy,
    pub checkpoint: &'a Checkpoint,
    pub outlines: &'a Outlines,
    pub exploring: &'a Exploring,
    /// Whether the run has to find which code pages need, and not only what they load.
    pub is_for_pruning: bool,
    /// Whether a page is pruned only if its exploring comes to the end.
    pub must_finish: bool,
    pub marks_urls: bool,
    pub coverage_file: Option<CoverageFile>,
    pub effort: Effort,
}

/// What one page gets in a wave.
struct Assignment {
    at: usize,
    page: Page,
    task: Task,
    stake: Option<u64>,
    /// How many kinds of control its first visit has shown.
    kinds: u32,
}

impl PageExplorer<'_> {
    /// Explores the pages from the place `first` on.
    pub async fn explore_all(&mut self, pages: &mut PageTable, first: usize) -> io::Result<()> {
        let run = self.run;
        let checkpoint = self.checkpoint;
        let shares = !self.exploring.every_page && self.effort != Effort::Once;
        let mut templates = Templates::new(
            run.origin(),
            pages,
            first,
            self.policy.blocks(),
            checkpoint.loaded_records(),
            shares,
        )?;
        self.take_up_saved(pages)?;
        let mut stakes = self.weigh(pages)?;
        if !checkpoint.is_all_explored() {
            while let tasks = templates.next_wave(pages.rows())?
                && !tasks.is_empty()
            {
                let explored = Vec::from_iter(tasks.keys().copied());
                self.explore_wave(tasks, stakes.as_ref(), pages).await?;
                let Some(stakes) = stakes.as_mut().filter(|_| self.must_finish) else {
                    continue;
                };
                for at in explored {
                    let row = &pages.rows()[at];
                    if row.holds_back || (row.is_explored && row.unfinished().is_some()) {
                        self.pass_over(stakes.write_off(at), pages);
                    }
                }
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

    /// Passes over the pages of an archive that exploring would gain next to nothing on. Only a run
    /// that prunes an archive has stakes: a live page is also explored for what it loads.
    fn weigh(&self, pages: &mut PageTable) -> io::Result<Option<Stakes>> {
        let origin = self.run.origin();
        if origin.is_live() {
            return Ok(None);
        }
        let all = 0..pages.rows().len();
        if !self.is_for_pruning || pages.rows().iter().all(|row| row.is_explored) {
            self.pass_over(all.collect(), pages);
            return Ok(None);
        }
        let stakes = stakes_of(pages, origin, self.outlines, self.marks_urls)?;
        self.pass_over(
            negligible(&Vec::from_iter(all.map(|at| stakes.of_page(at)))),
            pages,
        );
        Ok(Some(stakes))
    }

    fn pass_over(&self, candidates: Vec<usize>, pages: &mut PageTable) {
        if !(self.is_for_pruning && self.exploring.every_page) {
            candidates.into_iter().for_each(|at| pages.pass_over(at));
        }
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
        stakes: Option<&Stakes>,
        pages: &mut PageTable,
    ) -> io::Result<()> {
        let run = self.run;

        let mut ranked = Vec::new();
        for (at, task) in tasks {
            let row = &pages.rows()[at];
            let rank = (task != Task::All, Reverse(row.weight(run.origin())?));
            let first = row.first_seen(run.store())?;
            ranked.push((
                rank,
                Assignment {
                    at,
                    page: row.facts.page.clone(),
                    task,
                    stake: stakes.map(|stakes| stakes.of_page(at)),
                    kinds: first.map_or(0, |seen| seen.kinds_of_control),
                },
            ));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let ranked = ranked
            .into_iter()
            .map(|(_, own)| (own.page.url.to_string(), own));

        let pages = Mutex::new(pages);
        let job = async |worker, assignment: Assignment| {
            let at = assignment.at;
            if run.is_out_of_time() {
                pages
                    .lock()
                    .end_exploring(at, format!("it was not explored: {OUT_OF_TIME}"));
                return Ok(());
            }
            let exploration = self.explore_page(worker, &assignment).await?;
            pages.lock().add_exploration(at, exploration)
        };
        run.browsers
            .map("Exploring", "pages", run.progress, ranked, job)
            .await?;
        Ok(())
    }

    /// Explores a page, fetches what that has made it name, and saves the outcome.
    async fn explore_page(
        &self,
        mut worker: Worker,
        assignment: &Assignment,
    ) -> io::Result<Exploration> {
        let Assignment { page, task, .. } = assignment;
        let sink = ObservationSink::default();
        let outcome = self.visit(&mut worker, assignment, &sink).await;
        drop(worker);
        let mut seen = sink.take();
        let mut named = std::mem::take(&mut seen.references);
        seen.links = PageLinks::among(&named, |url| self.run.origin().is_signed_in_at(url));
        named.retain(|named| matches!(named.role, Role::Sheet | Role::Image | Role::Other));
        self.run
            .fetch_parts(
                page,
                seen.served.iter().map(|(id, _)| *id),
                named,
                self.policy.blocks(),
            )
            .await?;
        if let (Some(file), Ok(explored), Task::All) = (&self.coverage_file, &outcome, task)
            && explored.loads > 0
        {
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
        assignment: &Assignment,
        sink: &ObservationSink,
    ) -> Result<Explored, VisitError> {
        let crawl = &self.run.crawl;
        let page = &assignment.page;
        let options = &self.policy.visit_options(self.run);
        let time = self.exploring.time;
        if let Task::Only(features) = &assignment.task {
            let briefly = async |browser: &mut _| {
                explore_features(browser, crawl, page, options, features, time, sink).await
            };
            // If that is cut short, the next wave explores the page in full.
            return worker.visit(briefly).await;
        }
        let stake = assignment.stake.filter(|_| self.must_finish);
        let budget = Budget::new(self.effort, time, stake);
        tracing::debug!("{} shows {} kinds of control", page.url, assignment.kinds);
        if budget.is_hopeless(assignment.kinds) {
            return Ok(Explored {
                cut_short: true,
                ..Explored::default()
            });
        }
        let visits =
            async |browser: &mut _| explore(browser, crawl, page, options, budget, sink).await;
        // Where only a saving is at stake, a page that hangs simply stays whole.
        worker.visit_with(stake.is_none(), visits).await
    }
}
