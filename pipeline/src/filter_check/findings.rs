//! What the pages of a crawl have found out about blocked scripts, for the pages that follow them.

use std::collections::{BTreeMap, HashSet};

use leanwarc_crawler::Observation;
use leanwarc_determinism::canonical;
use parking_lot::Mutex;
use url::Url;

use crate::pages::results::Spared;
use crate::pages::row::site_of;

/// Scripts are known by their canonical URLs.
#[derive(Default)]
pub(crate) struct ScriptFindings {
    /// Each site with each script that has been tried on one of its pages.
    tried: Mutex<HashSet<(String, String)>>,
    needed: Mutex<BTreeMap<String, Spared>>,
}

fn key(page: &Url, script: &Url) -> (String, String) {
    (site_of(page).into(), canonical(script))
}

impl ScriptFindings {
    /// Whether the site of `page` is known to do without `script`. It is not if another page has
    /// proved to need that while this one was loading.
    pub fn is_cleared(&self, page: &Url, script: &Url) -> bool {
        let key = key(page, script);
        self.tried.lock().contains(&key) && !self.needed.lock().contains_key(&key.1)
    }

    pub fn note_tried<'a>(&self, page: &Url, scripts: impl Iterator<Item = &'a Url>) {
        let keys = scripts.map(|script| key(page, script));
        self.tried.lock().extend(keys);
    }

    pub fn note_needed(&self, spared: &[Spared]) {
        let mut needed = self.needed.lock();
        for own in spared {
            let entry = needed.entry(canonical(&own.url));
            entry.or_insert_with(|| own.clone());
        }
    }

    /// The scripts that some page needs. They only ever grow in number.
    pub fn needed(&self) -> Vec<Url> {
        Vec::from_iter(self.needed.lock().values().map(|own| own.url.clone()))
    }

    /// Those of them that a load has used.
    pub fn needed_in(&self, seen: &Observation) -> Vec<Spared> {
        let needed = self.needed.lock();
        let used = seen.answered.iter().map(|url| needed.get(&canonical(url)));
        used.flatten().cloned().collect()
    }
}
