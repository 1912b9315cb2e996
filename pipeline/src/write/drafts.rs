//! The records of a run after each stage, so that the report can say what each stage saves.

use std::io;

use leanwarc_archive::{Record, Records};
use leanwarc_crawler::{RecordId, Recording};

use crate::context::run_context::RunContext;
use crate::filter_check::drops::Drops;
use crate::filter_check::exempt::exempt_records;
use crate::pages::table::PageTable;
use crate::prune::edits::Edits;
use crate::write::additions::CrawlAdditions;
use crate::write::alter::Changes;
use crate::write::draft::Draft;
use crate::write::markers::Markers;
use crate::write::pins::Pinning;
use crate::write::rewrite::{Rewritten, rewrite};
use crate::write::sink::ArchiveSink;

/// The places of the drafts in [`Drafts::all`]. The lists that shards exchange have these numbers.
pub(crate) const AS_READ: usize = 0;
pub(crate) const FILTERED: usize = 1;
pub(crate) const FINISHED: usize = 3;

/// What the stages have decided.
pub(crate) struct Decisions {
    pub drops: Drops,
    pub edits: Edits,
    pub pinning: Option<Pinning>,
    pub markers: Option<Markers>,
    pub additions: CrawlAdditions,
}

impl Decisions {
    /// What is dropped and altered. `drops` are the records that the filters make useless.
    pub fn new(
        run: &RunContext,
        pages: &PageTable,
        mut drops: Drops,
        mut edits: Edits,
        mut pinning: Option<Pinning>,
        marks_urls: bool,
    ) -> io::Result<Self> {
        let exempt = exempt_records(pages, run)?;
        drops.retain(|id, _| !exempt.contains(id));
        edits.exempt(&exempt, run.recording())?;
        if let Some(pinning) = &mut pinning {
            pinning.exempt(&exempt);
        }
        let pruned = |record: &Record| edits.of_script(record).map(|edit| edit.body);
        let markers = (marks_urls && !edits.by_body.is_empty())
            .then(|| Markers::new(pruned, &exempt, pages, run.origin()))
            .transpose()?;
        Ok(Self {
            drops,
            edits,
            pinning,
            markers,
            additions: CrawlAdditions::new(run, pages, &exempt)?,
        })
    }

    /// All changes, to an archive that has so many records `written` already.
    pub fn changes(&self, written: usize) -> Changes<'_> {
        Changes {
            drops: &self.drops,
            edits: &self.edits,
            pinning: self.pinning.as_ref(),
            markers: self.markers.as_ref(),
            additions: &self.additions,
            with_provenance: true,
            written,
        }
    }

    /// The records of `recording` as they would be stored.
    pub fn apply(&self, recording: &Recording) -> io::Result<Draft> {
        Ok(rewrite(&Draft::of_all(recording), self.changes(0), recording)?.draft)
    }
}

/// All have their records in the order in which they are written, so that all are deduped alike.
pub(crate) struct Drafts {
    /// What was read or fetched, and then the snapshots, by their IDs.
    pub originals: Records,
    as_read: Draft,
    filtered: Draft,
    pruned: Draft,
    pub finished: Rewritten,
}

impl Drafts {
    /// The records that `sink` has written come first.
    pub fn new(
        originals: Records,
        sink: &ArchiveSink,
        decisions: &Decisions,
        recording: &Recording,
    ) -> io::Result<Self> {
        let rest = (0..originals.len())
            .map(RecordId)
            .filter(|id| !sink.has_written(*id));
        let mut as_read = Draft::of(&originals, sink.order().chain(rest));
        for input in sink.per_input().iter().skip(1) {
            as_read.break_at(input.records.start);
        }
        let all = decisions.changes(sink.order().count());
        let pruning = Changes {
            pinning: None,
            markers: None,
            additions: &CrawlAdditions::default(),
            with_provenance: false,
            ..all
        };
        let filtering = Changes {
            edits: &Edits::default(),
            ..pruning
        };
        Ok(Self {
            filtered: rewrite(&as_read, filtering, recording)?.draft,
            pruned: rewrite(&as_read, pruning, recording)?.draft,
            finished: rewrite(&as_read, all, recording)?,
            as_read,
            originals,
        })
    }

    /// As read, filtered, pruned and finished.
    pub fn all(&self) -> [&Draft; 4] {
        [
            &self.as_read,
            &self.filtered,
            &self.pruned,
            &self.finished.draft,
        ]
    }
}
