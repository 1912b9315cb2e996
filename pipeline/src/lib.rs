//! The stages from pages to a reduced archive. [`run`] takes them in order:
//!
//! | Stage | Module | Does |
//! |---|---|---|
//! | read | `inputs`, `pages` | Stages the inputs' records and finds their pages |
//! | screen | `screening` | Loads each page, and checks that it can do without what filters block |
//! | observe | `observing`, `explorations` | Explores each page |
//! | merge | `scripts`, `held` | Unites coverage by script, and finds what must stay whole |
//! | prune | `pruning` | Cuts each distinct script |
//! | verify, heal | `verifying`, `comparing` | Compares each reduced page with its unpruned form |
//! | write | `drops`, `pinning`, `rewriting`, `writing`, `remainder`, `reporting` | Writes the records, once |
//!
//! [`restore`], [`check`], [`check_through`] and [`Thumbnails`] work on a finished archive.

mod checking;
mod comparing;
mod drops;
mod error;
mod explorations;
mod held;
mod inputs;
mod observing;
mod options;
mod output;
mod pages;
mod pinning;
mod pool;
mod pruning;
mod remainder;
mod replayer;
mod reporting;
mod restoring;
mod rewriting;
mod run;
mod screening;
mod scripts;
mod thumbnails;
mod verifying;
mod writing;

pub use checking::{CheckedPage, check, check_through};
pub use error::Error;
pub use leanwarc_eval::{Bytes, Report, Status};
pub use options::{Level, Options, Progress, Source, Workers};
pub use output::REMAINDER_NAME;
pub use restoring::{restore, whole_bodies};
pub use run::run;
pub use thumbnails::Thumbnails;

/// Our name and version, as archives and reports give it.
const SOFTWARE: &str = concat!("leanwarc ", env!("CARGO_PKG_VERSION"));
