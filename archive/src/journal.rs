//! A file that only grows: JSON lines, each a gzip member of its own, so that a process which is killed
//! loses only the last. The first line names the format and its version.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// An open journal. No other process can open it meanwhile.
pub struct Journal {
    file: File,
    /// A line that follows a torn one could not be read.
    is_torn: bool,
}

fn next_line<T: DeserializeOwned>(source: &mut impl BufRead) -> serde_json::Result<T> {
    serde_json::from_reader(BufReader::new(GzDecoder::new(source)))
}

impl Journal {
    /// Opens or creates a journal, and gives `take` each entry. The file is cut off at an entry that
    /// `take` refuses, and at an end that was not written whole.
    pub fn open<T: DeserializeOwned>(
        path: &Path,
        (format, version): (&str, u64),
        mut take: impl FnMut(T) -> io::Result<bool>,
    ) -> io::Result<Self> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        file.try_lock().map_err(|_| io::Error::other("another run is using it"))?;
        let mut journal = Self { file, is_torn: false };
        if journal.file.metadata()?.len() == 0 {
            journal.append(&json!({format: {"version": version}}))?;
            return Ok(journal);
        }
        let mut source = BufReader::new(&journal.file);
        match next_line::<Value>(&mut source).ok().and_then(|first| first[format]["version"].as_u64()) {
            Some(found) if found == version => {}
            Some(found) => return Err(io::Error::other(format!("its format {found} needs a later leanwarc"))),
            None => {
                return Err(io::Error::other(format!("it is not a {} file", format.trim_start_matches("leanwarc-"))));
            }
        }
        while !source.fill_buf()?.is_empty() {
            let start = source.stream_position()?;
            // After a power cut, a file may end in zeros.
            let is_blank = source.fill_buf()?.iter().all(|byte| *byte == 0);
            let is_taken = match next_line(&mut source) {
                Ok(entry) => take(entry)?,
                Err(fault) if is_blank || fault.is_eof() => false,
                Err(fault) if fault.io_error_kind() == Some(io::ErrorKind::UnexpectedEof) => false,
                Err(_) => return Err(io::Error::other(format!("it is damaged after byte {start}"))),
            };
            if !is_taken {
                journal.file.set_len(start)?;
                break;
            }
        }
        Ok(journal)
    }

    /// Adds an entry.
    pub fn append(&mut self, entry: &impl Serialize) -> io::Result<()> {
        if self.is_torn {
            return Err(io::Error::other("an earlier write failed"));
        }
        let mut member = GzEncoder::new(Vec::new(), Compression::default());
        member.write_all((serde_json::to_string(entry)? + "\n").as_bytes())?;
        self.file.write_all(&member.finish()?).inspect_err(|_| self.is_torn = true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(path: &Path, most: u32) -> io::Result<(Journal, Vec<u32>)> {
        let mut entries = Vec::new();
        let take = |entry: u32| {
            entries.extend(Some(entry).filter(|entry| *entry <= most));
            Ok(entry <= most)
        };
        Ok((Journal::open(path, ("test", 1), take)?, entries))
    }

    #[test]
    fn a_journal_that_is_cut_anywhere_keeps_its_whole_entries_and_takes_more() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("journal");
        let (mut journal, _) = read(&path, 9).unwrap();
        let mut ends = vec![path.metadata().unwrap().len() as usize];
        for entry in 0..3 {
            journal.append(&entry).unwrap();
            ends.push(path.metadata().unwrap().len() as usize);
        }
        assert!(read(&path, 9).is_err(), "it is locked");
        drop(journal);
        let whole = std::fs::read(&path).unwrap();
        for len in ends[0]..=whole.len() {
            std::fs::write(&path, &whole[..len]).unwrap();
            read(&path, 9).unwrap().0.append(&7).unwrap();
            let kept = ends[1..].iter().filter(|end| **end <= len).count() as u32;
            assert_eq!(read(&path, 9).unwrap().1, (0..kept).chain([7]).collect::<Vec<_>>(), "{len}");
        }
        assert_eq!(read(&path, 1).unwrap().1, [0, 1]);
        assert_eq!(read(&path, 9).unwrap().1, [0, 1]);
    }
}
