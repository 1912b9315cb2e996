//! Answers the requests of one visit, as a replay tool would.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Blob, Record, posted};
use leanwarc_browser::{Destination, PausedRequest};
use leanwarc_determinism::{Kind, PINS_URL, Request, pins_script};
use parking_lot::Mutex;
use url::Url;

use crate::context::observation::{ObservationSink, Use};
use crate::context::options::{Failure, NetworkAccess, Order, VisitOptions};
use crate::context::shared::CrawlContext;
use crate::context::sheets::{Imports, TOO_DEEP};
use crate::discover::reference::Role;
use crate::error::VisitError;
use crate::fetch::streams::shown_manifest;
use crate::intercept::gate::{END_URL, ResponseGate};
use crate::intercept::reply::{Reply, from_pieces, is_page, show};
use crate::intercept::saved_storage::saved_storage;
use crate::intercept::trust::Trust;
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::request::{Page, RecordId, Wanted, redirect_of};
use crate::origin::start_state::StartState;

/// What the requests of a visit have come to so far.
#[derive(Default)]
pub(crate) struct VisitState {
    /// Set while the tab's own document is expected. At other times the tab may not navigate.
    pub awaits_page: bool,
    /// Set while the origin is asked for that document.
    pub fetches_page: bool,
    pub is_loaded: bool,
    /// Set while the page gets the input that the user has asked for. It may then send what it may
    /// while it loads.
    pub follows_user: bool,
    /// The page's document, or why the tab got none.
    pub document: Option<Result<RecordId, VisitError>>,
    /// The redirects that led to and include each redirected request.
    chains: HashMap<String, Vec<RecordId>>,
    /// The capture time of each frame's document.
    epochs: HashMap<String, i64>,
    /// The URL of each frame's document.
    pub documents: HashMap<String, Url>,
    /// The answers that the reader has had to requests for code and data, by their method with
    /// their body, and their URL.
    pub had: HashMap<(String, Url), Vec<RecordId>>,
    /// Set once nothing more may be sent to the site.
    pub is_offline: bool,
    pub trust: Trust,
    imports: Imports,
}

pub(crate) struct Server {
    pub context: Arc<CrawlContext>,
    pub page: Page,
    pub options: VisitOptions,
    /// Whether the tab is to keep pictures, fonts and styles for the page's next visit.
    pub caches_parts: bool,
    pub sink: ObservationSink,
    pub state: Mutex<VisitState>,
    pub gate: ResponseGate,
}

enum Found {
    Answer(RecordId),
    /// A script that a filter knows by its text.
    Blocked,
    /// With the reason.
    Nothing(String),
}

/// What a request is for, and its type as filter lists name it.
pub(super) fn purpose(request: &PausedRequest) -> (Use, &'static str) {
    // DevTools gives `<link rel=prefetch>` the type of `fetch()`, but no code can read its answer.
    let is_prefetch = request
        .header("sec-purpose")
        .is_some_and(|purpose| purpose.starts_with("prefetch"));
    match (request.destination, request.resource_type.as_str()) {
        (Some(Destination::Page), _) => (Use::Page, "document"),
        (Some(_), _) => (Use::Frame, "subdocument"),
        (_, "Script") => (Use::Script, "script"),
        // A service worker fetches to fill its cache.
        (_, "XHR" | "Fetch") if request.is_background || is_prefetch => {
            (Use::Other, "xmlhttprequest")
        }
        (_, "XHR" | "Fetch" | "EventSource") => (Use::Data, "xmlhttprequest"),
        (_, "Stylesheet") => (Use::Other, "stylesheet"),
        (_, "Image") => (Use::Other, "image"),
        (_, "Font") => (Use::Other, "font"),
        (_, "Media") => (Use::Other, "media"),
        (_, "Ping") => (Use::Other, "ping"),
        _ => (Use::Other, "other"),
    }
}

/// A script may state any type for its data, and be sent another.
fn kind_accepted(request: &PausedRequest) -> Kind {
    let is_stated_by_script = matches!(request.resource_type.as_str(), "XHR" | "Fetch");
    let accept = if is_stated_by_script {
        None
    } else {
        request.header("accept")
    };
    Kind::of(accept.unwrap_or_default())
}

impl Server {
    /// `number` counts the requests of the visit.
    pub async fn serve(&self, request: PausedRequest, number: usize) {
        if request.url == END_URL {
            self.gate.pass_last(Order::FirstToLast).await;
            return request.respond(200, &[], b"");
        }
        // After a fault of the disk the request fails, and so does the origin's disk check, so this
        // visit is not saved.
        let reply = self.reply(&request).await.unwrap_or_else(|fault| {
            let error = self.context.origin.visit_error(fault);
            if request.destination == Some(Destination::Page) {
                self.state.lock().arrive(Err(error));
            }
            None
        });
        match purpose(&request) {
            (Use::Script | Use::Data, _) if request.url != PINS_URL => self.gate.pass(number).await,
            (_, "image" | "font") => self.gate.pass_last(Order::LastToFirst).await,
            _ => {}
        }
        match reply {
            Some(reply) => request.respond(reply.status, &reply.headers, &reply.body),
            None => request.fail(),
        }
    }

    fn failure(&self, request: &PausedRequest) -> Option<Reply> {
        let not_found =
            if self.options.failure == Failure::NotFoundInJson && purpose(request).0 == Use::Data {
                Reply::new(404, "application/json", r#"{"error":"absent"}"#)
            } else {
                Reply::new(404, "text/html", "<!doctype html>")
            };
        (self.options.failure != Failure::Aborted).then(|| not_found.open_to(request))
    }

    /// `None` fails the request as a network error would.
    async fn reply(&self, request: &PausedRequest) -> io::Result<Option<Reply>> {
        let Some(url) = Url::parse(&request.url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
        else {
            return Ok(None);
        };
        let (purpose, _) = purpose(request);
        if let Some(reply) = self.own_reply(request, purpose) {
            return Ok(Some(reply));
        }
        let (may_send, passed) = self.begin(request, purpose);
        if self.is_refused(request, &url)? {
            return Ok(self.failure(request));
        }
        if !may_send
            && request.method == "OPTIONS"
            && request.header("access-control-request-method").is_some()
        {
            return Ok(Some(Reply::stay().open_to(request)));
        }
        if (purpose == Use::Data && self.options.withhold_data)
            || self.options.withheld.contains(&request.url)
        {
            return Ok(self.failure(request));
        }
        if self.state.lock().imports.depth(&url).is_none() {
            self.sink
                .observation
                .lock()
                .missing
                .insert(url, TOO_DEEP.into());
            return Ok(self.failure(request));
        }
        match self.look_up(request, &url, may_send, &passed).await? {
            Found::Answer(id) => {
                let mut record = self.context.origin.recording.record(id)?;
                let manifest = shown_manifest(&self.context, &self.page, (id, &record), may_send);
                if let Some(body) = manifest.await? {
                    record.set_payload(body);
                }
                self.deliver((id, record), request, &url)
            }
            Found::Blocked => Ok(self.failure(request)),
            Found::Nothing(cause) if purpose == Use::Page => {
                let advice = self.context.origin.advice_on_missing_page();
                self.state
                    .lock()
                    .arrive(Err(VisitError::Unavailable(format!(
                        "cannot get {url}: {cause}. {advice}"
                    ))));
                Ok(Some(Reply::stay()))
            }
            Found::Nothing(cause) => {
                self.note_lacking(&url, purpose);
                self.sink.observation.lock().missing.insert(url, cause);
                Ok(self.failure(request))
            }
        }
    }

    /// The answers that come from no recording: the pins, and the refusal to leave the page.
    fn own_reply(&self, request: &PausedRequest, purpose: Use) -> Option<Reply> {
        let state = self.state.lock();
        if request.destination == Some(Destination::Away)
            || (purpose == Use::Page && !state.awaits_page)
        {
            return Some(Reply::stay());
        }
        if request.url != PINS_URL || !self.options.pinned {
            return None;
        }
        let epoch = state
            .epochs
            .get(&request.frame)
            .copied()
            .unwrap_or(self.page.date.as_second());
        let pins = pins_script(&self.context.profile, epoch + self.options.time_shift);
        Some(Reply::new(200, "text/javascript", pins))
    }

    /// Notes that a request has begun. Gives whether it may go to the live site, and the redirects
    /// that led to it.
    fn begin(&self, request: &PausedRequest, purpose: Use) -> (bool, Vec<RecordId>) {
        let mut state = self.state.lock();
        state.fetches_page |= purpose == Use::Page;
        let needed = match (
            request.method.as_str(),
            state.is_loaded && !state.follows_user,
        ) {
            ("GET" | "HEAD", _) => NetworkAccess::Safe,
            (_, false) => NetworkAccess::AnyAtLoad,
            (_, true) => NetworkAccess::Any,
        };
        let may_send =
            self.context.origin.is_live() && !state.is_offline && self.options.access >= needed;
        let passed = request
            .redirected_from
            .as_ref()
            .and_then(|id| state.chains.remove(id));
        (may_send, passed.unwrap_or_default())
    }

    fn has_private_address(&self, id: RecordId) -> io::Result<bool> {
        let origin = &self.context.origin;
        Ok(origin
            .recording
            .record(id)?
            .url()
            .is_some_and(|url| origin.is_private(&url)))
    }

    /// Asks the origin for a response, and notes it.
    async fn look_up(
        &self,
        request: &PausedRequest,
        url: &Url,
        may_send: bool,
        passed: &[RecordId],
    ) -> io::Result<Found> {
        let origin = &self.context.origin;
        let (purpose, _) = purpose(request);
        // The crawl has checked the page's own URL.
        let mut is_trusted =
            purpose == Use::Page || self.state.lock().trust.covers(Some(&request.frame));
        for redirect in passed {
            is_trusted &= self.has_private_address(*redirect)?;
        }
        let body = Blob::of(&request.body);
        // Pictures, fonts and styles are asked for again and again, and are not expected to change.
        let turn = (purpose != Use::Other)
            .then(|| (format!("{} {}", request.method, body.digest), url.clone()));
        let had = turn
            .as_ref()
            .and_then(|turn| self.state.lock().had.get(turn).cloned())
            .unwrap_or_default();
        let wanted = Wanted {
            request: Request {
                url,
                method: &request.method,
                posted: &posted(
                    request.header("content-type").unwrap_or_default(),
                    &request.body,
                ),
                referrer: request.header("referer"),
                kind: if purpose == Use::Script {
                    Kind::Script
                } else {
                    kind_accepted(request)
                },
                time: self.page.date.as_millisecond(),
            },
            body,
            page: &self.page,
            passed,
            loosest: self.options.matching,
            is_trusted,
            takes_hollow: self.options.takes_hollow,
            headers: turn.is_some().then_some(&request.headers),
            had: &had,
        };
        let urgency = Urgency::of(url, &self.page.url, purpose == Use::Page);
        let outgoing = Outgoing {
            headers: &request.headers,
            body: &request.body,
            page: &self.page.url,
            urgency,
            as_linked: None,
        };
        let answer = match self.answered_document(url, purpose)? {
            Some(id) => Ok(id),
            None => origin.answer(&wanted, may_send.then_some(outgoing)).await?,
        };
        let id = match answer {
            Ok(id) => id,
            Err(cause) => match self.guess(&wanted)? {
                Some(id) => id,
                None => return Ok(Found::Nothing(cause)),
            },
        };
        if purpose == Use::Script && self.is_blocked_by_content(id, request, url)? {
            return Ok(Found::Blocked);
        }
        if let Some(turn) = turn
            && !had.contains(&id)
        {
            self.state.lock().had.entry(turn).or_default().push(id);
        }
        self.note_answer(id, request, &wanted)?;
        Ok(Found::Answer(id))
    }

    /// The page's document as it came once its consent banner had been answered, if that is wanted.
    fn answered_document(&self, url: &Url, purpose: Use) -> io::Result<Option<RecordId>> {
        if purpose != Use::Page {
            return Ok(None);
        }
        let consent = self.context.acted_on(&self.page.url).consent;
        let Some(id) = consent.and_then(|consent| consent.document) else {
            return Ok(None);
        };
        let document = self.context.origin.recording.record(id)?;
        Ok((document.uri() == Some(url.as_str())).then_some(id))
    }

    /// What a response gets before its first script, if it is a document.
    fn start_state(&self, record: &Record, request: &PausedRequest, url: &Url) -> StartState {
        let Some(destination) = request.destination else {
            return StartState::default();
        };
        let page = (destination == Destination::Page).then_some(&self.page.url);
        let mut state = self.context.start_state(url, page);
        if self.options.recorded_cookies {
            state.extend(saved_storage(record).unwrap_or_default());
        }
        state
    }

    fn guess(&self, wanted: &Wanted) -> io::Result<Option<RecordId>> {
        if !self.options.guesses || !wanted.passed.is_empty() {
            return Ok(None);
        }
        let Request { url, method, .. } = wanted.request;
        match self
            .context
            .origin
            .recording
            .guess(url, Some(method), &self.page)?
        {
            Some(id) if wanted.is_trusted || !self.has_private_address(id)? => Ok(Some(id)),
            _ => Ok(None),
        }
    }

    /// Notes what an answer means for the observation, and for the later requests of this visit.
    fn note_answer(
        &self,
        id: RecordId,
        request: &PausedRequest,
        wanted: &Wanted,
    ) -> io::Result<()> {
        let origin = &self.context.origin;
        let url = wanted.request.url;
        let (purpose, kind) = purpose(request);
        let answered = (request.method == "GET" && !self.options.guesses).then(|| url.clone());
        self.sink
            .observation
            .lock()
            .note_answer(id, purpose, answered);
        let record = origin.recording.record(id)?;
        if self.options.notes_layout
            && (record.uri() != Some(&request.url) || request.method != "GET")
        {
            let closeness = origin
                .recording
                .closest(wanted)?
                .map(|(closeness, _)| closeness);
            self.sink.observation.lock().matches.extend(closeness);
        }
        let next = redirect_of(&record, url);
        if kind == "stylesheet" && origin.is_live() {
            let named = self
                .context
                .sheets
                .references(&record, "UTF-8", false, &origin.store)?;
            let imported = named
                .into_iter()
                .filter(|named| named.role == Role::Sheet)
                .map(|sheet| sheet.url);
            self.state
                .lock()
                .imports
                .note(url, imported.chain(next.clone()));
        }
        let mut state = self.state.lock();
        if next.is_some() {
            state
                .chains
                .insert(request.id.clone(), [wanted.passed, &[id]].concat());
        } else if request.destination.is_some() {
            state.epochs.insert(
                request.frame.clone(),
                record.date().unwrap_or(self.page.date).as_second(),
            );
            state.documents.insert(request.frame.clone(), url.clone());
            let is_private = wanted.is_trusted && origin.is_private(url);
            state
                .trust
                .note_document(&request.frame, purpose == Use::Page, is_private);
        }
        Ok(())
    }

    fn deliver(
        &self,
        (id, mut record): (RecordId, Record),
        request: &PausedRequest,
        url: &Url,
    ) -> io::Result<Option<Reply>> {
        let origin = &self.context.origin;
        let is_document =
            request.destination == Some(Destination::Page) && redirect_of(&record, url).is_none();
        if let Some(pieces) = origin.recording.pieces_around(&record)? {
            record = from_pieces(&pieces, request, &origin.store)?.unwrap_or(record);
        }
        if is_document && !is_page(&record, &origin.store)? {
            self.state.lock().arrive(Err(VisitError::NotAPage));
            return Ok(Some(Reply::stay()));
        }
        let start = self.start_state(&record, request, url);
        let shown = show(
            &record,
            request,
            url,
            (&self.options, &start),
            &origin.store,
        )?;
        let Some(mut reply) = shown else {
            return Ok(None);
        };
        if origin.recording.is_foreign(id, &self.page.url)? {
            reply
                .headers
                .retain(|(name, _)| !name.eq_ignore_ascii_case("set-cookie"));
        }
        if self.options.series.is_some() && (300..400).contains(&reply.status) {
            // The cache would not tell where it has led.
            reply
                .headers
                .push(("Cache-Control".into(), "no-store".into()));
        }
        if self.caches_parts {
            match purpose(request) {
                (_, "image" | "font" | "stylesheet") if reply.status == 200 => {
                    reply.set_caching("max-age=86400");
                }
                // A later visit may withhold it, delay it or choose another capture.
                (Use::Script, _) => reply.set_caching("no-store"),
                _ => {}
            }
        }
        if self.options.recorded_cookies {
            let cookies = origin.recording.cookies(id)?.unwrap_or_default();
            let set = |cookie: &str| {
                (
                    "Set-Cookie".to_owned(),
                    format!("{}; Path=/", cookie.trim()),
                )
            };
            reply
                .headers
                .splice(0..0, cookies.split_terminator(';').map(set));
        }
        if is_document {
            self.state.lock().arrive(Ok(id));
        }
        Ok(Some(if origin.is_live() {
            reply
        } else {
            reply.open_to(request)
        }))
    }

    /// Notes what the tab had from an earlier page as if it had been asked for.
    pub fn note_reused(&self, reused: &BTreeSet<(String, bool)>) -> io::Result<()> {
        if self.options.series.is_none() {
            return Ok(());
        }
        for (url, is_script) in reused {
            let Ok(url) = Url::parse(url) else { continue };
            let is_noted = self.sink.observation.lock().answered.contains(&url);
            if !is_noted && let Some(id) = self.context.origin.recording.find(&url, &self.page)? {
                let purpose = if *is_script { Use::Script } else { Use::Other };
                self.sink
                    .observation
                    .lock()
                    .note_answer(id, purpose, Some(url));
            }
        }
        Ok(())
    }

    /// Waits for the requests that our client is holding back or trying again. True if there was
    /// one.
    pub async fn unstalled(&self) -> bool {
        self.context.origin.unstalled(&self.page.url).await
    }
}

impl VisitState {
    fn arrive(&mut self, document: Result<RecordId, VisitError>) {
        (self.awaits_page, self.fetches_page, self.document) = (false, false, Some(document));
    }
}
