//! What all visits of a run share.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use leanwarc_archive::Digest;
use leanwarc_determinism::ClientProfile;
use parking_lot::Mutex;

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
    /// The functions that have run on any page. Coverage is united, so only others are news, and
    /// the later pages of a site take less exploring than its first.
    pub(crate) ran: Mutex<HashSet<u64>>,
    pub(crate) sheets: Sheets,
}

impl CrawlContext {
    /// A context to share between visits.
    pub fn new(origin: Origin, profile: ClientProfile) -> Arc<Self> {
        Arc::new(Self {
            origin,
            profile,
            texts: Mutex::default(),
            ran: Mutex::default(),
            sheets: Sheets::default(),
        })
    }

    /// Takes in what an earlier process saw, so that it is no news.
    pub fn recall(&self, seen: &Observation) {
        let scripts = seen
            .scripts
            .values()
            .filter_map(|used| Some((used.text?, &used.ran)));
        self.ran.lock().extend(scripts.flat_map(|(text, ran)| {
            ran.iter()
                .map(move |function| function_key(text, *function))
        }));
    }
}

/// Stands for one function of one script.
pub(crate) fn function_key(text: Digest, (start, end): (u32, u32)) -> u64 {
    text.short() ^ (u64::from(start) << 32 | u64::from(end))
}
