//! Makes each repeat of a body a revisit: of its first response, or of one in another shard or an
//! earlier run. A revisit of the inputs stays as it was if its original does.

use std::collections::HashSet;
use std::io;

use leanwarc_archive::{Compression, Record, RecordType, Store, Table, Tag, make_revisit};
use leanwarc_crawler::Recording;

use crate::state::verdicts::Content;
use crate::write::draft::{Draft, DraftItem};
use crate::write::external::{ExternalBodies, Original, content_of, name_of};

/// A larger body takes more room than a revisit does, however well it compresses.
const MAX_WEIGHED: u64 = 64 << 10;

/// Remembers the responses of one archive, in the order in which they are written.
pub(crate) struct Deduper {
    store: Store,
    pub elsewhere: ExternalBodies,
    /// The first response with each content, and the first with each content and [name](name_of).
    /// Those are kept for each part of the archive, and under `None` for all of it.
    firsts: Table<(Content, Option<u64>, Option<usize>), Original>,
    /// The [part](crate::write::draft::Draft::parts) that is being written.
    part: usize,
    /// The keys of the records that revisits of the inputs rest on, and that the archive has as they were.
    revisited: HashSet<u64>,
    /// How many revisits it has made.
    pub made: usize,
}

impl Deduper {
    pub fn new(store: &Store, elsewhere: ExternalBodies) -> Self {
        Self {
            store: store.clone(),
            elsewhere,
            firsts: store.table(),
            part: 0,
            revisited: HashSet::new(),
            made: 0,
        }
    }

    /// Finds out which revisits of the inputs can stay as they were in an archive of `draft`.
    pub fn expect(&mut self, draft: &Draft, recording: &Recording) -> io::Result<()> {
        for at in (0..draft.len()).filter(|at| draft.records.has_tag(*at, Tag::Revisited)) {
            let item = draft.item(at, recording)?;
            if self.revisit_of_elsewhere(&item)?.is_none() {
                self.revisited.extend(item.record.key_as_read());
            }
        }
        Ok(())
    }

    /// Makes the next record the revisit that it was read as, if its original is kept.
    pub fn pass_on(&self, item: &mut DraftItem) -> io::Result<bool> {
        let revisit = item
            .record
            .as_revisit(|key| self.revisited.contains(&key))?;
        Ok(revisit.map(|revisit| item.record = revisit).is_some())
    }

    /// Makes the next record a revisit if its body is stored already.
    pub fn dedupe(&mut self, item: &mut DraftItem) -> io::Result<()> {
        self.part = item.part;
        if self.pass_on(item)? {
            return Ok(());
        }
        let revisit = match self.revisit_of_elsewhere(item)? {
            None => self.revisit_of_first(item)?,
            revisit => revisit,
        };
        match revisit {
            Some(revisit) => (item.record, self.made) = (revisit, self.made + 1),
            None => self.note_whole(&item.record, item.request.as_ref())?,
        }
        Ok(())
    }

    fn revisit_of_elsewhere(&self, item: &DraftItem) -> io::Result<Option<Record>> {
        let (record, request) = (&item.record, item.request.as_ref());
        if let Some(held) = self.elsewhere.in_collection(record, request)? {
            let mut revisit = record.clone();
            held.stand_in_for(&mut revisit);
            return Ok(Some(revisit));
        }
        let content = content_of(record, request);
        let original = content.map_or(Ok(None), |content| self.elsewhere.original(content))?;
        let keeps_name = |original: &Original| {
            original.is_of_earlier_run || name_of(record).is_none_or(|name| name == original.name())
        };
        self.revisit_of(original.filter(keeps_name), record)
    }

    fn revisit_of_first(&self, item: &DraftItem) -> io::Result<Option<Record>> {
        let record = &item.record;
        let content = content_of(record, item.request.as_ref());
        let Some(content) = content.filter(|_| !record.is_revisited()) else {
            return Ok(None);
        };
        // A part rests on another only where its input did.
        let was_revisit = record
            .as_read
            .as_ref()
            .is_some_and(|exact| exact.is(RecordType::Revisit));
        let scope = (self.part > 0 && !was_revisit).then_some(self.part);
        let first = self.firsts.get(&(content, name_of(record), scope))?;
        let Some(revisit) = self.revisit_of(first, record)? else {
            return Ok(None);
        };

        // An archive must not grow, and the fields of a revisit outweigh a small body.
        let size = |record| Compression::default().len_of(record, &self.store);
        let is_small = record
            .unaltered()
            .is_some_and(|exact| exact.body.len <= MAX_WEIGHED);
        let grows = is_small && size(&revisit)? >= size(record)?;
        Ok((!grows).then_some(revisit))
    }

    fn revisit_of(
        &self,
        original: Option<Original>,
        record: &Record,
    ) -> io::Result<Option<Record>> {
        let Some(original) = original else {
            return Ok(None);
        };
        if !original.suits(record, &self.store)? {
            return Ok(None);
        }
        let mut revisit = record.clone();
        make_revisit(
            &mut revisit,
            &original.uri,
            &original.date,
            &original.digest,
        );
        original.framing.apply(&mut revisit);
        if let Some(id) = &original.id {
            revisit.set_refers_to(id);
        }
        Ok(Some(revisit))
    }

    /// Notes a response that is written whole.
    pub fn note_whole(&self, record: &Record, request: Option<&Record>) -> io::Result<()> {
        let Some(content) = content_of(record, request) else {
            return Ok(());
        };
        let own = Original::of(record, &self.store)?;
        // An archive of one part needs no second key.
        for scope in [None]
            .into_iter()
            .chain((self.part > 0).then_some(Some(self.part)))
        {
            self.firsts
                .get_or_insert_with(&(content, None, scope), || Ok(own.clone()))?;
            if let Some(name) = name_of(record) {
                self.firsts.insert(&(content, Some(name), scope), &own)?;
            }
        }
        Ok(())
    }
}
