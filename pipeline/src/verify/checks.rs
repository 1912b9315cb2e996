//! Checks pages one by one, and saves each outcome, so that a run which resumes repeats none.

use std::io;

use leanwarc_crawler::Page;

use crate::context::browsers::Worker;
use crate::context::run_context::{OUT_OF_TIME, RunContext};
use crate::error::Error;
use crate::pages::results::Findings;
use crate::pages::table::PageTable;
use crate::state::checkpoint::{Checkpoint, SavedFindings};

/// What a check has found on a page, or why it has failed.
pub(crate) type Outcome = Result<Findings, String>;

/// The checks of one round.
pub(crate) struct Checks<'a> {
    run: &'a RunContext<'a>,
    checkpoint: &'a Checkpoint,
    round: u32,
    /// Each with the place of its page. One for which there was no time has no findings.
    made: Vec<(usize, Option<SavedFindings>)>,
}

impl<'a> Checks<'a> {
    pub fn new(run: &'a RunContext<'a>, checkpoint: &'a Checkpoint, round: u32) -> Self {
        Self {
            run,
            checkpoint,
            round,
            made: Vec::new(),
        }
    }

    /// Takes up the check of the page at a place. False if no earlier process has made it.
    pub fn takes_saved(&mut self, at: usize, page: &Page) -> bool {
        let saved = self.checkpoint.take_findings(page, self.round);
        let is_saved = saved.is_some();
        self.made.extend(is_saved.then_some((at, saved)));
        is_saved
    }

    /// Checks the page at each place in `due`, which also has what `check` needs for that.
    pub async fn make<T>(
        &mut self,
        stage: &str,
        pages: &PageTable,
        due: Vec<(usize, T)>,
        check: impl AsyncFn(&mut Worker, usize, T) -> Result<Outcome, Error>,
    ) -> Result<(), Error> {
        let run = self.run;
        let job = async |mut worker: Worker, (at, input): (usize, T)| {
            if run.is_out_of_time() {
                return Ok::<_, Error>((at, None));
            }
            let page = &pages.rows()[at].facts.page;
            let outcome = check(&mut worker, at, input).await?;
            drop(worker);
            run.origin().finish(&page.url).await;
            let saved = self.checkpoint.save_findings(page, self.round, &outcome)?;
            Ok((at, Some(saved)))
        };
        let due = due
            .into_iter()
            .map(|own| (pages.rows()[own.0].url().to_string(), own));
        let made = run
            .browsers
            .map(stage, "pages", run.progress, due, job)
            .await?;
        self.made.extend(made);
        Ok(())
    }

    /// Each outcome with the place of its page, in the order of those.
    pub fn outcomes(mut self) -> impl Iterator<Item = io::Result<(usize, Outcome)>> {
        self.made.sort_by_key(|(at, _)| *at);
        self.made.into_iter().map(|(at, saved)| match saved {
            Some(saved) => Ok((at, saved.load(self.run.store())?)),
            None => Ok((at, Err(OUT_OF_TIME.into()))),
        })
    }
}
