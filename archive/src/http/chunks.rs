//! The chunked transfer coding.

use std::io::{self, BufRead, Read, Seek};
use std::ops::Range;

use crate::store::blob::Blob;
use crate::store::bodies::Store;

/// The most bytes of a chunk's size line, with its extensions.
const MAX_SIZE_LINE: u64 = 4096;

/// What a body whose header says `chunked` turns out to be.
pub(crate) enum Chunking {
    /// It has no chunks. Many recorders take them off and leave the header.
    Absent,
    /// It has chunks up to the last, empty one. The ranges are the bytes that are not data.
    Whole(Vec<Range<u64>>),
    /// It has chunks, and ends before the last one.
    Cut(Vec<Range<u64>>),
    /// It starts with a chunk, and goes on with something else.
    Malformed,
}

fn size_in(line: &[u8]) -> Option<u64> {
    let digits = line.split(|&byte| byte == b';').next()?.trim_ascii();
    u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

impl Chunking {
    pub fn of(body: Blob, store: &Store) -> io::Result<Self> {
        let mut source = store.reader(body)?;
        let next_line = |source: &mut dyn BufRead| {
            let mut line = Vec::new();
            source
                .take(MAX_SIZE_LINE)
                .read_until(b'\n', &mut line)
                .map(|_| line)
        };
        let mut line = next_line(&mut source)?;
        if !line.ends_with(b"\n") || size_in(&line).is_none() {
            return Ok(Self::Absent);
        }
        // A text may well start with a number on a line of its own, but hardly with a carriage
        // return after it.
        let is_certain = line.ends_with(b"\r\n");
        let mut framing = Vec::new();
        let mut start = 0;
        let mut at = line.len() as u64;
        loop {
            let is_chunked = is_certain || framing.len() > 1;
            let unless_absent = |found| if is_chunked { found } else { Self::Absent };
            let has_end = line.ends_with(b"\n");
            if !has_end && at == body.len {
                framing.push(start..at);
                return Ok(Self::Cut(framing));
            }
            let Some(size) = size_in(&line).filter(|_| has_end) else {
                return Ok(unless_absent(Self::Malformed));
            };
            if size == 0 {
                framing.push(start..body.len);
                return Ok(Self::Whole(framing));
            }
            framing.push(start..at);
            if size > body.len - at {
                return Ok(unless_absent(Self::Cut(framing)));
            }
            source.seek_relative(size as i64)?;
            start = at + size;
            let data_end = next_line(&mut source)?;
            if !data_end.trim_ascii().is_empty() {
                return Ok(unless_absent(Self::Malformed));
            }
            line = next_line(&mut source)?;
            at = start + (data_end.len() + line.len()) as u64;
        }
    }
}

/// Where the framing of a chunked body lies, or `None` if it is not validly chunked.
pub(crate) fn chunk_framing(body: Blob, store: &Store) -> io::Result<Option<Vec<Range<u64>>>> {
    Ok(match Chunking::of(body, store)? {
        Chunking::Whole(framing) | Chunking::Cut(framing) => Some(framing),
        Chunking::Absent | Chunking::Malformed => None,
    })
}

/// The bytes of `body` that lie outside its `framing`.
pub(crate) fn without_framing(
    body: Blob,
    framing: &[Range<u64>],
    store: &Store,
) -> io::Result<Blob> {
    let mut source = store.reader(body)?;
    let mut out = store.writer();
    for frame in framing {
        let data = frame.start - source.stream_position()?;
        io::copy(&mut source.by_ref().take(data), &mut out)?;
        source.seek_relative((frame.end - frame.start) as i64)?;
    }
    io::copy(&mut source, &mut out)?;
    out.finish()
}
