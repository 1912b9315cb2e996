//! The two files of the report.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use leanwarc_archive::write_whole;
use leanwarc_eval::{Report, Saving};
use leanwarc_js_prune::Split;
use serde::Serialize;

use crate::report::costs::Costs;
use crate::state::explanations::read_explanations;
use crate::state::output::{Output, write_json};

/// What `report.json` holds. [`Report`] is released, and so can get no further field.
#[derive(Serialize)]
pub(crate) struct ReportFile<'a> {
    #[serde(flatten)]
    pub report: &'a Report,
    pub saving: Saving,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub costs: Option<&'a Costs>,
    pub splits: &'a Splits,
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

/// Writes the report, which ends a run. A shard has no `costs`, since each of its phases is a
/// process of its own.
pub(crate) fn finish_with_report(
    report: &Report,
    costs: Option<&Costs>,
    mut output: Output,
) -> io::Result<()> {
    let splits = &read_splits(&output.dir)?;
    write_whole(&output.path("report.html")?, |out| {
        out.write_all(report.to_html_with_splits(splits)?.as_bytes())
    })?;
    write_json(
        &output.path("report.json")?,
        &ReportFile {
            report,
            saving: report.storage.saving(),
            costs,
            splits,
        },
    )?;
    output.finish()
}
