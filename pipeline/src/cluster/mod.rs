//! A run in shards over a shared folder. Each shard is a run of its own that stops after a phase, and is resumed for
//! the next. Between two phases the shards' verdicts are merged, so all end with the same body for a script.

mod combining;
mod dividing;

use std::fmt;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub use combining::Combined;
use itertools::Itertools;
use leanwarc_archive::Digest;
use serde::{Deserialize, Serialize};

use crate::earlier::Earlier;
use crate::output::{Output, WORK_NAME, finished_with_failures};
use crate::run::{Purpose, run_for};
use crate::steps::{FETCHED_NAME, STEPS_NAME};
use crate::verifying::MAX_ROUNDS;
use crate::writing::write_new;
use crate::{Error, Options, Progress, REMAINDER_NAME, Source, verdicts};

pub(crate) const PLAN_NAME: &str = "cluster.json";
const VERSION: u32 = 1;

/// What all shards do before any goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Load each page, and check the filters.
    Screen,
    /// Explore.
    Observe,
    /// Check and heal, in this round from 1.
    Verify(u32),
    /// List the bodies, so that only one shard stores each.
    List,
    /// Write the records.
    Write,
}

impl Phase {
    /// All of them, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Screen, Self::Observe]
            .into_iter()
            .chain((1..=MAX_ROUNDS).map(Self::Verify))
            .chain([Self::List, Self::Write])
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verify(round) => write!(f, "verify-{round}"),
            other => f.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

/// What a cluster's run began with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClusterPlan {
    version: u32,
    /// How many shards there are.
    pub shards: u32,
    /// The folder that the paths in `command` start from.
    pub folder: PathBuf,
    /// What the caller needs to make the source and the options again. It must hold no secret.
    pub command: Vec<String>,
    /// Stands for the seeds or the inputs, and the filter lists.
    source: Digest,
}

/// An unfinished run in shards. Each method may be called again, from any machine that has the folder.
pub struct Cluster {
    /// Its folder.
    pub dir: PathBuf,
    /// What it began with.
    pub plan: ClusterPlan,
}

/// One phase of one shard.
pub(crate) struct Shard<'a> {
    pub cluster: &'a Cluster,
    pub index: u32,
    pub phase: Phase,
}

impl Shard<'_> {
    pub fn share(&self) -> PathBuf {
        self.cluster.share(self.phase, self.index)
    }

    pub fn merged(&self, phase: Phase) -> PathBuf {
        self.cluster.merged(phase)
    }
}

impl Cluster {
    /// Starts a run in the output folder of `options`, or takes up the same one there. It has fewer than `shards`
    /// if there are fewer sites or inputs.
    pub fn create(source: &Source, options: &Options, shards: u32, command: Vec<String>) -> Result<Self, Error> {
        let (dir, units) = (&options.output, dividing::units(source, options));
        let shards = shards.min(units.len().try_into().unwrap_or(u32::MAX)).max(1);
        let plan = ClusterPlan {
            version: VERSION,
            shards,
            folder: std::env::current_dir()?,
            command,
            source: dividing::digest(&units, options),
        };
        if !dir.join(WORK_NAME).join(PLAN_NAME).exists() {
            options.since.iter().try_for_each(|since| Earlier::open(since, dir).map(drop))?;
            if let Some(path) =
                options.remainder.as_ref().filter(|path| path.symlink_metadata().is_ok() && !path.starts_with(dir))
            {
                return Err(Error::RemainderExists(path.clone()));
            }
            let mut output = Output::claim(dir)?;
            write_new(&output.work(PLAN_NAME), &serde_json::to_vec_pretty(&plan).map_err(io::Error::other)?)?;
            output.is_resumable = true;
        }
        let cluster = Self::open(dir)?;
        if cluster.plan != plan {
            return Err(
                cluster.refusal("it holds a run with other pages, flags or shards, or other filter lists. Give the same, or another folder")
            );
        }
        Ok(cluster)
    }

    /// The run that was planned in `dir`.
    pub fn open(dir: &Path) -> Result<Self, Error> {
        let unusable = |cause: String| Error::Cluster(dir.into(), cause);
        let bytes = fs::read(dir.join(WORK_NAME).join(PLAN_NAME));
        let bytes = bytes
            .map_err(|fault| unusable(format!("no run is planned here ({fault}). Start with leanwarc cluster plan")))?;
        let plan: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if let Some(version) = plan["version"].as_u64().filter(|version| *version > VERSION.into()) {
            return Err(unusable(format!("its format {version} needs a later leanwarc")));
        }
        let plan = serde_json::from_value(plan)
            .map_err(|fault| unusable(format!("its plan is damaged ({fault}). Start in a new folder")))?;
        Ok(Self { dir: dir.canonicalize()?, plan })
    }

    fn refusal(&self, cause: impl Into<String>) -> Error {
        Error::Cluster(self.dir.clone(), cause.into())
    }

    fn work(&self, name: String) -> PathBuf {
        self.dir.join(WORK_NAME).join(name)
    }

    fn shard_dir(&self, index: u32) -> PathBuf {
        self.work(format!("shards/{index}"))
    }

    fn share(&self, phase: Phase, index: u32) -> PathBuf {
        self.work(format!("{phase}/{index}.jsonl.gz"))
    }

    fn merged(&self, phase: Phase) -> PathBuf {
        self.work(format!("{phase}.jsonl.gz"))
    }

    fn has_done(&self, phase: Phase, index: u32) -> bool {
        if phase == Phase::Write {
            finished_with_failures(&self.shard_dir(index)).is_some()
        } else {
            self.share(phase, index).exists()
        }
    }

    /// The shards that have yet to do `phase`.
    pub fn behind(&self, phase: Phase) -> Vec<u32> {
        (0..self.plan.shards).filter(|index| !self.has_done(phase, *index)).collect()
    }

    /// A number that grows whenever a shard saves a response or a visit, and so shows that a task has got on.
    pub fn saved_bytes(&self) -> u64 {
        let work = (0..self.plan.shards).map(|index| self.shard_dir(index).join(WORK_NAME));
        let journals = work.flat_map(|work| [STEPS_NAME, FETCHED_NAME].map(|name| work.join(name)));
        journals.filter_map(|journal| Some(journal.metadata().ok()?.len())).sum()
    }

    fn check_done(&self, phase: Phase) -> Result<(), Error> {
        let behind = self.behind(phase);
        let (count, first) = (behind.len(), behind.iter().take(20).join(", "));
        if count == 0 {
            Ok(())
        } else {
            Err(self.refusal(format!("{count} of its shards have not finished {phase}. Run that for: {first}")))
        }
    }

    /// The first phase that some shard has yet to do, or that has yet to be merged.
    pub fn next_phase(&self) -> Phase {
        Phase::all().find(|phase| !self.merged(*phase).exists()).unwrap_or(Phase::Write)
    }

    /// Does one phase of the shard `index`, from 0. False if that was done already.
    pub async fn run(
        &self,
        (phase, index): (Phase, u32),
        source: &Source,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<bool, Error> {
        if self.has_done(phase, index) {
            return Ok(false);
        }
        if self.next_phase() < phase {
            return Err(self.refusal(format!("{phase} cannot start before {} is done and merged", self.next_phase())));
        }
        let units = dividing::units(source, options);
        if dividing::digest(&units, options) != self.plan.source {
            return Err(self.refusal(
                "its seeds, inputs or filter lists are others here. Put back those that it was planned with",
            ));
        }
        fs::create_dir_all(self.work(phase.to_string()))?;
        let output = self.shard_dir(index);
        let remainder = options.remainder.as_ref().map(|_| output.join(REMAINDER_NAME));
        let options = Options { output, remainder, resume: true, wacz: false, ..options.clone() };
        let (shard, source) =
            (Shard { cluster: self, index, phase }, dividing::part(source, &units, index, self.plan.shards));
        run_for(Purpose::Shard(&shard), &source, &options, progress).await.map(|_| true)
    }

    /// Merges the verdicts of the phase that all shards have finished. `None` if that is done already.
    pub fn merge(&self) -> Result<Option<Phase>, Error> {
        let lock = File::create(self.work("lock".into()))?;
        lock.lock()?;
        let (phase, shards) = (self.next_phase(), 0..self.plan.shards);
        if phase == Phase::Write || (phase != Phase::Screen && !shards.clone().any(|index| self.has_done(phase, index)))
        {
            return Ok(None);
        }
        self.check_done(phase)?;
        let shares: Vec<_> = shards.map(|index| self.share(phase, index)).collect();
        verdicts::merge(&shares, &self.merged(phase))
            .map_err(|fault| self.refusal(format!("cannot merge {phase}: {fault}")))?;
        Ok(Some(phase))
    }
}

/// Why a shard cannot go on, with a remedy. It passes through the stages inside an [`io::Error`](std::io::Error).
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(pub String);
