//! Which records get pins, and where in their bodies.

use std::collections::{BTreeSet, HashSet};
use std::io;

use jiff::Timestamp;
use leanwarc_archive::{Head, MediaKind, Record, Store};
use leanwarc_crawler::{Origin, RecordId, Use, is_readable};
use leanwarc_determinism::{ClientProfile, Markup, PINS_TAG, PINS_URL, pins_script, worker_pins};
use leanwarc_js_prune::{Cut, Span};

use crate::pages::table::PageTable;

/// The pins of an archive, and the documents and the scripts of workers that get them.
#[derive(Clone)]
pub(crate) struct Pinning {
    pub profile: ClientProfile,
    /// The time of the first page, which stands in where a replay tool tells none.
    pub first_date: Option<Timestamp>,
    records: HashSet<RecordId>,
}

impl Pinning {
    pub fn new(
        profile: ClientProfile,
        first_date: Option<Timestamp>,
        pages: &PageTable,
        origin: &Origin,
    ) -> io::Result<Self> {
        let kind_of = |id| io::Result::Ok(origin.recording.record(id)?.media_kind());
        let mut records = HashSet::new();
        let mut read_as_text = HashSet::new();
        let mut workers = BTreeSet::new();
        for (_, row) in pages.shown() {
            for seen in row.observations(&origin.store) {
                workers.extend(seen?.workers);
            }
            let documents = row.documents(&origin.recording)?.into_iter();
            for (id, purpose) in documents
                .map(|id| (id, Use::Page))
                .chain(row.served.iter().copied())
            {
                match purpose {
                    Use::Page | Use::Frame if kind_of(id)? == MediaKind::Html => records.insert(id),
                    Use::Data if kind_of(id)? == MediaKind::Script => read_as_text.insert(id),
                    _ => false,
                };
            }
        }
        for url in workers {
            for id in origin.recording.find_all(&url)? {
                if kind_of(id)? == MediaKind::Script {
                    records.insert(id);
                }
            }
        }
        Ok(Self {
            profile,
            first_date,
            records: &records - &read_as_text,
        })
    }

    /// Leaves out the records that have to stay as they are.
    pub fn exempt(&mut self, ids: &BTreeSet<RecordId>) {
        self.records.retain(|id| !ids.contains(id));
    }

    /// Whether no record gets pins.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The record of the script that the pinned documents load.
    pub fn record(&self, store: &Store) -> io::Result<Option<Record>> {
        let Some(date) = self.first_date else {
            return Ok(None);
        };
        let http = Head::status(200).with("Content-Type", "text/javascript; charset=utf-8");
        let body = store.put(pins_script(&self.profile, date.as_second()).as_bytes())?;
        let mut record = Record::response(PINS_URL, date, http, body);
        record.mark_added("pins");
        Ok(Some(record))
    }

    /// What to add to a record's body, if anything.
    pub fn insertion(
        &self,
        id: RecordId,
        record: &Record,
        store: &Store,
    ) -> io::Result<Option<Cut>> {
        if !self.records.contains(&id) || !is_readable(record) || record.status() == Some(206) {
            return Ok(None);
        }
        let body = store.get(record.payload)?;
        let found = match record.media_kind() {
            MediaKind::Html => Markup::scan(&body)
                .pins_place()
                .map(|at| (at, PINS_TAG.into())),
            _ => worker_pins(&self.profile, &body),
        };
        Ok(found.map(|(at, text)| Cut {
            span: Span::of(at..at),
            stub: text.into(),
        }))
    }
}
