//! States the heads of a record as differences from those that the archive has for it. IDs, dates
//! and digests do not compress, and the archive has most of them.

use crate::remainder::format::Piece;
use crate::warc::fields::RecordType;
use crate::warc::record::Record;

/// Comparing takes the square of the number of lines.
const MAX_LEN: usize = 32 << 10;

/// Whether a record that is written with `heads` is sure to be read back with just those, from any
/// copy of the archive. Converting changes a `warcinfo`, and in the other cases a reader may take
/// the start of the body for a head.
pub fn can_be_base(record: &Record, heads: &[u8]) -> bool {
    let has_clear_end = match &record.http {
        Some(http) if record.is(RecordType::Request) => http.first_line.contains(" HTTP/"),
        Some(_) => record.status().is_some_and(|status| status >= 200),
        None => record.is(RecordType::Resource) || record.is(RecordType::Metadata),
    };
    let is_web = record.http.is_none() || record.url().is_some();

    has_clear_end && is_web && !record.is_segment() && heads.len() <= MAX_LEN
}

/// The pieces that make `heads` of `base`, line by line.
pub(crate) fn differences(heads: &[u8], base: &[u8]) -> Vec<Piece> {
    let is_end = |byte: &u8| *byte == b'\n';
    let base: Vec<_> = base.split_inclusive(is_end).collect();
    let mut rest = &base[..];
    let mut pieces = Vec::new();
    let (mut copy, mut literal) = (0, 0);
    for line in heads.split_inclusive(is_end) {
        let Some(at) = rest.iter().position(|other| *other == line) else {
            literal += line.len() as u64;
            continue;
        };
        let skip = rest[..at].iter().map(|other| other.len() as u64).sum();
        if skip > 0 || literal > 0 {
            pieces.push((copy, skip, literal));
            (copy, literal) = (0, 0);
        }
        copy += line.len() as u64;
        rest = &rest[at + 1..];
    }
    pieces.push((copy, 0, literal));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remainder::format::{join_pieces, write_literals};

    #[test]
    fn only_the_lines_that_differ_are_stated() {
        for (heads, base, stated) in [
            ("a\nb\nc\n", "a\nb\nc\n", ""),
            ("1\nb\n2\nd\n3", "a\nb\nc\nc\nd\n", "1\n2\n3"),
            ("b\na\n", "a\nb\n", "a\n"),
            ("a\n", "", "a\n"),
        ] {
            let pieces = differences(heads.as_bytes(), base.as_bytes());
            let (mut literals, mut again) = (Vec::new(), Vec::new());
            write_literals(heads.as_bytes(), &pieces, &mut literals).unwrap();
            join_pieces(base.as_bytes(), &pieces, &mut &literals[..], &mut again).unwrap();
            assert_eq!((literals, again), (stated.into(), heads.into()));
        }
    }
}
