//! Responses with the status 206, which each hold a piece of a body.

use std::io::{self, Read, Seek};
use std::ops::Range;

use jiff::SignedDuration;

use crate::files::head::Head;
use crate::http::body::decode_response;
use crate::http::content_range::ContentRange;
use crate::store::bodies::Store;
use crate::warc::fields;
use crate::warc::record::Record;

/// Pieces that were fetched further apart belong to other crawls. Not every server states when a
/// body has changed.
const MAX_APART: SignedDuration = SignedDuration::from_hours(1);

/// The recorded pieces of one body.
pub struct Pieces {
    /// Each with the bytes that it really holds, by their start.
    all: Vec<(Range<u64>, Record)>,
    total: Option<u64>,
}

impl Pieces {
    /// `one`, and those of `others` that are pieces of the same version of its body. `None` if
    /// `one` is no piece.
    pub fn around(one: &Record, others: impl IntoIterator<Item = Record>) -> Option<Self> {
        let total = ContentRange::of(one.http.as_ref()?)?.total;
        let held = |record: Record| {
            let stated = ContentRange::of(record.http.as_ref()?)?;
            let apart = record
                .date()
                .zip(one.date())
                .map(|(own, other)| own.duration_since(other).abs());
            let is_same_body = stated.total == total
                && apart.is_none_or(|apart| apart < MAX_APART)
                && ["etag", "last-modified", "content-encoding"]
                    .iter()
                    .all(|name| record.header(name) == one.header(name));
            let end = stated
                .bytes
                .end
                .min(stated.bytes.start.saturating_add(record.payload.len));
            is_same_body.then_some((stated.bytes.start..end, record))
        };
        let mut all: Vec<_> = [one.clone()]
            .into_iter()
            .chain(others)
            .filter_map(held)
            .collect();
        all.sort_by_key(|(bytes, _)| bytes.start);
        Some(Self { all, total })
    }

    /// Whether `record` is one of them.
    pub fn contains(&self, record: &Record) -> bool {
        self.all.iter().any(|(_, piece)| piece == record)
    }

    /// The length of the whole body. If no server stated it, this is where the last piece ends.
    pub fn total(&self) -> u64 {
        self.total.unwrap_or_else(|| {
            self.all
                .iter()
                .map(|(bytes, _)| bytes.end)
                .max()
                .unwrap_or(0)
        })
    }

    /// The piece that goes on furthest from `at`.
    fn holding(&self, at: u64) -> Option<&(Range<u64>, Record)> {
        self.all
            .iter()
            .filter(|(bytes, _)| bytes.contains(&at))
            .max_by_key(|(bytes, _)| bytes.end)
    }

    /// Where the bytes that follow `start` without a gap end.
    fn end_from(&self, start: u64) -> u64 {
        self.all.iter().fold(start, |end, (bytes, _)| {
            if bytes.start <= end {
                end.max(bytes.end)
            } else {
                end
            }
        })
    }

    /// A 200 with the whole body, if the pieces leave no gap.
    pub fn whole(&self, store: &Store) -> io::Result<Option<Record>> {
        if self.total != Some(self.end_from(0)) {
            return Ok(None);
        }
        let Some(mut record) = self.range(0..self.total(), store)? else {
            return Ok(None);
        };
        if let Some(http) = &mut record.http {
            http.first_line = Head::status(200).first_line;
            http.remove("content-range");
            record.payload = decode_response(http, record.payload, store)?;
        }
        Ok(Some(record))
    }

    /// A 206 with as much of `wanted` as there is from its start on, if there is any.
    pub fn range(&self, wanted: Range<u64>, store: &Store) -> io::Result<Option<Record>> {
        let end = wanted.end.min(self.end_from(wanted.start));
        if wanted.start >= end {
            return Ok(None);
        }
        let Some((_, first)) = self.holding(wanted.start) else {
            return Ok(None);
        };
        let mut out = store.writer();
        let mut at = wanted.start;
        while at < end
            && let Some((bytes, piece)) = self.holding(at)
        {
            let mut source = store.reader(piece.payload)?;
            source.seek_relative((at - bytes.start) as i64)?;
            io::copy(&mut source.take(bytes.end.min(end) - at), &mut out)?;
            at = bytes.end;
        }
        let mut record = Record {
            as_read: None,
            ..first.clone()
        };
        record.set_payload(out.finish()?);
        record.warc.remove(fields::TRUNCATED);
        let total = self.total.map_or("*".into(), |total| total.to_string());
        if let Some(http) = &mut record.http {
            http.set(
                "Content-Range",
                format!("bytes {}-{}/{total}", wanted.start, end - 1),
            );
        }
        Ok(Some(record))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_one_version_are_joined_as_far_as_they_have_no_gap() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::create(home.path()).unwrap();
        let piece = |range: &str, tag: &str, body: &str| {
            let head = Head::status(206)
                .with("Content-Range", format!("bytes {range}/9"))
                .with("ETag", tag);
            Record::response(
                "http://a.test/",
                Default::default(),
                head,
                store.put(body.as_bytes()).unwrap(),
            )
        };
        let told = |record: Option<Record>| {
            let record = record?;
            let body = String::from_utf8(store.get(record.payload).unwrap()).unwrap();
            Some(format!(
                "{} {} {body}",
                record.status()?,
                record.header("content-range").unwrap_or("-")
            ))
        };
        let others = [
            piece("2-4", "a", "cde"),
            piece("5-6", "b", "XX"),
            piece("7-8", "a", "hi"),
        ];
        let first = piece("0-3", "a", "abcd");
        let gapped = Pieces::around(&first, others.clone()).unwrap();
        assert_eq!(
            told(gapped.range(1..9, &store).unwrap()).unwrap(),
            "206 bytes 1-4/9 bcde"
        );
        assert_eq!(told(gapped.range(5..9, &store).unwrap()), None);
        assert_eq!(told(gapped.whole(&store).unwrap()), None);
        let all =
            Pieces::around(&first, others.into_iter().chain([piece("5-6", "a", "fg")])).unwrap();
        assert_eq!(told(all.whole(&store).unwrap()).unwrap(), "200 - abcdefghi");
    }
}
