//! Answers a request for an archived URL as the page's own server once did.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimePrinter;
use leanwarc_archive::{Blob, Error, Head, MediaKind, Record, posted};
use leanwarc_determinism::{
    Closeness, DROP_INTEGRITY, Kind, Markup, PINS_URL, Request, open_to_all,
};
use parking_lot::Mutex;
use url::Url;

use crate::library::{Library, Match, get};
use crate::message::{ClientRequest, Reply};
use crate::recorded::is_editable;
use crate::sizes::{fit_css, fit_html};
use crate::snapshots::{Snapshots, clear_site_data};
use crate::turns::Turns;

const CLEAR_STORAGE: &str = include_str!("../page/clear_storage.js");
const FIRST_SCRIPTS: [&str; 2] = [include_str!("../page/epoch.js"), DROP_INTEGRITY];

/// At capture, service workers were registered but saw no request of the page. This one takes control, which
/// a page may wait for, and does nothing else.
const IDLE_WORKER: &str =
    "oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());";
/// Says how close the capture's URL is to the one asked for, or that there is none.
const MATCH_HEADER: &str = "Leanwarc-Match";

/// How to replay.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// How far a recorded URL may be from the one that is asked for.
    pub matching: Closeness,
    /// Whether to leave the archive's pins out.
    pub no_pins: bool,
    /// Bodies in the library's store, to serve in place of the archive's.
    pub substitutes: HashMap<Blob, Blob>,
}

/// An archive that answers requests.
pub struct Replay {
    pub(crate) library: Library,
    pub(crate) settings: Settings,
    pub(crate) snapshots: Mutex<Snapshots>,
    turns: Mutex<Turns>,
}

pub(crate) fn http_date(time: Timestamp) -> String {
    DateTimePrinter::new()
        .timestamp_to_rfc9110_string(&time)
        .unwrap_or_default()
}

/// The time that a Memento client asks for.
pub(crate) fn accepted_time(asked: &ClientRequest) -> Option<Timestamp> {
    jiff::fmt::rfc2822::DateTimeParser::new()
        .parse_timestamp(asked.header("accept-datetime")?)
        .ok()
}

pub(crate) fn request_of<'a>(
    asked: &'a ClientRequest,
    url: &'a Url,
    posted: &'a str,
    time: Timestamp,
) -> Request<'a> {
    // Browsers state the destination to secure origins only.
    let kind = match asked.header("sec-fetch-dest") {
        Some("script" | "worker" | "sharedworker") => Kind::Script,
        Some("empty") => Kind::Other,
        _ => Kind::of(asked.header("accept").unwrap_or_default()),
    };
    Request {
        method: &asked.method,
        posted,
        referrer: asked.header("referer"),
        kind,
        ..get(url, time)
    }
}

impl Replay {
    /// Replays `library`.
    pub fn new(library: Library, settings: Settings) -> Self {
        Self {
            library,
            settings,
            snapshots: Mutex::default(),
            turns: Mutex::default(),
        }
    }

    /// Answers from the snapshot nearest to `time`. With none, from that of the page that asks.
    pub fn answer(&self, asked: &ClientRequest, time: Option<Timestamp>) -> Reply {
        let mut reply = self
            .reply(asked, time.or_else(|| accepted_time(asked)))
            .unwrap_or_else(|fault| {
                tracing::warn!("{}: {fault}", asked.url);
                Reply::text(500, fault)
            });
        open_to_all(&mut reply.head.fields, |name| asked.header(name));
        reply
    }

    fn reply(&self, asked: &ClientRequest, given: Option<Timestamp>) -> Result<Reply, Error> {
        if asked.method == "OPTIONS" && asked.header("access-control-request-method").is_some() {
            return Ok(Reply::of_bytes(204, Head::default(), Vec::new()));
        }
        if asked.header("service-worker").is_some() {
            let idle = Reply::new(200, "text/javascript", IDLE_WORKER);
            return Ok(idle
                .with("Service-Worker-Allowed", "/")
                .with("Cache-Control", "no-cache"));
        }
        if self.settings.no_pins && asked.url.as_str() == PINS_URL {
            return Ok(Reply::new(200, "text/javascript", "").with("Cache-Control", "no-cache"));
        }
        let time = given.unwrap_or_else(|| {
            self.snapshots
                .lock()
                .of(&asked.url, asked.header("referer"))
        });
        let posted = posted(
            asked.header("content-type").unwrap_or_default(),
            &asked.body,
        );
        let request = request_of(asked, &asked.url, &posted, time);
        let is_document = is_navigation(asked);
        // A client that names a time asks for that capture, however often.
        let takes_turns = given.is_none();
        if takes_turns && is_document {
            self.turns.lock().open_page(&asked.url, request.referrer);
        }
        let has_had = |at: usize| takes_turns && self.turns.lock().has_had(at, request.referrer);
        let Some(Match { closeness, at }) =
            self.library
                .find_for(asked, &request, self.settings.matching, &has_had)?
        else {
            return Ok(miss(asked));
        };
        let Some(record) = self.library.record_for(asked, at)? else {
            return Ok(miss(asked));
        };
        let is_event_stream = asked.header("accept") == Some("text/event-stream");
        if is_event_stream && has_had(at) && !record.is_truncated() {
            // This tells a browser not to connect again.
            return Ok(Reply::of_bytes(204, Head::default(), Vec::new()));
        }
        let is_reset = is_document && takes_turns && self.snapshots.lock().takes_over(&asked.url);
        let page = if is_document {
            Some(asked.url.as_str())
        } else {
            request.referrer
        };
        if let Some(page) = page.filter(|_| takes_turns) {
            self.turns.lock().note(at, page);
        }
        let mut reply = self.shown(asked, &record, time, is_reset)?;
        if is_document && given.is_none() {
            // A frame's parts belong to its page's snapshot, though the frame may be older.
            let is_top = asked
                .header("sec-fetch-dest")
                .map_or(request.referrer.is_none(), |to| to == "document");
            // An index has dates to the second. Beside those, the record's own date could seem
            // later than the page's first requests.
            let indexed = self.library.captures[at].date;
            self.snapshots
                .lock()
                .show(&asked.url, if is_top { indexed } else { time });
        }
        if is_reset {
            clear_site_data(asked, &mut reply.head);
        }
        // The live stream had not ended either.
        reply.stays_open = is_event_stream && record.is_truncated();
        // Another snapshot may have another body for this URL.
        let reply = reply
            .with("Cache-Control", "private, no-cache")
            .with(MATCH_HEADER, name_of(closeness));
        reply.ranged(asked.header("range")).map_err(Error::Staging)
    }

    /// `record` as a browser needs it, in the snapshot of `time`. A document that `is_reset` starts with no storage.
    fn shown(
        &self,
        asked: &ClientRequest,
        record: &Record,
        time: Timestamp,
        is_reset: bool,
    ) -> Result<Reply, Error> {
        let is_document = is_navigation(asked);
        let holds = |base: &Url, name: &str| {
            base.join(name).is_ok_and(|url| {
                self.library
                    .find(&get(&url, time), self.settings.matching)
                    .is_some()
            })
        };
        let add_to_document = |markup: &Markup, html: &mut Vec<u8>| {
            add_first_scripts(
                markup,
                html,
                record.content_type(),
                record.date().unwrap_or(time),
                is_reset,
            );
            let base = markup
                .base
                .as_ref()
                .and_then(|href| asked.url.join(href).ok());
            fit_html(html, &|name| {
                holds(base.as_ref().unwrap_or(&asked.url), name)
            });
        };
        let reply = self.as_stored(record)?.adapted(
            record,
            &asked.url,
            is_document.then_some(add_to_document),
        );
        let mut reply = reply.map_err(Error::Staging)?;
        if is_editable(record) && Kind::of(record.content_type()) == Kind::Style {
            reply = reply
                .edited(|css| fit_css(css, &|name| holds(&asked.url, name)))
                .map_err(Error::Staging)?;
        }
        if is_document && record.media_kind() == MediaKind::Html && asked.url.scheme() == "https" {
            // Many archives hold a secure page's parts under `http`, which a browser would block.
            reply
                .head
                .set("Content-Security-Policy", "upgrade-insecure-requests");
        }
        Ok(reply)
    }

    pub(crate) fn as_stored(&self, record: &Record) -> Result<Reply, Error> {
        let body = *self
            .settings
            .substitutes
            .get(&record.payload)
            .unwrap_or(&record.payload);
        let mut reply =
            Reply::recorded(record, body, self.library.store()).map_err(Error::Staging)?;
        let date = http_date(record.date().unwrap_or_default());
        // A browser reckons the life of a cookie from this.
        if reply.head.get("date").is_none() {
            reply.head.push("Date", &date);
        }
        Ok(reply.with("Memento-Datetime", date))
    }
}

pub(crate) fn is_navigation(asked: &ClientRequest) -> bool {
    asked.header("upgrade-insecure-requests").is_some()
        || asked.header("sec-fetch-mode") == Some("navigate")
}

fn name_of(closeness: Closeness) -> &'static str {
    match closeness {
        Closeness::Exact => "exact",
        Closeness::OtherScheme | Closeness::Canonical => "canonical",
        Closeness::WithoutQuery => "without-query",
        Closeness::Near => "near",
    }
}

/// The browser keeps it, so a page that polls stops asking.
pub(crate) fn miss(asked: &ClientRequest) -> Reply {
    tracing::debug!("not in the archive: {} {}", asked.method, asked.url);
    let page = "<!doctype html><meta name=viewport content='width=device-width'><title>Not in the archive</title>\
                <body style='font:16px system-ui;margin:2rem'><h1>Not in the archive</h1><p style='overflow-wrap:anywhere'>";
    // A frame stays empty, as it was when the page was explored.
    let is_frame = asked
        .header("sec-fetch-dest")
        .map_or(asked.header("referer").is_some(), |to| to != "document");
    let body = match is_navigation(asked) && !is_frame {
        true => format!("{page}{}", html_escape::encode_text(asked.url.as_str())),
        false => "<!doctype html>".into(),
    };
    let reply = Reply::new(404, "text/html; charset=utf-8", body)
        .with("Cache-Control", "private, max-age=3600");
    reply
        .with("Vary", "Origin, Accept")
        .with(MATCH_HEADER, "none")
}

fn add_first_scripts(
    markup: &Markup,
    html: &mut Vec<u8>,
    content_type: &str,
    date: Timestamp,
    is_reset: bool,
) {
    let Some(at) = markup.before_scripts() else {
        return;
    };
    let lines = FIRST_SCRIPTS
        .iter()
        .chain(is_reset.then_some(&CLEAR_STORAGE))
        .flat_map(|script| script.lines())
        .map(str::trim);
    let code: String = lines
        .filter(|line| !line.starts_with("//") && !line.starts_with("/**"))
        .collect();
    let code = if content_type.contains("xml") {
        html_escape::encode_text(&code)
    } else {
        code.as_str().into()
    };
    let tag = format!(
        "<script data-epoch=\"{}\">{code}</script>",
        date.as_second()
    );
    html.splice(at..at, tag.into_bytes());
}
