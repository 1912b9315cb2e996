//! Submits the stages of a cluster's run to Slurm, as jobs and job arrays that each wait for the one before.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{anyhow, ensure};
use leanwarc_pipeline::{Cluster, finished_with_failures};

use crate::Exit;
use crate::cluster::{Stage, quoted, stages};
use crate::terminal::say;

/// A task that is killed goes on from its last page, up to twice. The code 3 says that the run is finished.
fn script(stage: &Stage, cluster: &Cluster) -> anyhow::Result<String> {
    let (program, dir) = (quoted(std::env::current_exe()?.display())?, quoted(cluster.dir.display())?);
    let shard =
        if stage.is_sharded { format!(" --shard $SLURM_ARRAY_TASK_ID/{}", cluster.plan.shards) } else { String::new() };
    let command = format!("{program} cluster {} {dir}{shard}", stage.args);
    Ok(format!(
        "for try in 1 2 3; do {command}; code=$?; case $code in 0|3) exit $code;; esac; sleep 2; done; exit $code"
    ))
}

/// `more` are further arguments for `sbatch`.
pub fn submit(cluster: &Cluster, more: &[String], waits: bool) -> anyhow::Result<Exit> {
    let (logs, stages, mut jobs) = (cluster.dir.join("logs"), Vec::from_iter(stages(cluster)), Vec::<String>::new());
    fs::create_dir_all(&logs)?;
    for stage in &stages {
        let is_awaited = waits && jobs.len() + 1 == stages.len();
        let log = format!(
            "{}/{}{}.log",
            logs.display().to_string().replace('%', "%%"),
            stage.name,
            if stage.is_sharded { "-%a" } else { "" }
        );
        let mut sbatch = Command::new("sbatch");
        sbatch
            .args(["--parsable", "--requeue", "--kill-on-invalid-dep=yes", "--open-mode=append", "--cpus-per-task=2"])
            .args(["--job-name", &format!("leanwarc-{}", stage.name), "--output", &log])
            .args(stage.is_sharded.then(|| format!("--array=0-{}", cluster.plan.shards - 1)))
            .args(jobs.last().map(|before| format!("--dependency=afterok:{before}")))
            .args(is_awaited.then_some("--wait"))
            .args(more)
            .args(["--wrap", &script(stage, cluster)?]);
        if is_awaited {
            say(format!("Waiting for the jobs {} and their last. The logs are in {}.", jobs.join(" "), logs.display()));
        }
        let answer = sbatch.stderr(Stdio::inherit()).output();
        let answer =
            answer.map_err(|fault| anyhow!("cannot run sbatch: {fault}. Use a machine that can submit to Slurm"))?;
        let said = String::from_utf8_lossy(&answer.stdout);
        let id = said.trim().split(';').next().filter(|id| id.parse::<u64>().is_ok());
        let before = if jobs.is_empty() { String::new() } else { format!(", cancel the jobs {}", jobs.join(" ")) };
        ensure!(id.is_some(), "sbatch did not take {}. Mend what it says{before} and run this again", stage.name);
        jobs.extend(id.map(String::from));
    }
    if !waits {
        say(format!("Submitted the jobs {}. The logs are in {}.", jobs.join(" "), logs.display()));
        return Ok(Exit::Done);
    }
    let stopped = || {
        anyhow!("the run has stopped at {}. See {}, and run this again to go on", cluster.next_phase(), logs.display())
    };
    let has_failures = finished_with_failures(&cluster.dir).ok_or_else(stopped)?;
    say(format!("Report     {}", cluster.dir.join("report.html").display()));
    Ok(Exit::done(has_failures))
}
