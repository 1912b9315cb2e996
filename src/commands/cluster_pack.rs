//! Packs a collection in shards. Each shard adds a pack of its own, and adding a file twice adds nothing,
//! so they need no plan and no merging.

use fs_err as fs;
use leanwarc_pipeline::check_store;

use crate::commands::cluster_stages::quoted;
use crate::commands::slurm::sbatch;
use crate::flags::cluster::PlanFlags;
use crate::flags::pack::PackFlags;
use crate::ui::exit::Exit;
use crate::ui::terminal::say;

/// The command line of one shard, whose number is the value of the shell's `variable`.
fn shard_line(
    program: String,
    plan: &PlanFlags,
    flags: &PackFlags,
    variable: &str,
) -> anyhow::Result<String> {
    anyhow::ensure!(
        flags.shard.is_none(),
        "a cluster gives each pack its --shard. Leave it out"
    );
    check_store(&flags.output)?;
    let rest = plan
        .command
        .iter()
        .skip(1)
        .map(quoted)
        .collect::<anyhow::Result<Vec<_>>>()?
        .join(" ");
    let folder = quoted(std::env::current_dir()?.display())?;
    Ok(format!(
        "cd {folder} && {program} pack --shard ${variable}/{} {rest}",
        plan.shards
    ))
}

pub fn plan(plan: &PlanFlags, flags: &PackFlags) -> anyhow::Result<Exit> {
    let line = shard_line("leanwarc".into(), plan, flags, "I")?;
    say(format!(
        "# Run this once for each I from 0 to {}. They may run at once.\n{line}",
        plan.shards.get() - 1
    ));
    Ok(Exit::Done)
}

/// `more` are further arguments for `sbatch`.
pub fn submit(
    plan: &PlanFlags,
    flags: &PackFlags,
    more: &[String],
    waits: bool,
) -> anyhow::Result<Exit> {
    let line = shard_line(
        quoted(std::env::current_exe()?.display())?,
        plan,
        flags,
        "SLURM_ARRAY_TASK_ID",
    )?;
    let logs = std::path::absolute(flags.output.join("logs"))?;
    fs::create_dir_all(&logs)?;
    let mut own = vec![
        "--cpus-per-task=2".to_owned(),
        format!("--array=0-{}", plan.shards.get() - 1),
    ];
    own.extend(waits.then(|| "--wait".to_owned()));
    let (job, has_succeeded) = sbatch(&logs, "pack", &own, more, &line)?;
    say(match (waits, has_succeeded) {
        (false, _) => format!(
            "Submitted the job {job}. The logs are in {}. The same command packs what a shard has left undone.",
            logs.display()
        ),
        (true, true) => format!(
            "All shards have packed their files into {}.",
            flags.output.display()
        ),
        (true, false) => format!(
            "Not every shard has packed all its files. See {}, and run this again.",
            logs.display()
        ),
    });
    Ok(Exit::done(!has_succeeded))
}
