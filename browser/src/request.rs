//! A request that the browser holds until we answer it.
//!
//! Unlike a proxy, DevTools gives each request's type and frame, which filters and pins need, and it
//! needs no certificate authority.

use std::collections::{HashMap, HashSet};
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chromiumoxide_cdp::cdp::browser_protocol::{fetch, network};
use parking_lot::Mutex;
use serde_json::Value;

use crate::connection::{BROWSER, Connection};
use crate::state::State;

/// Where a document would be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The tab itself.
    Page,
    /// A frame in it.
    Frame,
    /// A frame that a link or a form sends on.
    Onward,
    /// A new window.
    Away,
}

/// A request of a page, a frame or a worker.
#[derive(Debug, Default)]
pub struct Request {
    /// Its ID.
    pub id: String,
    /// The ID of the request that was redirected to this one.
    pub redirected_from: Option<String>,
    /// Its URL, without a fragment.
    pub url: String,
    /// Its method.
    pub method: String,
    /// Its headers, with the tab's cookies.
    pub headers: Vec<(String, String)>,
    /// Its body.
    pub body: Vec<u8>,
    /// Its type as DevTools names it: `Document`, `Script`, `XHR` and so on.
    pub resource_type: String,
    /// Set for a document.
    pub destination: Option<Destination>,
    /// The ID of the frame that it is for.
    pub frame: String,
    /// The IDs of the frames around that one, from the parent outwards.
    pub ancestors: Vec<String>,
    /// Whether a service worker makes it.
    pub is_background: bool,
    /// The [route](crate::Tab::route) that the page is on.
    pub route: Option<String>,
}

impl Request {
    /// What `Fetch.requestPaused` tells of it.
    pub(crate) fn of(event: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let request = &event["request"];
        let headers = request["headers"].as_object().into_iter().flatten();
        let parts = request["postDataEntries"].as_array().into_iter().flatten();
        Self {
            id: text(&event["requestId"]),
            redirected_from: event["redirectedRequestId"].as_str().map(Into::into),
            url: text(&request["url"]),
            method: text(&request["method"]),
            headers: headers
                .map(|(name, value)| (name.clone(), text(value)))
                .collect(),
            body: parts
                .filter_map(|part| STANDARD.decode(part["bytes"].as_str()?).ok())
                .flatten()
                .collect(),
            resource_type: text(&event["resourceType"]),
            frame: text(&event["frameId"]),
            ..Self::default()
        }
    }

    /// The value of a header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }
}

/// The network IDs of the requests that a tab need not wait for.
pub(crate) type Unanswered = Arc<Mutex<HashSet<String>>>;

/// The route that the page was on when it made each request, by the request's network ID.
pub(crate) type Routes = Arc<Mutex<HashMap<String, Option<String>>>>;

/// So many milliseconds are waited for the page to tell of a request that the browser holds.
const TELLING_TIME: u32 = 200;

/// A request that the browser holds until it is answered.
pub struct PausedRequest {
    connection: Connection,
    request: Request,
    /// Its ID among the tab's open requests, and those of them that will get no answer.
    network_id: String,
    unanswered: Unanswered,
    routes: Routes,
}

impl Deref for PausedRequest {
    type Target = Request;

    fn deref(&self) -> &Request {
        &self.request
    }
}

impl PausedRequest {
    pub(crate) fn new(
        connection: &Connection,
        request: Request,
        event: &Value,
        state: &State,
    ) -> Self {
        Self {
            connection: connection.clone(),
            request,
            network_id: event["networkId"].as_str().unwrap_or_default().into(),
            unanswered: Arc::clone(&state.unanswered),
            routes: Arc::clone(&state.routes),
        }
    }

    /// Fails the request of an `event` that no page is waiting for.
    pub(crate) fn refuse(connection: &Connection, event: &Value) {
        Self::new(connection, Request::of(event), event, &State::default()).fail();
    }

    /// Makes [`Request::route`] that of the moment at which the page made the request. The browser's
    /// word of a request and the page's word of its route may overtake each other.
    pub async fn settle_route(&mut self) {
        for _ in (0..TELLING_TIME).filter(|_| !self.network_id.is_empty()) {
            if let Some(route) = self.routes.lock().get(&self.network_id) {
                return self.request.route.clone_from(route);
            }
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }

    /// Lets the page wait for it for ever.
    pub fn leave_unanswered(self) {
        self.unanswered.lock().insert(self.network_id);
    }

    /// Answers it. `body` has no content coding.
    pub fn respond(self, status: u16, headers: &[(String, String)], body: &[u8]) {
        // One malformed header would make the browser refuse the whole answer.
        let is_token = |name: &str| {
            name.bytes()
                .all(|b| b.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&b))
        };
        let valid = headers.iter().filter(|(name, value)| {
            !name.is_empty() && is_token(name) && !value.contains(['\0', '\r', '\n'])
        });
        let answer = fetch::FulfillRequestParams {
            response_phrase: Some(if status == 200 { "OK" } else { "Status" }.into()),
            response_headers: Some(
                valid
                    .map(|(name, value)| fetch::HeaderEntry::new(name, value))
                    .collect(),
            ),
            body: Some(STANDARD.encode(body).into()),
            ..fetch::FulfillRequestParams::new(self.id.clone(), status)
        };
        let answered = self.connection.call(BROWSER, answer);
        tokio::spawn(async move {
            if answered.await.is_err() {
                self.fail();
            }
        });
    }

    /// Fails it as a network error would.
    pub fn fail(self) {
        self.connection.send(
            BROWSER,
            fetch::FailRequestParams::new(self.request.id, network::ErrorReason::Failed),
        );
    }
}
