//! How much an input may unpack to. A few kilobytes of gzip within gzip can stand for terabytes.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::rc::Rc;

/// Markup shrinks about ten times, and very repetitive data a hundred times.
pub(crate) const MAX_RATIO: u64 = 200;
/// What a record, a line of an index or a stretch of garbage counts as beside its bytes, since each
/// is work.
pub(crate) const ITEM_COST: u64 = 4096;
/// A list of pages may hold the text of each.
const MAX_LINE: u64 = 64 << 20;

/// What is left for one file. Its clones share that.
#[derive(Clone)]
pub(crate) struct Allowance {
    file: Rc<Cell<u64>>,
    /// Its bodies may decode to as much again. That is counted apart, since a body that stays coded
    /// is not lost.
    pub bodies: Rc<Cell<u64>>,
    free_bytes: u64,
}

impl Allowance {
    /// The size of a pipe is not known, so it has no limit.
    pub fn of(file: &File, free_bytes: u64) -> Self {
        let about = file.metadata().ok().filter(|about| about.is_file());
        Self::of_len(about.map_or(u64::MAX, |about| about.len()), free_bytes)
    }

    pub fn of_len(len: u64, free_bytes: u64) -> Self {
        let bytes = len.saturating_mul(MAX_RATIO).saturating_add(free_bytes);
        Self {
            file: Rc::new(bytes.into()),
            bodies: Rc::new(bytes.into()),
            free_bytes,
        }
    }

    pub fn spend(&self, bytes: u64) -> io::Result<()> {
        self.file.set(self.file.get().saturating_sub(bytes));
        if !self.is_spent() {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "it unpacks to more than the limit of {MAX_RATIO} times its size and {} MiB (LEANWARC_MAX_UNPACKED raises that)",
            self.free_bytes >> 20
        )))
    }

    pub fn left(&self) -> u64 {
        self.file.get()
    }

    pub fn is_spent(&self) -> bool {
        self.file.get() == 0
    }

    /// Gives `take` each line of `source`.
    pub fn lines(&self, mut source: impl BufRead, mut take: impl FnMut(&str)) -> io::Result<()> {
        let mut line = Vec::new();
        while source
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)?
            > 0
        {
            if line.len() as u64 == MAX_LINE {
                return Err(io::Error::other(
                    "a line is longer than the limit of 64 MiB",
                ));
            }
            self.spend(ITEM_COST / 4)?;
            take(
                String::from_utf8_lossy(&line)
                    .trim_start_matches('\u{feff}')
                    .trim_end(),
            );
            line.clear();
        }
        Ok(())
    }
}
