//! Reads a HAR, the JSON log of a browser's requests, one entry at a time.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::Error;
use crate::files::limits::{Allowance, ITEM_COST};
use crate::http::media::MediaKind;
use crate::import::contents::{Contents, ListedPage, Skipped};
use crate::import::har_entry::{Entry, NO_BODY, convert};
use crate::store::bodies::Store;

/// An entry is in memory whole, with its body.
const MAX_ENTRY: u64 = 256 << 20;

/// How many bytes of text have been read, and how many by the end of the last entry.
#[derive(Default)]
struct Progress {
    read: Cell<u64>,
    entry: Cell<u64>,
}

struct Metered<'a, R>(BufReader<R>, &'a Progress);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Progress { read, entry } = self.1;
        if read.get() - entry.get() > MAX_ENTRY {
            return Err(io::Error::other(
                "an entry is longer than the limit of 256 MiB",
            ));
        }
        self.0
            .read(out)
            .inspect(|count| read.set(read.get() + *count as u64))
    }
}

struct Log<'a> {
    file: String,
    progress: &'a Progress,
    allowance: &'a Allowance,
    contents: Contents,
    pages_found: HashSet<String>,
    has_entries: bool,
    has_bodies: bool,
    disk_fault: Option<io::Error>,
}

impl Log<'_> {
    fn take(&mut self, text: Box<RawValue>) -> io::Result<()> {
        let offset = self.progress.entry.replace(self.progress.read.get());
        let mut entry: Entry = match serde_json::from_str(text.get()) {
            Ok(entry) => entry,
            Err(cause) => {
                self.contents.note_damage(
                    &self.file,
                    offset,
                    format!("this entry cannot be read ({cause} of it)"),
                );
                return Ok(());
            }
        };
        drop(text);
        let url = entry.url().unwrap_or_default().chars().take(2000).collect();
        let pageref = entry.pageref.take();
        match convert(entry, self.allowance, self.contents.records.store())? {
            Ok([response, request]) => {
                let is_document =
                    response.status() == Some(200) && response.media_kind() == MediaKind::Html;
                if is_document && pageref.is_some_and(|page| self.pages_found.insert(page)) {
                    let url = response.target_uri().unwrap_or_default().to_owned();
                    self.contents.pages.push(ListedPage {
                        url,
                        date: response.date(),
                        title: None,
                    });
                }
                self.has_bodies |= response.payload.len > 0;
                self.contents.records.add(&response)?;
                self.contents.records.add(&request)?;
            }
            Err(reason) => self.contents.skipped.push(Skipped { url, reason }),
        }
        Ok(())
    }
}

/// Goes down by these keys to the list of entries.
struct EntriesSeed<'a, 'b>(&'static [&'static str], &'a mut Log<'b>);

impl<'de> DeserializeSeed<'de> for EntriesSeed<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        if self.0.is_empty() {
            source.deserialize_seq(self)
        } else {
            source.deserialize_map(self)
        }
    }
}

impl<'de> Visitor<'de> for EntriesSeed<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a log with a list of entries")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key::<String>()? {
            match self.0.split_first() {
                Some((wanted, rest)) if key == *wanted => {
                    members.next_value_seed(EntriesSeed(rest, self.1))?
                }
                _ => members.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let log = self.1;
        log.has_entries = true;
        log.progress.entry.set(log.progress.read.get());
        while let Some(text) = entries.next_element()? {
            log.allowance.spend(ITEM_COST).map_err(de::Error::custom)?;
            log.take(text)
                .map_err(|fault| de::Error::custom(log.disk_fault.insert(fault)))?;
        }
        Ok(())
    }
}

pub(crate) fn read(
    source: impl BufRead,
    allowance: &Allowance,
    path: &Path,
    store: &Store,
) -> Result<Contents, Error> {
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(UTF_8))
        .bom_override(true)
        .strip_bom(true)
        .build(source);
    let progress = &Progress::default();
    let file = path.display().to_string();
    let contents = Contents::new(store);
    let mut log = Log {
        file,
        progress,
        allowance,
        contents,
        pages_found: HashSet::new(),
        has_entries: false,
        has_bodies: false,
        disk_fault: None,
    };
    let mut json = serde_json::Deserializer::from_reader(Metered(
        BufReader::with_capacity(1 << 16, text),
        progress,
    ));
    let outcome = EntriesSeed(&["log", "entries"], &mut log)
        .deserialize(&mut json)
        .and_then(|()| json.end());
    let Log {
        file,
        mut contents,
        has_entries,
        has_bodies,
        disk_fault,
        ..
    } = log;
    match (outcome, disk_fault) {
        (_, Some(fault)) => return Err(Error::Staging(fault)),
        (Err(cause), _) if contents.records.is_empty() => {
            return Err(Error::format(
                path,
                format!(
                    "it is not a whole HAR after byte {} ({cause})",
                    progress.entry.get()
                ),
            ));
        }
        (Err(cause), _) => contents.note_damage(&file, progress.entry.get(), cause),
        (Ok(()), _) if !has_entries => {
            return Err(Error::format(
                path,
                "it is JSON, but has no log.entries as a HAR does",
            ));
        }
        (Ok(()), _) => {}
    }
    if !has_bodies && contents.skipped.iter().any(|entry| entry.reason == NO_BODY) {
        return Err(Error::format(
            path,
            "this HAR was saved without bodies; export it again with content",
        ));
    }
    Ok(contents)
}
