//! Follows a tab's events: sets up each new frame and worker before it runs.

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::connection::{BROWSER, Connection, Message};
use crate::coverage::precise_coverage;
use crate::state::{State, text};
use crate::{Error, PausedRequest, TabOptions};

/// The global function through which injected scripts add to [`Log::notes`](crate::Log::notes).
const BINDING: &str = "__leanwarcNote";
/// A process that has shown so many pages has gathered enough garbage.
const MAX_PAGES_A_TAB: u32 = 100;
/// Under coverage V8 keeps all earlier pages alive, and each take and each collection goes through them.
const MAX_COVERED_PAGES_A_TAB: u32 = 12;

pub(crate) struct Watcher {
    pub connection: Connection,
    pub options: TabOptions,
    pub state: Mutex<State>,
    pub changed: Notify,
    pub context: String,
    on_request: Box<dyn Fn(PausedRequest) + Send + Sync>,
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
                request.ancestors = state.ancestors(&request.frame);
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
        // A worklet waits for us like any other target of its page, whether or not we ask to attach to it.
        let filter = ["iframe", "worker", "worklet", "shared_storage_worklet", "auction_worklet"];
        let filter = filter.map(|kind| json!({"type": kind}));
        send(
            "Target.setAutoAttach",
            json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}),
        );
        send("Runtime.runIfWaitingForDebugger", json!({}));
    }
}
