//! The `eval` command.

use anyhow::ensure;
use leanwarc_pipeline::{Options, Pipeline, Plan, Source, read_headline};

use crate::flags::crawl::CrawlFlags;
use crate::flags::evaluate::EvalFlags;
use crate::flags::run::RunFlags;
use crate::ui::evaluation::tables;
use crate::ui::exit::Exit;
use crate::ui::summary::summary;
use crate::ui::terminal::{Terminal, say};

/// Evaluates `source`, and prints the figures.
pub async fn measure(
    source: &Source,
    options: &Options,
    plan: &Plan,
    pipeline: &Pipeline,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let report = pipeline.evaluate(source, options, plan, &terminal).await?;
    terminal.conclude(&report);
    if let Some((evaluation, headline)) = report
        .evaluation
        .as_ref()
        .zip(read_headline(&options.output)?)
    {
        say(tables(evaluation, &headline));
    }
    say(summary(&report, options));
    Ok(Exit::done(report.has_failures()))
}

pub async fn execute(
    flags: EvalFlags,
    saved: Vec<String>,
    pipeline: &Pipeline,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let output = flags.folder.output.clone();
    let (source, has_bad_lines) = match flags.seeds {
        Some(list) => {
            let (crawl, has_bad_lines) =
                CrawlFlags::of_list(list, flags.reach, flags.network).crawl(&output, &terminal)?;
            (Source::Live(crawl.into()), has_bad_lines)
        }
        None => {
            ensure!(
                !(flags.files.is_empty() && flags.mirror.mirrors.is_empty()),
                "{} holds no run to resume. Name the files to evaluate, or give --seeds",
                output.display()
            );
            (
                Source::Archives {
                    files: flags.files,
                    pages: Vec::new(),
                },
                false,
            )
        }
    };
    let run = RunFlags::plain(output, flags.browser).with(flags.folder, flags.pruning, flags.lists);
    let options = Options {
        coverage: flags.coverage,
        command: saved,
        ..run.options(false, &terminal)?
    };
    let exit = measure(
        &source,
        &options,
        &flags.measures.plan(),
        pipeline,
        terminal,
    )
    .await?;
    Ok(if has_bad_lines {
        Exit::SomeFailed
    } else {
        exit
    })
}
