//! What a crawl changes in its archive so that a reader gets what its own browser got: the cookies
//! and the storage that documents start with, and manifests that list only what is stored. A reader
//! then sees no consent banner, and gets the code that exploring has covered.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use leanwarc_archive::{Blob, MediaKind, Record, Store};
use leanwarc_crawler::{RecordId, TrimmedManifest, Use, is_readable};
use leanwarc_determinism::Markup;
use leanwarc_js_prune::{Cut, Span};

use crate::context::run_context::RunContext;
use crate::pages::table::PageTable;

#[derive(Default)]
pub(crate) struct CrawlAdditions {
    /// The script element that each of these documents gets.
    start_tags: HashMap<RecordId, Blob>,
    pub manifests: HashMap<RecordId, TrimmedManifest>,
}

impl CrawlAdditions {
    /// There are none in a run that alters nothing, nor for the `exempt` records.
    pub fn new(
        run: &RunContext,
        pages: &PageTable,
        exempt: &BTreeSet<RecordId>,
    ) -> io::Result<Self> {
        let mut additions = Self::default();
        if !run.alters_records || !run.origin().is_live() {
            return Ok(additions);
        }
        // Each document with its page if it is a top one, and with the storage that its pages have read.
        let mut documents = BTreeMap::<_, (_, BTreeSet<_>)>::new();
        for (_, row) in pages.shown() {
            let mut read = BTreeSet::new();
            for seen in run
                .origin()
                .credentials()
                .iter()
                .flat_map(|_| row.observations(run.store()))
            {
                read.extend(seen?.storage);
            }
            let tops = row.served_as(Use::Page).map(|id| (id, Some(row.url())));
            let frames = row.served_as(Use::Frame).map(|id| (id, None));
            for (id, page) in frames.chain(tops).filter(|(id, _)| !exempt.contains(id)) {
                let known = documents.entry(id).or_default();
                known.0 = page.or(known.0);
                known.1.extend(read.iter().cloned());
            }
        }
        for (id, (page, read)) in documents {
            if let Some(tag) = run
                .crawl
                .start_tag(&run.recording().record(id)?, page, &read)
            {
                additions
                    .start_tags
                    .insert(id, run.store().put(tag.as_bytes())?);
            }
        }
        additions.manifests = run.crawl.streams.all_trimmed();
        additions.manifests.retain(|id, _| !exempt.contains(id));
        Ok(additions)
    }

    pub fn is_empty(&self) -> bool {
        self.start_tags.is_empty() && self.manifests.is_empty()
    }

    /// What to add to a document so that it starts as it did in the crawl, if anything.
    pub fn start_tag(
        &self,
        id: RecordId,
        record: &Record,
        store: &Store,
    ) -> io::Result<Option<Cut>> {
        let Some(tag) = self.start_tags.get(&id) else {
            return Ok(None);
        };
        if record.media_kind() != MediaKind::Html || !is_readable(record) {
            return Ok(None);
        }
        let stub = store.get(*tag)?;
        let place = Markup::scan(&store.get(record.payload)?).before_scripts();
        Ok(place.map(|at| Cut {
            span: Span::of(at..at),
            stub,
        }))
    }
}
