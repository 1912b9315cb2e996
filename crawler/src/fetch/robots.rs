//! Fetches each site's robots.txt, and holds a crawl to it.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use leanwarc_archive::Truncation;
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use url::Url;

use crate::context::shared::CrawlContext;
use crate::discover::robots_txt::RobotsTxt;
use crate::error::FetchError;
use crate::fetch::fetcher::Fetcher;
use crate::origin::live::credentials::AGENT;

const MAX_BYTES: u64 = 1 << 20;
const MAX_DELAY: Duration = Duration::from_secs(60);

/// `None` if a site has no rules.
type Rules = Arc<Option<RobotsTxt>>;

/// The rules of the sites that a crawl comes to. Each file is fetched once, and goes into the
/// archive.
pub struct Robots<'a> {
    context: &'a Arc<CrawlContext>,
    known: Mutex<HashMap<Url, Arc<OnceCell<Rules>>>>,
}

impl<'a> Robots<'a> {
    /// Rules that are fetched as they are needed.
    pub fn new(context: &'a Arc<CrawlContext>) -> Self {
        Self {
            context,
            known: Mutex::default(),
        }
    }

    /// Stops a URL that its site's rules disallow, or whose rules cannot be had.
    pub async fn check(&self, url: &Url, is_trusted: bool) -> Result<(), FetchError> {
        let rules = self.rules(url, is_trusted).await.map_err(|cause| {
            FetchError::Failed(format!(
                "its robots.txt cannot be read: {cause} (--ignore-robots does without)"
            ))
        })?;
        let Some(rules) = &*rules else { return Ok(()) };
        if let Some(delay) = rules.delay() {
            self.context.origin.slow_to(url, delay.min(MAX_DELAY));
        }
        if rules.allows(url) {
            Ok(())
        } else {
            Err(FetchError::Refused("robots.txt disallows it".into()))
        }
    }

    /// The sitemaps that the robots.txt of a seed names, or else the one in the usual place.
    pub async fn sitemaps(&self, seed: &Url) -> Vec<Url> {
        let rules = self.rules(seed, true).await.unwrap_or_default();
        let named = Option::as_ref(&rules)
            .map(|rules| rules.sitemaps.clone())
            .filter(|named| !named.is_empty());
        named
            .unwrap_or_else(|| vec!["/sitemap.xml".into()])
            .iter()
            .filter_map(|name| seed.join(name).ok())
            .collect()
    }

    async fn rules(&self, url: &Url, is_trusted: bool) -> Result<Rules, String> {
        let url = url.join("/robots.txt").map_err(|cause| cause.to_string())?;
        let cell = Arc::clone(self.known.lock().entry(url.clone()).or_default());
        cell.get_or_try_init(|| self.fetch(url, is_trusted))
            .await
            .cloned()
    }

    async fn fetch(&self, url: Url, is_trusted: bool) -> Result<Rules, String> {
        let origin = &self.context.origin;
        let arrived = Fetcher::of_file(self.context, &url).file(is_trusted).await;
        origin.finish(&url).await;
        let id = arrived.map_err(|fault| fault.to_string())?.id;
        let record = origin
            .recording
            .record(id)
            .map_err(|fault| origin.note_disk_fault(fault))?;
        match record.status().unwrap_or_default() {
            _ if record.truncated() == Some(Truncation::Disconnect) => Err("it breaks off".into()),
            200..300 => {
                let mut text = Vec::new();
                let read = origin
                    .store
                    .reader(record.payload)
                    .and_then(|body| body.take(MAX_BYTES).read_to_end(&mut text));
                read.map_err(|fault| origin.note_disk_fault(fault))?;
                Ok(Arc::new(Some(RobotsTxt::parse(&text, AGENT))))
            }
            status @ (429 | 500..) => Err(format!("the server answers {status}")),
            _ => Ok(Rules::default()),
        }
    }
}
