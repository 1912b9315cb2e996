//! Joins the segments of a record that its writer has split, perhaps over several files.

use std::collections::HashMap;
use std::io;

use crate::files::limits::Allowance;
use crate::store::blob::Blob;
use crate::warc::reader::{Fault, read_block};
use crate::warc::record::Record;
use crate::warc::records::{Records, Tag};

const NUMBER: &str = "WARC-Segment-Number";
/// Marks a continuation whose block has gone into its first segment.
const JOINED: &str = "Leanwarc-Joined";

fn number_in(record: &Record, field: &str) -> Option<u64> {
    record.warc.get(field)?.parse().ok()
}

/// Whether `record` is a continuation that [`join_segments`] has emptied. It is not to be written.
pub fn is_joined(record: &Record) -> bool {
    record.warc.get(JOINED).is_some()
}

/// Makes each first segment the whole record, if all its continuations are among `records`.
///
/// Every record keeps its place and its [exact bytes](Record::as_read), so that it can be restored.
pub fn join_segments(records: &mut Records) -> io::Result<()> {
    let (mut firsts, mut continuations) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for found in records.tagged(Tag::Segment) {
        let (at, record) = found?;
        match (
            number_in(&record, NUMBER),
            record.warc.get("WARC-Segment-Origin-ID"),
        ) {
            (Some(1), _) => firsts.push(at),
            (Some(number), Some(origin)) => continuations
                .entry(origin.to_owned())
                .or_default()
                .push((number, at)),
            _ => {}
        }
    }
    for first in firsts {
        let Some(mut rest) = continuations.remove(records.read(first)?.id()) else {
            continue;
        };
        rest.sort();
        let mut distinct = rest.clone();
        distinct.dedup_by_key(|(number, _)| *number);
        let places = [first]
            .into_iter()
            .chain(distinct.iter().map(|(_, at)| *at));
        let segments = places
            .map(|at| records.read(at))
            .collect::<io::Result<Vec<_>>>()?;
        let Some(whole) = joined(&segments, records)? else {
            continue;
        };
        records.replace(first, &whole)?;
        for (_, at) in rest {
            let mut emptied = Record {
                payload: Blob::default(),
                ..records.read(at)?
            };
            emptied.warc.push(JOINED, whole.id());
            records.replace(at, &emptied)?;
        }
    }
    Ok(())
}

/// `None` if one of the segments is missing.
fn joined(segments: &[Record], records: &Records) -> io::Result<Option<Record>> {
    let [first, .., last] = segments else {
        return Ok(None);
    };
    let len = segments.iter().map(|segment| segment.payload.len).sum();
    let is_in_order = segments
        .iter()
        .zip(1..)
        .all(|(segment, number)| number_in(segment, NUMBER) == Some(number));
    if !is_in_order || number_in(last, "WARC-Segment-Total-Length") != Some(len) {
        return Ok(None);
    }
    let store = records.store();
    let mut block = store.writer();
    for segment in segments {
        io::copy(&mut store.reader(segment.payload)?, &mut block)?;
    }
    let mut warc = first.warc.clone();
    warc.remove(NUMBER);
    warc.remove("WARC-Block-Digest");
    if let Some(reason) = last.warc.get("WARC-Truncated") {
        warc.set("WARC-Truncated", reason);
    }
    let mut block = store.reader(block.finish()?)?;
    match read_block(
        &mut block,
        warc,
        Vec::new(),
        len,
        &Allowance::of_len(len, store.max_unpacked()),
        store,
    ) {
        Ok(whole) => Ok(Some(Record {
            as_read: first.as_read.clone(),
            ..whole
        })),
        Err(Fault::Staging(cause) | Fault::Broken(cause)) => Err(cause),
        Err(Fault::Garbled(_) | Fault::Overlong(..)) => Ok(None),
    }
}
