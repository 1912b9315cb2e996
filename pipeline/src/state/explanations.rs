//! Why each pruned script keeps what it keeps, as a file. Those of shards can be joined end to end.
//! `docs/format.md` lists the lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use leanwarc_archive::{check_version, write_whole};
use leanwarc_js_prune::{Reason, Split};
use serde::{Deserialize, Serialize};

pub(crate) const EXPLANATIONS_NAME: &str = "explanations.jsonl.gz";
const VERSION: u64 = 1;

/// What pruning has done with one script.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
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
    all: impl Iterator<Item = io::Result<Explanation>>,
) -> io::Result<()> {
    write_whole(path, |out| {
        let mut out = BufWriter::new(GzEncoder::new(out, Compression::default()));
        let heading = Ok(Line::LeanwarcExplanations { version: VERSION });
        for line in [heading]
            .into_iter()
            .chain(all.map(|one| one.map(Line::Script)))
        {
            serde_json::to_writer(&mut out, &line?)?;
            out.write_all(b"\n")?;
        }
        let encoder = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        encoder.finish().map(drop)
    })
}

/// Gives `take` each explanation of the run in `dir`. A run that prunes nothing has none, nor has
/// one of the first release.
pub(crate) fn read_explanations(dir: &Path, mut take: impl FnMut(Explanation)) -> io::Result<()> {
    let path = dir.join(EXPLANATIONS_NAME);
    if !path.exists() {
        return Ok(());
    }
    let mut read = || {
        let text = MultiGzDecoder::new(BufReader::new(File::open(&path)?));
        for line in BufReader::new(text).lines() {
            match serde_json::from_str(&line?)? {
                Line::LeanwarcExplanations { version } => check_version(version, VERSION)?,
                Line::Script(explanation) => take(explanation),
            }
        }
        Ok(())
    };
    read().map_err(|fault: io::Error| io::Error::other(format!("{EXPLANATIONS_NAME}: {fault}")))
}
