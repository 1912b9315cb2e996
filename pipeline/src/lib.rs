//! The stages from pages to a reduced archive. A [`Pipeline`] runs them, and has a method for each
//! command.
//!
//! Each stage has a folder, and `run` has the order in which the commands take them.
//! `ARCHITECTURE.md` has a map of the folders, and says who owns which state.
//!
//! ```
//! use leanwarc_archive::{Head, Record, Store, WarcWriter};
//! use leanwarc_pipeline::{Options, Pipeline, Silent, Source, Status};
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
//! let report = Pipeline::default().run(&source, &options, &Silent).await?;
//! assert_eq!(report.count(Status::Ok), 1);
//! # Ok(()) }
//! ```

mod capture;
mod cluster;
mod combine;
mod context;
mod error;
mod estimate;
mod evaluate;
mod exchange;
mod explore;
mod filter_check;
mod markers;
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

pub use cluster::plan::{Cluster, ClusterPlan};
pub use combine::folders::Combined;
pub use context::labels::Labels;
pub use context::options::{Crawl, Level, Options, Source, Workers};
pub use context::pipeline::Pipeline;
pub use context::progress::{Progress, Silent};
pub use error::Error;
pub use estimate::projection::Projection;
pub use estimate::scan::Scan;
pub use evaluate::evaluator::Plan;
pub use exchange::phase::Phase;
pub use leanwarc_crawler::Effort;
pub use leanwarc_eval::{Bytes, Limit, Report, Status, Storage};
pub use report::files::read_headline;
pub use run::archive::run;
pub use run::evaluation::evaluate;
pub use state::explanations::Explanation;
pub use state::finished::finished_with_failures;
pub use state::finished_crawl::finished_command;
pub use state::output::REMAINDER_NAME;
pub use state::settings::unfinished_command;
pub use tools::check::{CheckedPage, check, check_through};
pub use tools::convert::{Converted, convert};
pub use tools::explain::{Explainer, Treatment};
pub use tools::restore::{Restoration, restore, whole_bodies};
pub use tools::thumbnails::Thumbnails;
