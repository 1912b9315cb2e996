//! The bodies that another collection holds, by its CDX or CDXJ index, and revisits of them.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::files::limits::Allowance;
use crate::files::unpacking;
use crate::import::folder::files_in;
use crate::index::cdxj::parse_line;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::tables::Table;
use crate::warc::dates::parse_timestamp14;
use crate::warc::fields;
use crate::warc::fixity::StatedDigest;
use crate::warc::reader::read_at;
use crate::warc::record::Record;
use crate::warc::records::{Records, Tag};
use crate::warc::revisit::make_revisit;

/// The columns of a CDX file without a heading, by their number.
const USUAL_COLUMNS: [&str; 2] = ["NbamskrMSVg", "NbamskrVg"];

/// A response with status 200 that an index lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldResponse {
    uri: String,
    date: Timestamp,
    /// As the index spells it, since pywb compares the text.
    digest: String,
    file: String,
    offset: u64,
    /// The coding that it is stored in, with its length in that.
    coding: Option<(String, u64)>,
}

/// What a line of an index says.
enum Line {
    Original(HeldResponse),
    /// A capture that no revisit may refer to.
    Other,
}

fn parse_cdxj(line: &str) -> Option<Line> {
    let entry = parse_line(line)?;
    let capture = entry.capture;
    if capture.is_revisit() || capture.method != "GET" || !entry.has_status || capture.status != 200
    {
        return Some(Line::Other);
    }
    Some(Line::Original(HeldResponse {
        uri: capture.uri,
        date: capture.date,
        digest: capture.digest,
        file: entry.file,
        offset: entry.offset,
        coding: None,
    }))
}

/// `heading` has the letter of each column, if the file has said them.
fn parse_cdx(line: &str, heading: Option<&str>) -> Option<Line> {
    let words: Vec<_> = line.split_ascii_whitespace().collect();
    let mut layouts = heading.into_iter().chain(USUAL_COLUMNS);
    let letters = layouts.find(|letters| letters.len() == words.len())?;
    let column = |letter| words.get(letters.find(letter)?).copied();
    let response = HeldResponse {
        uri: column('a')?.into(),
        date: parse_timestamp14(column('b')?)?,
        digest: column('k')?.into(),
        file: column('g')?.rsplit('/').next()?.into(),
        offset: column('V')?.parse().ok()?,
        coding: None,
    };
    let is_original = column('s')? == "200" && column('m') != Some("warc/revisit");
    Some(if is_original {
        Line::Original(response)
    } else {
        Line::Other
    })
}

/// Finds the responses of a collection by their bodies.
pub struct Collection {
    store: Store,
    by_digest: Table<String, HeldResponse>,
}

impl Collection {
    /// Reads `indexes`, which may be compressed. It passes over each response for whose file name,
    /// URI and date `is_replaced` holds.
    pub fn open(
        indexes: &[PathBuf],
        store: &Store,
        is_replaced: impl Fn(&str, &str, Timestamp) -> bool,
    ) -> Result<Self, Error> {
        let by_digest = store.table();
        for index in indexes {
            let mut heading = None::<String>;
            let mut has_captures = false;
            let mut outcome = Ok(());
            let take = |line: &str| {
                if let Some(letters) = line.trim_start().strip_prefix("CDX ") {
                    heading = Some(letters.split_ascii_whitespace().collect());
                }
                let parsed = parse_cdxj(line).or_else(|| parse_cdx(line, heading.as_deref()));
                has_captures |= match &parsed {
                    Some(Line::Original(held)) => StatedDigest::parse(&held.digest).is_some(),
                    other => other.is_some(),
                };
                if let Some(Line::Original(held)) = parsed
                    && outcome.is_ok()
                    && !line.contains("__wb_")
                    && !is_replaced(&held.file, &held.uri, held.date)
                    && let Some(digest) = StatedDigest::parse(&held.digest)
                {
                    outcome = by_digest.insert(&digest.to_string(), &held);
                }
            };
            let read = File::open(index).and_then(|file| {
                let allowance = Allowance::of(&file, store.max_unpacked);
                allowance.lines(unpacking::open(file, &allowance)?, take)
            });
            let cause = match read {
                Err(cause) => cause.to_string(),
                Ok(()) if has_captures => {
                    outcome.map_err(Error::Staging)?;
                    continue;
                }
                Ok(()) => "no line of it has a URL, a date, a SHA-1 or SHA-256 digest, a file and an offset".into(),
            };
            return Err(Error::Index {
                path: index.clone(),
                cause,
            });
        }
        Ok(Self {
            store: store.clone(),
            by_digest,
        })
    }

    fn with_body(&self, body: Blob) -> io::Result<Option<HeldResponse>> {
        for digest in StatedDigest::all_of(body, &self.store)? {
            if let Some(held) = self.by_digest.get(&digest.to_string())? {
                return Ok(Some(held));
            }
        }
        Ok(None)
    }

    /// A response that has the payload of `record`, plain or in the gzip that it was sent in.
    pub fn find(&self, record: &Record) -> io::Result<Option<HeldResponse>> {
        if record.status() != Some(200) || may_pass_for_chunks(record.payload, &self.store)? {
            return Ok(None);
        }
        if let Some(held) = self.with_body(record.payload)? {
            return Ok(Some(held));
        }
        let coding = record.header("x-orig-content-encoding");
        let (Some(coding @ "gzip"), Some(exact)) = (coding, &record.as_read) else {
            return Ok(None);
        };
        if exact.body.len == 0 || record.header("x-orig-transfer-encoding").is_some() {
            return Ok(None);
        }
        Ok(self.with_body(exact.body)?.map(|held| HeldResponse {
            coding: Some((coding.into(), exact.body.len)),
            ..held
        }))
    }
}

/// Whether a body starts with a line that could be the size of a chunk.
fn may_pass_for_chunks(body: Blob, store: &Store) -> io::Result<bool> {
    let mut start = Vec::new();
    store.reader(body)?.take(64).read_to_end(&mut start)?;
    let start = String::from_utf8_lossy(&start);
    let size = start.split_once("\r\n").map(|(line, _)| line);
    let size = size.and_then(|line| line.split(';').next());
    Ok(size.is_some_and(|size| u64::from_str_radix(size.trim(), 16).is_ok()))
}

impl HeldResponse {
    /// Makes `record` a revisit of it.
    pub fn stand_in_for(&self, record: &mut Record) {
        let digest = match StatedDigest::parse(&self.digest) {
            Some(stated) if !self.digest.contains(':') => {
                format!("{}:{}", stated.algorithm(), self.digest)
            }
            _ => self.digest.clone(),
        };
        make_revisit(record, &self.uri, &self.date.to_string(), &digest);
        record.warc.set(fields::REFERS_TO_FILENAME, &self.file);
        record.warc.set(fields::REFERS_TO_FILE_OFFSET, self.offset);
        let Some(http) = &mut record.http else {
            return;
        };
        // pywb serves the stored bytes under the revisit's headers, and no index tells whether they
        // are in chunks. With this header it takes off any that there are.
        http.set("Transfer-Encoding", "chunked");
        if let Some((coding, len)) = &self.coding {
            http.set("Content-Encoding", coding);
            http.set("Content-Length", len);
        }
    }
}

/// Puts the bodies into the store that the revisits of `archive` have in a collection, whose files
/// are those in `places`. Gives the names of the files that it needs and has not found.
pub fn stage_held_bodies(archive: &Records, places: &[PathBuf]) -> Result<Vec<String>, Error> {
    let mut files = HashMap::<_, Vec<_>>::new();
    for file in places.iter().flat_map(|place| files_in(place)) {
        let name = file.file_name().unwrap_or_default().display().to_string();
        files.entry(name).or_default().push(file);
    }
    let mut seen = HashSet::new();
    let mut lacking = Vec::new();
    for found in archive.tagged(Tag::Revisit) {
        let (_, revisit) = found.map_err(Error::Staging)?;
        let offset = revisit.warc.get(fields::REFERS_TO_FILE_OFFSET);
        let offset = offset.and_then(|offset| offset.parse::<u64>().ok());
        let Some((name, offset)) = revisit.warc.get(fields::REFERS_TO_FILENAME).zip(offset) else {
            continue;
        };
        if !seen.insert((name.to_owned(), offset)) {
            continue;
        }
        let mut is_read = false;
        for file in files.get(name).into_iter().flatten().map(Path::new) {
            match read_at(file, offset, archive.store()) {
                Err(fault @ Error::Staging(_)) => return Err(fault),
                outcome => is_read |= outcome.is_ok(),
            }
        }
        if !is_read {
            lacking.push(name.to_owned());
        }
    }
    lacking.sort();
    lacking.dedup();
    Ok(lacking)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cdx_line_is_read_by_its_heading_or_by_its_length() {
        let start = "test,a)/ 20240401120000 http://a.test/";
        for (rest, heading, expect) in [
            ("text/css 200 ABC - - 10 77 in/a.warc.gz", None, Some(77)),
            ("text/css 200 ABC - 78 a.warc.gz", None, Some(78)),
            ("200 ABC a.warc.gz 79", Some("NbaskgV"), Some(79)),
            ("warc/revisit 200 ABC - 78 a.warc.gz", None, None),
            ("text/html 302 ABC - 78 a.warc.gz", None, None),
            ("text/css 200 ABC 10", None, None),
        ] {
            let place = match parse_cdx(&format!("{start} {rest}"), heading) {
                Some(Line::Original(held)) => Some((held.file, held.offset)),
                _ => None,
            };
            assert_eq!(place, expect.map(|at| ("a.warc.gz".into(), at)), "{rest}");
        }
    }
}
