//! The files that end a run: its report, its list of failed pages, and what a second try needs.

use std::collections::BTreeMap;
use std::path::Path;

use leanwarc_archive::write_whole;
use leanwarc_crawler::Secrets;
use leanwarc_eval::Report;
use leanwarc_js_prune::Split;

use crate::error::Error;
use crate::state::explanations::read_explanations;
use crate::state::finished_crawl::FinishedCrawl;
use crate::state::output::{FAILED_NAME, Output, write_json};
use crate::state::scrubbing::find_secret;

/// What has become of the bytes of each pruned script of the run in `dir`, by its digest.
pub(crate) fn read_splits(dir: &Path) -> Result<BTreeMap<String, Split>, Error> {
    let mut splits = BTreeMap::new();
    read_explanations(dir, |script| {
        splits.entry(script.digest).or_insert(script.split);
    })?;
    Ok(splits)
}

/// Writes the seed list of the `failed` pages, and what it takes to try those of a `crawl` again.
pub(crate) fn write_failed(
    failed: &[String],
    crawl: Option<FinishedCrawl>,
    output: &mut Output,
) -> Result<(), Error> {
    write_whole(&output.replace(FAILED_NAME)?, |out| {
        failed.iter().try_for_each(|url| writeln!(out, "{url}"))
    })?;
    crawl.map_or(Ok(()), |crawl| crawl.write(output))
}

/// Writes the report, which ends a run unless one of its files holds any of its `secrets`.
pub(crate) fn finish_with_report(
    mut report: Report,
    crawl: Option<FinishedCrawl>,
    secrets: Option<&Secrets>,
    mut output: Output,
) -> Result<Report, Error> {
    report.splits = read_splits(&output.dir)?;
    let failed = Vec::from_iter(report.pages_to_retry().cloned());
    write_failed(&failed, crawl, &mut output)?;
    write_whole(&output.replace("report.html")?, |out| {
        out.write_all(report.to_html()?.as_bytes())
    })?;
    write_json(&output.replace("report.json")?, &report.with_saving())?;
    if let Some(secrets) = secrets
        && let Some(path) = find_secret(output.files()?, secrets)?
    {
        output.withdraw();
        return Err(Error::SecretFound(path));
    }
    output.finish().map(|()| report)
}
