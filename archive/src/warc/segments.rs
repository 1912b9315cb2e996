//! Joins the segments of a record that its writer has split, perhaps over several files.

use std::collections::HashMap;
use std::io;

use crate::files::limits::Allowance;
use crate::store::blob::Blob;
use crate::warc::fields;
use crate::warc::reader::{Fault, read_block};
use crate::warc::record::Record;
use crate::warc::records::{Records, Tag};

/// Makes each first segment the whole record, if all its continuations are among `records`.
///
/// Every record keeps its place and its [exact bytes](Record::as_read), so that it can be restored.
pub fn join_segments(records: &mut Records) -> io::Result<()> {
    let (mut firsts, mut continuations) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for found in records.tagged(Tag::Segment) {
        let (at, record) = found?;
        match (record.segment_number(), record.segment_origin_id()) {
            (Some(1), _) => firsts.push(at),
            (Some(number), Some(origin)) => continuations
                .entry(origin.to_owned())
                .or_default()
                .push((number, at)),
            _ => {}
        }
    }
    for first in firsts {
        let Some(mut rest) = continuations.remove(records.read(first)?.record_id()) else {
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
            emptied.warc.push(fields::JOINED, whole.record_id());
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
        .all(|(segment, number)| segment.segment_number() == Some(number));
    if !is_in_order || last.segment_total_length() != Some(len) {
        return Ok(None);
    }
    let store = records.store();
    let mut block = store.writer();
    for segment in segments {
        io::copy(&mut store.reader(segment.payload)?, &mut block)?;
    }
    let mut warc = first.warc.clone();
    warc.remove(fields::SEGMENT_NUMBER);
    warc.remove(fields::BLOCK_DIGEST);
    if let Some(reason) = last.warc.get(fields::TRUNCATED) {
        warc.set(fields::TRUNCATED, reason);
    }
    let mut block = store.reader(block.finish()?)?;
    match read_block(
        &mut block,
        warc,
        Vec::new(),
        len,
        &Allowance::of_len(len, store.max_unpacked),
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
