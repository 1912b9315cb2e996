//! Writes the archive of each arm, and says where its bytes are.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use leanwarc_archive::Records;
use leanwarc_crawler::{CrawlContext, Fetcher, Page, RecordId};
use leanwarc_eval::{Arm, ArmStorage, Breakdown, Report};

use crate::capture::loader::Loader;
use crate::capture::recorded::load_recorded;
use crate::context::run_context::RunContext;
use crate::evaluate::evaluator::Evaluator;
use crate::filter_check::drops::{Drops, find_drops};
use crate::filter_check::policy::{FilterPolicy, needs_of};
use crate::pages::results::PageFacts;
use crate::prune::edits::Edits;
use crate::read::pages::FoundPages;
use crate::report::ledger::{Ledger, Weighed};
use crate::report::script_sizer::ScriptSizer;
use crate::report::storage::set_shares;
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

pub(super) const FOLDER: &str = "arms";

/// The responses that a crawler with no browser gets for a page, and why it got no document if it
/// did not.
pub(super) async fn fetch_plainly(
    context: &Arc<CrawlContext>,
    page: &Page,
) -> io::Result<(Vec<RecordId>, Option<String>)> {
    let fetcher = Fetcher::new(context, page.clone());
    let fault = match fetcher.file(true).await {
        Ok(arrived) => {
            let (_, named) = fetcher.read_markup(&arrived)?;
            fetcher.parts(named, None).await;
            None
        }
        Err(stop) => Some(stop.into_text()),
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
    /// `own_drops` are the records that the arm `own-lists` leaves out.
    pub(super) async fn write_arms(
        &self,
        report: &mut Report,
        own_drops: &Drops,
        output: &mut Output,
    ) -> io::Result<Vec<ArmStorage>> {
        let WrittenArchive {
            decisions,
            drafts,
            sink,
            ..
        } = self.subject.written;
        let home = output.path(FOLDER)?;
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
        let write = |arm: Arm, draft: &Draft| {
            let stored = tally(&self.write_arm(arm, draft, &home.join(arm.name()))?)?;
            io::Result::Ok(ArmStorage {
                arm,
                folder: format!("{FOLDER}/{}/{ARCHIVE_NAME}", arm.name()),
                stored,
            })
        };
        let as_read = drafts.all()[AS_READ];
        let without = |drops: &Drops| {
            let changes = Changes {
                drops,
                edits: &Edits::default(),
                pinning: decisions.pinning.as_ref(),
                markers: None,
                additions: &decisions.additions,
                with_provenance: true,
                written: 0,
            };
            rewrite(as_read, changes, self.run.recording()).map(|rewritten| rewritten.draft)
        };
        let plain = write(Arm::NoBrowser, &self.plain_draft(&drafts.originals).await?)?;
        let baseline = write(Arm::Baseline, as_read)?;
        let own = write(Arm::OwnLists, &without(own_drops)?)?;
        let all = write(Arm::AllLists, &without(&decisions.drops)?)?;
        let pruned = ArmStorage {
            arm: Arm::Pruned,
            folder: ARCHIVE_NAME.into(),
            stored: tally(sink)?,
        };
        set_baseline(report, &baseline.stored, &pruned.stored);
        Ok(vec![plain, baseline, own, all, pruned])
    }

    fn write_arm(&self, arm: Arm, draft: &Draft, dir: &Path) -> io::Result<FinishedSink> {
        let RunContext {
            options,
            progress,
            crawl,
            ..
        } = self.run;
        fs::create_dir_all(dir)?;
        let series = SeriesOptions {
            dir: dir.join(ARCHIVE_NAME),
            rollover: options.rollover,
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
            options.codec,
            &format!("Writing {}", arm.name()),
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
        let to_visit = self
            .shown()
            .map(|(_, row)| PageFacts::new(row.facts.page.clone(), row.facts.document))
            .collect();
        let loader = Loader {
            run: self.run,
            policy: &policy,
            checkpoint: &checkpoint,
        };
        let pages = load_recorded(
            &loader,
            "Loading own-lists",
            FoundPages {
                to_visit,
                others: Vec::new(),
            },
        )
        .await?;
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
