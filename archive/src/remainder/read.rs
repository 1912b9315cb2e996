//! Reads a remainder back.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::files::version::check_version;
use crate::remainder::format::{Item, Piece, REMAINDER_VERSION, chained, exact_bytes};
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::warc::record::AsRead;
use crate::warc::records::Records;

const MAX_LINE: u64 = 256 << 20;

fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let mut source = BufReader::new(zstd::Decoder::new(File::open(path)?)?);
    read_heading(&mut source).map(|()| source)
}

fn read_heading(source: &mut impl BufRead) -> io::Result<()> {
    match next_item(source) {
        Ok(Item::LeanwarcRemainder { version }) => check_version(version, REMAINDER_VERSION),
        _ => Err(io::Error::other("it is not a remainder")),
    }
}

/// For each altered body, the one that has its pins but not its cuts. `stage` puts a body of the
/// archive into `store`.
pub fn read_unpruned(
    path: &Path,
    store: &Store,
    stage: impl Fn(Blob) -> io::Result<()>,
) -> io::Result<HashMap<Blob, Blob>> {
    let mut source = open(path)?;
    let mut bodies = HashMap::new();
    while !source.fill_buf()?.is_empty() {
        let item = next_item(&mut source)?;
        let Item::Original { body, base, pieces } = item else {
            io::copy(&mut source.by_ref().take(item.raw_len()), &mut io::sink())?;
            continue;
        };
        stage(base)?;
        rebuild(body, base, &pieces, &mut source, store)?;
        let mut whole = store.get(body)?;
        // Pins are the one change that takes nothing away.
        if let Some(place) = pieces
            .iter()
            .position(|&(_, in_base, literal)| in_base > 0 && literal == 0)
        {
            let before = &pieces[..place];
            let (copy, len, _) = pieces[place];
            let offset = |part: fn(&Piece) -> u64| {
                before.iter().fold(copy, |sum, piece| {
                    sum.saturating_add(piece.0).saturating_add(part(piece))
                }) as usize
            };
            let in_base = offset(|piece| piece.1);
            let at = offset(|piece| piece.2);
            let altered = store.get(base)?;
            let pins = altered.get(in_base..in_base.saturating_add(len as usize));
            if at <= whole.len()
                && let Some(pins) = pins
            {
                whole.splice(at..at, pins.iter().copied());
            }
        }
        bodies.insert(base, store.put(&whole)?);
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
    let mut source = open(path)?;
    let store = archive.store();
    let by_id = store.table();
    for found in archive.scan() {
        let (at, record) = found?;
        by_id.insert(&record.id().to_owned(), &at)?;
    }
    let mut chain = Digest::of(b"");
    loop {
        let exact = match next_item(&mut source)? {
            Item::Original { body, base, pieces } | Item::Framed { body, base, pieces } => {
                rebuild(body, base, &pieces, &mut source, store)?;
                continue;
            }
            Item::Whole(body) => {
                rebuild(body, Blob::of(b""), &[(0, 0, body.len)], &mut source, store)?;
                continue;
            }
            Item::Record { heads: len, body } => {
                let mut heads = Vec::new();
                source.by_ref().take(len).read_to_end(&mut heads)?;
                AsRead {
                    heads,
                    body: in_store(body, store)?,
                }
            }
            Item::Same(id) => {
                let at = by_id
                    .get(&id)?
                    .ok_or_else(|| io::Error::other(format!("the archive lacks record {id}")))?;
                exact_bytes(&archive.read(at)?, store)?
            }
            Item::End(digest) if digest == chain && source.fill_buf()?.is_empty() => return Ok(()),
            Item::End(digest) if digest == chain => {
                read_heading(&mut source)?;
                chain = Digest::of(b"");
                continue;
            }
            Item::End(_) | Item::LeanwarcRemainder { .. } => {
                return Err(io::Error::other(
                    "the records do not have the digest that it states",
                ));
            }
        };
        chain = chained(chain, &exact);
        take(exact)?;
    }
}

fn next_item(source: &mut impl BufRead) -> io::Result<Item> {
    let mut line = Vec::new();
    source.take(MAX_LINE).read_until(b'\n', &mut line)?;
    serde_json::from_slice(&line).map_err(|_| io::Error::other("it is cut short or damaged"))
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

fn rebuild(
    body: Blob,
    base: Blob,
    pieces: &[Piece],
    literals: &mut impl Read,
    store: &Store,
) -> io::Result<()> {
    let mut base = store.reader(in_store(base, store)?)?;
    let mut out = store.writer();
    for &(copy, skip, literal) in pieces {
        io::copy(&mut base.by_ref().take(copy), &mut out)?;
        io::copy(&mut base.by_ref().take(skip), &mut io::sink())?;
        io::copy(&mut literals.take(literal), &mut out)?;
    }
    if out.finish()? == body {
        Ok(())
    } else {
        Err(io::Error::other(format!(
            "the body {} does not come out with that digest",
            body.digest
        )))
    }
}
