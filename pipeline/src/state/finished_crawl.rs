//! `crawl.json`: what a finished crawl keeps, so that its failed pages can be tried again.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use fs_err as fs;
use itertools::Itertools;
use leanwarc_crawler::Entry;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::context::config::Config;
use crate::context::source::Crawl;
use crate::error::Error;
use crate::state::commands::{migrate_command, migrate_settings};
use crate::state::output::{Output, read_versioned, write_json};
use crate::state::settings::{SEEDS, settings_of};

const NAME: &str = "crawl.json";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct FinishedCrawl {
    version: u64,
    /// Without its secrets.
    command: Vec<String>,
    /// Those that a second try has to share.
    pub settings: BTreeMap<String, String>,
    /// They set the scope.
    pub seeds: Vec<Url>,
    /// How each failed page was reached.
    pub failed: Vec<Entry>,
}

impl FinishedCrawl {
    pub fn new(crawl: &Crawl, config: &Config, failed: Vec<Entry>) -> Self {
        let mut settings = settings_of("crawl", Some(crawl), config);
        // A finished run and its remainder may be moved.
        settings.retain(|name, _| ![SEEDS, "--remainder", "--since"].contains(&name.as_str()));
        Self {
            version: VERSION,
            command: config.folder.command.clone(),
            settings,
            seeds: crawl.seeds.clone(),
            failed,
        }
    }

    /// The same with the seeds and the failed pages of another part of the crawl.
    pub fn and(mut self, more: Self) -> Self {
        self.seeds = self.seeds.into_iter().chain(more.seeds).unique().collect();
        self.failed.extend(more.failed);
        self
    }

    /// `None` unless `dir` holds a crawl that has written the file.
    pub fn read(dir: &Path) -> Result<Option<Self>, Error> {
        let outcome: io::Result<Self> =
            fs::read(dir.join(NAME)).and_then(|bytes| read_versioned(&bytes, VERSION));
        match outcome {
            Ok(mut crawl) => {
                migrate_command(&mut crawl.command);
                migrate_settings(&mut crawl.settings);
                Ok(Some(crawl))
            }
            Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(fault) => Err(Error::NotARun(dir.into(), format!("{NAME}: {fault}"))),
        }
    }

    pub fn write(&self, output: &mut Output) -> Result<(), Error> {
        Ok(write_json(&output.replace(NAME)?, self)?)
    }
}

/// The command of the finished crawl in `dir`, if there is one.
pub fn finished_command(dir: &Path) -> Result<Option<Vec<String>>, Error> {
    Ok(FinishedCrawl::read(dir)?.map(|crawl| crawl.command))
}
