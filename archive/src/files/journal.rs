//! A file that only grows: JSON lines, each a gzip member of its own, so that a process which is
//! killed loses only the last. The first line names the format and its version.

use std::io::ErrorKind::{InvalidData, ResourceBusy};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use fs_err::File;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::files::tape::Tape;
use crate::files::version::check_version;
use crate::files::whole::write_whole;

/// What the first line of a journal says.
#[derive(Clone, Copy)]
pub struct JournalFormat {
    /// The name of the format, such as `leanwarc-coverage`.
    pub name: &'static str,
    /// The version that this release writes.
    pub version: u64,
}

/// An open journal. No other process can open it meanwhile.
pub struct Journal {
    file: File,
    /// A line that follows a torn one could not be read.
    is_torn: bool,
}

fn next_line<T: DeserializeOwned>(source: &mut impl BufRead) -> serde_json::Result<T> {
    serde_json::from_reader(BufReader::new(GzDecoder::new(source)))
}

fn member_of(entry: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut member = GzEncoder::new(Vec::new(), Compression::default());
    member.write_all((serde_json::to_string(entry)? + "\n").as_bytes())?;
    member.finish()
}

/// Whether `file` holds no more than a part of its `heading`. After a power cut, zeros may follow
/// that.
fn is_torn_start(mut file: &File, heading: &[u8]) -> io::Result<bool> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(heading.len() as u64).read_to_end(&mut start)?;
    let same = start
        .iter()
        .zip(heading)
        .take_while(|(own, expected)| own == expected)
        .count();
    if same == heading.len() {
        return Ok(false);
    }
    let mut rest = start[same..].chain(BufReader::new(file)).bytes();
    Ok(rest
        .find(|byte| !matches!(byte, Ok(0)))
        .transpose()?
        .is_none())
}

/// Whether a whole gzip member starts at or after `offset`. If none does, the journal's end was
/// never written in full, whatever bytes the disk has left there.
fn has_whole_member(mut file: &File, offset: u64) -> io::Result<bool> {
    file.seek(SeekFrom::Start(offset))?;
    let mut tape = Tape::new(file);
    let mut from = 0;
    while tape.find(b"\x1f\x8b\x08", from)? {
        from = tape.place() + 1;
        if io::copy(&mut GzDecoder::new(&mut tape), &mut io::sink()).is_ok() {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Journal {
    /// Opens or creates a journal, and gives `take` each entry. The file is cut off at an entry
    /// that `take` refuses, and at an end that was not written whole. A file that is foreign, too
    /// new or damaged gives an error of the kind `InvalidData`, and one in use gives
    /// `ResourceBusy`.
    pub fn open<T: DeserializeOwned>(
        path: &Path,
        format: JournalFormat,
        mut take: impl FnMut(T) -> io::Result<bool>,
    ) -> io::Result<Self> {
        let name = path.file_name().unwrap_or_default().display();
        let refusal = |kind, cause: String| io::Error::new(kind, format!("{name}: {cause}"));
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)?;
        file.try_lock()
            .map_err(|_| refusal(ResourceBusy, "it is in use by another run".into()))?;
        let mut journal = Self {
            file,
            is_torn: false,
        };
        let heading = json!({format.name: {"version": format.version}});
        if is_torn_start(&journal.file, &member_of(&heading)?)? {
            journal.file.set_len(0)?;
            journal.append(&heading)?;
            return Ok(journal);
        }
        let mut source = BufReader::new(&journal.file);
        source.rewind()?;
        match next_line::<Value>(&mut source)
            .ok()
            .and_then(|first| first[format.name]["version"].as_u64())
        {
            Some(found) => check_version(found, format.version)
                .map_err(|fault| refusal(InvalidData, fault.to_string()))?,
            None => {
                return Err(refusal(
                    InvalidData,
                    format!(
                        "it is not a {} file",
                        format.name.trim_start_matches("leanwarc-")
                    ),
                ));
            }
        }
        while !source.fill_buf()?.is_empty() {
            let start = source.stream_position()?;
            let is_taken = match next_line(&mut source) {
                Ok(entry) => take(entry)?,
                Err(_) if has_whole_member(&journal.file, start)? => {
                    return Err(refusal(
                        InvalidData,
                        format!("it is damaged after byte {start}"),
                    ));
                }
                Err(_) => false,
            };
            if !is_taken {
                journal.file.set_len(start)?;
                break;
            }
        }
        Ok(journal)
    }

    /// Lets `change` alter the JSON of each entry of the journal at `path`, which must not be open. A stop
    /// leaves the old journal or the new one.
    pub fn rewrite(path: &Path, mut change: impl FnMut(&mut String)) -> io::Result<()> {
        let mut source = BufReader::new(File::open(path)?);
        write_whole(path, |out| {
            // A torn end is dropped, as it would be on opening.
            while let Ok(entry) = next_line::<Box<RawValue>>(&mut source) {
                let mut text = entry.get().to_owned();
                change(&mut text);
                out.write_all(&member_of(&RawValue::from_string(text)?)?)?;
            }
            Ok(())
        })
    }

    /// Adds an entry.
    pub fn append(&mut self, entry: &impl Serialize) -> io::Result<()> {
        if self.is_torn {
            return Err(io::Error::other(format!(
                "an earlier write to {} failed",
                self.file.path().display()
            )));
        }
        self.file
            .write_all(&member_of(entry)?)
            .inspect_err(|_| self.is_torn = true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: JournalFormat = JournalFormat {
        name: "test",
        version: 1,
    };

    fn read(path: &Path, most: u32) -> io::Result<(Journal, Vec<u32>)> {
        let mut entries = Vec::new();
        let take = |entry: u32| {
            entries.extend(Some(entry).filter(|entry| *entry <= most));
            Ok(entry <= most)
        };
        Ok((Journal::open(path, FORMAT, take)?, entries))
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
        assert_eq!(read(&path, 9).err().unwrap().kind(), ResourceBusy);
        drop(journal);
        let whole = std::fs::read(&path).unwrap();
        for (len, zeros) in [0, 300]
            .into_iter()
            .flat_map(|zeros| (0..=whole.len()).map(move |len| (len, zeros)))
        {
            let torn = [&whole[..len], &vec![0; zeros]].concat();
            std::fs::write(&path, &torn).unwrap();
            read(&path, 9).unwrap().0.append(&7).unwrap();
            let kept = ends[1..]
                .iter()
                .filter(|end| torn.starts_with(&whole[..**end]))
                .count() as u32;
            assert_eq!(
                read(&path, 9).unwrap().1,
                (0..kept).chain([7]).collect::<Vec<_>>(),
                "{len}"
            );
        }
        let mut damaged = whole.clone();
        damaged[ends[1] - 6] ^= 1;
        std::fs::write(&path, damaged).unwrap();
        assert_eq!(
            read(&path, 9).err().unwrap().to_string(),
            format!("journal: it is damaged after byte {}", ends[0])
        );
        std::fs::write(&path, whole).unwrap();
        assert_eq!(read(&path, 1).unwrap().1, [0, 1]);
        assert_eq!(read(&path, 9).unwrap().1, [0, 1]);
    }
}
