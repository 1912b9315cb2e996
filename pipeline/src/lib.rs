//! The stages from pages to a reduced archive. [`run`] takes them in order:
//!
//! | Stage | Module | Does |
//! |---|---|---|
//! | read | `inputs`, `finding` | Stages the inputs' records and finds their pages |
//! | crawl | `crawling`, `portraits` | Or follows links from the seeds, and fetches all that each page names |
//! | screen | `screening`, `harm` | Loads each page, and checks that it can do without what filters block |
//! | observe | `observing`, `templates`, `exploring`, `explorations` | Explores each page for what is untried in its template |
//! | merge | `reduction`, `scripts`, `held`, `unseen` | Unites coverage by script, and finds what must stay whole |
//! | prune | `pruning` | Cuts each distinct script |
//! | verify, heal | `verifying`, `comparing` | Compares each reduced page with its unpruned form |
//! | write | `finishing`, `drafts`, `drops`, `pinning`, `rewriting`, `deduping`, `writing`, `remainder`, `reporting`, `ledger` | Writes the records, once |
//! | evaluate | `evaluating` | For [`evaluate`] only: writes the other arms, times them, and compares their pages |
//!
//! `visiting` has the order of the stages that use a browser. `terms` and `steps` keep what it takes to resume a run.
//! `verdicts` and `sharing` tie a run to an `earlier` one, and to the other shards of a [`Cluster`].
//!
//! [`restore`], [`convert`], [`check`], [`check_through`] and [`Thumbnails`] work on a finished archive.
//!
//! ```
//! use leanwarc_archive::{Head, Record, Store, WarcWriter};
//! use leanwarc_pipeline::{Options, Silent, Source, Status, run};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let dir = tempfile::tempdir()?;
//! let (store, input) = (Store::create(dir.path().join("bodies"))?, dir.path().join("in.warc.gz"));
//! let (head, body) = (Head::status(200).with("Content-Type", "text/html"), store.put(b"<title>Hello</title>")?);
//! let mut writer = WarcWriter::create(&input)?;
//! writer.write(&Record::response("https://a.example/", "2024-04-01T12:00:00Z".parse()?, head, body), &store)?;
//! writer.finish()?;
//!
//! let source = Source::Archives { files: vec![input], pages: Vec::new() };
//! let options = Options { pins: true, ..Options::unaltered(dir.path().join("out")) };
//! let report = run(&source, &options, &Silent).await?;
//! assert_eq!(report.count(Status::Ok), 1);
//! # Ok(()) }
//! ```

mod checking;
mod cluster;
mod comparing;
mod converting;
mod crawling;
mod deduping;
mod drafts;
mod drops;
mod earlier;
mod error;
mod evaluating;
mod explorations;
mod exploring;
mod finding;
mod finishing;
mod harm;
mod held;
mod inputs;
mod ledger;
mod observing;
mod options;
mod output;
mod pages;
mod pinning;
mod pool;
mod portraits;
mod pruning;
mod reduction;
mod remainder;
mod replayer;
mod reporting;
mod restoring;
mod rewriting;
mod run;
mod screening;
mod scripts;
mod sharing;
mod steps;
mod templates;
mod terms;
mod thumbnails;
mod unseen;
mod verdicts;
mod verifying;
mod visiting;
mod writing;

pub use checking::{CheckedPage, check, check_through};
pub use cluster::{Cluster, ClusterPlan, Combined, Phase};
pub use converting::{Converted, convert};
pub use error::Error;
pub use evaluating::Plan;
pub use leanwarc_eval::{Bytes, Limit, Report, Status, Storage};
pub use options::{Crawl, Level, Options, Progress, Silent, Source, Workers};
pub use output::{REMAINDER_NAME, finished_with_failures};
pub use restoring::{restore, whole_bodies};
pub use run::{evaluate, run};
pub use terms::unfinished_command;
pub use thumbnails::Thumbnails;

/// Our name and version, as archives and reports give it.
const SOFTWARE: &str = concat!("leanwarc ", env!("CARGO_PKG_VERSION"));
