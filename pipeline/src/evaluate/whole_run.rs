//! Takes the pages through all stages once more, so that the arm `pruned` is timed as the others are.

use std::io;
use std::path::Path;
use std::sync::Arc;

use leanwarc_crawler::CrawlContext;

use crate::capture::loader::Loader;
use crate::capture::recorded::load_recorded;
use crate::context::config::Level;
use crate::context::progress::Silent;
use crate::context::run_context::RunContext;
use crate::error::Error;
use crate::evaluate::evaluator::Evaluator;
use crate::explore::waves::PageExplorer;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::PageFacts;
use crate::pages::table::PageTable;
use crate::prune::outlines::Outlines;
use crate::prune::table::ScriptTable;
use crate::read::pages::FoundPages;
use crate::state::checkpoint::Checkpoint;
use crate::verify::round::Verifier;

impl Evaluator<'_> {
    /// Loads the pages that a browser shows, as `loader` does. They keep their order.
    pub(super) async fn load_again(
        &self,
        loader: &Loader<'_>,
        stage: &str,
    ) -> io::Result<PageTable> {
        let to_visit = self
            .shown()
            .map(|(_, row)| PageFacts::new(row.facts.page.clone(), row.facts.document))
            .collect();
        load_recorded(
            loader,
            stage,
            FoundPages {
                to_visit,
                ..FoundPages::default()
            },
        )
        .await
    }

    /// Loads, explores, prunes and verifies the pages from `crawl`, with nothing that an earlier time has
    /// found. Its journal lies in `scratch` meanwhile.
    pub(super) async fn run_whole(
        &self,
        crawl: &Arc<CrawlContext>,
        scratch: &Path,
    ) -> Result<PageTable, Error> {
        let config = self.config;
        let run = &RunContext {
            progress: &Silent,
            crawl: Arc::clone(crawl),
            browsers: self.run.browsers.clone(),
            collection: None,
            deadline: None,
            used: None,
            ..*self.run
        };
        let dir = tempfile::tempdir_in(scratch)?;
        let checkpoint = &Checkpoint::open(&dir.path().join("steps.jsonl.gz"), crawl)?;
        let mut policy = FilterPolicy::new(config.filters.as_ref(), run);
        let mut pages = self
            .load_again(&Loader::new(config, run, &policy, checkpoint), "")
            .await?;
        policy.spare_what_pages_need(&pages, run.origin())?;
        let (Some(effort), Some(level)) = (config.exploring.effort, config.pruning.level) else {
            return Ok(pages);
        };
        let outlines = Outlines::new(config.pruning.parser.clone(), run.store());
        let mut explorer = PageExplorer {
            run,
            policy: &policy,
            checkpoint,
            outlines: &outlines,
            exploring: &config.exploring,
            is_for_pruning: true,
            must_finish: level != Level::Max,
            marks_urls: false,
            coverage_file: None,
            effort,
        };
        explorer.explore_all(&mut pages, 0).await?;
        let mut scripts = ScriptTable::new(level, outlines, &mut pages, run, |_| false)?;
        scripts.update(&pages, run.origin(), run.progress)?;
        let pinning = self.subject.written.decisions.pinning.clone();
        let verifier = Verifier {
            run,
            policy: &policy,
            checkpoint,
            pinning,
            marks_urls: false,
        };
        self.verify_all(&verifier, &mut pages, &mut scripts).await?;
        Ok(pages)
    }
}
