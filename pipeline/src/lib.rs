//! The stages from pages to a reduced archive. There is a function for each command.
//!
//! Each stage has a folder, and `run` has the order in which the commands take them.
//! `ARCHITECTURE.md` has a map of the folders, and says who owns which state.
//!
//! ```
//! use leanwarc_archive::{Head, Record, Store, WarcWriter};
//! use leanwarc_pipeline::{Archives, Config, Silent, Source, run};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let dir = tempfile::tempdir()?;
//! let (store, input) = (Store::create(dir.path().join("bodies"))?, dir.path().join("in.warc.gz"));
//! let (head, body) = (Head::status(200).with("Content-Type", "text/html"), store.put(b"<title>Hello</title>")?);
//! let mut writer = WarcWriter::create(&input, Default::default())?;
//! writer.write(&Record::response("https://a.example/", "2024-04-01T12:00:00Z".parse()?, head, body), &store)?;
//! writer.finish()?;
//!
//! let source = Source::Archives(Archives { files: vec![input], ..Archives::default() });
//! let mut config = Config { pins: true, ..Config::default() };
//! config.folder.path = dir.path().join("out");
//! let report = run(&source, &config, &Silent).await?;
//! assert_eq!(report.count(leanwarc_eval::Status::Ok), 1);
//! # Ok(()) }
//! ```

mod audit;
mod capture;
mod cluster;
mod combine;
mod compare;
mod context;
mod damage;
mod error;
mod estimate;
mod evaluate;
mod exchange;
mod explore;
mod filter_check;
mod markers;
mod pack;
mod pages;
mod prune;
mod pywb;
mod read;
mod report;
mod run;
mod state;
mod tools;
mod verify;
mod write;

pub use audit::runs::{Audit, AuditedRun, Originals, Remainders, audit};
pub use cluster::plan::{Cluster, ClusterPlan};
pub use combine::folders::Combined;
pub use context::config::{Config, Exploring, Folder, Level, Pruning, Reading, Workers, Writing};
pub use context::progress::{Progress, Silent};
pub use context::source::{Archives, Crawl, Source};
pub use damage::Damage;
pub use error::Error;
pub use estimate::projection::Projection;
pub use estimate::sample::project;
pub use estimate::scan::{Scan, scan};
pub use evaluate::evaluator::Plan;
pub use exchange::phase::Phase;

pub use pack::adding::{Packed, Packing, check_store, pack};
pub use pack::auditing::audit_store;
pub use pack::restoring::{restore_from_store, restore_store};
pub use run::archive::run;
pub use run::evaluation::evaluate;
pub use run::retry::retry_failed;

pub use state::explanations::Explanation;
pub use state::finished::finished_with_failures;
pub use state::finished_crawl::finished_command;
pub use state::output::{REMAINDER_NAME, size_on_disk};
pub use state::scraps::{remove_scraps, scratch_folder};
pub use state::settings::unfinished_command;
pub use tools::check::{Against, CheckedPage, Verification, check};
pub use tools::convert::{Converted, convert};
pub use tools::explain::{Explainer, Treatment};
pub use tools::restore::{LOST_NAME, Restoration};
pub use tools::salvage::{Losses, Restorable};
pub use tools::thumbnails::Thumbnails;
