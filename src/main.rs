//! The `leanwarc` program: it parses flags, wires the crates together, and prints.

mod cli;
mod cluster;
mod config;
mod crawling;
mod demo;
mod evaluating;
mod lists;
mod replaying;
mod seeds;
mod signals;
mod slurm;
mod terminal;
mod units;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::Parser;
use leanwarc_pipeline::{Bytes, Options, Progress, REMAINDER_NAME, Source, finished_with_failures};
use serde_json::json;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::cli::{Cli, Command, RunFlags};
use crate::crawling::CrawlFlags;
use crate::evaluating::MeasureFlags;
use crate::signals::unless_interrupted;
use crate::terminal::{LogFormat, Terminal, say, summary};

/// With glibc's, the aligned buffers of each gzip member leave holes that add up to 170 kB a page.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How the program ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    CouldNotRun = 1,
    BadUsage = 2,
    SomeFailed = 3,
    Interrupted = 130,
}

impl Exit {
    fn done(some_failed: bool) -> Self {
        if some_failed { Self::SomeFailed } else { Self::Done }
    }
}

/// What a `crawl` or a `reduce` is to do.
struct Job {
    source: Source,
    options: Options,
    /// Whether its seed list has lines that are passed over.
    has_bad_lines: bool,
    log_format: LogFormat,
}

impl Job {
    fn of(command: Command, saved: Vec<String>, progress: &dyn Progress) -> anyhow::Result<Self> {
        let log_format = command.folder_flags().map(|flags| flags.log_format).unwrap_or_default();
        match command {
            Command::Crawl { crawl, run } => {
                let (run, only_captures) =
                    if crawl.no_browser { (run.unaltered(), true) } else { (run, crawl.capture_only) };
                let (crawl, has_bad_lines) = crawl.crawl(&run.folder.output, progress)?;
                let options = Options { command: saved, ..run.options(only_captures, progress)? };
                Ok(Self { source: Source::Live(crawl.into()), options, has_bad_lines, log_format })
            }
            Command::Reduce { files, pages, coverage, run } => {
                ensure!(
                    !files.is_empty(),
                    "{} holds no run to resume. Name the files to reduce",
                    run.folder.output.display()
                );
                let options = Options { coverage, command: saved, ..run.options(false, progress)? };
                Ok(Self { source: Source::Archives { files, pages }, options, has_bad_lines: false, log_format })
            }
            _ => bail!("only a crawl or a reduce can be run in shards"),
        }
    }
}

fn main() -> ExitCode {
    let expanded = match config::expand(std::env::args_os().collect()) {
        Ok(expanded) => expanded,
        Err(error) => {
            LogFormat::Text.tell("error", &error.to_string());
            return ExitCode::from(Exit::BadUsage as u8);
        }
    };
    let command = Cli::parse_from(expanded.args).command;
    let format = command.folder_flags().map(|run| run.log_format).unwrap_or_default();
    if let Some(misuse) = command.misuse() {
        format.tell("error", misuse);
        return ExitCode::from(Exit::BadUsage as u8);
    }
    if let Some(targets) = std::env::var("LEANWARC_LOG").ok().and_then(|levels| levels.parse::<Targets>().ok()) {
        tracing_subscriber::registry()
            .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr))
            .with(targets)
            .init();
    }
    let outcome = match command {
        Command::ParseScript => leanwarc_js_prune::serve_parser().map(|()| Exit::Done).map_err(Into::into),
        command => until_interrupted(command, expanded.saved, format),
    };
    let exit = outcome.unwrap_or_else(|error| {
        format.tell("error", &error.to_string());
        Exit::CouldNotRun
    });
    ExitCode::from(exit as u8)
}

#[tokio::main]
async fn until_interrupted(command: Command, saved: Vec<String>, format: LogFormat) -> anyhow::Result<Exit> {
    let (is_server, is_resumable) = (matches!(command, Command::Replay(_)), command.folder_flags().is_some());
    let interrupted = move || {
        let message = if is_resumable { "Interrupted. Add --resume to go on from here." } else { "Interrupted." };
        format.log("interrupted", if is_server { "" } else { message }, json!({"message": message}));
        if is_server { Exit::Done } else { Exit::Interrupted }
    };
    let give_up = move || leanwarc_browser::exit_now(interrupted() as i32);
    let outcome = unless_interrupted(execute(command, saved, Terminal::new(format)), is_resumable, give_up).await?;
    outcome.unwrap_or_else(|| Ok(interrupted()))
}

async fn execute(command: Command, saved: Vec<String>, terminal: Terminal) -> anyhow::Result<Exit> {
    if let Some(run) = command.folder_flags().filter(|run| run.resume)
        && let Some(some_failed) = finished_with_failures(&run.output)
    {
        say(format!("The run in {} is finished; there is nothing to resume.", run.output.display()));
        return Ok(Exit::done(some_failed));
    }
    match command {
        Command::Crawl { .. } | Command::Reduce { .. } => {
            let job = Job::of(command, saved, &terminal)?;
            let exit = archive(&job.source, &job.options, terminal).await?;
            Ok(if job.has_bad_lines { Exit::SomeFailed } else { exit })
        }
        Command::Cluster(command) => cluster::execute(command, terminal).await,
        Command::Eval(flags) => evaluating::execute(*flags, saved, terminal).await,
        Command::Replay(flags) => replaying::execute(flags, &terminal).await.map(|()| Exit::Done),
        Command::Demo { output, eval, browser } => {
            let options =
                RunFlags::plain(output.unwrap_or_else(demo::fresh_folder), browser).options(false, &terminal)?;
            let (crawl, _) = CrawlFlags::plain(demo::serve().await?).crawl(&options.output, &terminal)?;
            let source = Source::Live(crawl.into());
            match eval {
                true => {
                    let options = Options { command: vec!["demo".into(), "--eval".into()], ..options };
                    MeasureFlags::plain().measure(&source, &options, terminal).await
                }
                false => archive(&source, &options, terminal).await,
            }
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
        Command::Convert { input, output, packing } => {
            let done = leanwarc_pipeline::convert(&input, &output, packing.codec(), packing.wacz, &terminal)?;
            drop(terminal);
            say(format!(
                "Wrote {} records to {}: {} -> {}.",
                done.records,
                output.display(),
                Bytes(done.before),
                Bytes(done.after)
            ));
            Ok(Exit::done(done.is_damaged))
        }
        Command::Filters(command) => lists::execute(command, &terminal).await.map(|()| Exit::Done),
        Command::ParseScript => Ok(Exit::Done),
    }
}

async fn archive(source: &Source, options: &Options, terminal: Terminal) -> anyhow::Result<Exit> {
    let report = leanwarc_pipeline::run(source, options, &terminal).await?;
    terminal.conclude(&report);
    say(summary(&report, options));
    Ok(Exit::done(report.has_failures()))
}
