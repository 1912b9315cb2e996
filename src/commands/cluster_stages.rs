//! The stages of a cluster's run, as command lines.

use std::fmt::Display;

use leanwarc_pipeline::{Cluster, Phase};

/// A stage of a run: what it is called, its arguments before the folder, and whether each shard
/// does it.
pub struct Stage {
    pub name: String,
    pub args: String,
    pub is_sharded: bool,
}

/// The stages that a run has left.
pub fn stages(cluster: &Cluster) -> impl Iterator<Item = Stage> {
    Phase::all()
        .filter(|phase| *phase >= cluster.next_phase())
        .flat_map(|phase| {
            let name = phase.to_string();
            let then = if phase == Phase::Write {
                "finish"
            } else {
                "merge"
            };
            let after = Stage {
                name: format!("{name}-{then}"),
                args: then.into(),
                is_sharded: false,
            };
            [
                Stage {
                    args: name.replace('-', " --round "),
                    name,
                    is_sharded: true,
                },
                after,
            ]
        })
}

/// A word of a shell's command line.
pub fn quoted(word: impl Display) -> anyhow::Result<String> {
    Ok(shlex::try_quote(&word.to_string())?.into())
}
