//! Answers the requests of one visit, as a replay tool would.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use leanwarc_archive::{Blob, posted};
use leanwarc_browser::{Destination, PausedRequest};
use leanwarc_determinism::{Kind, PINS_URL, Request, pins_script};
use leanwarc_filters::{Query, Rule};
use parking_lot::Mutex;
use url::Url;

use crate::net::{Outgoing, Urgency};
use crate::ordering::{END_URL, Turnstile};
use crate::recording::{Wanted, redirect_of};
use crate::sheets::{Imports, TOO_DEEP};
use crate::showing::{Reply, from_pieces, is_page, show};
use crate::trust::Trust;
use crate::{Conditions, Failure, Notebook, Order, Page, Reach, RecordId, Role, Setting, Use, VisitError};

#[derive(Default)]
pub(crate) struct Progress {
    /// Set while the tab's own document is expected. At other times the tab may not navigate.
    pub awaits_page: bool,
    /// Set while the origin is asked for that document.
    pub fetches_page: bool,
    pub is_loaded: bool,
    /// The page's document, or why the tab got none.
    pub document: Option<Result<RecordId, VisitError>>,
    /// The redirects that led to and include each redirected request.
    chains: HashMap<String, Vec<RecordId>>,
    /// The capture time of each frame's document.
    epochs: HashMap<String, i64>,
    /// The URL of each frame's document.
    documents: HashMap<String, Url>,
    /// The answers that the reader has had to requests for code and data, by their method with their body, and their URL.
    pub had: HashMap<(String, Url), Vec<RecordId>>,
    /// Set once nothing more may be sent to the site.
    pub is_offline: bool,
    pub trust: Trust,
    imports: Imports,
}

pub(crate) struct Server {
    pub setting: Arc<Setting>,
    pub page: Page,
    pub conditions: Conditions,
    pub notebook: Notebook,
    pub progress: Mutex<Progress>,
    pub turnstile: Turnstile,
}

/// What a request is for, and its type as filter lists name it.
fn purpose(request: &PausedRequest) -> (Use, &'static str) {
    match (request.destination, request.resource_type.as_str()) {
        (Some(Destination::Page), _) => (Use::Page, "document"),
        (Some(_), _) => (Use::Frame, "subdocument"),
        (_, "Script") => (Use::Script, "script"),
        // A service worker fetches to fill its cache.
        (_, "XHR" | "Fetch") if request.is_background => (Use::Other, "xmlhttprequest"),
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
    Kind::of(request.header("accept").filter(|_| !is_stated_by_script).unwrap_or_default())
}

impl Server {
    /// `number` counts the requests of the visit.
    pub async fn serve(&self, request: PausedRequest, number: usize) {
        if request.url == END_URL {
            self.turnstile.pass_last(Order::FirstToLast).await;
            return request.respond(200, &[], b"");
        }
        let reply = self.reply(&request).await;
        match purpose(&request) {
            (Use::Script | Use::Data, _) if request.url != PINS_URL => self.turnstile.pass(number).await,
            (_, "image" | "font") => self.turnstile.pass_last(Order::LastToFirst).await,
            _ => {}
        }
        match reply {
            Some(reply) => request.respond(reply.status, &reply.headers, &reply.body),
            None => request.fail(),
        }
    }

    fn failure(&self, request: &PausedRequest) -> Option<Reply> {
        let not_found = Reply::new(404, "text/html", "<!doctype html>").open_to(request);
        (self.conditions.failure == Failure::NotFound).then_some(not_found)
    }

    async fn reply(&self, request: &PausedRequest) -> Option<Reply> {
        let url = Url::parse(&request.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let (origin, (purpose, kind)) = (&self.setting.origin, purpose(request));
        let (may_send, passed) = {
            let mut progress = self.progress.lock();
            if request.destination == Some(Destination::Away) || (purpose == Use::Page && !progress.awaits_page) {
                return Some(Reply::stay());
            }
            if request.url == PINS_URL && self.conditions.pinned {
                let epoch = progress.epochs.get(&request.frame).copied().unwrap_or(self.page.date.as_second());
                let pins = pins_script(&self.setting.profile, epoch + self.conditions.time_shift);
                return Some(Reply::new(200, "text/javascript", pins));
            }
            progress.fetches_page |= purpose == Use::Page;
            let needed = match (request.method.as_str(), progress.is_loaded) {
                ("GET" | "HEAD", _) => Reach::Safe,
                (_, false) => Reach::AnyAtLoad,
                (_, true) => Reach::Any,
            };
            let passed = request.redirected_from.as_ref().and_then(|id| progress.chains.remove(id));
            (origin.is_live() && !progress.is_offline && self.conditions.reach >= needed, passed.unwrap_or_default())
        };
        if let Some(rule) = self.blocking_rule(request, &url, kind) {
            self.note_lacking(&url, purpose);
            self.notebook.0.lock().blocked.insert(url, rule);
            return self.failure(request);
        }
        if let Some(reason) = origin.restrictions.refusal_of_part(&url).filter(|_| purpose != Use::Page) {
            self.note_lacking(&url, purpose);
            self.notebook.0.lock().missing.insert(url, reason);
            return self.failure(request);
        }
        if !may_send && request.method == "OPTIONS" && request.header("access-control-request-method").is_some() {
            return Some(Reply::stay().open_to(request));
        }
        if (purpose == Use::Data && self.conditions.withhold_data) || self.conditions.withheld.contains(&request.url) {
            return self.failure(request);
        }

        let asked = Request {
            url: &url,
            method: &request.method,
            posted: &posted(request.header("content-type").unwrap_or_default(), &request.body),
            referrer: request.header("referer"),
            kind: if purpose == Use::Script { Kind::Script } else { kind_accepted(request) },
            time: self.page.date.as_millisecond(),
        };
        let (body, loosest) = (Blob::of(&request.body), self.conditions.matching);
        let is_private = |id: &RecordId| origin.recording.get(*id).url().is_some_and(|url| origin.is_private(&url));
        // The crawl has checked the page's own URL.
        let is_trusted = (purpose == Use::Page || self.progress.lock().trust.covers(Some(&request.frame)))
            && passed.iter().all(is_private);
        // Pictures, fonts and styles are asked for again and again, and are not expected to change.
        let turn = (purpose != Use::Other).then(|| (format!("{} {}", request.method, body.digest), url.clone()));
        let had = turn.as_ref().and_then(|turn| self.progress.lock().had.get(turn).cloned()).unwrap_or_default();
        let wanted = Wanted {
            request: asked,
            body,
            page: &self.page,
            passed: &passed,
            loosest,
            is_trusted,
            takes_hollow: self.conditions.takes_hollow,
            headers: turn.is_some().then_some(&request.headers),
            had: &had,
        };
        let urgency = Urgency::of(&url, &self.page.url, purpose == Use::Page);
        let outgoing = Outgoing { headers: &request.headers, body: &request.body, urgency, as_linked: None };
        let Some(import_depth) = self.progress.lock().imports.depth(&url) else {
            self.notebook.0.lock().missing.insert(url, TOO_DEEP.into());
            return self.failure(request);
        };
        let answer = origin.answer(&wanted, may_send.then_some(outgoing)).await;
        let may_guess = self.conditions.guesses && passed.is_empty();
        let answer = answer.or_else(|cause| {
            let guess = may_guess.then(|| origin.recording.guess(&url, Some(&request.method), &self.page));
            guess.flatten().filter(|id| is_trusted || !is_private(id)).ok_or(cause)
        });
        let reply = answer.and_then(|id| {
            let answered = (request.method == "GET" && !self.conditions.guesses).then(|| url.clone());
            self.notebook.0.lock().note_answer(id, purpose, answered);
            if let Some(turn) = turn.filter(|_| !had.contains(&id)) {
                self.progress.lock().had.entry(turn).or_default().push(id);
            }
            let record = origin.recording.get(id);
            if self.conditions.notes_layout && (record.uri() != Some(&request.url) || request.method != "GET") {
                let closeness = origin.recording.closest(&wanted).map(|(closeness, _)| closeness);
                self.notebook.0.lock().matches.extend(closeness);
            }
            let next = redirect_of(&record, &url);
            if kind == "stylesheet" && origin.is_live() {
                let named = self.setting.sheets.references(&record, "UTF-8", false, origin).into_iter();
                let sheets = named.filter(|named| named.role == Role::Sheet).map(|sheet| sheet.url);
                sheets.chain(next.clone()).for_each(|url| self.progress.lock().imports.note(url, import_depth + 1));
            }
            if next.is_some() {
                self.progress.lock().chains.insert(request.id.clone(), [&passed[..], &[id]].concat());
            } else if request.destination.is_some() {
                let mut progress = self.progress.lock();
                progress.epochs.insert(request.frame.clone(), record.date().unwrap_or(self.page.date).as_second());
                progress.documents.insert(request.frame.clone(), url.clone());
                progress.trust.note_document(
                    &request.frame,
                    purpose == Use::Page,
                    is_trusted && origin.is_private(&url),
                );
            }
            let is_document = purpose == Use::Page && next.is_none();
            self.deliver(id, is_document, request).map_err(|fault| origin.note_disk_fault(fault))
        });
        match reply {
            Ok(reply) => reply,
            Err(cause) if purpose == Use::Page => {
                let advice =
                    if origin.is_live() { "Check the URL and the network" } else { "Name a page that the input holds" };
                self.progress
                    .lock()
                    .arrive(Err(VisitError::Unavailable(format!("cannot get {url}: {cause}. {advice}"))));
                Some(Reply::stay())
            }
            Err(cause) => {
                self.note_lacking(&url, purpose);
                self.notebook.0.lock().missing.insert(url, cause);
                self.failure(request)
            }
        }
    }

    fn blocking_rule(&self, request: &PausedRequest, url: &Url, kind: &str) -> Option<Rule> {
        let screen = self.conditions.screen.as_ref()?;
        // A frame's own document is asked for by its parent, and a frame without one counts as its parent.
        let own = request.destination.is_none().then_some(&request.frame);
        let frame = {
            let progress = self.progress.lock();
            own.into_iter().chain(request.ancestors()).find_map(|frame| progress.documents.get(frame).cloned())
        };
        screen.blocks_in(frame.as_ref().unwrap_or(&self.page.url), &Query { url, page: &self.page.url, kind })
    }

    fn note_lacking(&self, url: &Url, purpose: Use) {
        self.notebook.0.lock().lacking_scripts.extend((purpose == Use::Script).then(|| url.clone()));
    }

    fn deliver(&self, id: RecordId, is_document: bool, request: &PausedRequest) -> std::io::Result<Option<Reply>> {
        let origin = &self.setting.origin;
        let mut record = origin.recording.get(id);
        if let Some(pieces) = origin.recording.pieces_around(&record) {
            record = from_pieces(&pieces, request, &origin.store)?.unwrap_or(record);
        }
        if is_document && !is_page(&record, &origin.store)? {
            self.progress.lock().arrive(Err(VisitError::NotAPage));
            return Ok(Some(Reply::stay()));
        }
        let Some(mut reply) = show(&record, request, &self.conditions, &origin.store)? else { return Ok(None) };
        if origin.recording.is_foreign(id, &self.page.url) {
            reply.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("set-cookie"));
        }
        if self.conditions.series.is_some() && (300..400).contains(&reply.status) {
            // The cache would not tell where it has led.
            reply.headers.push(("Cache-Control".into(), "no-store".into()));
        }
        if self.conditions.recorded_cookies {
            let cookies = origin.recording.cookies(id).unwrap_or_default();
            let set = |cookie: &str| ("Set-Cookie".to_owned(), format!("{}; Path=/", cookie.trim()));
            reply.headers.splice(0..0, cookies.split_terminator(';').map(set));
        }
        if is_document {
            self.progress.lock().arrive(Ok(id));
        }
        Ok(Some(if origin.is_live() { reply } else { reply.open_to(request) }))
    }

    /// Notes what the tab had from an earlier page as if it had been asked for.
    pub fn note_reused(&self, reused: &BTreeSet<(String, bool)>) {
        for (url, is_script) in reused.iter().filter(|_| self.conditions.series.is_some()) {
            let Some(url) = Url::parse(url).ok().filter(|url| !self.notebook.0.lock().answered.contains(url)) else {
                continue;
            };
            if let Some(id) = self.setting.origin.recording.lookup(&url, &self.page) {
                self.notebook.0.lock().note_answer(id, if *is_script { Use::Script } else { Use::Other }, Some(url));
            }
        }
    }

    /// Waits for the requests that our client is holding back or trying again. True if there was one.
    pub async fn unstalled(&self) -> bool {
        match &self.setting.origin.live {
            Some(live) => live.errands(&self.page.url).unstalled().await,
            None => false,
        }
    }
}

impl Progress {
    fn arrive(&mut self, document: Result<RecordId, VisitError>) {
        (self.awaits_page, self.fetches_page, self.document) = (false, false, Some(document));
    }
}
