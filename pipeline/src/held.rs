//! What a page may use when we could not watch it. All of that stays whole.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::io;

use leanwarc_archive::{MediaKind, fingerprint};
use leanwarc_crawler::{MAX_SHOWN, Markup, Origin, RecordId};

use crate::pages::PageRun;

/// The links from one resource to the scripts that it may load.
pub(crate) struct Holdings<'a> {
    origin: &'a Origin,
    pages: &'a [PageRun],
    loads: OnceCell<HashMap<u64, BTreeSet<String>>>,
}

impl<'a> Holdings<'a> {
    pub fn new(origin: &'a Origin, pages: &'a [PageRun]) -> Self {
        Self { origin, pages, loads: OnceCell::new() }
    }

    /// By the `Referer` of recorded requests, and by what other pages' scripts were seen to load.
    fn loads(&self) -> HashMap<u64, BTreeSet<String>> {
        let (recording, mut loads) = (&self.origin.recording, HashMap::<_, BTreeSet<_>>::new());
        for (referrer, script) in recording.script_referrers() {
            loads.entry(fingerprint(referrer)).or_default().insert(script);
        }
        for (url, causes) in
            self.pages.iter().flat_map(|run| run.with_trials(&self.origin.store)).flat_map(|seen| seen.initiators)
        {
            causes.iter().for_each(|cause| _ = loads.entry(fingerprint(cause)).or_default().insert(url.clone()));
        }
        loads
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
            let mut named =
                self.loads.get_or_init(|| self.loads()).get(&fingerprint(url.as_str())).cloned().unwrap_or_default();
            named.extend(record.header("location").map(String::from));
            let mut base = url;
            if record.media_kind() == MediaKind::Html && record.payload.len <= MAX_SHOWN {
                let markup = Markup::scan(&self.origin.store.get(record.payload)?);
                base = markup.base.and_then(|href| base.join(&href).ok()).unwrap_or(base);
                named.extend(markup.script_urls.into_iter().chain(markup.frame_urls));
            }
            open.extend(named.iter().filter_map(|name| recording.lookup(&base.join(name).ok()?, &run.page)));
        }
        Ok(held)
    }
}
