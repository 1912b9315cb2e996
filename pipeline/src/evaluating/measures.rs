//! The journal of what an evaluation has measured, so that one which resumes measures nothing twice.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::pin::pin;
use std::time::{Duration, Instant};

use leanwarc_archive::Journal;
use leanwarc_browser::cpu_time;
use leanwarc_eval::{Cost, Stage, StageCost};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Options;
use crate::terms::lists_digest;

const FORMAT: (&str, u64) = ("leanwarc-measures", 1);
/// A process that is killed loses this much of its stage's cost.
const SAVING_PERIOD: Duration = Duration::from_secs(5);

/// Values by keys that name all that they depend on. A later line replaces an earlier one.
pub(crate) struct Measures {
    journal: Mutex<Journal>,
    saved: Mutex<HashMap<String, Value>>,
    /// Other lists have all pages visited again.
    lists: String,
}

/// Counts from its start.
pub(super) struct Stopwatch(Instant, Option<Duration>);

impl Stopwatch {
    pub fn start() -> Self {
        let cpu = cpu_time();
        Self(Instant::now(), cpu)
    }

    pub fn read(&self) -> Cost {
        let seconds = self.0.elapsed().as_secs_f64();
        Cost { seconds, cpu_seconds: cpu_time().zip(self.1).map(|(now, then)| now.saturating_sub(then).as_secs_f64()) }
    }
}

impl Measures {
    pub fn open(path: &Path, options: &Options) -> io::Result<Self> {
        let mut saved = HashMap::new();
        let journal = Journal::open(path, FORMAT, |(key, value)| {
            saved.insert(key, value);
            Ok(true)
        })?;
        Ok(Self { journal: journal.into(), saved: saved.into(), lists: lists_digest(options.filters.as_deref()) })
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.saved.lock().get(key)?).ok()
    }

    pub fn save(&self, key: &str, value: &impl Serialize) -> io::Result<()> {
        self.journal.lock().append(&(key, value))
    }

    fn stage_key(&self, stage: Stage) -> String {
        format!("{stage:?} {}", self.lists)
    }

    pub fn stage_costs(&self, options: &Options) -> Vec<StageCost> {
        let stages = [Stage::Screening, Stage::Exploring, Stage::Pruning, Stage::Verifying].into_iter();
        let costs = stages.filter_map(|stage| {
            let (cost, _): (Cost, bool) = self.get(&self.stage_key(stage))?;
            Some(StageCost { stage, cost: (stage != Stage::Exploring || options.coverage.is_none()).then_some(cost) })
        });
        costs.collect()
    }
}

/// Does the `work` of a stage. An evaluation notes its cost, on top of what earlier processes have spent on it.
pub(crate) async fn timed<T>(
    measures: Option<&Measures>,
    stage: Stage,
    work: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    let Some(measures) = measures else { return work.await };
    let key = measures.stage_key(stage);
    let (earlier, is_done) = measures.get(&key).unwrap_or((Cost { seconds: 0.0, cpu_seconds: Some(0.0) }, false));
    if is_done {
        return work.await;
    }
    let (mut work, watch) = (pin!(work), Stopwatch::start());
    loop {
        let outcome = tokio::time::timeout(SAVING_PERIOD, &mut work).await.ok().transpose()?;
        let own = watch.read();
        let cpu_seconds = earlier.cpu_seconds.zip(own.cpu_seconds).map(|(earlier, own)| earlier + own);
        let state = (Cost { seconds: earlier.seconds + own.seconds, cpu_seconds }, outcome.is_some());
        measures.save(&key, &state)?;
        if let Some(outcome) = outcome {
            measures.saved.lock().insert(key, serde_json::to_value(state)?);
            return Ok(outcome);
        }
    }
}
