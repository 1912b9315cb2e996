//! One browser process and the tab that it shows.

use std::sync::{Arc, Weak};
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::{browser, fetch, target};
use parking_lot::Mutex;

use crate::connection::{BROWSER, Connection, Message};
use crate::error::Error;
use crate::events::{Watcher, attach_to};
use crate::launch::{Executable, Process};
use crate::options::TabOptions;
use crate::request::PausedRequest;
use crate::tab::Tab;

/// A running browser. Dropping it ends its processes.
pub struct Browser {
    connection: Connection,
    current: Arc<Mutex<Weak<Watcher>>>,
    /// The last tab, with its storage and its cookies.
    last: Option<Arc<Watcher>>,
    product: String,
    process: Process,
}

impl Browser {
    /// Starts a browser. Unless it `draws`, it only lays pages out: that saves time, but it can take
    /// no pictures.
    pub async fn launch(executable: &Executable, draws: bool) -> Result<Self, Error> {
        let (process, commands, answers) =
            Process::spawn(executable, draws).map_err(|cause| executable.failure(cause))?;
        let current = Arc::<Mutex<Weak<Watcher>>>::default();
        let routed = Arc::clone(&current);
        let route = move |connection: &Connection, event: Message| match routed.lock().upgrade() {
            Some(watcher) => watcher.handle(event),
            None if event.method == "Fetch.requestPaused" => {
                PausedRequest::refuse(connection, &event.params)
            }
            None => {}
        };
        let connection = Connection::open(commands, answers, route)
            .map_err(|cause| executable.failure(cause))?;
        let Ok(version) = connection
            .call(BROWSER, browser::GetVersionParams::default())
            .await
        else {
            return Err(executable.failure(
                process
                    .last_words()
                    .unwrap_or_else(|| "it does not answer as Chromium does".into()),
            ));
        };
        connection
            .call(BROWSER, fetch::EnableParams::default())
            .await?;
        // Frames and dedicated workers attach through their page. No target may attach twice.
        connection
            .call(
                BROWSER,
                attach_to(&["page", "shared_worker", "service_worker"]),
            )
            .await?;

        Ok(Self {
            connection,
            current,
            last: None,
            product: version.product,
            process,
        })
    }

    /// Its name and version, as in `HeadlessChrome/156.0.1.2`.
    pub fn product(&self) -> &str {
        &self.product
    }

    /// The user and system time that its processes have used, on a system that tells.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.process.cpu_time()
    }

    /// Closes the last tab and opens one with no cookies or storage.
    /// `on_request` gets every request, and must not block.
    pub async fn open(
        &mut self,
        options: TabOptions,
        on_request: impl Fn(PausedRequest) + Send + Sync + 'static,
    ) -> Result<Tab, Error> {
        if let Some(earlier) = self.last.take_if(|last| last.suits(&options)) {
            let watcher = Watcher::new(
                self.connection.clone(),
                earlier.context.clone(),
                options,
                Box::new(on_request),
            );
            *watcher.state.lock() = earlier.state.lock().for_next_page();
            return Tab::inherited(self.follow(watcher), &earlier).await;
        }
        self.discard_tab().await?;
        let created = self
            .connection
            .call(BROWSER, target::CreateBrowserContextParams::default())
            .await?;
        let context = created.browser_context_id;
        let deny =
            browser::SetDownloadBehaviorParams::new(browser::SetDownloadBehaviorBehavior::Deny);
        self.connection.send(
            BROWSER,
            browser::SetDownloadBehaviorParams {
                browser_context_id: Some(context.clone()),
                ..deny
            },
        );
        let watcher = self.follow(Watcher::new(
            self.connection.clone(),
            context.clone(),
            options,
            Box::new(on_request),
        ));
        let blank = target::CreateTargetParams::new("about:blank");
        self.connection
            .call(
                BROWSER,
                target::CreateTargetParams {
                    browser_context_id: Some(context),
                    ..blank
                },
            )
            .await?;
        Tab::attached(watcher).await
    }

    fn follow(&mut self, watcher: Watcher) -> Arc<Watcher> {
        let watcher = self.last.insert(Arc::new(watcher));
        *self.current.lock() = Arc::downgrade(watcher);
        Arc::clone(watcher)
    }

    /// Closes the last tab, so that its page stops using the CPU, unless it was
    /// [offered](Tab::offer).
    pub async fn close_tab(&mut self) -> Result<(), Error> {
        if self
            .last
            .as_ref()
            .is_some_and(|last| last.suits(&last.options))
        {
            Ok(())
        } else {
            self.discard_tab().await
        }
    }

    async fn discard_tab(&mut self) -> Result<(), Error> {
        *self.current.lock() = Weak::new();
        if let Some(last) = self.last.take() {
            self.connection
                .call(
                    BROWSER,
                    target::DisposeBrowserContextParams::new(last.context.clone()),
                )
                .await?;
        }
        Ok(())
    }
}
