//! Measures how each arm's storage grows with the number of snapshots, if pages were captured more than once.

use std::collections::HashMap;
use std::io;

use itertools::Itertools;
use jiff::Timestamp;
use leanwarc_eval::SnapshotStorage;

use crate::error::Error;
use crate::evaluate::evaluator::Evaluator;
use crate::pack::measuring::size_when_packed;
use crate::state::output::{ARCHIVE_NAME, Output};
use crate::write::draft::Draft;

/// Each point writes and packs all that comes before it, so a long series gets only so many.
const MOST_POINTS: usize = 6;

/// The date of each page in their order, with how many captures its URL has had by then.
pub(super) struct Snapshots(Vec<(Timestamp, usize)>);

impl Snapshots {
    fn count(&self) -> usize {
        self.0.iter().map(|(_, number)| *number).max().unwrap_or(0)
    }

    pub fn has_repeats(&self) -> bool {
        self.count() > 1
    }

    /// A record belongs to the snapshot of the page that is nearest to it in time.
    fn number_at(&self, date: Timestamp) -> usize {
        let next = self.0.partition_point(|(own, _)| *own < date);
        let beside = self.0.iter().skip(next.saturating_sub(1)).take(2);
        beside
            .min_by_key(|(own, _)| own.duration_since(date).abs())
            .map_or(1, |(_, number)| *number)
    }
}

impl Evaluator<'_> {
    pub(super) fn snapshots(&self) -> Snapshots {
        let mut counts = HashMap::new();
        let pages = self
            .subject
            .pages
            .rows()
            .iter()
            .map(|row| &row.facts.page)
            .sorted_by_key(|page| page.date);
        Snapshots(
            pages
                .map(|page| {
                    (
                        page.date,
                        *counts
                            .entry(&page.url)
                            .and_modify(|count| *count += 1)
                            .or_insert(1),
                    )
                })
                .collect(),
        )
    }

    /// The records of `draft` that belong to the first `count` snapshots.
    fn first_snapshots(
        &self,
        draft: &Draft,
        snapshots: &Snapshots,
        count: usize,
    ) -> io::Result<Draft> {
        let mut part = Draft::new(self.run.store());
        for at in 0..draft.len() {
            let original = draft
                .source(at)
                .map(|id| self.run.recording().record(id))
                .transpose()?;
            if original
                .and_then(|record| record.date())
                .is_none_or(|date| snapshots.number_at(date) <= count)
            {
                part.take_from(draft, at);
            }
        }
        Ok(part)
    }

    /// The sizes of the `arm` with this `draft`, from its first snapshot to all of them.
    pub(super) fn growth_of(
        &self,
        arm: &str,
        draft: &Draft,
        snapshots: &Snapshots,
        output: &Output,
    ) -> Result<Vec<SnapshotStorage>, Error> {
        let (scratch, last) = (output.work(""), snapshots.count());
        let counts = (0..MOST_POINTS)
            .map(|point| 1 + point * (last - 1) / (MOST_POINTS - 1))
            .dedup();
        let measure = |count| {
            let dir = tempfile::tempdir_in(&scratch)?;
            let sink = self.write_arm(
                &format!("{arm} up to snapshot {count}"),
                &self.first_snapshots(draft, snapshots, count)?,
                dir.path(),
            )?;
            Ok(SnapshotStorage {
                arm: arm.into(),
                snapshots: count,
                undeduped_bytes: sink.overhead + sink.weigh_undeduped()?.iter().sum::<u64>(),
                bytes: sink.overhead + sink.sizes.iter().sum::<u64>(),
                packed_bytes: size_when_packed(
                    &[dir.path().join(ARCHIVE_NAME)],
                    self.config.reading,
                    &scratch,
                )?,
            })
        };
        counts.map(measure).collect()
    }
}
