//! Runs the stages of a cluster's run on Slurm.
//!
//! Only one stage is in the queue at a time, with a small job behind it that submits the next. So a
//! run needs two places more than it has shards. That job starts however the stage has ended, and
//! submits again what is not done: a task that was killed, or has reached its time limit, goes on
//! from its last page.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use fs_err as fs;
use leanwarc_pipeline::{Cluster, finished_with_failures};

use crate::commands::cluster_stages::{Stage, quoted, stages};
use crate::flags::cluster::Relay;
use crate::ui::exit::Exit;
use crate::ui::terminal::say;

/// The run stops when a stage has ended so often in a row with nothing more done.
const MAX_IDLE_TRIES: u32 = 3;
/// Holds the ID of the last job that submits the next stage.
const LAST_JOB_NAME: &str = "last-job";
const POLL: Duration = Duration::from_secs(5);

fn logs_of(cluster: &Cluster) -> PathBuf {
    cluster.dir.join("logs")
}

/// A command line that runs leanwarc with `args` on the run's folder.
fn command_line(args: &str, cluster: &Cluster) -> anyhow::Result<String> {
    Ok(format!(
        "{} {args} {}",
        quoted(std::env::current_exe()?.display())?,
        quoted(cluster.dir.display())?
    ))
}

/// Submits one job or job array, and gives its ID with whether `sbatch` has succeeded. The user's arguments come last, so that they
/// win.
pub fn sbatch(
    logs: &Path,
    name: &str,
    own: &[String],
    users: &[String],
    script: &str,
) -> anyhow::Result<(String, bool)> {
    let task = if own.iter().any(|arg| arg.starts_with("--array")) {
        "-%a"
    } else {
        ""
    };
    let log = format!(
        "{}/{name}{task}.log",
        logs.display().to_string().replace('%', "%%")
    );
    let answer = Command::new("sbatch")
        .args([
            "--parsable",
            "--requeue",
            "--open-mode=append",
            "--job-name",
            &format!("leanwarc-{name}"),
        ])
        .args(["--output", &log])
        .args(own)
        .args(users)
        .args(["--wrap", script])
        .stderr(Stdio::inherit())
        .output()
        .map_err(|fault| {
            anyhow!("cannot run sbatch: {fault}. Use a machine that can submit to Slurm")
        })?;
    let said = String::from_utf8_lossy(&answer.stdout);
    let id = said
        .trim()
        .split(';')
        .next()
        .filter(|id| id.parse::<u64>().is_ok());
    id.map(|id| (id.into(), answer.status.success()))
        .ok_or_else(|| anyhow!("sbatch did not take {name}. Mend what it says and run this again"))
}

/// Shard numbers as `--array` takes them: `0-3,7`.
fn array_of(shards: &[u32]) -> String {
    let runs = shards.chunk_by(|before, next| before + 1 == *next);
    Vec::from_iter(runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1]))).join(",")
}

/// Submits what the run has to do next, and the job that goes on from there. Gives their IDs.
fn submit_next(cluster: &Cluster, relay: &Relay) -> anyhow::Result<[String; 2]> {
    let behind = cluster.behind(cluster.next_phase());
    let next = stages(cluster).find(|stage| stage.is_sharded != behind.is_empty());
    let Some(Stage {
        name,
        args,
        is_sharded,
    }) = next
    else {
        bail!("the run has no stage left")
    };
    let reached = format!("{name}:{}:{}", behind.len(), cluster.saved_bytes());
    let idle_tries = if reached == relay.reached {
        relay.idle_tries + 1
    } else {
        0
    };
    ensure!(
        idle_tries < MAX_IDLE_TRIES,
        "{name} has ended {MAX_IDLE_TRIES} times with nothing done. Its log says why"
    );

    fs::create_dir_all(logs_of(cluster))?;
    let mut script = command_line(&format!("cluster {args}"), cluster)?;
    let mut own = vec!["--cpus-per-task=2".to_owned()];
    if is_sharded {
        script += &format!(" --shard $SLURM_ARRAY_TASK_ID/{}", cluster.plan.shards);
        own.push(format!("--array={}", array_of(&behind)));
    }
    let (stage, _) = sbatch(&logs_of(cluster), &name, &own, &relay.sbatch, &script)?;

    let mut script = command_line(
        &format!("submit-next --reached {reached} --idle-tries {idle_tries}"),
        cluster,
    )?;
    for arg in &relay.sbatch {
        script += &format!(" {}", quoted(format!("--sbatch={arg}"))?);
    }
    // This dependency has to win over one of the user's.
    let users = [
        &relay.sbatch[..],
        &[format!("--dependency=afterany:{stage}")],
    ]
    .concat();
    let next = sbatch(&logs_of(cluster), "next", &[], &users, &script);
    let (next, _) = next.map_err(|fault| anyhow!("{fault}, once the job {stage} has ended"))?;
    fs::write(logs_of(cluster).join(LAST_JOB_NAME), &next)?;
    Ok([stage, next])
}

/// What the job behind a stage does.
pub fn go_on(relay: &Relay) -> anyhow::Result<Exit> {
    if finished_with_failures(&relay.dir).is_none() {
        say(format!(
            "Submitted the jobs {}.",
            submit_next(&Cluster::open(&relay.dir)?, relay)?.join(" ")
        ));
    }
    Ok(Exit::Done)
}

/// Whether the run's last job is waiting or running. `None` if Slurm does not say.
fn is_queued(cluster: &Cluster) -> Option<bool> {
    let last = || fs::read_to_string(logs_of(cluster).join(LAST_JOB_NAME)).unwrap_or_default();
    let id = last();
    if id.is_empty() {
        return Some(false);
    }
    let answer = Command::new("squeue")
        .args(["--noheader", "--format=%A"])
        .output()
        .ok()?;
    let is_listed = String::from_utf8_lossy(&answer.stdout)
        .split_whitespace()
        .any(|listed| listed == id);
    // It may have handed on to the next while we asked.
    answer.status.success().then(|| is_listed || last() != id)
}

/// `more` are further arguments for `sbatch`.
pub fn submit(cluster: &Cluster, more: Vec<String>, waits: bool) -> anyhow::Result<Exit> {
    let logs = logs_of(cluster);
    if is_queued(cluster) == Some(true) {
        say(format!(
            "The run is in the queue already. The logs are in {}.",
            logs.display()
        ));
    } else {
        let jobs = submit_next(
            cluster,
            &Relay {
                sbatch: more,
                ..Relay::default()
            },
        )?
        .join(" ");
        say(format!(
            "Submitted the jobs {jobs}, which submit the later stages. The logs are in {}.",
            logs.display()
        ));
    }
    if !waits {
        return Ok(Exit::Done);
    }
    // A controller that restarts does not answer for a while.
    const MAX_SILENT_POLLS: u32 = 120;
    let mut silent_polls = 0;
    while silent_polls < MAX_SILENT_POLLS && finished_with_failures(&cluster.dir).is_none() {
        match is_queued(cluster) {
            Some(false) => break,
            Some(true) => silent_polls = 0,
            None => silent_polls += 1,
        }
        std::thread::sleep(POLL);
    }
    let stopped = || {
        anyhow!(
            "the run has stopped at {}. See {}, and run this again to go on",
            cluster.next_phase(),
            logs.display()
        )
    };
    let has_failures = finished_with_failures(&cluster.dir).ok_or_else(stopped)?;
    say(format!(
        "Report     {}",
        cluster.dir.join("report.html").display()
    ));
    Ok(Exit::done(has_failures))
}
