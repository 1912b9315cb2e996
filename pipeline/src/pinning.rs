//! Which records get pins, and where in their bodies.

use std::collections::HashSet;
use std::io;

use jiff::Timestamp;
use leanwarc_archive::{MediaKind, Record, Store};
use leanwarc_crawler::{Origin, RecordId, Use, is_readable};
use leanwarc_determinism::{ClientProfile, Markup, PINS_TAG, worker_pins};
use leanwarc_js_prune::{Cut, Span};

use crate::pages::PageRun;

/// The pins of an archive, and the documents and the scripts of workers that get them.
pub(crate) struct Pinning {
    pub profile: ClientProfile,
    /// The time of the first page, which stands in where a replay tool tells none.
    pub first_date: Option<Timestamp>,
    records: HashSet<RecordId>,
}

pub(crate) fn first_date(pages: &[PageRun]) -> Option<Timestamp> {
    pages.iter().filter(|run| run.is_shown).map(|run| run.page.date).min()
}

impl Pinning {
    pub fn new(profile: ClientProfile, first_date: Option<Timestamp>, pages: &[PageRun], origin: &Origin) -> Self {
        let mut records = HashSet::new();
        let mut read_as_text = HashSet::new();
        for run in pages.iter().filter(|run| run.is_shown) {
            let workers = run
                .observations(&origin.store)
                .flat_map(|seen| seen.workers)
                .flat_map(|url| origin.recording.lookup_all(&url));
            records.extend(workers.filter(|id| origin.recording.get(*id).media_kind() == MediaKind::Script));
            for (id, purpose) in run.served() {
                match (purpose, origin.recording.get(id).media_kind()) {
                    (Use::Page | Use::Frame, MediaKind::Html) => records.insert(id),
                    (Use::Data, MediaKind::Script) => read_as_text.insert(id),
                    _ => false,
                };
            }
        }
        Self { profile, first_date, records: &records - &read_as_text }
    }

    /// What to add to a record's body, if anything.
    pub fn insertion(&self, id: RecordId, record: &Record, store: &Store) -> io::Result<Option<Cut>> {
        if !self.records.contains(&id) || !is_readable(record) || record.status() == Some(206) {
            return Ok(None);
        }
        let body = store.get(record.payload)?;
        let found = match record.media_kind() {
            MediaKind::Html => Markup::scan(&body).pins_place().map(|at| (at, PINS_TAG.into())),
            _ => worker_pins(&self.profile, &body),
        };
        Ok(found.map(|(at, text)| Cut { span: Span::of(at..at), stub: text.into() }))
    }
}
