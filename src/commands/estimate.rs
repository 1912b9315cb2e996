//! The command `estimate`.

use anyhow::{anyhow, ensure};
use leanwarc_eval::{Bytes, Estimate};
use leanwarc_pipeline::{Projection, Reading, Scan, project, scan, scratch_folder};
use serde_json::json;

use crate::flags::estimate::EstimateFlags;
use crate::flags::run::RunFlags;
use crate::ui::exit::Exit;
use crate::ui::terminal::{Terminal, say};

/// The version of what `--json` prints.
const VERSION: u32 = 1;

fn scan_lines(scan: &Scan) -> String {
    let line = |name: &str, bytes: u64| {
        let share = bytes as f64 * 100.0 / scan.total_bytes as f64;
        format!("{name:14} {:>9} {share:5.1}%\n", Bytes(bytes))
    };
    let mut text = format!(
        "Pages          {}, in {} records\n",
        scan.pages, scan.records
    );
    if let Some(bytes) = scan.input_bytes {
        text += &format!("Inputs         {:>9}\n", Bytes(bytes));
    }
    text += &format!(
        "Deduplication  {:>9} would be saved, and leave:\n",
        Bytes(scan.deduplicated_bytes)
    );
    text += &line("All", scan.total_bytes);
    for (kind, bytes) in &scan.by_type {
        text += &line(&format!("  {kind:?}"), *bytes);
    }
    text += &line("Filters match", scan.listed_bytes);
    if let Some(bytes) = scan.packed_bytes {
        text += &line("Packed", bytes);
    }
    text + "Sizes are those in a .warc.gz. Packed is about what leanwarc pack would make."
}

fn projection_lines(projection: &Projection) -> String {
    let line = |name: &str, estimate: Estimate, show: &dyn Fn(f64) -> String| {
        let interval = match estimate.low.zip(estimate.high) {
            Some((low, high)) => format!("{} to {}", show(low), show(high)),
            None => "the sample gives no interval".into(),
        };
        format!("\n{name:14} {:>9}  ({interval})", show(estimate.value))
    };
    let bytes = |bytes: f64| Bytes(bytes as i64).to_string();
    let count = projection.sampled_pages;
    let mut text = format!("\nProjected from {count} pages, with 95% intervals:");
    text += &line("Gross saving", projection.gross_saving, &bytes);
    text += &line("Net saving", projection.net_saving, &bytes);
    if let Some(hours) = projection.core_hours {
        text += &line("Core hours", hours, &|hours| format!("{hours:.3}"));
    }
    text + &line("Scratch disk", projection.scratch_bytes, &bytes)
}

pub async fn execute(
    flags: EstimateFlags,
    reading: Reading,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let parent = flags.scratch.unwrap_or_else(std::env::temp_dir);
    let scratch = scratch_folder(&parent);
    let scratch = scratch.map_err(|fault| {
        anyhow!(
            "cannot write in {}: {fault}. Choose a folder with --scratch",
            parent.display()
        )
    })?;
    let mut run = RunFlags {
        pruning: flags.pruning,
        lists: flags.lists,
        browser: flags.browser,
        ..RunFlags::default()
    };
    run.folder.output = scratch.path().join("sample");
    run.collection.sharing = flags.sharing;
    let mut config = run.config(reading, false, &terminal)?;
    config.exploring.coverage = flags.coverage;
    let scan = scan(
        &flags.mirror.beside(flags.files),
        &config,
        scratch.path(),
        &terminal,
    )?;
    let mut projection = None;
    if let Some(count) = flags.sample {
        ensure!(
            scan.pages > 0,
            "the inputs have no page to sample. Leave out --sample"
        );

        projection = Some(project(&scan, count as usize, flags.seed, &config, &terminal).await?);
    }
    drop(terminal);
    if flags.json {
        let figures = json!({"version": VERSION, "scan": scan, "projection": projection});
        say(format!("{figures:#}"));
    } else {
        say(scan_lines(&scan));
        projection.iter().map(projection_lines).for_each(say);
    }
    Ok(Exit::done(scan.has_failures))
}
