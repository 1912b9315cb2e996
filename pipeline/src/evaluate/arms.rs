//! Writes the archive of each arm, and says where its bytes are.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use itertools::Itertools;
use leanwarc_archive::Records;
use leanwarc_crawler::{CrawlContext, Fetcher, Page, RecordId};
use leanwarc_eval::{Arm, ArmStorage, Breakdown, MeasuredArm, Report, SnapshotStorage, Stage};

use crate::capture::loader::Loader;
use crate::context::run_context::RunContext;
use crate::error::Error;
use crate::evaluate::evaluator::Evaluator;
use crate::evaluate::forms::ARMS_FOLDER;
use crate::evaluate::levels::{OtherLevel, removed_by_page};
use crate::filter_check::drops::{Drops, find_drops};
use crate::filter_check::policy::{FilterPolicy, needs_of};
use crate::pack::measuring::size_when_packed;
use crate::prune::edits::Edits;
use crate::report::ledger::{Ledger, Weighed};
use crate::report::script_sizer::ScriptSizer;
use crate::report::storage::set_shares;
use crate::state::archive_folder::ArchiveFolder;
use crate::state::checkpoint::Checkpoint;
use crate::state::output::{ARCHIVE_NAME, INDEX_NAME, Output};
use crate::state::settings::lists_digest;
use crate::write::alter::Changes;
use crate::write::archive::WrittenArchive;
use crate::write::draft::Draft;
use crate::write::drafts::AS_READ;
use crate::write::external::ExternalBodies;
use crate::write::rewrite::rewrite;
use crate::write::series::SeriesOptions;
use crate::write::sink::{ArchiveSink, FinishedSink};

const NAMED: [Arm; 5] = [
    Arm::NoBrowser,
    Arm::Baseline,
    Arm::OwnLists,
    Arm::AllLists,
    Arm::Pruned,
];
/// The arm that has the cuts of `pruned`, and drops nothing.
const UNFILTERED: &str = "pruned-unfiltered";

/// The responses that a crawler with no browser gets for a page, and why it got no document if it
/// did not.
pub(super) async fn fetch_plainly(
    context: &Arc<CrawlContext>,
    page: &Page,
) -> io::Result<(Vec<RecordId>, Option<String>)> {
    let fetcher = Fetcher::new(context, page.clone());
    let fault = match fetcher.file(true).await {
        Ok(fetched) => {
            let (_, named) = fetcher.read_markup(&fetched)?;
            fetcher.parts(named, None).await;
            None
        }
        Err(stop) => Some(stop.to_string()),
    };
    Ok((fetcher.into_answers(), fault))
}

/// Makes the baseline's files the report's `before`. The IDs in their `warcinfo` records compress
/// to a few bytes more or less than the report has reckoned with.
fn set_baseline(report: &mut Report, baseline: &Breakdown, pruned: &Breakdown) {
    let total = &mut report.storage.total_bytes;
    if let Some(removed) = &mut total.removed_by_filtering {
        *removed += baseline.total.bytes as i64 - total.before as i64;
    }
    total.before = baseline.total.bytes;
    set_shares(report, baseline, pruned);
}

impl Evaluator<'_> {
    /// `own_drops` are the records that the arm `own-lists` leaves out. Gives the arms that
    /// [`Arm`] names, and then all of them.
    pub(super) async fn write_arms(
        &self,
        report: &mut Report,
        own_drops: &Drops,
        levels: &[OtherLevel],
        output: &mut Output,
    ) -> Result<(Vec<ArmStorage>, Vec<MeasuredArm>), Error> {
        let WrittenArchive {
            decisions,
            drafts,
            sink,
            ..
        } = self.subject.written;
        let home = output.replace(ARMS_FOLDER)?;
        let sizer = ScriptSizer::new(self.run.store());
        let ledger = Ledger::new(self.run.origin(), &drafts.originals, self.subject.pages)?;
        let tally = |sink: &FinishedSink| {
            let undeduped_sizes = &sink.weigh_undeduped()?;
            ledger.tally(
                &Weighed {
                    undeduped_sizes,
                    ..Weighed::written(sink)
                },
                &sizer,
            )
        };
        let measured = |name: &str, folder: String, stored| MeasuredArm {
            name: name.into(),
            folder,
            stored,
            ..MeasuredArm::default()
        };
        let write = |name: &str, draft: &Draft| {
            let stored = tally(&self.write_arm(name, draft, &home.join(name))?)?;
            io::Result::Ok(measured(
                name,
                format!("{ARMS_FOLDER}/{name}/{ARCHIVE_NAME}"),
                stored,
            ))
        };
        let as_read = drafts.all()[AS_READ];
        let write_with =
            |name: &str, drops: &Drops, edits: &Edits| write(name, &self.draft_with(drops, edits)?);
        let plain = self.plain_draft(&drafts.originals).await?;
        let mut arms = vec![
            write(Arm::NoBrowser.name(), &plain)?,
            write(Arm::Baseline.name(), as_read)?,
            write_with(Arm::OwnLists.name(), own_drops, &Edits::default())?,
            write_with(Arm::AllLists.name(), &decisions.drops, &Edits::default())?,
            measured(Arm::Pruned.name(), ARCHIVE_NAME.into(), tally(sink)?),
        ];
        set_baseline(report, &arms[1].stored, &arms[4].stored);
        self.run
            .progress
            .stage("Packing the arms", NAMED.len(), "arms");
        let named = NAMED.into_iter().zip(&arms).map(|(arm, own)| {
            let packed_bytes = size_when_packed(
                &[output.dir.join(&own.folder)],
                self.config.reading,
                &output.work(""),
            )?;
            self.run.progress.step();
            Ok(ArmStorage {
                arm,
                folder: own.folder.clone(),
                packed_bytes,
                stored: own.stored.clone(),
            })
        });
        let named = named.collect::<Result<_, Error>>()?;
        if let Some(scripts) = self.subject.scripts {
            arms.push(write_with(UNFILTERED, &Drops::new(), &decisions.edits)?);
            let removed = removed_by_page(scripts, &sizer)?;
            for arm in &mut arms[4..] {
                arm.removed.clone_from(&removed);
            }
            let stages = [
                Stage::Screening,
                Stage::Exploring,
                Stage::Pruning,
                Stage::Verifying,
            ];
            arms[4].cost = self.measures.total_cost(self.config, &stages);
        }
        for level in levels {
            let mut arm = write_with(&level.name, &decisions.drops, &level.scripts.edits()?)?;
            (arm.removed, arm.cost) = (removed_by_page(&level.scripts, &sizer)?, level.cost);
            arms.push(arm);
        }
        Ok((named, arms))
    }

    fn draft_with(&self, drops: &Drops, edits: &Edits) -> io::Result<Draft> {
        let WrittenArchive {
            decisions, drafts, ..
        } = self.subject.written;
        let changes = Changes {
            drops,
            edits,
            ..decisions.changes(0)
        };
        Ok(rewrite(drafts.all()[AS_READ], changes, self.run.recording())?.draft)
    }

    /// How filtering and pruning, alone and together, fare as snapshots are added.
    pub(super) fn storage_by_snapshots(
        &self,
        output: &Output,
    ) -> Result<Vec<SnapshotStorage>, Error> {
        let snapshots = self.snapshots();
        if !snapshots.has_repeats() {
            return Ok(Vec::new());
        }
        let WrittenArchive {
            decisions,
            drafts,
            sink,
            ..
        } = self.subject.written;
        let arms = [
            (Arm::Baseline.name(), drafts.all()[AS_READ]),
            (
                Arm::AllLists.name(),
                &self.draft_with(&decisions.drops, &Edits::default())?,
            ),
            (
                UNFILTERED,
                &self.draft_with(&Drops::new(), &decisions.edits)?,
            ),
            (Arm::Pruned.name(), &sink.draft),
        ];
        arms.into_iter()
            .map(|(arm, draft)| self.growth_of(arm, draft, &snapshots, output))
            .flatten_ok()
            .collect()
    }

    pub(super) fn write_arm(
        &self,
        name: &str,
        draft: &Draft,
        dir: &Path,
    ) -> io::Result<FinishedSink> {
        let RunContext {
            progress, crawl, ..
        } = self.run;
        fs::create_dir_all(dir)?;
        let series = SeriesOptions {
            folder: ArchiveFolder::unlisted(dir.join(ARCHIVE_NAME)),
            writing: self.config.writing.clone(),
            ..SeriesOptions::default()
        };
        let sink = ArchiveSink::new(
            crawl,
            series,
            &dir.join(INDEX_NAME),
            ExternalBodies::default(),
        );
        sink.finish(
            draft,
            self.config.writing.codec,
            &format!("Writing {name}"),
            *progress,
        )
    }

    /// What a crawler with no browser gets of `originals`.
    async fn plain_draft(&self, originals: &Records) -> io::Result<Draft> {
        let mut kept = BTreeSet::new();
        for row in self.subject.pages.rows() {
            let (answers, _) = fetch_plainly(&self.run.crawl, &row.facts.page).await?;
            kept.extend(
                answers
                    .iter()
                    .filter_map(|id| self.run.recording().partner(*id)),
            );
            kept.extend(answers);
        }
        Ok(Draft::of(originals, kept))
    }

    /// Loads the pages with the filters of the arm `own-lists`, and gives what those block and
    /// drop. The pages are not explored again, so all that exploring has seen them use stays.
    pub(super) async fn check_own_lists(
        &self,
        output: &Output,
    ) -> io::Result<(FilterPolicy, Drops)> {
        let origin = self.run.origin();
        let filters = &self.plan.own_filters;
        let checkpoint = Checkpoint::open(
            &output.work(&format!("steps-{}.jsonl.gz", lists_digest(Some(filters)))),
            &self.run.crawl,
        )?;
        let mut policy = FilterPolicy::new(Some(filters), self.run);
        let loader = Loader::new(self.config, self.run, &policy, &checkpoint);
        let pages = self.load_again(&loader, "Loading own-lists").await?;
        policy.spare_what_pages_need(&pages, origin)?;
        for (row, (at, _)) in pages.rows().iter().zip(self.shown()) {
            if !row.facts.is_shown {
                self.note_unmeasured(
                    at,
                    "the check of own-lists",
                    row.reason.clone().unwrap_or_default(),
                );
            }
        }
        let needed = needs_of(self.subject.pages, origin)?;
        let drops = policy
            .blocks()
            .map(|blocks| find_drops(origin, blocks, &pages, needed))
            .transpose()?;
        Ok((policy, drops.unwrap_or_default()))
    }
}
