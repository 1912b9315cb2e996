//! Makes an input file again, by the steps that a remainder has for it.

use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;

use base64::prelude::BASE64_STANDARD;
use flate2::Crc;
use fs_err::File;

use crate::files::ranges::FileRange;
use crate::remainder::deflate::deflate;
use crate::remainder::file_packing::digest_of;
use crate::remainder::format::{FileStep, Item, damaged, read_bytes};
use crate::remainder::json_strings::escape;
use crate::remainder::read::Restored;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::store::tables::Saved;
use crate::warc::compression::Compression;
use crate::warc::record::AsRead;

/// An input file that has been made again.
#[derive(Debug)]
pub struct RestoredFile {
    /// Its path from the folder that held all inputs. It is not checked.
    pub name: String,
    /// Its bytes, in a file without a name.
    pub contents: File,
    /// Whether it has the checksum of the input. If not, it unpacks to the same bytes.
    pub is_identical: bool,
    /// The numbers of the records that it holds, counted from 0.
    pub records: Range<usize>,
}

/// A complete layer of a file, and how much of it has been packed.
struct Layer {
    file: File,
    len: u64,
    used: u64,
}

/// The file that is being made.
pub(crate) struct FileRebuilder {
    store: Store,
    layer: BufWriter<File>,
    /// The last complete layer.
    inner: Option<Layer>,
    is_packed_anew: bool,
    /// The records that the steps name by their numbers, unless they are lost.
    pub records: Vec<Option<Saved<AsRead>>>,
    /// Those that the present file has named.
    named: Option<Range<usize>>,
    /// Whether one of those is lost.
    is_lost: bool,
}

impl FileRebuilder {
    pub fn new(store: &Store) -> io::Result<Self> {
        Ok(Self {
            store: store.clone(),
            layer: BufWriter::new(store.scratch_file()?),
            inner: None,
            is_packed_anew: false,
            records: Vec::new(),
            named: None,
            is_lost: false,
        })
    }

    /// Takes a step whose raw bytes are next in `source`. Gives the file if that completes it.
    pub fn take(&mut self, step: FileStep, source: &mut impl Read) -> io::Result<Option<Restored>> {
        if let FileStep::Record(at)
        | FileStep::Body(at)
        | FileStep::Base64(at)
        | FileStep::Text(at, _) = step
        {
            self.is_lost |= matches!(self.records.get(at), Some(None));
            let known = self.named.take().unwrap_or(at..at);
            self.named = Some(known.start.min(at)..known.end.max(at.saturating_add(1)));
        }
        match step {
            step if !self.is_lost => Ok(self.make(step, source)?.map(Restored::File)),
            FileStep::Done(name, _) => {
                *self = Self {
                    records: std::mem::take(&mut self.records),
                    ..Self::new(&self.store)?
                };
                Ok(Some(Restored::LostFile(name)))
            }
            step => io::copy(
                &mut source.take(Item::File(step).raw_len()),
                &mut io::sink(),
            )
            .map(|_| None),
        }
    }

    fn make(&mut self, step: FileStep, source: &mut impl Read) -> io::Result<Option<RestoredFile>> {
        let store = self.store.clone();
        let record = |at: usize| {
            store.load(
                self.records
                    .get(at)
                    .copied()
                    .flatten()
                    .ok_or_else(|| damaged("a file names a record that it lacks"))?,
            )
        };
        let body = |at: usize| store.reader(record(at)?.body);
        let out = &mut self.layer;
        match step {
            FileStep::Bytes(len) => drop(io::copy(&mut source.take(len), out)?),
            FileStep::Record(at) => {
                out.write_all(&record(at)?.heads)?;
                io::copy(&mut body(at)?, out)?;
            }
            FileStep::Body(at) => drop(io::copy(&mut body(at)?, out)?),
            FileStep::Base64(at) => {
                let mut encoder = base64::write::EncoderWriter::new(out, &BASE64_STANDARD);
                io::copy(&mut body(at)?, &mut encoder)?;
                encoder.finish()?;
            }
            FileStep::Text(at, escapes) => {
                let text = String::from_utf8(store.get(record(at)?.body)?).map_err(damaged)?;
                out.write_all(escape(&text, &escapes).as_bytes())?;
            }
            FileStep::Layer(digest) => {
                let (file, _) = self.end_layer(digest)?;
                let len = file.metadata()?.len();
                self.inner = Some(Layer { file, len, used: 0 });
            }
            FileStep::Done(name, digest) => {
                let (mut contents, is_identical) = self.end_layer(digest)?;
                contents.rewind()?;
                self.inner = None;
                return Ok(Some(RestoredFile {
                    name,
                    contents,
                    is_identical,
                    records: self.named.take().unwrap_or_default(),
                }));
            }
            packing => self.pack(&packing, source)?,
        }
        Ok(None)
    }

    /// Gives the layer, and tells whether it has `digest`. Only one that is packed anew need not.
    fn end_layer(&mut self, digest: Digest) -> io::Result<(File, bool)> {
        let next = BufWriter::new(self.store.scratch_file()?);
        let layer = std::mem::replace(&mut self.layer, next).into_inner()?;
        let is_identical = digest_of(&layer)? == digest;
        if std::mem::take(&mut self.is_packed_anew) || is_identical {
            Ok((layer, is_identical))
        } else {
            Err(damaged("a file does not come out with its digest"))
        }
    }

    /// Takes a step that uses the next bytes of the inner layer.
    fn pack(&mut self, step: &FileStep, source: &mut impl Read) -> io::Result<()> {
        let (
            Some(Layer {
                file: inner,
                len: inner_len,
                used,
            }),
            &(FileStep::Copy(len)
            | FileStep::Member(len, _)
            | FileStep::Deflate(len, _)
            | FileStep::Gzip(len)
            | FileStep::Zstd(len)),
        ) = (&mut self.inner, step)
        else {
            return Err(damaged("a file is packed before it has contents"));
        };
        let start = std::mem::replace(used, used.saturating_add(len));
        if *used > *inner_len {
            return Err(damaged("a file is packed from more bytes than it has"));
        }
        let mut plain = FileRange(inner, start..*used);
        let out = &mut self.layer;
        self.is_packed_anew |= matches!(step, FileStep::Gzip(_) | FileStep::Zstd(_));
        match *step {
            FileStep::Member(_, [header, corrections]) => {
                let plain = read_bytes(&mut plain, len)?;
                let mut crc = Crc::new();
                crc.update(&plain);
                out.write_all(&read_bytes(source, header)?)?;
                out.write_all(&deflate(&plain, &read_bytes(source, corrections)?)?)?;
                out.write_all(&[crc.sum(), crc.amount()].map(u32::to_le_bytes).concat())
            }
            FileStep::Deflate(_, corrections) => {
                let plain = read_bytes(&mut plain, len)?;
                out.write_all(&deflate(&plain, &read_bytes(source, corrections)?)?)
            }
            FileStep::Gzip(_) => Compression::default().pack(None, plain.take(len), out),
            FileStep::Zstd(_) => Compression::plain_zstd().pack(None, plain.take(len), out),
            _ => io::copy(&mut plain, out).map(drop),
        }
    }
}
