//! Reads all the records of a WARC or an ARC that can be read, and says where the others were.

use std::io::{self, BufRead, BufReader, Read};

use memchr::memmem;

use crate::error::Error;
use crate::files::limits::{Allowance, ITEM_COST};
use crate::files::unpacking::{self, Finished, Unpacked};
use crate::import::arc;
use crate::import::contents::Contents;
use crate::store::blob::Blob;
use crate::warc::fields;
use crate::warc::fixity::belied_digest;
use crate::warc::reader::{self, Fault, MARK, skip_line_ends};
use crate::warc::record::{Member, Record};
use crate::warc::records::Records;

use crate::warc::serializing::RECORD_END;

/// Where the bytes of a WARC lie in an input that can be read again.
#[derive(Clone, Copy)]
pub(crate) struct InputPlace {
    /// The [number](crate::Store::note_input) of the input.
    pub input: u32,
    pub start: u64,
}

/// Reads a WARC or an ARC into `contents`. False if `source` is neither.
pub(crate) fn read_records<R: Read>(
    source: &mut BufReader<Unpacked<R>>,
    file: &str,
    place: Option<InputPlace>,
    contents: &mut Contents,
) -> Result<bool, Error> {
    let start = source.fill_buf().map(|start| {
        let is_warc = start.trim_ascii_start().starts_with(MARK)
            || memmem::find(start, format!("\n{}:", fields::RECORD_ID).as_bytes()).is_some();
        (start.trim_ascii_start().starts_with(b"filedesc:"), is_warc)
    });
    match start {
        Ok((false, false)) => return Ok(false),
        Ok((is_arc, _)) => read_all(source, file, place, contents, is_arc)?,
        Err(cause) => {
            contents.note_damage(file, 0, cause);
            if source.get_mut().recover() {
                read_all(source, file, place, contents, false)?;
            }
        }
    }
    Ok(true)
}

fn read_all<R: Read>(
    source: &mut BufReader<Unpacked<R>>,
    file: &str,
    place: Option<InputPlace>,
    contents: &mut Contents,
    is_arc: bool,
) -> Result<(), Error> {
    let store = contents.records.store().clone();
    let allowance = source.get_ref().allowance.clone();
    let mut in_garbage = false;
    let mut last_offset = None;
    let mut more = skip_line_ends(source);
    loop {
        let offset = unpacking::offset(source);
        let starts_member = unpacking::is_at_member_start(source);
        let outcome = match more.and_then(|more| allowance.spend(ITEM_COST).map(|()| more)) {
            Ok(false) => return Ok(()),
            Ok(true) if is_arc => arc::next_record(source, &allowance, &store),
            Ok(true) => reader::next_record(source, &allowance, &store),
            Err(cause) => Err(Fault::Broken(cause)),
        };
        let (cause, goes_on) = match outcome {
            Ok(mut record) => {
                // That reaches the checksum of a member. The record would get new digests, which
                // would hide its fault.
                more = skip_line_ends(source);
                let own = source
                    .get_ref()
                    .finished
                    .filter(|member| starts_member && member.start == offset);
                note_member(&mut record, own, place);
                let is_corrupt = more
                    .as_ref()
                    .is_err_and(|fault| fault.to_string().contains("checksum"));
                if !(is_corrupt
                    && unpacking::offset(source) == offset
                    && last_offset != Some(offset))
                {
                    contents.offsets.resize(contents.records.len(), None);
                    contents
                        .offsets
                        .push(Some(offset).filter(|_| last_offset != Some(offset)));
                    contents.records.add(&record).map_err(Error::Staging)?;
                }
                if source.get_ref().is_plain()
                    && let Some(field) = belied_digest(&record, &store).map_err(Error::Staging)?
                {
                    let cause =
                        format!("the record does not have its {field}, and is kept as it is");
                    contents.note_damage(file, offset, cause);
                }
                (in_garbage, last_offset) = (false, Some(offset));
                continue;
            }
            Err(Fault::Garbled(cause)) => (cause, true),
            Err(Fault::Broken(cause)) => (cause.to_string(), source.get_mut().recover()),
            Err(Fault::Overlong(cause, taken)) => {
                contents.note_damage(file, offset, cause);
                return if is_arc {
                    Ok(())
                } else {
                    read_taken(taken, &allowance, &mut contents.records).map_err(Error::Staging)
                };
            }
            Err(Fault::Staging(cause)) => return Err(Error::Staging(cause)),
        };
        if !std::mem::replace(&mut in_garbage, true) || allowance.is_spent() {
            contents.note_damage(file, offset, cause);
        }
        if !goes_on {
            return Ok(());
        }
        more = if is_arc {
            skip_line_ends(source)
        } else {
            skip_garbage(source)
        };
    }
}

/// Notes the `member` that `record` has started, if that holds nothing else.
fn note_member(record: &mut Record, member: Option<Finished>, place: Option<InputPlace>) {
    if let Some((member, exact)) = member.zip(record.as_read.as_ref())
        && member.plain_len == (exact.heads.len() + RECORD_END.len()) as u64 + exact.body.len
    {
        let place = place.filter(|_| member.is_gzip);
        record.set_member(Member {
            input: place.map(|place| place.input),
            offset: member.start + place.map_or(0, |place| place.start),
            len: member.end - member.start,
        });
    }
}

/// Adds the records among bytes that a record with a false length has `taken` in.
fn read_taken(taken: Blob, allowance: &Allowance, records: &mut Records) -> io::Result<()> {
    let mut source = records.store().reader(taken)?;
    while skip_garbage(&mut source)? && allowance.spend(ITEM_COST).is_ok() {
        match reader::next_record(&mut source, allowance, records.store()) {
            Ok(record) => records.add(&record)?,
            Err(Fault::Overlong(_, rest)) if allowance.spend(rest.len).is_ok() => {
                source = records.store().reader(rest)?
            }
            Err(Fault::Staging(cause) | Fault::Broken(cause)) => return Err(cause),
            Err(Fault::Garbled(_) | Fault::Overlong(..)) => {}
        }
    }
    Ok(())
}

/// Goes to where a record may start. False at the end.
fn skip_garbage(source: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = source.fill_buf()?;
        let begun = || {
            (bytes.len().saturating_sub(MARK.len())..bytes.len())
                .find(|at| MARK.starts_with(&bytes[*at..]))
        };
        let found = memmem::find(bytes, MARK).or_else(begun);
        let len = bytes.len();
        source.consume(found.unwrap_or(len));
        if found.is_some() || len == 0 {
            return Ok(len > 0);
        }
    }
}
