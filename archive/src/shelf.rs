//! Values that wait on disk, so that memory does not grow with a run. They last as long as the process.

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::OnceLock;

use parking_lot::RwLock;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The last values stay in memory until they take this much.
const MAX_TAIL: usize = 8 << 20;

/// Stands for a value that was [shelved](crate::Store::shelve).
#[derive(Debug)]
pub struct Shelved<T> {
    offset: u64,
    len: usize,
    kind: PhantomData<fn() -> T>,
}

impl<T> Clone for Shelved<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shelved<T> {}

#[derive(Debug, Default)]
struct Bytes {
    file: Option<File>,
    in_file: u64,
    tail: Vec<u8>,
}

impl Bytes {
    fn flush(&mut self, dir: &Path) -> io::Result<()> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile_in(dir)?),
        };
        file.write_all_at(&self.tail, self.in_file)?;
        self.in_file += self.tail.len() as u64;
        self.tail.clear();
        Ok(())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Shelf {
    bytes: RwLock<Bytes>,
    fault: OnceLock<io::Error>,
}

impl Shelf {
    fn or_default<T: Default>(&self, outcome: io::Result<T>) -> T {
        outcome.map_err(|fault| self.fault.set(fault)).unwrap_or_default()
    }

    pub fn put<T: Serialize>(&self, value: &T, dir: &Path) -> Shelved<T> {
        let encoded = self.or_default(postcard::to_stdvec(value).map_err(io::Error::other));
        let mut bytes = self.bytes.write();
        let offset = bytes.in_file + bytes.tail.len() as u64;
        bytes.tail.extend(&encoded);
        if bytes.tail.len() >= MAX_TAIL && self.fault.get().is_none() {
            self.or_default(bytes.flush(dir));
        }
        Shelved { offset, len: encoded.len(), kind: PhantomData }
    }

    pub fn get<T: DeserializeOwned + Default>(&self, Shelved { offset, len, .. }: Shelved<T>) -> T {
        let read = || {
            let (bytes, mut encoded) = (self.bytes.read(), vec![0; len]);
            match bytes.file.as_ref().filter(|_| offset < bytes.in_file) {
                Some(file) => file.read_exact_at(&mut encoded, offset)?,
                None => encoded.copy_from_slice(&bytes.tail[(offset - bytes.in_file) as usize..][..len]),
            }
            drop(bytes);
            postcard::from_bytes(&encoded).map_err(io::Error::other)
        };
        self.or_default(read())
    }

    pub fn check(&self) -> io::Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(io::Error::new(fault.kind(), fault.to_string())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_from_disk_and_a_disk_that_fails_is_told() {
        let home = tempfile::tempdir().unwrap();
        for (dir, works) in [(home.path(), true), (&home.path().join("absent"), false)] {
            let (shelf, value) = (Shelf::default(), |number: usize| number.to_string().repeat(300_000));
            let all: Vec<_> = (0..40).map(|number| shelf.put(&value(number), dir)).collect();
            assert!(all.into_iter().enumerate().all(|(number, shelved)| shelf.get(shelved) == value(number)));
            assert_eq!((shelf.check().is_ok(), shelf.bytes.read().tail.len() < MAX_TAIL), (works, works));
        }
    }
}
