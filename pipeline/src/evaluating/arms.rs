//! Writes the archive of each arm, and says where its bytes are.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Compression, Records, request_of};
use leanwarc_crawler::{Conditions, Fetcher, Page, RecordId, Screen, Setting};
use leanwarc_eval::{Arm, ArmStorage, Report};

use super::Evaluator;
use crate::deduping::{Elsewhere, dedupe};
use crate::drops::{Drops, find_drops};
use crate::finishing::Written;
use crate::observing::Observer;
use crate::output::Output;
use crate::pages::PageRun;
use crate::pruning::Edits;
use crate::reporting::{Reporter, set_shares};
use crate::rewriting::{Changes, rewrite};
use crate::steps::Steps;
use crate::terms::lists_digest;
use crate::writing::Series;

pub(super) const FOLDER: &str = "arms";

/// The responses that a crawler with no browser gets for a page, and why it got no document if it did not.
pub(super) async fn fetch_plainly(setting: &Arc<Setting>, page: &Page) -> (Vec<RecordId>, Option<String>) {
    let fetcher = Fetcher::new(setting, page.clone());
    let fault = match fetcher.file(true).await {
        Ok(arrived) => {
            fetcher.parts(fetcher.read(&arrived).1, None).await;
            None
        }
        Err(stop) => Some(stop.into_text()),
    };
    (fetcher.into_answers(), fault)
}

impl Evaluator<'_> {
    /// Also gives the filters of `own-lists`, less what pages need. The baseline's files become the report's `before`.
    pub(super) async fn write_arms(
        &self,
        report: &mut Report,
        written: Written,
        output: &mut Output,
    ) -> io::Result<(Vec<ArmStorage>, Option<Arc<Screen>>)> {
        let Written { originals, drops, pinning, ledger, stored, .. } = written;
        let (origin, progress) = (&self.run.setting.origin, self.run.progress);
        let (own_drops, own_screen) = self.screen_with_own_lists(output).await?;
        let (home, reporter) = (output.path(FOLDER)?, Reporter::new(origin));
        let write = |arm: Arm, records: &Records| {
            let (dir, deduped) = (home.join(arm.name()), dedupe(records, &Elsewhere::new())?);
            progress.stage(&format!("Writing {}", arm.name()), deduped.len());
            fs::create_dir_all(&dir)?;
            let folder = dir.join("archive");
            let compression = Compression::new(self.run.options.codec, &deduped)?;
            let mut series = Series::create(&folder, self.run.options.rollover, compression, &origin.store)?;
            series.write(&deduped, &dir.join("index.cdxj"), progress)?;
            let stored = ledger.tally((records, &Elsewhere::new()), &series, &reporter, true)?;
            io::Result::Ok(ArmStorage { arm, folder: format!("{FOLDER}/{}/archive", arm.name()), stored })
        };
        let filtered = |drops: &Drops| {
            let changes = Changes { drops, edits: &Edits::default(), pinning: pinning.as_ref(), with_provenance: true };
            rewrite(&originals, changes).map(|rewritten| rewritten.records)
        };
        let plain = write(Arm::NoBrowser, &self.plain_records(&originals).await)?;
        let baseline = write(Arm::Baseline, &originals)?;
        // The IDs in their `warcinfo` records compress to a few bytes more or less.
        let total = &mut report.storage.total_bytes;
        let more = baseline.stored.total.bytes as i64 - total.before as i64;
        (total.before, total.removed_by_filtering) =
            (baseline.stored.total.bytes, total.removed_by_filtering.map(|bytes| bytes + more));
        set_shares(report, &baseline.stored, &stored);
        let (own, all) = (write(Arm::OwnLists, &filtered(&own_drops)?)?, write(Arm::AllLists, &filtered(&drops)?)?);
        Ok((
            vec![plain, baseline, own, all, ArmStorage { arm: Arm::Pruned, folder: "archive".into(), stored }],
            own_screen,
        ))
    }

    async fn plain_records(&self, originals: &Records) -> Records {
        let (requests, mut kept) = (request_of(originals.iter()), BTreeSet::new());
        for run in &self.run.pages {
            let (answers, _) = fetch_plainly(self.run.setting, &run.page).await;
            kept.extend(answers.into_iter().flat_map(|id| [Some(id.0), requests[id.0]]).flatten());
        }
        let mut records = Records::new(originals.store());
        records.take_from(originals, kept);
        records
    }

    /// The pages are not explored again, so all that exploring has seen them use stays.
    async fn screen_with_own_lists(&self, output: &Output) -> io::Result<(Drops, Option<Arc<Screen>>)> {
        let (origin, filters) = (&self.run.setting.origin, &self.plan.own_filters);
        let steps = Steps::open(&output.work(&format!("steps-{}.jsonl.gz", lists_digest(Some(filters)))), origin)?;
        let screen = Some(Arc::new(Screen::new(Arc::clone(filters))));
        let conditions = Conditions { screen, ..self.observer.conditions.clone() };
        let mut observer = Observer { pool: self.observer.pool.clone(), steps: &steps, conditions, ..*self.observer };
        let fresh = |run: &PageRun| PageRun::at(run.page.clone(), run.document);
        let mut pages: Vec<_> = self.shown().map(|(_, run)| fresh(run)).collect();
        observer.load_recorded("Loading own-lists", &mut pages, &mut Vec::new()).await?;
        observer.settle_filters(&pages, &[])?;
        for (run, (at, _)) in pages.iter().zip(self.shown()).filter(|(run, _)| !run.is_shown) {
            self.note_unmeasured(at, "the check of own-lists", run.reason.clone().unwrap_or_default());
        }
        let used = self.run.pages.iter().flat_map(|run| run.served().map(|(id, _)| id));
        let kept: Vec<_> = used.chain(self.run.held()?.into_iter().flatten()).collect();
        let screen = observer.conditions.screen;
        Ok((screen.as_ref().map(|screen| find_drops(origin, screen, &pages, &kept)).unwrap_or_default(), screen))
    }
}
