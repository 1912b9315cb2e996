//! A list of records that lies on disk.

use std::borrow::Borrow;

use crate::{Record, Shelved, Store};

/// Records on the [shelf](Store::shelve) of the store that has their bodies. A copy of the list is cheap.
#[derive(Clone, Debug)]
pub struct Records {
    store: Store,
    places: Vec<Shelved<Record>>,
}

impl Records {
    /// An empty list.
    pub fn new(store: &Store) -> Self {
        Self { store: store.clone(), places: Vec::new() }
    }

    /// Where their bodies are.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The record at a place.
    pub fn get(&self, at: usize) -> Record {
        self.store.unshelve(self.places[at])
    }

    /// Each record in turn.
    pub fn iter(&self) -> impl Iterator<Item = Record> {
        (0..self.len()).map(|at| self.get(at))
    }

    /// Replaces the record at a place.
    pub fn set(&mut self, at: usize, record: &Record) {
        self.places[at] = self.store.shelve(record);
    }

    /// Adds a record.
    pub fn push(&mut self, record: &Record) {
        self.places.push(self.store.shelve(record));
    }

    /// Adds the records at `places` of a list in the same store.
    pub fn take_from(&mut self, other: &Self, places: impl IntoIterator<Item = usize>) {
        self.places.extend(places.into_iter().map(|at| other.places[at]));
    }

    /// Adds all of a list in the same store.
    pub fn append(&mut self, other: &Self) {
        self.places.extend(&other.places);
    }
}

impl<R: Borrow<Record>> Extend<R> for Records {
    fn extend<T: IntoIterator<Item = R>>(&mut self, records: T) {
        records.into_iter().for_each(|record| self.push(record.borrow()));
    }
}
