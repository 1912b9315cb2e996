//! Reads a remainder back.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use crate::files::version::check_version;
use crate::remainder::bundle::read_bundle;
use crate::remainder::deflate::{MAX_PLAIN_LEN, deflate};
use crate::remainder::file_rebuilding::{FileRebuilder, RestoredFile};
use crate::remainder::format::{
    Item, REMAINDER_VERSION, chained, damaged, exact_bytes, join_pieces, read_bytes,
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
#[non_exhaustive]
pub enum Restored {
    /// The next record, with its body in the store.
    Record(AsRead),
    /// An input file. Those come after the records.
    File(RestoredFile),
    /// The name of an input that was a signed package, and of which there are only the records.
    LostSignature(String),
}

fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let mut source = BufReader::new(zstd::Decoder::new(File::open(path)?)?);
    read_heading(&mut source).map(|()| source)
}

fn read_heading(source: &mut impl BufRead) -> io::Result<()> {
    match Item::read(source) {
        Ok(Item::LeanwarcRemainder { version }) => check_version(version, REMAINDER_VERSION),
        _ => Err(io::Error::other("it is not a remainder")),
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
    stage: impl Fn(Blob) -> io::Result<()>,
) -> io::Result<HashMap<Blob, Blob>> {
    let mut bodies = HashMap::new();
    let mut take = |item: Item, mut source: &mut dyn BufRead| {
        let literals_len = item.raw_len();
        let Item::Original { body, base, pieces } = item else {
            return pass_over(&item, &mut source);
        };
        stage(base)?;
        let altered = store.get(in_store(base, store)?)?;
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
    let mut source = open(path)?;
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

/// Gives `take` the original records, with their bodies in the store. It reads a remainder against
/// the `archive` that it was written with, and checks every digest.
pub fn read_remainder(
    path: &Path,
    archive: &Records,
    mut take: impl FnMut(AsRead) -> io::Result<()>,
) -> io::Result<()> {
    read_originals(path, archive, false, |restored| match restored {
        Restored::Record(exact) => take(exact),
        _ => Ok(()),
    })
}

/// As [`read_remainder`], for all that a remainder gives. Input files are made only `with_files`.
pub fn read_originals(
    path: &Path,
    archive: &Records,
    with_files: bool,
    mut take: impl FnMut(Restored) -> io::Result<()>,
) -> io::Result<()> {
    let mut source = open(path)?;
    let store = archive.store();
    let mut finder = RecordFinder::new(archive)?;
    let mut files = FileRebuilder::new(store)?;
    let mut records = Vec::new();
    let mut chain = Digest::of(b"");
    loop {
        let exact = match Item::read(&mut source)? {
            Item::Bundle { bases, len } => {
                for base in &bases {
                    in_store(*base, store)?;
                }
                let frame = read_bytes(&mut source, len)?;
                read_bundle(&bases, &frame, store, |item, mut source| {
                    stage_body(item, &mut source, store)
                })?;
                continue;
            }
            Item::Record { heads, body } => AsRead {
                heads: read_bytes(&mut source, heads)?,
                body: in_store(body, store)?,
            },
            Item::Same(id) => finder.find(Some(id))?,
            Item::Next => finder.find(None)?,
            Item::Changed { like, pieces, body } => {
                let base = finder.find(like)?;
                let mut heads = Vec::new();
                join_pieces(&base.heads[..], &pieces, &mut source, &mut heads)?;
                let body = in_store(body.unwrap_or(base.body), store)?;
                AsRead { heads, body }
            }
            Item::File(step) if with_files => {
                if let Some(file) = files.take(step, &mut source, &records)? {
                    take(Restored::File(file))?;
                }
                continue;
            }
            item @ Item::File(_) => {
                pass_over(&item, &mut source)?;
                continue;
            }
            Item::Signed(name) => {
                take(Restored::LostSignature(name))?;
                continue;
            }
            Item::End(digest) if digest == chain && source.fill_buf()?.is_empty() => return Ok(()),
            Item::End(digest) if digest == chain => {
                read_heading(&mut source)?;
                chain = Digest::of(b"");
                records.clear();
                continue;
            }
            Item::End(_) | Item::LeanwarcRemainder { .. } => {
                return Err(io::Error::other(
                    "the records do not have the digest that it states",
                ));
            }
            body => {
                stage_body(body, &mut source, store)?;
                continue;
            }
        };
        chain = chained(chain, &exact);
        if with_files {
            records.push(store.save(&exact)?);
        }
        take(Restored::Record(exact))?;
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
            places.insert(&record.id().to_owned(), &at)?;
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
        self.last =
            place.ok_or_else(|| io::Error::other(format!("the archive lacks record {name}")))?;
        exact_bytes(&self.archive.read(self.last)?, self.archive.store())
    }
}

fn in_store(body: Blob, store: &Store) -> io::Result<Blob> {
    if store.has(body)? {
        Ok(body)
    } else {
        Err(io::Error::other(format!(
            "the archive lacks the body {}",
            body.digest
        )))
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
        _ => return Err(damaged()),
    };
    expect(body, out)
}

fn expect(body: Blob, out: BlobWriter) -> io::Result<()> {
    if out.finish()? == body {
        Ok(())
    } else {
        Err(io::Error::other(format!(
            "the body {} does not come out with that digest",
            body.digest
        )))
    }
}
