//! Bodies on disk, named by their digest, so that memory does not grow with the archive.

use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fs_err::{self as fs, File};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest as _, Sha256};
use tempfile::{NamedTempFile, TempDir};

use crate::files::stamp::StampedFile;
use crate::files::whole::scratch_file_in;
use crate::store::blob::Blob;
use crate::store::database::Database;
use crate::store::digest::Digest;
use crate::store::reading::{BUFFER_BYTES, BodyReader, WarcPlace};
use crate::store::tables::{Lists, Saved, Table};

/// A file of fewer bytes takes a whole block of the disk, and making it costs more than compressing
/// them.
const SMALL_BODY: u64 = 4096;
/// How many bytes an input may unpack to by default, beyond 200 times its size.
pub const MAX_UNPACKED: u64 = 1 << 30;

/// A folder of bodies, with a scratch database. Equal bodies are stored once, and any number of
/// threads may use it.
///
/// A body is in one of three places, which readers need not know: in a file of its own, in the
/// database if it is small, or in a WARC once it has been [released](Self::release).
#[derive(Clone, Debug)]
pub struct Store {
    dir: PathBuf,
    pub(crate) database: Arc<Database>,
    released: Arc<Table<Digest, WarcPlace>>,
    /// The inputs whose gzip members may be copied.
    inputs: Arc<Mutex<Vec<StampedFile>>>,
    /// Whether every body gets a file, in which a later process finds it.
    is_lasting: bool,
    pub(crate) max_unpacked: u64,
}

impl Store {
    /// Opens the store in `dir`, creating the folder if need be. Its bodies outlast the process.
    pub fn create(dir: impl Into<PathBuf>) -> io::Result<Self> {
        let dir = dir.into();
        fs::create_dir_all(&dir)?;
        let database = Arc::new(Database::new(&dir));
        let released = Arc::new(Table::new(&database));
        Ok(Self {
            dir,
            database,
            released,
            inputs: Arc::default(),
            is_lasting: true,
            max_unpacked: MAX_UNPACKED,
        })
    }

    /// Keeps small bodies in the database, which is much faster. They are gone when the process
    /// ends, so this is for bodies that can be read again from an input.
    #[must_use]
    pub fn temporary(self) -> Self {
        Self {
            is_lasting: false,
            ..self
        }
    }

    /// Sets how many bytes an input may unpack to in this store, beyond 200 times its size. By
    /// default that is 1 GiB.
    #[must_use]
    pub fn with_max_unpacked(self, max_unpacked: u64) -> Self {
        Self {
            max_unpacked,
            ..self
        }
    }

    /// Gives the input `file` a number, unless it cannot be read again.
    pub(crate) fn note_input(&self, path: &Path, file: &std::fs::File) -> Option<u32> {
        let mut inputs = self.inputs.lock();
        inputs.push(StampedFile::of(path, file)?);
        u32::try_from(inputs.len() - 1).ok()
    }

    pub(crate) fn input(&self, number: u32) -> Option<StampedFile> {
        self.inputs.lock().get(number as usize).cloned()
    }

    /// Moves a value out of memory, for as long as this store or a clone of it lives.
    pub fn save<T: Serialize>(&self, value: &T) -> io::Result<Saved<T>> {
        self.database.save(value)
    }

    /// A copy of a saved value.
    pub fn load<T: DeserializeOwned>(&self, saved: Saved<T>) -> io::Result<T> {
        self.database.load(saved)
    }

    /// A new, empty map in the database.
    pub fn table<K: Serialize, V: Serialize + DeserializeOwned>(&self) -> Table<K, V> {
        Table::new(&self.database)
    }

    /// A new, empty map of lists in the database.
    pub fn lists<K: Serialize, V: Serialize + DeserializeOwned>(&self) -> Lists<K, V> {
        Lists(self.table())
    }

    /// Fails if the database ever has.
    pub fn check(&self) -> io::Result<()> {
        self.database.check()
    }

    /// Removes what a process or a machine that stopped has left half written.
    pub fn sweep(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.dir)? {
            let path = entry?.path();
            if path.is_file() {
                fs::remove_file(path)?;
                continue;
            }
            if path.file_name().is_some_and(|name| name.len() > 2) {
                fs::remove_dir_all(path)?;
                continue;
            }
            for body in fs::read_dir(path)? {
                let path = body?.path();
                let digest = Digest::of_stream(File::open(&path)?)?;
                if self.path(digest) != path {
                    fs::remove_file(path)?;
                }
            }
        }
        Ok(())
    }

    /// A store within this one for bodies that must not stay. They go when the folder is dropped.
    pub fn staging(&self) -> io::Result<(Self, TempDir)> {
        let folder = TempDir::new_in(&self.dir)?;
        Ok((Self::create(folder.path())?, folder))
    }

    /// The bodies that have files of their own.
    pub fn filed(&self) -> io::Result<Vec<Blob>> {
        let mut all = Vec::new();
        for folder in fs::read_dir(&self.dir)? {
            let folder = folder?;
            let start = folder.file_name().display().to_string();
            for file in Some(folder.path())
                .filter(|_| start.len() == 2)
                .map(fs::read_dir)
                .transpose()?
                .into_iter()
                .flatten()
            {
                let file = file?;
                let name = format!("sha256:{start}{}", file.file_name().display());
                let len = file.metadata()?.len();
                all.extend(name.parse().ok().map(|digest| Blob { digest, len }));
            }
        }
        Ok(all)
    }

    /// Deletes the file of a body that nothing names any more.
    pub fn remove(&self, blob: Blob) -> io::Result<()> {
        fs::remove_file(self.path(blob.digest))
    }

    fn path(&self, digest: Digest) -> PathBuf {
        let hex = digest.hex();
        self.dir.join(&hex[..2]).join(&hex[2..])
    }

    /// The bytes of `blob`, if the database has them.
    fn small_body(&self, blob: Blob) -> io::Result<Option<Vec<u8>>> {
        if blob.len == 0 && blob == Blob::default() {
            return Ok(Some(Vec::new()));
        }
        if self.is_lasting || blob.len >= SMALL_BODY {
            return Ok(None);
        }
        self.database.first(
            "SELECT bytes FROM bodies WHERE digest = ?",
            [blob.digest.bytes()],
        )
    }

    fn released_place(&self, blob: Blob) -> io::Result<Option<WarcPlace>> {
        if blob.len < SMALL_BODY {
            Ok(None)
        } else {
            self.released.get(&blob.digest)
        }
    }

    /// Whether the store can give the bytes of `blob`.
    pub fn has(&self, blob: Blob) -> io::Result<bool> {
        Ok(self.small_body(blob)?.is_some()
            || fs::exists(self.path(blob.digest))?
            || self.released_place(blob)?.is_some())
    }

    /// Adds a body that is in memory.
    pub fn put(&self, bytes: &[u8]) -> io::Result<Blob> {
        self.put_as(Blob::of(bytes), bytes)
    }

    fn put_as(&self, blob: Blob, bytes: &[u8]) -> io::Result<Blob> {
        if !self.is_lasting && (1..SMALL_BODY).contains(&blob.len) {
            self.database.execute(
                "INSERT OR IGNORE INTO bodies VALUES (?, ?)",
                [blob.digest.bytes(), bytes],
            )?;
        } else if !self.has(blob)? {
            let mut file = NamedTempFile::new_in(&self.dir)?;
            file.write_all(bytes)?;
            self.adopt(file, blob)?;
        }
        Ok(blob)
    }

    /// Deletes the file of a body that is the payload of the record at `offset` in the WARC at
    /// `warc`. From now on the body is read from there, so that record has to be on the disk, and
    /// has to stay.
    pub fn release(&self, blob: Blob, warc: &Path, offset: u64) -> io::Result<()> {
        if blob.len < SMALL_BODY {
            return Ok(());
        }
        self.released.get_or_insert_with(&blob.digest, || {
            Ok(WarcPlace {
                path: warc.into(),
                offset,
            })
        })?;
        match fs::remove_file(self.path(blob.digest)) {
            Err(fault) if fault.kind() != io::ErrorKind::NotFound => Err(fault),
            _ => Ok(()),
        }
    }

    /// Gives a released body its file back, so that the record at `offset` in `warc` can be
    /// deleted.
    pub fn take_back(&self, blob: Blob, warc: &Path, offset: u64) -> io::Result<()> {
        let place = self.released_place(blob)?;
        let Some(place) = place.filter(|place| place.path == warc && place.offset == offset) else {
            return Ok(());
        };
        let mut file = NamedTempFile::new_in(&self.dir)?;
        io::copy(&mut BodyReader::of_record(place, blob.len)?, &mut file)?;
        self.adopt(file, blob)?;
        self.released.remove(&blob.digest)
    }

    /// Starts a body that arrives in pieces.
    pub fn writer(&self) -> BlobWriter<'_> {
        BlobWriter {
            store: self,
            start: Vec::new(),
            file: None,
            hasher: Sha256::new(),
            len: 0,
        }
    }

    fn adopt(&self, file: NamedTempFile, blob: Blob) -> io::Result<()> {
        let path = self.path(blob.digest);
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent)?;
        }
        let mut staged = file.into_temp_path();
        fs::rename(&staged, path)?;
        staged.disable_cleanup(true);
        Ok(())
    }

    /// A file without a name on the store's disk. Its errors name the store's folder.
    pub(crate) fn scratch_file(&self) -> io::Result<File> {
        scratch_file_in(&self.dir)
    }

    /// Reads a whole body into memory.
    pub fn get(&self, blob: Blob) -> io::Result<Vec<u8>> {
        let mut source = self.reader(blob)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(blob.len).unwrap_or(usize::MAX))?;
        source.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Opens a body as a stream.
    pub fn reader(&self, blob: Blob) -> io::Result<BodyReader> {
        if let Some(bytes) = self.small_body(blob)? {
            return Ok(BodyReader::of_bytes(bytes));
        }
        // A body's place is noted before its file is deleted, so looking in this order cannot miss
        // it.
        match File::open(self.path(blob.digest)) {
            Ok(file) => Ok(BodyReader::of_file(file)),
            Err(fault) => BodyReader::of_record(self.released_place(blob)?.ok_or(fault)?, blob.len),
        }
    }
}

/// A body on its way into a [`Store`]. Dropping it unfinished leaves nothing behind.
pub struct BlobWriter<'a> {
    store: &'a Store,
    /// Its bytes while they are few. Most bodies of a WARC are empty or repeats, and making a file
    /// costs more than they do.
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
        let blob = Blob {
            digest: Digest::finish(self.hasher),
            len: self.len,
        };
        match self.file {
            Some(_) if self.store.released_place(blob)?.is_some() => Ok(blob),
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
pub(crate) fn copy_all(
    mut source: impl io::Read,
    out: &mut impl Write,
) -> io::Result<io::Result<()>> {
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
                let file = self.file.insert(BufWriter::with_capacity(
                    BUFFER_BYTES,
                    NamedTempFile::new_in(&self.store.dir)?,
                ));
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
