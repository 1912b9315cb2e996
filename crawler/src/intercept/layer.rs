//! The steps at which a layer may take part in an exchange.

use std::io;

use leanwarc_determinism::Markup;
use leanwarc_filters::Rule;

use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::reply::Reply;

/// Why a request gets no record.
pub(crate) enum Verdict {
    /// A layer answers it itself.
    Reply(Reply),
    /// A filter blocks it.
    Blocked(Rule),
    /// It has no answer, for this reason.
    Missing(String),
    /// It is for a style sheet behind too many imports.
    TooDeep,
    /// The visit is there to see the page do without it.
    Withheld,
}

/// One job of a visit's server. At each step the layers are called in the order of their list, and a
/// verdict ends the exchange. An error is a fault of the disk.
pub(crate) trait Layer: Send + Sync {
    /// Sees a request before the origin does.
    fn on_request(&self, _: &Exchange) -> io::Result<Option<Verdict>> {
        Ok(None)
    }

    /// Sees the record that the origin has for it.
    fn on_answer(&self, _: &Exchange, _: &Answer) -> io::Result<Option<Verdict>> {
        Ok(None)
    }

    /// Adds to an HTML document. The markup's places are those before any addition.
    fn on_document(&self, _: &Exchange, _: &Answer, _: &Markup, _html: &mut Vec<u8>) {}

    /// Changes the headers with which the record goes to the browser.
    fn on_reply(&self, _: &Exchange, _: &Answer, _: &mut Reply) -> io::Result<()> {
        Ok(())
    }

    /// Learns of a verdict, whoever has given it.
    fn on_verdict(&self, _: &Exchange, _: &Verdict) {}
}
