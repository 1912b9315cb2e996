//! What all visits of a run share.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use leanwarc_archive::{Digest, Record};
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

    /// What a `document` starts with: the stand-ins of the user's login, and if it is that of a `page`,
    /// the answer to its consent banner. Of the login's storage it gets the keys that it `may_read`.
    pub(crate) fn start_state(
        &self,
        document: &Record,
        page: Option<&Url>,
        may_read: impl Fn(&str) -> bool,
    ) -> StartState {
        let mut state = self.origin.login_state(document);
        state.local.retain(|(key, _)| may_read(key));
        if let Some(consent) = page.and_then(|page| self.acted_on(page).consent) {
            state.extend(consent.stored);
        }
        state
    }

    /// The script element that gives a `document` of the archive what it has used of its start in visits.
    /// `page` is the page that it is the top document of, and `read` is the [storage](Observation::storage)
    /// that its pages have read.
    pub fn start_tag(
        &self,
        document: &Record,
        page: Option<&Url>,
        read: &BTreeSet<String>,
    ) -> Option<String> {
        let origin = document.url()?.origin().ascii_serialization();
        self.start_state(document, page, |key| {
            read.contains(&format!("{origin} {key}"))
        })
        .tag()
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
