//! The lines that end a run.

use leanwarc_eval::{Bytes, Report, Size, Status, Storage};
use leanwarc_pipeline::{Config, size_on_disk};

/// The closing line on pages. `lacking_parts` are among the `ok` ones, and are not called that.
pub fn counts(mut pages: [(usize, Status); 3], lacking_parts: usize) -> String {
    pages[0].0 -= lacking_parts;
    let mut counts = Vec::from_iter(pages.map(|(count, status)| (count, status.to_string())));
    counts.insert(1, (lacking_parts, "lacking parts".into()));
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    match Vec::from_iter(counts.map(|(count, status)| format!("{count} {status}")))[..] {
        [] => "Pages      none found".into(),
        ref counts => format!("Pages      {}", counts.join(", ")),
    }
}

/// The closing lines on sizes.
pub fn sizes(storage: &Storage, config: &Config) -> String {
    let dir = &config.folder.path;
    let outside = config
        .writing
        .remainder
        .as_ref()
        .filter(|path| !path.starts_with(dir));
    let on_disk = size_on_disk(dir) + outside.and(storage.remainder_bytes).unwrap_or(0);
    let mut lines = Vec::new();
    let mut change = String::new();
    if let Some(before) = storage.input_bytes {
        lines.push(format!("Inputs     {}", Bytes(before)));
        change = format!(
            ", {}",
            Size {
                before,
                after: on_disk,
                ..Size::default()
            }
            .change()
        );
    }
    lines.push(format!(
        "On disk    {} with the index, the report and all other files{change}",
        Bytes(on_disk)
    ));
    lines.push(format!("Archive    {}", storage.account()));
    let scripts = storage.js_bytes;
    lines.push(format!(
        "Scripts    {} -> {}, {} ({})",
        Bytes(scripts.before),
        Bytes(scripts.after),
        scripts.change(),
        scripts.stages()
    ));
    if let Some(earlier) = storage.earlier_runs {
        lines.push(format!(
            "Chain      {} on disk for all {} runs",
            Bytes(earlier.bytes + on_disk),
            earlier.count + 1
        ));
    }
    lines.join("\n")
}

/// The closing lines of a run.
pub fn summary(report: &Report, config: &Config) -> String {
    let mut lines = vec![counts(
        [Status::Ok, Status::KeptWhole, Status::Failed]
            .map(|status| (report.count(status), status)),
        report.lacking_parts(),
    )];
    let ended_early = report.pages.iter().filter(|page| page.has_ended_early());
    if let count @ 1.. = ended_early.count() {
        lines.push(format!(
            "Explored   pages that could not be explored to the end: {count}"
        ));
    }
    if report.count(Status::Failed) > 0 {
        let list = config.folder.path.join("failed.txt");
        let advice = if report.command == "crawl" {
            "; crawl --retry-failed tries them again"
        } else {
            ""
        };
        lines.push(format!("Failed     listed in {}{advice}", list.display()));
    }
    if !report.left_out.is_empty() {
        let limit = report
            .stopped_by
            .map(|limit| format!("; the crawl stopped at {limit}"))
            .unwrap_or_default();
        lines.push(format!(
            "Left out   pages: {}{limit}",
            report.left_out.len()
        ));
    }
    if !report.truncated.is_empty() {
        lines.push(format!("Truncated  responses: {}", report.truncated.len()));
    }
    if !report.lost.is_empty() {
        lines.push(format!(
            "Lost       pages that have lost parts or text since the earlier run: {}",
            report.lost.len()
        ));
    }
    lines.push(sizes(&report.storage, config));
    lines.extend(config.writing.since.iter().map(|dir| {
        format!(
            "Builds on  {}; keep that, since this archive needs it",
            dir.display()
        )
    }));
    if config.filters.is_some() {
        let blocked: usize = report.pages.iter().map(|page| page.blocked.len()).sum();
        lines.push(format!(
            "Filters    requests blocked: {blocked}, records dropped: {}",
            report.dropped.len()
        ));
    }
    if let Some((path, bytes)) = config
        .writing
        .remainder
        .as_ref()
        .zip(report.storage.remainder_bytes)
    {
        lines.push(format!(
            "Remainder  {} in {}; it holds what was removed, for leanwarc restore",
            Bytes(bytes),
            path.display()
        ));
    }
    lines.push(format!(
        "Report     {}",
        config.folder.path.join("report.html").display()
    ));
    lines.join("\n")
}
