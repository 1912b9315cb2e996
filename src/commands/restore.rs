//! The command `restore`.

use std::path::Path;

use leanwarc_archive::{PackStore, is_store};
use leanwarc_pipeline::{
    LOST_NAME, Losses, Progress, Reading, Restorable, Restoration, restore_from_store,
    restore_store,
};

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
        file,
        list,
        collection,
        output,
    } = &flags;
    let is_packed = is_store(dir);
    anyhow::ensure!(
        is_packed || (file.is_empty() && !list),
        "--file and --list need a store, and {} is none",
        dir.display()
    );
    let Some(output) = output else {
        for file in PackStore::open(dir, u64::MAX)?.files() {
            say(format!(
                "{}  {:>12}  {}",
                file.digest().hex(),
                file.size(),
                file.name()
            ));
        }
        return Ok(Exit::Done);
    };
    let run = Restorable {
        dir,
        remainder: remainder.as_deref(),
        collection,
        reading,
    };
    let losses = match url {
        None if is_packed => tell(
            restore_store(dir, file, output, reading, progress)?,
            output,
            progress,
        ),
        None => tell(run.restore(output)?, output, progress),
        Some(url) => {
            let (bodies, losses) = if is_packed {
                restore_from_store(dir, url, output, reading, progress)
            } else {
                run.restore_resource(url, output)
            }?;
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

/// Prints what has been restored, and gives what has not.
fn tell(done: Restoration, output: &Path, progress: &dyn Progress) -> Losses {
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
    losses
}
