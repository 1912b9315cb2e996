//! Decides which cookies a record sets. Those that it has set for another page stay with that page.

use std::io;

use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::Layer;
use crate::intercept::reply::Reply;

pub(crate) struct Cookies {
    /// Whether a document also sets those that it was asked for with, as in ReplayWeb.page.
    pub restores_sent: bool,
}

impl Layer for Cookies {
    fn on_reply(&self, exchange: &Exchange, answer: &Answer, reply: &mut Reply) -> io::Result<()> {
        let recording = &exchange.context.origin.recording;
        if recording.is_foreign(answer.id, &exchange.page.url)? {
            reply.remove_headers(&["set-cookie"]);
        }
        if self.restores_sent {
            let sent = recording.cookies(answer.id)?.unwrap_or_default();
            let set = |cookie: &str| ("Set-Cookie".into(), format!("{}; Path=/", cookie.trim()));
            let headers = sent.split_terminator(';').map(set);
            reply.headers.splice(0..0, headers);
        }
        Ok(())
    }
}
