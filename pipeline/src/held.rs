//! What a page may use when we could not watch it. All of that stays whole.

use std::collections::{BTreeSet, HashMap};
use std::io;

use leanwarc_archive::MediaKind;
use leanwarc_crawler::{Markup, Origin, RecordId};

use crate::pages::PageRun;

/// No browser is given a larger document.
const MAX_SCANNED: u64 = 48 << 20;

/// The links from one resource to the scripts that it may load.
pub(crate) struct Holdings<'a> {
    origin: &'a Origin,
    /// By the `Referer` of recorded requests, and by what other pages' scripts were seen to load.
    loads: HashMap<String, Vec<String>>,
}

impl<'a> Holdings<'a> {
    pub fn new(origin: &'a Origin, pages: &[PageRun]) -> Self {
        let mut loads = HashMap::<_, Vec<_>>::new();
        for (referrer, script) in origin.recording.script_referrers() {
            loads.entry(referrer).or_default().push(script);
        }
        for (url, causes) in
            pages.iter().flat_map(|run| run.seen.iter().chain(&run.trials)).flat_map(|seen| &seen.initiators)
        {
            causes.iter().for_each(|cause| loads.entry(cause.clone()).or_default().push(url.clone()));
        }
        Self { origin, loads }
    }

    /// The page's documents, and the scripts that they and their scripts may load.
    pub fn of(&self, run: &PageRun) -> io::Result<BTreeSet<RecordId>> {
        let recording = &self.origin.recording;
        let mut held = BTreeSet::new();
        let mut open: Vec<_> = run.served().map(|(id, _)| id).chain(run.document).collect();
        while let Some(id) = open.pop() {
            let record = recording.get(id);
            let Some(url) = record.url().filter(|_| held.insert(id)) else {
                continue;
            };
            let mut named = self.loads.get(url.as_str()).cloned().unwrap_or_default();
            named.extend(record.header("location").map(String::from));
            let mut base = url;
            if record.media_kind() == MediaKind::Html && record.payload.len <= MAX_SCANNED {
                let markup = Markup::scan(&self.origin.store.get(record.payload)?);
                base = markup.base.and_then(|href| base.join(&href).ok()).unwrap_or(base);
                named.extend(markup.script_urls.into_iter().chain(markup.frame_urls));
            }
            open.extend(named.iter().filter_map(|name| recording.lookup(&base.join(name).ok()?, &run.page)));
        }
        Ok(held)
    }
}
