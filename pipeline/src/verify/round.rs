//! One round of checking the reduced pages, and of healing them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::io;

use leanwarc_archive::Blob;
use leanwarc_crawler::{CrawlContext, NetworkAccess, Origin, Recording, VisitOptions};

use crate::context::browsers::Worker;
use crate::context::progress::Silent;
use crate::context::run_context::RunContext;
use crate::error::Error;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::table::PageTable;
use crate::pages::unseen::hold_back_unseen;
use crate::prune::edits::Edit;
use crate::prune::table::ScriptTable;
use crate::state::checkpoint::Checkpoint;
use crate::verify::checks::Checks;
use crate::verify::heal::{decide_healing, keep_culprits_whole, put_back};
use crate::verify::page_check::PageCheck;
use crate::write::drafts::Decisions;
use crate::write::pins::Pinning;

/// Each round has new input. A page that reaches removed code in all of them is not understood.
pub(crate) const MAX_ROUNDS: u32 = 4;

pub(crate) struct Verifier<'a> {
    pub run: &'a RunContext<'a>,
    pub policy: &'a FilterPolicy,
    pub checkpoint: &'a Checkpoint,
    pub pinning: Option<Pinning>,
    pub marks_urls: bool,
}

/// The place of a page to check, and its bodies that have cuts.
type Due = (usize, Vec<Blob>);

impl Verifier<'_> {
    /// Checks the pages at the places `pending`, and gives those that have to be checked again.
    /// `round` counts from 1.
    pub async fn round(
        &self,
        round: u32,
        mut pending: Vec<usize>,
        pages: &mut PageTable,
        scripts: &mut ScriptTable,
    ) -> Result<Vec<usize>, Error> {
        let run = self.run;
        pending.retain(|&at| {
            let row = &pages.rows()[at];
            let is_unchanged = row
                .recalled
                .as_ref()
                .is_some_and(|earlier| earlier.is_same_document);
            row.facts.is_shown && !row.holds_back && !is_unchanged
        });
        if pending.is_empty() {
            return Ok(pending);
        }
        let edits = scripts.edits()?;
        let mut checks = Checks::new(run, self.checkpoint, round);
        let mut due = self.due(pending, pages, &edits.by_body)?;
        due.retain(|(at, _)| !checks.takes_saved(*at, &pages.rows()[*at].facts.page));
        if !due.is_empty() {
            let drops = self.policy.drops(pages, run.origin())?;
            let decisions = Decisions::new(
                run,
                pages,
                drops,
                edits,
                self.pinning.clone(),
                self.marks_urls,
            )?;
            let records = decisions.apply(run.recording())?.records;
            let origin = Origin::archive(Recording::new(&records)?, run.store().clone());
            let check = PageCheck {
                unpruned: &run.crawl,
                options: VisitOptions {
                    access: NetworkAccess::Recorded,
                    ..self.policy.visit_options(run)
                },
                stored: &CrawlContext::new(origin, run.crawl.profile.clone()),
                decisions: &decisions,
                scripts,
                round,
            };
            let job = async |worker: &mut Worker, at: usize, suspects| {
                let outcome = check.page(worker, &pages.rows()[at], at, suspects).await;
                check.stored.origin.check_disk()?;
                Ok(outcome.map_err(|error| error.to_string()))
            };
            let stage = if round == 1 {
                "Verifying"
            } else {
                "Verifying again"
            };
            checks.make(stage, pages, due, job).await?;
        }

        let mut again = Vec::new();
        for outcome in checks.outcomes() {
            let (at, outcome) = outcome?;
            match outcome {
                Ok(findings) => {
                    let healing = decide_healing(&findings, round == MAX_ROUNDS);
                    put_back(&findings, at, round, pages, scripts)?;
                    keep_culprits_whole(&healing, at, pages, scripts, run.recording())?;
                    again.extend(healing.checks_again.then_some(at));
                }
                Err(error) => pages.hold_back(at, format!("it could not be verified: {error}")),
            }
        }
        hold_back_unseen(pages, run.origin())?;
        scripts.update(pages, run.origin(), &Silent)?;
        Ok(again)
    }

    /// Those of `pending` that use any of the pruned `bodies`, the slowest first.
    fn due(
        &self,
        pending: Vec<usize>,
        pages: &PageTable,
        bodies: &HashMap<Blob, Edit>,
    ) -> io::Result<Vec<Due>> {
        let mut ranked = Vec::new();
        for at in pending {
            let row = &pages.rows()[at];
            let mut suspects = BTreeSet::new();
            for id in row.served_ids() {
                suspects.insert(self.run.recording().record(id)?.payload);
            }
            suspects.retain(|body| bodies.contains_key(body));
            if !suspects.is_empty() {
                let rank = (
                    !row.is_explored_in_full(),
                    Reverse(row.weight(self.run.origin())?),
                );
                ranked.push((rank, (at, Vec::from_iter(suspects))));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, due)| due).collect())
    }
}
