//! Rules in, verdict out: which requests cannot work in an archive. No I/O happens here.
//!
//! ```
//! use leanwarc_filters::{Filters, List, Query, Verdict};
//!
//! let filters = Filters::new(vec![List::new("mine", "/banner.js")], false);
//! let (url, page) = ("https://a.example/banner.js".parse()?, "https://a.example/".parse()?);
//! let verdict = filters.check(&Query { url: &url, page: &page, kind: "script" });
//! assert!(matches!(verdict, Verdict::Block(rule) if rule.list == "mine"));
//! # Ok::<(), url::ParseError>(())
//! ```

mod built_in;
mod filters;
mod list;

pub use filters::{Filters, Query, Rule, Verdict};
pub use list::{List, ListSummary};
