//! Explores the pages of a run in waves, until each of them has nothing left that is untried.

use std::io;

use leanwarc_crawler::{Explored, Notebook, Portion, Role, Strategy, Thoroughness, explore, explore_features};
use leanwarc_eval::Status;

use crate::explorations::Explorations;
use crate::observing::{OUT_OF_TIME, Observer};
use crate::pages::PageRun;
use crate::pool::Worker;
use crate::steps::Step;
use crate::templates::{Task, Templates};

impl Observer<'_> {
    /// With `shares`, what has been tried on one page of a template is not tried again on the others.
    pub async fn explore(
        &self,
        pages: &mut [PageRun],
        (strategy, shares): (Strategy, bool),
        mut file: Option<Explorations>,
    ) -> io::Result<()> {
        let origin = &self.setting.origin;
        let loaded_records = self.steps.saved.lock().loaded_records;
        let shares = shares && strategy != Strategy::Once;
        let mut templates = Templates::new(origin, pages, self.conditions.screen.as_deref(), loaded_records, shares);
        for run in pages.iter_mut() {
            let saved = self.steps.saved.lock().explored.remove(&run.page);
            for (seen, outcome) in saved.into_iter().flatten() {
                let seen = origin.store.unshelve(seen);
                self.setting.recall(&seen);
                run.note(seen, &origin.store);
                note_outcome(run, outcome);
            }
        }
        file.iter_mut().for_each(|file| file.recall(pages, origin, self.conditions.screen.as_deref()));
        let is_over = self.steps.saved.lock().is_explored;
        while !is_over
            && let mut tasks = templates.next_wave(pages)
            && !tasks.is_empty()
        {
            let chosen = pages.iter_mut().enumerate().filter_map(|(at, run)| Some((run, tasks.remove(&at)?)));
            let mut chosen: Vec<_> = chosen.collect();
            chosen.sort_by_cached_key(|(run, task)| (*task != Task::All, run.heaviest_first(origin)));
            // Exploring mostly waits for the browser, so a few pages leave room for two browsers each.
            let has_helper = chosen.iter().filter(|(_, task)| *task == Task::All).count() * 4 <= self.pool.size;
            let job = async |worker, (run, task)| {
                self.explore_page(worker, run, (task, strategy, has_helper), file.as_ref()).await
            };
            self.pool.map(("Exploring", self.progress), chosen, job).await?;
        }
        if !is_over && !self.is_out_of_time() {
            self.steps.save(&Step::AllExplored)?;
        }
        let shared = Explored { thoroughness: Thoroughness::Shared, ..Explored::default() };
        for at in templates.candidates() {
            let run = &mut pages[at];
            run.explored = run.explored.or((!run.is_explored).then_some(shared));
        }
        Ok(())
    }

    async fn explore_page(
        &self,
        mut worker: Worker,
        run: &mut PageRun,
        (task, strategy, has_helper): (Task, Strategy, bool),
        file: Option<&Explorations>,
    ) -> io::Result<()> {
        if self.is_out_of_time() {
            run.is_explored = true;
            run.give_up(Status::KeptWhole, format!("it was not explored: {OUT_OF_TIME}"));
            return Ok(());
        }
        let (setting, conditions, notebook) = (self.setting, &self.conditions, Notebook::default());
        let explore = async |worker: &mut Worker, portion| {
            worker
                .visit(async |browser| {
                    explore(browser, setting, &run.page, conditions, (strategy, portion), &notebook).await
                })
                .await
        };
        let outcome = match (&task, strategy) {
            (Task::Only(features), Strategy::Full(budget)) => {
                worker
                    .visit(async |browser| {
                        explore_features(browser, setting, &run.page, conditions, (features, budget), &notebook).await
                    })
                    .await
            }
            (_, Strategy::Full(_)) if has_helper => {
                let small = async { explore(&mut self.pool.worker().await, Portion::Small).await };
                match tokio::join!(explore(&mut worker, Portion::Desktop), small) {
                    (Ok(desktop), Ok(small)) => {
                        explore(&mut worker, Portion::Rest).await.map(|rest| desktop.and(small).and(rest))
                    }
                    (Err(error), _) | (_, Err(error)) => Err(error),
                }
            }
            _ => explore(&mut worker, Portion::Whole).await,
        };
        let outcome = outcome.map_err(|error| error.to_string());
        drop(worker);
        let mut seen = notebook.take();
        let mut named = std::mem::take(&mut seen.references);
        named.retain(|named| matches!(named.role, Role::Sheet | Role::Image | Role::Other));
        self.complete(&run.page, seen.served.iter().map(|(id, _)| *id), named).await;
        if let (Some(file), Ok(explored), Task::All) = (file, &outcome, task) {
            file.save(&run.page, *explored, &seen, &setting.origin)?;
        }
        self.steps.save(&Step::Explored {
            page: run.page.clone(),
            seen: seen.clone().into(),
            outcome: outcome.clone(),
        })?;
        run.note(seen, &setting.origin.store);
        note_outcome(run, outcome);
        Ok(())
    }
}

fn note_outcome(run: &mut PageRun, outcome: Result<Explored, String>) {
    match outcome {
        Ok(explored) => {
            let before = run.explored.unwrap_or_default();
            run.is_explored = explored.thoroughness == Thoroughness::Full;
            run.explored = Some(Explored { cut_short: explored.cut_short, ..before.and(explored) });
        }
        Err(error) => {
            run.is_explored = true;
            run.give_up(Status::KeptWhole, format!("exploring broke off: {error}"));
        }
    }
}
