//! States the plain contents of an input file by the records that were read from it.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Write};
use std::ops::Range;

use fs_err::File;

use crate::files::ranges::FileRange;
use crate::remainder::format::{FileStep, Item};
use crate::remainder::json_strings::{next_long_string, step_for};
use crate::store::digest::Digest;
use crate::warc::records::Records;

/// A record without heads of its own, as in an ARC, is sought by so much of its body.
const MARK_LEN: u64 = 64;
/// After so many records that lie nowhere in the file, each is sought only within [`NEAR`].
const FAR_MISSES: u32 = 8;
const NEAR: u64 = 1 << 20;

/// Writes the steps that make a file, from its start to its end.
struct Describer<'a, W> {
    file: &'a File,
    len: u64,
    /// How much of the file the steps so far make.
    done: u64,
    out: &'a mut W,
}

/// Writes the steps that make `file`, which has given the records at `places` of `originals`.
pub(crate) fn write_contents(
    file: &File,
    originals: &Records,
    places: Range<usize>,
    out: &mut impl Write,
) -> io::Result<()> {
    let len = file.metadata()?.len();
    let mut describer = Describer {
        file,
        len,
        done: 0,
        out,
    };
    let start = FileRange(file, 0..4096).into_bytes()?;
    if start.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{') {
        describer.name_strings(originals, places)?;
    } else {
        describer.name_records(originals, places)?;
    }
    describer.spell_up_to(len)
}

impl<W: Write> Describer<'_, W> {
    fn spell_up_to(&mut self, place: u64) -> io::Result<()> {
        if place > self.done {
            Item::File(FileStep::Bytes(place - self.done)).write(&[], self.out)?;
            io::copy(&mut FileRange(self.file, self.done..place), self.out)?;
        }
        Ok(())
    }

    /// Lets `step` stand for a `range` of the file.
    fn name(&mut self, range: Range<u64>, step: FileStep) -> io::Result<()> {
        self.spell_up_to(range.start)?;
        self.done = range.end;
        Item::File(step).write(&[], self.out)
    }

    fn name_records(&mut self, originals: &Records, places: Range<usize>) -> io::Result<()> {
        let mut misses = 0;
        // The next record lies at least so much further than the last that was found.
        let mut missed_bytes = 0;
        for at in places {
            let record = originals.read(at)?;
            let (mark, heads_len, body, step) = match record.as_read {
                Some(exact) => {
                    let len = exact.heads.len() as u64;
                    (exact.heads, len, exact.body, FileStep::Record(at))
                }
                None if record.payload.len < MARK_LEN => continue,
                None => {
                    let mut mark = Vec::new();
                    let body = originals.store().reader(record.payload)?;
                    body.take(MARK_LEN).read_to_end(&mut mark)?;
                    (mark, 0, record.payload, FileStep::Body(at))
                }
            };
            let reach = if misses < FAR_MISSES {
                self.len
            } else {
                self.len.min(self.done + missed_bytes + NEAR)
            };
            if let Some(start) = FileRange(self.file, self.done..reach).find(&mark)? {
                let end = start + heads_len + body.len;
                if Digest::of_stream(FileRange(self.file, start + heads_len..end))? == body.digest {
                    self.name(start..end, step)?;
                    missed_bytes = 0;
                    continue;
                }
            }
            misses += 1;
            missed_bytes += body.len;
        }
        Ok(())
    }

    /// A HAR has its bodies in JSON strings.
    fn name_strings(&mut self, originals: &Records, places: Range<usize>) -> io::Result<()> {
        let mut bodies = HashMap::new();
        for at in places {
            bodies.insert(originals.read(at)?.payload, at);
        }
        let mut source = BufReader::new(FileRange(self.file, 0..self.len));
        while let Some(inside) = next_long_string(&mut source)? {
            if let Some(step) = step_for(&inside, &bodies) {
                let end = FileRange::place(&source) - 1;
                self.name(end - inside.len() as u64..end, step)?;
            }
        }
        Ok(())
    }
}
