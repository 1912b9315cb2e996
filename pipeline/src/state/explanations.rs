//! Why each pruned script keeps what it keeps, as a file. Those of shards can be joined end to end.
//! `pipeline/STATE.md` lists the lines.

use std::io;
use std::path::Path;

use leanwarc_archive::check_version;
use leanwarc_js_prune::{Reason, Split};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::state::json_lines::{read_lines, write_lines};
use crate::state::output::EXPLANATIONS_NAME;

const VERSION: u64 = 1;

/// What pruning has done with one script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explanation {
    /// Its URL, or that of its document.
    pub url: String,
    /// The digest of its original, as the report has it.
    pub digest: String,
    /// Whether it lies in a document.
    pub inline: bool,
    /// What has become of its bytes.
    pub split: Split,
    /// The functions of its margin, in order.
    pub margin: Vec<Reason>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Line {
    LeanwarcExplanations { version: u64 },
    Script(Explanation),
}

pub(crate) fn write_explanations(
    path: &Path,
    mut all: impl Iterator<Item = io::Result<Explanation>>,
) -> Result<(), Error> {
    write_lines(path, |put| {
        put(&Line::LeanwarcExplanations { version: VERSION })?;
        Ok(all.try_for_each(|one| put(&Line::Script(one?)))?)
    })
}

/// Gives `take` each explanation of the run in `dir`. A run that prunes nothing has none, nor has
/// one of the first release.
pub(crate) fn read_explanations(
    dir: &Path,
    mut take: impl FnMut(Explanation),
) -> Result<(), Error> {
    let path = dir.join(EXPLANATIONS_NAME);
    if !path.exists() {
        return Ok(());
    }
    let mut read = || {
        for line in read_lines(&path)? {
            match line? {
                Line::LeanwarcExplanations { version } => check_version(version, VERSION)?,
                Line::Script(explanation) => take(explanation),
            }
        }
        Ok(())
    };
    read().map_err(|fault: io::Error| Error::Unusable(path.clone(), fault.to_string()))
}
