//! Progress and warnings on standard error, results on standard output.

use std::fmt::Display;
use std::io::Write;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;
use leanwarc_eval::{Report, Status};
use leanwarc_pipeline::Progress;
use parking_lot::Mutex;
use serde_json::{Value, json};
use url::Url;

use crate::ui::meter::Meter;
use crate::ui::warnings::Warnings;

const TICK: Duration = Duration::from_millis(250);
/// Where there is no bar, a stage that has been silent for so long says how far it is.
const MAX_SILENCE: Duration = Duration::from_secs(30);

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

/// The stage that is under way.
struct Stage {
    meter: Meter,
    last_line: Instant,
    /// Whether its pages have lines of their own, from [`Progress::loaded`].
    is_loading: bool,
}

/// Where a command tells how it is going.
pub struct Terminal {
    bar: ProgressBar,
    format: LogFormat,
    stage: Arc<Mutex<Option<Stage>>>,
    /// `None` if every warning is printed.
    warnings: Option<Mutex<Warnings>>,
}

fn draw(bar: &ProgressBar, meter: &Meter) {
    bar.update(|state| {
        state.set_len(meter.total as u64);
        state.set_pos(meter.done as u64);
    });
    bar.set_prefix(meter.stage.clone());
    bar.set_message(meter.text());
}

/// Keeps the bar up to date, or breaks a long silence, for as long as `stage` is there.
fn tick(stage: &Weak<Mutex<Option<Stage>>>, bar: &ProgressBar, format: LogFormat) {
    while let Some(shared) = stage.upgrade() {
        if let Some(Stage {
            meter, last_line, ..
        }) = &mut *shared.lock()
        {
            if !bar.is_hidden() {
                draw(bar, meter);
            } else if last_line.elapsed() >= MAX_SILENCE && meter.done < meter.total {
                let text = format!("  {} ({})", meter.stage, meter.text());
                format.log("progress", &text, meter.fields(None));
                *last_line = Instant::now();
            }
        }
        drop(shared);
        std::thread::sleep(TICK);
    }
}

impl Terminal {
    pub fn new(format: LogFormat) -> Self {
        let style = ProgressStyle::with_template("{prefix:20} {wide_bar} {msg}");
        let bar = if format == LogFormat::Json {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        let terminal = Self {
            bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            format,
            stage: Arc::default(),
            warnings: (format == LogFormat::Text).then(Mutex::default),
        };
        let (stage, bar) = (Arc::downgrade(&terminal.stage), terminal.bar.clone());
        // Without that thread there is less to see, and nothing is lost.
        let _ = std::thread::Builder::new().spawn(move || tick(&stage, &bar, format));
        terminal
    }

    /// The same, but it prints every warning.
    pub fn unabridged(mut self) -> Self {
        self.warnings = None;
        self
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
    fn stage(&self, name: &str, steps: usize, unit: &str) {
        let meter = Meter::start(name, steps, unit);
        if self.bar.is_hidden() {
            let line = match steps {
                0 => name.into(),
                1 => format!("{name} (1 {})", unit.trim_end_matches('s')),
                _ => format!("{name} ({steps} {unit})"),
            };
            let fields = json!({"stage": name, "steps": steps, "unit": unit});
            self.format.log("stage", &line, fields);
        }
        draw(&self.bar, &meter);
        *self.stage.lock() = Some(Stage {
            meter,
            last_line: Instant::now(),
            is_loading: false,
        });
    }

    fn step(&self) {
        if let Some(stage) = &mut *self.stage.lock() {
            stage.meter.done += 1;
        }
    }

    fn page_step(&self, url: &str) {
        self.step();
        if let Some(stage) = &mut *self.stage.lock()
            && self.bar.is_hidden()
            && !stage.is_loading
        {
            let text = format!("  {url} ({})", stage.meter.text());
            self.format
                .log("progress", &text, stage.meter.fields(Some(url)));
            stage.last_line = Instant::now();
        }
    }

    fn expect(&self, steps: usize) {
        if let Some(Stage { meter, .. }) = &mut *self.stage.lock() {
            meter.total = meter.done + steps;
        }
    }

    fn loaded(&self, url: &Url, status: Status, http_status: Option<u16>, reason: Option<&str>) {
        let Some(stage) = &mut *self.stage.lock() else {
            return;
        };
        (stage.is_loading, stage.last_line) = (true, Instant::now());
        if self.bar.is_hidden() {
            // The page's step comes next.
            let mut meter = stage.meter.clone();
            meter.done += 1;
            meter.total = meter.total.max(meter.done);
            let code = http_status.map(|code| code.to_string()).unwrap_or_default();
            let text = format!("  {status:10} {code:3} {url} ({})", meter.text());
            let mut fields = meter.fields(Some(url.as_str()));
            fields["status"] = json!(status);
            fields["http_status"] = json!(http_status);
            fields["reason"] = json!(reason);
            self.format.log("loaded", &text, fields);
        }
    }

    fn warn(&self, message: &str) {
        if self
            .warnings
            .as_ref()
            .is_none_or(|counted| counted.lock().admits(message))
        {
            self.bar.suspend(|| self.format.tell("warning", message));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        *self.stage.lock() = None;
        self.bar.finish_and_clear();
        for line in self
            .warnings
            .iter()
            .flat_map(|counted| counted.lock().take_counts())
        {
            self.format.tell("warning", &line);
        }
    }
}

/// Prints a line. A reader who has closed the pipe is no error.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}
