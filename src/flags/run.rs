//! The flags that `crawl`, `reduce` and `eval` share, and how they become a run's options.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use leanwarc_archive::Codec;
use leanwarc_crawler::Strategy;
use leanwarc_pipeline::{
    Effort, Labels, Level, Options, Pipeline, Progress, REMAINDER_NAME, Workers,
};

use crate::flags::collection::{CollectionFlags, PackageFlags};
use crate::flags::lists::ListFlags;
use crate::flags::units::{parse_size, parse_time};
use crate::ui::terminal::LogFormat;

#[derive(Args)]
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
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let count = self
            .workers
            .or(NonZeroUsize::new((cores * 2).min(16)))
            .unwrap_or(NonZeroUsize::MIN);
        Workers {
            browser: self.browser,
            count,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum PruneFlag {
    /// Keep every function that the remaining code refers to, even indirectly
    Safe,
    /// Keep the functions that ran, and those that are a few calls away from them
    #[default]
    Default,
    /// Keep only the functions that ran and the registered event handlers
    Max,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ExploreFlag {
    /// A few clicks and keys on a desktop and a phone. It is faster, and removes less
    Quick,
    /// Clicks, keys and touches on three screen sizes, until no new code runs. Pages with the same
    /// scripts share the work
    #[default]
    Full,
    /// As full, with four times as much input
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

#[derive(Args)]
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
    /// Share between runs, through this file, which library functions pages tend to need, and keep
    /// those
    #[arg(long, value_name = "FILE")]
    pub known_functions: Option<PathBuf>,
    /// Also use each page in pywb, and keep the functions that run there. PROGRAM is pywb's wayback
    #[arg(long, value_name = "PROGRAM", conflicts_with = "no_verify")]
    pywb: Option<PathBuf>,
    /// Do not check that pages still work after filtering and pruning
    #[arg(long)]
    no_verify: bool,
}

impl PruneFlags {
    fn strategy(&self) -> Strategy {
        let usual = match self.explore {
            ExploreFlag::Once => return Strategy::Once,
            ExploreFlag::Thorough => 4 * EXPLORE_TIME,
            _ => EXPLORE_TIME,
        };
        Strategy::Full(self.explore_time.unwrap_or(usual))
    }

    /// `pipeline` with those of these flags that [`Options`] has no field for.
    pub fn apply_to(&self, pipeline: Pipeline) -> Pipeline {
        let mut pipeline = pipeline.with_effort(match self.explore {
            ExploreFlag::Quick => Effort::Quick,
            ExploreFlag::Thorough => Effort::Thorough,
            _ => Effort::Normal,
        });
        if let Some(file) = &self.known_functions {
            pipeline = pipeline.with_known_functions(file.clone());
        }
        if let Some(program) = &self.pywb {
            pipeline = pipeline.with_pywb(program.clone());
        }
        pipeline
    }
}

/// What `crawl` and `reduce` share.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct RunFlags {
    #[command(flatten)]
    pub folder: FolderFlags,
    /// Start a new WARC file after this size [default: 1GB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    rollover_size: Option<u64>,
    #[command(flatten)]
    pub packing: PackingFlags,
    /// Deduplicate against the finished run in this folder, which the new archive then needs
    #[arg(long, value_name = "DIR", conflicts_with = "wacz")]
    since: Option<PathBuf>,
    /// Where to write the remainder: the file that holds all removed code and records, for leanwarc
    /// restore [default: DIR/remainder.zst]
    #[arg(long, value_name = "FILE")]
    remainder: Option<PathBuf>,
    /// Write no remainder. What is removed is then lost for good
    #[arg(long, conflicts_with = "remainder")]
    no_remainder: bool,

    #[command(flatten)]
    pub collection: CollectionFlags,

    #[command(flatten)]
    pub pruning: PruneFlags,
    /// Remove no functions from scripts
    #[arg(long, conflicts_with = "prune", help_heading = "Pruning")]
    no_prune: bool,
    /// Do not add the pins: the script that gives a page the same time, random numbers and browser
    /// details in every replay. --no-filter with --no-prune implies this
    #[arg(long, help_heading = "Pruning")]
    no_pins: bool,

    /// Block no ads or trackers
    #[arg(long, conflicts_with = "filter_all_types", help_heading = "Filters")]
    no_filter: bool,
    /// Apply the rules to every type of request, not only to scripts
    #[arg(long, help_heading = "Filters")]
    filter_all_types: bool,
    #[command(flatten)]
    lists: ListFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl RunFlags {
    /// What a user gets by giving only these.
    pub fn plain(output: PathBuf, browser: BrowserFlags) -> Self {
        Self {
            folder: FolderFlags {
                output,
                ..FolderFlags::default()
            },
            rollover_size: None,
            packing: PackingFlags::default(),
            since: None,
            remainder: None,
            no_remainder: false,
            collection: CollectionFlags::default(),
            pruning: PruneFlags {
                prune: PruneFlag::default(),
                explore: ExploreFlag::default(),
                explore_time: None,
                known_functions: None,
                pywb: None,
                no_verify: false,
            },
            no_prune: false,
            no_pins: false,
            no_filter: false,
            filter_all_types: false,
            lists: ListFlags::default(),
            browser,
        }
    }

    /// The same with these too.
    pub fn with(self, folder: FolderFlags, pruning: PruneFlags, lists: ListFlags) -> Self {
        Self { folder, ..self }.with_rules(pruning, lists)
    }

    /// The same for the flags that decide what goes.
    pub fn with_rules(self, pruning: PruneFlags, lists: ListFlags) -> Self {
        Self {
            pruning,
            lists,
            ..self
        }
    }

    pub fn labels(&self) -> Labels {
        self.collection.add_labels(self.packing.package.labels())
    }

    /// `pipeline` with those of these flags that [`Options`] has no field for.
    pub fn apply_to(&self, pipeline: Pipeline) -> Pipeline {
        let pipeline = self.collection.apply_to(self.pruning.apply_to(pipeline));
        pipeline.with_labels(self.labels())
    }

    /// With nothing filtered, cut or pinned.
    pub fn unaltered(self) -> Self {
        Self {
            no_filter: true,
            no_prune: true,
            ..self
        }
    }

    pub fn options(self, capture_only: bool, progress: &dyn Progress) -> anyhow::Result<Options> {
        let filters = (!self.no_filter)
            .then(|| self.lists.filters(self.filter_all_types, progress))
            .transpose()?;
        let level = match self.pruning.prune {
            PruneFlag::Safe => Level::Safe,
            PruneFlag::Default => Level::Default,
            PruneFlag::Max => Level::Max,
        };
        let strategy = self.pruning.strategy();
        let prune = (!self.no_prune && !capture_only).then_some(level);
        let plain = Options::unaltered(self.folder.output);
        Ok(Options {
            pins: !self.no_pins && (filters.is_some() || prune.is_some()),
            filters: filters.map(Arc::new),
            explore: (!capture_only).then_some(strategy),
            shares_exploring: !matches!(self.pruning.explore, ExploreFlag::EveryPage),

            since: self.since,
            prune,
            verify: !self.pruning.no_verify && !capture_only,
            resume: self.folder.resume,

            rollover: self.rollover_size.unwrap_or(plain.rollover),
            codec: self.packing.codec(),
            wacz: self.packing.wacz,
            remainder: (!self.no_remainder).then(|| {
                self.remainder
                    .unwrap_or_else(|| plain.output.join(REMAINDER_NAME))
            }),

            workers: self.browser.workers(),
            parser: leanwarc_js_prune::Parser::Child {
                program: own_program()?,
                args: vec![PARSE_COMMAND.into()],
            },
            ..plain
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
