//! What all visits of a run share.

use std::collections::HashMap;
use std::sync::Arc;

use leanwarc_archive::Digest;
use leanwarc_determinism::ClientProfile;
use parking_lot::Mutex;

use crate::context::finds::{Finder, Finds, FunctionKey};
use crate::context::observation::Observation;
use crate::context::sheets::Sheets;
use crate::origin::source::Origin;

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
}

impl CrawlContext {
    /// A context to share between visits.
    pub fn new(origin: Origin, profile: ClientProfile) -> Arc<Self> {
        Arc::new(Self {
            origin,
            profile,
            texts: Mutex::default(),
            finds: Mutex::default(),
            sheets: Sheets::default(),
        })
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
