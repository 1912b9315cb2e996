//! What a tab's events have told so far: its frames, its open requests and its log.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Instant;

use serde_json::Value;

use crate::request::{Destination, Routes, Unanswered};
use crate::scripts::Scripts;

/// Stands among the [initiators](Log::initiators) of each script that a worker or a worklet runs.
const IN_WORKER: &str = "about:worker";

/// What a tab's pages and workers said and did.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// The first line of each uncaught error.
    pub errors: BTreeSet<String>,
    /// The first argument of each `console.warn`, and where that was called unless it is empty.
    pub warnings: BTreeSet<String>,
    /// What injected scripts passed to `__leanwarcNote`.
    pub notes: BTreeSet<String>,
    /// The URLs that dedicated and shared workers were started from.
    pub workers: BTreeSet<String>,
    /// For each URL, the URLs of the scripts, sheets, documents and redirects that led to it.
    pub initiators: BTreeMap<String, BTreeSet<String>>,
    /// The scripts that running code asked for, by `import()` or with a new element.
    pub late_scripts: BTreeSet<String>,
    /// What came from a [shared cache](crate::TabReuseKey::shares_cache) and was not asked for, and
    /// whether it is a script.
    pub reused: BTreeSet<(String, bool)>,
}

/// A frame with a document in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub(crate) session: String,
    pub(crate) id: String,
    pub(crate) context: i64,
    /// Whether it is the tab's top frame.
    pub(crate) is_top: bool,
}

#[derive(Default)]
pub(crate) struct State {
    /// The session and the frame ID of the tab itself.
    pub top: Option<(String, String)>,
    /// The type of each session's target.
    pub sessions: HashMap<String, String>,
    pub frames: Vec<Frame>,
    pub scripts: Scripts,
    /// When each unfinished request was sent, and for which frame.
    pub loading: HashMap<String, (Instant, String)>,
    pub unanswered: Unanswered,
    pub loaded: bool,
    pub crashed: bool,
    pub log: Log,
    /// The ID of the script that runs in each new document.
    pub frame_script: String,
    /// Those of its documents.
    pub origins: BTreeSet<String>,
    pub is_offered: bool,
    /// Whether it was offered only to another load of its own page.
    pub is_for_same_page: bool,
    /// Whether something has started that could outlive its page.
    pub has_offspring: bool,
    pub earlier_pages: u32,
    /// The URL of the last request, and whether it is for a script. The cache answers at once.
    last_request: (String, bool),
    pub popups: HashSet<String>,
    pub service_workers: HashSet<String>,
    leaving: HashSet<String>,
    pub route: Option<String>,
    pub routes: Routes,
    /// The frame that each other one lies in.
    parents: HashMap<String, String>,
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn first_line(value: &Value) -> String {
    text(value)
        .lines()
        .next()
        .unwrap_or_default()
        .chars()
        .take(300)
        .collect()
}

impl Log {
    /// Takes in an event by which a page says something.
    fn note(&mut self, method: &str, params: &Value) {
        match method {
            "Runtime.bindingCalled" => drop(self.notes.insert(text(&params["payload"]).into())),
            "Runtime.consoleAPICalled" if params["type"] == "warning" => {
                let said = first_line(&params["args"][0]["value"]);
                let call = &params["stackTrace"]["callFrames"][0];
                let [line, column] =
                    ["lineNumber", "columnNumber"].map(|name| call[name].as_u64().unwrap_or(0) + 1);
                self.warnings.insert(if said.is_empty() {
                    said
                } else {
                    format!("{said} at {}:{line}:{column}", text(&call["url"]))
                });
            }
            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                let said = [
                    &details["exception"]["description"],
                    &details["exception"]["value"],
                    &details["text"],
                ];
                self.errors.extend(
                    said.into_iter()
                        .find(|value| value.is_string())
                        .map(first_line),
                );
            }
            _ => {}
        }
    }
}

impl State {
    pub fn for_next_page(&self) -> Self {
        let top = self.top.clone();
        let sessions = self.sessions.clone();
        Self {
            top,
            sessions,
            earlier_pages: self.earlier_pages + 1,
            ..Self::default()
        }
    }

    pub fn destination(&mut self, frame: &str) -> Destination {
        if self.top.as_ref().is_some_and(|(_, top)| top == frame) {
            Destination::Page
        } else if self.popups.contains(frame) {
            Destination::Away
        } else if self.leaving.remove(frame) {
            Destination::Onward
        } else {
            Destination::Frame
        }
    }

    /// The IDs of the frames around `frame`, from its parent outwards.
    pub fn ancestors(&self, frame: &str) -> Vec<String> {
        let outwards =
            std::iter::successors(self.parents.get(frame), |inner| self.parents.get(*inner));
        outwards.take(self.parents.len()).cloned().collect()
    }

    pub fn detach(&mut self, session: &str) {
        self.crashed |= self.top.as_ref().is_some_and(|(top, _)| top == session);
        self.sessions.remove(session);
        self.frames.retain(|frame| frame.session != session);
        self.scripts.lose(session);
    }

    pub fn note(&mut self, method: &str, params: &Value, session: String) {
        match method {
            "Debugger.scriptParsed" => {
                let is_served = matches!(
                    self.sessions[&session].as_str(),
                    "page" | "iframe" | "worker" | "shared_worker" | "worklet"
                );
                let url = text(&params["url"]);
                let is_of_frame = matches!(self.sessions[&session].as_str(), "page" | "iframe");
                if !is_of_frame && url.starts_with("http") {
                    let causes = self.log.initiators.entry(url.into()).or_default();
                    causes.insert(IN_WORKER.into());
                }
                self.scripts.parsed(session, params, is_served);
            }
            "Runtime.executionContextCreated"
                if params["context"]["auxData"]["isDefault"] == true =>
            {
                let id = text(&params["context"]["auxData"]["frameId"]).to_owned();
                let is_top = self.top.as_ref().is_some_and(|(_, top)| *top == id);
                let origin = text(&params["context"]["origin"]);
                self.origins
                    .extend(origin.starts_with("http").then(|| origin.into()));
                self.frames.retain(|frame| frame.id != id);
                self.frames.push(Frame {
                    session,
                    id,
                    context: params["context"]["id"].as_i64().unwrap_or(0),
                    is_top,
                });
            }
            "Runtime.executionContextDestroyed" => {
                self.frames.retain(|frame| {
                    frame.session != session || params["executionContextId"] != frame.context
                });
            }
            "Runtime.executionContextsCleared" => {
                self.frames.retain(|frame| frame.session != session)
            }
            "Page.loadEventFired" if self.sessions[&session] == "page" => self.loaded = true,
            "Runtime.bindingCalled"
                if let Some(url) = text(&params["payload"]).strip_prefix("route ") =>
            {
                self.route = (!url.is_empty()).then(|| url.into());
            }
            "Page.frameRequestedNavigation" => {
                let reason = text(&params["reason"]);
                if reason == "anchorClick" || reason.starts_with("formSubmission") {
                    self.leaving.insert(text(&params["frameId"]).into());
                }
            }
            "Page.frameAttached" => {
                self.parents.insert(
                    text(&params["frameId"]).into(),
                    text(&params["parentFrameId"]).into(),
                );
            }
            "Page.frameDetached" => self
                .loading
                .retain(|_, (_, frame)| params["frameId"] != **frame),
            "Network.requestWillBeSent" => self.request_sent(params),
            "Network.requestServedFromCache" => {
                self.log.reused.insert(self.last_request.clone());
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                drop(self.loading.remove(text(&params["requestId"])))
            }
            // A response whose body the page never reads does not finish.
            "Network.responseReceived"
                if !matches!(
                    text(&params["type"]),
                    "Document" | "Script" | "Stylesheet" | "XHR"
                ) =>
            {
                self.loading.remove(text(&params["requestId"]));
            }
            _ => self.log.note(method, params),
        }
    }

    fn request_sent(&mut self, params: &Value) {
        let url = text(&params["request"]["url"]);
        self.last_request = (
            if url.starts_with("http") {
                url.into()
            } else {
                String::new()
            },
            params["type"] == "Script",
        );
        if !url.starts_with("http") {
            return;
        }
        // The end of a worker's own script is reported to no session that saw its start.
        if !text(&params["loaderId"]).is_empty() || matches!(text(&params["type"]), "XHR" | "Fetch")
        {
            self.loading.insert(
                text(&params["requestId"]).into(),
                (Instant::now(), text(&params["frameId"]).into()),
            );
        }
        let id = text(&params["requestId"]).into();
        self.routes.lock().insert(id, self.route.clone());
        let initiator = &params["initiator"];
        if params["type"] == "Script" && initiator.get("stack").is_some() {
            self.log.late_scripts.insert(url.into());
        }
        let stacks = std::iter::successors(initiator.get("stack"), |stack| stack.get("parent"));
        let stack = stacks
            .filter_map(|stack| stack["callFrames"].as_array())
            .flatten()
            .map(|call| &call["url"]);
        let causes = stack.chain([
            &initiator["url"],
            &params["redirectResponse"]["url"],
            &params["documentURL"],
        ]);
        let causes = causes
            .map(text)
            .filter(|cause| !cause.is_empty() && *cause != url)
            .map(String::from);
        self.log
            .initiators
            .entry(url.into())
            .or_default()
            .extend(causes);
    }
}
