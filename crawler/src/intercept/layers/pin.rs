//! Adds the pins to each document, and serves them with the time of its capture.

use std::collections::HashMap;
use std::io;

use leanwarc_determinism::{Markup, PINS_URL, pins_script};
use parking_lot::Mutex;

use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::{Layer, Verdict};
use crate::intercept::reply::Reply;

pub(crate) struct Pin {
    /// In seconds.
    time_shift: i64,
    /// The capture time of each frame's document.
    epochs: Mutex<HashMap<String, i64>>,
}

impl Pin {
    pub fn new(time_shift: i64) -> Self {
        Self {
            time_shift,
            epochs: Mutex::default(),
        }
    }
}

impl Layer for Pin {
    fn on_request(&self, exchange: &Exchange) -> io::Result<Option<Verdict>> {
        if exchange.request.url != PINS_URL {
            return Ok(None);
        }
        let own = self.epochs.lock().get(&exchange.request.frame).copied();
        let epoch = own.unwrap_or(exchange.page.date.as_second());
        let pins = pins_script(&exchange.context.profile, epoch + self.time_shift);
        let reply = Reply::new(200, "text/javascript", pins);
        Ok(Some(Verdict::Reply(reply)))
    }

    fn on_answer(&self, exchange: &Exchange, answer: &Answer) -> io::Result<Option<Verdict>> {
        if answer.is_document(exchange) {
            let date = answer.record.date().unwrap_or(exchange.page.date);
            let frame = exchange.request.frame.clone();
            self.epochs.lock().insert(frame, date.as_second());
        }
        Ok(None)
    }

    fn on_document(&self, _: &Exchange, _: &Answer, markup: &Markup, html: &mut Vec<u8>) {
        markup.pin(html);
    }
}
