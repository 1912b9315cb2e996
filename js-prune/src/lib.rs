//! Source and coverage in, smaller source out. This crate knows no browser.
//!
//! A script is decoded into a [`Source`], parsed once into an [`Outline`], and then cut as often as
//! its [`Coverage`] grows. Function bodies go, with the declarations that only those name, and so
//! do comments and white space. Where anything is in doubt the answer is a [`Refusal`], and the
//! caller keeps the script whole.
//!
//! ```
//! use leanwarc_js_prune::{Coverage, Goal, Margin, Parser, Script, Source, apply, choose, cut};
//!
//! let code = b"function idle(a) { return a + ' is never called, so its body can go'; }";
//! let source = Source::file(code.to_vec(), encoding_rs::UTF_8);
//! let outline = Parser::InProcess.outline(&source, Goal::Script)?;
//! let coverage = Coverage::default();
//! let script = Script { url: "app.js", outline: &outline, coverage: &coverage, is_explored: true };
//! let kept = choose(&[script], &Margin::NONE).remove(0)?.kept;
//! let cuts = cut(&source, &outline, &kept, &Parser::InProcess)?;
//! assert_eq!(apply(code, &cuts), br#"function idle(a){console.warn("leanwarc: pruned")}"#);
//! # Ok::<(), leanwarc_js_prune::Refusal>(())
//! ```

mod bundle;
mod coverage;
mod edit;
mod parse;
mod select;
mod source;

pub use coverage::{ByteOffset, Coverage, Span, Utf16Offset};
pub use edit::cut::{Cut, PRUNED_MESSAGE, apply, called_cuts, cut, original_spans};
pub use edit::marks::{Mark, mark_of, marks};
pub use edit::split::{Split, split};
pub use parse::outline::{Goal, Outline};
pub use parse::parser::{Parser, Refusal, serve_parser};
pub use select::choice::{Choice, choose, most_removable};
pub use select::costs::Margin;
pub use select::kept::Kept;
pub use select::reasons::{Ground, Landmark, Link, Reason, Reasons};
pub use select::usage::Script;
pub use source::Source;
