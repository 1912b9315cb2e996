//! The command `restore`.

use std::path::{Path, PathBuf};

use leanwarc_pipeline::{Pipeline, Progress};
use url::Url;

use crate::ui::terminal::say;

/// Restores a whole `run`, which is its folder and its remainder.
pub fn all(
    run: (&Path, &Path),
    collection: &[PathBuf],
    output: &Path,
    pipeline: &Pipeline,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let done = pipeline.restore_files(run, collection, output)?;
    for name in &done.lost_signatures {
        progress.warn(&format!(
            "the signature of {name} is lost: its records are restored, but not the package. \
             Only a run with --per-file keeps that"
        ));
    }
    for (path, is_identical) in &done.files {
        let kind = if *is_identical {
            "checksum"
        } else {
            "contents"
        };
        say(format!("Same {kind}  {}", path.display()));
    }
    let place = done.warc.as_deref().unwrap_or(output).display();
    let count = done.records;
    say(format!(
        "Restored {count} records to {place}; all digests match."
    ));
    if done.files.iter().any(|(_, is_identical)| !is_identical) {
        say(
            "A file with the same contents unpacks to the same bytes, but its compression could not be made again.",
        );
    }
    Ok(())
}

/// Restores only the captures of `url`.
pub fn resource(
    run: (&Path, &Path),
    collection: &[PathBuf],
    url: &Url,
    output: &Path,
    pipeline: &Pipeline,
) -> anyhow::Result<()> {
    for body in pipeline.restore_resource(run, collection, url, output)? {
        say(format!("Body       {}", body.display()));
    }
    say(format!("Records    {}", output.join("archive").display()));
    Ok(())
}
