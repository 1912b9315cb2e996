//! The `verify` command.

use std::path::{Path, PathBuf};

use leanwarc_pipeline::{Pipeline, REMAINDER_NAME, Workers};
use url::Url;

use crate::ui::exit::Exit;
use crate::ui::terminal::{Terminal, say};

pub async fn verify(
    dir: &Path,
    remainder: Option<PathBuf>,
    replayer: Option<Url>,
    seed: u64,
    workers: &Workers,
    pipeline: &Pipeline,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let remainder =
        remainder.or_else(|| Some(dir.join(REMAINDER_NAME)).filter(|path| path.exists()));
    let pages = match &replayer {
        Some(server) => {
            pipeline
                .check_through(dir, server, seed, workers, &terminal)
                .await?
        }
        None => {
            pipeline
                .check(dir, remainder.as_deref(), seed, workers, &terminal)
                .await?
        }
    };
    drop(terminal);
    let broken: Vec<_> = pages
        .iter()
        .filter_map(|page| Some((page, page.fault.as_ref()?)))
        .collect();
    broken
        .iter()
        .for_each(|(page, fault)| say(format!("{} ({}): {fault}", page.url, page.timestamp)));
    let test = match (replayer, remainder) {
        (Some(server), _) => format!("reach no removed function and show their text at {server}"),
        (None, Some(_)) => "behave as their unpruned forms do".into(),
        (None, None) => "reach no removed function".into(),
    };
    say(format!(
        "{} of {} pages {test}.",
        pages.len() - broken.len(),
        pages.len()
    ));
    Ok(Exit::done(!broken.is_empty()))
}
