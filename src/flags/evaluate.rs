//! The flags of `eval`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, Parser};
use leanwarc_filters::Filters;
use leanwarc_pipeline::Plan;

use crate::flags::crawl::ReachFlags;
use crate::flags::lists::ListFlags;
use crate::flags::mirror::MirrorFlags;
use crate::flags::network::NetworkFlags;
use crate::flags::run::{BrowserFlags, FolderFlags, PruneFlags};
use crate::flags::units::{parse_rate, parse_time};

#[derive(Args)]
pub struct EvalFlags {
    /// WARC, ARC, WACZ or HAR files
    #[arg(value_name = "FILE", required_unless_present_any = ["seeds", "resume", "mirrors", "again"])]
    #[arg(conflicts_with_all = ["seeds", "ReachFlags", "NetworkFlags"])]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub mirror: MirrorFlags,
    /// Record the live pages of this seed list, and evaluate that recording
    #[arg(long, value_name = "FILE", conflicts_with = "mirrors")]
    pub seeds: Option<PathBuf>,
    /// Repeat the evaluation of this report.json with its inputs and flags, and show what differs
    #[arg(long, value_name = "REPORT")]
    pub again: Option<PathBuf>,
    /// Cache the code coverage of each page in this file, so that later runs need not explore it
    /// again
    #[arg(long, value_name = "FILE")]
    pub coverage: Option<PathBuf>,
    #[command(flatten)]
    pub measures: MeasureFlags,
    #[command(flatten)]
    pub folder: FolderFlags,
    #[command(flatten)]
    pub pruning: PruneFlags,
    #[command(flatten)]
    pub lists: ListFlags,
    #[command(flatten)]
    pub browser: BrowserFlags,
    #[command(flatten)]
    pub reach: ReachFlags,
    #[command(flatten)]
    pub network: NetworkFlags,
}

#[derive(Parser)]
#[command(next_help_heading = "Measures")]
pub struct MeasureFlags {
    /// Also measure the other levels of pruning, and firing each handler once, as Jawa does
    #[arg(long)]
    levels: bool,
    /// How many times to time each arm, which is one way of archiving the pages; 0
    /// skips this
    #[arg(long, value_name = "N", default_value_t = 3)]
    repeats: u32,
    /// The simulated time of each request
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "50ms")]
    latency: Duration,
    /// The simulated bandwidth that all requests share, such as 20Mbit or 5MB a second; 0 has no
    /// limit
    #[arg(long, value_name = "RATE", value_parser = parse_rate, default_value = "100Mbit")]
    bandwidth: u64,
    /// How many simulated reader visits to compare for each page, on a desktop and a phone in turn;
    /// 0 skips them and the screenshots
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(..=1000))]
    visits: u32,
    /// The random seed of those visits
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl MeasureFlags {
    /// What a user gets by giving none.
    pub fn plain() -> Self {
        Self::parse_from(["eval"])
    }

    pub fn plan(&self) -> Plan {
        Plan {
            own_filters: Arc::new(Filters::new(Vec::new(), false)),
            repeats: self.repeats,
            latency: self.latency,
            bytes_a_second: Some(self.bandwidth).filter(|rate| *rate > 0),
            visits: self.visits,
            seed: self.seed,
            compares_levels: self.levels,
            commit: option_env!("LEANWARC_COMMIT"),
        }
    }
}
