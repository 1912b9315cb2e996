//! The report of a run: its figures as `report.json`, and as a page to read.
//!
//! ```
//! use leanwarc_eval::{Bytes, Size};
//!
//! let size = Size { before: 2_000_000, after: 500_000, removed_by_filtering: None, removed_by_pruning: 1_500_000, added: 0 };
//! assert_eq!(format!("{} ({})", Bytes(size.after), size.change()), "500.0 kB (75.0% less)");
//! ```

mod page;
mod report;

pub use page::Bytes;
pub use report::*;
