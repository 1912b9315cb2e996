//! Progress and warnings on standard error, results on standard output.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use leanwarc_pipeline::{Bytes, Options, Progress, Report, Status};

/// A bar on a terminal; in a pipe or a log, one line for each stage.
pub struct Terminal(ProgressBar);

impl Terminal {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:16} {wide_bar} {pos}/{len} {elapsed}");
        Self(ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }
}

impl Progress for Terminal {
    fn stage(&self, name: &str, steps: usize) {
        if self.0.is_hidden() {
            let _ = writeln!(std::io::stderr(), "{name} ({steps})");
            return;
        }
        self.0.reset();
        self.0.set_length(steps as u64);
        self.0.set_message(name.to_owned());
        self.0.enable_steady_tick(Duration::from_millis(500));
    }

    fn step(&self) {
        self.0.inc(1);
    }

    fn warn(&self, message: &str) {
        let _ = self.0.suspend(|| writeln!(std::io::stderr(), "warning: {message}"));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Prints a line. A reader who has closed the pipe is no error.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// The closing lines of a run.
pub fn summary(report: &Report, options: &Options) -> String {
    let counts = [Status::Ok, Status::KeptWhole, Status::Failed].map(|status| (report.count(status), status));
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, status)| format!("{count} {status}")).collect();
    let mut lines =
        vec![format!("Pages      {}", if counts.is_empty() { "none found".into() } else { counts.join(", ") })];
    for (name, size) in [("Scripts", report.storage.js_bytes), ("Archive", report.storage.total_bytes)] {
        lines.push(format!(
            "{name:10} {} -> {}, {} ({})",
            Bytes(size.before),
            Bytes(size.after),
            size.change(),
            size.stages()
        ));
    }
    if options.filters.is_some() {
        let blocked: usize = report.pages.iter().map(|page| page.blocked.len()).sum();
        lines.push(format!("Filters    requests blocked: {blocked}, records dropped: {}", report.dropped.len()));
    }
    if let Some((path, bytes)) = options.remainder.as_ref().zip(report.storage.remainder_bytes) {
        lines.push(format!("Remainder  {} in {}; needed only to restore", Bytes(bytes), path.display()));
    }
    lines.push(format!("Report     {}", options.output.join("report.html").display()));
    lines.join("\n")
}
