//! Reads and searches parts of a file, wherever its cursor is.

use std::io::{self, BufReader, Read};
use std::ops::Range;

use fs_err::File;
use fs_err::os::unix::fs::FileExt;
use memchr::memmem;

/// A range of a file as a stream. It ends early if the file does.
pub(crate) struct FileRange<'a>(pub &'a File, pub Range<u64>);

impl Read for FileRange<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Self(file, range) = self;
        let left = usize::try_from(range.end.saturating_sub(range.start)).unwrap_or(usize::MAX);
        let len = out.len().min(left);
        let count = file.read_at(&mut out[..len], range.start)?;
        range.start += count as u64;
        Ok(count)
    }
}

impl FileRange<'_> {
    pub fn into_bytes(mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_to_end(&mut bytes).map(|_| bytes)
    }

    /// The place in the file of the next byte that `source` gives.
    pub fn place(source: &BufReader<Self>) -> u64 {
        source.get_ref().1.start - source.buffer().len() as u64
    }

    /// Where `mark` first lies in it. One near its start is found with little reading.
    pub fn find(self, mark: &[u8]) -> io::Result<Option<u64>> {
        let Self(file, Range { mut start, end }) = self;
        let mut step = 64;
        while start < end {
            let window = start..end.min(start + step + mark.len() as u64);
            if let Some(at) = memmem::find(&Self(file, window).into_bytes()?, mark) {
                return Ok(Some(start + at as u64));
            }
            start += step;
            step = (step * 8).min(1 << 20);
        }
        Ok(None)
    }
}
