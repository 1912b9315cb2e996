//! Writes a remainder.

use std::collections::HashSet;
use std::io::{self, BufWriter, Seek};
use std::ops::Range;
use std::path::Path;

use fs_err::File;
use serde::{Deserialize, Serialize};

use crate::remainder::bundle::{Bundle, CAPACITY};
use crate::remainder::file_contents::write_contents;
use crate::remainder::file_packing::UnpackedFile;
use crate::remainder::format::{
    Item, REMAINDER_VERSION, chained, exact_bytes, pieces_of, write_literals,
};
use crate::remainder::heads::differences;
use crate::remainder::sent_bodies::{KnownBodies, body_kept_as_sent};
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::{Digest, fingerprint};
use crate::warc::record::Record;
use crate::warc::records::Records;
use crate::warc::seal::key_of;

/// For all but the code, which is in [bundles](Bundle). A run may have millions of records.
const LEVEL: i32 = 12;
/// The encoder holds its whole window in memory, which makes it the largest part of a run's peak.
const WINDOW_LOG: u32 = 25;
/// A quarter of the level's own table, which takes 40 MB. Long-distance matching finds the repeats
/// that it forgets.
const HASH_LOG: u32 = 21;

/// What an archive holds of an original record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ArchivedForm {
    /// The record itself.
    Verbatim,
    /// A record that was made from it, with heads that [can be a base](crate::can_be_base).
    Changed(#[serde(with = "serde_bytes")] Vec<u8>, Blob),
}

/// An original record in an archive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ArchivedRecord {
    /// What the archive holds of it.
    pub form: ArchivedForm,
    /// Of two records that follow each other in a WARC file, and of no others, the second has a
    /// place that is one more.
    pub place: u64,
}

/// A remainder on its way to a file. It takes the originals of altered and dropped bodies first,
/// like beside like. Then it takes each record in order, and last any input files.
pub struct RemainderWriter {
    out: zstd::Encoder<'static, BufWriter<File>>,
    store: Store,
    known: KnownBodies,
    /// The fingerprints of the heads that several records of the archive have, and that so name none.
    ambiguous: HashSet<u64>,
    bundle: Bundle,
    /// The place of the archive's record that the last item has named.
    last_place: Option<u64>,
    chain: Digest,
}

impl RemainderWriter {
    /// Starts the remainder of an archive that holds, or has revisits of, the bodies of `archived`.
    pub fn new(file: File, archived: &Records) -> io::Result<Self> {
        let mut out = zstd::Encoder::new(BufWriter::new(file), LEVEL)?;
        out.include_checksum(true)?;
        out.long_distance_matching(true)?;
        out.window_log(WINDOW_LOG)?;
        out.set_parameter(zstd::zstd_safe::CParameter::HashLog(HASH_LOG))?;
        let version = REMAINDER_VERSION;
        Item::LeanwarcRemainder { version }.write(&[], &mut out)?;
        let store = archived.store().clone();
        let known = KnownBodies::new(&store);
        let mut heads = Vec::new();
        for found in archived.scan() {
            let (_, record) = found?;
            known.note(record.payload)?;
            heads.extend(record.as_read.map(|exact| fingerprint(exact.heads)));
        }
        heads.sort_unstable();
        let repeats = heads.chunk_by(u64::eq).filter(|same| same.len() > 1);
        Ok(Self {
            out,
            known,
            store,
            ambiguous: repeats.map(|same| same[0]).collect(),
            bundle: Bundle::default(),
            last_place: None,
            chain: Digest::of(b""),
        })
    }

    /// Makes room for `len` bytes in the bundle. False if no bundle has that much.
    fn make_room(&mut self, len: u64) -> io::Result<bool> {
        if !self.bundle.has_room_for(len) {
            self.bundle.flush(&self.store, &mut self.out)?;
        }
        Ok(len <= CAPACITY)
    }

    /// Adds the `original` of the body `base` in the archive. `changes` has each range of the
    /// original that was replaced, in order, with the length of what replaced it.
    pub fn add_original(
        &mut self,
        original: Blob,
        base: Blob,
        changes: impl IntoIterator<Item = (Range<u64>, u64)>,
    ) -> io::Result<()> {
        let pieces = pieces_of(original.len, changes);
        let item = Item::Original {
            body: original,
            base,
            pieces: pieces.clone(),
        };
        // A document that has only got pins would fill the prefix for nothing.
        let is_like_base = item.raw_len() * 50 > base.len;
        let of_base = if is_like_base { base.len } else { 0 };
        let mut out: &mut dyn io::Write = if self.make_room(item.raw_len() + of_base)? {
            if is_like_base {
                self.bundle.add_base(base);
            }
            &mut self.bundle.items
        } else {
            &mut self.out
        };
        item.write(&[], &mut out)?;
        write_literals(self.store.reader(original)?, &pieces, &mut out)?;
        self.known.note(original)
    }

    /// Adds the payload of a record that the archive lacks, ahead of that record, so that it is
    /// compressed with the other code.
    pub fn add_dropped(&mut self, record: &Record) -> io::Result<()> {
        if body_kept_as_sent(record).is_none() && self.make_room(record.payload.len)? {
            self.known
                .add_whole(record.payload, &mut self.bundle.items)?;
        }
        Ok(())
    }

    /// Adds the next record, with what the archive holds of it.
    pub fn add_record(
        &mut self,
        record: &Record,
        archived: Option<&ArchivedRecord>,
    ) -> io::Result<()> {
        let form = archived.map(|archived| &archived.form);
        let place = archived.map(|archived| archived.place);
        let out = &mut self.out;
        self.bundle.flush(&self.store, out)?;
        let exact = exact_bytes(record, &self.store)?;
        self.chain = chained(self.chain, &exact);
        let is_verbatim = matches!(form, Some(ArchivedForm::Verbatim));
        if is_verbatim && exact.body != record.payload {
            self.known.note(exact.body)?;
        }
        if is_verbatim && !self.ambiguous.contains(&fingerprint(&exact.heads)) {
            let is_next = self.last_place.is_some_and(|last| place == Some(last + 1));
            self.last_place = place;
            let same = || {
                Item::Same(
                    record
                        .as_read
                        .as_ref()
                        .map_or_else(|| record.record_id().into(), |exact| key_of(&exact.heads)),
                )
            };
            return if is_next { Item::Next } else { same() }.write(&[], out);
        }
        self.known.add_sent(exact.body, record.payload, out)?;
        let Some(ArchivedForm::Changed(heads, payload)) = form else {
            let item = Item::Record {
                heads: exact.heads.len() as u64,
                body: exact.body,
            };
            return item.write(&[&exact.heads], out);
        };
        self.last_place = None;
        let pieces = differences(&exact.heads, heads);
        let item = Item::Changed {
            // Naming it lets a reader find its place again after damage to the archive.
            like: Some(key_of(heads)),
            pieces: pieces.clone(),
            body: (exact.body != *payload).then_some(exact.body),
        };
        item.write(&[], out)?;
        write_literals(&exact.heads[..], &pieces, out)
    }

    /// Adds what makes the input at `path` again, under `name`. It has given the records at
    /// `places` of `originals`, which are all the records that have been added.
    pub fn add_file(
        &mut self,
        path: &Path,
        name: &str,
        originals: &Records,
        places: Range<usize>,
    ) -> io::Result<()> {
        let file = UnpackedFile::open(path, &self.store)?;
        write_contents(&file.contents, originals, places, &mut self.out)?;
        file.write_packing(name, &self.store, &mut self.out)
    }

    /// Notes that the input `name` was a signed package, which is not added as a file.
    pub fn add_lost_signature(&mut self, name: &str) -> io::Result<()> {
        Item::Signed(name.into()).write(&[], &mut self.out)
    }

    /// Syncs the file, and gives its size.
    pub fn finish(mut self) -> io::Result<u64> {
        self.bundle.flush(&self.store, &mut self.out)?;
        Item::End(self.chain).write(&[], &mut self.out)?;
        let mut file = self.out.finish()?.into_inner()?;
        file.sync_all()?;
        file.stream_position()
    }
}
