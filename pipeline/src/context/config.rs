//! The settings of a run, grouped by the stage that reads them.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use leanwarc_archive::{Codec, MAX_UNPACKED, PackageLabel, Store};
use leanwarc_crawler::Effort;
use leanwarc_filters::Filters;
use leanwarc_js_prune::Parser;
use regex::Regex;

/// How to run. By default no payload is changed, and no remainder is written.
#[derive(Clone, Default)]
pub struct Config {
    /// The output folder.
    pub folder: Folder,
    /// How inputs are read.
    pub reading: Reading,
    /// The browsers.
    pub workers: Workers,
    /// The filters, unless nothing is to be blocked.
    pub filters: Option<Arc<Filters>>,
    /// How pages are explored.
    pub exploring: Exploring,
    /// How scripts are cut.
    pub pruning: Pruning,
    /// Whether to look for blocked scripts that a page needs, and keep them.
    pub checks_filters: bool,
    /// Whether to give pages input that tests filtering and pruning, and undo what breaks them.
    pub verify: bool,
    /// Whether to pin pages, at capture and in the archive.
    pub pins: bool,
    /// Patterns for the URLs of scripts and of pages that are not filtered, pruned or pinned. For a
    /// page, that goes for all that it loads.
    pub keep_whole: Vec<Regex>,
    /// How the archive is written.
    pub writing: Writing,
}

impl Config {
    /// Whether any record may be dropped or altered.
    pub(crate) fn alters_records(&self) -> bool {
        self.filters.is_some() || self.pruning.level.is_some() || self.pins
    }

    /// Whether exploring has to find which code pages need, for this run or for a later one.
    pub(crate) fn needs_coverage(&self) -> bool {
        self.pruning.level.is_some() || self.exploring.coverage.is_some()
    }

    /// Where the run writes.
    pub(crate) fn written_paths(&self) -> Vec<&Path> {
        let others = [&self.writing.remainder, &self.exploring.coverage];
        let paths = others.into_iter().flatten().chain([&self.folder.path]);
        paths.map(PathBuf::as_path).collect()
    }
}

/// The output folder of a run.
#[derive(Clone, Default)]
pub struct Folder {
    /// Its path. It must be absent or empty.
    pub path: PathBuf,
    /// Whether it may also hold an unfinished run, to go on with.
    pub resume: bool,
    /// What to keep with an unfinished run, for the caller that resumes it. It must hold no secret.
    pub command: Vec<String>,
}

/// How archives are read.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// How many bytes an input may unpack to, beyond 200 times its size, if not 1 GiB.
    pub max_unpacked: Option<u64>,
}

impl Reading {
    /// That limit, or the usual one.
    pub(crate) fn max_unpacked(self) -> u64 {
        self.max_unpacked.unwrap_or(MAX_UNPACKED)
    }

    /// Gives `store` this limit.
    pub fn limit(self, store: Store) -> Store {
        store.with_max_unpacked(self.max_unpacked())
    }
}

/// The browsers of a run.
#[derive(Clone, Default)]
pub struct Workers {
    /// The program; by default the best one on `PATH`.
    pub browser: Option<PathBuf>,
    /// How many pages are open at once; by default two for each core, and at most 16.
    pub count: Option<NonZeroUsize>,
}

/// How pages are explored.
#[derive(Clone, Default)]
pub struct Exploring {
    /// How much input they get, unless they are only loaded and scrolled.
    pub effort: Option<Effort>,
    /// The most time for one page.
    pub time: Duration,
    /// Whether no page is passed over for being small or like another.
    pub every_page: bool,
    /// A file that keeps what exploring finds, and spares it for the pages that it holds.
    pub coverage: Option<PathBuf>,
}

impl Exploring {
    /// The value of `--explore`, as far as the effort tells it.
    pub(crate) fn effort_name(&self) -> Option<&'static str> {
        self.effort.map(|effort| match effort {
            Effort::Once => "once",
            Effort::Normal => "full",
            Effort::Thorough => "thorough",
        })
    }
}

/// How much stays beyond the code that was seen to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// What lies near the code that ran. A page that was not explored to the end stays whole.
    Default,
    /// Only handlers, and functions whose source is read, however far exploring has come.
    Max,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Default => "default",
            Self::Max => "max",
        })
    }
}

/// How scripts are cut.
#[derive(Clone, Default)]
pub struct Pruning {
    /// How much goes, unless scripts stay whole.
    pub level: Option<Level>,
    /// Whether pruned scripts are stored under marked URLs, which only the pages of their own run
    /// ask for. The archive can then share a collection with other captures.
    pub marks_urls: bool,
    /// pywb's `wayback` program. A run that verifies then also uses each page in that, and keeps
    /// the functions that run there.
    pub pywb: Option<PathBuf>,
    /// Where scripts are parsed.
    pub parser: Parser,
}

/// How an archive is written.
#[derive(Clone, Default)]
pub struct Writing {
    /// How the WARC files are compressed. A package needs gzip.
    pub codec: Codec,
    /// The size at which a WARC file takes no further record, if not 1 GB.
    pub rollover: Option<u64>,
    /// What the name of each WARC file starts with, if not `leanwarc`.
    pub prefix: Option<String>,
    /// Further fields for each `warcinfo` record, as names and values.
    pub info: Vec<(String, String)>,
    /// Whether each input file gets one WARC, and can be made again from the remainder.
    pub per_file: bool,
    /// The title and the description of the WACZ, if there is to be one.
    pub package: Option<PackageLabel>,
    /// Where to keep what is cut and dropped, unless it is to be thrown away.
    pub remainder: Option<PathBuf>,
    /// The folder of an earlier run to build on. What that holds is not stored again.
    pub since: Option<PathBuf>,
    /// The CDX or CDXJ indexes of a collection. A body that it holds becomes a revisit.
    pub dedupe_indexes: Vec<PathBuf>,
}

impl Writing {
    pub(crate) fn prefix(&self) -> &str {
        self.prefix.as_deref().unwrap_or("leanwarc")
    }
}
