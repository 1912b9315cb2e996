//! What a page may use when we could not watch it. All of that stays whole.

use std::collections::BTreeSet;
use std::io;

use leanwarc_archive::{Lists, MediaKind, Tag, fingerprint};
use leanwarc_crawler::{Origin, RecordId, Use, is_readable};
use leanwarc_determinism::Markup;
use url::Url;

use crate::pages::row::{PageRow, site_of};
use crate::pages::table::PageTable;

/// The links from one resource to the scripts that it may load. They are worked out when they are
/// first needed.
pub(crate) struct Holdings<'a> {
    origin: &'a Origin,
    pages: &'a PageTable,
    /// The URLs that each URL has loaded.
    loads: Option<Lists<String, String>>,
    scripts_by_site: Option<Lists<String, RecordId>>,
}

impl<'a> Holdings<'a> {
    pub fn new(origin: &'a Origin, pages: &'a PageTable) -> Self {
        Self {
            origin,
            pages,
            loads: None,
            scripts_by_site: None,
        }
    }

    /// What `url` loads: by the `Referer` of recorded requests, and by what other pages were seen
    /// to load.
    fn loaded_by(&mut self, url: &Url) -> io::Result<Vec<String>> {
        if let Some(loads) = &self.loads {
            return loads.all(&url.to_string());
        }
        let store = &self.origin.store;
        let loads = store.lists();
        let known = store.table();
        let add = |cause: &String, loaded: &String| {
            known.get_or_insert_with(&fingerprint((cause, loaded)), || loads.push(cause, loaded))
        };
        for (referrer, script) in self.origin.recording.scripts_with_referrers()? {
            add(&referrer, &script)?;
        }
        for seen in self
            .pages
            .rows()
            .iter()
            .flat_map(|row| row.observations_with_trials(store))
        {
            for (loaded, causes) in seen?.initiators {
                causes.iter().try_for_each(|cause| add(cause, &loaded))?;
            }
        }
        self.loads.insert(loads).all(&url.to_string())
    }

    /// The scripts on a site, and those that its pages have loaded from other hosts.
    fn scripts_of_site(&mut self, site: &str) -> io::Result<Vec<RecordId>> {
        if let Some(scripts) = &self.scripts_by_site {
            return scripts.all(&site.into());
        }
        let recording = &self.origin.recording;
        let scripts = self.origin.store.lists();
        let known = self.origin.store.table();
        let add = |url: &Url, id: RecordId| {
            known.get_or_insert_with(&fingerprint((site_of(url), id)), || {
                scripts.push(&site_of(url).to_owned(), &id)
            })
        };
        for found in recording.records().tagged(Tag::Script) {
            let (at, script) = found?;
            script
                .url()
                .iter()
                .try_for_each(|url| add(url, RecordId(at)))?;
        }
        for (referrer, script) in recording.scripts_with_referrers()? {
            if let (Ok(page), Ok(script)) = (referrer.parse(), script.parse()) {
                recording
                    .find_all(&script)?
                    .into_iter()
                    .try_for_each(|id| add(&page, id))?;
            }
        }
        for row in self.pages.rows() {
            row.served_as(Use::Script)
                .try_for_each(|id| add(row.url(), id))?;
        }
        self.scripts_by_site.insert(scripts).all(&site.into())
    }

    /// The page's documents, and the scripts that they and their scripts may load.
    pub fn of(&mut self, row: &PageRow) -> io::Result<BTreeSet<RecordId>> {
        let recording = &self.origin.recording;
        let mut held = BTreeSet::new();
        let mut open: Vec<_> = row.served_ids().chain(row.facts.document).collect();
        while let Some(id) = open.pop() {
            if !held.insert(id) {
                continue;
            }
            let record = recording.record(id)?;
            let Some(mut base) = record.url() else {
                continue;
            };
            let mut named = self.loaded_by(&base)?;
            named.extend(record.location(&base).map(String::from));
            if !is_readable(&record) && row.facts.document == Some(id) {
                // Nothing tells which scripts it names.
                open.extend(self.scripts_of_site(site_of(&base))?);
            } else if record.media_kind() == MediaKind::Html && is_readable(&record) {
                let markup = Markup::scan(&self.origin.store.get(record.payload)?);
                base = markup
                    .base
                    .and_then(|href| base.join(&href).ok())
                    .unwrap_or(base);
                named.extend(markup.script_urls.into_iter().chain(markup.frame_urls));
            }
            for url in named.iter().filter_map(|name| base.join(name).ok()) {
                open.extend(recording.find_near(&url, &row.facts.page)?);
            }
        }
        Ok(held)
    }
}
