//! What all visits of a run share.

use std::collections::HashMap;
use std::sync::Arc;

use leanwarc_archive::Digest;
use leanwarc_determinism::ClientProfile;
use parking_lot::Mutex;
use url::Url;

use crate::context::actions::{Acted, PageActions};
use crate::context::finds::{Finder, Finds, FunctionKey};
use crate::context::observation::Observation;
use crate::context::sheets::Sheets;
use crate::context::streams::Streams;
use crate::origin::source::Origin;
use crate::origin::start_state::StartState;

/// What all visits of a run share.
pub struct CrawlContext {
    /// Where requests go.
    pub origin: Origin,
    /// The client that pages see.
    pub profile: ClientProfile,
    /// The digest of each script's text by V8's hash of it, so that a text is fetched once.
    pub(crate) texts: Mutex<HashMap<String, Digest>>,
    pub(crate) finds: Mutex<Finds>,
    pub(crate) sheets: Sheets,
    /// What a live crawl does on each page.
    pub actions: PageActions,
    /// What those have done, by page. Later visits go on from there.
    pub(crate) acted: Mutex<HashMap<Url, Acted>>,
    /// The streams of a live crawl.
    pub streams: Streams,
}

impl CrawlContext {
    /// A context to share between visits.
    pub fn new(origin: Origin, profile: ClientProfile) -> Arc<Self> {
        Self::with_actions(origin, profile, PageActions::default())
    }

    /// The same for visits that also do `actions`.
    pub fn with_actions(origin: Origin, profile: ClientProfile, actions: PageActions) -> Arc<Self> {
        Arc::new(Self {
            actions,
            acted: Mutex::default(),
            streams: Streams::default(),
            origin,
            profile,
            texts: Mutex::default(),
            finds: Mutex::default(),
            sheets: Sheets::default(),
        })
    }

    /// What has been done on a page so far.
    pub fn acted_on(&self, page: &Url) -> Acted {
        self.acted.lock().get(page).cloned().unwrap_or_default()
    }

    /// Takes in what an earlier process did on a page.
    pub fn recall_acted(&self, page: &Url, acted: &Acted) {
        if !acted.is_empty() {
            self.acted.lock().insert(page.clone(), acted.clone());
        }
    }

    /// What the document at `url` starts with: the stand-ins of the user's login, and if it is that
    /// of a `page`, the answer to its consent banner.
    pub(crate) fn start_state(&self, url: &Url, page: Option<&Url>) -> StartState {
        let mut state = self.origin.login_state(url);
        if let Some(consent) = page.and_then(|page| self.acted_on(page).consent) {
            state.extend(consent.stored);
        }
        state
    }

    /// The script element that gives a document of the archive what it has started with in visits.
    /// `page` is the page that it is the top document of.
    pub fn start_tag(&self, url: &Url, page: Option<&Url>) -> Option<String> {
        self.start_state(url, page).tag()
    }

    /// Takes in what an earlier process saw, so that it is no news.
    pub fn recall(&self, seen: &Observation) {
        let scripts = seen
            .scripts
            .values()
            .filter_map(|used| Some((used.text?, &used.ran)));
        let mut finds = self.finds.lock();
        for (text, ran) in scripts {
            for function in ran {
                finds.note(FunctionKey::new(text, *function), 0, Finder::OTHER, true);
            }
        }
    }
}
