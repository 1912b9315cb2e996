//! The flags that `crawl`, `reduce` and `eval` share, and how they become a run's configuration.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use leanwarc_archive::{Codec, PackageLabel};
use leanwarc_crawler::Effort;
use leanwarc_pipeline::{
    Config, Exploring, Folder, Level, Progress, Pruning, REMAINDER_NAME, Reading, Workers, Writing,
};

use crate::flags::collection::{CollectionFlags, PackageFlags};
use crate::flags::lists::ListFlags;
use crate::flags::units::{parse_size, parse_time};
use crate::ui::terminal::LogFormat;

#[derive(Args, Default)]
#[command(next_help_heading = "Browser")]
pub struct BrowserFlags {
    /// The Chromium or Chrome to use [default: the best one on PATH]
    #[arg(long, value_name = "PROGRAM", env = "LEANWARC_BROWSER")]
    browser: Option<PathBuf>,
    /// How many pages to have open at once [default: two for each core, at most 16]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroUsize>,
}

impl BrowserFlags {
    pub fn workers(self) -> Workers {
        Workers {
            browser: self.browser,
            count: self.workers,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum PruneFlag {
    /// Prune only pages that were explored to the end, and keep the functions near those that ran
    #[default]
    Default,
    /// Prune every page, and keep only the functions that ran and the registered event handlers
    Max,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ExploreFlag {
    /// Clicks, keys and touches, until each distinct control has been tried. Pages with the same
    /// scripts share the work
    #[default]
    Full,
    /// As full, with room for four times as much input
    Thorough,
    /// As full, but no page is skipped for being small or like another
    EveryPage,
    /// Send each event handler one synthetic event. It is fast, and breaks many pages
    Once,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum CompressFlag {
    /// .warc.gz, which every tool reads
    #[default]
    Gzip,
    /// .warc.zst with a trained dictionary: smaller, but other replay tools need it converted
    Zstd,
}

#[derive(Args, Default)]
pub struct PackingFlags {
    /// How to compress the WARC files
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    compress: CompressFlag,
    /// Also write DIR/archive.wacz
    #[arg(long)]
    pub wacz: bool,
    #[command(flatten)]
    pub package: PackageFlags,
}

impl PackingFlags {
    pub fn codec(&self) -> Codec {
        if self.compress == CompressFlag::Zstd {
            Codec::Zstd
        } else {
            Codec::Gzip
        }
    }

    pub fn writing(self) -> Writing {
        let codec = self.codec();
        let PackageFlags { title, description } = self.package;
        Writing {
            codec,
            package: self.wacz.then_some(PackageLabel { title, description }),
            ..Writing::default()
        }
    }
}

/// The hidden command by which a run has its scripts parsed.
pub const PARSE_COMMAND: &str = "parse-script";
const EXPLORE_TIME: Duration = Duration::from_secs(300);

/// What all commands that can be resumed share.
#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct FolderFlags {
    /// The folder to write, which must be absent or empty
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Continue the unfinished run in DIR, if there is one. With no URLs or files given, its
    /// original flags are used
    #[arg(long)]
    pub resume: bool,
    /// Take further flags from a TOML file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How to write progress and warnings to standard error
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    pub log_format: LogFormat,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Pruning")]
pub struct PruneFlags {
    /// How much unused code to remove
    #[arg(long, value_name = "LEVEL", value_enum, default_value_t)]
    prune: PruneFlag,
    /// How thoroughly to use each page, to find out which functions it needs
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    explore: ExploreFlag,
    /// The most time to spend on exploring one page [default: 5m, or 20m if thorough]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    explore_time: Option<Duration>,
    /// Also use each page in pywb, and keep the functions that run there. PROGRAM is pywb's wayback
    #[arg(long, value_name = "PROGRAM", conflicts_with = "no_verify")]
    pywb: Option<PathBuf>,
    /// Do not check that pages still work after filtering and pruning
    #[arg(long)]
    no_verify: bool,
}

impl PruneFlags {
    fn exploring(&self, only_captures: bool) -> Exploring {
        let (effort, time) = match self.explore {
            ExploreFlag::Once => (Effort::Once, EXPLORE_TIME),
            ExploreFlag::Full | ExploreFlag::EveryPage => (Effort::Normal, EXPLORE_TIME),
            ExploreFlag::Thorough => (Effort::Thorough, 4 * EXPLORE_TIME),
        };
        Exploring {
            effort: (!only_captures).then_some(effort),
            time: self.explore_time.unwrap_or(time),
            every_page: matches!(self.explore, ExploreFlag::EveryPage),
            coverage: None,
        }
    }
}

/// What `crawl` and `reduce` share.
#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct RunFlags {
    #[command(flatten)]
    pub folder: FolderFlags,
    /// Start a new WARC file after this size [default: 1GB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub rollover_size: Option<u64>,
    #[command(flatten)]
    pub packing: PackingFlags,
    /// Also add the finished run to this store, or make that
    #[arg(long, value_name = "STORE", help_heading = "Output")]
    pub pack: Option<PathBuf>,
    /// Deduplicate against the finished run in this folder, which the new archive then needs
    #[arg(long, value_name = "DIR", conflicts_with = "wacz")]
    pub since: Option<PathBuf>,
    /// Where to write the remainder: the file that holds all removed code and records, for leanwarc
    /// restore [default: DIR/remainder.zst]
    #[arg(long, value_name = "FILE")]
    pub remainder: Option<PathBuf>,
    /// Write no remainder. What is removed is then lost for good
    #[arg(long, conflicts_with = "remainder")]
    pub no_remainder: bool,
    #[command(flatten)]
    pub collection: CollectionFlags,
    #[command(flatten)]
    pub pruning: PruneFlags,
    /// Remove no functions from scripts
    #[arg(long, conflicts_with = "prune", help_heading = "Pruning")]
    pub no_prune: bool,
    /// Do not add the pins: the script that gives a page the same time, random numbers and browser
    /// details in every replay. --no-filter with --no-prune implies this
    #[arg(long, help_heading = "Pruning")]
    pub no_pins: bool,
    /// Block no ads or trackers
    #[arg(long, conflicts_with = "filter_all_types", help_heading = "Filters")]
    pub no_filter: bool,
    /// Apply the rules to every type of request, not only to scripts
    #[arg(long, help_heading = "Filters")]
    pub filter_all_types: bool,
    #[command(flatten)]
    pub lists: ListFlags,
    #[command(flatten)]
    pub browser: BrowserFlags,
}

impl RunFlags {
    /// With nothing filtered, cut or pinned.
    pub fn unaltered(self) -> Self {
        Self {
            no_filter: true,
            no_prune: true,
            ..self
        }
    }

    pub fn config(
        self,
        reading: Reading,
        only_captures: bool,
        progress: &dyn Progress,
    ) -> anyhow::Result<Config> {
        let filters = (!self.no_filter)
            .then(|| self.lists.filters(self.filter_all_types, progress))
            .transpose()?;
        let level = match self.pruning.prune {
            PruneFlag::Default => Level::Default,
            PruneFlag::Max => Level::Max,
        };
        let level = (!self.no_prune && !only_captures).then_some(level);
        let remainder = self
            .remainder
            .unwrap_or_else(|| self.folder.output.join(REMAINDER_NAME));
        Ok(Config {
            folder: Folder {
                path: self.folder.output,
                resume: self.folder.resume,
                command: Vec::new(),
            },
            reading,
            workers: self.browser.workers(),
            pins: !self.no_pins && (filters.is_some() || level.is_some()),
            filters: filters.map(Arc::new),
            exploring: self.pruning.exploring(only_captures),
            checks_filters: !self.pruning.no_verify,
            verify: !self.pruning.no_verify && !only_captures,
            pruning: Pruning {
                level,
                marks_urls: !self.collection.sharing.own_collection,
                pywb: self.pruning.pywb,
                parser: leanwarc_js_prune::Parser::Child {
                    program: own_program()?,
                    args: vec![PARSE_COMMAND.into()],
                },
            },
            keep_whole: self.collection.keep_whole,
            writing: Writing {
                rollover: self.rollover_size,
                prefix: self.collection.warc_prefix,
                info: self.collection.warc_info,
                remainder: (!self.no_remainder).then_some(remainder),
                since: self.since,
                dedupe_indexes: self.collection.dedupe_index,
                ..self.packing.writing()
            },
        })
    }
}

/// Where Linux offers it, a name that still works if the binary is replaced during a long run.
fn own_program() -> std::io::Result<PathBuf> {
    let link = PathBuf::from(format!("/proc/{}/exe", std::process::id()));
    if link.exists() {
        Ok(link)
    } else {
        std::env::current_exe()
    }
}
