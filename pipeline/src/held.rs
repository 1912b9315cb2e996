//! What a page may use when we could not watch it. All of that stays whole.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::io;

use leanwarc_archive::{MediaKind, fingerprint};
use leanwarc_crawler::{Markup, Origin, RecordId, Use, is_readable};

use crate::ledger::site_of;
use crate::pages::PageRun;
use crate::reporting::is_script;

/// The links from one resource to the scripts that it may load.
pub(crate) struct Holdings<'a> {
    origin: &'a Origin,
    pages: &'a [PageRun],
    loads: OnceCell<HashMap<u64, BTreeSet<String>>>,
    scripts_by_site: OnceCell<HashMap<String, Vec<RecordId>>>,
}

impl<'a> Holdings<'a> {
    pub fn new(origin: &'a Origin, pages: &'a [PageRun]) -> Self {
        Self { origin, pages, loads: OnceCell::new(), scripts_by_site: OnceCell::new() }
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

    /// The scripts on each site, and those that its pages have loaded from other hosts.
    fn scripts_by_site(&self) -> HashMap<String, Vec<RecordId>> {
        let (recording, mut all) = (&self.origin.recording, HashMap::<_, BTreeSet<_>>::new());
        for (at, record) in recording.records().iter().enumerate().filter(|(_, record)| is_script(record)) {
            record
                .url()
                .iter()
                .for_each(|url| _ = all.entry(site_of(url).to_owned()).or_default().insert(RecordId(at)));
        }
        for (referrer, script) in recording.script_referrers() {
            if let (Ok(page), Ok(script)) = (referrer.parse(), script.parse()) {
                all.entry(site_of(&page).into()).or_default().extend(recording.lookup_all(&script));
            }
        }
        for run in self.pages {
            let scripts = run.served().filter(|(_, purpose)| *purpose == Use::Script).map(|(id, _)| id);
            all.entry(site_of(&run.page.url).into()).or_default().extend(scripts);
        }
        all.into_iter().map(|(site, ids)| (site, ids.into_iter().collect())).collect()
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
            named.extend(record.location(&url).map(String::from));
            let mut base = url;
            if !is_readable(&record) && run.document == Some(id) {
                // Nothing tells which scripts it names.
                let by_site = self.scripts_by_site.get_or_init(|| self.scripts_by_site());
                open.extend(by_site.get(site_of(&base)).into_iter().flatten());
            } else if record.media_kind() == MediaKind::Html && is_readable(&record) {
                let markup = Markup::scan(&self.origin.store.get(record.payload)?);
                base = markup.base.and_then(|href| base.join(&href).ok()).unwrap_or(base);
                named.extend(markup.script_urls.into_iter().chain(markup.frame_urls));
            }
            open.extend(named.iter().filter_map(|name| recording.lookup(&base.join(name).ok()?, &run.page)));
        }
        Ok(held)
    }
}
