//! The commands `crawl` and `reduce`.

use anyhow::{bail, ensure};
use leanwarc_pipeline::{Crawl, Options, Pipeline, Progress, Report, Source};

use crate::flags::cli::Command;
use crate::ui::exit::Exit;
use crate::ui::summary::summary;
use crate::ui::terminal::{LogFormat, Terminal, say};

/// What a `crawl` or a `reduce` is to do.
pub struct ArchiveJob {
    pub source: Source,
    pub options: Options,
    /// Whether its seed list has lines that are passed over.
    pub has_bad_lines: bool,
    pub log_format: LogFormat,
}

impl ArchiveJob {
    pub fn of(
        command: Command,
        saved: Vec<String>,
        progress: &dyn Progress,
    ) -> anyhow::Result<Self> {
        let log_format = command
            .folder_flags()
            .map(|flags| flags.log_format)
            .unwrap_or_default();
        match command {
            Command::Crawl { crawl, run } => {
                let (run, only_captures) = if crawl.no_browser || crawl.raw {
                    (run.unaltered(), true)
                } else {
                    (run, crawl.capture_only)
                };
                let (crawl, has_bad_lines) = crawl.crawl(&run.folder.output, progress)?;
                let options = Options {
                    command: saved,
                    ..run.options(only_captures, progress)?
                };
                Ok(Self {
                    source: Source::Live(crawl.into()),
                    options,
                    has_bad_lines,
                    log_format,
                })
            }
            Command::Reduce {
                files,
                mirror,
                pages,
                coverage,
                run,
                ..
            } => {
                ensure!(
                    !(files.is_empty() && mirror.mirrors.is_empty()),
                    "{} holds no run to resume. Name the files to reduce",
                    run.folder.output.display()
                );
                let options = Options {
                    coverage,
                    command: saved,
                    ..run.options(false, progress)?
                };
                Ok(Self {
                    source: Source::Archives { files, pages },
                    options,
                    has_bad_lines: false,
                    log_format,
                })
            }
            _ => bail!("only a crawl or a reduce can be run in shards"),
        }
    }
}

/// Archives `source`, and prints the figures.
pub async fn archive(
    source: &Source,
    options: &Options,
    pipeline: &Pipeline,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let report = pipeline.run(source, options, &terminal).await?;
    Ok(conclude(&report, options, terminal))
}

/// Tries the failed pages of a finished crawl again, and prints the figures of the whole.
pub async fn retry(
    crawl: &Crawl,
    options: &Options,
    pipeline: &Pipeline,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    match pipeline.retry_failed(crawl, options, &terminal).await? {
        Some(report) => Ok(conclude(&report, options, terminal)),
        None => {
            let list = options.output.join("failed.txt");
            say(format!(
                "{} lists no page; there is nothing to try again.",
                list.display()
            ));
            Ok(Exit::Done)
        }
    }
}

fn conclude(report: &Report, options: &Options, terminal: Terminal) -> Exit {
    terminal.conclude(report);
    say(summary(report, options));
    Exit::done(report.has_failures())
}
