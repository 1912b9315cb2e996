//! The files that end a run: its report, its list of failed pages, and what a second try needs.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use leanwarc_archive::write_whole;
use leanwarc_eval::{Headline, Report, Saving, Status};
use leanwarc_js_prune::Split;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::pages::results::LoginWall;
use crate::report::action_rows::ActionRows;
use crate::state::explanations::read_explanations;
use crate::state::finished::read_report;
use crate::state::finished_crawl::{FAILED_NAME, FinishedCrawl};
use crate::state::output::{Output, write_json};

/// What a run tells beside its [`Report`], which is released and so can get no further field.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ReportExtras {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub costs: Option<serde_json::Value>,
    pub actions: ActionRows,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headline: Option<Headline>,
    /// It has a file of its own.
    #[serde(skip)]
    pub crawl: Option<FinishedCrawl>,
}

/// What `report.json` holds.
#[derive(Serialize)]
pub(crate) struct ReportFile<'a> {
    #[serde(flatten)]
    pub report: &'a Report,
    pub saving: Saving,
    #[serde(flatten)]
    pub extras: &'a ReportExtras,
    pub splits: &'a Splits,
}

impl ReportFile<'_> {
    /// The page that shows `report`, which may have more rows than its own.
    pub fn to_html(&self, report: &Report) -> io::Result<String> {
        let ReportExtras {
            actions, headline, ..
        } = self.extras;
        let extras =
            serde_json::json!({"splits": self.splits, "actions": actions, "headline": headline});
        report.to_html_with(&extras)
    }
}

/// By the digests of the scripts.
pub(crate) type Splits = BTreeMap<String, Split>;

/// Those of the run in `dir`.
pub(crate) fn read_splits(dir: &Path) -> io::Result<Splits> {
    let mut splits = Splits::new();
    read_explanations(dir, |script| {
        splits.entry(script.digest).or_insert(script.split);
    })?;
    Ok(splits)
}

/// The headline of the finished evaluation in `dir`.
pub fn read_headline(dir: &Path) -> Result<Option<Headline>, Error> {
    read_report(dir).map(|extras: ReportExtras| extras.headline)
}

/// The pages that are worth a second try: those that have failed, and those that have ended at a
/// login form in spite of credentials.
pub(crate) fn failed_pages(report: &Report, actions: &ActionRows) -> Vec<String> {
    let wall_of = |url: &String| actions.get(url).and_then(|row| row.login_form);
    let failed = report.pages.iter().filter(|page| {
        page.status == Status::Failed || wall_of(&page.url) == Some(LoginWall::Refused)
    });
    failed.map(|page| page.url.clone()).collect()
}

/// Writes the seed list of the `failed` pages, and what it takes to try those of a `crawl` again.
pub(crate) fn write_failed(
    failed: &[String],
    crawl: Option<&FinishedCrawl>,
    output: &mut Output,
) -> io::Result<()> {
    write_whole(&output.path(FAILED_NAME)?, |out| {
        failed.iter().try_for_each(|url| writeln!(out, "{url}"))
    })?;
    crawl.map_or(Ok(()), |crawl| crawl.write(output))
}

/// Writes the report, which ends a run.
pub(crate) fn finish_with_report(
    report: &Report,
    extras: &ReportExtras,
    mut output: Output,
) -> io::Result<()> {
    let file = ReportFile {
        report,
        saving: report.storage.saving(),
        extras,
        splits: &read_splits(&output.dir)?,
    };
    let failed = failed_pages(report, &extras.actions);
    write_failed(&failed, extras.crawl.as_ref(), &mut output)?;
    write_whole(&output.path("report.html")?, |out| {
        out.write_all(file.to_html(report)?.as_bytes())
    })?;
    write_json(&output.path("report.json")?, &file)?;
    output.finish()
}
