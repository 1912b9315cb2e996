//! The records of an archive as they are after some stage.

use std::io;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use leanwarc_archive::{Record, Records, Store};
use leanwarc_crawler::{RecordId, Recording};

/// The ID of an original, or none, in four bytes. A run holds several for each of its records.
#[derive(Clone, Copy)]
pub(crate) struct SourceId(Option<NonZeroU32>);

impl SourceId {
    pub fn new(id: Option<RecordId>) -> Self {
        Self(id.and_then(|id| NonZeroU32::new(id.0 as u32 + 1)))
    }

    pub fn get(self) -> Option<RecordId> {
        self.0.map(|number| RecordId(number.get() as usize - 1))
    }
}

/// A list of records, each with the original that it comes from.
#[derive(Clone)]
pub(crate) struct Draft {
    pub records: Records,
    /// A note has the source of the record that it is about. What is about the whole archive has
    /// none.
    sources: Arc<Vec<SourceId>>,
    /// Where each part but the first starts. A part is a WARC file that has to stand alone.
    breaks: Vec<usize>,
}

impl Draft {
    pub fn new(store: &Store) -> Self {
        Self {
            records: Records::new(store),
            sources: Arc::default(),
            breaks: Vec::new(),
        }
    }

    /// The `originals` with these IDs, in this order.
    pub fn of(originals: &Records, ids: impl IntoIterator<Item = RecordId>) -> Self {
        let sources: Vec<_> = ids.into_iter().map(|id| SourceId::new(Some(id))).collect();
        let mut records = Records::new(originals.store());
        records.take_from(
            originals,
            sources.iter().filter_map(|source| Some(source.get()?.0)),
        );
        Self {
            records,
            sources: Arc::new(sources),
            breaks: Vec::new(),
        }
    }

    /// All records of `recording`, in their order.
    pub fn of_all(recording: &Recording) -> Self {
        let records = recording.records();
        Self::of(&records, (0..records.len()).map(RecordId))
    }

    /// Starts a new part at a place, which lies after all others that do.
    pub fn break_at(&mut self, at: usize) {
        self.breaks.push(at);
    }

    /// The places of each part.
    pub fn parts(&self) -> Vec<Range<usize>> {
        let starts = [0].into_iter().chain(self.breaks.iter().copied());
        let ends = self.breaks.iter().copied().chain([self.len()]);
        starts.zip(ends).map(|(start, end)| start..end).collect()
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn source(&self, at: usize) -> Option<RecordId> {
        self.sources[at].get()
    }

    /// The record at a place, with what writing it takes.
    pub fn item(&self, at: usize, recording: &Recording) -> io::Result<DraftItem> {
        Ok(DraftItem {
            part: self.breaks.partition_point(|start| *start <= at),
            ..DraftItem::new(self.records.read(at)?, self.source(at), recording)?
        })
    }

    pub fn add(&mut self, record: &Record, source: Option<RecordId>) -> io::Result<()> {
        self.records.add(record)?;
        Arc::make_mut(&mut self.sources).push(SourceId::new(source));
        Ok(())
    }

    /// Adds the record at a place of `other`.
    pub fn take_from(&mut self, other: &Self, at: usize) {
        self.records.take_from(&other.records, [at]);
        Arc::make_mut(&mut self.sources).push(other.sources[at]);
    }
}

/// A record on its way into an archive.
pub(crate) struct DraftItem {
    pub record: Record,
    pub source: Option<RecordId>,
    /// The request that it answers, which deduping and the index need.
    pub request: Option<Record>,
    /// The number of its [part](Draft::parts).
    pub part: usize,
}

impl DraftItem {
    pub fn new(
        record: Record,
        source: Option<RecordId>,
        recording: &Recording,
    ) -> io::Result<Self> {
        let request = match source {
            Some(id) if record.is_response_or_revisit() => recording.request(id)?,
            _ => None,
        };
        Ok(Self {
            record,
            source,
            request,
            part: 0,
        })
    }
}
