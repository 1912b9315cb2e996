//! The flags that say how the requests of a crawl go out.

use std::net::IpAddr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use clap::Args;
use hyper::header::{HeaderName, HeaderValue};
use leanwarc_crawler::{Credentials, DiskSpaceGuard, Network, parse_seed};
use leanwarc_pipeline::Progress;
use url::Url;

use crate::flags::login::read_storage_state;
use crate::flags::text::read_text;
use crate::flags::units::{parse_size, parse_time};

#[derive(Args, Default)]
#[command(next_help_heading = "Network")]
pub struct NetworkFlags {
    /// The most requests to one host at once [default: 6]
    #[arg(long, value_name = "N")]
    host_concurrency: Option<NonZeroUsize>,
    /// The least time between two pages of one host, such as 2s
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    delay: Option<Duration>,
    /// How often to try a failed request again [default: 4]
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// Truncate a response or a video stream at this size, and mark it [default: 4GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_content_length: Option<u64>,
    /// Truncate a resource that has no Content-Length after this long, and mark it [default: 2m]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    max_stream_time: Option<Duration>,
    /// Pause while the output's disk has less free space than this [default: 500MB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    min_free_space: Option<u64>,
    /// Send all requests through this HTTP proxy [default: HTTP_PROXY, HTTPS_PROXY and NO_PROXY]
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// Add a header, such as 'From: me@example.org'; secret ones go to the seeds' hosts only
    /// (repeatable)
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// Send this User-Agent, and show it to pages
    #[arg(long, value_name = "TEXT")]
    pub user_agent: Option<String>,
    /// Add leanwarc's name and this web or email address to the User-Agent, for sites' operators
    #[arg(long, value_name = "URL", value_parser = parse_contact)]
    contact: Option<Url>,
    /// Send the cookies of this file, in Netscape's format
    #[arg(long, value_name = "FILE")]
    cookies: Option<PathBuf>,
    /// Crawl signed in, with the file that leanwarc login or Playwright has saved
    #[arg(long, value_name = "FILE")]
    storage_state: Option<PathBuf>,
    /// Keep your cookies and secret headers in the archive
    #[arg(long)]
    record_credentials: bool,
    /// Also trust the certificate authorities in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// Accept any certificate
    #[arg(long)]
    insecure: bool,
    /// Give a host this address, as in example.org=192.0.2.1 (repeatable)
    #[arg(long, value_name = "HOST=ADDRESS", value_parser = parse_address)]
    resolve: Vec<(String, IpAddr)>,
    /// Let public pages load from loopback, private and link-local addresses
    #[arg(long)]
    allow_private: bool,
}

pub const MIN_FREE_SPACE: u64 = 500_000_000;

fn parse_contact(text: &str) -> Result<Url, String> {
    let mailbox = text.trim().trim_start_matches("mailto:");
    let parsed = match mailbox.contains('@') && !mailbox.contains(['/', ':', ' ']) {
        true => Url::parse(&format!("mailto:{mailbox}")).ok(),
        false => parse_seed(text)
            .ok()
            .filter(|url| url.username().is_empty()),
    };
    parsed.ok_or_else(|| "give the address of a web page, or an email address".into())
}

fn parse_address(text: &str) -> Result<(String, IpAddr), String> {
    let parsed = text.split_once('=').and_then(|(host, address)| {
        Some((
            url::Host::parse(host).ok()?.to_string(),
            address.trim_matches(['[', ']']).parse().ok()?,
        ))
    });
    parsed.ok_or_else(|| "give a host name, = and an IP address".into())
}

fn parse_proxy(text: &str) -> Option<Url> {
    let scheme = if text.contains("://") { "" } else { "http://" };
    let url = Url::parse(&format!("{scheme}{text}")).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
}

fn add_login(
    credentials: &mut Credentials,
    path: &Path,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let name = path.display();
    let state = read_storage_state(path)?;
    let count = credentials.add_storage_state(&state).map_err(|part| {
        anyhow!("{part} in {name} is malformed. Sign in again with leanwarc login")
    })?;
    if count == 0 {
        progress.warn(&format!(
            "{name} holds no storage, and no cookie that has not expired"
        ));
    }
    if state.has_databases() {
        progress.warn(&format!(
            "{name} holds IndexedDB databases, which pages are not given"
        ));
    }
    Ok(())
}

impl NetworkFlags {
    /// No error repeats a value that may be secret.
    fn credentials(&self, progress: &dyn Progress) -> anyhow::Result<Credentials> {
        let mut credentials = Credentials::default();
        credentials.are_recorded = self.record_credentials;
        for (header, number) in self.header.iter().zip(1..) {
            let parts = header
                .split_once(':')
                .map(|(name, value)| (name.trim(), value.trim()));
            let valid = parts.filter(|(name, value)| {
                name.parse::<HeaderName>().is_ok() && value.parse::<HeaderValue>().is_ok()
            });
            let (name, value) = valid.ok_or_else(|| {
                anyhow!("--header number {number} is not a header. Write it as 'Name: value'")
            })?;
            credentials.add_header(name, value);
        }
        if let Some(path) = &self.cookies {
            let count = credentials.add_cookie_file(&read_text(path)?).map_err(|line| {
                anyhow!(
                    "{} line {line} is not a cookie. Give a file in Netscape's format, as curl -c writes it",
                    path.display()
                )
            })?;
            if count == 0 {
                progress.warn(&format!(
                    "{} holds no cookie that has not expired",
                    path.display()
                ));
            }
        }
        if let Some(path) = &self.storage_state {
            add_login(&mut credentials, path, progress)?;
        }
        if let Some(address) = &self.contact {
            credentials.set_contact(address.clone());
        }
        Ok(credentials)
    }

    pub fn network(self, output: &Path, progress: &dyn Progress) -> anyhow::Result<Network> {
        let default = Network::default();
        let mut credentials = self.credentials(progress)?;
        let proxy = self.proxy.as_deref().map(|text| {
            parse_proxy(text).ok_or_else(|| {
                anyhow!("--proxy is not an HTTP proxy. Write it as http://host:port")
            })
        });
        let proxy = proxy.transpose()?;
        let variables = ["http_proxy", "https_proxy", "all_proxy"]
            .into_iter()
            .flat_map(|name| [name.into(), name.to_uppercase()]);
        let of_environment = variables.filter_map(|name| parse_proxy(&std::env::var(name).ok()?));
        of_environment
            .chain(proxy.clone())
            .for_each(|proxy| credentials.add_proxy(&proxy));
        let authorities = self.ca_cert.map(|path| {
            let text = read_text(&path)?;
            ensure!(
                text.contains("-----BEGIN CERTIFICATE-----"),
                "{} holds no certificate. Give a PEM file",
                path.display()
            );
            Ok(text.into_bytes())
        });
        let resolver = move |name: &str| {
            let given = self
                .resolve
                .iter()
                .filter(|(host, _)| host == name)
                .map(|(_, address)| *address);
            Some(given.collect::<Vec<_>>()).filter(|addresses| !addresses.is_empty())
        };
        Ok(Network {
            proxy,
            resolver: Arc::new(resolver),
            authorities: authorities.transpose()?.unwrap_or_default(),
            is_insecure: self.insecure,
            allows_private: self.allow_private,
            only: None,
            credentials,
            retries: self.retries.unwrap_or(default.retries),
            host_concurrency: self
                .host_concurrency
                .map_or(default.host_concurrency, NonZeroUsize::get),
            delay: self.delay.unwrap_or(default.delay),
            max_body: self.max_content_length.unwrap_or(default.max_body),
            stream_time: self.max_stream_time.unwrap_or(default.stream_time),
            deadline: None,
            room: DiskSpaceGuard::at(output.into(), self.min_free_space.unwrap_or(MIN_FREE_SPACE)),
        })
    }
}
