//! A browser in which a person signs in to a site. It is the only one that reaches the web itself.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::{storage, target};
use chromiumoxide_cdp::cdp::js_protocol::runtime;
use serde_json::{Value, json};

use crate::connection::{BROWSER, Connection};
use crate::error::Error;
use crate::launch::{Executable, Process};

const PERIOD: Duration = Duration::from_millis(250);
/// A page that shows a dialog gives no answer.
const PAGE_PATIENCE: Duration = Duration::from_secs(1);
const READ_STORAGE: &str = "[origin, Object.entries(localStorage)]";

/// An open browser with a profile of its own. Dropping it closes it and removes the profile.
pub struct LoginWindow {
    connection: Connection,
    /// The session of each tab, by its ID.
    sessions: BTreeMap<String, String>,
    cookies: Value,
    /// The local storage of each origin that a tab has shown, as it last was.
    storage: BTreeMap<String, Vec<(String, String)>>,
    _process: Process,
}

impl LoginWindow {
    /// Shows `url`. Without a `proxy`, the system's settings apply.
    pub async fn open(
        executable: &Executable,
        url: &str,
        proxy: Option<&str>,
        user_agent: Option<&str>,
    ) -> Result<Self, Error> {
        let mut command = Command::new(executable.path());
        command.args(proxy.map(|proxy| format!("--proxy-server={proxy}")));
        command.args(user_agent.map(|agent| format!("--user-agent={agent}")));
        // Some sites let nobody sign in whose browser says that a program controls it. The second
        // flag hides the bar that warns of the first.
        command.args([
            "--disable-blink-features=AutomationControlled",
            "--test-type",
            url,
        ]);
        let (process, commands, answers) =
            Process::start_piped(command).map_err(|cause| executable.failure(cause))?;
        let connection = Connection::open(commands, answers, |_, _| {})
            .map_err(|cause| executable.failure(cause))?;
        if connection
            .call(BROWSER, target::GetTargetsParams::default())
            .await
            .is_err()
        {
            let said = process.last_words().unwrap_or_default();
            return Err(executable.failure(format!(
                "it shows no window, and may need a screen ({said})"
            )));
        }
        Ok(Self {
            connection,
            sessions: BTreeMap::new(),
            cookies: json!([]),
            storage: BTreeMap::new(),
            _process: process,
        })
    }

    /// Waits until `done` or until the last tab is closed. Gives the cookies and the storage, in the
    /// form of Playwright's `storageState`.
    pub async fn state_after(mut self, done: impl Future<Output = ()>) -> Value {
        let mut done = std::pin::pin!(done);
        // A browser that has been closed can be asked nothing, so it is asked all the time.
        while self.look().await.unwrap_or(false) {
            if tokio::time::timeout(PERIOD, &mut done).await.is_ok() {
                let _ = self.look().await;
                break;
            }
        }
        let origins = self.storage.iter().filter(|(_, items)| !items.is_empty());
        let origins = origins.map(|(origin, items)| {
            let items = items
                .iter()
                .map(|(name, value)| json!({"name": name, "value": value}));
            json!({"origin": origin, "localStorage": Vec::from_iter(items)})
        });
        json!({"cookies": self.cookies, "origins": Vec::from_iter(origins)})
    }

    /// Notes the cookies and the storage as they are now. False once its tabs are all closed.
    async fn look(&mut self) -> Result<bool, Error> {
        let cookies = self
            .connection
            .call(BROWSER, storage::GetCookiesParams::default());
        self.cookies = json!(cookies.await?.cookies);
        let targets = self
            .connection
            .call(BROWSER, target::GetTargetsParams::default());
        let mut tabs = targets.await?.target_infos;
        tabs.retain(|info| info.r#type == "page");
        for tab in &tabs {
            let reading = self.storage_of(&tab.target_id);
            if let Ok(Some((origin, items))) = tokio::time::timeout(PAGE_PATIENCE, reading).await
                && origin.starts_with("http")
            {
                self.storage.insert(origin, items);
            }
        }
        Ok(!tabs.is_empty() || self.sessions.is_empty())
    }

    /// The origin of a tab and its local storage. `None` while the tab is between two pages.
    async fn storage_of(
        &mut self,
        tab: &target::TargetId,
    ) -> Option<(String, Vec<(String, String)>)> {
        if !self.sessions.contains_key(tab.inner()) {
            let attach = target::AttachToTargetParams {
                flatten: Some(true),
                ..target::AttachToTargetParams::new(tab.clone())
            };
            let session = self.connection.call(BROWSER, attach).await.ok()?.session_id;
            self.sessions.insert(tab.inner().clone(), session.into());
        }
        let read = runtime::EvaluateParams {
            return_by_value: Some(true),
            ..runtime::EvaluateParams::new(READ_STORAGE)
        };
        let answer = self.connection.call(self.sessions.get(tab.inner())?, read);
        serde_json::from_value(answer.await.ok()?.result.value?).ok()
    }
}
