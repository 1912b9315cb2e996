//! Reads a file that may be compressed with gzip or zstd by record, as a whole or not at all, and tracks the offset.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use flate2::bufread::GzDecoder;
use zstd::stream::raw::{Decoder, Operation};

use crate::compression::{DICTIONARY_MAGIC, FRAME_MAGIC, read_dictionary};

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
    Frames { file: Counted<R>, decoder: Decoder<'static>, is_between: bool },
    Ended,
}

/// The plain bytes of a file. One `read` never spans two gzip members or zstd frames.
pub(crate) struct Unpacked<R> {
    state: State<R>,
    member_start: u64,
}

/// Opens `file`, telling its compression by its signature.
pub(crate) fn open<R: Read>(file: R) -> io::Result<BufReader<Unpacked<R>>> {
    open_with(file, read_dictionary)
}

/// Opens `file` at a record in its middle.
pub(crate) fn open_at(mut file: File, offset: u64) -> io::Result<BufReader<Unpacked<File>>> {
    let dictionary = read_dictionary(&mut BufReader::with_capacity(16, &file))?;
    file.seek(SeekFrom::Start(offset))?;
    open_with(file, |_| Ok(dictionary))
}

fn open_with<R: Read>(
    file: R,
    dictionary: impl FnOnce(&mut Counted<R>) -> io::Result<Vec<u8>>,
) -> io::Result<BufReader<Unpacked<R>>> {
    let mut file = Counted { inner: BufReader::with_capacity(1 << 16, file), consumed: 0 };
    let start = file.fill_buf()?;
    let state = if start.starts_with(b"\x1f\x8b") {
        State::Member(Box::new(GzDecoder::new(file)))
    } else if start.starts_with(&FRAME_MAGIC) || start.starts_with(&DICTIONARY_MAGIC) {
        State::Frames { decoder: Decoder::with_dictionary(&dictionary(&mut file)?)?, file, is_between: true }
    } else {
        State::Plain(file)
    };
    Ok(BufReader::with_capacity(1 << 16, Unpacked { state, member_start: 0 }))
}

/// The place in the file of the next byte, or of the member or the frame that holds it.
pub(crate) fn offset<R>(source: &BufReader<Unpacked<R>>) -> u64 {
    match &source.get_ref().state {
        State::Plain(file) => file.consumed - source.buffer().len() as u64,
        _ => source.get_ref().member_start,
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            match &mut self.state {
                State::Plain(file) => return file.read(out),
                State::Ended => return Ok(0),
                State::Frames { file, decoder, is_between } => {
                    if *is_between {
                        self.member_start = file.consumed;
                    }
                    let input = file.fill_buf()?;
                    let is_over = input.is_empty();
                    if out.is_empty() || (is_over && *is_between) {
                        return Ok(0);
                    }
                    let done = decoder.run_on_buffers(input, out)?;
                    file.consume(done.bytes_read);
                    *is_between = done.remaining == 0;
                    match done.bytes_written {
                        0 if is_over && !*is_between => {
                            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the file ends in a zstd frame"));
                        }
                        0 => continue,
                        n => return Ok(n),
                    }
                }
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
