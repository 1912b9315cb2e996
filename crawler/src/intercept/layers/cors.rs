//! Lets a page read from any origin, as replay tools do.

use std::io;

use leanwarc_determinism::open_to_all;

use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::{Layer, Verdict};
use crate::intercept::reply::Reply;

/// Agrees to each preflight that cannot be sent.
pub(crate) struct Preflight;

impl Layer for Preflight {
    fn on_request(&self, exchange: &Exchange) -> io::Result<Option<Verdict>> {
        let request = exchange.request;
        let is_ours = !exchange.may_send
            && request.method == "OPTIONS"
            && request.header("access-control-request-method").is_some();
        Ok(is_ours.then(|| Verdict::Reply(Reply::stay().open_to(request))))
    }
}

/// Gives each record the headers that allow it.
pub(crate) struct OpenToAll;

impl Layer for OpenToAll {
    fn on_reply(&self, exchange: &Exchange, _: &Answer, reply: &mut Reply) -> io::Result<()> {
        open_to_all(&mut reply.headers, |name| exchange.request.header(name));
        Ok(())
    }
}
