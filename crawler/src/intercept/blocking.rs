//! Applies the filters and the user's restrictions to the requests of a visit.

use std::io;

use leanwarc_browser::PausedRequest;
use leanwarc_filters::{Query, Rule};
use url::Url;

use crate::context::observation::Use;
use crate::intercept::reply::is_readable;
use crate::intercept::server::{Server, purpose};
use crate::origin::request::RecordId;

impl Server {
    /// Whether a filter or one of the user's restrictions stops a request. If so, that is noted.
    pub(super) fn is_refused(&self, request: &PausedRequest, url: &Url) -> io::Result<bool> {
        let (purpose, kind) = purpose(request);
        let policy = self.options.blocks.as_ref();
        let query = self.query(url, kind);
        if let Some(rule) = policy.and_then(|own| own.blocks_in(&self.frame_of(request), &query))
            && !self.is_near_spared(url)?
        {
            self.note_blocked(url, purpose, rule);
            return Ok(true);
        }
        if purpose != Use::Page
            && let Some(reason) = self.context.origin.restrictions.refusal_of_part(url)
        {
            self.sink
                .observation
                .lock()
                .missing
                .insert(url.clone(), reason);
            self.note_lacking(url, purpose);
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether the capture that would answer a request stays in the archive. Replay then serves it
    /// for URLs that are near its own too, such as `tag.js` for `tag.js?id=1`, whatever rule those
    /// match.
    fn is_near_spared(&self, url: &Url) -> io::Result<bool> {
        let recording = &self.context.origin.recording;
        if let Some(policy) = &self.options.blocks
            && policy.spares_any()
            && let Some(id) = recording.find_near(url, &self.page)?
        {
            let own_url = recording.record(id)?.url();
            return Ok(own_url.is_some_and(|url| policy.spares(&url)));
        }
        Ok(false)
    }

    /// Whether a filter knows the script `id` by its text. If so, that is noted.
    pub(super) fn is_blocked_by_content(
        &self,
        id: RecordId,
        request: &PausedRequest,
        url: &Url,
    ) -> io::Result<bool> {
        let origin = &self.context.origin;
        let record = origin.recording.record(id)?;
        let (Some(policy), true) = (&self.options.blocks, is_readable(&record)) else {
            return Ok(false);
        };
        if record.url().is_some_and(|own| policy.spares(&own)) {
            return Ok(false);
        }
        let script = origin.store.get(record.payload)?;
        let query = self.query(url, "script");
        let Some(rule) = policy.blocks_content(&self.frame_of(request), &query, &script) else {
            return Ok(false);
        };
        self.note_blocked(url, Use::Script, rule);
        Ok(true)
    }

    fn query<'a>(&'a self, url: &'a Url, kind: &'a str) -> Query<'a> {
        let page = &self.page.url;
        Query { url, page, kind }
    }

    /// The document that makes a request. A frame's own document is asked for by its parent, and a
    /// frame without one counts as its parent.
    fn frame_of(&self, request: &PausedRequest) -> Url {
        let own = request.destination.is_none().then_some(&request.frame);
        let mut frames = own.into_iter().chain(&request.ancestors);
        let state = self.state.lock();
        let document = frames.find_map(|frame| state.documents.get(frame));
        document.unwrap_or(&self.page.url).clone()
    }

    fn note_blocked(&self, url: &Url, purpose: Use, rule: Rule) {
        self.sink
            .observation
            .lock()
            .blocked
            .insert(url.clone(), rule);
        self.note_lacking(url, purpose);
    }

    pub(super) fn note_lacking(&self, url: &Url, purpose: Use) {
        self.sink
            .observation
            .lock()
            .lacking_scripts
            .extend((purpose == Use::Script).then(|| url.clone()));
    }
}
