//! Our own HTTP client. It makes one request and follows no redirect: the browser does that, hop by
//! hop, and keeps the cookies.

use std::error::Error as _;
use std::io::{self, Write};
use std::time::Duration;

use jiff::Timestamp;
use leanwarc_archive::{Head, Record, Store, decode_response};
use leanwarc_determinism::ClientProfile;
use reqwest::{Client, Method, Version};
use tokio::time::{Instant, timeout_at};
use url::{Host, Url};

use crate::recording::redirect_of;

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const SILENCE_LIMIT: Duration = Duration::from_secs(30);
const EVENT_STREAM_LIMIT: Duration = Duration::from_secs(3);
const PART_LIMIT: Duration = Duration::from_secs(120);
const PAGE_LIMIT: Duration = Duration::from_secs(1800);
const MAX_BODY: u64 = 4 << 30;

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

/// The rest of a request, as the browser made it.
pub(crate) struct Outgoing<'a> {
    pub headers: &'a [(String, String)],
    pub body: &'a [u8],
    pub is_page: bool,
}

pub(crate) enum Fault {
    Network(String),
    Disk(io::Error),
}

impl From<io::Error> for Fault {
    fn from(fault: io::Error) -> Self {
        Self::Disk(fault)
    }
}

impl From<reqwest::Error> for Fault {
    fn from(fault: reqwest::Error) -> Self {
        let root = std::iter::successors(fault.source(), |cause| (*cause).source()).last();
        let cause = root.map_or_else(|| fault.to_string(), ToString::to_string);
        Self::Network(if fault.is_timeout() { "the server did not answer in time".into() } else { cause })
    }
}

/// Where requests may go.
pub(crate) enum Route {
    /// Anywhere, by `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` unless it is on this machine.
    Web,
    /// To one server.
    Only(url::Origin),
    /// To a replay proxy, which makes up its certificates.
    Through(Url),
}

pub(crate) struct LiveClient {
    remote: Client,
    local: Client,
    route: Route,
    user_agent: String,
}

impl LiveClient {
    pub fn new(profile: &ClientProfile, route: Route) -> io::Result<Self> {
        #[allow(
            deprecated,
            reason = "the other provider adds only post-quantum key exchange, and minutes of C to each build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let builder = || {
            let client = Client::builder().redirect(reqwest::redirect::Policy::none()).http1_title_case_headers();
            client.connect_timeout(CONNECT_LIMIT).read_timeout(SILENCE_LIMIT)
        };
        let proxied = |proxy: &Url| {
            builder().proxy(reqwest::Proxy::all(proxy.as_str())?).tls_danger_accept_invalid_certs(true).build()
        };
        let (remote, local) = match &route {
            Route::Through(proxy) => (proxied(proxy), proxied(proxy)),
            _ => (builder().build(), builder().no_proxy().build()),
        };
        Ok(Self {
            remote: remote.map_err(io::Error::other)?,
            local: local.map_err(io::Error::other)?,
            route,
            user_agent: profile.user_agent.clone(),
        })
    }

    /// The response record and its request record. A safe request that breaks is tried once more.
    pub async fn fetch(
        &self,
        url: &Url,
        method: &str,
        outgoing: &Outgoing<'_>,
        store: &Store,
    ) -> Result<Vec<Record>, Fault> {
        if matches!(&self.route, Route::Only(server) if *server != url.origin()) {
            return Err(Fault::Network("it would leave the replay server".into()));
        }
        let started = Instant::now();
        let first = self.attempt(url, method, outgoing, store).await;
        let broke = match &first {
            Ok(records) => records[0].warc.get("WARC-Truncated") == Some("disconnect"),
            Err(fault) => matches!(fault, Fault::Network(_)),
        };
        if !broke || !matches!(method, "GET" | "HEAD") || started.elapsed() >= CONNECT_LIMIT {
            return first;
        }
        self.attempt(url, method, outgoing, store).await.or(first)
    }

    async fn get(&self, url: &Url, store: &Store) -> io::Result<Record> {
        match self.fetch(url, "GET", &Outgoing { headers: &[], body: &[], is_page: false }, store).await {
            Ok(mut records) => Ok(records.swap_remove(0)),
            Err(Fault::Network(cause)) => Err(io::Error::other(cause)),
            Err(Fault::Disk(fault)) => Err(fault),
        }
    }

    async fn attempt(
        &self,
        url: &Url,
        method: &str,
        outgoing: &Outgoing<'_>,
        store: &Store,
    ) -> Result<Vec<Record>, Fault> {
        let mut sent = Head::request(method, url).with("User-Agent", &self.user_agent);
        let forwarded =
            outgoing.headers.iter().filter(|(name, _)| !NOT_FORWARDED.contains(&name.to_ascii_lowercase().as_str()));
        forwarded.for_each(|(name, value)| sent.push(name, value));
        sent.push("Accept-Encoding", "gzip, deflate, br, zstd");
        let verb = Method::from_bytes(method.as_bytes()).map_err(|cause| Fault::Network(cause.to_string()))?;
        let mut request = if is_loopback(url) { &self.local } else { &self.remote }.request(verb, url.clone());
        for (name, value) in sent.fields.iter().filter(|(name, _)| name != "Host") {
            request = request.header(name, value);
        }
        if !matches!(method, "GET" | "HEAD") {
            request = request.header("Content-Length", outgoing.body.len()).body(outgoing.body.to_vec());
        }

        let date = Timestamp::from_millisecond(Timestamp::now().as_millisecond()).unwrap_or_default();
        let mut response = request.send().await?;
        let mut head = received_head(&response);
        let is_stream = head.get("content-type").is_some_and(|kind| kind.starts_with("text/event-stream"));
        let limit = match (is_stream, outgoing.is_page || response.content_length().is_some()) {
            (true, _) => EVENT_STREAM_LIMIT,
            (false, true) => PAGE_LIMIT,
            (false, false) => PART_LIMIT,
        };
        let (deadline, mut body) = (Instant::now() + limit, store.writer()?);
        let truncated = loop {
            match timeout_at(deadline, response.chunk()).await {
                Ok(Ok(Some(_))) if body.written() >= MAX_BODY => break Some("length"),
                Ok(Ok(Some(chunk))) => body.write_all(&chunk)?,
                Ok(Ok(None)) => break None,
                Ok(Err(fault)) if !fault.is_timeout() => break Some("disconnect"),
                _ => break Some("time"),
            }
        };
        // The client has taken the chunk framing off already.
        head.retire("transfer-encoding");
        let payload = decode_response(&mut head, body.finish()?, store)?;
        let mut record = Record::response(url.as_str(), date, head, payload);
        if let Some(address) = response.remote_addr() {
            record.warc.push("WARC-IP-Address", address.ip());
        }
        match response.version() {
            Version::HTTP_2 => record.warc.push("WARC-Protocol", "h2"),
            Version::HTTP_10 => record.warc.push("WARC-Protocol", "http/1.0"),
            _ => {}
        }
        if let Some(reason) = truncated {
            record.warc.push("WARC-Truncated", reason);
        }
        let request = record.with_request(sent, store.put(outgoing.body)?);
        Ok(vec![record, request])
    }
}

/// The body at `url`, after any redirects, or why it cannot be had. `store` is scratch space.
pub async fn download(url: &Url, store: &Store) -> io::Result<Vec<u8>> {
    let (client, mut url) = (LiveClient::new(&ClientProfile::for_browser(""), Route::Web)?, url.clone());
    for _ in 0..10 {
        let response = client.get(&url, store).await?;
        let is_whole = response.warc.get("WARC-Truncated").is_none() && response.header("content-encoding").is_none();
        match (redirect_of(&response, &url), response.status().unwrap_or_default()) {
            (Some(next), _) => url = next,
            (None, 200) if is_whole => return store.get(response.payload),
            (None, 200) => return Err(io::Error::other("the download broke off")),
            (None, status) => return Err(io::Error::other(format!("the server answers {status}"))),
        }
    }
    Err(io::Error::other("it redirects without end"))
}

/// The `Server` header that `url` answers with, or why it does not answer. `store` is scratch space.
pub async fn server_name(url: &Url, store: &Store) -> io::Result<String> {
    let client = LiveClient::new(&ClientProfile::for_browser(""), Route::Web)?;
    Ok(client.get(url, store).await?.header("server").unwrap_or_default().into())
}

/// By way of bytes, since a header's value need not be text.
fn received_head(response: &reqwest::Response) -> Head {
    let mut raw = format!("{}\n", Head::status(response.status().as_u16()).first_line).into_bytes();
    for (name, value) in response.headers() {
        raw.extend([name.as_ref(), &b": "[..], value.as_bytes(), b"\n"].concat());
    }
    Head::parse(&raw)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
