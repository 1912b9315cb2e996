//! Checks the records of a WARC of our own as they stream by, and keeps none of their bodies.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use fs_err::File;

use crate::error::Error;
use crate::files::dictionary::read_dictionary;
use crate::files::head::read_raw;
use crate::files::limits::Allowance;
use crate::files::ranges::FileRange;
use crate::files::unpacking::{self, Unpacked};
use crate::store::bodies::{MAX_UNPACKED, Store};
use crate::warc::fields::RecordType;
use crate::warc::fixity::{StatedDigest, is_digest_of};
use crate::warc::reader::{Fault, read_at, read_http_head, read_warc_head, skip_line_ends};
use crate::warc::record::Record;
use crate::warc::seal::key_of;

/// A record whose gzip member or zstd frame is whole.
pub struct ScannedRecord {
    /// Its heads, without its body.
    pub record: Record,
    /// What a remainder names it by.
    pub key: String,
    /// Where it starts in its file.
    pub offset: u64,
    /// Whether its block has the digest that it states, if it states one that we compute.
    pub has_block_digest: Option<bool>,
    /// The same for its body as it is stored. A payload digest may also be that of the decoded body.
    pub has_payload_digest: Option<bool>,
}

/// Gives `take` each whole record in a `range` of the file at `path`, which has to start where a record
/// does. Gives the offset and the cause of each place that is damaged.
pub fn scan_warc(
    path: &Path,
    range: Range<u64>,
    mut take: impl FnMut(ScannedRecord),
) -> io::Result<Vec<(u64, String)>> {
    let file = File::open(path)?;
    let dictionary = read_dictionary(&mut BufReader::with_capacity(16, &file))?;
    let allowance = Allowance::of(file.file(), MAX_UNPACKED);
    let start = range.start;
    let mut source = unpacking::open_with(FileRange(&file, range), allowance, |_| Ok(dictionary))?;
    if source.get_ref().is_plain() {
        return Ok(vec![(start, "there is no gzip or zstd signature".into())]);
    }

    let mut damage = Vec::new();
    let mut in_damage = false;
    let mut more = skip_line_ends(&mut source);
    while !matches!(more, Ok(false)) {
        let offset = unpacking::offset(&source);
        let outcome = more
            .map_err(Fault::Broken)
            .and_then(|_| scan_record(&mut source, start + offset));
        more = outcome
            .as_ref()
            .map_or(Ok(true), |_| skip_line_ends(&mut source));
        let is_whole = source
            .get_ref()
            .finished
            .is_some_and(|member| member.start == offset);
        let cause = match (outcome, &more) {
            (Ok(record), _) if is_whole => {
                take(record);
                in_damage = false;
                continue;
            }
            (Err(fault), _) => fault.cause(),
            (_, Err(fault)) => fault.to_string(),
            _ => "the record is longer than it states".into(),
        };
        if !std::mem::replace(&mut in_damage, true) {
            damage.push((start + offset, cause));
        }

        source.consume(source.buffer().len());
        if !source.get_mut().recover() {
            break;
        }
        more = skip_line_ends(&mut source);
    }
    Ok(damage)
}

fn scan_record(
    source: &mut BufReader<Unpacked<impl Read>>,
    offset: u64,
) -> Result<ScannedRecord, Fault> {
    let (warc, mut heads, len) = read_warc_head(source)?;
    let mut record = Record {
        warc,
        ..Record::default()
    };
    let mut block = source.take(len);
    let start = read_http_head(&mut block, &mut record, &mut heads)?;

    let checker = |digest: Option<&str>| StatedDigest::parse(digest?)?.checker();
    let has_payload = record.is_response_or_resource() || record.is(RecordType::Request);
    let is_comparable = has_payload && !record.is_segment() && !record.is_truncated();
    let mut of_block = checker(record.block_digest());
    let mut of_payload = checker(record.payload_digest().filter(|_| is_comparable));
    let mut http = &heads[..];
    read_raw(&mut http, &mut Vec::new())?;
    of_block.iter_mut().for_each(|checker| checker.update(http));

    let mut body = start.chain(&mut block);
    while let bytes @ [_, ..] = body.fill_buf()? {
        of_block
            .iter_mut()
            .chain(&mut of_payload)
            .for_each(|checker| checker.update(bytes));
        let count = bytes.len();
        body.consume(count);
    }
    if block.limit() > 0 {
        return Err(Fault::Garbled(
            "the file ends before the record does".into(),
        ));
    }
    Ok(ScannedRecord {
        record,
        key: key_of(&heads),
        offset,
        has_block_digest: of_block.map(|checker| checker.matches()),
        has_payload_digest: of_payload.map(|checker| checker.matches()),
    })
}

/// Whether the record at `offset` has its payload digest in any sense that a writer may mean.
pub fn has_payload_digest(path: &Path, offset: u64, store: &Store) -> Result<bool, Error> {
    let record = read_at(path, offset, store)?;
    let digest = record.payload_digest().unwrap_or_default();
    is_digest_of(digest, record.stored_body(), record.payload, store).map_err(Error::Staging)
}
