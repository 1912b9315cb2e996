//! The flags of `login`, and the file that it writes.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::Args;
use leanwarc_crawler::{StorageState, parse_seed};
use url::Url;

use crate::flags::text::read_text;

#[derive(Args)]
pub struct LoginFlags {
    /// The page to sign in at
    #[arg(value_parser = parse_seed)]
    pub url: Url,
    /// The file to write; an earlier login there is replaced
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The Chromium or Chrome to open [default: the best one on PATH that has a window]
    #[arg(long, value_name = "PROGRAM")]
    pub browser: Option<PathBuf>,
    /// Send all requests through this HTTP proxy [default: the system's]
    #[arg(long, value_name = "URL")]
    pub proxy: Option<String>,
    /// Send this User-Agent; give the crawl the same if the site ties a login to it
    #[arg(long, value_name = "TEXT")]
    pub user_agent: Option<String>,
}

/// The error gives only a place, since the parser's own message may quote a secret.
pub fn read_storage_state(path: &Path) -> anyhow::Result<StorageState> {
    serde_json::from_str(&read_text(path)?).map_err(|fault| {
        anyhow!(
            "{} is not a saved login, going by line {} column {}. Give a file from leanwarc login, or Playwright's storageState",
            path.display(),
            fault.line(),
            fault.column()
        )
    })
}
