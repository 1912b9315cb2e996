//! Measures time and CPU time.

use std::time::{Duration, Instant};

use leanwarc_browser::cpu_time;
use leanwarc_eval::Cost;

/// Counts from its start.
pub(crate) struct Stopwatch(Instant, Option<Duration>);

impl Stopwatch {
    pub fn start() -> Self {
        let cpu = cpu_time();
        Self(Instant::now(), cpu)
    }

    pub fn read(&self) -> Cost {
        let seconds = self.0.elapsed().as_secs_f64();
        Cost {
            seconds,
            cpu_seconds: cpu_time()
                .zip(self.1)
                .map(|(now, then)| now.saturating_sub(then).as_secs_f64()),
        }
    }
}
