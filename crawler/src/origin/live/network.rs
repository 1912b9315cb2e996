//! How the user wants requests to go out.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use url::Url;

use crate::origin::live::credentials::Credentials;
use crate::origin::live::disk_space::DiskSpaceGuard;

/// Gives the addresses of a host name, or `None` to leave it to the system.
pub(crate) type Resolver = Arc<dyn Fn(&str) -> Option<Vec<IpAddr>> + Send + Sync>;

/// How requests go out.
#[derive(Clone)]
pub struct Network {
    /// The proxy for all requests. By default `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` apply, but
    /// not to loopback.
    pub proxy: Option<Url>,
    /// Goes before the system's resolver.
    pub resolver: Resolver,
    /// Certificate authorities to trust beside the system's, in PEM.
    pub authorities: Vec<u8>,
    /// Whether any certificate will do.
    pub is_insecure: bool,
    /// Whether public pages may have private addresses fetched.
    pub allows_private: bool,
    /// The only server that may be asked, if there is one.
    pub only: Option<url::Origin>,
    /// What the user adds to requests.
    pub credentials: Credentials,
    /// How often a `GET` or a `HEAD` is sent again when it fails.
    pub retries: u32,
    /// How many requests one host gets at once.
    pub host_concurrency: usize,
    /// The least time between two pages of one host.
    pub delay: Duration,
    /// The most bytes of one body.
    pub max_body: u64,
    /// The most time for a part of a page whose length is not stated.
    pub stream_time: Duration,
    /// When the crawl's time ends. No download goes on for long after that.
    pub deadline: Option<Instant>,
    /// The free space that downloads leave.
    pub room: DiskSpaceGuard,
}

impl Network {
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

impl Default for Network {
    fn default() -> Self {
        Self {
            proxy: None,
            resolver: Arc::new(|_| None),
            authorities: Vec::new(),
            is_insecure: false,
            allows_private: false,
            only: None,
            credentials: Credentials::default(),
            retries: 4,
            host_concurrency: 6,
            delay: Duration::ZERO,
            max_body: 4 << 30,
            stream_time: Duration::from_secs(120),
            deadline: None,
            room: DiskSpaceGuard::default(),
        }
    }
}
