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
use crate::remainder::bundle::read_bundle;
use crate::remainder::deflate::{MAX_PLAIN_LEN, deflate};
use crate::remainder::file_rebuilding::{FileRebuilder, RestoredFile};
use crate::remainder::format::{
    Decoding, Item, REMAINDER_VERSION, chained, damaged, exact_bytes, join_pieces, read_bytes,
};
use crate::remainder::heads::key_of;
use crate::store::blob::Blob;
use crate::store::bodies::{BlobWriter, Store};
use crate::store::digest::Digest;
use crate::store::tables::Table;
use crate::warc::record::AsRead;
use crate::warc::records::Records;

/// What a remainder gives back.
#[derive(Debug)]
pub enum Restored {
    /// The next record, with its body in the store.
    Record(AsRead),
    /// An input file. Those come after the records.
    File(RestoredFile),
    /// The name of an input that was a signed package, and of which there are only the records.
    LostSignature(String),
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
    archive: &Records,
    with_files: bool,
) -> Result<impl Iterator<Item = Result<Restored, Error>>, Error> {
    let source = open(path)?;
    let files = with_files.then(|| FileRebuilder::new(archive.store()));
    let mut reader = RemainderReader {
        source,
        finder: RecordFinder::new(archive).map_err(Error::Staging)?,
        files: files.transpose().map_err(Error::Staging)?,
        chain: Digest::of(b""),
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
    /// The [chained] digest of the records so far.
    chain: Digest,
}

impl<R: BufRead> RemainderReader<'_, R> {
    /// `None` at the end.
    fn read(&mut self) -> io::Result<Option<Restored>> {
        let Self {
            source,
            finder,
            files,
            chain,
        } = self;
        let store = finder.archive.store();
        loop {
            let exact = match Item::read(source)? {
                Item::Bundle { bases, len } => {
                    for base in &bases {
                        in_store(*base, store)?;
                    }
                    let frame = read_bytes(source, len)?;
                    read_bundle(&bases, &frame, store, |item, mut source| {
                        stage_body(item, &mut source, store)
                    })?;
                    continue;
                }
                Item::Record { heads, body } => AsRead {
                    heads: read_bytes(source, heads)?,
                    body: in_store(body, store)?,
                },
                Item::Same(id) => finder.find(Some(id))?,
                Item::Next => finder.find(None)?,
                Item::Changed { like, pieces, body } => {
                    let base = finder.find(like)?;
                    let mut heads = Vec::new();
                    join_pieces(&base.heads[..], &pieces, source, &mut heads)?;
                    let body = in_store(body.unwrap_or(base.body), store)?;
                    AsRead { heads, body }
                }
                Item::Signed(name) => return Ok(Some(Restored::LostSignature(name))),
                Item::File(step) if let Some(files) = files => match files.take(step, source)? {
                    Some(file) => return Ok(Some(Restored::File(file))),
                    None => continue,
                },
                item @ Item::File(_) => {
                    pass_over(&item, source)?;
                    continue;
                }
                Item::End(digest) if digest == *chain => {
                    if source.fill_buf()?.is_empty() {
                        return Ok(None);
                    }
                    read_heading(source)?;
                    *chain = Digest::of(b"");
                    if let Some(files) = files {
                        files.records.clear();
                    }
                    continue;
                }
                Item::End(_) | Item::LeanwarcRemainder { .. } => {
                    return Err(damaged("the records do not have the digest that it states"));
                }
                body => {
                    stage_body(body, source, store)?;
                    continue;
                }
            };
            *chain = chained(*chain, &exact);
            if let Some(files) = files {
                files.records.push(store.save(&exact)?);
            }
            return Ok(Some(Restored::Record(exact)));
        }
    }
}

/// Finds the records of an archive that a remainder names.
struct RecordFinder<'a> {
    archive: &'a Records,
    /// By their IDs, and by the [keys](key_of) of their heads.
    places: Table<String, usize>,
    last: usize,
}

impl<'a> RecordFinder<'a> {
    fn new(archive: &'a Records) -> io::Result<Self> {
        let places = archive.store().table();
        for found in archive.scan() {
            let (at, record) = found?;
            places.insert(&record.record_id().to_owned(), &at)?;
            if let Some(exact) = &record.as_read {
                places.insert(&key_of(&exact.heads), &at)?;
            }
        }
        Ok(Self {
            archive,
            places,
            last: 0,
        })
    }

    /// The record with this name, or else the one after the last.
    fn find(&mut self, name: Option<String>) -> io::Result<AsRead> {
        let place = match &name {
            Some(name) => self.places.get(name)?,
            None => Some(self.last + 1).filter(|at| *at < self.archive.len()),
        };
        let name = name.unwrap_or_else(|| (self.last + 1).to_string());
        self.last = place.ok_or_else(|| RemainderFault::Lacking(format!("record {name}")))?;
        exact_bytes(&self.archive.read(self.last)?, self.archive.store())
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
fn stage_body(item: Item, source: &mut impl Read, store: &Store) -> io::Result<()> {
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
