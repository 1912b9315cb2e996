//! The finished run that `--since` names.

use std::path::{Path, PathBuf};

use leanwarc_archive::ancestors;

use crate::error::Error;
use crate::state::finished::{finished_with_failures, warcs_of};
use crate::state::output::{RETRY_NAME, VERDICTS_NAME};
use crate::state::verdicts::{self};

pub(crate) struct Earlier {
    /// Its folder, and then those that it builds on.
    pub dirs: Vec<PathBuf>,
}

impl Earlier {
    /// Checks all that a run will need of it, before that has done any work.
    pub fn open(dir: &Path, output: &Path) -> Result<Self, Error> {
        let unusable = |cause: String| Error::Since(dir.into(), cause);
        if finished_with_failures(dir).is_none() {
            return Err(unusable("it holds no finished run".into()));
        }
        let earlier = Self {
            dirs: [dir.canonicalize()?]
                .into_iter()
                .chain(ancestors(dir)?)
                .collect(),
        };
        let is_second_try = output.starts_with(dir.join(RETRY_NAME));
        if !is_second_try
            && std::path::absolute(output)?.ancestors().any(|above| {
                above
                    .canonicalize()
                    .is_ok_and(|above| earlier.dirs.contains(&above))
            })
        {
            return Err(unusable("the output would lie in it".into()));
        }
        earlier
            .dirs
            .iter()
            .try_for_each(|dir| warcs_of(dir).map(drop))?;
        let lines = verdicts::read(&earlier.verdicts());
        lines
            .and_then(|mut lines| lines.try_for_each(|line| line.map(drop)))
            .map_err(|fault| unusable(fault.to_string()))?;
        Ok(earlier)
    }

    pub fn verdicts(&self) -> PathBuf {
        self.dirs[0].join(VERDICTS_NAME)
    }
}
