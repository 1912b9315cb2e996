//! Notes in the visit's observation what each request has come to.

use std::io;

use crate::context::observation::{ObservationSink, Use};
use crate::context::sheets::TOO_DEEP;
use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::{Layer, Verdict};

pub(crate) struct RecordOutcome {
    pub sink: ObservationSink,
    /// Whether answers may be guesses, which do not show that their URLs have any.
    pub guesses: bool,
}

impl Layer for RecordOutcome {
    fn on_answer(&self, exchange: &Exchange, answer: &Answer) -> io::Result<Option<Verdict>> {
        let is_answered = exchange.request.method == "GET" && !self.guesses;
        let url = is_answered.then(|| exchange.url.clone());
        let mut seen = self.sink.observation.lock();
        seen.note_answer(answer.id, exchange.purpose, url);
        seen.matches.extend(answer.closeness);
        Ok(None)
    }

    fn on_verdict(&self, exchange: &Exchange, verdict: &Verdict) {
        let url = || exchange.url.clone();
        let mut seen = self.sink.observation.lock();
        match verdict {
            Verdict::Blocked(rule) => drop(seen.blocked.insert(url(), rule.clone())),
            Verdict::Missing(cause) => drop(seen.missing.insert(url(), cause.clone())),
            Verdict::TooDeep => return drop(seen.missing.insert(url(), TOO_DEEP.into())),
            Verdict::Reply(_) | Verdict::Withheld => return,
        }
        let is_script = exchange.purpose == Use::Script;
        seen.lacking_scripts.extend(is_script.then(url));
    }
}
