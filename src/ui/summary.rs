//! The lines that end a run.

use leanwarc_eval::{Bytes, Report, Status, Storage};
use leanwarc_pipeline::Config;

/// The closing line on pages.
pub fn counts(pages: [(usize, Status); 3]) -> String {
    let counts: Vec<_> = pages
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, status)| format!("{count} {status}"))
        .collect();
    format!(
        "Pages      {}",
        if counts.is_empty() {
            "none found".into()
        } else {
            counts.join(", ")
        }
    )
}

/// The closing lines on sizes.
pub fn sizes(storage: &Storage) -> String {
    let lines = [
        ("Scripts", storage.js_bytes),
        ("Archive", storage.total_bytes),
    ]
    .map(|(name, size)| {
        format!(
            "{name:10} {} -> {}, {} ({})",
            Bytes(size.before),
            Bytes(size.after),
            size.change(),
            size.stages()
        )
    });
    let saving = storage.saving();
    let net = match saving.net {
        Some(net) => format!("{} net of the remainder", Bytes(net)),
        None => "no remainder is kept".into(),
    };
    let gross = Bytes(saving.gross);
    format!("{}\nSaving     {gross} gross, {net}", lines.join("\n"))
}

/// The closing lines of a run.
pub fn summary(report: &Report, config: &Config) -> String {
    let mut lines = vec![counts(
        [Status::Ok, Status::KeptWhole, Status::Failed]
            .map(|status| (report.count(status), status)),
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
    lines.push(sizes(&report.storage));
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
