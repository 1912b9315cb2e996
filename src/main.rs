//! The `leanwarc` program: it parses flags, wires the crates together, and prints.

mod cli;
mod demo;
mod lists;
mod replaying;
mod seeds;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use leanwarc_pipeline::{Options, Progress, REMAINDER_NAME, Source};
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::cli::{Cli, Command, RunFlags};
use crate::terminal::{Terminal, say, summary};

/// How the program ends. Bad usage, 2, is clap's to report.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    CouldNotRun = 1,
    SomeFailed = 3,
    Interrupted = 130,
}

impl Exit {
    fn done(some_failed: bool) -> Self {
        if some_failed { Self::SomeFailed } else { Self::Done }
    }
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    if let Some(targets) = std::env::var("LEANWARC_LOG").ok().and_then(|levels| levels.parse::<Targets>().ok()) {
        tracing_subscriber::registry()
            .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr))
            .with(targets)
            .init();
    }
    let outcome = match command {
        Command::ParseScript => leanwarc_js_prune::serve_parser().map(|()| Exit::Done).map_err(Into::into),
        command => until_interrupted(command),
    };
    let exit = outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        Exit::CouldNotRun
    });
    ExitCode::from(exit as u8)
}

/// Dropping the command ends its browsers and removes its unfinished output.
#[tokio::main]
async fn until_interrupted(command: Command) -> anyhow::Result<Exit> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let is_server = matches!(command, Command::Replay(_));
    tokio::select! {
        biased;
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        outcome = execute(command) => return outcome,
    }
    if is_server {
        return Ok(Exit::Done);
    }
    eprintln!("Interrupted. Nothing was written.");
    Ok(Exit::Interrupted)
}

async fn execute(command: Command) -> anyhow::Result<Exit> {
    let terminal = Terminal::new();
    match command {
        Command::Crawl { mut urls, seeds, capture_only, allow_post, run } => {
            let bad_lines = seeds.map(|path| seeds::read_list(&path, &mut urls)).transpose()?.unwrap_or_default();
            bad_lines.iter().for_each(|line| terminal.warn(line));
            let source = Source::Live { seeds: seeds::distinct(urls)?, allow_post };
            let exit = archive(&source, &run.options(capture_only, &terminal)?, terminal).await?;
            Ok(if bad_lines.is_empty() { exit } else { Exit::SomeFailed })
        }
        Command::Reduce { files, pages, coverage, run } => {
            let options = Options { coverage, ..run.options(false, &terminal)? };
            archive(&Source::Archives { files, pages }, &options, terminal).await
        }
        Command::Replay(flags) => replaying::execute(flags, &terminal).await.map(|()| Exit::Done),
        Command::Demo { output, browser } => {
            let options =
                RunFlags::plain(output.unwrap_or_else(demo::fresh_folder), browser).options(false, &terminal)?;
            archive(&Source::Live { seeds: demo::serve().await?, allow_post: false }, &options, terminal).await
        }
        Command::Verify { dir, remainder, replayer, seed, browser } => {
            let remainder = remainder.or_else(|| Some(dir.join(REMAINDER_NAME)).filter(|path| path.exists()));
            let workers = browser.workers();
            let pages = match &replayer {
                Some(server) => leanwarc_pipeline::check_through(&dir, server, seed, &workers, &terminal).await?,
                None => leanwarc_pipeline::check(&dir, remainder.as_deref(), seed, &workers, &terminal).await?,
            };
            drop(terminal);
            let broken: Vec<_> = pages.iter().filter_map(|page| Some((page, page.fault.as_ref()?))).collect();
            broken.iter().for_each(|(page, fault)| say(format!("{} ({}): {fault}", page.url, page.timestamp)));
            let test = match (replayer, remainder) {
                (Some(server), _) => format!("reach no removed function and show their text at {server}"),
                (None, Some(_)) => "behave as their unpruned forms do".into(),
                (None, None) => "reach no removed function".into(),
            };
            say(format!("{} of {} pages {test}.", pages.len() - broken.len(), pages.len()));
            Ok(Exit::done(!broken.is_empty()))
        }
        Command::Restore { dir, remainder, output } => {
            let remainder: PathBuf = remainder.unwrap_or_else(|| dir.join(REMAINDER_NAME));
            let (path, count) = leanwarc_pipeline::restore(&dir, &remainder, &output)?;
            say(format!("Restored {count} records to {}; all digests match.", path.display()));
            Ok(Exit::Done)
        }
        Command::Filters(command) => lists::execute(command, &terminal).await.map(|()| Exit::Done),
        Command::ParseScript => Ok(Exit::Done),
    }
}

async fn archive(source: &Source, options: &Options, terminal: Terminal) -> anyhow::Result<Exit> {
    let report = leanwarc_pipeline::run(source, options, &terminal).await?;
    drop(terminal);
    say(summary(&report, options));
    Ok(Exit::done(report.has_failures()))
}
