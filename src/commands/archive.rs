//! The commands `crawl` and `reduce`.

use std::path::{PathBuf, absolute};

use anyhow::{bail, ensure};
use leanwarc_eval::Report;
use leanwarc_pipeline::{
    Archives, Config, Crawl, Progress, Reading, Source, check_store, retry_failed, run,
};

use crate::flags::cli::Command;
use crate::ui::exit::Exit;
use crate::ui::summary::summary;
use crate::ui::terminal::{LogFormat, Terminal, say};

/// What a `crawl` or a `reduce` is to do.
pub struct ArchiveJob {
    pub source: Source,
    pub config: Config,
    /// Whether its seed list has lines that are passed over.
    pub has_bad_lines: bool,
    pub log_format: LogFormat,
    /// The store that it is added to.
    pub store: Option<PathBuf>,
}

impl ArchiveJob {
    pub fn of(
        command: Command,
        saved: Vec<String>,
        reading: Reading,
        progress: &dyn Progress,
    ) -> anyhow::Result<Self> {
        let log_format = command
            .folder_flags()
            .map(|flags| flags.log_format)
            .unwrap_or_default();
        let store = command.store();
        store.iter().try_for_each(|store| check_store(store))?;
        let (source, mut config, has_bad_lines) = match command {
            Command::Crawl { crawl, run } => {
                let (run, only_captures) = if crawl.no_browser || crawl.raw {
                    (run.unaltered(), true)
                } else {
                    (run, crawl.capture_only)
                };
                let (crawl, has_bad_lines) = crawl.crawl(&run.folder.output, progress)?;
                let config = run.config(reading, only_captures, progress)?;
                (Source::Live(crawl.into()), config, has_bad_lines)
            }
            Command::Reduce {
                files,
                mirror,
                pages,
                coverage,
                per_file,
                run,
            } => {
                ensure!(
                    !(files.is_empty() && mirror.mirrors.is_empty()),
                    "{} holds no run to resume. Name the files to reduce",
                    run.folder.output.display()
                );
                let mut config = run.config(reading, false, progress)?;
                config.exploring.coverage = coverage;
                config.writing.per_file = per_file;
                (
                    Source::Archives(Archives {
                        pages,
                        ..mirror.beside(files)
                    }),
                    config,
                    false,
                )
            }
            _ => bail!("only a crawl, a reduce or a pack can be run in shards"),
        };
        let inside = |store: &PathBuf| {
            Ok::<_, std::io::Error>(absolute(store)?.starts_with(absolute(&config.folder.path)?))
        };
        ensure!(
            store.as_ref().map(inside).transpose()? != Some(true),
            "the store cannot lie in the output folder. Give --pack a folder beside it"
        );
        config.folder.command = saved;
        for (secrets, word) in source
            .secrets()
            .into_iter()
            .cycle()
            .zip(&mut config.folder.command)
        {
            secrets.mask_str(word, None);
        }
        Ok(Self {
            source,
            config,
            has_bad_lines,
            log_format,
            store,
        })
    }
}

/// Archives `source`, and prints the figures.
pub async fn archive(source: &Source, config: &Config, terminal: Terminal) -> anyhow::Result<Exit> {
    let report = run(source, config, &terminal).await?;
    Ok(conclude(&report, config, terminal))
}

/// Tries the failed pages of a finished crawl again, and prints the figures of the whole.
pub async fn retry(crawl: &Crawl, config: &Config, terminal: Terminal) -> anyhow::Result<Exit> {
    match retry_failed(crawl, config, &terminal).await? {
        Some(report) => Ok(conclude(&report, config, terminal)),
        None => {
            let list = config.folder.path.join("failed.txt");
            say(format!(
                "{} lists no page; there is nothing to try again.",
                list.display()
            ));
            Ok(Exit::Done)
        }
    }
}

fn conclude(report: &Report, config: &Config, terminal: Terminal) -> Exit {
    terminal.conclude(report);
    say(summary(report, config));
    Exit::done(report.has_failures())
}
