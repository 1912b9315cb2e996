//! Asks the origin for the record that answers a request. What the visit has had before decides
//! which that is, and whether it may come from a private address.

use std::collections::HashMap;
use std::io;

use leanwarc_archive::{Blob, posted};
use leanwarc_determinism::{Closeness, Kind, Request};
use parking_lot::Mutex;
use url::Url;

use crate::context::observation::Use;
use crate::context::options::VisitOptions;
use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::{Layer, Verdict};
use crate::intercept::trust::Trust;
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::request::{RecordId, Wanted, redirect_of};
use crate::origin::source::Origin;

/// The method, the body and the URL of a request.
type RequestKey = (String, Blob, Url);

#[derive(Default)]
struct History {
    /// The redirects that led to and include each redirected request.
    chains: HashMap<String, Vec<RecordId>>,
    /// The answers that the reader has had to requests for code and data.
    had: HashMap<RequestKey, Vec<RecordId>>,
    trust: Trust,
    /// The document of each frame but the top one, by the frame's ID.
    frames: HashMap<String, Url>,
}

pub(crate) struct Lookup {
    matching: Closeness,
    takes_hollow: bool,
    guesses: bool,
    notes_closeness: bool,
    history: Mutex<History>,
}

/// Pictures, fonts and styles have none. They are asked for again and again, and are not expected to
/// change.
fn key_of(exchange: &Exchange) -> Option<RequestKey> {
    let method = &exchange.request.method;
    (exchange.purpose != Use::Other).then(|| (method.clone(), exchange.body, exchange.url.clone()))
}

fn kind_accepted(exchange: &Exchange) -> Kind {
    match exchange.request.resource_type.as_str() {
        _ if exchange.purpose == Use::Script => Kind::Script,
        // A script may state any type for its data, and be sent another.
        "XHR" | "Fetch" => Kind::of(""),
        _ => Kind::of(exchange.request.header("accept").unwrap_or_default()),
    }
}

fn has_private_address(origin: &Origin, id: RecordId) -> io::Result<bool> {
    let url = origin.recording.record(id)?.url();
    Ok(url.is_some_and(|url| origin.is_private(&url)))
}

/// The page's document as it came once its consent banner had been answered, if that is asked for.
fn document_after_consent(exchange: &Exchange) -> io::Result<Option<RecordId>> {
    if exchange.purpose != Use::Page {
        return Ok(None);
    }
    let consent = exchange.context.acted_on(&exchange.page.url).consent;
    let Some(id) = consent.and_then(|consent| consent.document) else {
        return Ok(None);
    };
    let document = exchange.context.origin.recording.record(id)?;
    Ok((document.target_uri() == Some(exchange.url.as_str())).then_some(id))
}

impl Lookup {
    pub fn new(options: &VisitOptions) -> Self {
        Self {
            matching: options.matching,
            takes_hollow: options.takes_hollow,
            guesses: options.guesses,
            notes_closeness: options.notes_layout,
            history: Mutex::default(),
        }
    }

    /// Makes each request get its first answer again.
    pub fn start_over(&self) {
        self.history.lock().had.clear();
    }

    /// Whether a frame may have private addresses fetched. `None` is the top frame.
    pub fn trusts(&self, frame: Option<&str>) -> bool {
        self.history.lock().trust.covers(frame)
    }

    /// The inner error is why there is no answer.
    pub async fn find(&self, exchange: &Exchange<'_>) -> io::Result<Result<Answer, String>> {
        let Exchange {
            request, url, page, ..
        } = exchange;
        let origin = &exchange.context.origin;
        let is_page = exchange.purpose == Use::Page;
        let earlier = request.redirected_from.as_ref();
        let passed = earlier.and_then(|id| self.history.lock().chains.remove(id));
        let passed = passed.unwrap_or_default();
        // The crawl has checked the page's own URL.
        let mut is_trusted = is_page || self.trusts(Some(&request.frame));
        for redirect in &passed {
            is_trusted &= has_private_address(origin, *redirect)?;
        }
        let key = key_of(exchange);
        let had = key
            .as_ref()
            .and_then(|key| self.history.lock().had.get(key).cloned());
        let had = had.unwrap_or_default();
        let content_type = request.header("content-type").unwrap_or_default();
        let wanted = Wanted {
            request: Request {
                url,
                method: &request.method,
                posted: &posted(content_type, &request.body),
                referrer: request.header("referer"),
                kind: kind_accepted(exchange),
                time: page.date.as_millisecond(),
            },
            body: exchange.body,
            page,
            passed: &passed,
            loosest: self.matching,
            is_trusted,
            takes_hollow: self.takes_hollow,
            headers: key.is_some().then_some(&request.headers),
            had: &had,
        };
        let frames = self.frames_of(exchange);
        let outgoing = exchange.may_send.then(|| Outgoing {
            frames: &frames,
            headers: &request.headers,
            body: &request.body,
            page: &page.url,
            urgency: Urgency::of(url, &page.url, is_page),
            as_linked: None,
        });
        let found = match document_after_consent(exchange)? {
            Some(id) => Ok(id),
            None => origin.answer(&wanted, outgoing).await?,
        };
        let id = match found {
            Ok(id) => id,
            Err(cause) => match self.guess(origin, &wanted)? {
                Some(id) => id,
                None => return Ok(Err(cause)),
            },
        };
        let record = origin.recording.record(id)?;
        let mut closeness = None;
        if self.notes_closeness
            && (record.target_uri() != Some(&request.url) || request.method != "GET")
        {
            closeness = origin.recording.closest(&wanted)?.map(|(own, _)| own);
        }
        Ok(Ok(Answer {
            id,
            redirect: redirect_of(&record, url),
            record,
            passed,
            is_trusted,
            is_repeat: had.contains(&id),
            closeness,
        }))
    }

    /// The documents around a request, up to the top one. A frame's own document is asked for by its parent.
    fn frames_of(&self, Exchange { request, .. }: &Exchange) -> Vec<Url> {
        let own = request.destination.is_none().then_some(&request.frame);
        let history = self.history.lock();
        let ids = own.into_iter().chain(&request.ancestors);
        ids.filter_map(|id| history.frames.get(id).cloned())
            .collect()
    }

    fn guess(&self, origin: &Origin, wanted: &Wanted) -> io::Result<Option<RecordId>> {
        if !self.guesses || !wanted.passed.is_empty() {
            return Ok(None);
        }
        let Request { url, method, .. } = wanted.request;
        match origin.recording.guess(url, Some(method), wanted.page)? {
            Some(id) if wanted.is_trusted || !has_private_address(origin, id)? => Ok(Some(id)),
            _ => Ok(None),
        }
    }
}

/// As a layer, it remembers the answers that no earlier layer has stopped.
impl Layer for Lookup {
    fn on_answer(&self, exchange: &Exchange, answer: &Answer) -> io::Result<Option<Verdict>> {
        let request = exchange.request;
        let mut history = self.history.lock();
        if !answer.is_repeat
            && let Some(key) = key_of(exchange)
        {
            history.had.entry(key).or_default().push(answer.id);
        }
        if answer.redirect.is_some() {
            let chain = [&answer.passed[..], &[answer.id]].concat();
            history.chains.insert(request.id.clone(), chain);
        }
        if answer.is_document(exchange) {
            let is_top = exchange.purpose == Use::Page;
            let is_private = answer.is_trusted && exchange.context.origin.is_private(&exchange.url);
            history
                .trust
                .note_document(&request.frame, is_top, is_private);
            history
                .frames
                .extend((!is_top).then(|| (request.frame.clone(), exchange.url.clone())));
        }
        Ok(None)
    }
}
