//! Follows a tab's events: sets up each new frame and worker before it runs.

use chromiumoxide_cdp::cdp::browser_protocol::browser::BrowserContextId;
use chromiumoxide_cdp::cdp::browser_protocol::{network, page, target};
use chromiumoxide_cdp::cdp::js_protocol::{debugger, profiler, runtime};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::Notify;

use crate::connection::{BROWSER, Connection, Message};
use crate::error::Error;
use crate::options::TabOptions;
use crate::request::{PausedRequest, Request};
use crate::state::{State, text};

/// The global function through which injected scripts add to [`Log::notes`](crate::Log::notes).
const BINDING: &str = "__leanwarcNote";
/// A process that has shown so many pages has gathered enough garbage.
const MAX_PAGES_A_TAB: u32 = 100;
/// Under coverage V8 keeps all earlier pages alive, and each take and each collection goes through
/// them.
const MAX_COVERED_PAGES_A_TAB: u32 = 12;

/// The command that holds each new target of these types before its first statement, and gives us a
/// session with it.
pub(crate) fn attach_to(kinds: &[&str]) -> target::SetAutoAttachParams {
    let filter = kinds.iter().map(|kind| target::FilterEntry {
        exclude: None,
        r#type: Some((*kind).into()),
    });
    target::SetAutoAttachParams {
        flatten: Some(true),
        filter: Some(target::TargetFilter::new(filter.collect::<Vec<_>>())),
        ..target::SetAutoAttachParams::new(true, true)
    }
}

pub(crate) struct Watcher {
    pub connection: Connection,
    pub options: TabOptions,
    pub state: Mutex<State>,
    pub changed: Notify,
    pub context: BrowserContextId,
    on_request: Box<dyn Fn(PausedRequest) + Send + Sync>,
}

impl Watcher {
    pub fn new(
        connection: Connection,
        context: BrowserContextId,
        options: TabOptions,
        on_request: Box<dyn Fn(PausedRequest) + Send + Sync>,
    ) -> Self {
        Self {
            connection,
            options,
            state: Mutex::default(),
            changed: Notify::new(),
            context,
            on_request,
        }
    }

    /// Whether the next page can have this tab. What the frames of other origins have stored is
    /// hard to find, so only the page that had those frames may meet it again.
    pub fn suits(&self, next: &TabOptions) -> bool {
        let own = &self.options;
        let state = self.state.lock();
        let most = if own.skips_coverage {
            MAX_PAGES_A_TAB
        } else {
            MAX_COVERED_PAGES_A_TAB
        };
        let is_free = state.is_offered
            && !state.crashed
            && !state.has_offspring
            && state.earlier_pages < most;
        let is_kin = match (&own.reuse_key, &next.reuse_key) {
            (Some(own), Some(next)) if state.is_for_same_page => own.name == next.name,
            (Some(key), Some(next_key)) => {
                key == next_key && own.device == next.device && state.origins.len() <= 1
            }
            _ => false,
        };
        is_free
            && is_kin
            && own.user_agent == next.user_agent
            && own.skips_coverage == next.skips_coverage
    }

    pub fn handle(
        &self,
        Message {
            method,
            params,
            session,
            ..
        }: Message,
    ) {
        let mut state = self.state.lock();
        match method.as_str() {
            "Fetch.requestPaused" if state.is_offered => {
                return PausedRequest::refuse(&self.connection, &params);
            }
            "Fetch.requestPaused" => {
                let mut request = Request::of(&params);
                request.destination = (request.resource_type == "Document")
                    .then(|| state.destination(&request.frame));
                request.route.clone_from(&state.route);
                request.ancestors = state.ancestors(&request.frame);
                request.is_background = state.service_workers.contains(&request.frame);
                let paused = PausedRequest::new(&self.connection, request, &params, &state);
                drop(state);
                return (self.on_request)(paused);
            }
            "Target.attachedToTarget" => self.attach(
                &mut state,
                text(&params["sessionId"]),
                &params["targetInfo"],
            ),
            "Target.detachedFromTarget" => {
                state.detach(text(&params["sessionId"]));
                self.connection
                    .abandon(text(&params["sessionId"]), |method| {
                        Error::Refused(method, "its target is gone".into())
                    });
            }
            _ if !state.sessions.contains_key(&session) => return,
            "Inspector.targetCrashed" => {
                state.detach(&session);
                self.connection.abandon(&session, |_| Error::Crashed);
            }
            "Page.javascriptDialogOpening" => {
                self.connection.send(
                    &session,
                    page::HandleJavaScriptDialogParams {
                        accept: true,
                        prompt_text: Some("1".into()),
                    },
                );
            }
            "Debugger.paused" => self
                .connection
                .send(&session, debugger::ResumeParams::default()),
            _ => state.note(&method, &params, session),
        }
        self.changed.notify_waiters();
    }

    /// The target waits for its last command here, so all the others hold from its first statement.
    fn attach(&self, state: &mut State, session: &str, info: &Value) {
        let connection = &self.connection;
        let kind = text(&info["type"]);
        let id = text(&info["targetId"]);
        let is_popup = kind == "page" && state.top.is_some();
        let is_foreign = info["browserContextId"]
            .as_str()
            .is_some_and(|context| context != self.context.inner());
        state.has_offspring |= state.top.is_some();
        if is_popup || is_foreign {
            connection.send(session, runtime::RunIfWaitingForDebuggerParams::default());
            if is_popup {
                state.popups.insert(id.into());
                connection.send(BROWSER, target::CloseTargetParams::new(id.to_owned()));
            }
            return;
        }
        if kind == "service_worker"
            && let Some((top, _)) = &state.top
        {
            connection.send(top, network::SetBypassServiceWorkerParams::new(true));
        }
        state.sessions.insert(session.into(), kind.into());
        self.watch_target(session);
        if !self.options.skips_coverage {
            self.start_coverage(session);
        }
        if matches!(kind, "page" | "iframe") {
            self.prepare_document(session, kind == "page", state.has_offspring);
        } else {
            let script = format!(
                "((workerUrl) => {{\n{}\n}})({})",
                self.options.worker_script, info["url"]
            );
            connection.send(session, runtime::EvaluateParams::new(script));
        }
        match kind {
            "page" => state.top = Some((session.into(), id.into())),
            "worker" | "shared_worker" => drop(state.log.workers.insert(text(&info["url"]).into())),
            "service_worker" => drop(state.service_workers.insert(id.into())),
            _ => {}
        }
        // A worklet waits for us like any other target of its page, whether or not we ask to attach
        // to it.
        connection.send(
            session,
            attach_to(&[
                "iframe",
                "worker",
                "worklet",
                "shared_storage_worklet",
                "auction_worklet",
            ]),
        );
        connection.send(session, runtime::RunIfWaitingForDebuggerParams::default());
    }

    fn watch_target(&self, session: &str) {
        let connection = &self.connection;
        connection.send(session, runtime::EnableParams::default());
        connection.send(session, runtime::AddBindingParams::new(BINDING));
        let unbuffered = network::EnableParams::builder()
            .max_total_buffer_size(0)
            .max_resource_buffer_size(0);
        connection.send(session, unbuffered.build());
        let agent = network::SetUserAgentOverrideParams::new(&self.options.user_agent);
        connection.send(
            session,
            network::SetUserAgentOverrideParams {
                accept_language: Some("en-US,en".into()),
                ..agent
            },
        );
    }

    fn start_coverage(&self, session: &str) {
        let connection = &self.connection;
        connection.send(session, debugger::EnableParams::default());
        connection.send(session, debugger::SetBreakpointsActiveParams::new(false));
        connection.send(session, profiler::EnableParams::default());
        // Counting slows hot loops, but without it each take makes V8 forget the functions that it
        // has compiled and not yet run. It compiles those in parentheses early, so a bundle's lazy
        // modules would never be listed.
        let coverage = profiler::StartPreciseCoverageParams::builder()
            .call_count(true)
            .detailed(false);
        connection.send(session, coverage.build());
    }

    fn prepare_document(&self, session: &str, is_top: bool, has_offspring: bool) {
        let connection = &self.connection;
        connection.send(session, page::EnableParams::default());
        // Replay tools do the same: they run no service worker and enforce no page's policy. That
        // turns the cache off, so a tab that shares one waits until there is a worker to pass by.
        if has_offspring
            || !self
                .options
                .reuse_key
                .as_ref()
                .is_some_and(|key| key.shares_cache)
        {
            connection.send(session, network::SetBypassServiceWorkerParams::new(true));
        }
        connection.send(session, page::SetBypassCspParams::new(true));
        connection.send(
            session,
            page::SetInterceptFileChooserDialogParams::new(true),
        );
        // The tab adds its own, since it has to know the script's ID.
        if !is_top {
            connection.send(
                session,
                page::AddScriptToEvaluateOnNewDocumentParams::new(&self.options.frame_script),
            );
        }
    }
}
