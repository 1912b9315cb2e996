//! Where requests go: to a recording, and to the live web for what that lacks.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use leanwarc_archive::{Record, Records, Store};
use leanwarc_determinism::ClientProfile;
use parking_lot::Mutex;
use url::Url;

use crate::discover::restrictions::Restrictions;
use crate::discover::scope::Scope;
use crate::error::{ClientError, VisitError};
use crate::origin::live::client::Client;
use crate::origin::live::credentials::Credentials;
use crate::origin::live::network::Network;
use crate::origin::live::outgoing::Outgoing;
use crate::origin::live::recorder::Recorder;
use crate::origin::recording::Recording;
use crate::origin::request::{RecordId, Wanted};
use crate::origin::simulated::SimulatedNetwork;
use crate::origin::start_state::StartState;

/// The source of every response.
pub struct Origin {
    /// What was read, or has been fetched so far.
    pub recording: Recording,
    /// Its bodies.
    pub store: Store,
    live: Option<Recorder>,
    /// Whether it is live and has a scope, as that of a replay server has not.
    is_crawl: bool,
    pub(crate) restrictions: Restrictions,
    simulated: Option<Arc<SimulatedNetwork>>,
    disk_fault: Mutex<Option<(io::ErrorKind, String)>>,
}

impl Origin {
    /// An origin that never touches the network.
    pub fn archive(recording: Recording, store: Store) -> Self {
        Self {
            recording,
            store,
            live: None,
            is_crawl: false,
            restrictions: Restrictions::default(),
            simulated: None,
            disk_fault: Mutex::default(),
        }
    }

    /// An archive whose answers take as long as they would over `network`.
    pub fn simulated(recording: Recording, store: Store, network: Arc<SimulatedNetwork>) -> Self {
        Self {
            simulated: Some(network),
            ..Self::archive(recording, store)
        }
    }

    /// An origin that fetches and records.
    pub fn live(
        profile: &ClientProfile,
        network: Network,
        store: Store,
    ) -> Result<Self, ClientError> {
        Ok(Self {
            live: Some(Recorder::new(Client::new(profile, network)?)),
            ..Self::archive(Recording::new(&Records::new(&store))?, store)
        })
    }

    /// Holds a live origin to what `scope` forbids, and to what a crawl with credentials must not
    /// do.
    #[must_use]
    pub fn within(self, scope: &Scope) -> Self {
        let has_credentials = self.credentials().is_some();
        Self {
            is_crawl: self.is_live(),
            restrictions: scope.restrictions(has_credentials),
            ..self
        }
    }

    /// Why `url` is never requested, if it is not.
    pub fn prohibition(&self, url: &Url) -> Option<String> {
        self.restrictions.refusal(url)
    }

    /// An origin that asks a replay server, and nobody else. With `is_proxy`, it asks for URLs as
    /// they are, and takes the certificates that the server makes up.
    pub fn replayer(
        profile: &ClientProfile,
        store: Store,
        server: &Url,
        is_proxy: bool,
    ) -> Result<Self, ClientError> {
        let proxy = is_proxy.then(|| server.clone());
        let only = (!is_proxy).then(|| server.origin());
        let network = Network {
            proxy,
            only,
            is_insecure: is_proxy,
            allows_private: true,
            retries: 1,
            ..Network::default()
        };
        Self::live(profile, network, store)
    }

    /// Notes all that is fetched in a journal at `path`, after taking up what that holds already.
    pub fn keep_journal(&self, path: &Path) -> io::Result<()> {
        self.live
            .iter()
            .try_for_each(|live| live.keep_journal(path, &self.recording, &self.store))
    }

    /// Whether it can fetch.
    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// Leaves the network to only those other routes of a single-page app that pass `test`.
    pub fn limit_routes(&self, test: impl Fn(&Url) -> bool + Send + Sync + 'static) {
        *self.restrictions.routes_in_limits.lock() = Some(Arc::new(test));
    }

    /// Whether it has lost some of the `count` records that an earlier process had fetched.
    pub fn has_lost_records(&self, count: usize) -> bool {
        self.is_live() && count > self.recording.count()
    }

    /// What the user can do about a page that it has no document for.
    pub(crate) fn advice_on_missing_page(&self) -> &'static str {
        match self.live {
            Some(_) => "Check the URL and the network",
            None => "Name a page that the input holds",
        }
    }

    /// The limits of its requests, if it is that of a crawl.
    pub(crate) fn crawl_network(&self) -> Option<&Network> {
        let live = self.live.as_ref().filter(|_| self.is_crawl)?;
        Some(&live.client.network)
    }

    /// What the user adds to its requests, if that has a login in it.
    pub fn credentials(&self) -> Option<&Credentials> {
        let credentials = &self.live.as_ref()?.client.network.credentials;
        credentials.has_secrets().then_some(credentials)
    }

    /// Whether a request for `url` would be made in the user's name.
    pub fn is_signed_in_at(&self, url: &Url) -> bool {
        self.credentials().is_some_and(|own| own.login.covers(url))
    }

    /// Whether pages are given the local storage of a login.
    pub(crate) fn has_login_storage(&self) -> bool {
        self.credentials()
            .is_some_and(|own| !own.login.storage.is_empty())
    }

    /// What a `document` gets of the user's login.
    pub(crate) fn login_state(&self, document: &Record) -> StartState {
        let Some((credentials, url)) = self.credentials().zip(document.url()) else {
            return StartState::default();
        };
        let cookies = document
            .login_cookies()
            .filter_map(|cookie| cookie.split_once('='));
        StartState {
            cookies: Vec::from_iter(cookies.map(|(name, rest)| (name.into(), rest.into()))),
            local: credentials
                .login
                .storage
                .get(&url.origin())
                .cloned()
                .unwrap_or_default(),
            session: Vec::new(),
        }
    }

    /// Leaves at least `delay` between two pages of the host of `url`.
    pub(crate) fn slow_to(&self, url: &Url, delay: Duration) {
        if let Some(live) = &self.live {
            live.client.hosts.of(url).slow_to(delay);
        }
    }

    /// Waits for the requests of `page` that our client is holding back or trying again. True if
    /// there was one.
    pub(crate) async fn unstalled(&self, page: &Url) -> bool {
        match &self.live {
            Some(live) => live.requests(page).unstalled().await,
            None => false,
        }
    }

    /// The bytes of all bodies that it has fetched.
    pub fn fetched_bytes(&self) -> u64 {
        self.live
            .as_ref()
            .map_or(0, |live| live.bytes.load(Ordering::Relaxed))
    }

    /// Whether a host that has been asked for has a private address.
    pub fn is_private(&self, url: &Url) -> bool {
        self.live
            .as_ref()
            .is_some_and(|live| live.client.is_private(url))
    }

    /// Why a public page may not have `url` fetched, if it may not.
    pub async fn refusal(&self, url: &Url) -> Option<String> {
        let client = &self.live.as_ref()?.client;
        client.locate(url).await;
        client.refusal(url)
    }

    /// Waits for the downloads of a page, and gives the requests that have failed since the last
    /// call.
    pub async fn finish(&self, page: &Url) -> BTreeMap<Url, String> {
        match &self.live {
            Some(live) => live.finish(page).await,
            None => BTreeMap::new(),
        }
    }

    /// Waits for all downloads, and then makes the [disk check](Self::check_disk).
    pub async fn drain(&self) -> io::Result<()> {
        if let Some(live) = &self.live {
            live.finish_all().await;
        }
        self.check_disk()
    }

    /// Fails if a body could not be staged or read back at any time, since the visits then saw less
    /// than there is.
    pub fn check_disk(&self) -> io::Result<()> {
        self.store.check()?;
        self.disk_fault
            .lock()
            .clone()
            .map_or(Ok(()), |(kind, text)| Err(io::Error::new(kind, text)))
    }

    /// Makes the [disk check](Self::check_disk) fail from now on, and gives its message.
    pub fn note_disk_fault(&self, fault: io::Error) -> String {
        self.disk_fault
            .lock()
            .get_or_insert((fault.kind(), fault.to_string()))
            .1
            .clone()
    }

    /// The same, as the end of a visit.
    pub fn visit_error(&self, fault: io::Error) -> VisitError {
        VisitError::Disk(self.note_disk_fault(fault))
    }

    /// The response to a request. The inner error is why there is none. `outgoing` is given if it
    /// may be sent.
    pub(crate) async fn answer(
        &self,
        wanted: &Wanted<'_>,
        outgoing: Option<Outgoing<'_>>,
    ) -> io::Result<Result<RecordId, String>> {
        if let Some(reason) = self.prohibition(wanted.request.url) {
            return Ok(Err(reason));
        }
        if let Some((live, outgoing)) = self.live.as_ref().zip(outgoing) {
            return live
                .answer(wanted, outgoing, &self.recording, &self.store)
                .await;
        }
        let found = self.recording.best(wanted)?;
        if let Some(network) = &self.simulated {
            let record = found.map(|id| self.recording.record(id)).transpose()?;
            network.carry(record.map(|record| record.payload)).await;
        }
        let Some(id) = found else {
            return Ok(Err("it is not in the recording".into()));
        };
        if !wanted.is_trusted
            && let Some(live) = &self.live
            && let Some(refusal) = self
                .recording
                .record(id)?
                .url()
                .and_then(|url| live.client.refusal(&url))
        {
            return Ok(Err(refusal));
        }
        Ok(Ok(id))
    }
}
