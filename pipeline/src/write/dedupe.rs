//! Makes each repeat of a body a revisit: of its first response, or of one in another shard or an
//! earlier run.

use std::io;

use leanwarc_archive::{Record, RecordType, Records, Store, Table, make_revisit};

use crate::state::verdicts::Content;
use crate::write::draft::DraftItem;
use crate::write::external::{ExternalBodies, Original, content_of, name_of};

/// Remembers the responses of one archive, in the order in which they are written.
pub(crate) struct Deduper {
    store: Store,
    pub elsewhere: ExternalBodies,
    /// The first response with each content, and the first with each content and [name](name_of).
    /// Those are kept for each part of the archive, and under `None` for all of it.
    firsts: Table<(Content, Option<u64>, Option<usize>), Original>,
    /// The [part](crate::write::draft::Draft::parts) that is being written.
    part: usize,
}

impl Deduper {
    pub fn new(store: &Store, elsewhere: ExternalBodies) -> Self {
        Self {
            store: store.clone(),
            elsewhere,
            firsts: store.table(),
            part: 0,
        }
    }

    /// Makes the next record a revisit if its body is stored already. Gives the [name](name_of) of
    /// its original then, which is none for one in another collection.
    pub fn dedupe(&mut self, item: &mut DraftItem) -> io::Result<Option<Option<u64>>> {
        self.part = item.part;
        let request = item.request.as_ref();
        if let Some(held) = self.elsewhere.in_collection(&item.record, request)? {
            held.stand_in_for(&mut item.record);
            return Ok(Some(None));
        }
        let original = self.original_of(&item.record, request)?;
        Ok(original.map(|original| {
            original.stand_in_for(&mut item.record);
            Some(original.name())
        }))
    }

    /// The keys of `firsts` for all parts, and for the present one. An archive of one part needs no
    /// second key.
    fn scopes(&self) -> impl Iterator<Item = Option<usize>> {
        [None]
            .into_iter()
            .chain((self.part > 0).then_some(Some(self.part)))
    }

    /// The original of the next response. `None` if it has to be written whole, and may then be
    /// that of later ones.
    fn original_of(
        &self,
        record: &Record,
        request: Option<&Record>,
    ) -> io::Result<Option<Original>> {
        let Some(content) = content_of(record, request) else {
            return Ok(None);
        };
        let name = name_of(record);
        if let Some(original) = self.elsewhere.original(content)?
            && (name.is_none() || original.is_of_earlier_run || name == Some(original.name()))
        {
            return Ok(Some(original));
        }
        // A part rests on another only where its input did.
        let exact = record.as_read.as_ref();
        let stands_alone =
            self.part > 0 && !exact.is_some_and(|exact| exact.is(RecordType::Revisit));
        let scope = stands_alone.then_some(self.part);
        let first = self.firsts.get(&(content, name, scope))?;
        if first.is_none() {
            self.note_whole(record, request)?;
        }
        Ok(first)
    }

    /// Notes a response that is written whole.
    pub fn note_whole(&self, record: &Record, request: Option<&Record>) -> io::Result<()> {
        let Some(content) = content_of(record, request) else {
            return Ok(());
        };
        let own = Original::of(record, &self.store)?;
        for scope in self.scopes() {
            self.firsts
                .get_or_insert_with(&(content, None, scope), || Ok(own.clone()))?;
            if let Some(name) = name_of(record) {
                self.firsts.insert(&(content, Some(name), scope), &own)?;
            }
        }
        Ok(())
    }
}

impl Original {
    /// Makes `record` a revisit of this.
    fn stand_in_for(&self, record: &mut Record) {
        make_revisit(record, &self.uri, &self.date, &self.digest);
        if let Some(id) = &self.id {
            record.set_refers_to(id);
        }
    }
}

/// The warning on responses of the inputs that revisits in other archives would look for in vain.
/// `kept` has the [names](name_of) by which they can find one, in order.
pub(crate) fn lost_originals(originals: &Records, kept: &[u64]) -> io::Result<Option<String>> {
    let mut first = None;
    let mut count = 0;
    for found in originals.without_requests() {
        let (_, record) = found?;
        let is_lost = name_of(&record).is_some_and(|name| kept.binary_search(&name).is_err());
        if is_lost && !record.is_unresolved() && record.payload.len > 0 {
            count += 1;
            first.get_or_insert(record);
        }
    }
    Ok(first.map(|first| {
        format!(
            "some responses were changed or left out ({count}, the first for {}). That matters only if other archives \
             have revisit records that point to them. If so, reduce those archives together with these",
            first.target_uri().unwrap_or_default()
        )
    }))
}

#[cfg(test)]
mod tests {
    use leanwarc_archive::Head;

    use super::*;

    #[test]
    fn a_repeat_becomes_a_revisit_unless_a_replay_tool_would_lose_it() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::create(home.path()).unwrap();
        let deduper = Deduper::new(&store, ExternalBodies::default());
        // In the order of writing. A response of an input has a stated digest, by which other
        // archives may name it.
        for (path, status, method, is_named, original) in [
            ("post", 200, "POST", false, None),
            ("a", 200, "GET", false, None),
            ("b", 200, "GET", false, Some("a")),
            ("post", 200, "POST", false, None),
            ("c", 404, "GET", false, None),
            ("d", 302, "GET", false, None),
            ("e", 302, "GET", false, None),
            ("f", 200, "GET", true, None),
            ("f", 200, "GET", true, Some("f")),
            ("g", 200, "GET", false, Some("a")),
        ] {
            let url = format!("http://a.test/{path}");
            let mut record = Record::response(
                &url,
                Default::default(),
                Head::status(status),
                store.put(b"same").unwrap(),
            );
            if is_named {
                record.set_payload_digest(record.payload.digest);
            }
            let request = record.with_request(
                Head::request(method, &url.parse().unwrap()),
                Default::default(),
            );
            let found = deduper.original_of(&record, Some(&request)).unwrap();
            assert_eq!(
                found.as_ref().map(|found| &found.uri[14..]),
                original,
                "{path}"
            );
        }
    }
}
