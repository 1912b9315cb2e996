//! Reads a file that may be compressed with gzip or zstd by record, as a whole or not at all, and
//! tracks the offset.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use flate2::bufread::GzDecoder;
use zstd::stream::raw::{Decoder, Operation};

use crate::files::dictionary::{DICTIONARY_MAGIC, FRAME_MAGIC, read_dictionary};
use crate::files::limits::Allowance;
use crate::files::tape::Tape;

pub(crate) const MEMBER_MAGIC: &[u8] = b"\x1f\x8b\x08";
/// Starting a decoder is work, even if its member is empty.
const MEMBER_COST: u64 = 1024;

enum State<R> {
    Plain(Tape<R>),
    Member(Box<GzDecoder<Tape<R>>>),
    Frames {
        file: Tape<R>,
        decoder: Decoder<'static>,
        is_between: bool,
    },
    Ended,
}

/// The plain bytes of a file. One `read` never spans two gzip members or zstd frames.
pub(crate) struct Unpacked<R> {
    state: State<R>,
    member_start: u64,
    /// The plain bytes that the present member or frame has given.
    member_len: u64,
    /// The last one that has ended with the right checksum, and was not empty.
    pub finished: Option<Finished>,
    pub allowance: Allowance,
}

/// A gzip member or a zstd frame that has been read to its end.
#[derive(Clone, Copy)]
pub(crate) struct Finished {
    pub start: u64,
    pub end: u64,
    pub plain_len: u64,
    pub is_gzip: bool,
}

/// Opens `file`, telling its compression by its signature.
pub(crate) fn open<R: Read>(file: R, allowance: &Allowance) -> io::Result<BufReader<Unpacked<R>>> {
    open_with(file, allowance.clone(), read_dictionary)
}

/// The plain bytes of a file that we have written ourselves, so that no limit applies.
pub fn unpacked(file: impl Read) -> io::Result<impl Read> {
    open(file, &Allowance::of_len(u64::MAX, 0))
}

/// Opens `file` at a record in its middle.
pub(crate) fn open_at(
    mut file: File,
    offset: u64,
    free_bytes: u64,
) -> io::Result<BufReader<Unpacked<File>>> {
    let dictionary = read_dictionary(&mut BufReader::with_capacity(16, &file))?;
    let allowance = Allowance::of(&file, free_bytes);
    file.seek(SeekFrom::Start(offset))?;
    open_with(file, allowance, |_| Ok(dictionary))
}

pub(crate) fn open_with<R: Read>(
    file: R,
    allowance: Allowance,
    dictionary: impl FnOnce(&mut Tape<R>) -> io::Result<Vec<u8>>,
) -> io::Result<BufReader<Unpacked<R>>> {
    let mut file = Tape::new(file);
    let start = file.fill_buf()?;
    let state = if start.starts_with(&MEMBER_MAGIC[..2]) {
        State::Member(Box::new(GzDecoder::new(file)))
    } else if start.starts_with(&FRAME_MAGIC) || start.starts_with(&DICTIONARY_MAGIC) {
        State::Frames {
            decoder: Decoder::with_dictionary(&dictionary(&mut file)?)?,
            file,
            is_between: true,
        }
    } else {
        State::Plain(file)
    };
    Ok(BufReader::with_capacity(
        1 << 16,
        Unpacked {
            state,
            member_start: 0,
            member_len: 0,
            finished: None,
            allowance,
        },
    ))
}

/// The place in the file of the next byte, or of the member or the frame that holds it.
pub(crate) fn offset<R: Read>(source: &BufReader<Unpacked<R>>) -> u64 {
    match &source.get_ref().state {
        State::Plain(file) => file.place() - source.buffer().len() as u64,
        _ => source.get_ref().member_start,
    }
}

/// Whether the next byte is the first of its member or frame.
pub(crate) fn is_at_member_start<R: Read>(source: &BufReader<Unpacked<R>>) -> bool {
    source.get_ref().member_len == source.buffer().len() as u64
}

impl<R: Read> Unpacked<R> {
    /// Such a file has no checksums but those of its records.
    pub fn is_plain(&self) -> bool {
        matches!(self.state, State::Plain(_))
    }

    /// After an error, goes on to what looks like the next member or frame. False if there is none.
    pub fn recover(&mut self) -> bool {
        let after = self.member_start + 1;
        self.member_len = 0;
        let found = |mut file: Tape<R>, mark: &[u8]| {
            file.find(mark, after).unwrap_or(false).then_some(file)
        };
        match std::mem::replace(&mut self.state, State::Ended) {
            _ if self.allowance.is_spent() => {}
            State::Member(member) => {
                if let Some(file) = found(member.into_inner(), MEMBER_MAGIC) {
                    self.start_member(file);
                }
            }
            State::Frames {
                file, mut decoder, ..
            } => {
                if let Some(file) = found(file, &FRAME_MAGIC)
                    && decoder.reinit().is_ok()
                {
                    self.state = State::Frames {
                        file,
                        decoder,
                        is_between: true,
                    };
                }
            }
            State::Plain(_) | State::Ended => {}
        }
        !matches!(self.state, State::Ended)
    }

    fn start_member(&mut self, file: Tape<R>) {
        self.member_start = file.place();
        self.state = State::Member(Box::new(GzDecoder::new(file)));
    }

    /// One step of decoding. `None` if that gave nothing, though there is more.
    fn step(&mut self, out: &mut [u8]) -> io::Result<Option<usize>> {
        match &mut self.state {
            State::Plain(file) => return file.read(out).map(Some),
            State::Ended => return Ok(Some(0)),
            State::Frames {
                file,
                decoder,
                is_between,
            } => {
                if *is_between {
                    let (start, end) = (self.member_start, file.place());
                    if let plain_len @ 1.. = std::mem::take(&mut self.member_len) {
                        self.finished = Some(Finished {
                            start,
                            end,
                            plain_len,
                            is_gzip: false,
                        });
                    }
                    self.member_start = end;
                }
                let input = file.fill_buf()?;
                let is_over = input.is_empty();
                if is_over && *is_between {
                    return Ok(Some(0));
                }
                let done = decoder.run_on_buffers(input, out)?;
                file.consume(done.bytes_read);
                *is_between = done.remaining == 0;
                if done.bytes_written == 0 && is_over && !*is_between {
                    return Err(io::Error::new(
                        io::ErrorKind::UnexpectedEof,
                        "the file ends in a zstd frame",
                    ));
                }
                self.member_len += done.bytes_written as u64;
                return Ok(Some(done.bytes_written).filter(|count| *count > 0));
            }
            State::Member(member) => {
                if let count @ 1.. = member.read(out)? {
                    self.member_len += count as u64;
                    return Ok(Some(count));
                }
            }
        }
        if let State::Member(member) = std::mem::replace(&mut self.state, State::Ended) {
            let mut file = member.into_inner();
            let (start, end) = (self.member_start, file.place());
            if let plain_len @ 1.. = std::mem::take(&mut self.member_len) {
                self.finished = Some(Finished {
                    start,
                    end,
                    plain_len,
                    is_gzip: true,
                });
            }
            self.member_start = end;
            if !file.fill_buf()?.is_empty() {
                self.start_member(file);
            }
        }
        Ok(None)
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while !out.is_empty() {
            let count = self.step(out)?;
            self.allowance
                .spend(count.map_or(MEMBER_COST, |count| count as u64))?;
            if let Some(count) = count {
                return Ok(count);
            }
        }
        Ok(0)
    }
}
