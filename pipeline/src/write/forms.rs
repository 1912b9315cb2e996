//! What an archive holds of each original record, which its remainder then need not.

use std::io;

use leanwarc_archive::{ArchivedForm, ArchivedRecord, Store, Table};
use leanwarc_crawler::RecordId;

pub(crate) struct Forms {
    /// By their IDs: 0 for one that has not been written, and else its place among all records, with
    /// the `warcinfo` of each file.
    places: Vec<u32>,
    is_verbatim: Vec<bool>,
    changed: Table<usize, ArchivedForm>,
}

impl Forms {
    pub fn new(store: &Store) -> Self {
        Self {
            places: Vec::new(),
            is_verbatim: Vec::new(),
            changed: store.table(),
        }
    }

    /// The form of an original and its place, if a remainder can build on it.
    pub fn of(&self, id: RecordId) -> io::Result<Option<ArchivedRecord>> {
        let form = match self.is_verbatim.get(id.0) {
            Some(true) => Some(ArchivedForm::Verbatim),
            _ => self.changed.get(&id.0)?,
        };
        let both = form.zip(self.place_of(id));
        Ok(both.map(|(form, place)| ArchivedRecord { form, place }))
    }

    pub fn place_of(&self, id: RecordId) -> Option<u64> {
        let place = *self.places.get(id.0)?;
        (place > 0).then_some(place.into())
    }

    /// Only the first record with a source counts, since notes on it follow.
    pub fn note(
        &mut self,
        id: RecordId,
        place: usize,
        form: Option<ArchivedForm>,
    ) -> io::Result<()> {
        if self.place_of(id).is_some() {
            return Ok(());
        }
        let len = self.places.len().max(id.0 + 1);
        self.places.resize(len, 0);
        self.is_verbatim.resize(len, false);
        self.places[id.0] = place as u32;
        match form {
            Some(ArchivedForm::Verbatim) => self.is_verbatim[id.0] = true,
            Some(changed) => self.changed.insert(&id.0, &changed)?,
            None => {}
        }
        Ok(())
    }
}
