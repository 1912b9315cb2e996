//! Ends a cluster's run, by making one run of those of all shards.

use leanwarc_archive::{BUILDS_ON_NAME, note_builds_on};

use crate::cluster::plan::Cluster;
use crate::combine::files::join;
use crate::combine::folders::{Combined, Parts};
use crate::context::config::Config;
use crate::error::Error;
use crate::exchange::phase::Phase;
use crate::state::output::{Output, REMAINDER_NAME};

impl Cluster {
    /// Ends the run. Its folder is then like that of a run on one machine.
    pub fn finish(&self, config: &Config) -> Result<Combined, Error> {
        let mut output = Output::lock(&self.dir)?;
        output.is_resumable = true;
        self.check_done(Phase::Write)?;
        let dirs: Vec<_> = (0..self.plan.shards)
            .map(|index| self.folder().shard(index))
            .collect();
        if let Some(earlier) = &config.writing.since {
            output.replace(BUILDS_ON_NAME)?;
            note_builds_on(&self.dir, earlier)?;
        }
        if let Some(path) = &config.writing.remainder {
            let path = path
                .strip_prefix(&config.folder.path)
                .map_or_else(|_| path.clone(), |name| self.dir.join(name));
            join(dirs.iter().map(|dir| dir.join(REMAINDER_NAME)), &path)?;
            output.add_outside(path);
        }
        let parts = Parts {
            dirs: &dirs,
            retried: None,
            package: config.writing.package.as_ref(),
        };
        let combined = parts.combine(&mut output)?;
        output.finish()?;
        Ok(combined)
    }
}
