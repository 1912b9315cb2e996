//! Source and coverage in, smaller source out. This crate knows no browser.
//!
//! A script is decoded into a [`Source`], parsed once into an [`Outline`], and then cut as often as
//! its [`Coverage`] grows. Only function bodies, comments and white space go. Where anything
//! is in doubt the answer is a [`Refusal`], and the caller keeps the script whole.
//!
//! ```
//! use leanwarc_js_prune::{Coverage, Goal, Margin, Parser, Script, Source, apply, cut, select};
//!
//! let code = b"function idle(a) { return a + ' is never called, so its body can go'; }";
//! let source = Source::file(code.to_vec(), encoding_rs::UTF_8);
//! let outline = Parser::InProcess.outline(&source, Goal::Script)?;
//! let script = Script { outline: &outline, coverage: &Coverage::default() };
//! let kept = select(&[script], Margin::NONE).remove(0)?;
//! let cuts = cut(&source, &outline, &kept, &Parser::InProcess)?;
//! assert_eq!(apply(code, &cuts), br#"function idle(a){console.warn("leanwarc: pruned")}"#);
//! # Ok::<(), leanwarc_js_prune::Refusal>(())
//! ```

mod coverage;
mod edit;
mod parse;
mod select;
mod source;

pub use coverage::{ByteOffset, Coverage, Span, Utf16Offset};
pub use edit::cut::{Cut, PRUNED_MESSAGE, apply, called_cuts, cut, original_spans};
pub use parse::outline::{Goal, Outline};
pub use parse::parser::{Parser, Refusal, serve_parser};
pub use select::kept::Kept;
pub use select::margin::{Margin, Script, Steps, most_removable, select};
pub use select::signature::{Signature, SignedScript};
pub use source::Source;
