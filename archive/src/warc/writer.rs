//! Writes WARC 1.1, each record compressed on its own.

use std::io::{self, BufWriter, Read, Take, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::write::GzEncoder;
use fs_err::{self as fs, File};

use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::warc::compression::{Codec, Compression, shortfall};

use crate::warc::record::{Member, Record};
use crate::warc::serializing::{Counting, framed, record_bytes, serialized_heads};

/// Where a record lies in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The first byte of its gzip member or zstd frame.
    pub offset: u64,
    /// The length of that.
    pub len: u64,
}

/// One WARC file. It has its final name only once it is complete and synced.
pub struct WarcWriter {
    file: Counting<BufWriter<File>>,
    path: PathBuf,
    compression: Arc<Compression>,
}

impl WarcWriter {
    /// Starts the file that will be called `path`.
    pub fn create(path: &Path, compression: Arc<Compression>) -> io::Result<Self> {
        let inner = BufWriter::with_capacity(
            1 << 16,
            File::create_new(path.with_added_extension("open"))?,
        );
        let mut file = Counting { inner, len: 0 };
        file.write_all(compression.preamble())?;
        Ok(Self {
            file,
            path: path.into(),
            compression,
        })
    }

    /// Goes on with the `.warc.gz` file at `path`, finished or not, after cutting it to its first
    /// `len` bytes.
    pub fn reopen(path: &Path, len: u64) -> io::Result<Self> {
        let open = path.with_added_extension("open");
        if fs::exists(path)? {
            fs::rename(path, &open)?;
        }
        let file = File::options().append(true).open(open)?;
        file.set_len(len)?;
        let inner = BufWriter::with_capacity(1 << 16, file);
        Ok(Self {
            file: Counting { inner, len },
            path: path.into(),
            compression: Arc::default(),
        })
    }

    /// Returns once all that has been written would outlast a power cut.
    pub fn sync(&mut self) -> io::Result<()> {
        self.file.flush()?;
        self.file.inner.get_ref().sync_data()?;
        File::open(self.path.with_file_name("."))?.sync_all()
    }

    /// The bytes written so far.
    pub fn written(&self) -> u64 {
        self.file.len
    }

    /// Appends a record.
    pub fn write(&mut self, record: &Record, store: &Store) -> io::Result<Placement> {
        let Some(mut member) = self.compression.copy_of(record, store) else {
            return self.append(Some(record), record_bytes(record, store)?);
        };
        let offset = self.file.len;
        let len = io::copy(&mut member, &mut self.file)?;
        whole(&member).map(|()| Placement { offset, len })
    }

    /// Appends what [`Compression::packed`] gave.
    pub fn write_packed(&mut self, packed: &[u8]) -> io::Result<Placement> {
        let offset = self.file.len;
        self.file.write_all(packed).map(|()| Placement {
            offset,
            len: packed.len() as u64,
        })
    }

    /// Appends a record given as its exact heads and body.
    pub fn write_exact(&mut self, heads: &[u8], body: Blob, store: &Store) -> io::Result<()> {
        self.append(None, framed(heads.into(), body, store)?)
            .map(drop)
    }

    fn append(&mut self, record: Option<&Record>, bytes: Take<impl Read>) -> io::Result<Placement> {
        let offset = self.file.len;
        self.compression.pack(record, bytes, &mut self.file)?;
        Ok(Placement {
            offset,
            len: self.file.len - offset,
        })
    }

    /// Syncs the file and names it.
    pub fn finish(self) -> io::Result<()> {
        self.file.inner.into_inner()?.sync_all()?;
        fs::rename(self.path.with_added_extension("open"), &self.path)?;
        File::open(self.path.with_file_name("."))?.sync_all()
    }
}

fn whole(member: &Take<File>) -> io::Result<()> {
    if member.limit() == 0 {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "{} was cut while it was read",
        member.get_ref().path().display()
    )))
}

impl Compression {
    /// The gzip member of an input that can stand for `record` as it is.
    fn member_of(&self, record: &Record) -> Option<Member> {
        let is_fit = |member: &Member| {
            member.input.is_some() && shortfall(record.stored_body().len, member.len) == 0
        };
        record
            .member()
            .filter(|member| self.codec() == Codec::Gzip && is_fit(member))
    }

    fn copy_of(&self, record: &Record, store: &Store) -> Option<Take<File>> {
        self.member_of(record)?.open(store)
    }

    /// The bytes that [`WarcWriter::write`] would add for `record`.
    pub fn len_of(&self, record: &Record, store: &Store) -> io::Result<u64> {
        match self.member_of(record) {
            Some(member) => Ok(member.len),
            None => self.counted(Some(record), record_bytes(record, store)?),
        }
    }

    /// Those bytes, so that several threads can compress for one file, and the heads that they
    /// hold.
    pub fn packed(&self, record: &Record, store: &Store) -> io::Result<(Vec<u8>, Vec<u8>)> {
        let heads = serialized_heads(record, store)?;
        let mut packed = Vec::new();
        if let Some(mut member) = self.copy_of(record, store) {
            packed.reserve_exact(member.limit() as usize);
            member.read_to_end(&mut packed)?;
            whole(&member)?;
        } else {
            let bytes = framed(heads.clone(), record.stored_body(), store)?;
            self.pack(Some(record), bytes, &mut packed)?;
        }
        Ok((packed, heads))
    }

    fn counted(&self, record: Option<&Record>, bytes: Take<impl Read>) -> io::Result<u64> {
        let mut sink = Counting {
            inner: io::sink(),
            len: 0,
        };
        self.pack(record, bytes, &mut sink).map(|()| sink.len)
    }
}

/// The size of a body alone under gzip at its best level.
pub fn gzip_len(body: Blob, store: &Store) -> io::Result<u64> {
    gzip_len_at(flate2::Compression::best(), body, store)
}

/// The same at gzip's usual level, which is faster.
pub fn quick_gzip_len(body: Blob, store: &Store) -> io::Result<u64> {
    gzip_len_at(flate2::Compression::default(), body, store)
}

fn gzip_len_at(level: flate2::Compression, body: Blob, store: &Store) -> io::Result<u64> {
    let mut member = GzEncoder::new(
        Counting {
            inner: io::sink(),
            len: 0,
        },
        level,
    );
    io::copy(&mut store.reader(body)?, &mut member)?;
    Ok(member.finish()?.len)
}
