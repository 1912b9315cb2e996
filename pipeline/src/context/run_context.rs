//! What every stage of a run may read, and none changes.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Instant;

use leanwarc_archive::{Collection, Store};
use leanwarc_crawler::{
    BlockPolicy, CrawlContext, Fetcher, NetworkAccess, Origin, Page, Parts, RecordId, Recording,
    Reference, Use, store_streams,
};
use regex::Regex;

use crate::context::browsers::BrowserPool;
use crate::context::progress::Progress;

/// Why a visit was not made.
pub(crate) const OUT_OF_TIME: &str = "the crawl had reached --max-time";

/// Responses that a page has got with the filters on, each with what it was for.
pub(crate) type Used = Vec<(RecordId, Use)>;

pub(crate) struct RunContext<'a> {
    pub progress: &'a dyn Progress,
    /// The origin, and the client that pages see.
    pub crawl: Arc<CrawlContext>,
    pub browsers: BrowserPool,
    /// Whether pages are pinned while they are visited.
    pub pins: bool,
    /// Whether any record may be dropped or altered.
    pub alters_records: bool,
    /// Patterns for the URLs that no stage may block or alter.
    pub keep_whole: &'a [Regex],
    /// The collection whose bodies are not stored again, if the user has named one.
    pub collection: Option<Arc<Collection>>,
    /// What pages may send to a live site while they are explored.
    pub access: NetworkAccess,
    /// When the last visit may start.
    pub deadline: Option<Instant>,
    /// Leads to the thread that writes the archive while pages are visited, if there is one.
    pub used: Option<Sender<Used>>,
}

impl RunContext<'_> {
    pub fn origin(&self) -> &Origin {
        &self.crawl.origin
    }

    pub fn recording(&self) -> &Recording {
        &self.crawl.origin.recording
    }

    pub fn store(&self) -> &Store {
        &self.crawl.origin.store
    }

    pub fn has_browser(&self) -> bool {
        self.browsers.product.is_some()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Tells the writer of responses that a page needs. No filter can drop those, so some can be
    /// written now.
    pub fn announce_used(&self, used: impl IntoIterator<Item = (RecordId, Use)>) {
        if let Some(sender) = &self.used {
            // If the writer has failed, the origin's disk check says so.
            let _ = sender.send(used.into_iter().collect());
        }
    }

    /// Fetches what a live page has `named` and not asked for, unless `policy` blocks it, and the
    /// rest of its streams. Waits for all of the page's downloads. The responses that it was `served`
    /// give it its cookies.
    pub async fn fetch_parts(
        &self,
        page: &Page,
        served: impl Iterator<Item = RecordId>,
        named: Vec<Reference>,
        policy: Option<&BlockPolicy>,
    ) -> io::Result<Parts> {
        let fetcher = Fetcher::new(&self.crawl, page.clone());
        let mut got = Vec::from_iter(served);
        if !named.is_empty() {
            fetcher.add_cookies_of(got.iter().copied())?;
        }
        let mut parts = fetcher.parts(named, policy).await;
        got.extend(&parts.got);
        parts
            .got
            .extend(store_streams(&self.crawl, page, got, true).await?);
        parts.missing.extend(self.origin().finish(&page.url).await);
        self.announce_used(parts.got.iter().map(|id| (*id, Use::Other)));
        Ok(parts)
    }
}
