//! The flags of `crawl`, and how they become a crawl.

use std::net::IpAddr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use clap::{Args, ValueEnum};
use hyper::header::{HeaderName, HeaderValue};
use leanwarc_crawler::{Credentials, DiskSpaceGuard, Extent, Network, Scope, parse_seed};
use leanwarc_pipeline::{Crawl, Progress};
use regex::Regex;
use url::Url;

use crate::flags::seeds;
use crate::flags::text::read_text;
use crate::flags::units::{parse_size, parse_time};

#[derive(Args, Default)]
pub struct CrawlFlags {
    /// The pages to start from
    #[arg(value_name = "URL", value_parser = parse_seed, required_unless_present_any = ["seeds", "resume"])]
    urls: Vec<Url>,
    /// Read more pages from a list: lines, CSV, TSV or JSON Lines; - is standard input
    #[arg(long, value_name = "FILE")]
    pub seeds: Option<PathBuf>,
    /// Print the seeds as they are understood, and fetch nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Load, scroll and record, with no exploring, pruning or verifying
    #[arg(long)]
    pub capture_only: bool,
    /// Fetch HTML, CSS and what they name over plain HTTP; nothing is filtered, pruned or pinned
    #[arg(long, conflicts_with_all = ["screenshots", "text", "allow_post", "prune"])]
    pub no_browser: bool,
    /// Save a full-page screenshot of each page
    #[arg(long)]
    screenshots: bool,
    /// Save the text of each page
    #[arg(long)]
    text: bool,
    /// Let a page's scripts send POST and other methods while it is explored
    #[arg(long)]
    allow_post: bool,
    #[command(flatten)]
    reach: ReachFlags,
    #[command(flatten)]
    network: NetworkFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ScopeFlag {
    /// None
    Page,
    /// Those into the folder of a seed
    Prefix,
    /// Those to the host of a seed, with or without www
    Host,
    /// Those to its subdomains too
    Domain,
}

#[derive(Args, Default)]
#[command(next_help_heading = "What to crawl")]
pub struct ReachFlags {
    /// Which links to follow [default: page; host if --depth or a sitemap is given without
    /// --include]
    #[arg(long, value_enum)]
    scope: Option<ScopeFlag>,
    /// Also follow links that match this regular expression (repeatable)
    #[arg(long, value_name = "REGEX")]
    include: Vec<Regex>,
    /// Follow no link that matches this regular expression; with credentials, request no such part
    /// either (repeatable)
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Regex>,
    /// Send no request whose URL matches this regular expression, whatever makes it (repeatable)
    #[arg(long, value_name = "REGEX")]
    never_request: Vec<Regex>,
    /// Never click or type in an element that matches this CSS selector (repeatable)
    #[arg(long, value_name = "SELECTOR")]
    never_click: Vec<String>,
    /// Let clicks reach the site even with your cookies, password or secret headers
    #[arg(long)]
    allow_clicks: bool,
    /// Go at most this many links from a seed
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Add the pages in scope that the sitemaps of the seeds' sites list
    #[arg(long)]
    sitemap: bool,
    /// Add the pages in scope that this sitemap lists (repeatable)
    #[arg(long, value_name = "URL", value_parser = parse_seed)]
    sitemap_url: Vec<Url>,
    /// Follow links that robots.txt disallows
    #[arg(long)]
    ignore_robots: bool,
    /// Start no page after this many
    #[arg(long, value_name = "N")]
    max_pages: Option<NonZeroUsize>,
    /// Start no page after fetching this much, such as 20GB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_bytes: Option<u64>,
    /// Start no visit after this long, such as 8h; pages that are not checked by then are kept
    /// whole
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    max_time: Option<Duration>,
}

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
    /// Cut a body off at this size, and mark it [default: 4GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_content_length: Option<u64>,
    /// Cut off a part of a page that states no length after this long, and mark it [default: 2m]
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
    user_agent: Option<String>,
    /// Send the cookies of this file, in Netscape's format
    #[arg(long, value_name = "FILE")]
    cookies: Option<PathBuf>,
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
    /// Let public pages have loopback, private and link-local addresses fetched
    #[arg(long)]
    allow_private: bool,
}

pub const MIN_FREE_SPACE: u64 = 500_000_000;

fn parse_address(text: &str) -> Result<(String, IpAddr), String> {
    let parsed = text.split_once('=').and_then(|(host, address)| {
        Some((
            url::Host::parse(host).ok()?.to_string(),
            address.trim_matches(['[', ']']).parse().ok()?,
        ))
    });
    parsed.ok_or_else(|| "give a host name, = and an IP address".into())
}

impl CrawlFlags {
    /// What a user gets by giving only these.
    pub fn plain(urls: Vec<Url>) -> Self {
        Self {
            urls,
            ..Self::default()
        }
    }

    /// The same for a seed list.
    pub fn of_list(list: PathBuf, reach: ReachFlags, network: NetworkFlags) -> Self {
        Self {
            seeds: Some(list),
            reach,
            network,
            ..Self::default()
        }
    }

    /// The crawl, and whether the seed list has bad lines.
    pub fn crawl(
        mut self,
        output: &Path,
        progress: &dyn Progress,
    ) -> anyhow::Result<(Crawl, bool)> {
        let has_bad_lines = self.seeds.map_or(Ok(false), |path| {
            seeds::read_list(&path, &mut self.urls, progress)
        })?;
        let user_agent = self.network.user_agent.clone();
        let mut reach = self.reach;
        ensure!(
            user_agent
                .as_ref()
                .is_none_or(|text| HeaderValue::from_str(text).is_ok()),
            "--user-agent has a character that no header may have"
        );
        let mut network = self.network.network(output, progress)?;
        self.urls
            .iter_mut()
            .chain(&mut reach.sitemap_url)
            .for_each(|seed| network.credentials.add_seed(seed));
        let seeds = seeds::distinct(self.urls)?;
        if network.credentials.has_secrets()
            && !(reach.allow_clicks || self.capture_only || self.no_browser)
        {
            progress.warn("with your credentials, no click reaches the site, so what only a click loads is not archived (--allow-clicks lets them)");
        }
        let wants_more = reach.depth.is_some() || reach.sitemap || !reach.sitemap_url.is_empty();
        let extent = match reach.scope {
            None if wants_more && reach.include.is_empty() => Extent::Host,
            None | Some(ScopeFlag::Page) => Extent::Page,
            Some(ScopeFlag::Prefix) => Extent::Prefix,
            Some(ScopeFlag::Host) => Extent::Host,
            Some(ScopeFlag::Domain) => Extent::Domain,
        };
        let crawl = Crawl {
            scope: Scope::new(&seeds, extent, reach.include, reach.exclude)
                .never_requesting(reach.never_request)
                .never_clicking(reach.never_click)
                .allowing_clicks(reach.allow_clicks),
            seeds,
            depth: reach.depth,
            sitemaps: reach.sitemap_url,
            finds_sitemaps: reach.sitemap,
            obeys_robots: !reach.ignore_robots,
            max_pages: reach.max_pages.map(NonZeroUsize::get),
            max_bytes: reach.max_bytes,
            max_time: reach.max_time,
            uses_browser: !self.no_browser,
            allows_post: self.allow_post,
            screenshots: self.screenshots,
            text: self.text,
            user_agent,
            network,
        };
        Ok((crawl, has_bad_lines))
    }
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
        Ok(credentials)
    }

    fn network(self, output: &Path, progress: &dyn Progress) -> anyhow::Result<Network> {
        let default = Network::default();
        let credentials = self.credentials(progress)?;
        let proxy = self.proxy.map(|text| {
            let url = Url::parse(&if text.contains("://") {
                text
            } else {
                format!("http://{text}")
            })
            .ok();
            let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
            url.ok_or_else(|| anyhow!("--proxy is not an HTTP proxy. Write it as http://host:port"))
        });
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
            proxy: proxy.transpose()?,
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
