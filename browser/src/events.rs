//! Follows a tab's events: sets up each new frame and worker before it runs, and keeps a log.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Instant;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::connection::{BROWSER, Connection, Message};
use crate::coverage::{Scripts, precise_coverage};
use crate::{Destination, Error, PausedRequest, TabOptions};

/// The global function through which injected scripts add to [`Log::notes`].
const BINDING: &str = "__leanwarcNote";
/// A process that has shown so many pages has gathered enough garbage.
const MAX_PAGES_A_TAB: u32 = 100;
/// Under coverage V8 keeps all earlier pages alive, and each take and each collection goes through them.
const MAX_COVERED_PAGES_A_TAB: u32 = 12;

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
    /// What came from a [shared cache](crate::Kin::shares_cache) and was not asked for, and whether it is a script.
    pub reused: BTreeSet<(String, bool)>,
}

/// A frame with a document in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub(crate) session: String,
    pub(crate) id: String,
    pub(crate) context: i64,
    /// Whether it is the tab's top frame.
    pub is_top: bool,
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
    pub loaded: bool,
    pub crashed: bool,
    pub log: Log,
    /// The ID of the script that runs in each new document.
    pub frame_script: String,
    /// Those of its documents.
    pub origins: BTreeSet<String>,
    pub is_offered: bool,
    /// Whether something has started that could outlive its page.
    has_offspring: bool,
    earlier_pages: u32,
    /// The URL of the last request, and whether it is for a script. The cache answers at once.
    last_request: (String, bool),
    popups: HashSet<String>,
    service_workers: HashSet<String>,
    leaving: HashSet<String>,
}

pub(crate) struct Watcher {
    pub connection: Connection,
    pub options: TabOptions,
    pub state: Mutex<State>,
    pub changed: Notify,
    pub context: String,
    on_request: Box<dyn Fn(PausedRequest) + Send + Sync>,
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn first_line(value: &Value) -> String {
    text(value).lines().next().unwrap_or_default().chars().take(300).collect()
}

impl Watcher {
    pub fn new(
        connection: Connection,
        context: String,
        options: TabOptions,
        on_request: Box<dyn Fn(PausedRequest) + Send + Sync>,
    ) -> Self {
        Self { connection, options, state: Mutex::default(), changed: Notify::new(), context, on_request }
    }

    /// Whether the next page can have this tab. What the frames of other origins have stored is hard to find.
    pub fn suits(&self, next: &TabOptions) -> bool {
        let (own, state) = (&self.options, self.state.lock());
        let terms = |options: &TabOptions| (options.device, options.user_agent.clone(), options.skips_coverage);
        let is_clean = state.is_offered && !state.crashed && !state.has_offspring && state.origins.len() <= 1;
        let most = if own.skips_coverage { MAX_PAGES_A_TAB } else { MAX_COVERED_PAGES_A_TAB };
        is_clean && state.earlier_pages < most && own.kin.is_some() && own.kin == next.kin && terms(own) == terms(next)
    }

    pub fn handle(&self, Message { method, params, session, .. }: Message) {
        let mut state = self.state.lock();
        match method.as_str() {
            "Fetch.requestPaused" if state.is_offered => return PausedRequest::new(&self.connection, &params).fail(),
            "Fetch.requestPaused" => {
                let mut request = PausedRequest::new(&self.connection, &params);
                request.destination = (request.resource_type == "Document").then(|| state.destination(&request.frame));
                request.is_background = state.service_workers.contains(&request.frame);
                drop(state);
                return (self.on_request)(request);
            }
            "Target.attachedToTarget" => self.attach(&mut state, text(&params["sessionId"]), &params["targetInfo"]),
            "Target.detachedFromTarget" => {
                state.detach(text(&params["sessionId"]));
                self.connection
                    .abandon(text(&params["sessionId"]), |method| Error::Refused(method, "its target is gone".into()));
            }
            _ if !state.sessions.contains_key(&session) => return,
            "Inspector.targetCrashed" => {
                state.detach(&session);
                self.connection.abandon(&session, |_| Error::Crashed);
            }
            "Page.javascriptDialogOpening" => {
                self.connection.send(
                    &session,
                    "Page.handleJavaScriptDialog",
                    json!({"accept": true, "promptText": "1"}),
                );
            }
            "Debugger.paused" => self.connection.send(&session, "Debugger.resume", json!({})),
            _ => state.note(&method, &params, session),
        }
        self.changed.notify_waiters();
    }

    /// The target waits for its last command here, so all the others hold from its first statement.
    fn attach(&self, state: &mut State, session: &str, target: &Value) {
        let send = |method, params| self.connection.send(session, method, params);
        let (kind, id) = (text(&target["type"]), text(&target["targetId"]));
        let is_popup = kind == "page" && state.top.is_some();
        state.has_offspring |= state.top.is_some();
        if is_popup || target["browserContextId"].as_str().is_some_and(|context| context != self.context) {
            send("Runtime.runIfWaitingForDebugger", json!({}));
            if is_popup {
                state.popups.insert(id.into());
                self.connection.send(BROWSER, "Target.closeTarget", json!({"targetId": id}));
            }
            return;
        }
        if let Some((top, _)) = state.top.as_ref().filter(|_| kind == "service_worker") {
            self.connection.send(top, "Network.setBypassServiceWorker", json!({"bypass": true}));
        }
        state.sessions.insert(session.into(), kind.into());
        send("Runtime.enable", json!({}));
        send("Runtime.addBinding", json!({"name": BINDING}));
        send("Network.enable", json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}));
        send(
            "Network.setUserAgentOverride",
            json!({"userAgent": self.options.user_agent, "acceptLanguage": "en-US,en"}),
        );
        if !self.options.skips_coverage {
            send("Debugger.enable", json!({}));
            send("Debugger.setBreakpointsActive", json!({"active": false}));
            send("Profiler.enable", json!({}));
            send("Profiler.startPreciseCoverage", precise_coverage());
        }
        if matches!(kind, "page" | "iframe") {
            send("Page.enable", json!({}));
            // Replay tools do the same: they run no service worker and enforce no page's policy.
            // That turns the cache off, so a tab that shares one waits until there is a worker to pass by.
            if state.has_offspring || !self.options.kin.as_ref().is_some_and(|kin| kin.shares_cache) {
                send("Network.setBypassServiceWorker", json!({"bypass": true}));
            }
            send("Page.setBypassCSP", json!({"enabled": true}));
            send("Page.setInterceptFileChooserDialog", json!({"enabled": true}));
            // The tab adds its own, since it has to know the script's ID.
            if kind == "iframe" {
                send("Page.addScriptToEvaluateOnNewDocument", json!({"source": self.options.frame_script}));
            }
        } else {
            let script = format!("((workerUrl) => {{\n{}\n}})({})", self.options.worker_script, target["url"]);
            send("Runtime.evaluate", json!({"expression": script}));
        }
        match kind {
            "page" => state.top = Some((session.into(), id.into())),
            "worker" | "shared_worker" => drop(state.log.workers.insert(text(&target["url"]).into())),
            "service_worker" => drop(state.service_workers.insert(id.into())),
            _ => {}
        }
        let filter = json!([{"type": "iframe"}, {"type": "worker"}]);
        send(
            "Target.setAutoAttach",
            json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}),
        );
        send("Runtime.runIfWaitingForDebugger", json!({}));
    }
}

impl State {
    pub fn for_next_page(&self) -> Self {
        let (top, sessions) = (self.top.clone(), self.sessions.clone());
        Self { top, sessions, earlier_pages: self.earlier_pages + 1, ..Self::default() }
    }

    fn destination(&mut self, frame: &str) -> Destination {
        if self.top.as_ref().is_some_and(|(_, top)| top == frame) {
            Destination::Page
        } else if self.popups.contains(frame) || self.leaving.remove(frame) {
            Destination::Away
        } else {
            Destination::Frame
        }
    }

    fn detach(&mut self, session: &str) {
        self.crashed |= self.top.as_ref().is_some_and(|(top, _)| top == session);
        self.sessions.remove(session);
        self.frames.retain(|frame| frame.session != session);
        self.scripts.lose(session);
    }

    fn note(&mut self, method: &str, params: &Value, session: String) {
        match method {
            "Debugger.scriptParsed" => {
                let is_served =
                    matches!(self.sessions[&session].as_str(), "page" | "iframe" | "worker" | "shared_worker");
                self.scripts.parsed(session, params, is_served);
            }
            "Runtime.executionContextCreated" if params["context"]["auxData"]["isDefault"] == true => {
                let id = text(&params["context"]["auxData"]["frameId"]).to_owned();
                let is_top = self.top.as_ref().is_some_and(|(_, top)| *top == id);
                let origin = text(&params["context"]["origin"]);
                self.origins.extend(origin.starts_with("http").then(|| origin.into()));
                self.frames.retain(|frame| frame.id != id);
                self.frames.push(Frame { session, id, context: params["context"]["id"].as_i64().unwrap_or(0), is_top });
            }
            "Runtime.executionContextDestroyed" => {
                self.frames.retain(|frame| frame.session != session || params["executionContextId"] != frame.context);
            }
            "Runtime.executionContextsCleared" => self.frames.retain(|frame| frame.session != session),
            "Runtime.bindingCalled" => drop(self.log.notes.insert(text(&params["payload"]).into())),
            "Runtime.consoleAPICalled" if params["type"] == "warning" => {
                let (said, call) = (first_line(&params["args"][0]["value"]), &params["stackTrace"]["callFrames"][0]);
                let [line, column] = ["lineNumber", "columnNumber"].map(|name| call[name].as_u64().unwrap_or(0) + 1);
                self.log.warnings.insert(if said.is_empty() {
                    said
                } else {
                    format!("{said} at {}:{line}:{column}", text(&call["url"]))
                });
            }
            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                let said = [&details["exception"]["description"], &details["exception"]["value"], &details["text"]];
                self.log.errors.extend(said.into_iter().find(|value| value.is_string()).map(first_line));
            }
            "Page.loadEventFired" if self.sessions[&session] == "page" => self.loaded = true,
            "Page.frameRequestedNavigation" => {
                let reason = text(&params["reason"]);
                if reason == "anchorClick" || reason.starts_with("formSubmission") {
                    self.leaving.insert(text(&params["frameId"]).into());
                }
            }
            "Page.frameDetached" => self.loading.retain(|_, (_, frame)| params["frameId"] != **frame),
            "Network.requestWillBeSent" => self.request_sent(params),
            "Network.requestServedFromCache" => drop(self.log.reused.insert(self.last_request.clone())),
            "Network.loadingFinished" | "Network.loadingFailed" => {
                drop(self.loading.remove(text(&params["requestId"])))
            }
            // A response whose body the page never reads does not finish.
            "Network.responseReceived"
                if !matches!(text(&params["type"]), "Document" | "Script" | "Stylesheet" | "XHR") =>
            {
                self.loading.remove(text(&params["requestId"]));
            }
            _ => {}
        }
    }

    fn request_sent(&mut self, params: &Value) {
        let url = text(&params["request"]["url"]);
        self.last_request =
            (if url.starts_with("http") { url.into() } else { String::new() }, params["type"] == "Script");
        if !url.starts_with("http") {
            return;
        }
        // The end of a worker's own script is reported to no session that saw its start.
        if !text(&params["loaderId"]).is_empty() || matches!(text(&params["type"]), "XHR" | "Fetch") {
            self.loading.insert(text(&params["requestId"]).into(), (Instant::now(), text(&params["frameId"]).into()));
        }
        let initiator = &params["initiator"];
        if params["type"] == "Script" && initiator.get("stack").is_some() {
            self.log.late_scripts.insert(url.into());
        }
        let stacks = std::iter::successors(initiator.get("stack"), |stack| stack.get("parent"));
        let stack = stacks.filter_map(|stack| stack["callFrames"].as_array()).flatten().map(|call| &call["url"]);
        let causes = stack.chain([&initiator["url"], &params["redirectResponse"]["url"], &params["documentURL"]]);
        let causes = causes.map(text).filter(|cause| !cause.is_empty() && *cause != url).map(String::from);
        self.log.initiators.entry(url.into()).or_default().extend(causes);
    }
}
