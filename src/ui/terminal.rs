//! Progress and warnings on standard error, results on standard output.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;
use leanwarc_pipeline::{Bytes, Options, Progress, Report, Status, Storage};
use serde_json::{Value, json};
use url::Url;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum LogFormat {
    /// A bar on a terminal; elsewhere, a line for each stage and page
    #[default]
    Text,
    /// One JSON object a line
    Json,
}

impl LogFormat {
    /// Writes an event to standard error: its `fields`, or its `text` if it has any.
    pub fn log(self, event: &str, text: &str, fields: Value) {
        let mut line = json!({"time": Timestamp::now(), "event": event});
        if let Some(line) = line.as_object_mut() {
            line.extend(fields.as_object().cloned().unwrap_or_default());
        }
        let line = if self == Self::Json {
            line.to_string()
        } else {
            text.into()
        };
        if !line.is_empty() {
            let _ = std::io::stderr().write_all((line + "\n").as_bytes());
        }
    }

    /// Writes a warning or an error.
    pub fn tell(self, event: &str, message: &str) {
        self.log(
            event,
            &format!("{event}: {message}"),
            json!({"message": message}),
        );
    }
}

/// Where a command tells how it is going.
pub struct Terminal {
    bar: ProgressBar,
    format: LogFormat,
}

impl Terminal {
    pub fn new(format: LogFormat) -> Self {
        let style = ProgressStyle::with_template("{msg:22} {wide_bar} {pos}/{len} {elapsed}");
        let bar = if format == LogFormat::Json {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        Self {
            bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            format,
        }
    }

    /// Logs how each page and the whole run have fared.
    pub fn conclude(self, report: &Report) {
        for page in &report.pages {
            let url = &page.url;
            let status = page.status;
            let reason = &page.reason;
            let missing = &page.missing;
            let fields = json!({"url": url, "status": status, "http_status": page.http_status, "reason": reason, "missing": missing});
            self.format.log("page", "", fields);
        }
        let [ok, kept_whole, failed] =
            [Status::Ok, Status::KeptWhole, Status::Failed].map(|status| report.count(status));
        let pages = json!({"ok": ok, "kept_whole": kept_whole, "failed": failed, "left_out": report.left_out.len()});
        self.format.log(
            "done",
            "",
            json!({"pages": pages, "stopped_by": report.stopped_by, "storage": report.storage, "saving": report.storage.saving()}),
        );
    }
}

impl Progress for Terminal {
    fn stage(&self, name: &str, steps: usize) {
        if self.bar.is_hidden() {
            return self.format.log(
                "stage",
                &format!("{name} ({steps})"),
                json!({"stage": name, "steps": steps}),
            );
        }
        self.bar.reset();
        self.bar.set_length(steps as u64);
        self.bar.set_message(name.to_owned());
        self.bar.enable_steady_tick(Duration::from_millis(500));
    }

    fn step(&self) {
        self.bar.inc(1);
    }

    fn expect(&self, steps: usize) {
        self.bar.set_length(self.bar.position() + steps as u64);
    }

    fn loaded(&self, url: &Url, status: Status, http_status: Option<u16>, reason: Option<&str>) {
        if self.bar.is_hidden() {
            let text = format!(
                "  {status:10} {:3} {url}",
                http_status.map(|code| code.to_string()).unwrap_or_default()
            );
            self.format.log(
                "loaded",
                &text,
                json!({"url": url, "status": status, "http_status": http_status, "reason": reason}),
            );
        }
    }

    fn warn(&self, message: &str) {
        self.bar.suspend(|| self.format.tell("warning", message));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Prints a line. A reader who has closed the pipe is no error.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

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
pub fn summary(report: &Report, options: &Options) -> String {
    let mut lines = vec![counts(
        [Status::Ok, Status::KeptWhole, Status::Failed]
            .map(|status| (report.count(status), status)),
    )];
    let ended_early = report.pages.iter().filter(|page| page.has_ended_early());
    if let count @ 1.. = ended_early.count() {
        lines.push(format!(
            "Explored   pages that ended early, and so keep more code: {count}"
        ));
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
    lines.extend(options.since.iter().map(|dir| {
        format!(
            "Builds on  {}; keep that, since this archive needs it",
            dir.display()
        )
    }));
    if options.filters.is_some() {
        let blocked: usize = report.pages.iter().map(|page| page.blocked.len()).sum();
        lines.push(format!(
            "Filters    requests blocked: {blocked}, records dropped: {}",
            report.dropped.len()
        ));
    }
    if let Some((path, bytes)) = options
        .remainder
        .as_ref()
        .zip(report.storage.remainder_bytes)
    {
        lines.push(format!(
            "Remainder  {} in {}; needed only to restore",
            Bytes(bytes),
            path.display()
        ));
    }
    lines.push(format!(
        "Report     {}",
        options.output.join("report.html").display()
    ));
    lines.join("\n")
}
