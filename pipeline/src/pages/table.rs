//! The owner of each page's status, and of what the stages have found on it.

use std::collections::BTreeSet;
use std::io;

use jiff::Timestamp;
use leanwarc_archive::Store;
use leanwarc_crawler::{Explored, Observation, Thoroughness};
use leanwarc_eval::{PutBack, Status};
use url::Url;

use crate::pages::results::{Exploration, Findings, Snapshot};
use crate::pages::row::{PageRow, Recalled};

/// The pages of a run. A page is known by its place in [`rows`](Self::rows), which is also its
/// place in the report.
#[derive(Clone)]
pub(crate) struct PageTable {
    store: Store,
    rows: Vec<PageRow>,
    unobserved: Vec<PageRow>,
    /// Whether the unobserved pages count as needing nothing, as they do in an estimate.
    pub ignores_unobserved: bool,
}

impl PageTable {
    pub fn new(store: &Store, rows: Vec<PageRow>, unobserved: Vec<PageRow>) -> Self {
        Self {
            store: store.clone(),
            rows,
            unobserved,
            ignores_unobserved: false,
        }
    }

    pub fn extend(&mut self, rows: Vec<PageRow>) {
        self.rows.extend(rows);
    }

    pub fn rows(&self) -> &[PageRow] {
        &self.rows
    }

    /// The other pages of the inputs, which the run does not visit.
    pub fn unobserved(&self) -> &[PageRow] {
        &self.unobserved
    }

    /// The visited pages and then the unobserved ones.
    pub fn all(&self) -> impl Iterator<Item = &PageRow> {
        self.rows.iter().chain(&self.unobserved)
    }

    /// The pages that a browser has shown, with their places.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &PageRow)> {
        self.rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.facts.is_shown)
    }

    /// The pages of which we cannot tell what code they need.
    pub fn holding_back(&self) -> impl Iterator<Item = &PageRow> {
        self.rows
            .iter()
            .filter(|row| row.holds_back)
            .chain(self.unobserved.iter().filter(|_| !self.ignores_unobserved))
    }

    /// The time of the first page that was shown.
    pub fn first_date(&self) -> Option<Timestamp> {
        self.shown().map(|(_, row)| row.facts.page.date).min()
    }

    /// Gives up on a page, so that all its scripts stay whole.
    pub fn hold_back(&mut self, at: usize, reason: String) {
        self.rows[at].give_up(Status::KeptWhole, reason);
    }

    /// Gives up on each of the first `count` pages that was explored without a script which it `now_gets`.
    pub fn hold_back_blocking(
        &mut self,
        count: usize,
        now_gets: impl Fn(&Url) -> bool,
    ) -> io::Result<()> {
        for row in self.rows[..count].iter_mut().filter(|row| !row.holds_back) {
            if row
                .first_seen(&self.store)?
                .is_some_and(|seen| seen.blocked.keys().any(&now_gets))
            {
                row.give_up(Status::KeptWhole, "its scripts stay whole, since it was explored without one that a later page needs".into());
            }
        }
        Ok(())
    }

    pub fn set_snapshot(&mut self, at: usize, snapshot: Snapshot) {
        self.rows[at].snapshot = snapshot;
    }

    pub fn add_observation(&mut self, at: usize, seen: &Observation) -> io::Result<()> {
        self.rows[at].add_observation(seen, &self.store)
    }

    pub fn add_exploration(&mut self, at: usize, exploration: Exploration) -> io::Result<()> {
        let row = &mut self.rows[at];
        row.add_observation(&exploration.seen, &self.store)?;
        match exploration.outcome {
            Ok(explored) => {
                let before = row.explored.unwrap_or_default();
                row.is_explored = explored.thoroughness == Thoroughness::Full;
                row.explored = Some(Explored {
                    cut_short: explored.cut_short,
                    is_out_of_time: explored.is_out_of_time,
                    ..before.and(explored)
                });
            }
            Err(error) => {
                row.has_broken_off = true;
                self.end_exploring(at, format!("exploring broke off: {error}"));
            }
        }
        Ok(())
    }

    /// Takes the exploring of a page from an earlier run.
    pub fn recall(&mut self, at: usize, recalled: Recalled) {
        self.rows[at].recalled = Some(recalled);
        self.rows[at].is_explored = true;
    }

    /// Keeps the scripts of each page whole whose exploring has not come to the end.
    pub fn hold_back_unfinished(&mut self) {
        for row in self.rows.iter_mut().filter(|row| !row.holds_back) {
            if let Some(cause) = row.unfinished() {
                row.give_up(
                    Status::KeptWhole,
                    format!("its scripts stay whole, since {cause}"),
                );
            }
        }
    }

    /// Gives up on exploring a page.
    pub fn end_exploring(&mut self, at: usize, reason: String) {
        self.rows[at].is_explored = true;
        self.hold_back(at, reason);
    }

    /// Notes that a page is not worth exploring, unless it has been explored already.
    pub fn pass_over(&mut self, at: usize) {
        let row = &mut self.rows[at];
        row.is_passed_over |= !row.is_explored && row.explored.is_none();
    }

    /// Notes that a page which has had no exploring of its own needs none, since others of its
    /// template have had it.
    pub fn share_exploring(&mut self, at: usize) {
        let row = &mut self.rows[at];
        if !row.is_explored && !row.is_passed_over && row.explored.is_none() {
            row.explored = Some(Explored {
                thoroughness: Thoroughness::Shared,
                ..Explored::default()
            });
        }
    }

    /// Adds a round of verifying. `put_back` are the functions that it has called and that are
    /// restored.
    pub fn add_findings(
        &mut self,
        at: usize,
        round: u32,
        findings: &Findings,
        put_back: Vec<PutBack>,
    ) -> io::Result<()> {
        let row = &mut self.rows[at];
        for seen in &findings.unpruned {
            row.add_observation(seen, &self.store)?;
        }
        let verified = row.verified.get_or_insert_default();
        verified.rounds = round;
        verified.visits += findings.visits;
        verified.noisy_visits += findings.noisy_visits;
        verified.loads_only += findings.loads_only;
        verified.put_back.extend(put_back);
        verified.put_back.sort();
        verified.put_back.dedup();
        Ok(())
    }

    /// Notes that a page failed its check, and that the scripts at `urls` stay whole for that
    /// reason.
    pub fn add_failed_check(&mut self, at: usize, difference: &str, urls: Vec<String>) {
        let row = &mut self.rows[at];
        row.verified.get_or_insert_default().kept_whole.extend(urls);
        row.status = Status::KeptWhole;
        row.reason = Some(format!("when pruned, {difference}"));
    }
}

/// The places of pages, by their time.
pub(crate) struct Timeline(BTreeSet<(Timestamp, usize)>);

impl Timeline {
    pub fn of<'a>(rows: impl Iterator<Item = (usize, &'a PageRow)>) -> Self {
        Self(rows.map(|(at, row)| (row.facts.page.date, at)).collect())
    }

    pub fn nearest(&self, date: Timestamp) -> Option<usize> {
        let before = self.0.range(..(date, 0)).next_back();
        let after = self.0.range((date, 0)..).next();
        let nearest = before
            .into_iter()
            .chain(after)
            .min_by_key(|(other, _)| other.duration_since(date).abs());
        nearest.map(|(_, at)| *at)
    }
}
