//! The journal of what an evaluation has measured, so that one which resumes measures nothing
//! twice.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::pin::pin;
use std::time::Duration;

use leanwarc_archive::{Journal, JournalFormat};
use leanwarc_eval::{Cost, Stage, StageCost};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::context::config::Config;
use crate::context::stopwatch::Stopwatch;
use crate::error::Error;
use crate::state::settings::lists_digest;

const FORMAT: JournalFormat = JournalFormat {
    name: "leanwarc-measures",
    version: 1,
};
/// A process that is killed loses this much of its stage's cost.
const SAVING_PERIOD: Duration = Duration::from_secs(5);

/// Values by keys that name all that they depend on. A later line replaces an earlier one.
pub(crate) struct Measures {
    journal: Mutex<Journal>,
    saved: Mutex<HashMap<String, Value>>,
    /// Other lists have all pages visited again.
    lists: String,
}

impl Measures {
    pub fn open(path: &Path, config: &Config) -> io::Result<Self> {
        let mut saved = HashMap::new();
        let journal = Journal::open(path, FORMAT, |(key, value)| {
            saved.insert(key, value);
            Ok(true)
        })?;
        Ok(Self {
            journal: journal.into(),
            saved: saved.into(),
            lists: lists_digest(config.filters.as_deref()),
        })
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

    /// The cost of each stage that `config` asks for.
    pub fn stage_costs(&self, config: &Config) -> Vec<StageCost> {
        let stages = [
            (Stage::Screening, true),
            (Stage::Exploring, config.exploring.effort.is_some()),
            (Stage::Pruning, config.pruning.level.is_some()),
            (
                Stage::Verifying,
                config.pruning.level.is_some() && config.verify,
            ),
        ];
        let cost_of = |(stage, _)| {
            let (cost, _): (Cost, bool) = self.get(&self.stage_key(stage))?;
            // A coverage file spares some of the exploring, so its cost would be untrue.
            let is_known = stage != Stage::Exploring || config.exploring.coverage.is_none();
            Some(StageCost {
                stage,
                cost: is_known.then_some(cost),
            })
        };
        stages
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .filter_map(cost_of)
            .collect()
    }

    /// What all `stages` have cost, if that is known.
    pub fn total_cost(&self, config: &Config, stages: &[Stage]) -> Option<Cost> {
        let all = self.stage_costs(config).into_iter();
        let costs = all
            .filter(|own| stages.contains(&own.stage))
            .map(|own| own.cost);
        costs.reduce(|sum, cost| Some(sum? + cost?))?
    }

    /// Does the `work` of a stage, and notes its cost on top of what earlier processes have spent
    /// on it.
    pub async fn timed(
        &self,
        stage: Stage,
        work: impl Future<Output = Result<(), Error>>,
    ) -> Result<(), Error> {
        self.timed_as(&format!("{stage:?}"), work).await.map(drop)
    }

    /// The same for any work, by its `name`. Gives its cost.
    pub async fn timed_as(
        &self,
        name: &str,
        work: impl Future<Output = Result<(), Error>>,
    ) -> Result<Cost, Error> {
        let key = format!("{name} {}", self.lists);
        let (earlier, was_done) = self.get(&key).unwrap_or((
            Cost {
                seconds: 0.0,
                cpu_seconds: Some(0.0),
            },
            false,
        ));
        if was_done {
            return work.await.map(|()| earlier);
        }
        let mut work = pin!(work);
        let watch = Stopwatch::start();
        loop {
            let is_done = tokio::time::timeout(SAVING_PERIOD, &mut work)
                .await
                .ok()
                .transpose()?
                .is_some();
            let state = (earlier + watch.read(), is_done);
            self.save(&key, &state)?;
            if is_done {
                self.saved.lock().insert(key, serde_json::json!(state));
                return Ok(state.0);
            }
        }
    }
}
