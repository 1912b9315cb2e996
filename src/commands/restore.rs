//! The command `restore`.

use std::path::Path;

use leanwarc_pipeline::{Progress, REMAINDER_NAME, Reading, Restorable};

use crate::flags::finished::RestoreFlags;
use crate::ui::terminal::say;

pub fn execute(
    flags: RestoreFlags,
    reading: Reading,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let RestoreFlags {
        dir,
        remainder,
        url,
        collection,
        output,
    } = &flags;
    let remainder = &remainder
        .clone()
        .unwrap_or_else(|| dir.join(REMAINDER_NAME));
    let run = Restorable {
        dir,
        remainder,
        collection,
        reading,
    };
    let Some(url) = url else {
        return restore_all(run, output, progress);
    };
    for body in run.restore_resource(url, output)? {
        say(format!("Body       {}", body.display()));
    }
    say(format!("Records    {}", output.join("archive").display()));
    Ok(())
}

fn restore_all(run: Restorable, output: &Path, progress: &dyn Progress) -> anyhow::Result<()> {
    let done = run.restore(output)?;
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
