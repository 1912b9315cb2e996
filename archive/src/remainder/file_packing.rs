//! Takes the compression off an input file, and notes how to put it back.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;

use flate2::bufread::GzDecoder;
use fs_err::File;
use zip::{CompressionMethod, ZipArchive};

use crate::files::dictionary::{DICTIONARY_MAGIC, FRAME_MAGIC};
use crate::files::limits::{Allowance, ITEM_COST};
use crate::files::ranges::FileRange;
use crate::files::unpacking::{self, MEMBER_MAGIC};
use crate::remainder::deflate::{MAX_PLAIN_LEN, inflate, split_gzip_header};
use crate::remainder::format::{FileStep, Item};
use crate::store::bodies::{Store, copy_all};
use crate::store::digest::Digest;
use crate::store::tables::Saved;

const GZIP_TRAILER_LEN: usize = 8;

/// The items that make one layer of the next inner one, each with its raw bytes.
type Steps = Vec<Saved<serde_bytes::ByteBuf>>;

/// An input without its compression.
pub(crate) struct UnpackedFile {
    pub contents: File,
    /// The outermost first, each with the digest of what it makes.
    layers: Vec<(Steps, Digest)>,
}

/// Takes one layer off a file, from its start to its end.
struct Unpacker<'a> {
    outer: &'a File,
    /// How much of `outer` has been dealt with.
    done: u64,
    inner: File,
    steps: Steps,
    allowance: &'a Allowance,
    store: &'a Store,
}

pub(crate) fn digest_of(file: &File) -> io::Result<Digest> {
    Digest::of_stream(BufReader::with_capacity(
        1 << 16,
        FileRange(file, 0..u64::MAX),
    ))
}

impl UnpackedFile {
    pub fn open(path: &Path, store: &Store) -> io::Result<Self> {
        let contents = File::open(path)?;
        let allowance = Allowance::of(contents.file(), store.max_unpacked);
        let start = FileRange(&contents, 0..4).into_bytes()?;
        let mut file = Self {
            contents,
            layers: Vec::new(),
        };
        if start.starts_with(b"PK") {
            file.unpack(&allowance, store, |unpacker| unpacker.take_zip_entries())?;
            // A member of another length would move all that the package lists after it.
            file.unpack(&allowance, store, |unpacker| unpacker.take_members(true))?;
        } else if start.starts_with(MEMBER_MAGIC) {
            file.unpack(&allowance, store, |unpacker| unpacker.take_members(false))?;
        } else if start == FRAME_MAGIC || start == DICTIONARY_MAGIC {
            file.unpack(&allowance, store, |unpacker| unpacker.take_frames())?;
        }
        Ok(file)
    }

    fn unpack(
        &mut self,
        allowance: &Allowance,
        store: &Store,
        take: impl FnOnce(&mut Unpacker) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut unpacker = Unpacker {
            outer: &self.contents,
            done: 0,
            inner: store.scratch_file()?,
            steps: Vec::new(),
            allowance,
            store,
        };
        take(&mut unpacker)?;
        if unpacker.steps.is_empty() {
            return Ok(());
        }
        unpacker.copy_up_to(self.contents.metadata()?.len())?;
        let Unpacker { inner, steps, .. } = unpacker;
        self.layers.push((steps, digest_of(&self.contents)?));
        self.contents = inner;
        Ok(())
    }

    /// Writes the steps that follow those which make its contents.
    pub fn write_packing(&self, name: &str, store: &Store, out: &mut impl Write) -> io::Result<()> {
        let mut digest = digest_of(&self.contents)?;
        for (steps, outer) in self.layers.iter().rev() {
            Item::File(FileStep::Layer(digest)).write(&[], out)?;
            for step in steps {
                out.write_all(&store.load(*step)?)?;
            }
            digest = *outer;
        }
        Item::File(FileStep::Done(name.into(), digest)).write(&[], out)
    }
}

impl Unpacker<'_> {
    fn add(&mut self, step: FileStep, raw: &[&[u8]]) -> io::Result<()> {
        let mut bytes = serde_bytes::ByteBuf::new();
        Item::File(step).write(raw, &mut *bytes)?;
        self.steps.push(self.store.save(&bytes)?);
        Ok(())
    }

    fn copy_up_to(&mut self, place: u64) -> io::Result<()> {
        if place > self.done {
            let len = io::copy(
                &mut FileRange(self.outer, self.done..place),
                &mut self.inner,
            )?;
            self.add(FileStep::Copy(len), &[])?;
            self.done = place;
        }
        Ok(())
    }

    /// Takes back all that `inner` has from `place` on.
    fn cut_inner(&mut self, place: u64) -> io::Result<()> {
        self.inner.set_len(place)?;
        self.inner.seek(io::SeekFrom::Start(place)).map(drop)
    }

    /// Inflates the entries that a ZIP file has compressed.
    fn take_zip_entries(&mut self) -> io::Result<()> {
        let mut ranges = Vec::new();
        if let Ok(mut zip) = ZipArchive::new(BufReader::new(self.outer)) {
            for index in 0..zip.len() {
                if let Ok(entry) = zip.by_index_raw(index)
                    && entry.compression() == CompressionMethod::Deflated
                    && entry.compressed_size() <= MAX_PLAIN_LEN
                    && let Some(start) = entry.data_start()
                {
                    ranges.push(start..start.saturating_add(entry.compressed_size()));
                }
            }
        }
        ranges.sort_by_key(|range| range.start);
        for range in ranges {
            if range.start >= self.done
                && !self.allowance.is_spent()
                && let Some(inflated) = inflate(&FileRange(self.outer, range.clone()).into_bytes()?)
                && self.allowance.spend(inflated.plain.len() as u64).is_ok()
            {
                self.copy_up_to(range.start)?;
                self.inner.write_all(&inflated.plain)?;
                let corrections = &inflated.corrections;
                let step = FileStep::Deflate(inflated.plain.len() as u64, corrections.len() as u64);
                self.add(step, &[corrections])?;
                self.done += inflated.len as u64;
            }
        }
        Ok(())
    }

    /// Inflates each whole gzip member. What lies between them, such as damage, stays as it is, and
    /// if the file `must_be_exact`, so does a member that cannot be made again.
    fn take_members(&mut self, must_be_exact: bool) -> io::Result<()> {
        let end = self.outer.metadata()?.len();
        let mut from = 0;
        while let Some(start) = FileRange(self.outer, from..end).find(MEMBER_MAGIC)?
            && self.allowance.spend(ITEM_COST).is_ok()
        {
            from = start + 1;
            self.copy_up_to(start)?;
            let before = self.inner.stream_position()?;
            let mut source = BufReader::new(FileRange(self.outer, start..end));
            let mut member = GzDecoder::new(&mut source).take(self.allowance.left());
            let is_whole = copy_all(&mut member, &mut self.inner)?.is_ok();
            let len = self.inner.stream_position()? - before;
            if self.allowance.spend(len).is_err() || !is_whole {
                self.cut_inner(before)?;
                continue;
            }
            from = FileRange::place(&source);
            if !self.add_exact_member(start..from, len)? {
                if must_be_exact {
                    self.cut_inner(before)?;
                    continue;
                }
                self.add(FileStep::Gzip(len), &[])?;
            }
            self.done = from;
        }
        Ok(())
    }

    /// False if the member at `range`, which holds `len` bytes, cannot be made again.
    fn add_exact_member(&mut self, range: Range<u64>, len: u64) -> io::Result<bool> {
        if len.max(range.end - range.start) > MAX_PLAIN_LEN {
            return Ok(false);
        }
        let bytes = FileRange(self.outer, range).into_bytes()?;
        if let Some((header, stream)) = split_gzip_header(&bytes)
            && let Some(inflated) = inflate(stream)
            && inflated.len + GZIP_TRAILER_LEN == stream.len()
            && inflated.plain.len() as u64 == len
        {
            let raw = [header, &inflated.corrections];
            let step = FileStep::Member(len, raw.map(|part| part.len() as u64));
            return self.add(step, &raw).map(|()| true);
        }
        Ok(false)
    }

    /// Unpacks a file in zstd. One that is damaged stays as it is.
    fn take_frames(&mut self) -> io::Result<()> {
        let mut source = unpacking::open(FileRange(self.outer, 0..u64::MAX), self.allowance)?;
        let (mut frame, mut len) = (None, 0);
        loop {
            let Ok(bytes) = source.fill_buf() else {
                self.steps.clear();
                return Ok(());
            };
            let count = bytes.len();
            self.inner.write_all(bytes)?;
            let offset = Some(unpacking::offset(&source));
            if len > 0 && (count == 0 || offset != frame) {
                self.add(FileStep::Zstd(std::mem::take(&mut len)), &[])?;
            }
            if count == 0 {
                self.done = u64::MAX;
                return Ok(());
            }
            (frame, len) = (offset, len + count as u64);
            source.consume(count);
        }
    }
}
