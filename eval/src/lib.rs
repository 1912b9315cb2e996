//! The figures of a run, from what it saw: its [`Report`] as JSON, as CSV tables and as a page to
//! read; and the scores of an [`Evaluation`]. No I/O happens here.
//!
//! ```
//! use leanwarc_eval::{Bytes, Size};
//!
//! let size = Size { before: 2_000_000, after: 500_000, removed_by_pruning: 1_500_000, ..Size::default() };
//! assert_eq!(format!("{} ({})", Bytes(size.after), size.change()), "500.0 kB (75.0% less)");
//! ```

mod actions;
mod evaluation;
mod headline;
mod headline_tables;
mod layout;
mod page;
mod pictures;
mod report;
mod savings;
mod ssim;
mod statistics;
mod summary;
mod tables;

pub use actions::{Actions, Consent, LoginWall};
pub use evaluation::*;
pub use headline::{ArmFigures, ArmVisit, Headline, MeasuredArm, Removed};
pub use layout::{Element, compare_layouts};
pub use page::Bytes;
pub use pictures::{compare_screenshots, draw_difference, shrink};
pub use report::*;
pub use savings::{RuleSaving, savings};
pub use statistics::{Distribution, Estimate, Spread};
pub use summary::*;
