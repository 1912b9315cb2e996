//! The phases of a run in shards, and the files through which the shards exchange their verdicts
//! after each.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::state::output::WORK_NAME;
use crate::verify::round::MAX_ROUNDS;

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

/// The folder of the whole run.
#[derive(Clone, Copy)]
pub(crate) struct SharedFolder<'a>(pub &'a Path);

impl SharedFolder<'_> {
    pub fn work(self, name: &str) -> PathBuf {
        self.0.join(WORK_NAME).join(name)
    }

    /// The output folder of one shard.
    pub fn shard(self, index: u32) -> PathBuf {
        self.work(&format!("shards/{index}"))
    }

    /// What one shard has found by the end of `phase`.
    pub fn share(self, phase: Phase, index: u32) -> PathBuf {
        self.work(&format!("{phase}/{index}.jsonl.gz"))
    }

    /// What all shards have found by then.
    pub fn merged(self, phase: Phase) -> PathBuf {
        self.work(&format!("{phase}.jsonl.gz"))
    }
}
