//! Uses each page in pywb, and adds what runs there to the coverage.
//!
//! pywb gets the archive as it will be, with its pins and without what the filters drop, but with
//! its scripts whole. One visit then shows all that a page needs, where a pruned script would stop
//! at the first stub. A comment before each function tells which has run, whatever the rewriting has moved.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fs_err as fs;
use leanwarc_archive::{Store, timestamp14};
use leanwarc_browser::Device;
use leanwarc_crawler::{
    CrawlContext, Itinerary, NetworkAccess, Observation, ObservationSink, Origin, Page, VisitError,
    VisitOptions, read,
};
use leanwarc_js_prune::{Coverage, mark_of};

use crate::context::browsers::Worker;
use crate::context::progress::Silent;
use crate::context::pywb::{COLLECTION, Pywb, Server};
use crate::context::run_context::RunContext;
use crate::error::Error;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::{Findings, ScriptKey, Trace};
use crate::pages::table::PageTable;
use crate::prune::scripts::Scripts;
use crate::prune::table::ScriptTable;
use crate::pywb::collection::write_collection;
use crate::state::checkpoint::Checkpoint;
use crate::state::output::remove;
use crate::verify::checks::Checks;
use crate::verify::heal::put_back;
use crate::write::drafts::Decisions;
use crate::write::pins::Pinning;

/// The checkpoint and the report count this stage as the round before the first of verifying.
const ROUND: u32 = 0;
/// Each with pywb's modifier for URLs: a page is shown in pywb's frame, and without it.
const VIEWS: [(Device, &str); 2] = [(Device::DESKTOP, ""), (Device::PHONE, "if_")];

pub(crate) struct PywbHealer<'a> {
    pub run: &'a RunContext<'a>,
    pub policy: &'a FilterPolicy,
    pub checkpoint: &'a Checkpoint,
    pub pywb: &'a Pywb,
    /// The run's work folder.
    pub work: PathBuf,
    pub pinning: Option<Pinning>,
}

/// A pywb that is showing the archive.
struct Trial<'a> {
    server: Server,
    dir: &'a Path,
    scripts: &'a ScriptTable,
    /// The scripts that have cuts, by the numbers in their marks.
    marked: Vec<ScriptKey>,
}

impl PywbHealer<'_> {
    pub async fn heal(
        &self,
        pages: &mut PageTable,
        scripts: &mut ScriptTable,
    ) -> Result<(), Error> {
        let mut checks = Checks::new(self.run, self.checkpoint, ROUND);
        let mut due = Vec::new();
        for (at, row) in pages.shown() {
            let has_cuts = scripts.used_by_page()[at]
                .iter()
                .any(|key| scripts.is_cut(*key));
            if !checks.takes_saved(at, &row.facts.page) && has_cuts {
                due.push((at, ()));
            }
        }
        if !due.is_empty() {
            let dir = self.work.join("pywb");
            remove(&dir)?;
            fs::create_dir(&dir)?;
            self.visit_all(&mut checks, due, &dir, pages, scripts)
                .await?;
            remove(&dir)?;
        }
        for outcome in checks.outcomes() {
            let (at, outcome) = outcome?;
            match outcome {
                Ok(findings) => put_back(&findings, at, ROUND, pages, scripts)?,
                Err(error) => pages.hold_back(at, format!("it could not be used in pywb: {error}")),
            }
        }
        Ok(scripts.update(pages, self.run.origin(), &Silent)?)
    }

    async fn visit_all(
        &self,
        checks: &mut Checks<'_>,
        due: Vec<(usize, ())>,
        dir: &Path,
        pages: &PageTable,
        scripts: &ScriptTable,
    ) -> Result<(), Error> {
        let run = self.run;
        let (edits, marked) = scripts.marked()?;
        let drops = self.policy.drops(pages, run.origin())?;
        let decisions = Decisions::new(run, pages, drops, edits, self.pinning.clone(), false)?;
        write_collection(dir, run.origin(), &decisions)?;
        let trial = Trial {
            server: self.pywb.serve(dir).await?,
            dir,
            scripts,
            marked,
        };
        let job = async |worker: &mut Worker, at: usize, ()| {
            let page = &pages.rows()[at].facts.page;
            let outcome = self.visit(worker, &trial, page, at as u64).await?;
            trial.server.check()?;
            Ok(outcome.map_err(|error| error.to_string()))
        };
        checks.make("Verifying in pywb", pages, due, job).await
    }

    /// The outer error is a fault of our own files, and the inner one the page's.
    async fn visit(
        &self,
        worker: &mut Worker,
        trial: &Trial<'_>,
        page: &Page,
        seed: u64,
    ) -> Result<Result<Findings, VisitError>, Error> {
        let scratch = tempfile::tempdir_in(trial.dir)?;
        let store = Store::create(scratch.path())?.temporary();
        let profile = &self.run.crawl.profile;
        let origin = Origin::replayer(profile, store, &trial.server.url, false)?;
        let context = CrawlContext::new(origin, profile.clone());
        let sink = ObservationSink::default();
        let outcome = use_page(worker, &context, &trial.server, page, seed, &sink).await;
        context.origin.drain().await?;
        if let Err(error) = outcome {
            return Ok(Err(error));
        }
        Ok(Ok(Findings {
            visits: VIEWS.len() as u32,
            traces: trial.traces(&sink.take(), &context.origin)?,
            ..Findings::default()
        }))
    }
}

/// Gives `page` random input from `seed` in each of the [`VIEWS`].
async fn use_page(
    worker: &mut Worker,
    context: &Arc<CrawlContext>,
    server: &Server,
    page: &Page,
    seed: u64,
    sink: &ObservationSink,
) -> Result<(), VisitError> {
    for (device, modifier) in VIEWS {
        let time = timestamp14(page.date);
        let url = format!("{}{COLLECTION}/{time}{modifier}/{}", server.url, page.url);
        let url = url
            .parse()
            .map_err(|_| VisitError::Unavailable(format!("{url} is not a URL")))?;
        let there = Page { url, ..*page };
        let options = VisitOptions {
            device,
            access: NetworkAccess::Any,
            ..VisitOptions::default()
        };
        let input = Itinerary::Random(seed);
        let visit = async |browser: &mut _| {
            read(browser, context, &there, options.clone(), input, sink).await
        };
        worker.visit(visit).await?;
    }
    Ok(())
}

impl Trial<'_> {
    /// What has run in the scripts that pywb has rewritten, in the offsets of their originals.
    fn traces(&self, seen: &Observation, origin: &Origin) -> io::Result<Vec<Trace>> {
        let mut rewritten = Scripts::default();
        rewritten.add(seen, origin)?;
        let mut by_script = BTreeMap::<ScriptKey, Coverage>::new();
        for (key, script) in &rewritten.ran {
            let bytes = origin.store.get(key.body)?;
            let Coverage { ran, active, .. } = origin.store.load(script.coverage)?;
            for span in ran {
                let Some(mark) = mark_of(&bytes, span) else {
                    continue;
                };
                let Some(original) = self.marked.get(mark.script) else {
                    continue;
                };
                let coverage = by_script.entry(*original).or_default();
                coverage.ran.insert(mark.function);
                if active.contains(&span) {
                    coverage.active.insert(mark.function);
                }
            }
        }
        let each = by_script.into_iter();
        each.map(|(script, coverage)| self.scripts.trace_of(script, coverage))
            .collect()
    }
}
