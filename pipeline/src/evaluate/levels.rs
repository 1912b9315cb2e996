//! Prunes the pages of an evaluation in the other ways that `--levels` asks for.

use std::collections::HashMap;
use std::io;

use leanwarc_crawler::Effort;
use leanwarc_eval::{Cost, Removed, Stage};

use crate::context::config::Level;
use crate::error::Error;
use crate::evaluate::evaluator::Evaluator;
use crate::explore::waves::PageExplorer;
use crate::pages::table::PageTable;
use crate::prune::table::ScriptTable;
use crate::report::script_sizer::ScriptSizer;
use crate::state::checkpoint::Checkpoint;
use crate::state::output::Output;
use crate::state::settings::lists_digest;
use crate::verify::round::{MAX_ROUNDS, Verifier};

/// The scripts of an arm that is pruned in another way than the run.
pub(super) struct OtherLevel {
    pub name: String,
    pub scripts: ScriptTable,
    /// With the stages that it shares with the run.
    pub cost: Option<Cost>,
}

/// What the cuts in `scripts` remove on account of each page. Pages that run the same script share
/// that evenly.
pub(super) fn removed_by_page(
    scripts: &ScriptTable,
    sizer: &ScriptSizer,
) -> io::Result<Vec<Removed>> {
    let mut users = HashMap::<_, Vec<_>>::new();
    for (page, keys) in scripts.used_by_page().iter().enumerate() {
        keys.iter()
            .for_each(|key| users.entry(*key).or_default().push(page));
    }
    let mut removed = vec![Removed::default(); scripts.used_by_page().len()];
    // Inline scripts count among the bytes of their documents.
    for script in scripts.pruned().filter(|script| !script.key.inline) {
        let whole = sizer.gzipped(script.key.body)? as f64;
        let with_layout = sizer.gzipped(scripts.with_layout(&script)?)? as f64;
        let pruned = sizer.gzipped(script.edit.body)? as f64;
        let pages = users.remove(&script.key).unwrap_or_default();
        for page in &pages {
            removed[*page].functions += (whole - with_layout) / pages.len() as f64;
            removed[*page].white_space += (with_layout - pruned) / pages.len() as f64;
        }
    }
    Ok(removed)
}

impl Evaluator<'_> {
    /// Each other level, pruned and verified as a run at that level would be after the same
    /// exploring. Last comes `once`, which is pruned as Jawa prunes.
    pub(super) async fn prune_at_other_levels(
        &self,
        output: &Output,
    ) -> Result<Vec<OtherLevel>, Error> {
        let Some(earlier) = &self.subject.earlier_pages else {
            return Ok(Vec::new());
        };
        let config = self.config;
        let levels = [Level::Default, Level::Max].into_iter();
        let levels = levels
            .filter(|level| Some(*level) != config.pruning.level)
            .map(Some);
        let mut others = Vec::new();
        for level in levels.chain([None]) {
            let name = level.map_or("once".into(), |level| level.to_string());
            let lists = lists_digest(config.filters.as_deref());
            let journal = output.work(&format!("steps-{lists}-{name}.jsonl.gz"));
            let checkpoint = Checkpoint::open(&journal, &self.run.crawl)?;
            let mut scripts = None;
            let work = async {
                scripts = Some(match level {
                    Some(level) => {
                        self.prune_and_verify(level, earlier.explored.clone(), &checkpoint)
                            .await?
                    }
                    None => self.fire_once(earlier.loaded.clone(), &checkpoint).await?,
                });
                Ok(())
            };
            let own_cost = self.measures.timed_as(&name, work).await?;
            let shared: &[_] = match level {
                Some(_) => &[Stage::Screening, Stage::Exploring],
                None => &[Stage::Screening],
            };
            let cost = self
                .measures
                .total_cost(config, shared)
                .map(|cost| cost + own_cost);
            others.extend(scripts.map(|scripts| OtherLevel {
                name,
                scripts,
                cost,
            }));
        }
        Ok(others)
    }

    fn prune(&self, level: Level, pages: &mut PageTable) -> Result<ScriptTable, Error> {
        let outlines = self.subject.outlines.clone();
        let mut scripts = ScriptTable::new(level, outlines, pages, self.run, |_| false)?;
        scripts.update(pages, self.run.origin(), self.run.progress)?;
        Ok(scripts)
    }

    async fn prune_and_verify(
        &self,
        level: Level,
        mut pages: PageTable,
        checkpoint: &Checkpoint,
    ) -> Result<ScriptTable, Error> {
        let mut scripts = self.prune(level, &mut pages)?;
        let verifier = Verifier {
            run: self.run,
            policy: self.subject.policy,
            checkpoint,
            pinning: self.subject.written.decisions.pinning.clone(),
            marks_urls: false,
        };
        self.verify_all(&verifier, &mut pages, &mut scripts).await?;
        Ok(scripts)
    }

    /// All rounds of verifying, if the run verifies.
    pub(super) async fn verify_all(
        &self,
        verifier: &Verifier<'_>,
        pages: &mut PageTable,
        scripts: &mut ScriptTable,
    ) -> Result<(), Error> {
        let mut pending = Vec::from_iter(0..pages.rows().len());
        for round in (1..=MAX_ROUNDS).filter(|_| self.config.verify) {
            pending = verifier.round(round, pending, pages, scripts).await?;
        }
        Ok(())
    }

    /// Fires each handler once, keeps no margin, and verifies nothing.
    async fn fire_once(
        &self,
        mut pages: PageTable,
        checkpoint: &Checkpoint,
    ) -> Result<ScriptTable, Error> {
        let mut explorer = PageExplorer {
            marks_urls: false,
            run: self.run,
            policy: self.subject.policy,
            checkpoint,
            outlines: self.subject.outlines,
            exploring: &self.config.exploring,
            is_for_pruning: true,
            must_finish: false,
            coverage_file: None,
            effort: Effort::Once,
        };
        explorer.explore_all(&mut pages, 0).await?;
        self.prune(Level::Max, &mut pages)
    }
}
