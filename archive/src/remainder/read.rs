//! Reads a remainder back.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::iter;
use std::path::Path;

use itertools::Itertools;

use crate::error::{Error, RemainderFault};
use crate::files::dictionary::FRAME_MAGIC;
use crate::files::version::check_version;
use crate::index::integrity::SoundRecords;
use crate::remainder::bundle::read_bundle;
use crate::remainder::deflate::{MAX_PLAIN_LEN, deflate};
use crate::remainder::file_rebuilding::{FileRebuilder, RestoredFile};
use crate::remainder::format::{
    Decoding, Item, REMAINDER_VERSION, chained, damaged, exact_bytes, join_pieces, read_bytes,
};
use crate::store::blob::Blob;
use crate::store::bodies::{BlobWriter, Store};
use crate::store::digest::Digest;
use crate::store::tables::Table;
use crate::warc::record::AsRead;
use crate::warc::seal::key_of;

/// What a remainder gives back.
#[derive(Debug)]
pub enum Restored {
    /// The next record, with its body in the store.
    Record(AsRead),
    /// An input file. Those come after the records.
    File(RestoredFile),
    /// The name of an input that was a signed package, and of which there are only the records.
    LostSignature(String),
    /// A record that cannot be made, since the archive lacks something.
    LostRecord {
        /// Its URI, if the remainder has that.
        uri: Option<String>,
        /// What the archive lacks.
        lack: String,
    },
    /// The name of an input file that cannot be made for that reason.
    LostFile(String),
}

fn open(path: &Path) -> Result<impl BufRead + use<>, Error> {
    let mut file =
        BufReader::with_capacity(1 << 17, File::open(path).map_err(Error::unreadable(path))?);
    let start = file.fill_buf().map_err(Error::unreadable(path))?;
    let is_zstd = start
        .iter()
        .zip(FRAME_MAGIC)
        .all(|(byte, magic)| *byte == magic);
    if !is_zstd {
        return Err(blame(path, RemainderFault::Foreign.into(), file));
    }
    let mut source = BufReader::new(Decoding(
        zstd::Decoder::with_buffer(file).map_err(Error::Staging)?,
    ));
    read_heading(&mut source).map_err(|fault| blame(path, fault, &mut source))?;
    Ok(source)
}

/// Tells whose `fault` has ended the reading of the remainder at `path`, of which `rest` is unread.
fn blame(path: &Path, fault: io::Error, mut rest: impl Read) -> Error {
    let fault = match fault.downcast() {
        // Damage can change the name of a body, and only the checksum at the end shows that.
        Ok(lack @ RemainderFault::Lacking(_)) => match io::copy(&mut rest, &mut io::sink()) {
            Ok(_) => lack,
            Err(damage) => damage.downcast().unwrap_or(lack),
        },
        Ok(fault) => fault,
        Err(other) => return other.downcast().unwrap_or_else(Error::Staging),
    };
    Error::Remainder {
        path: path.into(),
        fault,
    }
}

fn read_heading(source: &mut impl BufRead) -> io::Result<()> {
    // A remainder whose first block is damaged must not pass for a file of another kind.
    source.fill_buf()?;
    match Item::read(source) {
        Ok(Item::LeanwarcRemainder { version }) => check_version(version, REMAINDER_VERSION)
            .map_err(|_| RemainderFault::TooNew(version).into()),
        _ => Err(RemainderFault::Foreign.into()),
    }
}

fn pass_over(item: &Item, source: &mut impl Read) -> io::Result<()> {
    io::copy(&mut source.take(item.raw_len()), &mut io::sink()).map(drop)
}

/// For each altered body, the one that has its pins but not its cuts. `stage` puts a body of the
/// archive into `store`.
pub fn read_unpruned(
    path: &Path,
    store: &Store,
    stage: impl Fn(Blob) -> Result<(), Error>,
) -> Result<HashMap<Blob, Blob>, Error> {
    let stage = |body| {
        stage(body).map_err(io::Error::other)?;
        in_store(body, store).map(drop)
    };
    let mut source = open(path)?;
    unpruned_bodies(&mut source, store, stage).map_err(|fault| blame(path, fault, source))
}

fn unpruned_bodies(
    mut source: impl BufRead,
    store: &Store,
    stage: impl Fn(Blob) -> io::Result<()>,
) -> io::Result<HashMap<Blob, Blob>> {
    let mut bodies = HashMap::new();
    let mut take = |item: Item, mut source: &mut dyn BufRead| {
        let literals_len = item.raw_len();
        let Item::Original { body, base, pieces } = item else {
            return pass_over(&item, &mut source);
        };
        stage(base)?;
        let altered = store.get(base)?;
        let literals = read_bytes(&mut source, literals_len)?;
        let mut original = store.writer();
        join_pieces(&altered[..], &pieces, &mut &literals[..], &mut original)?;
        expect(body, original)?;
        // A trimmed manifest is replaced as a whole, and has no cuts.
        if pieces.iter().all(|&(copy, ..)| copy == 0) {
            return Ok(());
        }
        // Pins and markers are the changes that take nothing away.
        let with_pins = pieces.iter().map(|&piece| match piece {
            (copy, added, 0) => (copy.saturating_add(added), 0, 0),
            cut => cut,
        });
        let mut whole = store.writer();
        let pieces = Vec::from_iter(with_pins);
        join_pieces(&altered[..], &pieces, &mut &literals[..], &mut whole)?;
        bodies.insert(base, whole.finish()?);
        Ok(())
    };
    while !source.fill_buf()?.is_empty() {
        match Item::read(&mut source)? {
            Item::Bundle { bases, len } => {
                bases.iter().copied().try_for_each(&stage)?;
                read_bundle(&bases, &read_bytes(&mut source, len)?, store, &mut take)?;
            }
            item => take(item, &mut source)?,
        }
    }
    Ok(bodies)
}

/// Gives all that the remainder at `path` holds, with the bodies in the store. It is read against
/// the `archive` that it was written with, and every digest is checked. Input files are made only
/// `with_files`.
pub fn read_originals(
    path: &Path,
    archive: &SoundRecords,
    with_files: bool,
) -> Result<impl Iterator<Item = Result<Restored, Error>>, Error> {
    let source = open(path)?;
    let files = with_files.then(|| FileRebuilder::new(archive.records.store()));
    let mut reader = RemainderReader {
        source,
        finder: RecordFinder::new(archive).map_err(Error::Staging)?,
        files: files.transpose().map_err(Error::Staging)?,
        chain: Some(Digest::of(b"")),
    };
    let all = iter::from_fn(move || {
        let next = reader.read().transpose()?;
        Some(next.map_err(|fault| blame(path, fault, &mut reader.source)))
    });
    Ok(all.take_while_inclusive(Result::is_ok))
}

struct RemainderReader<'a, R> {
    source: R,
    finder: RecordFinder<'a>,
    files: Option<FileRebuilder>,
    /// The [chained] digest of the records so far, unless one is lost.
    chain: Option<Digest>,
}

/// Tells what the archive lacks apart from faults of the remainder and of our disk.
fn unless_lacking<T>(outcome: io::Result<T>) -> io::Result<Result<T, String>> {
    match outcome.map_err(io::Error::downcast) {
        Ok(value) => Ok(Ok(value)),
        Err(Ok(RemainderFault::Lacking(lack))) => Ok(Err(lack)),
        Err(Ok(fault)) => Err(fault.into()),
        Err(Err(fault)) => Err(fault),
    }
}

/// Stages the body of `item` if the archive has its base, and passes over its bytes if not.
fn stage_if_possible(item: Item, source: &mut impl Read, store: &Store) -> io::Result<()> {
    let mut raw = source.take(item.raw_len());
    let outcome = unless_lacking(stage_body(item, &mut raw, store));
    io::copy(&mut raw, &mut io::sink())?;
    outcome.map(drop)
}

fn stage_bundle(bases: &[Blob], frame: &[u8], store: &Store) -> io::Result<()> {
    let has_bases = bases
        .iter()
        .map(|base| store.has(*base))
        .fold_ok(true, |all, has| all && has)?;
    // Without a base, some items come out wrong. The records that need those are then lost.
    let judge = |outcome: io::Result<()>| match outcome {
        Err(fault)
            if !has_bases
                && fault
                    .get_ref()
                    .is_some_and(|inner| inner.is::<RemainderFault>()) =>
        {
            Ok(())
        }
        outcome => outcome,
    };
    judge(read_bundle(bases, frame, store, |item, mut source| {
        judge(stage_if_possible(item, &mut source, store))
    }))
}

impl<R: BufRead> RemainderReader<'_, R> {
    /// `None` at the end.
    fn read(&mut self) -> io::Result<Option<Restored>> {
        let store = self.finder.archive.records.store();
        loop {
            let source = &mut self.source;
            match Item::read(source)? {
                Item::Bundle { bases, len } => {
                    stage_bundle(&bases, &read_bytes(source, len)?, store)?
                }
                item
                @ (Item::Record { .. } | Item::Same(_) | Item::Next | Item::Changed { .. }) => {
                    return self.record(item).map(Some);
                }
                Item::Signed(name) => return Ok(Some(Restored::LostSignature(name))),
                Item::File(step) if let Some(files) = &mut self.files => {
                    if let Some(file) = files.take(step, source)? {
                        return Ok(Some(file));
                    }
                }
                item @ Item::File(_) => pass_over(&item, source)?,
                Item::End(digest) if self.chain.is_none_or(|chain| chain == digest) => {
                    if source.fill_buf()?.is_empty() {
                        return Ok(None);
                    }
                    read_heading(source)?;
                    self.chain = Some(Digest::of(b""));
                    if let Some(files) = &mut self.files {
                        files.records.clear();
                    }
                }
                Item::End(_) | Item::LeanwarcRemainder { .. } => {
                    return Err(damaged("the records do not have the digest that it states"));
                }
                body => stage_if_possible(body, source, store)?,
            }
        }
    }

    fn record(&mut self, item: Item) -> io::Result<Restored> {
        let store = self.finder.archive.records.store();
        let raw = read_bytes(&mut self.source, item.raw_len())?;
        let found = unless_lacking(match item {
            Item::Record { body, .. } => Ok(AsRead { heads: raw, body }),
            Item::Changed { like, pieces, body } => self.finder.find(like).and_then(|base| {
                let mut heads = Vec::new();
                join_pieces(&base.heads[..], &pieces, &mut &raw[..], &mut heads)?;
                Ok(AsRead {
                    heads,
                    body: body.unwrap_or(base.body),
                })
            }),
            Item::Same(name) => self.finder.find(Some(name)),
            _ => self.finder.find(None),
        })?;
        let whole = match found {
            Ok(exact) => match unless_lacking(in_store(exact.body, store))? {
                Ok(_) => Ok(exact),
                Err(lack) => Err((exact.target_uri(), lack)),
            },
            Err(lack) => Err((None, lack)),
        };

        let exact = whole.as_ref().ok();
        self.chain = self
            .chain
            .zip(exact)
            .map(|(chain, exact)| chained(chain, exact));
        if let Some(files) = &mut self.files {
            files
                .records
                .push(exact.map(|exact| store.save(exact)).transpose()?);
        }
        Ok(whole.map_or_else(
            |(uri, lack)| Restored::LostRecord { uri, lack },
            Restored::Record,
        ))
    }
}

/// Reads the remainder at `path` to its end, and gives the first record that it names and for whose ID
/// or key `has` does not hold. It makes no body.
pub fn first_lacking(path: &Path, has: impl Fn(&str) -> bool) -> Result<Option<String>, Error> {
    let mut source = open(path)?;
    let mut check = || {
        let mut lacking = None;
        loop {
            let item = Item::read(&mut source)?;
            pass_over(&item, &mut source)?;
            match item {
                Item::Same(name)
                | Item::Changed {
                    like: Some(name), ..
                } if !has(&name) => {
                    lacking.get_or_insert(name);
                }
                Item::End(_) if source.fill_buf()?.is_empty() => return Ok(lacking),
                Item::End(_) => read_heading(&mut source)?,
                _ => {}
            }
        }
    };
    check().map_err(|fault| blame(path, fault, &mut source))
}

/// Finds the records of an archive that a remainder names.
struct RecordFinder<'a> {
    archive: &'a SoundRecords,
    /// By their IDs, and by the [keys](key_of) of their heads.
    places: Table<String, usize>,
    /// The one that was found last, unless one has been lacking since.
    last: Option<usize>,
}

impl<'a> RecordFinder<'a> {
    fn new(archive: &'a SoundRecords) -> io::Result<Self> {
        let places = archive.records.store().table();
        for found in archive.records.scan() {
            let (at, record) = found?;
            places.insert(&record.record_id().to_owned(), &at)?;
            if let Some(exact) = &record.as_read {
                places.insert(&key_of(&exact.heads), &at)?;
            }
        }
        Ok(Self {
            archive,
            places,
            last: Some(0),
        })
    }

    /// The record with this name, or else the one after the last.
    fn find(&mut self, name: Option<String>) -> io::Result<AsRead> {
        let records = &self.archive.records;
        self.last = match &name {
            Some(name) => self.places.get(name)?,
            None => self
                .last
                .map(|last| last + 1)
                .filter(|at| *at < records.len() && !self.archive.gaps.contains(at)),
        };
        let lack = || {
            RemainderFault::Lacking(name.map_or("a record".into(), |name| format!("record {name}")))
        };
        exact_bytes(&records.read(self.last.ok_or_else(lack)?)?, records.store())
    }
}

fn in_store(body: Blob, store: &Store) -> io::Result<Blob> {
    if store.has(body)? {
        Ok(body)
    } else {
        Err(RemainderFault::Lacking(format!("the body {}", body.digest)).into())
    }
}

/// Puts the body that `item` states into `store`.
pub(crate) fn stage_body(item: Item, source: &mut impl Read, store: &Store) -> io::Result<()> {
    let mut out = store.writer();
    let body = match item {
        Item::Original { body, base, pieces } | Item::Framed { body, base, pieces } => {
            let base = store.reader(in_store(base, store)?)?;
            join_pieces(base, &pieces, source, &mut out)?;
            body
        }
        Item::Deflated { body, base, parts } if base.len <= MAX_PLAIN_LEN => {
            let plain = store.get(in_store(base, store)?)?;
            out.write_all(&read_bytes(source, parts[0])?)?;
            out.write_all(&deflate(&plain, &read_bytes(source, parts[1])?)?)?;
            out.write_all(&read_bytes(source, parts[2])?)?;
            body
        }
        Item::Whole(body) => {
            io::copy(&mut source.take(body.len), &mut out)?;
            body
        }
        _ => return Err(damaged("an item is out of its place")),
    };
    expect(body, out)
}

fn expect(body: Blob, out: BlobWriter) -> io::Result<()> {
    if out.finish()? == body {
        Ok(())
    } else {
        Err(damaged(format!(
            "the body {} does not come out with that digest",
            body.digest
        )))
    }
}
