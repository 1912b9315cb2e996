//! Gives each form of a page the input of its reference, and scores its layout and its behaviour.

use std::cmp::Reverse;
use std::io;

use leanwarc_eval::PageScores;

use crate::context::browsers::Worker;
use crate::evaluate::evaluator::Evaluator;
use crate::evaluate::forms::Forms;
use crate::evaluate::reader::{Reader, Scores};
use crate::pages::row::PageRow;

/// The place of a page, its row, and the number of a visit to it.
type Due<'a> = (usize, &'a PageRow, u32);

impl Evaluator<'_> {
    /// Each visit with the URL of its page, the slowest first.
    pub(super) fn visits(&self) -> io::Result<Vec<(String, Due<'_>)>> {
        let mut ranked = Vec::new();
        for (at, row) in self.shown() {
            ranked.push((Reverse(row.weight(self.run.origin())?), at, row));
        }
        ranked.sort_by_key(|(rank, ..)| *rank);
        let visits = ranked.into_iter().flat_map(|(_, at, row)| {
            (1..=self.plan.visits).map(move |visit| (row.url().to_string(), (at, row, visit)))
        });
        Ok(visits.collect())
    }

    /// Verifying has healed what its own seeds reach, and none of those has the top bit.
    pub(super) fn seed_of(&self, at: usize, visit: u32) -> u64 {
        let own = (at as u64) << 16 | u64::from(visit);
        1 << 63 | self.plan.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ own
    }

    pub(super) async fn score_visits(
        &self,
        forms: &Forms,
        scores: &mut [PageScores],
    ) -> io::Result<()> {
        let job = async |mut worker: Worker, (at, row, visit): Due| {
            let key = format!("visit {at} {visit} {} {}", self.plan.seed, self.digest);
            if let Some(saved) = self.measures.get::<Result<Scores, String>>(&key) {
                return Ok((at, visit, saved));
            }
            let mut reader = Reader::new(&mut worker, forms, &row.facts.page, visit);
            let outcome = reader.stage_by_stage(self.seed_of(at, visit)).await;
            let outcome = outcome.map_err(|error| error.to_string());
            forms.check_disk()?;
            self.measures
                .save(&key, &outcome)
                .map(|()| (at, visit, outcome))
        };

        let outcomes = self.run.browsers.map(
            "Comparing visits",
            "visits",
            self.run.progress,
            self.visits()?,
            job,
        );
        for (at, visit, outcome) in outcomes.await? {
            match outcome {
                Ok((visits, switches)) => {
                    scores[at].visits.extend(visits);
                    scores[at].switches.extend(switches);
                }
                Err(reason) => self.note_unmeasured(at, &format!("visit {visit}"), reason),
            }
        }
        Ok(())
    }
}
