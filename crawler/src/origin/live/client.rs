//! Our own HTTP client. It chooses a request's route, waits for its turn, and tries it again if it
//! fails.

use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use leanwarc_archive::{Head, Record, Store};
use leanwarc_determinism::ClientProfile;
use reqwest::{Certificate, ClientBuilder, Proxy};
use tokio::time::sleep;
use url::Url;

use crate::origin::live::addresses::{Fence, PRIVATE, Zone, Zones, is_loopback};
use crate::origin::live::hosts::Hosts;
use crate::origin::live::network::Network;
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::live::repair::MAX_HEAD_LEN;
use crate::origin::live::transfer::{Fault, Transfer};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
pub(super) const SILENCE_LIMIT: Duration = Duration::from_secs(30);
/// Room for so many is set aside for each response. One with more is [read in another
/// way](super::repair).
const USUAL_HEADERS: usize = 500;
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
/// After this, a request no longer counts against its host or holds up its page. Long polls and
/// large downloads would take every slot.
const SLOT_TIME: Duration = Duration::from_secs(10);
/// How long a host may ask to be left alone before requests fail instead of waiting.
const PATIENCE: Duration = Duration::from_secs(900);
const FOREIGN_PATIENCE: Duration = Duration::from_secs(30);

/// An archive needs whole bodies, never a range or a "not modified"; and we set the others.
const NOT_FORWARDED: [&str; 10] = [
    "range",
    "if-range",
    "if-none-match",
    "if-modified-since",
    "host",
    "content-length",
    "user-agent",
    "accept-encoding",
    "sec-ch-ua",
    "sec-ch-ua-mobile",
];

pub(crate) struct Client {
    pub network: Network,
    pub hosts: Hosts,
    zones: Zones,
    user_agent: String,
    environment: Matcher,
    proxied: reqwest::Client,
    public: reqwest::Client,
    private: reqwest::Client,
}

/// A request holds a clone of this while we keep it waiting, so that its page waits too.
pub(crate) type Stall = Arc<()>;

/// One request, for all its tries.
#[derive(Clone, Copy)]
pub(crate) struct Download<'a> {
    pub url: &'a Url,
    pub head: &'a Head,
    pub outgoing: Outgoing<'a>,
    /// Whether it may go to a private address.
    pub is_trusted: bool,
    pub retries: u32,
    pub stalls: &'a Stall,
}

/// The way that a request takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    Proxied,
    Public,
    Private,
}

/// The settings of a client for one route.
pub(super) fn builder(network: &Network, route: Route) -> reqwest::Result<ClientBuilder> {
    let is_fenced = route != Route::Proxied && !network.allows_private;
    let client = ClientBuilder::new()
        .redirect(reqwest::redirect::Policy::none())
        .http1_title_case_headers()
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_max_headers(USUAL_HEADERS)
        .http2_max_header_list_size(MAX_HEAD_LEN)
        .connect_timeout(CONNECT_LIMIT)
        .read_timeout(SILENCE_LIMIT)
        .tls_certs_merge(Certificate::from_pem_bundle(&network.authorities)?)
        .tls_danger_accept_invalid_certs(network.is_insecure)
        .dns_resolver(Fence {
            resolver: network.resolver.clone(),
            is_private: is_fenced.then_some(route == Route::Private),
        });
    Ok(match (route, &network.proxy) {
        (Route::Proxied, Some(proxy)) => client.proxy(Proxy::all(proxy.as_str())?),
        (Route::Proxied, None) => client,
        (Route::Public | Route::Private, _) => client.no_proxy(),
    })
}

impl Client {
    pub fn new(profile: &ClientProfile, network: Network) -> reqwest::Result<Self> {
        #[allow(
            deprecated,
            reason = "the other provider adds only post-quantum key exchange, and minutes of C to each build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let build = |route| builder(&network, route)?.build();
        Ok(Self {
            proxied: build(Route::Proxied)?,
            public: build(Route::Public)?,
            private: build(Route::Private)?,
            hosts: Hosts::new(network.host_concurrency, network.delay),
            zones: Zones::new(network.resolver.clone()),
            user_agent: profile.user_agent.clone(),
            environment: Matcher::from_env(),
            network,
        })
    }

    fn is_proxied(&self, url: &Url) -> bool {
        let by_environment = || {
            let server = url.origin().ascii_serialization().parse();
            server.is_ok_and(|server| self.environment.intercept(&server).is_some())
        };
        self.network.proxy.is_some() || (!is_loopback(url) && by_environment())
    }

    async fn zone(&self, url: &Url) -> io::Result<Zone> {
        if self.network.allows_private {
            Ok(Zone::Public)
        } else {
            self.zones.find(url, self.is_proxied(url)).await
        }
    }

    /// Whether a host that has been asked for is a private one.
    pub fn is_private(&self, url: &Url) -> bool {
        self.zones.known(url) == Some(Zone::Private)
    }

    /// Why a public page may not have `url`, as far as is known.
    pub fn refusal(&self, url: &Url) -> Option<String> {
        // We cannot choose among the addresses of a host for a proxy.
        let is_closed = self.is_private(url)
            || (self.zones.known(url) == Some(Zone::Mixed) && self.is_proxied(url));
        (is_closed && !self.network.allows_private).then(|| PRIVATE.into())
    }

    /// Learns where a host lies, if its name resolves.
    pub async fn locate(&self, url: &Url) {
        let _ = self.zone(url).await;
    }

    /// The head of a request, but for what the user adds.
    pub fn head(&self, url: &Url, method: &str, headers: &[(String, String)]) -> Head {
        let mut head = Head::request(method, url).with("User-Agent", &self.user_agent);
        let forwarded = headers
            .iter()
            .filter(|(name, _)| !NOT_FORWARDED.contains(&name.to_ascii_lowercase().as_str()));
        forwarded.for_each(|(name, value)| head.push(name, value));
        head.with("Accept-Encoding", "gzip, deflate, br, zstd")
    }

    /// The response record and its request record, of the last try. The inner error is why there is
    /// none.
    pub async fn fetch(
        &self,
        download: Download<'_>,
        store: &Store,
    ) -> io::Result<Result<[Record; 2], String>> {
        let host = self.hosts.of(download.url);
        // A dead tracker with a new URL for each click would hold up every step of exploring.
        let is_hopeless = download.outgoing.urgency == Urgency::Foreign && host.is_down();
        let tries = if matches!(download.head.method(), "GET" | "HEAD") && !is_hopeless {
            download.retries
        } else {
            0
        };
        let mut left = tries;
        let mut backoff = FIRST_BACKOFF;
        let mut stall = None;
        let mut answered = None;
        if download.outgoing.urgency == Urgency::Page || self.network.room.is_critical() {
            let _stall = Arc::clone(download.stalls);
            self.network.room.wait_for(0).await;
        }
        loop {
            let outcome = self.attempt(download, left == 0, &mut stall, store).await;
            stall = Some(Arc::clone(download.stalls));
            let cause = match outcome {
                Ok(records)
                    if !matches!(records[0].status(), Some(408 | 429 | 500 | 502..=504)) =>
                {
                    return Ok(Ok(records));
                }
                Ok(records) => {
                    format!(
                        "the server answers {}",
                        answered.insert(records)[0].status().unwrap_or_default()
                    )
                }
                Err(Fault::Passing(cause)) => cause,
                Err(Fault::Slow(cause)) => {
                    left = left.min(1);
                    cause
                }
                Err(Fault::Lasting(cause)) => return Ok(answered.ok_or(cause)),
                Err(Fault::NoRoom(bytes)) => {
                    self.network.room.wait_for(bytes).await;
                    continue;
                }
                Err(Fault::Disk(fault)) => return Err(fault),
            };
            if left == 0 {
                if tries > 0 {
                    host.give_up();
                }
                return Ok(answered.ok_or(cause));
            }
            tracing::debug!("{} is tried again: {cause}", download.url);
            sleep(backoff.mul_f64(1.0 + fastrand::f64() / 4.0)).await;
            (left, backoff) = (left - 1, (backoff * 2).min(SILENCE_LIMIT));
        }
    }

    async fn attempt(
        &self,
        Download {
            url,
            head,
            outgoing,
            is_trusted,
            stalls,
            ..
        }: Download<'_>,
        keeps_pieces: bool,
        stall: &mut Option<Stall>,
        store: &Store,
    ) -> Result<[Record; 2], Fault> {
        if self
            .network
            .only
            .as_ref()
            .is_some_and(|server| *server != url.origin())
        {
            return Err(Fault::Lasting("it would leave the replay server".into()));
        }
        let zone = self.zone(url).await.map_err(|fault| {
            let kind = if fault.to_string().contains("Temporary") {
                Fault::Passing
            } else {
                Fault::Lasting
            };
            kind(format!("its host name does not resolve ({fault})"))
        })?;
        if !is_trusted && let Some(refusal) = self.refusal(url) {
            return Err(Fault::Lasting(refusal));
        }
        let (client, route) = match zone {
            _ if self.is_proxied(url) => (&self.proxied, Route::Proxied),
            Zone::Private => (&self.private, Route::Private),
            Zone::Public | Zone::Mixed => (&self.public, Route::Public),
        };

        let host = self.hosts.of(url);
        let queued = Arc::clone(stalls);
        let patience = if outgoing.urgency == Urgency::Foreign {
            FOREIGN_PATIENCE
        } else {
            PATIENCE
        };
        let patience = self
            .network
            .time_left()
            .map_or(patience, |left| patience.min(left + FOREIGN_PATIENCE));
        let slot = host
            .admit(outgoing.urgency == Urgency::Page, patience)
            .await
            .map_err(|pause| {
                Fault::Lasting(format!(
                    "its host has asked to be left alone for another {} s",
                    pause.as_secs()
                ))
            })?;
        drop(queued);
        let transfer = Transfer {
            client,
            route,
            network: &self.network,
            store,
            url,
            head,
            outgoing,
            keeps_pieces,
        };
        let mut slot = Some(slot);
        let release = async {
            sleep(SLOT_TIME).await;
            (slot, *stall) = (None, None);
            pending().await
        };
        let records =
            tokio::select! { outcome = transfer.run() => outcome, never = release => never }?;
        match records[0].status() {
            Some(429 | 503) => host.back_off(records[0].header("retry-after")),
            _ if records[0].is_server_failure() => {}
            _ => host.recover(),
        }
        drop(slot);
        Ok(records)
    }
}
