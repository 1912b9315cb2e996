//! Puts the report of a run together.

use std::collections::BTreeMap;
use std::io;

use leanwarc_eval::{Input, REPORT_VERSION, Report, Settings, Status};

use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::run_context::RunContext;
use crate::context::software::SOFTWARE;
use crate::pages::results::CrawlEnd;
use crate::pages::table::PageTable;
use crate::prune::table::ScriptTable;
use crate::report::earlier::compare_with_earlier;
use crate::report::ledger::Ledger;
use crate::report::page_rows::PageReporter;
use crate::report::parts::lack_of;
use crate::report::record_rows::{link_pages, script_rows, truncated_rows};
use crate::report::script_sizer::ScriptSizer;
use crate::report::storage::{measure, set_shares};
use crate::write::archive::WrittenArchive;

use crate::write::drafts::FILTERED;

/// What a run has started from, as its report tells it.
#[derive(Clone)]
pub(crate) struct RunOutline {
    /// The name of its command.
    pub command: &'static str,
    pub inputs: Vec<Input>,
    pub end: CrawlEnd,
}

fn settings_of(config: &Config, run: &RunContext) -> io::Result<Settings> {
    let explore = match config.exploring.effort_name() {
        Some("full") if config.exploring.every_page => Some("every-page"),
        name => name,
    };
    Ok(Settings {
        compression: config.writing.codec.name().into(),
        filter: config.filters.is_some(),
        prune: config.pruning.level.map(|level| level.to_string()),
        explore: explore.filter(|_| run.has_browser()).map(Into::into),
        verify: config.verify && run.has_browser(),
        since: config
            .writing
            .since
            .as_ref()
            .map(|dir| dir.display().to_string()),
        pins: config
            .pins
            .then(|| serde_json::to_value(&run.crawl.profile))
            .transpose()?,
    })
}

fn warn_of_faults(report: &Report, progress: &dyn Progress) {
    for page in &report.pages {
        match (page.status, &page.reason, page.http_status) {
            (Status::Failed, Some(reason), _) => {
                progress.warn(&format!("{} failed: {reason}", page.url))
            }
            (_, _, Some(code @ 400..)) => progress.warn(&format!(
                "{} answers {code}; it is archived as that",
                page.url
            )),
            _ => {
                if let Some(lack) = lack_of(&page.failed_parts) {
                    progress.warn(&format!("{}: {lack}", page.url));
                }
            }
        }
    }
    for page in &report.lost {
        progress.warn(&format!(
            "{} has lost content since the earlier run: {}",
            page.url, page.reason
        ));
    }
    // A document that is cut has failed its page, and that has been said.
    for part in &report.truncated {
        if part.page.as_ref().is_some_and(|page| *page != part.url) {
            progress.warn(&format!(
                "only a part of {} is archived: {}",
                part.url, part.reason
            ));
        }
    }
}

/// Also warns of the faults that the report lists.
pub(crate) fn build_report(
    config: &Config,
    run: &RunContext,
    outline: RunOutline,
    pages: &PageTable,
    scripts: Option<&ScriptTable>,
    written: &WrittenArchive,
) -> io::Result<Report> {
    let originals = &written.drafts.originals;
    let sizer = ScriptSizer::new(run.store());
    let ledger = Ledger::new(run.origin(), originals, pages)?;
    let explores = run.origin().is_live() && run.has_browser() && config.exploring.effort.is_some();
    let explored_from = pages
        .rows()
        .iter()
        .filter_map(|row| row.facts.fetched)
        .max()
        .filter(|_| explores);
    let mut sizes = measure(written, run.origin(), &ledger, &sizer, explored_from)?;
    if !run.origin().is_live() {
        sizes.storage.input_bytes = outline.inputs.iter().map(|input| input.bytes).sum();
    }
    let mut reporter = PageReporter::new(run.origin(), pages, &sizer);
    let lists = config.filters.iter().flat_map(|filters| filters.lists());
    let mut report = Report {
        version: REPORT_VERSION,
        software: SOFTWARE.into(),
        command: outline.command.into(),
        browser: run.browsers.product.clone(),
        settings: settings_of(config, run)?,
        filter_lists: lists.collect(),
        inputs: outline.inputs,
        storage: sizes.storage,
        pages: pages
            .rows()
            .iter()
            .enumerate()
            .map(|(at, row)| reporter.visited(at, row))
            .collect::<io::Result<_>>()?,
        unobserved: pages
            .unobserved()
            .iter()
            .map(|row| reporter.unobserved(row))
            .collect::<io::Result<_>>()?,
        stopped_by: outline.end.stopped_by,
        left_out: outline.end.left_out,
        lost: Vec::new(),
        truncated: truncated_rows(run.recording())?,
        scripts: script_rows(&written.drafts.all()[FILTERED].records, scripts, &sizer)?,
        dropped: sizes.dropped,
        evaluation: None,
        costs: None,
        actions: BTreeMap::new(),
        headline: None,
        splits: BTreeMap::new(),
    };
    set_shares(&mut report, &sizes.before, &sizes.after);
    link_pages(
        &mut report,
        &ledger,
        originals,
        &written.decisions.drops,
        scripts,
    )?;
    if let Some(earlier) = &config.writing.since {
        compare_with_earlier(&mut report, earlier);
    }
    warn_of_faults(&report, run.progress);
    Ok(report)
}
