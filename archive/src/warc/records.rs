//! A list of records that lies on disk.

use std::io;
use std::sync::Arc;

use crate::store::bodies::Store;
use crate::store::tables::Saved;
use crate::warc::fields::RecordType;
use crate::warc::pairs::Pairs;
use crate::warc::record::Record;

/// What [`Records`] knows of a record without reading it, so that a search for a rare kind reads
/// only those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// Its type is `request`.
    Request,
    /// Its type is `revisit`.
    Revisit,
    /// It is a [script](Record::is_script).
    Script,
    /// It is marked as [truncated](Record::is_truncated).
    Truncated,
    /// It has a segment number.
    Segment,
    /// It [is revisited](Record::is_revisited).
    Revisited,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed)]
pub(crate) struct Entry {
    pub record: Saved<Record>,
    /// One bit for each [`Tag`].
    tags: u8,
}

impl Entry {
    pub fn new(saved: Saved<Record>, record: &Record) -> Self {
        let tags = [
            (Tag::Request, record.is(RecordType::Request)),
            (Tag::Revisit, record.is(RecordType::Revisit)),
            (Tag::Script, record.is_script()),
            (Tag::Truncated, record.is_truncated()),
            (Tag::Segment, record.is_segment()),
            (Tag::Revisited, record.is_revisited()),
        ];
        Self {
            record: saved,
            tags: tags
                .into_iter()
                .map(|(tag, holds)| u8::from(holds) << tag as u8)
                .sum(),
        }
    }
}

/// Records in the database of the store that has their bodies. Each takes five bytes of memory, and
/// copies of the list share those until one is changed.
#[derive(Clone, Debug)]
pub struct Records {
    store: Store,
    pub(crate) entries: Arc<Vec<Entry>>,
}

impl Records {
    /// An empty list.
    pub fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            entries: Arc::default(),
        }
    }

    /// Where their bodies are.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The record at a place.
    pub fn read(&self, at: usize) -> io::Result<Record> {
        let entry = self
            .entries
            .get(at)
            .ok_or_else(|| io::Error::other(format!("there is no record {at}")))?;
        self.store.load(entry.record)
    }

    /// Each record in turn, with its place.
    pub fn scan(&self) -> impl Iterator<Item = io::Result<(usize, Record)>> {
        self.read_each(0..self.len())
    }

    /// The same for the records that have `tag`.
    pub fn tagged(&self, tag: Tag) -> impl Iterator<Item = io::Result<(usize, Record)>> {
        self.read_each((0..self.len()).filter(move |at| self.has_tag(*at, tag)))
    }

    /// The same for all records but the requests.
    pub fn without_requests(&self) -> impl Iterator<Item = io::Result<(usize, Record)>> {
        self.read_each((0..self.len()).filter(|at| !self.has_tag(*at, Tag::Request)))
    }

    fn read_each(
        &self,
        places: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = io::Result<(usize, Record)>> {
        places.map(|at| Ok((at, self.read(at)?)))
    }

    /// Whether the record at a place has `tag`.
    pub fn has_tag(&self, at: usize, tag: Tag) -> bool {
        self.entries
            .get(at)
            .is_some_and(|entry| entry.tags & (1 << tag as u8) != 0)
    }

    /// Which of them are a request and its response.
    pub fn pairs(&self) -> io::Result<Pairs> {
        Pairs::of_keys((0..self.len()).map(|at| Ok(Pairs::key_of(&self.read(at)?))))
    }

    /// Whether `other`, a list in the same store, was copied from this one or this one from it,
    /// with no change since.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.entries == other.entries
    }

    /// Adds a record.
    pub fn add(&mut self, record: &Record) -> io::Result<()> {
        let entry = Entry::new(self.store.save(record)?, record);
        Arc::make_mut(&mut self.entries).push(entry);
        Ok(())
    }

    /// Replaces the record at a place.
    pub fn replace(&mut self, at: usize, record: &Record) -> io::Result<()> {
        Arc::make_mut(&mut self.entries)[at] = Entry::new(self.store.save(record)?, record);
        Ok(())
    }

    /// Adds the records at `places` of a list in the same store.
    pub fn take_from(&mut self, other: &Self, places: impl IntoIterator<Item = usize>) {
        Arc::make_mut(&mut self.entries).extend(places.into_iter().map(|at| other.entries[at]));
    }

    /// Adds all of a list in the same store.
    pub fn append(&mut self, other: &Self) {
        self.take_from(other, 0..other.len());
    }
}
