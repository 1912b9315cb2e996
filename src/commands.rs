//! Does what each command asks, or hands it to its module.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use leanwarc_pipeline::{Bytes, Options, Progress, REMAINDER_NAME, Source, finished_with_failures};

use crate::cli::Command;
use crate::crawling::CrawlFlags;
use crate::evaluating::MeasureFlags;
use crate::run_flags::RunFlags;
use crate::terminal::{LogFormat, Terminal, say, summary};
use crate::{Exit, cluster, demo, doctor, evaluating, filtering, manual, replaying, slurm};

/// What a `crawl` or a `reduce` is to do.
pub struct Job {
    pub source: Source,
    pub options: Options,
    /// Whether its seed list has lines that are passed over.
    pub has_bad_lines: bool,
    pub log_format: LogFormat,
}

impl Job {
    pub fn of(command: Command, saved: Vec<String>, progress: &dyn Progress) -> anyhow::Result<Self> {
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

pub async fn execute(command: Command, saved: Vec<String>, terminal: Terminal) -> anyhow::Result<Exit> {
    let is_dry = matches!(&command, Command::Crawl { crawl, .. } if crawl.dry_run);
    if let Some(run) = command.folder_flags().filter(|run| run.resume && !is_dry)
        && let Some(some_failed) = finished_with_failures(&run.output)
    {
        say(format!("The run in {} is finished; there is nothing to resume.", run.output.display()));
        return Ok(Exit::done(some_failed));
    }
    match command {
        Command::Crawl { crawl, run } if is_dry => {
            let (crawl, has_bad_lines) = crawl.crawl(&run.folder.output, &terminal)?;
            say(Vec::from_iter(crawl.seeds.iter().map(url::Url::as_str)).join("\n"));
            Ok(Exit::done(has_bad_lines))
        }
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
        Command::Filters(command) => filtering::execute(command, &terminal).await.map(|()| Exit::Done),
        Command::Doctor { dir, lists, browser } => {
            Ok(doctor::execute(&dir, &lists, browser.workers().browser.as_deref()).await)
        }
        Command::Completions { shell } => {
            manual::completions(shell);
            Ok(Exit::Done)
        }
        Command::Man { output } => manual::man(output.as_deref()).map(|()| Exit::Done),
        Command::SubmitNext(relay) => slurm::go_on(&relay),
        Command::ParseScript => Ok(Exit::Done),
    }
}

async fn archive(source: &Source, options: &Options, terminal: Terminal) -> anyhow::Result<Exit> {
    let report = leanwarc_pipeline::run(source, options, &terminal).await?;
    terminal.conclude(&report);
    say(summary(&report, options));
    Ok(Exit::done(report.has_failures()))
}
