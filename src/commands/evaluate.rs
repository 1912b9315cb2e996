//! The `eval` command.

use anyhow::ensure;
use leanwarc_eval::Report;
use leanwarc_pipeline::{Config, Reading, Source, evaluate};

use crate::flags::crawl::CrawlFlags;
use crate::flags::earlier_evaluation::EarlierEvaluation;
use crate::flags::evaluate::{EvalFlags, MeasureFlags};
use crate::flags::run::RunFlags;
use crate::ui::evaluation::tables;
use crate::ui::exit::Exit;
use crate::ui::summary::summary;
use crate::ui::terminal::{Terminal, say};

fn changes_since(earlier: &EarlierEvaluation, report: &Report) -> Option<String> {
    let (then, now) = (
        &earlier.evaluation.method,
        &report.evaluation.as_ref()?.method,
    );
    let same = |is_same| if is_same { "the same" } else { "another" };
    let program = same((&earlier.software, &then.commit) == (&report.software, &now.commit));
    let lines = report.headline.as_ref()?.differences(&earlier.headline);
    Some(format!(
        "Again      with {} recording and {program} program; figures that differ: {}\n{}",
        same(then.recording == now.recording),
        lines.len(),
        lines.join("\n")
    ))
}

/// Evaluates `source`, and prints the figures and how they differ from `earlier` ones.
pub async fn measure(
    source: &Source,
    mut config: Config,
    flags: &MeasureFlags,
    earlier: Option<EarlierEvaluation>,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    // The arms differ by the cuts alone.
    config.pruning.marks_urls = false;
    let report = evaluate(source, &config, &flags.plan(), &terminal).await?;
    terminal.conclude(&report);
    if let Some((evaluation, headline)) = report.evaluation.as_ref().zip(report.headline.as_ref()) {
        say(tables(evaluation, headline));
    }
    say(summary(&report, &config));
    if let Some(text) = earlier.and_then(|earlier| changes_since(&earlier, &report)) {
        say(text);
    }
    Ok(Exit::done(report.has_failures()))
}

pub async fn execute(
    flags: EvalFlags,
    saved: Vec<String>,
    reading: Reading,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let output = flags.folder.output.clone();
    let earlier = flags
        .again
        .as_deref()
        .map(EarlierEvaluation::read)
        .transpose()?;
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
            (Source::Archives(flags.mirror.beside(flags.files)), false)
        }
    };
    let run = RunFlags {
        folder: flags.folder,
        pruning: flags.pruning,
        lists: flags.lists,
        browser: flags.browser,
        ..RunFlags::default()
    };
    let mut config = run.config(reading, false, &terminal)?;
    config.exploring.coverage = flags.coverage;
    config.folder.command = saved;
    let exit = measure(&source, config, &flags.measures, earlier, terminal).await?;
    Ok(if has_bad_lines {
        Exit::SomeFailed
    } else {
        exit
    })
}
