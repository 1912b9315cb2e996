//! The command `restore`.

use std::path::Path;

use leanwarc_pipeline::{LOST_NAME, Losses, Progress, Reading, Restorable};

use crate::flags::finished::RestoreFlags;
use crate::ui::exit::Exit;
use crate::ui::terminal::say;

/// The terminal lists so many of the lost files and URLs.
const MAX_LISTED: usize = 20;

pub fn execute(
    flags: RestoreFlags,
    reading: Reading,
    progress: &dyn Progress,
) -> anyhow::Result<Exit> {
    let RestoreFlags {
        dir,
        remainder,
        url,
        collection,
        output,
    } = &flags;
    let run = Restorable {
        dir,
        remainder: remainder.as_deref(),
        collection,
        reading,
    };
    let losses = match url {
        None => restore_all(run, output, progress)?,
        Some(url) => {
            let (bodies, losses) = run.restore_resource(url, output)?;
            bodies
                .iter()
                .for_each(|body| say(format!("Body       {}", body.display())));
            say(format!("Records    {}", output.join("archive").display()));
            losses
        }
    };

    losses
        .damage
        .iter()
        .for_each(|damage| progress.warn(&damage.to_string()));
    if losses.has_lost_records && losses.lacks_remainder {
        progress.warn("the records that the run has altered or dropped need its remainder. Give --remainder its place");
    }
    Ok(Exit::done(
        losses.has_lost_records || !losses.damage.is_empty(),
    ))
}

fn restore_all(run: Restorable, output: &Path, progress: &dyn Progress) -> anyhow::Result<Losses> {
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
    let losses = done.losses;
    for name in losses.files.iter().chain(&losses.urls).take(MAX_LISTED) {
        say(format!("Lost           {name}"));
    }

    let place = done
        .warc
        .as_deref()
        .filter(|_| done.files.is_empty())
        .unwrap_or(output)
        .display();
    let count = done.records;
    say(if losses.has_lost_records {
        format!(
            "Restored the {count} intact records to {place}. Others are lost; {} lists them.",
            output.join(LOST_NAME).display()
        )
    } else {
        format!("Restored {count} records to {place}; all digests match.")
    });
    if done.files.iter().any(|(_, is_identical)| !is_identical) {
        say(
            "A file with the same contents unpacks to the same bytes, but its compression could not be made again.",
        );
    }
    Ok(losses)
}
