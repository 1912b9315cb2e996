//! How far a stage has come, how fast it goes, and how long it will take.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Meter {
    pub stage: String,
    /// What its steps are, such as `pages`.
    pub unit: String,
    pub done: usize,
    pub total: usize,
    started: Instant,
}

/// Such as `45s`, `3m 20s` or `2h 5m`.
fn spell(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {}m", seconds / 3600, seconds % 3600 / 60),
    }
}

impl Meter {
    pub fn start(stage: &str, total: usize, unit: &str) -> Self {
        Self {
            stage: stage.into(),
            unit: unit.into(),
            done: 0,
            total,
            started: Instant::now(),
        }
    }

    /// The steps a minute and the time left, once a step is done.
    fn pace(&self, elapsed: Duration) -> Option<(f64, Duration)> {
        let a_second = self.done as f64 / elapsed.as_secs_f64().max(0.001);
        let left = self.total.saturating_sub(self.done) as f64 / a_second;
        Some((a_second * 60.0, Duration::try_from_secs_f64(left).ok()?))
    }

    fn text_after(&self, elapsed: Duration) -> String {
        let Self {
            done, total, unit, ..
        } = self;
        let pace = match self.pace(elapsed) {
            Some((rate, left)) => {
                let decimals = usize::from(rate < 10.0);
                format!("{rate:.decimals$} a minute, {} left", spell(left))
            }
            None => format!("{} so far", spell(elapsed)),
        };
        format!("{done}/{total} {unit}, {pace}")
    }

    /// Such as `3/40 pages, 12 a minute, 3m 5s left`.
    pub fn text(&self) -> String {
        self.text_after(self.started.elapsed())
    }

    /// The same as the fields of a log event. `url` is the page that has just been done.
    pub fn fields(&self, url: Option<&str>) -> Value {
        let (rate, left) = self.pace(self.started.elapsed()).unzip();
        json!({
            "stage": self.stage, "unit": self.unit, "done": self.done, "steps": self.total,
            "per_minute": rate, "seconds_left": left.map(|left| left.as_secs()), "url": url,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meter_gives_its_rate_and_the_time_left() {
        for (done, seconds, expect) in [
            (0, 75, "0/40 pages, 1m 15s so far"),
            (3, 15, "3/40 pages, 12 a minute, 3m 5s left"),
            (1, 120, "1/40 pages, 0.5 a minute, 1h 18m left"),
            (40, 20, "40/40 pages, 120 a minute, 0s left"),
        ] {
            let meter = Meter {
                done,
                ..Meter::start("Exploring", 40, "pages")
            };
            assert_eq!(meter.text_after(Duration::from_secs(seconds)), expect);
        }
    }
}
