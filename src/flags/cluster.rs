//! The flags of the `cluster` commands.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use leanwarc_pipeline::Phase;

#[derive(Args)]
pub struct PlanFlags {
    /// How many shards to make, if there are as many sites or inputs
    #[arg(long, value_name = "N")]
    pub shards: NonZeroU32,
    /// A crawl, a reduce or a pack, whose -o names a folder that all machines share
    #[arg(value_name = "COMMAND", last = true, required = true)]
    pub command: Vec<String>,
}

#[derive(Args)]
pub struct ShardFlags {
    /// The shared folder
    pub dir: PathBuf,
    /// Which of the shards, counting from 0, as in 0/8
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: (u32, u32),
}

/// What one job that submits a stage tells the next.
#[derive(Args, Default)]
pub struct Relay {
    /// The shared folder
    pub dir: PathBuf,
    /// The arguments for sbatch
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub sbatch: Vec<String>,
    /// How far the run had come when the last stage was submitted
    #[arg(long, value_name = "TEXT", default_value = "")]
    pub reached: String,
    /// How often in a row a stage has ended there
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub idle_tries: u32,
}

#[derive(Subcommand)]
pub enum ClusterCommand {
    /// Plan a run, and run all its stages on Slurm. The same command continues a stopped run
    Slurm {
        /// Give sbatch this too, as in --sbatch=--partition=long (repeatable)
        #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
        sbatch: Vec<String>,
        /// Return only when the run has ended
        #[arg(long)]
        wait: bool,
        #[command(flatten)]
        plan: PlanFlags,
    },
    /// Plan a run, and print the commands of its stages
    Plan(PlanFlags),
    /// Load each page of a shard, and check the filters
    Screen(ShardFlags),
    /// Explore the pages of a shard
    Observe(ShardFlags),
    /// Test the pruned pages of a shard, and put back the functions that they need
    Verify {
        /// The round, from 1 to 4
        #[arg(long, value_name = "N", value_parser = parse_round)]
        round: Phase,
        #[command(flatten)]
        shard: ShardFlags,
    },
    /// List the bodies of a shard, so that only one shard stores each
    List(ShardFlags),
    /// Write the records of a shard
    Write(ShardFlags),
    /// Merge what all shards have found in their last stage
    Merge {
        /// The shared folder
        dir: PathBuf,
    },
    /// Make one archive, index and report of those of all shards
    Finish {
        /// The shared folder
        dir: PathBuf,
    },
}

pub fn parse_shard(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|(index, count)| index < count)
        .ok_or("give a number below the count of shards and that count: 0/8 to 7/8")
}

fn parse_round(text: &str) -> Result<Phase, &'static str> {
    text.parse()
        .ok()
        .map(Phase::Verify)
        .filter(|round| Phase::all().any(|phase| phase == *round))
        .ok_or("give 1, 2, 3 or 4")
}
