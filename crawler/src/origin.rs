//! Where requests go: to a recording, and to the live web for what that lacks.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use leanwarc_archive::Store;
use leanwarc_determinism::ClientProfile;
use parking_lot::Mutex;
use url::Url;

use crate::live::{Fault, LiveClient, Outgoing, Route};
use crate::recording::Wanted;
use crate::{Page, RecordId, Recording};

/// Why a URL failed for each page, behind the lock that lets one request for it out at a time.
type Attempts = Arc<tokio::sync::Mutex<HashMap<Page, String>>>;

/// The source of every response.
pub struct Origin {
    /// What was read, or has been fetched so far.
    pub recording: Recording,
    /// Its bodies.
    pub store: Store,
    live: Option<LiveClient>,
    attempts: Mutex<HashMap<String, Attempts>>,
    downloads: tokio::sync::RwLock<()>,
    disk_fault: Mutex<Option<io::Error>>,
}

impl Origin {
    /// An origin that never touches the network.
    pub fn archive(recording: Recording, store: Store) -> Self {
        Self {
            recording,
            store,
            live: None,
            attempts: Mutex::default(),
            downloads: Default::default(),
            disk_fault: Mutex::default(),
        }
    }

    /// An origin that fetches and records.
    pub fn live(profile: &ClientProfile, store: Store) -> io::Result<Self> {
        Ok(Self { live: Some(LiveClient::new(profile, Route::Web)?), ..Self::archive(Recording::default(), store) })
    }

    /// An origin that asks a replay server, and nobody else. With `is_proxy`, it asks for URLs as they are.
    pub fn replayer(profile: &ClientProfile, store: Store, server: &Url, is_proxy: bool) -> io::Result<Self> {
        let route = if is_proxy { Route::Through(server.clone()) } else { Route::Only(server.origin()) };
        Ok(Self { live: Some(LiveClient::new(profile, route)?), ..Self::archive(Recording::default(), store) })
    }

    /// Whether it can fetch.
    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// Waits for the downloads that outlasted their pages. Fails if a body could not be staged or
    /// read back at any time, since the visits then saw less than there is.
    pub async fn drain(&self) -> io::Result<()> {
        drop(self.downloads.write().await);
        self.disk_fault.lock().take().map_or(Ok(()), Err)
    }

    pub(crate) fn note_disk_fault(&self, fault: io::Error) -> String {
        let text = fault.to_string();
        *self.disk_fault.lock() = Some(fault);
        text
    }

    /// The response to a request, or why there is none. `outgoing` is given if it may be sent.
    pub(crate) async fn answer(&self, wanted: &Wanted<'_>, outgoing: Option<Outgoing<'_>>) -> Result<RecordId, String> {
        let (Some(live), Some(outgoing)) = (&self.live, outgoing) else {
            return self.recording.best(wanted).ok_or_else(|| "it is not in the recording".into());
        };
        let _downloading = self.downloads.read().await;
        let attempts = Arc::clone(
            self.attempts.lock().entry(format!("{} {}", wanted.request.method, wanted.request.url)).or_default(),
        );
        let mut failures = attempts.lock().await;
        if let Some(id) = self.recording.reusable(wanted) {
            return Ok(id);
        }
        if let Some(cause) = failures.get(wanted.page) {
            return Err(cause.clone());
        }
        match live.fetch(wanted.request.url, wanted.request.method, &outgoing, &self.store).await {
            Ok(records) => {
                self.recording.add(records, Some(wanted.page), &self.store).map_err(|fault| self.note_disk_fault(fault))
            }
            Err(Fault::Disk(fault)) => Err(self.note_disk_fault(fault)),
            Err(Fault::Network(cause)) => Err(failures.entry(wanted.page.clone()).or_insert(cause).clone()),
        }
    }
}
