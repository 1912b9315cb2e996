//! The `cluster` commands.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use clap::{Args, Parser, Subcommand};
use leanwarc_pipeline::{Cluster, Options, Phase, Progress, Source, finished_with_failures};

use crate::cli::{Cli, Command};
use crate::commands::Job;
use crate::terminal::{Terminal, counts, say, sizes};
use crate::text::is_stdin;
use crate::{Exit, config, slurm};

#[derive(Args)]
pub struct PlanFlags {
    /// How many shards to make, if there are as many sites or inputs
    #[arg(long, value_name = "N")]
    shards: NonZeroU32,
    /// A crawl or a reduce, whose -o names a folder that all machines share
    #[arg(value_name = "COMMAND", last = true, required = true)]
    command: Vec<String>,
}

#[derive(Args)]
pub struct ShardFlags {
    /// The shared folder
    dir: PathBuf,
    /// Which of the shards, counting from 0, as in 0/8
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: (u32, u32),
}

#[derive(Subcommand)]
pub enum ClusterCommand {
    /// Plan a run, and run all its stages on Slurm; again, to go on with one that has stopped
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
    /// Check and heal the pages of a shard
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

fn parse_shard(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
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

/// A stage of a run: what it is called, its arguments before the folder, and whether each shard does it.
pub struct Stage {
    pub name: String,
    pub args: String,
    pub is_sharded: bool,
}

/// The stages that a run has left.
pub fn stages(cluster: &Cluster) -> impl Iterator<Item = Stage> {
    Phase::all().filter(|phase| *phase >= cluster.next_phase()).flat_map(|phase| {
        let (name, then) = (phase.to_string(), if phase == Phase::Write { "finish" } else { "merge" });
        let after = Stage { name: format!("{name}-{then}"), args: then.into(), is_sharded: false };
        [Stage { args: name.replace('-', " --round "), name, is_sharded: true }, after]
    })
}

/// A word of a shell's command line.
pub fn quoted(word: impl Display) -> anyhow::Result<String> {
    Ok(shlex::try_quote(&word.to_string())?.into())
}

fn parse(command: &[String]) -> anyhow::Result<(Command, Vec<String>)> {
    let expanded =
        config::expand(["leanwarc"].into_iter().chain(command.iter().map(String::as_str)).map(Into::into).collect())?;
    ensure!(
        !expanded.has_typed_secret,
        "the command is kept in the shared folder, so it may hold no secret. Put that in a file for --config"
    );
    let parsed = Cli::try_parse_from(expanded.args)
        .map_err(|fault| anyhow!("{}", fault.to_string().trim_start_matches("error: ").trim_end()))?;
    parsed.command.misuse().map_or(Ok((parsed.command, expanded.saved)), |misuse| Err(anyhow!(misuse)))
}

fn job_of(command: &[String], progress: &dyn Progress) -> anyhow::Result<Job> {
    let (command, saved) = parse(command)?;
    if let Command::Crawl { crawl, .. } = &command {
        ensure!(!crawl.dry_run, "a cluster takes no --dry-run. Try the crawl alone with that");
        ensure!(!crawl.seeds.as_deref().is_some_and(is_stdin), "each shard has to read the seeds. Give --seeds a file");
    }
    let job = Job::of(command, saved, progress)?;
    match (&job.source, &job.options) {
        (Source::Live(crawl), _) if crawl.max_time.is_some() => {
            bail!("a cluster takes no --max-time. Limit each shard with --max-pages")
        }
        (Source::Archives { pages, .. }, _) if !pages.is_empty() => bail!("a cluster takes no --page. Leave it out"),
        (_, Options { coverage: Some(_), .. }) => bail!("a cluster takes no --coverage. Leave it out"),
        _ => Ok(job),
    }
}

fn if_finished(dir: &Path) -> Option<Exit> {
    finished_with_failures(dir).inspect(|_| say(format!("The run in {} is finished.", dir.display()))).map(Exit::done)
}

/// The run in `dir`, and its job. Its paths start from where it was planned.
fn take_up(dir: &Path, progress: &dyn Progress) -> anyhow::Result<(Cluster, Job)> {
    let cluster = Cluster::open(dir)?;
    let folder = &cluster.plan.folder;
    let unreachable =
        |fault| anyhow!("cannot enter {}, where the run was planned: {fault}. All machines need it", folder.display());
    std::env::set_current_dir(folder).map_err(unreachable)?;
    job_of(&cluster.plan.command, progress).map(|job| (cluster, job))
}

async fn run_shard(
    phase: Phase,
    ShardFlags { dir, shard: (index, count) }: ShardFlags,
    terminal: &Terminal,
) -> anyhow::Result<Exit> {
    if if_finished(&dir).is_some() {
        return Ok(Exit::Done);
    }
    let (cluster, job) = take_up(&dir, terminal)?;
    ensure!(
        count == cluster.plan.shards,
        "the run in {} has {} shards. Give that count to --shard",
        dir.display(),
        cluster.plan.shards
    );

    let is_new = cluster.run((phase, index), &job.source, &job.options, &Terminal::new(job.log_format)).await?;
    say(format!("Shard {index} {} {phase}.", if is_new { "has finished" } else { "had finished" }));
    Ok(Exit::Done)
}

fn plan(
    flags: PlanFlags,
    terminal: &Terminal,
    then: impl FnOnce(&Cluster) -> anyhow::Result<Exit>,
) -> anyhow::Result<Exit> {
    let job = job_of(&flags.command, terminal)?;
    if let Some(exit) = if_finished(&job.options.output) {
        return Ok(exit);
    }
    let cluster = Cluster::create(&job.source, &job.options, flags.shards.get(), flags.command)?;
    if cluster.plan.shards < flags.shards.get() {
        let shards = if cluster.plan.shards == 1 { "shard" } else { "shards" };
        terminal.warn(&format!("there are only enough sites or inputs for {} {shards}", cluster.plan.shards));
    }
    then(&cluster)
}

pub async fn execute(command: ClusterCommand, terminal: Terminal) -> anyhow::Result<Exit> {
    match command {
        ClusterCommand::Slurm { sbatch, wait, plan: flags } => {
            plan(flags, &terminal, |cluster| slurm::submit(cluster, sbatch, wait))
        }
        ClusterCommand::Plan(flags) => plan(flags, &terminal, |cluster| {
            let (dir, count) = (quoted(cluster.dir.display())?, cluster.plan.shards);
            say(format!("# Run these in order, those with a shard once for each I from 0 to {}.", count - 1));
            for Stage { args, is_sharded, .. } in stages(cluster) {
                say(format!(
                    "leanwarc cluster {args} {dir}{}",
                    if is_sharded { format!(" --shard $I/{count}") } else { String::new() }
                ));
            }
            Ok(Exit::Done)
        }),
        ClusterCommand::Screen(shard) => run_shard(Phase::Screen, shard, &terminal).await,
        ClusterCommand::Observe(shard) => run_shard(Phase::Observe, shard, &terminal).await,
        ClusterCommand::Verify { round, shard } => run_shard(round, shard, &terminal).await,
        ClusterCommand::List(shard) => run_shard(Phase::List, shard, &terminal).await,
        ClusterCommand::Write(shard) => run_shard(Phase::Write, shard, &terminal).await,
        ClusterCommand::Merge { dir } => {
            if if_finished(&dir).is_none() {
                say(Cluster::open(&dir)?
                    .merge()?
                    .map_or("There is nothing new to merge.".into(), |phase| format!("Merged {phase}.")));
            }
            Ok(Exit::Done)
        }
        ClusterCommand::Finish { dir } => {
            if let Some(exit) = if_finished(&dir) {
                return Ok(exit);
            }
            let (cluster, job) = take_up(&dir, &terminal)?;
            let done = cluster.finish(&job.options)?;
            say(format!(
                "{}\n{}\nReport     {}",
                counts(done.pages),
                sizes(&done.storage),
                dir.join("report.html").display()
            ));
            Ok(Exit::done(done.has_failures || job.has_bad_lines))
        }
    }
}
