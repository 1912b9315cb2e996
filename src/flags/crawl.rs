//! The flags of `crawl`, and how they become a crawl.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use hyper::header::HeaderValue;
use leanwarc_crawler::{Extent, Scope, parse_seed};
use leanwarc_pipeline::{Crawl, Progress};
use regex::Regex;
use url::Url;

use crate::flags::actions::ActionFlags;
use crate::flags::network::NetworkFlags;
use crate::flags::seeds;
use crate::flags::units::{parse_size, parse_time};

#[derive(Args, Default)]
pub struct CrawlFlags {
    /// The pages to start from
    #[arg(value_name = "URL", value_parser = parse_seed, required_unless_present_any = ["seeds", "resume", "retry_failed"])]
    urls: Vec<Url>,
    /// Read the URLs to start from in a file of lines, CSV, TSV or JSON Lines; - is standard input
    #[arg(long, value_name = "FILE")]
    pub seeds: Option<PathBuf>,
    /// Print the seeds as they are understood, and fetch nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Try the pages in DIR/failed.txt again, and add them to the finished crawl in DIR
    #[arg(long, conflicts_with = "dry_run")]
    pub retry_failed: bool,
    /// Only load, scroll and record each page. Ads and trackers are still blocked, and time and
    /// random numbers are still fixed for replay; --raw does neither
    #[arg(long)]
    pub capture_only: bool,
    /// Make a faithful capture: load, scroll and record each page, and block and alter nothing
    #[arg(long, conflicts_with_all = ["prune", "filter_all_types", "filter_list", "extra_list", "filter_rule"])]
    pub raw: bool,
    /// Fetch HTML, CSS and the files that they link to without a browser. Nothing is blocked or
    /// altered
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
    actions: ActionFlags,
    #[command(flatten)]
    network: NetworkFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ScopeFlag {
    /// Follow no links
    Page,
    /// Links into a seed's folder
    Prefix,
    /// Links to a seed's host, with or without www
    Host,
    /// Links to a seed's host and its subdomains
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
    /// Do not follow links that match this regular expression. In a crawl with credentials, pages
    /// cannot request such URLs either (repeatable)
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Regex>,
    /// Block every request whose URL matches this regular expression (repeatable)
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
    /// Stop after this many pages
    #[arg(long, value_name = "N")]
    max_pages: Option<NonZeroUsize>,
    /// Stop starting pages once this much is downloaded, such as 20GB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_bytes: Option<u64>,
    /// Stop starting pages after this long, such as 8h. Pages that are not verified by then keep
    /// all their code
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    max_time: Option<Duration>,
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
        let actions = self.actions.actions()?;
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
        network
            .credentials
            .add_seeds(self.urls.iter_mut().chain(&mut reach.sitemap_url));
        ensure!(
            self.retry_failed || !self.urls.is_empty(),
            "there is no URL to start from. Name one, or give a seed list with one URL a line"
        );
        let seeds = seeds::distinct(self.urls);
        if network.credentials.has_secrets()
            && !(reach.allow_clicks || self.capture_only || self.raw || self.no_browser)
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
        let mut scope = Scope::new(&seeds, extent, reach.include, reach.exclude);
        scope.never_requested = reach.never_request;
        scope.never_clicked = reach.never_click;
        scope.allows_clicks = reach.allow_clicks;
        let crawl = Crawl {
            scope,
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
            actions,
            second_try: None,
        };
        Ok((crawl, has_bad_lines))
    }
}
