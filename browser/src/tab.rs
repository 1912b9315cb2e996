//! A tab: loading a page, calling into its frames, and waiting for its requests.

use std::mem::take;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::connection::BROWSER;
use crate::events::Watcher;
use crate::state::{State, text};
use crate::{Error, Frame, Log, Point};

/// A window and its kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    /// Its width in CSS pixels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// Whether it is a phone, with a touch screen and a zoomed viewport.
    pub touch: bool,
}

impl Device {
    /// A laptop's window.
    pub const DESKTOP: Self = Self { width: 1366, height: 768, touch: false };
    /// A phone.
    pub const PHONE: Self = Self { width: 390, height: 844, touch: true };
    /// A window of a phone's width, with a mouse.
    pub const NARROW: Self = Self { touch: false, ..Self::PHONE };
}

impl Default for Device {
    fn default() -> Self {
        Self::DESKTOP
    }
}

/// How a tab presents itself to pages.
#[derive(Clone, Debug, Default)]
pub struct TabOptions {
    /// Its window.
    pub device: Device,
    /// Its `User-Agent`.
    pub user_agent: String,
    /// Runs in each frame before the frame's own code.
    pub frame_script: String,
    /// Runs in each worker before the worker's own code. It has the worker's URL as `workerUrl`.
    pub worker_script: String,
    /// Whether to leave V8 alone. The tab then has no coverage, and its scripts run faster.
    pub skips_coverage: bool,
    /// With this, it may be a tab that was [offered](Tab::offer) with the same.
    pub kin: Option<Kin>,
}

/// What the visits have in common that may follow each other in one tab. A new tab needs a new process, which
/// costs as much as loading a small page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kin {
    /// Any text.
    pub name: String,
    /// Whether a page may get what earlier ones got, as far as its headers allow. See [`Log::reused`].
    pub shares_cache: bool,
}

/// A tab with its frames and workers.
pub struct Tab {
    pub(crate) watcher: Arc<Watcher>,
    pub(crate) session: String,
}

impl Tab {
    pub(crate) async fn attached(watcher: Arc<Watcher>) -> Result<Self, Error> {
        let mut tab = Self { watcher, session: String::new() };
        tab.wait(Duration::from_secs(20), |state| state.top.is_some()).await;
        tab.session = tab.watcher.state.lock().top.clone().ok_or(Error::Hung("Target.createTarget"))?.0;
        tab.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true})).await?;
        let device = tab.watcher.options.device;
        if device.touch {
            tab.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 5})).await?;
        }
        if let Some(kin) = &tab.watcher.options.kin {
            tab.call("Network.setCacheDisabled", json!({"cacheDisabled": !kin.shares_cache})).await?;
        }
        tab.resize(device).await?;
        tab.add_frame_script().await.map(|()| tab)
    }

    /// The tab of `earlier`, without the cookies and the storage of its page.
    pub(crate) async fn inherited(watcher: Arc<Watcher>, earlier: &Watcher) -> Result<Self, Error> {
        let (session, origins, script) = {
            let state = earlier.state.lock();
            (state.top.clone().unwrap_or_default().0, state.origins.clone(), state.frame_script.clone())
        };
        let tab = Self { watcher, session };
        let cookies = json!({"browserContextId": tab.watcher.context});
        let clearing = tab.watcher.connection.call(BROWSER, "Storage.clearCookies", cookies);
        let kinds = "local_storage,indexeddb,cache_storage,file_systems,storage_buckets";
        let calls = origins
            .iter()
            .map(|origin| tab.call("Storage.clearDataForOrigin", json!({"origin": origin, "storageTypes": kinds})));
        let removing = tab.call("Page.removeScriptToEvaluateOnNewDocument", json!({"identifier": script}));
        tokio::try_join!(try_join_all(calls), clearing, removing, tab.add_frame_script())?;
        Ok(tab)
    }

    async fn add_frame_script(&self) -> Result<(), Error> {
        let source = json!({"source": self.watcher.options.frame_script});
        let added = self.call("Page.addScriptToEvaluateOnNewDocument", source).await?;
        self.watcher.state.lock().frame_script = added["identifier"].as_str().unwrap_or_default().into();
        Ok(())
    }

    /// Lets a later page of the same [`Kin`] have this tab. The caller has silenced its page, and has emptied
    /// what only the page can reach: its session storage and the window's name.
    pub fn offer(&self) {
        self.watcher.state.lock().is_offered = true;
    }

    pub(crate) fn call(
        &self,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<Value, Error>> + use<> {
        let answer = self.check_alive().map(|()| self.watcher.connection.call(&self.session, method, params));
        async { answer?.await }
    }

    pub(crate) fn check_alive(&self) -> Result<(), Error> {
        if self.watcher.state.lock().crashed { Err(Error::Crashed) } else { Ok(()) }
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
        self.call("Debugger.setAsyncCallStackDepth", json!({"maxDepth": 4})).await.map(drop)
    }

    /// Changes the window's size.
    pub async fn resize(&self, Device { width, height, touch }: Device) -> Result<(), Error> {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": touch});
        self.call("Emulation.setDeviceMetricsOverride", metrics).await.map(drop)
    }

    /// Sets the reader's preferences, such as `prefers-color-scheme` to `dark`, and whether the page is being printed.
    /// The features that are not named go back to their defaults.
    pub async fn emulate_media(&self, features: &[(&str, &str)], is_print: bool) -> Result<(), Error> {
        let features: Vec<_> = features.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
        let media = json!({"media": if is_print { "print" } else { "" }, "features": features});
        self.call("Emulation.setEmulatedMedia", media).await.map(drop)
    }

    /// The tab's cookies. Each comes as a URL, and the `Set-Cookie` header by which that URL would set it.
    pub async fn cookies(&self) -> Result<Vec<(String, String)>, Error> {
        let context = json!({"browserContextId": self.watcher.context});
        let answer = self.watcher.connection.call(BROWSER, "Storage.getCookies", context).await?;
        let cookies = answer["cookies"].as_array().into_iter().flatten().map(|cookie| {
            let [name, value, domain, path] = ["name", "value", "domain", "path"].map(|field| text(&cookie[field]));
            let mut header = format!("{name}={value}; Path={path}");
            if let Some(parent) = domain.strip_prefix('.') {
                header += &format!("; Domain={parent}");
            }
            if cookie["secure"] == true {
                header += "; Secure";
            }
            (format!("https://{}/", domain.trim_start_matches('.')), header)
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
        let answer = self.watcher.connection.start(&self.session, "Page.navigate", json!({"url": url})).await?;
        match answer["errorText"].as_str() {
            Some(text) => Err(Error::Navigation(text.into())),
            None => Ok(()),
        }
    }

    /// Waits for the `load` event. False if `limit` passed first.
    pub async fn loaded(&self, limit: Duration) -> bool {
        self.wait(limit, |state| state.loaded).await
    }

    /// Makes the current page the only one in the history, so that going back cannot leave it.
    pub async fn forget_history(&self) -> Result<(), Error> {
        self.call("Page.resetNavigationHistory", json!({})).await.map(drop)
    }

    /// Waits until no request is open, giving up on those older than `patience`.
    /// True if there was one to wait for.
    pub async fn requests_done(&self, patience: Duration) -> bool {
        let started = Instant::now();
        let is_quiet = |state: &State| state.loading.values().all(|(sent, _)| sent.elapsed() >= patience);
        if is_quiet(&self.watcher.state.lock()) {
            return false;
        }
        while !self.wait(Duration::from_millis(100), is_quiet).await && started.elapsed() < patience {}
        true
    }

    /// Counts the open requests as sent just now.
    pub fn renew_patience(&self) {
        self.watcher.state.lock().loading.values_mut().for_each(|(sent, _)| *sent = Instant::now());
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
        let params =
            json!({"expression": expression, "contextId": frame.context, "returnByValue": true, "awaitPromise": true});
        let answer = self.watcher.connection.call(&frame.session, "Runtime.evaluate", params);
        // A promise in a frame that has been removed never settles.
        let gone = async { while !self.wait(Duration::from_secs(60), |state| !state.frames.contains(frame)).await {} };
        let mut answer = tokio::select! {
            biased;
            answer = answer => answer?,
            () = gone => return self.check_alive().and(Err(Error::Refused("Runtime.evaluate", "its frame is gone".into()))),
        };
        match answer.get("exceptionDetails") {
            Some(thrown) => Err(Error::Refused("Runtime.evaluate", thrown["exception"]["description"].to_string())),
            None => Ok(answer["result"]["value"].take()),
        }
    }

    /// Where a frame's top left corner is in the window.
    pub async fn frame_origin(&self, frame: &Frame) -> Result<Point, Error> {
        if frame.is_top {
            return Ok(Point::default());
        }
        let owner = self.call("DOM.getFrameOwner", json!({"frameId": frame.id})).await?;
        let boxes = self.call("DOM.getBoxModel", json!({"backendNodeId": owner["backendNodeId"]})).await?;
        let corner = |index: usize| boxes["model"]["content"][index].as_f64().unwrap_or(0.0);
        Ok(Point { x: corner(0), y: corner(1) })
    }

    /// The top of the page as a JPEG that is `width` pixels wide. It needs a browser that draws.
    pub async fn thumbnail(&self, width: u32) -> Result<Vec<u8>, Error> {
        let device = self.watcher.options.device;
        let scale = f64::from(width) / f64::from(device.width);
        let clip = json!({"x": 0, "y": 0, "width": device.width, "height": device.height, "scale": scale});
        self.capture(json!({"format": "jpeg", "quality": 75, "clip": clip})).await
    }

    /// The whole page as a PNG, down to 16,384 pixels. It needs a browser that draws.
    pub async fn screenshot(&self) -> Result<Vec<u8>, Error> {
        let (device, metrics) = (self.watcher.options.device, self.call("Page.getLayoutMetrics", json!({})).await?);
        let height = metrics["cssContentSize"]["height"].as_f64().unwrap_or(0.0).clamp(device.height.into(), 16_384.0);
        let clip = json!({"x": 0, "y": 0, "width": device.width, "height": height.ceil(), "scale": 1});
        self.capture(json!({"format": "png", "clip": clip})).await
    }

    async fn capture(&self, how: Value) -> Result<Vec<u8>, Error> {
        let shot = self.call("Page.captureScreenshot", how).await?;
        let picture = STANDARD.decode(shot["data"].as_str().unwrap_or_default());
        picture.map_err(|cause| Error::Refused("Page.captureScreenshot", cause.to_string()))
    }

    /// The log since the last call.
    pub fn take_log(&self) -> Log {
        take(&mut self.watcher.state.lock().log)
    }
}
