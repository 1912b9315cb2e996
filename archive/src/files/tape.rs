//! A reader that knows its place and can go back a little, whether or not its source can.

use std::io::{self, BufRead, Read};

use memchr::memmem;

const CHUNK: usize = 1 << 16;
/// A decoder that has lost its way reads less than this past the end of its member.
const MAX_BEHIND: usize = 1 << 18;

pub(crate) struct Tape<R> {
    source: R,
    window: Vec<u8>,
    /// The place of the window in the source, and ours in the window.
    start: u64,
    at: usize,
}

impl<R: Read> Tape<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            window: Vec::new(),
            start: 0,
            at: 0,
        }
    }

    pub fn place(&self) -> u64 {
        self.start + self.at as u64
    }

    /// False at the end of the source.
    fn read_on(&mut self) -> io::Result<bool> {
        if self.at > 4 * MAX_BEHIND {
            let gone = self.window.drain(..self.at - MAX_BEHIND).len();
            (self.start, self.at) = (self.start + gone as u64, MAX_BEHIND);
        }
        let len = self.window.len();
        self.window.resize(len + CHUNK, 0);
        let outcome = self.source.read(&mut self.window[len..]);
        self.window.truncate(len + *outcome.as_ref().unwrap_or(&0));
        Ok(outcome? > 0)
    }

    /// Goes to the first `mark` from `place` on, or from as far back as it can. False if there is
    /// none.
    pub fn find(&mut self, mark: &[u8], place: u64) -> io::Result<bool> {
        self.at = (place.saturating_sub(self.start) as usize).min(self.window.len());
        loop {
            if let Some(found) = memmem::find(&self.window[self.at..], mark) {
                self.at += found;
                return Ok(true);
            }
            self.at = self.at.max(self.window.len().saturating_sub(mark.len()));
            if !self.read_on()? {
                return Ok(false);
            }
        }
    }
}

impl<R: Read> Read for Tape<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?
            .read(out)
            .inspect(|count| self.consume(*count))
    }
}

impl<R: Read> BufRead for Tape<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.at == self.window.len() {
            self.read_on()?;
        }
        Ok(&self.window[self.at..])
    }

    fn consume(&mut self, count: usize) {
        self.at += count;
    }
}
