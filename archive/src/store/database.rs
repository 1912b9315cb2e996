//! The scratch database of a store. What grows with a run lives here, so that memory does not grow.
//!
//! It is SQLite without a journal or syncing, in a file that has no name. Values are stored as
//! postcard, and memory holds only their row numbers. It lasts as long as the process:
//! whatever a resumed run needs is in that run's journals.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Params};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// SQLite writes nothing to disk until its cache of this many KiB is full, so a small run stays in
/// memory.
const CACHE_KIB: u32 = 24 << 10;

#[derive(Debug)]
pub(crate) struct Database {
    dir: PathBuf,
    /// It is opened on first use.
    connection: Mutex<Option<Connection>>,
    /// Without a journal, a failed write can leave any table damaged. So the first fault fails all
    /// later calls too.
    fault: OnceLock<io::Error>,
    last_number: AtomicU64,
}

fn failure(dir: &Path, fault: &rusqlite::Error) -> io::Error {
    let dir = dir.display();
    io::Error::other(format!("the scratch database in {dir} failed: {fault}"))
}

fn connect(dir: &Path) -> io::Result<Connection> {
    let path = tempfile::NamedTempFile::new_in(dir)?.into_temp_path();
    // Nothing else opens the file, and the shared file systems of clusters often have no locks.
    let connection = Connection::open_with_flags_and_vfs(&path, Default::default(), "unix-none");
    let connection = connection.map_err(|fault| failure(dir, &fault))?;
    let setup = format!(
        "PRAGMA journal_mode = OFF;
         PRAGMA synchronous = OFF;
         PRAGMA cache_size = -{CACHE_KIB};
         BEGIN;
         CREATE TABLE saved (bytes BLOB);
         CREATE TABLE bodies (digest BLOB PRIMARY KEY, bytes BLOB);
         CREATE TABLE entries (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID;"
    );
    connection
        .execute_batch(&setup)
        .map_err(|fault| failure(dir, &fault))?;
    Ok(connection)
}

pub(crate) fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(io::Error::other)
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(io::Error::other)
}

impl Database {
    pub fn new(dir: &Path) -> Self {
        Self {
            dir: dir.into(),
            connection: Mutex::default(),
            fault: OnceLock::new(),
            last_number: AtomicU64::new(0),
        }
    }

    /// A number that is larger than all that it has given before.
    pub fn next_number(&self) -> u64 {
        self.last_number
            .fetch_add(1, std::sync::atomic::Ordering::Relaxed)
    }

    /// Fails if any call has.
    pub fn check(&self) -> io::Result<()> {
        match self.fault.get() {
            Some(fault) => Err(io::Error::new(fault.kind(), fault.to_string())),
            None => Ok(()),
        }
    }

    /// Makes all later calls fail with `fault`, unless an earlier fault does so already.
    fn fail(&self, fault: io::Error) -> io::Error {
        let first = self.fault.get_or_init(|| fault);
        io::Error::new(first.kind(), first.to_string())
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> io::Result<T> {
        let mut slot = self.connection.lock();
        self.check()?;
        let connection = match &mut *slot {
            Some(connection) => connection,
            None => slot.insert(connect(&self.dir).map_err(|fault| self.fail(fault))?),
        };
        work(connection).map_err(|fault| self.fail(failure(&self.dir, &fault)))
    }

    /// Runs a statement, and gives the ID of the last row that was inserted.
    pub fn execute(&self, sql: &str, params: impl Params) -> io::Result<i64> {
        self.with(|connection| {
            connection.prepare_cached(sql)?.execute(params)?;
            Ok(connection.last_insert_rowid())
        })
    }

    /// The only column of the first row of a query.
    pub fn first(&self, sql: &str, params: impl Params) -> io::Result<Option<Vec<u8>>> {
        self.with(|connection| {
            connection
                .prepare_cached(sql)?
                .query_row(params, |row| row.get(0))
                .optional()
        })
    }

    /// The only column of all rows of a query.
    pub fn all(&self, sql: &str, params: impl Params) -> io::Result<Vec<Vec<u8>>> {
        self.with(|connection| {
            connection
                .prepare_cached(sql)?
                .query_map(params, |row| row.get(0))?
                .collect()
        })
    }
}
