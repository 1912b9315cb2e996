//! Serves the files of a store under `/warcs/`, so that pywb can read them with the index that it has.
//!
//! pywb asks for the range that its index gives, and takes whatever record comes, compressed or not. So
//! the offset serves as a key, and no file has to be made again.

use std::io::{self, Read};
use std::path::Path;

use leanwarc_archive::{Blob, Error, Head, PackStore, Store};

use crate::message::{ClientRequest, Reply};

/// Answers a request for the file `name`.
pub(crate) fn answer(
    packs: &PackStore,
    name: &str,
    asked: &ClientRequest,
    store: &Store,
) -> Result<Reply, Error> {
    let head = Head::default().with("Content-Type", "application/warc");
    let range = asked.header("range");
    let closed = range
        .and_then(|range| range.strip_prefix("bytes=")?.split_once('-'))
        .filter(|(_, end)| !end.is_empty());
    let found = match closed.and_then(|(start, _)| start.trim().parse().ok()) {
        Some(offset) => packs.records_at(name, offset)?,
        None => Vec::new(),
    };
    if let [(file, number)] = found[..] {
        let exact = file.exact_record(number, store)?;
        let record = || {
            Ok(exact
                .heads
                .chain(store.reader(exact.body)?)
                .chain(&b"\r\n\r\n"[..]))
        };
        return record()
            .and_then(|record| reply_with(record, head, store))
            .map_err(Error::Staging);
    }

    let mut files = packs.files();
    let is_named = files.iter().any(|file| file.name() == name);
    files.retain(|file| {
        file.name() == name || (!is_named && Path::new(file.name()).ends_with(name))
    });
    let file = match files[..] {
        [file] if found.is_empty() => file,
        [] if found.is_empty() => {
            return Ok(Reply::text(404, format!("The store has no file {name}.")));
        }
        _ => {
            return Ok(Reply::text(
                409,
                format!("The store has several files {name}. Put their folder before that."),
            ));
        }
    };
    let whole = Blob {
        digest: file.digest(),
        len: file.size(),
    };
    let reply = if store.has(whole).map_err(Error::Staging)? {
        Reply::of_blob(200, head, whole, store)
    } else {
        reply_with(file.rebuild(store)?.contents, head, store)
    };
    match reply {
        // The offsets in a file that is compressed anew are others.
        Ok(reply) if range.is_some() && reply.len != whole.len => {
            Ok(Reply::text(416, "No record starts there."))
        }
        reply => reply
            .and_then(|reply| reply.ranged(range))
            .map_err(Error::Staging),
    }
}

fn reply_with(mut source: impl Read, head: Head, store: &Store) -> io::Result<Reply> {
    let mut body = store.writer();
    io::copy(&mut source, &mut body)?;
    Reply::of_blob(200, head, body.finish()?, store)
}
