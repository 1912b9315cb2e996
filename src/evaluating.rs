//! The flags of `eval`, and its closing lines.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use clap::{Args, Parser};
use leanwarc_eval::{Bytes, Estimate, Evaluation};
use leanwarc_filters::Filters;
use leanwarc_pipeline::{Options, Plan, Source, evaluate};

use crate::Exit;
use crate::crawling::{CrawlFlags, NetworkFlags, ReachFlags};
use crate::lists::ListFlags;
use crate::run_flags::{BrowserFlags, FolderFlags, PruneFlags, RunFlags};
use crate::terminal::{Terminal, say, summary};
use crate::units::{parse_rate, parse_time};

#[derive(Args)]
pub struct EvalFlags {
    /// WARC, ARC, WACZ or HAR files
    #[arg(value_name = "FILE", required_unless_present_any = ["seeds", "resume"])]
    #[arg(conflicts_with_all = ["seeds", "ReachFlags", "NetworkFlags"])]
    files: Vec<PathBuf>,
    /// Record the live pages of this seed list, and evaluate that recording
    #[arg(long, value_name = "FILE")]
    seeds: Option<PathBuf>,
    /// Keep what exploring finds in this file, and do not explore the pages that it holds again
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,
    #[command(flatten)]
    measures: MeasureFlags,
    #[command(flatten)]
    pub folder: FolderFlags,
    #[command(flatten)]
    pruning: PruneFlags,
    #[command(flatten)]
    lists: ListFlags,
    #[command(flatten)]
    browser: BrowserFlags,
    #[command(flatten)]
    reach: ReachFlags,
    #[command(flatten)]
    network: NetworkFlags,
}

#[derive(Parser)]
#[command(next_help_heading = "Measures")]
pub struct MeasureFlags {
    /// How often to time each arm's capture; 0 times none
    #[arg(long, value_name = "N", default_value_t = 3)]
    repeats: u32,
    /// The simulated time of each request
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "50ms")]
    latency: Duration,
    /// The simulated bandwidth that all requests share, such as 20Mbit or 5MB a second; 0 has no limit
    #[arg(long, value_name = "RATE", value_parser = parse_rate, default_value = "100Mbit")]
    bandwidth: u64,
    /// How many reader visits to compare for each page, on a desktop and a phone in turn; 0 also takes no screenshots
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(..=1000))]
    visits: u32,
    /// Choose other actions for those visits
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl MeasureFlags {
    /// What a user gets by giving none.
    pub fn plain() -> Self {
        Self::parse_from(["eval"])
    }

    /// Evaluates `source`, and prints the figures.
    pub async fn measure(self, source: &Source, options: &Options, terminal: Terminal) -> anyhow::Result<Exit> {
        let plan = Plan {
            own_filters: Arc::new(Filters::new(Vec::new(), false)),
            repeats: self.repeats,
            latency: self.latency,
            bytes_a_second: Some(self.bandwidth).filter(|rate| *rate > 0),
            visits: self.visits,
            seed: self.seed,
        };
        let report = evaluate(source, options, &plan, &terminal).await?;
        terminal.conclude(&report);
        if let Some(evaluation) = &report.evaluation {
            say(tables(evaluation));
        }
        say(summary(&report, options));
        Ok(Exit::done(report.has_failures()))
    }
}

pub async fn execute(flags: EvalFlags, saved: Vec<String>, terminal: Terminal) -> anyhow::Result<Exit> {
    let output = flags.folder.output.clone();
    let (source, has_bad_lines) = match flags.seeds {
        Some(list) => {
            let (crawl, has_bad_lines) =
                CrawlFlags::of_list(list, flags.reach, flags.network).crawl(&output, &terminal)?;
            (Source::Live(crawl.into()), has_bad_lines)
        }
        None => {
            ensure!(
                !flags.files.is_empty(),
                "{} holds no run to resume. Name the files to evaluate, or give --seeds",
                output.display()
            );
            (Source::Archives { files: flags.files, pages: Vec::new() }, false)
        }
    };
    let run = RunFlags::plain(output, flags.browser).with(flags.folder, flags.pruning, flags.lists);
    let options = Options { coverage: flags.coverage, command: saved, ..run.options(false, &terminal)? };
    let exit = flags.measures.measure(&source, &options, terminal).await?;
    Ok(if has_bad_lines { Exit::SomeFailed } else { exit })
}

fn tables(evaluation: &Evaluation) -> String {
    let summary = &evaluation.summary;
    let percent = |share: Option<Estimate>| share.map_or("-".into(), |share| format!("{:.1}%", share.value * 100.0));
    let line = |[first, a, b, c, d]: [&str; 5]| format!("{first:11}{a:>14}{b:>15}{c:>15}{d:>16}\n");
    let mut text = line(["Arm", "On disk", "Saved", "Of scripts", "Pages a minute"]);
    for row in &summary.storage {
        let speed = summary.throughput.iter().find(|timed| timed.arm == row.arm);
        let speed = speed.map_or("-".into(), |timed| format!("{:.1}", timed.pages_a_minute.median));
        text += &line([
            row.arm.name(),
            &Bytes(row.stored.bytes).to_string(),
            &percent(row.saving),
            &percent(row.js_saving),
            &speed,
        ]);
    }
    if !summary.behaviour.is_empty() {
        text += &format!("\n{}", line(["Comparison", "Intact visits", "Same layout", "Same picture", "Median SSIM"]));
    }
    for (visits, layout) in summary.behaviour.iter().zip(&summary.layout) {
        let shots = summary.screenshots.iter().find(|shots| shots.comparison == visits.comparison);
        text += &line([
            visits.comparison.name(),
            &format!("{} of {}", visits.summary.intact_visits, visits.summary.visits),
            &format!("{} of {}", layout.visits - layout.differing_visits, layout.visits),
            &shots.map_or("-".into(), |shots| format!("{} of {}", shots.pages - shots.differing_pages, shots.pages)),
            &shots.map_or("-".into(), |shots| format!("{:.4}", shots.ssim.median.value)),
        ]);
    }
    if let Some(speed) = summary.pruning_pages_a_minute {
        text += &format!("\nSpeed      {speed:.1} pages a minute with screening, exploring, pruning and verifying");
    }
    if !evaluation.unmeasured.is_empty() {
        text +=
            &format!("\nUnmeasured {}; csv/unmeasured.csv names each page and measure", evaluation.unmeasured.len());
    }
    text
}
