//! The commands.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use clap_complete::Shell;
use leanwarc_archive::Codec;
use leanwarc_crawler::parse_seed;
use url::Url;

use crate::flags::cluster::{ClusterCommand, Relay};
use crate::flags::crawl::CrawlFlags;
use crate::flags::estimate::EstimateFlags;
use crate::flags::evaluate::EvalFlags;
use crate::flags::finished::{AuditFlags, ConvertFlags, RestoreFlags, VerifyFlags};
use crate::flags::lists::ListFlags;
use crate::flags::login::LoginFlags;
use crate::flags::mirror::MirrorFlags;
use crate::flags::pack::PackFlags;
use crate::flags::replay::ReplayFlags;
use crate::flags::run::{BrowserFlags, FolderFlags, PARSE_COMMAND, RunFlags};

const AFTER_HELP: &str = "Examples:
  leanwarc demo
  leanwarc crawl https://example.org/ -o out
  leanwarc reduce old.warc.gz -o out
  leanwarc replay out --open

Exit codes: 0 done, 1 could not run, 2 bad usage, 3 done but some pages or inputs failed, 130 interrupted (--resume goes on).";

/// Archives web pages without the JavaScript that they never use.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Archive live pages
    #[command(
        after_help = "Examples:\n  leanwarc crawl https://example.org/ -o out\n  leanwarc crawl example.org --scope host --max-time 8h -o out --resume\n  leanwarc crawl --seeds top-1m.csv --dry-run",
mut_arg("output", |arg| arg.required(false).required_unless_present("dry_run").default_value_if("dry_run", "true", ".")) )]
    Crawl {
        #[command(flatten)]
        crawl: Box<CrawlFlags>,
        #[command(flatten)]
        run: RunFlags,
    },
    /// Sign in to a site in a browser, and save the login for crawl --storage-state
    #[command(after_help = "Example: leanwarc login https://example.org/login -o state.json")]
    Login(LoginFlags),
    /// Make existing archives smaller, offline
    #[command(after_help = "Example: leanwarc reduce old.warc.gz session.har -o out")]
    Reduce {
        /// WARC, ARC, WACZ or HAR files, or folders of them
        #[arg(value_name = "FILE", required_unless_present_any = ["resume", "mirrors"])]
        files: Vec<PathBuf>,
        #[command(flatten)]
        mirror: MirrorFlags,
        /// Visit only this page. The other pages' scripts are not pruned (repeatable)
        #[arg(long = "page", value_name = "URL", value_parser = parse_seed)]
        pages: Vec<Url>,
        /// Cache the code coverage of each page in this file, so that later runs need not explore
        /// it again
        #[arg(long, value_name = "FILE")]
        coverage: Option<PathBuf>,
        /// Write one WARC for each input file, under the same name. leanwarc restore can then
        /// rebuild those files
        #[arg(long, conflicts_with_all = ["mirrors", "rollover_size", "warc_prefix"])]
        per_file: bool,
        #[command(flatten)]
        run: RunFlags,
    },
    /// Keep archives in a store, which gives the same files back and is far smaller for repeat crawls
    #[command(after_help = "Example: leanwarc pack january/ old.warc.gz -o store")]
    Pack(PackFlags),
    /// Say what archives hold, and what reducing them would save and cost
    #[command(
        after_help = "Examples:\n  leanwarc estimate warcs/\n  leanwarc estimate warcs/ --sample 30"
    )]
    Estimate(Box<EstimateFlags>),
    /// Measure what filtering and pruning save, cost and break on a corpus
    #[command(
        after_help = "Examples:\n  leanwarc eval corpus/*.warc.gz -o out\n  leanwarc eval --seeds pages.txt --latency 100ms --repeats 5 -o out --resume"
    )]
    Eval(Box<EvalFlags>),
    /// Serve an archive on this machine, with a list of its pages
    #[command(after_help = "Example: leanwarc replay out --open")]
    Replay(ReplayFlags),
    /// Test each page of a finished archive with random input, and report what pruning broke
    #[command(
        after_help = "Examples:\n  leanwarc verify out\n  leanwarc verify out --replayer http://localhost:8080/collection/"
    )]
    Verify(VerifyFlags),
    /// Check that no file of a finished run or a store is missing or damaged, and whether its originals can be rebuilt
    #[command(
        after_help = "Examples:\n  leanwarc audit out\n  leanwarc audit out --remainder /cold/out.zst --json"
    )]
    Audit(AuditFlags),
    /// Show what pruning kept and cut of a script, and why
    #[command(
        after_help = "Examples:\n  leanwarc explain out https://example.org/app.js\n  leanwarc explain out https://example.org/app.js --function openMenu"
    )]
    Explain {
        /// The output folder of a run
        dir: PathBuf,
        /// The script, or a page for the scripts that are written in it
        #[arg(value_parser = parse_seed)]
        url: Url,
        /// Show the chain of names that keeps this function, given by its name or its first byte
        #[arg(long, value_name = "NAME")]
        function: Option<String>,
    },
    /// Rebuild the original records or files from an archive and its remainder, or from a store
    #[command(
        after_help = "Examples:\n  leanwarc restore out -o original\n  leanwarc restore out --url https://example.org/app.js -o app"
    )]
    Restore(RestoreFlags),
    /// Write an archive again as .warc.gz, as .warc.zst or as a WACZ
    #[command(
        after_help = "Examples:\n  leanwarc convert out --wacz -o out-gz\n  leanwarc convert old.warc.gz --compress zstd -o cold"
    )]
    Convert(ConvertFlags),
    /// Run a crawl, a reduce or a pack in shards, on many machines
    #[command(
        subcommand,
        after_help = "Example: leanwarc cluster slurm --shards 200 -- crawl --seeds pages.txt -o /shared/out"
    )]
    Cluster(ClusterCommand),
    /// Update, list or try the filter lists
    #[command(
        subcommand,
        after_help = "Examples:\n  leanwarc filters update\n  leanwarc filters check https://www.googletagmanager.com/gtm.js"
    )]
    Filters(FiltersCommand),
    /// Archive a small sample site that is built in
    #[command(after_help = "Example: leanwarc demo --eval")]
    Demo {
        /// The folder to write [default: a new one named leanwarc-demo]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Evaluate it, as eval does
        #[arg(long)]
        eval: bool,
        #[command(flatten)]
        browser: BrowserFlags,
    },
    /// Check that the browser, the filter lists and the disk are ready for a run
    #[command(after_help = "Example: leanwarc doctor /data/crawls")]
    Doctor {
        /// The folder that outputs will go in
        #[arg(default_value = ".")]
        dir: PathBuf,
        #[command(flatten)]
        lists: ListFlags,
        #[command(flatten)]
        browser: BrowserFlags,
    },
    /// Print the completions for a shell
    #[command(
        after_help = "Example: leanwarc completions bash > ~/.local/share/bash-completion/completions/leanwarc"
    )]
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the man page, or write one for each command
    #[command(
        after_help = "Examples:\n  leanwarc man | man -l -\n  leanwarc man -o ~/.local/share/man/man1"
    )]
    Man {
        /// The folder to write them to
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Parses standard input for a parent process.
    #[command(hide = true, name = PARSE_COMMAND)]
    ParseScript,
    /// Submit a cluster's next stage to Slurm; a job that `cluster slurm` submits does this
    #[command(hide = true)]
    SubmitNext(Relay),
}

impl Command {
    /// What is wrong with its flags, beyond what their parser can tell.
    pub fn misuse(&self) -> Option<&'static str> {
        let packing = match self {
            Self::Crawl { run, .. } | Self::Reduce { run, .. } => &run.packing,
            Self::Convert(flags) => &flags.packing,
            _ => return None,
        };
        (packing.wacz && packing.codec() == Codec::Zstd).then_some(
            "--wacz needs gzip, since replay tools read no other. Leave it out, and later run leanwarc convert --wacz",
        )
    }

    pub fn is_retry(&self) -> bool {
        matches!(self, Self::Crawl { crawl, .. } if crawl.retry_failed)
    }

    /// The store that a run is to be added to.
    pub fn store(&self) -> Option<PathBuf> {
        match self {
            Self::Crawl { run, .. } | Self::Reduce { run, .. } => run.pack.clone(),
            _ => None,
        }
    }

    /// The flags of a command that can be resumed.
    pub fn folder_flags(&self) -> Option<&FolderFlags> {
        match self {
            Self::Crawl { run, .. } | Self::Reduce { run, .. } => Some(&run.folder),
            Self::Eval(flags) => Some(&flags.folder),
            _ => None,
        }
    }
}

#[derive(Subcommand)]
pub enum FiltersCommand {
    /// Download EasyList and EasyPrivacy for later runs, or take a catalogue of services
    Update {
        /// The folder on the web that holds easylist.txt and easyprivacy.txt
        #[arg(
            long,
            value_name = "URL",
            default_value = "https://easylist.to/easylist/"
        )]
        from: Url,
        /// Instead, save rules for the ads, analytics, tag managers and consent managers in this
        /// catalogue, which has the form of third-party-web's entities.json
        #[arg(long, value_name = "FILE|URL", conflicts_with = "from")]
        catalogue: Option<PathBuf>,
    },
    /// Show the lists that a run would use
    List {
        /// Also show each built-in rule
        #[arg(long)]
        rules: bool,
        #[command(flatten)]
        lists: ListFlags,
    },
    /// Say whether a script at this URL is blocked, and by which rule
    Check {
        /// The script
        #[arg(value_parser = parse_seed)]
        url: Url,
        /// The page that loads it [default: one on another site]
        #[arg(long, value_name = "URL", value_parser = parse_seed)]
        page: Option<Url>,
        #[command(flatten)]
        lists: ListFlags,
    },
}
