//! A tab: loading a page, calling into its frames, and waiting for its requests.

use std::mem::take;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chromiumoxide_cdp::cdp::browser_protocol::{dom, emulation, network, page, storage};
use chromiumoxide_cdp::cdp::js_protocol::{debugger, runtime};
use chromiumoxide_types::Command;
use futures_util::future::try_join_all;
use serde_json::Value;

use crate::connection::BROWSER;
use crate::error::Error;
use crate::events::Watcher;
use crate::options::{Device, Point};
use crate::state::{Frame, Log, State};

/// A tab with its frames and workers.
pub struct Tab {
    pub(crate) watcher: Arc<Watcher>,
    pub(crate) session: String,
}

impl Tab {
    pub(crate) async fn attached(watcher: Arc<Watcher>) -> Result<Self, Error> {
        let mut tab = Self {
            watcher,
            session: String::new(),
        };
        tab.wait(Duration::from_secs(20), |state| state.top.is_some())
            .await;
        tab.session = tab
            .watcher
            .state
            .lock()
            .top
            .clone()
            .ok_or(Error::Hung("Target.createTarget"))?
            .0;
        tab.call(emulation::SetFocusEmulationEnabledParams::new(true))
            .await?;
        tab.present().await?;
        tab.add_frame_script().await.map(|()| tab)
    }

    /// Sets up the device and the cache that the options ask for.
    async fn present(&self) -> Result<(), Error> {
        let options = &self.watcher.options;
        self.call(emulation::SetTouchEmulationEnabledParams {
            enabled: options.device.touch,
            max_touch_points: options.device.touch.then_some(5),
        })
        .await?;
        if let Some(key) = &options.reuse_key {
            self.call(network::SetCacheDisabledParams::new(!key.shares_cache))
                .await?;
        }
        self.resize(options.device).await
    }

    /// The tab of `earlier`, without the cookies and the storage of its page.
    pub(crate) async fn inherited(watcher: Arc<Watcher>, earlier: &Watcher) -> Result<Self, Error> {
        let (session, origins, script) = {
            let state = earlier.state.lock();
            (
                state.top.clone().unwrap_or_default().0,
                state.origins.clone(),
                state.frame_script.clone(),
            )
        };
        let tab = Self { watcher, session };
        let cookies = storage::ClearCookiesParams {
            browser_context_id: Some(tab.watcher.context.clone()),
        };
        let clearing = tab.watcher.connection.call(BROWSER, cookies);
        let kinds = "local_storage,indexeddb,cache_storage,file_systems,storage_buckets";
        let calls = origins
            .iter()
            .map(|origin| tab.call(storage::ClearDataForOriginParams::new(origin, kinds)));
        let removing = tab.call(page::RemoveScriptToEvaluateOnNewDocumentParams::new(script));
        tokio::try_join!(
            try_join_all(calls),
            clearing,
            removing,
            tab.add_frame_script()
        )?;
        if earlier.state.lock().is_for_same_page {
            tab.emulate_media(&[], false).await?;
            tab.present().await?;
        }
        Ok(tab)
    }

    async fn add_frame_script(&self) -> Result<(), Error> {
        let source =
            page::AddScriptToEvaluateOnNewDocumentParams::new(&self.watcher.options.frame_script);
        let added = self.call(source).await?;
        self.watcher.state.lock().frame_script = added.identifier.into();
        Ok(())
    }

    /// Lets a later page of the same [`TabReuseKey`] have this tab. The caller has silenced its
    /// page, and has emptied what only the page can reach: its session storage and the window's
    /// name.
    pub fn offer(&self) {
        self.watcher.state.lock().is_offered = true;
    }

    /// As [`offer`](Self::offer), for another load of the same page, which is any with the same
    /// name in its key. That may be on another device, and may find what frames of other origins
    /// have stored.
    pub fn offer_to_same_page(&self) {
        let mut state = self.watcher.state.lock();
        state.is_offered = true;
        state.is_for_same_page = true;
    }

    pub(crate) fn call<C: Command>(
        &self,
        command: C,
    ) -> impl Future<Output = Result<C::Response, Error>> + use<C> {
        let answer = self
            .check_alive()
            .map(|()| self.watcher.connection.call(&self.session, command));
        async { answer?.await }
    }

    pub(crate) fn check_alive(&self) -> Result<(), Error> {
        if self.watcher.state.lock().crashed {
            Err(Error::Crashed)
        } else {
            Ok(())
        }
    }

    async fn wait(&self, limit: Duration, is_done: impl Fn(&State) -> bool) -> bool {
        let waiting = async {
            loop {
                let mut changed = pin!(self.watcher.changed.notified());
                changed.as_mut().enable();
                if self.check_alive().is_err() || is_done(&self.watcher.state.lock()) {
                    return;
                }
                changed.await;
            }
        };
        tokio::time::timeout(limit, waiting).await.is_ok()
    }

    /// Makes [`Log::initiators`] follow images and promises back to the scripts that started them.
    /// It slows the page down.
    pub async fn trace_requests(&self) -> Result<(), Error> {
        self.call(debugger::SetAsyncCallStackDepthParams::new(4))
            .await
            .map(drop)
    }

    /// Changes the window's size.
    pub async fn resize(
        &self,
        Device {
            width,
            height,
            touch,
        }: Device,
    ) -> Result<(), Error> {
        let metrics = emulation::SetDeviceMetricsOverrideParams::new(width, height, 1.0, touch);
        self.call(metrics).await.map(drop)
    }

    /// Sets the reader's preferences, such as `prefers-color-scheme` to `dark`, and whether the
    /// page is being printed. The features that are not named go back to their defaults.
    pub async fn emulate_media(
        &self,
        features: &[(&str, &str)],
        is_print: bool,
    ) -> Result<(), Error> {
        let features: Vec<_> = features
            .iter()
            .map(|(name, value)| emulation::MediaFeature::new(*name, *value))
            .collect();
        let media = if is_print { "print" } else { "" };
        self.call(emulation::SetEmulatedMediaParams {
            media: Some(media.into()),
            features: Some(features),
        })
        .await
        .map(drop)
    }

    /// The tab's cookies. Each comes as a URL, and the `Set-Cookie` header by which that URL would
    /// set it.
    pub async fn cookies(&self) -> Result<Vec<(String, String)>, Error> {
        let context = storage::GetCookiesParams {
            browser_context_id: Some(self.watcher.context.clone()),
        };
        let answer = self.watcher.connection.call(BROWSER, context).await?;
        let cookies = answer.cookies.into_iter().map(|cookie| {
            let network::Cookie {
                name,
                value,
                domain,
                path,
                secure,
                ..
            } = cookie;
            let mut header = format!("{name}={value}; Path={path}");
            if let Some(parent) = domain.strip_prefix('.') {
                header += &format!("; Domain={parent}");
            }
            if secure {
                header += "; Secure";
            }
            (
                format!("https://{}/", domain.trim_start_matches('.')),
                header,
            )
        });
        Ok(cookies.collect())
    }

    /// Goes to `url` and returns when its document has arrived. There is no time limit: the caller
    /// answers that request itself.
    pub async fn navigate(&self, url: &str) -> Result<(), Error> {
        {
            let mut state = self.watcher.state.lock();
            state.loaded = false;
            state.loading.clear();
            state.scripts.forget();
        }
        let answer = self
            .watcher
            .connection
            .start(&self.session, page::NavigateParams::new(url))
            .await?;
        match answer.error_text {
            Some(text) => Err(Error::Navigation(text)),
            None => Ok(()),
        }
    }

    /// Waits for the `load` event. False if `limit` passed first.
    pub async fn loaded(&self, limit: Duration) -> bool {
        self.wait(limit, |state| state.loaded).await
    }

    /// Makes the current page the only one in the history, so that going back cannot leave it.
    pub async fn forget_history(&self) -> Result<(), Error> {
        self.call(page::ResetNavigationHistoryParams::default())
            .await
            .map(drop)
    }

    /// Waits until no request is open, giving up on those older than `patience`.
    /// True if there was one to wait for.
    pub async fn requests_done(&self, patience: Duration) -> bool {
        let started = Instant::now();
        let is_quiet = |state: &State| {
            let unanswered = state.unanswered.lock();
            state
                .loading
                .iter()
                .all(|(id, (sent, _))| sent.elapsed() >= patience || unanswered.contains(id))
        };
        if is_quiet(&self.watcher.state.lock()) {
            return false;
        }
        while !self.wait(Duration::from_millis(100), is_quiet).await && started.elapsed() < patience
        {
        }
        true
    }

    /// Counts the open requests as sent just now.
    pub fn renew_patience(&self) {
        self.watcher
            .state
            .lock()
            .loading
            .values_mut()
            .for_each(|(sent, _)| *sent = Instant::now());
    }

    /// How many requests the page has made and is waiting for.
    pub fn open_requests(&self) -> usize {
        self.watcher.state.lock().loading.len()
    }

    /// The frames that have a document, the top one first.
    pub fn frames(&self) -> Vec<Frame> {
        let mut frames = self.watcher.state.lock().frames.clone();
        frames.sort_by_key(|frame| !frame.is_top);
        frames
    }

    /// The value of `expression` in `frame`, awaited if it is a promise.
    pub async fn evaluate(&self, frame: &Frame, expression: &str) -> Result<Value, Error> {
        self.check_alive()?;
        let params = runtime::EvaluateParams {
            context_id: Some(runtime::ExecutionContextId::new(frame.context)),
            return_by_value: Some(true),
            await_promise: Some(true),
            ..runtime::EvaluateParams::new(expression)
        };
        let answer = self.watcher.connection.call(&frame.session, params);
        // A promise in a frame that has been removed never settles.
        let gone = async {
            while !self
                .wait(Duration::from_secs(60), |state| {
                    !state.frames.contains(frame)
                })
                .await
            {}
        };
        let answer = tokio::select! {
            biased;
            answer = answer => answer?,
            () = gone => return self.check_alive().and(Err(Error::Refused("Runtime.evaluate", "its frame is gone".into()))),
        };
        if let Some(thrown) = answer.exception_details {
            let description = thrown.exception.and_then(|exception| exception.description);
            return Err(Error::Refused(
                "Runtime.evaluate",
                description.unwrap_or(thrown.text),
            ));
        }
        // JavaScript's `undefined` has no value.
        Ok(answer.result.value.unwrap_or(Value::Null))
    }

    /// Where a frame's top left corner is in the window.
    pub async fn frame_origin(&self, frame: &Frame) -> Result<Point, Error> {
        if frame.is_top {
            return Ok(Point::default());
        }
        let owner = self
            .call(dom::GetFrameOwnerParams::new(frame.id.clone()))
            .await?;
        let boxes = self
            .call(
                dom::GetBoxModelParams::builder()
                    .backend_node_id(owner.backend_node_id)
                    .build(),
            )
            .await?;
        match boxes.model.content.inner()[..] {
            [x, y, ..] => Ok(Point { x, y }),
            _ => Err(Error::Refused(
                "DOM.getBoxModel",
                "the frame's box has no corner".into(),
            )),
        }
    }

    /// The top of the page as a JPEG that is `width` pixels wide. It needs a browser that draws.
    pub async fn thumbnail(&self, width: u32) -> Result<Vec<u8>, Error> {
        let device = self.watcher.options.device;
        let scale = f64::from(width) / f64::from(device.width);
        let format = page::CaptureScreenshotParams::builder()
            .format(page::CaptureScreenshotFormat::Jpeg)
            .quality(75);
        self.capture(format, device.height.into(), scale).await
    }

    /// The whole page as a PNG, down to 16,384 pixels. It needs a browser that draws.
    pub async fn screenshot(&self) -> Result<Vec<u8>, Error> {
        let metrics = self.call(page::GetLayoutMetricsParams::default()).await?;
        let height = metrics
            .css_content_size
            .height
            .clamp(self.watcher.options.device.height.into(), 16_384.0);
        let format =
            page::CaptureScreenshotParams::builder().format(page::CaptureScreenshotFormat::Png);
        self.capture(format, height.ceil(), 1.0).await
    }

    async fn capture(
        &self,
        format: page::CaptureScreenshotParamsBuilder,
        height: f64,
        scale: f64,
    ) -> Result<Vec<u8>, Error> {
        let width = self.watcher.options.device.width.into();
        let shot = self
            .call(
                format
                    .clip(page::Viewport {
                        x: 0.0,
                        y: 0.0,
                        width,
                        height,
                        scale,
                    })
                    .build(),
            )
            .await?;
        STANDARD
            .decode(shot.data)
            .map_err(|cause| Error::Refused("Page.captureScreenshot", cause.to_string()))
    }

    /// The log since the last call.
    pub fn take_log(&self) -> Log {
        take(&mut self.watcher.state.lock().log)
    }

    /// The URL in the last note `route URL` of an injected script, unless that is empty.
    pub fn route(&self) -> Option<String> {
        self.watcher.state.lock().route.clone()
    }
}
