//! Applies the filters: to each request by its URL, and to each script by its text.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use leanwarc_filters::Query;
use parking_lot::Mutex;
use url::Url;

use crate::context::block_policy::BlockPolicy;
use crate::context::observation::Use;
use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::{Layer, Verdict};
use crate::intercept::reply::is_readable;

pub(crate) struct Block {
    policy: Arc<BlockPolicy>,
    /// The URL of each frame's document.
    documents: Mutex<HashMap<String, Url>>,
}

fn query<'a>(exchange: &'a Exchange) -> Query<'a> {
    Query {
        url: &exchange.url,
        page: &exchange.page.url,
        kind: exchange.kind,
    }
}

impl Block {
    pub fn new(policy: Arc<BlockPolicy>) -> Self {
        Self {
            policy,
            documents: Mutex::default(),
        }
    }

    /// The document that makes a request. A frame's own document is asked for by its parent, and a
    /// frame without one counts as its parent.
    fn frame_of(&self, exchange: &Exchange) -> Url {
        let request = exchange.request;
        let own = request.destination.is_none().then_some(&request.frame);
        let mut frames = own.into_iter().chain(&request.ancestors);
        let documents = self.documents.lock();
        let document = frames.find_map(|frame| documents.get(frame));
        document.unwrap_or(&exchange.page.url).clone()
    }

    /// Whether the capture that would answer a request stays in the archive. Replay then serves it
    /// for URLs that are near its own too, such as `tag.js` for `tag.js?id=1`, whatever rule those
    /// match.
    fn is_near_spared(&self, exchange: &Exchange) -> io::Result<bool> {
        let recording = &exchange.context.origin.recording;
        if self.policy.spares_any()
            && let Some(id) = recording.find_near(&exchange.url, exchange.page)?
        {
            let own_url = recording.record(id)?.url();
            return Ok(own_url.is_some_and(|url| self.policy.spares(&url)));
        }
        Ok(false)
    }
}

impl Layer for Block {
    fn on_request(&self, exchange: &Exchange) -> io::Result<Option<Verdict>> {
        let frame = self.frame_of(exchange);
        Ok(match self.policy.blocks_in(&frame, &query(exchange)) {
            Some(rule) if !self.is_near_spared(exchange)? => Some(Verdict::Blocked(rule)),
            _ => None,
        })
    }

    fn on_answer(&self, exchange: &Exchange, answer: &Answer) -> io::Result<Option<Verdict>> {
        if answer.is_document(exchange) {
            let frame = exchange.request.frame.clone();
            self.documents.lock().insert(frame, exchange.url.clone());
        }
        let record = &answer.record;
        if exchange.purpose != Use::Script
            || !is_readable(record)
            || record.url().is_some_and(|own| self.policy.spares(&own))
        {
            return Ok(None);
        }
        let script = exchange.context.origin.store.get(record.payload)?;
        let frame = self.frame_of(exchange);
        let rule = self
            .policy
            .blocks_content(&frame, &query(exchange), &script);
        Ok(rule.map(Verdict::Blocked))
    }
}
