//! The stages of a run, one method each. A method hands its stage the owners that it needs, and no
//! others.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use jiff::Timestamp;
use leanwarc_crawler::{RecordId, plan_figures};
use leanwarc_eval::Report;

use crate::capture::crawl::LiveCrawl;
use crate::capture::loader::Loader;
use crate::capture::recorded::load_recorded;
use crate::capture::repeats::Repeats;
use crate::capture::snapshots::take_snapshots;
use crate::capture::streams::take_stock_of_streams;
use crate::context::config::{Config, Level};
use crate::context::progress::Silent;
use crate::context::pywb::Pywb;
use crate::context::run_context::{RunContext, Used};
use crate::context::source::Crawl;
use crate::error::Error;
use crate::exchange::follow::{follow_filters, follow_verdicts};
use crate::exchange::unchanged::{recall_repeats, recall_unchanged};
use crate::explore::coverage_file::CoverageFile;
use crate::explore::waves::PageExplorer;
use crate::filter_check::exempt::hold_back_exempt;
use crate::filter_check::policy::FilterPolicy;
use crate::markers::unmarkable::find_unmarkable;
use crate::pages::results::CrawlEnd;
use crate::pages::table::PageTable;
use crate::prune::outlines::Outlines;
use crate::prune::table::ScriptTable;
use crate::pywb::healing::PywbHealer;
use crate::read::pages::FoundPages;
use crate::report::action_rows::{action_rows, note_action_faults};
use crate::report::build::{RunOutline, build_report};
use crate::report::costs::CostMeter;
use crate::state::checkpoint::Checkpoint;
use crate::state::finished_crawl::FinishedCrawl;
use crate::state::output::WORK_NAME;
use crate::verify::round::{MAX_ROUNDS, Verifier};
use crate::write::archive::WrittenArchive;
use crate::write::drafts::Decisions;
use crate::write::pins::Pinning;
use crate::write::sink::ArchiveSink;

/// The pages that have yet to be loaded.
pub(crate) enum Pending<'a> {
    Live(&'a Crawl),
    /// With the end of the crawl that recorded them, if this run made it.
    Recorded(FoundPages, CrawlEnd),
}

/// What the start of a run has opened for its later stages.
pub(crate) struct Tools {
    pub coverage: Option<CoverageFile>,
    pub pywb: Option<Pywb>,
    /// Whether pruned scripts get marked URLs. A resumed run does as it began.
    pub marks_urls: bool,
}

/// The owners of a run's state. Only its stages change them.
pub(crate) struct Run<'a> {
    config: &'a Config,
    context: RunContext<'a>,
    checkpoint: Checkpoint,
    policy: FilterPolicy,
    pages: PageTable,
    outlines: Outlines,
    /// Only in a run that prunes.
    scripts: Option<ScriptTable>,
    /// The manifests of a crawl's streams, once its visits have ended.
    manifests: Vec<RecordId>,
    pending: Pending<'a>,
    /// Only in a crawl, once that has started.
    live: Option<LiveCrawl<'a>>,
    /// The pages of the earlier run, from the capture until they have been recalled.
    repeats: Option<Repeats>,
    outline: RunOutline,
    tools: Tools,
    costs: CostMeter,
}

impl<'a> Run<'a> {
    pub fn new(
        config: &'a Config,
        context: RunContext<'a>,
        checkpoint: Checkpoint,
        pending: Pending<'a>,
        outline: RunOutline,
        tools: Tools,
        mut costs: CostMeter,
    ) -> Self {
        costs.end_stage("reading");
        Self {
            policy: FilterPolicy::new(config.filters.as_ref(), &context),
            pages: PageTable::new(context.store(), Vec::new(), Vec::new()),
            outlines: Outlines::new(config.pruning.parser.clone(), context.store()),
            scripts: None,
            live: None,
            repeats: None,
            manifests: Vec::new(),
            config,
            context,
            checkpoint,
            pending,
            outline,
            tools,
            costs,
        }
    }

    pub fn config(&self) -> &'a Config {
        self.config
    }

    pub fn context(&self) -> &RunContext<'a> {
        &self.context
    }

    pub fn pages(&self) -> &PageTable {
        &self.pages
    }

    pub fn policy(&self) -> &FilterPolicy {
        &self.policy
    }

    pub fn outlines(&self) -> &Outlines {
        &self.outlines
    }

    pub fn scripts(&self) -> Option<&ScriptTable> {
        self.scripts.as_ref()
    }

    pub fn into_costs(self) -> CostMeter {
        self.costs
    }

    /// Sets who hears of the responses that pages use.
    pub fn announce_to(&mut self, writer: Option<Sender<Used>>) {
        self.context.used = writer;
    }

    /// Loads each page, checks that it can do without what the filters block, and spares what any
    /// page needs. The verdicts of an `earlier` run stand for the pages that have the same files.
    pub async fn capture(&mut self, earlier: Option<PathBuf>) -> Result<(), Error> {
        self.repeats = Repeats::read(earlier.as_deref(), self.config, self.context.origin())?;
        let mut loader = Loader::new(self.config, &self.context, &self.policy, &self.checkpoint);
        loader.repeats = self.repeats.as_ref();
        let is_sample = matches!(&self.pending, Pending::Recorded(found, _) if found.is_sample);
        match &mut self.pending {
            Pending::Live(crawl) => {
                let live = self.live.insert(LiveCrawl::new(crawl, &self.context));
                self.pages
                    .extend(live.start(&loader, &mut self.outline.end).await?);
            }
            Pending::Recorded(found, end) => {
                let found = std::mem::take(found);
                self.outline.end = std::mem::take(end);
                self.pages = if self.context.has_browser() {
                    load_recorded(&loader, "Loading", found).await?
                } else {
                    found.into_table(self.context.store())
                };
            }
        }
        self.pages.ignores_unobserved = is_sample;
        hold_back_exempt(&mut self.pages, &self.context)?;
        self.policy
            .spare_what_pages_need(&self.pages, self.context.origin())?;
        self.costs.end_stage("screening");
        Ok(())
    }

    /// Notes that the crawl is over, so that later processes of this run start no further page.
    pub fn end_crawl(&self) -> io::Result<()> {
        self.checkpoint.save_crawl_end(&self.outline.end)
    }

    /// Spares the scripts that other archives hold, by the files of their `verdicts`.
    pub fn follow_filters(
        &mut self,
        verdicts: impl IntoIterator<Item = PathBuf>,
    ) -> Result<(), Error> {
        verdicts.into_iter().try_for_each(|path| {
            follow_filters(&path, &self.pages, &mut self.policy, self.context.origin())
        })
    }

    pub async fn take_snapshots(&mut self) -> io::Result<()> {
        let Pending::Live(crawl) = self.pending else {
            return Ok(());
        };
        let loader = Loader::new(self.config, &self.context, &self.policy, &self.checkpoint);
        take_snapshots(crawl, &loader, &mut self.pages, 0).await?;
        if crawl.screenshots || crawl.text {
            self.costs.end_stage("snapshots");
        }
        Ok(())
    }

    /// Explores the pages, but for those that the verdicts of an `earlier` run show to be unchanged.
    pub async fn explore(&mut self, earlier: Option<PathBuf>) -> Result<(), Error> {
        let (true, Some(effort)) = (self.context.has_browser(), self.config.exploring.effort)
        else {
            return Ok(());
        };
        if let Some(repeats) = self.repeats.take() {
            recall_repeats(&repeats, &self.context, &self.policy, &mut self.pages)?;
        }
        if let Some(path) = earlier {
            recall_unchanged(
                &path,
                self.config,
                &self.context,
                &self.policy,
                &mut self.pages,
            )
            .await?;
        }
        let mut first = 0;
        while first < self.pages.rows().len() {
            let mut explorer = PageExplorer {
                run: &self.context,
                policy: &self.policy,
                checkpoint: &self.checkpoint,
                outlines: &self.outlines,
                exploring: &self.config.exploring,
                is_for_pruning: self.config.needs_coverage(),
                must_finish: self.config.pruning.level != Some(Level::Max),
                marks_urls: self.tools.marks_urls,
                coverage_file: self.tools.coverage.take(),
                effort,
            };
            explorer.explore_all(&mut self.pages, first).await?;
            first = self.follow_revealed(first).await?;
        }
        self.costs.spent.plan = plan_figures(&self.context.crawl);
        self.costs.end_stage("exploring");
        Ok(())
    }

    /// Loads the pages that exploring those from the place `first` on has revealed. Gives the place of the first new one.
    async fn follow_revealed(&mut self, first: usize) -> Result<usize, Error> {
        let count = self.pages.rows().len();
        let (Some(live), Pending::Live(crawl)) = (&mut self.live, &self.pending) else {
            return Ok(count);
        };
        let loader = Loader::new(self.config, &self.context, &self.policy, &self.checkpoint);
        let rows = live
            .follow_revealed(&loader, &self.pages.rows()[first..], &mut self.outline.end)
            .await?;
        if rows.is_empty() {
            return Ok(count);
        }
        self.pages.extend(rows);
        hold_back_exempt(&mut self.pages, &self.context)?;
        let before = self.policy.blocks().cloned();
        self.policy
            .spare_what_pages_need(&self.pages, self.context.origin())?;
        if let Some((before, now)) = before.as_ref().zip(self.policy.blocks()) {
            self.pages
                .hold_back_blocking(count, |url| now.spares(url) && !before.spares(url))?;
        }
        let loader = Loader::new(self.config, &self.context, &self.policy, &self.checkpoint);
        take_snapshots(crawl, &loader, &mut self.pages, count).await?;
        Ok(count)
    }

    /// Cuts each distinct script. One whose record `is_written` already stays whole, and so does all
    /// that the verdicts of an `earlier` run keep.
    pub fn prune(
        &mut self,
        is_written: impl Fn(RecordId) -> bool,
        earlier: Option<PathBuf>,
    ) -> Result<(), Error> {
        let Some(level) = self.config.pruning.level else {
            return Ok(());
        };
        let origin = self.context.origin();
        let scripts = ScriptTable::new(
            level,
            self.outlines.clone(),
            &mut self.pages,
            &self.context,
            is_written,
        )?;
        let scripts = self.scripts.insert(scripts);
        if self.tools.marks_urls {
            for (body, reason) in find_unmarkable(&self.pages, origin)? {
                scripts.keep_whole(body, reason);
            }
        }
        if let Some(path) = earlier {
            follow_verdicts(&path, &mut self.pages, &self.policy, scripts, origin)?;
        }
        scripts.update(&self.pages, origin, self.context.progress)?;
        self.costs.end_stage("pruning");
        Ok(())
    }

    /// Keeps the code that other shards keep, by the file of their `verdicts`.
    pub fn follow_verdicts(&mut self, verdicts: &Path) -> Result<(), Error> {
        let Some(scripts) = &mut self.scripts else {
            return Ok(());
        };
        let origin = self.context.origin();
        follow_verdicts(verdicts, &mut self.pages, &self.policy, scripts, origin)?;
        Ok(scripts.update(&self.pages, origin, &Silent)?)
    }

    /// The places of the pages that the first round of verifying checks.
    pub fn pages_to_verify(&self) -> Vec<usize> {
        if self.config.verify {
            (0..self.pages.rows().len()).collect()
        } else {
            Vec::new()
        }
    }

    /// Checks and heals the `pending` pages, and gives those that need another round.
    pub async fn verify_round(
        &mut self,
        round: u32,
        pending: Vec<usize>,
    ) -> Result<Vec<usize>, Error> {
        if pending.is_empty() {
            return Ok(pending);
        }
        let pinning = self.pinning(self.pages.first_date())?;
        let Some(scripts) = &mut self.scripts else {
            return Ok(Vec::new());
        };
        let verifier = Verifier {
            run: &self.context,
            policy: &self.policy,
            checkpoint: &self.checkpoint,
            pinning,
            marks_urls: self.tools.marks_urls,
        };
        verifier
            .round(round, pending, &mut self.pages, scripts)
            .await
    }

    /// Puts back the functions that pages need in pywb, if the run has one and verifies.
    pub async fn heal_in_pywb(&mut self) -> Result<(), Error> {
        let (Some(pywb), true) = (&self.tools.pywb, self.config.verify) else {
            return Ok(());
        };
        let healer = PywbHealer {
            run: &self.context,
            policy: &self.policy,
            checkpoint: &self.checkpoint,
            pywb,
            work: self.config.folder.path.join(WORK_NAME),
            pinning: self.pinning(self.pages.first_date())?,
        };
        if let Some(scripts) = &mut self.scripts {
            healer.heal(&mut self.pages, scripts).await?;
            self.costs.end_stage("pywb");
        }
        Ok(())
    }

    pub async fn verify(&mut self) -> Result<(), Error> {
        self.heal_in_pywb().await?;
        let mut pending = self.pages_to_verify();
        for round in 1..=MAX_ROUNDS {
            pending = self.verify_round(round, pending).await?;
        }
        if self.scripts.is_some() && self.config.verify {
            self.costs.end_stage("verifying");
        }
        Ok(())
    }

    /// Waits for the last downloads, and ends the browsers.
    pub async fn end_visits(&mut self) -> io::Result<()> {
        self.context.origin().drain().await?;
        self.manifests = take_stock_of_streams(&self.context, &self.pages).await?;
        self.context.browsers.close_idle();
        Ok(())
    }

    /// The pins of the archive, if it gets any. `first_date` is the time of the first page of all
    /// its shards.
    pub fn pinning(&self, first_date: Option<Timestamp>) -> io::Result<Option<Pinning>> {
        let crawl = &self.context.crawl;
        self.config
            .pins
            .then(|| {
                Pinning::new(
                    crawl.profile.clone(),
                    first_date,
                    &self.pages,
                    &crawl.origin,
                )
            })
            .transpose()
    }

    /// What is dropped and altered among the records that `sink` has not written yet.
    pub fn decide(&self, pinning: Option<Pinning>, sink: &ArchiveSink) -> io::Result<Decisions> {
        let mut drops = self.policy.drops(&self.pages, self.context.origin())?;
        drops.retain(|id, _| !sink.has_written(*id));
        let edits = self
            .scripts
            .as_ref()
            .map(ScriptTable::edits)
            .transpose()?
            .unwrap_or_default();
        Decisions::new(
            &self.context,
            &self.pages,
            drops,
            edits,
            pinning,
            self.tools.marks_urls,
        )
    }

    pub fn report(&mut self, written: &WrittenArchive) -> io::Result<Report> {
        let outline = self.outline.clone();
        let mut report = build_report(
            self.config,
            &self.context,
            outline,
            &self.pages,
            self.scripts(),
            written,
        )?;
        report.actions = action_rows(&self.context, &self.pages, &self.manifests)?;
        note_action_faults(&mut report, self.context.progress);
        self.costs.end_stage("writing");
        report.costs = Some(self.costs.spent.clone());
        Ok(report)
    }

    /// What a second try needs, if this is a crawl.
    pub fn finished_crawl(&self) -> Option<FinishedCrawl> {
        let Pending::Live(crawl) = self.pending else {
            return None;
        };
        Some(FinishedCrawl::new(
            crawl,
            self.config,
            self.outline.end.failed.clone(),
        ))
    }
}
