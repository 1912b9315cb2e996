//! Reads a body, wherever its store has it.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::bufread::GzDecoder;
use fs_err::File;
use serde::{Deserialize, Serialize};

use crate::files::dictionary::{FRAME_MAGIC, read_dictionary};
use crate::files::head::{Head, read_raw};

pub(crate) const BUFFER_BYTES: usize = 1 << 16;

trait Source: BufRead + Seek + Send + Sync {}
impl<T: BufRead + Seek + Send + Sync> Source for T {}

/// The bytes of one body.
pub struct BodyReader(Box<dyn Source>);

impl BodyReader {
    pub(crate) fn of_bytes(bytes: Vec<u8>) -> Self {
        Self(Box::new(Cursor::new(bytes)))
    }

    pub(crate) fn of_file(file: File) -> Self {
        Self(Box::new(BufReader::with_capacity(BUFFER_BYTES, file)))
    }

    /// The last `len` bytes of the block of the record at `place`.
    pub(crate) fn of_record(place: WarcPlace, len: u64) -> io::Result<Self> {
        let source = place.open_body(len)?;
        let body = WrittenBody {
            place,
            len,
            at: 0,
            source,
        };
        Ok(Self(Box::new(BufReader::with_capacity(BUFFER_BYTES, body))))
    }
}

impl Read for BodyReader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out)
    }
}

impl BufRead for BodyReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.0.consume(count);
    }
}

impl Seek for BodyReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }

    fn seek_relative(&mut self, offset: i64) -> io::Result<()> {
        self.0.seek_relative(offset)
    }
}

/// Where a record starts in a WARC that we have written.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct WarcPlace {
    /// The name that the file has once it is finished. A path need not be UTF-8.
    pub path: std::ffi::OsString,
    pub offset: u64,
}

type Stream = Box<dyn BufRead + Send + Sync>;

impl WarcPlace {
    fn open_record(&self) -> io::Result<Stream> {
        // A file is only ever renamed from the first name to the second, so trying them in this
        // order cannot miss it.
        let path = Path::new(&self.path);
        let file = File::open(path.with_added_extension("open")).or_else(|_| File::open(path));
        let mut file = BufReader::new(file?);
        let dictionary = read_dictionary(&mut file)?;
        file.seek(SeekFrom::Start(self.offset))?;
        if file.fill_buf()?.starts_with(&FRAME_MAGIC) {
            Ok(Box::new(BufReader::new(zstd::Decoder::with_dictionary(
                file,
                &dictionary,
            )?)))
        } else {
            Ok(Box::new(BufReader::new(GzDecoder::new(file))))
        }
    }

    fn open_body(&self, len: u64) -> io::Result<Stream> {
        let mut source = self.open_record()?;
        let mut raw = Vec::new();
        read_raw(&mut source, &mut raw)?;

        let http_len = Head::parse(&raw)
            .content_length()
            .and_then(|block_len| block_len.checked_sub(len))
            .ok_or_else(|| self.changed())?;
        io::copy(&mut source.by_ref().take(http_len), &mut io::sink())?;
        Ok(source)
    }

    fn changed(&self) -> io::Error {
        io::Error::other(format!(
            "{} has changed at byte {} since it was written",
            self.path.display(),
            self.offset
        ))
    }
}

/// A body that is unpacked from its WARC as it is read. Seeking backwards unpacks it again from its
/// start.
struct WrittenBody {
    place: WarcPlace,
    len: u64,
    at: u64,
    source: Stream,
}

impl Read for WrittenBody {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let left = self.len - self.at;
        let count = self.source.by_ref().take(left).read(out)?;
        if count == 0 && left > 0 && !out.is_empty() {
            return Err(self.place.changed());
        }
        self.at += count as u64;
        Ok(count)
    }
}

impl Seek for WrittenBody {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let target = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(offset) => self.at.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.len.saturating_add_signed(offset),
        };
        if target < self.at {
            self.source = self.place.open_body(self.len)?;
            self.at = 0;
        }
        let gap = target - self.at;
        io::copy(&mut self.by_ref().take(gap), &mut io::sink())?;
        Ok(self.at)
    }
}
