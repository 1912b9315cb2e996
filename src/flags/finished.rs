//! The flags of the commands that work on a finished archive.

use std::path::PathBuf;

use clap::Args;
use leanwarc_crawler::parse_seed;
use url::Url;

use crate::flags::mirror::MirrorFlags;
use crate::flags::run::{BrowserFlags, PackingFlags};

#[derive(Args)]
pub struct VerifyFlags {
    /// The output folder of a run
    pub dir: PathBuf,
    /// Compare with the unpruned pages that this file gives [default: the one in DIR, if it is
    /// there]
    #[arg(long, value_name = "FILE")]
    pub remainder: Option<PathBuf>,
    /// Check the pages as this Wayback-style server shows them, as in
    /// http://localhost:8080/collection/
    #[arg(long, value_name = "URL", value_parser = parse_seed, conflicts_with = "remainder")]
    pub replayer: Option<Url>,
    /// The random seed of the actions
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub browser: BrowserFlags,
}

#[derive(Args)]
pub struct AuditFlags {
    /// The output folder of a run, or a store. The runs that a run builds on are checked too
    pub dir: PathBuf,
    /// A remainder that you have moved out of its run (repeatable)
    #[arg(long, value_name = "FILE")]
    pub remainder: Vec<PathBuf>,
    /// Do not count a remainder that is not at hand as missing
    #[arg(long)]
    pub no_remainder: bool,
    /// For a store, also mend each file that its parity or its second copies can
    #[arg(long, conflicts_with_all = ["remainder", "no_remainder"])]
    pub repair: bool,
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct RestoreFlags {
    /// The output folder of a run, or a store
    pub dir: PathBuf,
    /// The remainder of that run [default: the one in DIR]
    #[arg(long, value_name = "FILE")]
    pub remainder: Option<PathBuf>,
    /// Restore only this resource: its records, and each of its bodies as a file
    #[arg(long, value_name = "URL", value_parser = parse_seed)]
    pub url: Option<Url>,
    /// From a store, restore only the file or the run of this name (repeatable)
    #[arg(long, value_name = "NAME", conflicts_with = "url")]
    pub file: Vec<PathBuf>,
    /// Only list the files of a store, each with its checksum and its size
    #[arg(long, conflicts_with_all = ["url", "file", "output"])]
    pub list: bool,
    /// For a run with --dedupe-index, where the WARC files of that collection are (repeatable)
    #[arg(long, value_name = "DIR|FILE")]
    pub collection: Vec<PathBuf>,
    /// The folder to write, which must be absent or empty
    #[arg(short, long, value_name = "DIR", required_unless_present = "list")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct ConvertFlags {
    /// The output folder of a run; a WARC, ARC, WACZ or HAR file; or a folder of those
    #[arg(value_name = "DIR|FILE", required_unless_present = "mirrors")]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub mirror: MirrorFlags,
    /// The folder to write, which must be absent or empty
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub packing: PackingFlags,
}
