//! Reads a file that may be gzipped by record, as a whole or not at all, and tracks the offset.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

struct Counted<R> {
    inner: BufReader<R>,
    consumed: u64,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let n = self.inner.read(out)?;
        self.consumed += n as u64;
        Ok(n)
    }
}

impl<R: Read> BufRead for Counted<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.inner.fill_buf()
    }

    fn consume(&mut self, n: usize) {
        self.consumed += n as u64;
        self.inner.consume(n);
    }
}

enum State<R> {
    Plain(Counted<R>),
    Member(Box<GzDecoder<Counted<R>>>),
    Ended,
}

/// The plain bytes of a file. One `read` never spans two gzip members.
pub(crate) struct Gunzip<R> {
    state: State<R>,
    member_start: u64,
}

/// Opens `file`, telling gzip by its signature.
pub(crate) fn open<R: Read>(file: R) -> io::Result<BufReader<Gunzip<R>>> {
    let mut file = Counted { inner: BufReader::with_capacity(1 << 16, file), consumed: 0 };
    let state = if file.fill_buf()?.starts_with(b"\x1f\x8b") {
        State::Member(Box::new(GzDecoder::new(file)))
    } else {
        State::Plain(file)
    };
    Ok(BufReader::with_capacity(1 << 16, Gunzip { state, member_start: 0 }))
}

/// The place in the file of the next byte, or of the gzip member that holds it.
pub(crate) fn offset<R>(source: &BufReader<Gunzip<R>>) -> u64 {
    match &source.get_ref().state {
        State::Plain(file) => file.consumed - source.buffer().len() as u64,
        _ => source.get_ref().member_start,
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            match &mut self.state {
                State::Plain(file) => return file.read(out),
                State::Ended => return Ok(0),
                State::Member(member) => match member.read(out)? {
                    0 if !out.is_empty() => {}
                    n => return Ok(n),
                },
            }
            if let State::Member(member) = std::mem::replace(&mut self.state, State::Ended) {
                let mut file = member.into_inner();
                self.member_start = file.consumed;
                if !file.fill_buf()?.is_empty() {
                    self.state = State::Member(Box::new(GzDecoder::new(file)));
                }
            }
        }
    }
}
