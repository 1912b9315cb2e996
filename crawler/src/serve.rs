//! Answers the requests of one visit, as a replay tool would.

use std::collections::HashMap;
use std::sync::Arc;

use leanwarc_archive::{Blob, MediaKind, Record, posted};
use leanwarc_browser::{Destination, PausedRequest};
use leanwarc_determinism::{Callback, Kind, Markup, PINS_URL, Request, is_withheld, open_to_all, pins_script};
use leanwarc_filters::Query;
use parking_lot::Mutex;
use url::Url;

use crate::live::Outgoing;
use crate::ordering::Turnstile;
use crate::recording::{Wanted, redirect_of};
use crate::{Conditions, Failure, Notebook, Page, Reach, RecordId, Setting, Use, VisitError};

/// A body reaches the browser in one message, so larger ones are recorded but not shown.
const MAX_SHOWN: u64 = 48 << 20;
const MAX_SHOWN_MEDIA: u64 = 8 << 20;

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
}

pub(crate) struct Server {
    pub setting: Arc<Setting>,
    pub page: Page,
    pub conditions: Conditions,
    pub notebook: Notebook,
    pub progress: Mutex<Progress>,
    pub turnstile: Turnstile,
}

struct Reply {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

impl Reply {
    fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: vec![("Content-Type".into(), content_type.into())], body: body.into() }
    }

    /// A frame that gets this stays as it is.
    fn stay() -> Self {
        Self::new(204, "text/plain", "")
    }

    fn open_to(mut self, request: &PausedRequest) -> Self {
        open_to_all(&mut self.headers, |name| request.header(name));
        self
    }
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
        let reply = self.reply(&request).await;
        match purpose(&request) {
            (Use::Script | Use::Data, _) if request.url != PINS_URL => self.turnstile.pass(number).await,
            (_, "image" | "font") => self.turnstile.pass_image().await,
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
                return Some(Reply::new(200, "text/javascript", pins_script(&self.setting.profile, epoch)));
            }
            progress.fetches_page |= purpose == Use::Page;
            let needed = match (request.method.as_str(), progress.is_loaded) {
                ("GET" | "HEAD", _) => Reach::Safe,
                (_, false) => Reach::AnyAtLoad,
                (_, true) => Reach::Any,
            };
            let passed = request.redirected_from.as_ref().and_then(|id| progress.chains.remove(id));
            (origin.is_live() && self.conditions.reach >= needed, passed.unwrap_or_default())
        };
        let query = Query { url: &url, page: &self.page.url, kind };
        if let Some(rule) = self.conditions.screen.as_ref().and_then(|screen| screen.blocks(&query)) {
            self.notebook.0.lock().blocked.insert(url, rule);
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
        let wanted = Wanted { request: asked, body, page: &self.page, passed: &passed, loosest };
        let outgoing = Outgoing { headers: &request.headers, body: &request.body, is_page: purpose == Use::Page };
        let answer = origin.answer(&wanted, may_send.then_some(outgoing)).await;
        let may_guess = self.conditions.guesses && passed.is_empty();
        let answer = answer.or_else(|cause| {
            may_guess.then(|| origin.recording.guess(&url, Some(&request.method), &self.page)).flatten().ok_or(cause)
        });
        let reply = answer.and_then(|id| {
            let record = origin.recording.get(id);
            self.notebook.0.lock().note_answer(
                id,
                purpose,
                (request.method == "GET" && !self.conditions.guesses).then(|| url.clone()),
            );
            let mut reply = self.replay(&record, request).map_err(|fault| origin.note_disk_fault(fault))?;
            if let (true, Some(reply)) = (self.conditions.recorded_cookies, &mut reply) {
                let cookies = origin.recording.cookies(id).unwrap_or_default();
                let set = |cookie: &str| ("Set-Cookie".to_owned(), format!("{}; Path=/", cookie.trim()));
                reply.headers.splice(0..0, cookies.split_terminator(';').map(set));
            }
            let mut progress = self.progress.lock();
            if redirect_of(&record, &url).is_some() {
                progress.chains.insert(request.id.clone(), [&passed[..], &[id]].concat());
            } else if request.destination.is_some() {
                progress.epochs.insert(request.frame.clone(), record.date().unwrap_or(self.page.date).as_second());
                if purpose == Use::Page {
                    let is_page = reply.as_ref().is_some_and(|reply| is_shown_as_page(&record, &reply.body));
                    progress.arrive(if is_page { Ok(id) } else { Err(VisitError::NotAPage) });
                    return Ok(reply.filter(|_| is_page).or(Some(Reply::stay())));
                }
            }
            Ok(if origin.is_live() { reply } else { reply.map(|reply| reply.open_to(request)) })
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
                self.notebook.0.lock().missing.insert(url, cause);
                self.failure(request)
            }
        }
    }

    /// A record as the browser gets it, or `None` if it cannot be shown.
    fn replay(&self, record: &Record, request: &PausedRequest) -> std::io::Result<Option<Reply>> {
        let payload = self.conditions.substitutes.get(&record.payload).unwrap_or(&record.payload);
        let limit = if request.resource_type == "Media" { MAX_SHOWN_MEDIA } else { MAX_SHOWN };
        if payload.len > limit || record.header("content-encoding").is_some() {
            return Ok(None);
        }
        let body = if request.method == "HEAD" { Vec::new() } else { self.setting.origin.store.get(*payload)? };
        let mut reply = Reply::new(record.status().unwrap_or(200), record.content_type(), body);
        if let Some(http) = &record.http {
            reply.headers = http.fields.iter().filter(|(name, _)| !is_withheld(name)).cloned().collect();
        }
        if request.destination.is_some() && record.media_kind() == MediaKind::Html {
            let markup = Markup::scan(&reply.body);
            markup.unlock(&mut reply.body);
            if self.conditions.pinned {
                markup.pin(&mut reply.body);
            }
        }
        let urls = record.url().zip(Url::parse(&request.url).ok());
        urls.and_then(|(recorded, asked)| Callback::between(&recorded, &asked))
            .inspect(|callback| callback.rename(&mut reply.body));
        reply.headers.push(("Content-Length".into(), reply.body.len().to_string()));
        Ok(Some(reply))
    }
}

impl Progress {
    fn arrive(&mut self, document: Result<RecordId, VisitError>) {
        (self.awaits_page, self.fetches_page, self.document) = (false, false, Some(document));
    }
}

fn is_shown_as_page(record: &Record, body: &[u8]) -> bool {
    let is_download =
        record.header("content-disposition").is_some_and(|how| how.trim_start().starts_with("attachment"));
    let is_markup = record.media_kind() == MediaKind::Html
        || record.content_type().starts_with("image/svg")
        || (record.content_type().is_empty() && body.trim_ascii_start().starts_with(b"<"));
    is_markup && !is_download && !body.is_empty()
}
