//! Bodies on disk, named by their digest, so that memory does not grow with the archive.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use tempfile::NamedTempFile;

use crate::shelf::Shelf;
use crate::{Digest, Shelved};

const BUFFER_BYTES: usize = 1 << 16;

/// A body in a [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Blob {
    /// The digest of its bytes.
    pub digest: Digest,
    /// Its length in bytes.
    pub len: u64,
}

impl Default for Blob {
    fn default() -> Self {
        Self::of(b"")
    }
}

impl Blob {
    /// The name that `bytes` have in any store.
    pub fn of(bytes: &[u8]) -> Self {
        Self { digest: Digest::of(bytes), len: bytes.len() as u64 }
    }
}

/// A folder of bodies. Equal bodies are stored once, and any number of threads may add to it.
#[derive(Clone, Debug)]
pub struct Store {
    dir: PathBuf,
    shelf: Arc<Shelf>,
}

impl Store {
    /// Opens the store in `dir`, creating the folder if need be.
    pub fn create(dir: impl Into<PathBuf>) -> io::Result<Self> {
        let store = Self { dir: dir.into(), shelf: Arc::default() };
        fs::create_dir_all(&store.dir)?;
        store.put(b"")?;
        Ok(store)
    }

    /// Puts a value aside, for this store and its clones. A fault of the disk shows in [`check`](Self::check).
    pub fn shelve<T: Serialize>(&self, value: &T) -> Shelved<T> {
        self.shelf.put(value, &self.dir)
    }

    /// A copy of a shelved value. If the disk fails, it is the default and [`check`](Self::check) fails.
    pub fn unshelve<T: DeserializeOwned + Default>(&self, shelved: Shelved<T>) -> T {
        self.shelf.get(shelved)
    }

    /// Fails if shelving ever has. Nothing that was worked out from shelved values may be kept before this passes.
    pub fn check(&self) -> io::Result<()> {
        self.shelf.check()
    }

    /// Removes what a process or a machine that stopped has left half written.
    pub fn sweep(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.dir)? {
            let path = entry?.path();
            if path.is_file() {
                fs::remove_file(path)?;
                continue;
            }
            for body in fs::read_dir(path)? {
                let (path, mut hasher) = (body?.path(), Sha256::new());
                let len = io::copy(&mut File::open(&path)?, &mut hasher)?;
                if self.path(Blob { digest: Digest::finish(hasher), len }) != path {
                    fs::remove_file(path)?;
                }
            }
        }
        Ok(())
    }

    fn path(&self, blob: Blob) -> PathBuf {
        let hex = blob.digest.hex();
        self.dir.join(&hex[..2]).join(&hex[2..])
    }

    /// Whether the store holds `blob`.
    pub fn contains(&self, blob: Blob) -> bool {
        self.path(blob).exists()
    }

    /// Adds a body that is in memory.
    pub fn put(&self, bytes: &[u8]) -> io::Result<Blob> {
        self.put_as(Blob::of(bytes), bytes)
    }

    fn put_as(&self, blob: Blob, bytes: &[u8]) -> io::Result<Blob> {
        if !self.contains(blob) {
            let mut file = NamedTempFile::new_in(&self.dir)?;
            file.write_all(bytes)?;
            self.adopt(file, blob)?;
        }
        Ok(blob)
    }

    /// Starts a body that arrives in pieces.
    pub fn writer(&self) -> BlobWriter<'_> {
        BlobWriter { store: self, start: Vec::new(), file: None, hasher: Sha256::new(), len: 0 }
    }

    fn adopt(&self, file: NamedTempFile, blob: Blob) -> io::Result<()> {
        let path = self.path(blob);
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent)?;
        }
        file.persist(path)?;
        Ok(())
    }

    /// A file without a name on the store's disk.
    pub(crate) fn scratch_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.dir)
    }

    /// Reads a whole body into memory.
    pub fn get(&self, blob: Blob) -> io::Result<Vec<u8>> {
        fs::read(self.path(blob))
    }

    /// Opens a body as a stream.
    pub fn open(&self, blob: Blob) -> io::Result<BufReader<File>> {
        Ok(BufReader::with_capacity(BUFFER_BYTES, File::open(self.path(blob))?))
    }
}

/// A body on its way into a [`Store`]. Dropping it unfinished leaves nothing behind.
pub struct BlobWriter<'a> {
    store: &'a Store,
    /// Its bytes while they are few. Most bodies of a WARC are empty or repeats, and making a file costs more than they do.
    start: Vec<u8>,
    file: Option<BufWriter<NamedTempFile>>,
    hasher: Sha256,
    len: u64,
}

impl BlobWriter<'_> {
    /// How many bytes it has taken.
    pub fn written(&self) -> u64 {
        self.len
    }

    /// Gives the body its name.
    pub fn finish(self) -> io::Result<Blob> {
        let blob = Blob { digest: Digest::finish(self.hasher), len: self.len };
        match self.file {
            Some(file) => self.store.adopt(file.into_inner()?, blob).map(|()| blob),
            None => self.store.put_as(blob, &self.start),
        }
    }

    /// As [`copy_all`].
    pub(crate) fn fill(&mut self, source: impl io::Read) -> io::Result<io::Result<()>> {
        copy_all(source, self)
    }
}

/// Copies all of `source`. The outer error is that of `out` and the inner one the source's,
/// since a damaged input and a full disk call for different answers.
pub(crate) fn copy_all(mut source: impl io::Read, out: &mut impl Write) -> io::Result<io::Result<()>> {
    let mut buffer = vec![0; 1 << 15];
    loop {
        match source.read(&mut buffer) {
            Ok(0) => return Ok(Ok(())),
            Ok(n) => out.write_all(&buffer[..n])?,
            Err(fault) => return Ok(Err(fault)),
        }
    }
}

impl Write for BlobWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let n = match &mut self.file {
            Some(file) => file.write(bytes)?,
            None if self.start.len() + bytes.len() <= BUFFER_BYTES => self.start.write(bytes)?,
            None => {
                let file =
                    self.file.insert(BufWriter::with_capacity(BUFFER_BYTES, NamedTempFile::new_in(&self.store.dir)?));
                file.write_all(&std::mem::take(&mut self.start))?;
                file.write(bytes)?
            }
        };
        self.hasher.update(&bytes[..n]);
        self.len += n as u64;
        Ok(n)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), Write::flush)
    }
}
