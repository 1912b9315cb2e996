//! What a run is asked to do.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use leanwarc_archive::Codec;
use leanwarc_crawler::{Network, Scope, Strategy};
use leanwarc_filters::Filters;
use leanwarc_js_prune::Parser;
use url::Url;

/// A crawl of the live web.
#[derive(Clone)]
pub struct Crawl {
    /// The pages to start from.
    pub seeds: Vec<Url>,
    /// The links to follow.
    pub scope: Scope,
    /// The most links between a seed and a page.
    pub depth: Option<u32>,
    /// Sitemaps whose pages are added.
    pub sitemaps: Vec<Url>,
    /// Whether those of the seeds' sites are too.
    pub finds_sitemaps: bool,
    /// Whether robots.txt holds for the pages that are not seeds.
    pub obeys_robots: bool,
    /// No page starts after this many.
    pub max_pages: Option<usize>,
    /// No page starts after this many bytes of bodies.
    pub max_bytes: Option<u64>,
    /// No visit starts after this time.
    pub max_time: Option<Duration>,
    /// Whether pages are loaded in a browser. If not, their markup says what to fetch.
    pub uses_browser: bool,
    /// Whether scripts may send any method while a page is explored.
    pub allows_post: bool,
    /// Whether to save a picture of each page.
    pub screenshots: bool,
    /// Whether to save the text of each page.
    pub text: bool,
    /// The `User-Agent`, in place of a desktop browser's.
    pub user_agent: Option<String>,
    /// How requests go out.
    pub network: Network,
}

/// Where the pages are.
#[derive(Clone)]
pub enum Source {
    /// On the live web.
    Live(Box<Crawl>),
    /// In archives.
    Archives {
        /// WARC, ARC, WACZ or HAR files.
        files: Vec<PathBuf>,
        /// The pages to visit; all of them if this is empty.
        pages: Vec<Url>,
    },
}

impl Source {
    pub(crate) fn crawl(&self) -> Option<&Crawl> {
        if let Self::Live(crawl) = self {
            Some(crawl)
        } else {
            None
        }
    }
}

/// How much stays beyond the code that was seen to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// All that kept code names, however indirectly.
    Safe,
    /// What lies near the code that a reader's input runs.
    Default,
    /// Only handlers, and functions whose source is read.
    Max,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Safe => "safe",
            Self::Default => "default",
            Self::Max => "max",
        })
    }
}

/// The browsers of a run.
#[derive(Clone, Debug)]
pub struct Workers {
    /// The program; by default the best one on `PATH`.
    pub browser: Option<PathBuf>,
    /// How many pages are open at once.
    pub count: NonZeroUsize,
}

/// How to run.
#[derive(Clone)]
pub struct Options {
    /// The folder to write, which must be absent or empty.
    pub output: PathBuf,
    /// Whether it may also hold an unfinished run, to go on with.
    pub resume: bool,
    /// What to keep with an unfinished run, for the caller that resumes it. It must hold no secret.
    pub command: Vec<String>,
    /// A WARC file takes no further record once it has this size.
    pub rollover: u64,
    /// How the WARC files are compressed. A package needs gzip.
    pub codec: Codec,
    /// The filters, unless nothing is to be blocked.
    pub filters: Option<Arc<Filters>>,
    /// How to explore, unless pages are only loaded and scrolled.
    pub explore: Option<Strategy>,
    /// Whether what has been explored on one page is passed over on others with the same scripts.
    pub shares_exploring: bool,
    /// A file that keeps what exploring finds, and spares it for the pages that it holds.
    pub coverage: Option<PathBuf>,
    /// The folder of an earlier run to build on. What that holds is not stored again.
    pub since: Option<PathBuf>,
    /// How to prune, unless scripts stay whole.
    pub prune: Option<Level>,
    /// Whether to check filtering and pruning, and undo what breaks a page.
    pub verify: bool,
    /// Whether to pin pages, at capture and in the archive.
    pub pins: bool,
    /// Whether to write a WACZ too.
    pub wacz: bool,
    /// Where to keep what is cut and dropped, unless it is to be thrown away.
    pub remainder: Option<PathBuf>,
    /// The browsers.
    pub workers: Workers,
    /// Where scripts are parsed.
    pub parser: Parser,
}

impl Options {
    /// Whether any record may be dropped or altered.
    pub(crate) fn alters_records(&self) -> bool {
        self.filters.is_some() || self.prune.is_some() || self.pins
    }

    /// Where the run writes.
    pub(crate) fn written_paths(&self) -> Vec<&Path> {
        let others = self.remainder.iter().chain(&self.coverage);
        [&self.output]
            .into_iter()
            .chain(others)
            .map(PathBuf::as_path)
            .collect()
    }

    /// Options that change no payload, and write no remainder.
    pub fn unaltered(output: PathBuf) -> Self {
        Self {
            output,
            resume: false,
            command: Vec::new(),
            rollover: 1_000_000_000,
            codec: Codec::Gzip,
            filters: None,
            explore: None,
            shares_exploring: true,
            coverage: None,
            since: None,
            prune: None,
            verify: false,
            pins: false,
            wacz: false,
            remainder: None,
            workers: Workers {
                browser: None,
                count: NonZeroUsize::MIN,
            },
            parser: Parser::InProcess,
        }
    }
}
