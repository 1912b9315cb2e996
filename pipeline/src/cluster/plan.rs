//! A run in shards over a shared folder. Each shard is a run of its own that stops after a phase,
//! and is resumed for the next. Between two phases the shards' verdicts are merged, so all end with
//! the same body for a script.

use std::path::{Path, PathBuf};

use fs_err::{self as fs, File};
use itertools::Itertools;
use leanwarc_archive::Digest;
use serde::{Deserialize, Serialize};

use crate::cluster::divide;
use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::source::Source;
use crate::error::Error;
use crate::exchange::earlier::Earlier;
use crate::exchange::phase::{Phase, SharedFolder};
use crate::run::shard::Shard;
use crate::run::start::Job;
use crate::state::commands::migrate_command;
use crate::state::finished::finished_with_failures;
use crate::state::output::{
    FETCHED_NAME, Output, PLAN_NAME, STEPS_NAME, WORK_NAME, read_versioned, write_json,
};
use crate::state::verdicts;

const VERSION: u32 = 1;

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

/// An unfinished run in shards. Each method may be called again, from any machine that has the
/// folder.
pub struct Cluster {
    /// Its folder.
    pub dir: PathBuf,
    /// What it began with.
    pub plan: ClusterPlan,
}

impl Cluster {
    /// Starts a run in the output folder of `config`, or takes up the same one there. It has fewer
    /// than `shards` if there are fewer sites or inputs.
    pub fn create(
        source: &Source,
        config: &Config,
        shards: u32,
        command: Vec<String>,
    ) -> Result<Self, Error> {
        let dir = &config.folder.path;
        let units = divide::units(source, config);
        let shards = shards
            .min(units.len().try_into().unwrap_or(u32::MAX))
            .max(1);
        let plan = ClusterPlan {
            version: VERSION,
            shards,
            folder: std::env::current_dir()?,
            command,
            source: divide::digest(&units, config),
        };
        if !dir.join(WORK_NAME).join(PLAN_NAME).exists() {
            config
                .writing
                .since
                .iter()
                .try_for_each(|since| Earlier::open(since, dir).map(drop))?;
            if let Some(path) = config
                .writing
                .remainder
                .as_ref()
                .filter(|path| path.symlink_metadata().is_ok() && !path.starts_with(dir))
            {
                return Err(Error::RemainderExists(path.clone()));
            }
            let mut output = Output::claim(dir)?;
            write_json(&output.work(PLAN_NAME), &plan)?;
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
        let bytes = bytes.map_err(|fault| {
            unusable(format!(
                "no run is planned here ({fault}). Start with leanwarc cluster plan"
            ))
        })?;
        let mut plan: ClusterPlan = read_versioned(&bytes, VERSION.into())
            .map_err(|fault| unusable(format!("its plan cannot be used: {fault}")))?;
        migrate_command(&mut plan.command);
        Ok(Self {
            dir: dir.canonicalize()?,
            plan,
        })
    }

    fn refusal(&self, cause: impl Into<String>) -> Error {
        Error::Cluster(self.dir.clone(), cause.into())
    }

    pub(super) fn folder(&self) -> SharedFolder<'_> {
        SharedFolder(&self.dir)
    }

    fn has_done(&self, phase: Phase, index: u32) -> bool {
        if phase == Phase::Write {
            finished_with_failures(&self.folder().shard(index)).is_some()
        } else {
            self.folder().share(phase, index).exists()
        }
    }

    /// The shards that have yet to do `phase`.
    pub fn behind(&self, phase: Phase) -> Vec<u32> {
        (0..self.plan.shards)
            .filter(|index| !self.has_done(phase, *index))
            .collect()
    }

    /// A number that grows whenever a shard saves a response or a visit, and so shows that a task
    /// has got on.
    pub fn saved_bytes(&self) -> u64 {
        let work = (0..self.plan.shards).map(|index| self.folder().shard(index).join(WORK_NAME));
        let journals = work.flat_map(|work| [STEPS_NAME, FETCHED_NAME].map(|name| work.join(name)));
        journals
            .filter_map(|journal| Some(journal.metadata().ok()?.len()))
            .sum()
    }

    pub(super) fn check_done(&self, phase: Phase) -> Result<(), Error> {
        let behind = self.behind(phase);
        let count = behind.len();
        let first = behind.iter().take(20).join(", ");
        if count == 0 {
            Ok(())
        } else {
            Err(self.refusal(format!(
                "{count} of its shards have not finished {phase}. Run that for: {first}"
            )))
        }
    }

    /// The first phase that some shard has yet to do, or that has yet to be merged.
    pub fn next_phase(&self) -> Phase {
        Phase::all()
            .find(|phase| !self.folder().merged(*phase).exists())
            .unwrap_or(Phase::Write)
    }

    /// Merges the verdicts of the phase that all shards have finished. `None` if that is done
    /// already.
    pub fn merge(&self) -> Result<Option<Phase>, Error> {
        let lock = File::create(self.folder().work("lock"))?;
        lock.lock()?;
        let phase = self.next_phase();
        let shards = 0..self.plan.shards;
        if phase == Phase::Write
            || (phase != Phase::Screen && !shards.clone().any(|index| self.has_done(phase, index)))
        {
            return Ok(None);
        }
        self.check_done(phase)?;
        let shares: Vec<_> = shards
            .map(|index| self.folder().share(phase, index))
            .collect();
        verdicts::merge(&shares, &self.folder().merged(phase))?;
        Ok(Some(phase))
    }

    /// Does one phase of the shard `index`, from 0. False if that was done already.
    pub async fn run_shard(
        &self,
        phase: Phase,
        index: u32,
        source: &Source,
        config: &Config,
        progress: &dyn Progress,
    ) -> Result<bool, Error> {
        if self.has_done(phase, index) {
            return Ok(false);
        }
        if self.next_phase() < phase {
            return Err(self.refusal(format!(
                "{phase} cannot start before {} is done and merged",
                self.next_phase()
            )));
        }
        let units = divide::units(source, config);
        if divide::digest(&units, config) != self.plan.source {
            return Err(self.refusal(
                "its seeds, inputs or filter lists are others here. Put back those that it was planned with",
            ));
        }
        let folder = self.folder();
        fs::create_dir_all(folder.work(&phase.to_string()))?;
        let config = &config.in_part(folder.shard(index));
        let source = &divide::part(source, &units, index, self.plan.shards);
        Shard {
            folder,
            index,
            phase,
        }
        .run(Job {
            source,
            config,
            progress,
        })
        .await?;
        Ok(true)
    }
}
