//! Where the pages of a run are: on the live web, or in archives.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use leanwarc_archive::Mirror;
use leanwarc_crawler::{Entry, Network, Page, PageActions, Scope, Secrets};
use url::Url;

/// A crawl of the live web.
#[derive(Clone)]
pub struct Crawl {
    /// The pages to start from.
    pub seeds: Vec<Url>,
    /// The links to follow.
    pub scope: Scope,
    /// The most links between a seed and a page.
    pub depth: Option<u32>,
    /// Sitemaps whose pages are added.
    pub sitemaps: Vec<Url>,
    /// Whether those of the seeds' sites are too.
    pub finds_sitemaps: bool,
    /// Whether robots.txt holds for the pages that are not seeds.
    pub obeys_robots: bool,
    /// No page starts after this many.
    pub max_pages: Option<usize>,
    /// No page starts after this many bytes of bodies.
    pub max_bytes: Option<u64>,
    /// No visit starts after this time.
    pub max_time: Option<Duration>,
    /// Whether pages are loaded in a browser. If not, their markup says what to fetch.
    pub uses_browser: bool,
    /// Whether scripts may send any method while a page is explored.
    pub allows_post: bool,
    /// Whether to save a picture of each page.
    pub screenshots: bool,
    /// Whether to save the text of each page.
    pub text: bool,
    /// The `User-Agent`, in place of a desktop browser's.
    pub user_agent: Option<String>,
    /// How requests go out.
    pub network: Network,
    /// What to do on each page, beside loading and scrolling it.
    pub actions: PageActions,
    /// Set if it tries the failed pages of a finished crawl again.
    pub second_try: Option<Arc<SecondTry>>,
}

/// What a crawl starts from that tries the failed pages of a finished one again.
pub struct SecondTry {
    /// The pages to try, as the first crawl had reached them.
    pub(crate) failed: Vec<Entry>,
    /// Those that the user has added to its list.
    pub(crate) added: Vec<Url>,
    /// Its other pages, which are not visited again.
    pub(crate) done: Vec<Url>,
}

/// Pages that have been recorded.
#[derive(Clone, Default)]
pub struct Archives {
    /// WARC, ARC, WACZ or HAR files, or folders of them.
    pub files: Vec<PathBuf>,
    /// Sites as wget or HTTrack has mirrored them.
    pub mirrors: Vec<Mirror>,
    /// The pages to visit; all of them if this is empty.
    pub pages: Vec<Url>,
    /// For an estimate: the pages to reduce, as if the others needed nothing.
    pub sample: Option<HashSet<Page>>,
}

/// Where the pages are.
#[derive(Clone)]
pub enum Source {
    /// On the live web.
    Live(Box<Crawl>),
    /// In archives.
    Archives(Archives),
}

impl Source {
    /// What must stay out of all files, if there is any such thing.
    pub fn secrets(&self) -> Option<&Secrets> {
        let secrets = self.crawl()?.network.credentials.secrets();
        (!secrets.is_empty()).then_some(secrets)
    }

    pub(crate) fn crawl(&self) -> Option<&Crawl> {
        match self {
            Self::Live(crawl) => Some(crawl),
            Self::Archives(_) => None,
        }
    }
}
