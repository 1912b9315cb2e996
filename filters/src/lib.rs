//! Rules in, verdict out: which requests cannot work in an archive. No I/O happens here.
//!
//! ```
//! use leanwarc_filters::{Filters, List, Query, Verdict};
//!
//! let filters = Filters::new(vec![List::new("mine", "/banner.js")], false);
//! let (url, page) = ("https://a.example/banner.js".parse()?, "https://a.example/".parse()?);
//! let verdict = filters.check(&Query { url: &url, page: &page, kind: "script" }, &page);
//! assert!(matches!(verdict, Verdict::Block(rule) if rule.list == "mine"));
//! # Ok::<(), url::ParseError>(())
//! ```

mod built_in;
mod by_content;
mod catalogue;
mod filters;
mod list;
mod rule;

pub use catalogue::rules_of_catalogue;
pub use filters::{Filters, Query, Verdict};
pub use list::{List, ListSummary};
pub use rule::Rule;
