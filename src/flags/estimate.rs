//! The flags of `estimate`.

use std::path::PathBuf;

use clap::Args;

use crate::flags::collection::SharingFlags;
use crate::flags::lists::ListFlags;
use crate::flags::mirror::MirrorFlags;
use crate::flags::run::{BrowserFlags, PruneFlags};

#[derive(Args)]
pub struct EstimateFlags {
    /// WARC, ARC, WACZ or HAR files, or folders of them
    #[arg(value_name = "FILE", required_unless_present = "mirrors")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub mirror: MirrorFlags,
    /// Also reduce so many random pages, and project the savings and the costs to all of them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    pub sample: Option<u32>,
    /// The random seed of the sample
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    pub seed: u64,
    /// Cache the code coverage of each page in this file, for a later estimate or reduce
    #[arg(long, value_name = "FILE", requires = "sample")]
    pub coverage: Option<PathBuf>,
    /// Where to keep temporary files [default: the system's folder for those]
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub pruning: PruneFlags,
    #[command(flatten)]
    pub sharing: SharingFlags,
    #[command(flatten)]
    pub lists: ListFlags,
    #[command(flatten)]
    pub browser: BrowserFlags,
}
