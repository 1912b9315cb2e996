//! The `cluster` commands.

use std::path::Path;

use anyhow::{anyhow, ensure};
use clap::Parser;
use leanwarc_pipeline::{
    Cluster, Config, Phase, Progress, Reading, Source, finished_with_failures,
};

use crate::commands::archive::ArchiveJob;
use crate::commands::cluster_stages::{Stage, quoted, stages};
use crate::commands::{cluster_pack, pack, slurm};
use crate::flags::cli::{Cli, Command};
use crate::flags::cluster::{ClusterCommand, PlanFlags, ShardFlags};
use crate::flags::config;
use crate::flags::text::is_stdin;
use crate::ui::exit::Exit;
use crate::ui::summary::{counts, sizes};
use crate::ui::terminal::{Terminal, say};

fn parse(command: &[String]) -> anyhow::Result<(Command, Vec<String>)> {
    let expanded = config::expand(
        ["leanwarc"]
            .into_iter()
            .chain(command.iter().map(String::as_str))
            .map(Into::into)
            .collect(),
    )?;
    ensure!(
        !expanded.has_typed_secret,
        "the command is kept in the shared folder, so it may hold no secret. Put that in a file for --config"
    );
    let parsed = Cli::try_parse_from(expanded.args).map_err(|fault| {
        anyhow!(
            "{}",
            fault.to_string().trim_start_matches("error: ").trim_end()
        )
    })?;
    parsed
        .command
        .misuse()
        .map_or(Ok((parsed.command, expanded.saved)), |misuse| {
            Err(anyhow!(misuse))
        })
}

fn job_of(
    command: &[String],
    reading: Reading,
    progress: &dyn Progress,
) -> anyhow::Result<ArchiveJob> {
    let (command, saved) = parse(command)?;
    if let Command::Crawl { crawl, .. } = &command {
        ensure!(
            !crawl.dry_run,
            "a cluster takes no --dry-run. Try the crawl alone with that"
        );
        ensure!(
            !crawl.retry_failed,
            "a cluster takes no --retry-failed. Run that on one machine"
        );
        ensure!(
            !crawl.seeds.as_deref().is_some_and(is_stdin),
            "each shard has to read the seeds. Give --seeds a file"
        );
    }
    let job = ArchiveJob::of(command, saved, reading, progress)?;
    let Config {
        exploring, writing, ..
    } = &job.config;

    ensure!(
        exploring.coverage.is_none(),
        "a cluster takes no --coverage. Leave it out"
    );
    match &job.source {
        Source::Live(crawl) => ensure!(
            crawl.max_time.is_none(),
            "a cluster takes no --max-time. Limit each shard with --max-pages"
        ),
        Source::Archives(archives) => {
            ensure!(
                archives.mirrors.is_empty(),
                "a cluster takes no --mirror. Make WARC files of them with leanwarc convert first"
            );
            ensure!(
                archives.pages.is_empty(),
                "a cluster takes no --page. Leave it out"
            );
            // A shard knows only its own inputs, so it could take another's name, or refer to its records.
            ensure!(
                !writing.per_file && writing.dedupe_indexes.is_empty(),
                "a reduce in a cluster takes neither --per-file nor --dedupe-index. Reduce each batch of files on its own"
            );
        }
    }
    Ok(job)
}

fn if_finished(dir: &Path) -> Option<Exit> {
    finished_with_failures(dir)
        .inspect(|_| say(format!("The run in {} is finished.", dir.display())))
        .map(Exit::done)
}

/// The run in `dir`, and its job. Its paths start from where it was planned.
fn take_up(
    dir: &Path,
    reading: Reading,
    progress: &dyn Progress,
) -> anyhow::Result<(Cluster, ArchiveJob)> {
    let cluster = Cluster::open(dir)?;
    let folder = &cluster.plan.folder;
    let unreachable = |fault| {
        anyhow!(
            "cannot enter {}, where the run was planned: {fault}. All machines need it",
            folder.display()
        )
    };
    std::env::set_current_dir(folder).map_err(unreachable)?;
    job_of(&cluster.plan.command, reading, progress).map(|job| (cluster, job))
}

async fn run_shard(
    phase: Phase,
    ShardFlags {
        dir,
        shard: (index, count),
    }: ShardFlags,
    reading: Reading,
    terminal: &Terminal,
) -> anyhow::Result<Exit> {
    if if_finished(&dir).is_some() {
        return Ok(Exit::Done);
    }
    let (cluster, job) = take_up(&dir, reading, terminal)?;
    ensure!(
        count == cluster.plan.shards,
        "the run in {} has {} shards. Give that count to --shard",
        dir.display(),
        cluster.plan.shards
    );

    let is_new = cluster
        .run_shard(
            phase,
            index,
            &job.source,
            &job.config,
            &Terminal::new(job.log_format),
        )
        .await?;
    say(format!(
        "Shard {index} {} {phase}.",
        if is_new {
            "has finished"
        } else {
            "had finished"
        }
    ));
    Ok(Exit::Done)
}

fn plan(
    flags: PlanFlags,
    reading: Reading,
    terminal: &Terminal,
    then: impl FnOnce(&Cluster) -> anyhow::Result<Exit>,
) -> anyhow::Result<Exit> {
    let job = job_of(&flags.command, reading, terminal)?;
    if let Some(exit) = if_finished(&job.config.folder.path) {
        return Ok(exit);
    }
    let cluster = Cluster::create(&job.source, &job.config, flags.shards.get(), flags.command)?;
    if cluster.plan.shards < flags.shards.get() {
        let shards = if cluster.plan.shards == 1 {
            "shard"
        } else {
            "shards"
        };
        terminal.warn(&format!(
            "there are only enough sites or inputs for {} {shards}",
            cluster.plan.shards
        ));
    }
    then(&cluster)
}

pub async fn execute(
    command: ClusterCommand,
    reading: Reading,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    match command {
        ClusterCommand::Slurm { sbatch, wait, plan }
            if let Command::Pack(flags) = parse(&plan.command)?.0 =>
        {
            cluster_pack::submit(&plan, &flags, &sbatch, wait)
        }
        ClusterCommand::Plan(plan) if let Command::Pack(flags) = parse(&plan.command)?.0 => {
            cluster_pack::plan(&plan, &flags)
        }
        ClusterCommand::Slurm {
            sbatch,
            wait,
            plan: flags,
        } => plan(flags, reading, &terminal, |cluster| {
            slurm::submit(cluster, sbatch, wait)
        }),
        ClusterCommand::Plan(flags) => plan(flags, reading, &terminal, |cluster| {
            let dir = quoted(cluster.dir.display())?;
            let count = cluster.plan.shards;
            say(format!(
                "# Run these in order, those with a shard once for each I from 0 to {}.",
                count - 1
            ));
            for Stage {
                args, is_sharded, ..
            } in stages(cluster)
            {
                say(format!(
                    "leanwarc cluster {args} {dir}{}",
                    if is_sharded {
                        format!(" --shard $I/{count}")
                    } else {
                        String::new()
                    }
                ));
            }
            Ok(Exit::Done)
        }),
        ClusterCommand::Screen(shard) => run_shard(Phase::Screen, shard, reading, &terminal).await,
        ClusterCommand::Observe(shard) => {
            run_shard(Phase::Observe, shard, reading, &terminal).await
        }
        ClusterCommand::Verify { round, shard } => {
            run_shard(round, shard, reading, &terminal).await
        }
        ClusterCommand::List(shard) => run_shard(Phase::List, shard, reading, &terminal).await,
        ClusterCommand::Write(shard) => run_shard(Phase::Write, shard, reading, &terminal).await,
        ClusterCommand::Merge { dir } => {
            if if_finished(&dir).is_none() {
                say(Cluster::open(&dir)?
                    .merge()?
                    .map_or("There is nothing new to merge.".into(), |phase| {
                        format!("Merged {phase}.")
                    }));
            }
            Ok(Exit::Done)
        }
        ClusterCommand::Finish { dir } => {
            if let Some(exit) = if_finished(&dir) {
                return Ok(exit);
            }
            let (cluster, job) = take_up(&dir, reading, &terminal)?;
            let done = cluster.finish(&job.config)?;
            let unpacked = done
                .dangling_revisit
                .filter(|_| job.config.writing.package.is_some());
            if let Some(input) = &unpacked {
                terminal.warn(&format!("no WACZ is written, since {input} has revisits whose originals its shard has not read"));
            }
            say(format!(
                "{}\n{}\nReport     {}",
                counts(done.pages, done.lacking_parts),
                sizes(&done.storage, &job.config),
                dir.join("report.html").display()
            ));
            let exit = Exit::done(done.has_failures || job.has_bad_lines || unpacked.is_some());
            pack::after_run(exit, &cluster.dir, job.store.as_deref(), reading, terminal)
        }
    }
}
