//! Typed values and maps in a store's scratch database.

use std::io;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::database::{Database, decode, encode};

/// Stands for a value that a store has [saved](crate::Store::save). It takes four bytes of memory.
#[derive(Debug)]
pub struct Saved<T> {
    row: u32,
    kind: PhantomData<fn() -> T>,
}

impl<T> Clone for Saved<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Saved<T> {}

impl<T> PartialEq for Saved<T> {
    fn eq(&self, other: &Self) -> bool {
        self.row == other.row
    }
}

impl Database {
    pub fn save<T: Serialize>(&self, value: &T) -> io::Result<Saved<T>> {
        let row = self.execute("INSERT INTO saved VALUES (?)", [encode(value)?])?;
        Ok(Saved {
            row: row.try_into().map_err(io::Error::other)?,
            kind: PhantomData,
        })
    }

    pub fn load<T: DeserializeOwned>(&self, saved: Saved<T>) -> io::Result<T> {
        let bytes = self.first("SELECT bytes FROM saved WHERE rowid = ?", [saved.row])?;
        decode(&bytes.ok_or_else(|| io::Error::other("the scratch database lacks a value"))?)
    }
}

/// A map on disk, made by [`Store::table`](crate::Store::table). Any number of threads may use it.
#[derive(Debug)]
pub struct Table<K, V> {
    database: Arc<Database>,
    /// All tables share one in SQLite, and each key starts with this.
    number: u64,
    kind: PhantomData<fn(K) -> V>,
}

impl<K: Serialize, V: Serialize + DeserializeOwned> Table<K, V> {
    pub(crate) fn new(database: &Arc<Database>) -> Self {
        Self {
            database: Arc::clone(database),
            number: database.next_number(),
            kind: PhantomData,
        }
    }

    fn key(&self, key: &K) -> io::Result<Vec<u8>> {
        encode(&(self.number, key))
    }

    fn put(&self, key: Vec<u8>, value: &V) -> io::Result<()> {
        self.database.execute(
            "INSERT OR REPLACE INTO entries VALUES (?, ?)",
            [key, encode(value)?],
        )?;
        Ok(())
    }

    /// The value of `key`, if it has one.
    pub fn get(&self, key: &K) -> io::Result<Option<V>> {
        let bytes = self
            .database
            .first("SELECT value FROM entries WHERE key = ?", [self.key(key)?])?;
        bytes.as_deref().map(decode).transpose()
    }

    /// Sets the value of `key`.
    pub fn insert(&self, key: &K, value: &V) -> io::Result<()> {
        self.put(self.key(key)?, value)
    }

    /// The value of `key`. If it has none, it gets the one that `make` gives.
    pub fn get_or_insert_with(
        &self,
        key: &K,
        make: impl FnOnce() -> io::Result<V>,
    ) -> io::Result<V> {
        if let Some(known) = self.get(key)? {
            return Ok(known);
        }
        let value = make()?;
        self.insert(key, &value)?;
        Ok(value)
    }

    /// Removes the value of `key`, if it has one.
    pub fn remove(&self, key: &K) -> io::Result<()> {
        self.database
            .execute("DELETE FROM entries WHERE key = ?", [self.key(key)?])?;
        Ok(())
    }
}

/// A list of values for each key, on disk. It is made by [`Store::lists`](crate::Store::lists).
#[derive(Debug)]
pub struct Lists<K, V>(pub(crate) Table<K, V>);

impl<K: Serialize, V: Serialize + DeserializeOwned> Lists<K, V> {
    /// Adds a value to the end of the list of `key`.
    pub fn push(&self, key: &K, value: &V) -> io::Result<()> {
        // In this byte order, SQLite sorts the entries of one key as they were added.
        let place = self.0.database.next_number().to_be_bytes();
        self.0.put([&self.0.key(key)?[..], &place].concat(), value)
    }

    /// The list of `key`.
    pub fn all(&self, key: &K) -> io::Result<Vec<V>> {
        self.last(key, u32::MAX)
    }

    /// The last `count` values of the list of `key`, in the order of the list.
    pub fn last(&self, key: &K, count: u32) -> io::Result<Vec<V>> {
        let start = self.0.key(key)?;
        let end = [&start[..], &u64::MAX.to_be_bytes()].concat();
        let query = "SELECT value FROM entries WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT ?";
        let latest_first = self.0.database.all(query, (start, end, count))?;
        latest_first
            .iter()
            .rev()
            .map(|bytes| decode(bytes))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_outlast_the_cache_and_lists_keep_their_order() {
        let home = tempfile::tempdir().unwrap();
        let database = Arc::new(Database::new(home.path()));
        let value = |number: usize| number.to_string().repeat(500_000);
        let saved: Vec<_> = (0..60)
            .map(|number| database.save(&value(number)).unwrap())
            .collect();
        for (number, saved) in saved.into_iter().enumerate() {
            assert!(database.load(saved).unwrap() == value(number));
        }

        let lists = Lists(Table::<&str, u32>::new(&database));
        let other = Lists(Table::<&str, u32>::new(&database));
        for number in 0..600 {
            lists
                .push(&["a", "ab"][number as usize % 2], &number)
                .unwrap();
        }
        assert_eq!(lists.last(&"a", 3).unwrap(), [594, 596, 598]);
        assert_eq!(
            lists.all(&"ab").unwrap(),
            Vec::from_iter((1..600).step_by(2))
        );
        assert!(other.all(&"a").unwrap().is_empty());
    }

    #[test]
    fn a_fault_is_an_error_of_that_call_and_of_all_later_ones() {
        let home = tempfile::tempdir().unwrap();
        let dir = home.path().join("absent");
        let database = Arc::new(Database::new(&dir));
        assert!(database.save(&1).is_err());
        std::fs::create_dir(dir).unwrap();
        assert!(Table::<u8, u8>::new(&database).get(&1).is_err());
    }
}
