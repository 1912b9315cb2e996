//! Loads each page with markers on its whole scripts. A page that then loads one in a way that we
//! have not foreseen, or stumbles over a marker, keeps all its scripts whole.
//!
//! Verifying has no markers. Its two sides then differ by the cuts alone.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Blob, Record};
use leanwarc_crawler::{
    CrawlContext, Observation, ObservationSink, Origin, PreviewOptions, Recording, Use,
    VisitOptions, preview,
};
use url::Url;

use crate::context::browsers::Worker;
use crate::context::run_context::RunContext;
use crate::error::Error;
use crate::filter_check::policy::FilterPolicy;
use crate::markers::unmarkable::Unmarkable;
use crate::pages::results::Findings;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;
use crate::prune::edits::Edits;
use crate::state::checkpoint::Checkpoint;
use crate::verify::checks::{Checks, Outcome};
use crate::write::additions::CrawlAdditions;
use crate::write::alter::Changes;
use crate::write::draft::Draft;
use crate::write::markers::Markers;
use crate::write::rewrite::rewrite;

/// What the checkpoint keeps this stage under, among the rounds of verifying.
const ROUND: u32 = u32::MAX;

pub(crate) struct MarkerCheck<'a> {
    pub run: &'a RunContext<'a>,
    pub policy: &'a FilterPolicy,
    pub checkpoint: &'a Checkpoint,
}

/// The start of an error's message, without the numbers that may differ between visits.
fn kind_of(error: &str) -> String {
    let line = error.lines().next().unwrap_or_default();
    line.chars()
        .filter(char::is_ascii_alphabetic)
        .take(40)
        .collect()
}

/// What is wrong in a visit of a page, which has had errors of the `known` kinds before.
fn fault_in(seen: &Observation, markers: &Markers, known: &HashSet<String>) -> Option<String> {
    let is_unmarked = |url: &&str| Url::parse(url).is_ok_and(|url| markers.is_marked(&url));
    let ran = seen.scripts.values().flat_map(|used| &used.urls);
    let lacking = seen.lacking_scripts.iter().map(Url::as_str);
    let mut loaded = ran.map(String::as_str).chain(lacking);
    if let Some(url) = loaded.find(is_unmarked) {
        return Some(format!("it loads {url} without its marker"));
    }
    let mut errors = seen.errors.iter();
    let error = errors.find(|error| !known.contains(&kind_of(error)))?;
    Some(format!("it throws {:.120}", error.lines().next()?))
}

impl MarkerCheck<'_> {
    pub async fn check(&self, pages: &mut PageTable, unmarkable: &Unmarkable) -> Result<(), Error> {
        let run = self.run;
        let mut checks = Checks::new(run, self.checkpoint, ROUND);
        let mut candidates = HashSet::new();
        let mut due = Vec::new();
        for (at, row) in pages.shown().filter(|(_, row)| !row.holds_back) {
            let mut has_any = false;
            for id in row.served_as(Use::Script) {
                let script = run.recording().record(id)?;
                if script.payload.len > 0 && !unmarkable.contains_key(&script.payload) {
                    candidates.insert(script.payload);
                    has_any = true;
                }
            }
            if has_any && !checks.takes_saved(at, &row.facts.page) {
                due.push((at, ()));
            }
        }
        if !due.is_empty() {
            let (markers, marked) = self.marked_archive(&candidates, pages)?;
            let check = async |worker: &mut Worker, at: usize, ()| {
                self.visit(worker, &pages.rows()[at], &markers, &marked)
                    .await
            };
            checks
                .make("Checking marked URLs", pages, due, check)
                .await?;
        }
        for outcome in checks.outcomes() {
            if let (at, Err(fault)) = outcome? {
                let reason = format!("its scripts stay whole, since with marked URLs {fault}");
                pages.hold_back(at, reason);
            }
        }
        Ok(())
    }

    /// The archive without what the filters drop, and with a marker on each of `scripts`.
    fn marked_archive(
        &self,
        scripts: &HashSet<Blob>,
        pages: &PageTable,
    ) -> io::Result<(Markers, Arc<CrawlContext>)> {
        let origin = self.run.origin();
        let body_of = |record: &Record| scripts.get(&record.payload).copied();
        let markers = Markers::new(body_of, &BTreeSet::new(), pages, origin)?;
        let changes = Changes {
            drops: &self.policy.drops(pages, origin)?,
            edits: &Edits::default(),
            pinning: None,
            markers: Some(&markers),
            additions: &CrawlAdditions::new(self.run, pages, &BTreeSet::new())?,
            with_provenance: false,
            written: 0,
        };
        let originals = Draft::of_all(&origin.recording);
        let draft = rewrite(&originals, changes, &origin.recording)?.draft;
        let marked = Origin::archive(Recording::new(&draft.records)?, origin.store.clone());
        Ok((
            markers,
            CrawlContext::new(marked, self.run.crawl.profile.clone()),
        ))
    }

    /// A fault counts only if a second visit has one too.
    async fn visit(
        &self,
        worker: &mut Worker,
        row: &PageRow,
        markers: &Markers,
        marked: &Arc<CrawlContext>,
    ) -> Result<Outcome, Error> {
        let mut known = HashSet::new();
        for seen in row.observations_with_trials(self.run.store()) {
            known.extend(seen?.errors.iter().map(|error| kind_of(error)));
        }
        let options = VisitOptions {
            pinned: self.run.pins,
            ..VisitOptions::default()
        };
        let mut fault = String::new();
        for _ in 0..2 {
            let sink = ObservationSink::default();
            let page = &row.facts.page;
            let load = async |browser: &mut _| {
                preview(
                    browser,
                    marked,
                    page,
                    options.clone(),
                    PreviewOptions::default(),
                    &sink,
                )
                .await
            };
            fault = match worker.visit(load).await {
                Err(error) => format!("it does not load: {error}"),
                Ok(_) => match fault_in(&sink.take(), markers, &known) {
                    Some(fault) => fault,
                    None => return Ok(Ok(Findings::default())),
                },
            };
        }
        Ok(Err(fault))
    }
}
