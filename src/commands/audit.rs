//! The command `audit`.

use leanwarc_archive::is_store;
use leanwarc_pipeline::{Audit, Originals, Reading, Remainders, audit, audit_store};

use crate::flags::finished::AuditFlags;
use crate::ui::exit::Exit;
use crate::ui::terminal::{Terminal, say};

/// The terminal lists so many URLs of each kind, and `--json` all.
const MAX_LISTED: usize = 50;

pub fn execute(flags: AuditFlags, reading: Reading, terminal: Terminal) -> anyhow::Result<Exit> {
    let remainders = Remainders {
        moved: &flags.remainder,
        are_needed: !flags.no_remainder,
    };
    let found = if is_store(&flags.dir) {
        audit_store(&flags.dir, flags.repair, reading, &terminal)?
    } else {
        anyhow::ensure!(
            !flags.repair,
            "--repair mends a store, and {} is none",
            flags.dir.display()
        );
        audit(&flags.dir, remainders, reading, &terminal)?
    };
    drop(terminal);
    if flags.json {
        say(serde_json::to_string_pretty(&found)?);
    } else {
        lines(&found).into_iter().for_each(say);
    }
    Ok(Exit::done(!found.damage.is_empty()))
}

fn lines(found: &Audit) -> Vec<String> {
    let checked = found.runs.iter().map(|run| {
        format!(
            "Checked    {}: {} files, {} records",
            run.folder, run.files, run.records
        )
    });
    let mut lines = Vec::from_iter(checked);
    lines.extend(found.notes.iter().map(|note| format!("Note       {note}")));
    lines.extend(
        found
            .damage
            .iter()
            .map(|damage| format!("Damaged    {damage}")),
    );
    lines.extend(
        found
            .repaired
            .iter()
            .map(|file| format!("Repaired   {file}")),
    );
    let records = found.lost_records.iter().map(|record| {
        format!(
            "{} (record {} of {})",
            record.url, record.number, record.file
        )
    });
    let lost = if found.lost_records.is_empty() {
        Vec::from_iter(found.lost.iter().cloned())
    } else {
        records.collect()
    };
    for (name, urls) in [
        ("Lost file", &found.lost_files),
        ("Lost", &lost),
        ("Page", &Vec::from_iter(found.pages.iter().cloned())),
    ] {
        lines.extend(
            urls.iter()
                .take(MAX_LISTED)
                .map(|url| format!("{name:10} {url}")),
        );
        if let more @ 1.. = urls.len().saturating_sub(MAX_LISTED) {
            lines.push(format!("{name:10} and {more} more; --json lists all"));
        }
    }
    lines.push(match (found.damage.len(), found.pages.len()) {
        (0, _) => "No file is damaged or missing.".into(),
        (files, pages) => {
            format!("Files that are damaged or missing: {files}. Pages that this affects: {pages}.")
        }
    });

    let worst = found.runs.iter().max_by_key(|run| run.originals);
    lines.extend(worst.map(|run| match run.originals {
        Originals::Whole => "The originals can be rebuilt.".into(),
        Originals::WithCollection => format!("The originals can be rebuilt with the collection that {} was deduplicated against.", run.folder),
        Originals::NoRemainder => format!("The originals of altered records cannot be rebuilt, since {} has no remainder. If you have moved that, give --remainder its place.", run.folder),
        Originals::Damaged => format!("The originals of {} cannot all be rebuilt; leanwarc restore gives back those that are intact.", run.folder),
    }));
    lines
}
