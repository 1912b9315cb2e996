//! Writes records as WARC files with an index, repeats as revisits; and says what that would take.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use leanwarc_archive::{
    Blob, Compression, Digest, Head, Record, Store, WarcWriter, index_line, request_of, timestamp14,
};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::rewriting::{FIELDS_TYPE, now};
use crate::{Progress, SOFTWARE};

/// The version of what we add to WARC. It changes when a reader would have to.
const FORMAT_VERSION: u32 = 1;
const REVISIT_PROFILE: &str = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest";

/// Makes each repeat of a body a revisit of its first response.
pub(crate) fn dedupe(mut records: Vec<Record>) -> Vec<Record> {
    let requests = request_of(&records);
    let mut firsts = HashMap::new();
    for at in 0..records.len() {
        let record = &records[at];
        // Replay tools find an original by a plain GET of its URL, and follow it if it redirects.
        let is_get =
            requests[at].and_then(|index| records[index].http.as_ref()).is_none_or(|http| http.method() == "GET");
        let is_whole = ["WARC-Truncated", "WARC-Segment-Number"].iter().all(|field| record.warc.get(field).is_none());
        let status = record.status().filter(|status| !matches!(status, 206 | 300..400));
        if !(record.is("response")
            && is_get
            && is_whole
            && status.is_some()
            && record.payload.len > 0
            && record.date().is_some())
        {
            continue;
        }
        let first = *firsts.entry((record.payload, status)).or_insert(at);
        if first != at {
            let (original, digest) = (records[first].warc.clone(), record.payload.digest);
            let record = &mut records[at];
            record.warc.set("WARC-Type", "revisit");
            record.warc.set("WARC-Profile", REVISIT_PROFILE);
            record.warc.set("WARC-Payload-Digest", digest);
            for (link, field) in [
                ("WARC-Refers-To", "WARC-Record-ID"),
                ("WARC-Refers-To-Target-URI", "WARC-Target-URI"),
                ("WARC-Refers-To-Date", "WARC-Date"),
            ] {
                record.warc.set(link, original.get(field).unwrap_or_default());
            }
            record.payload = Blob::of(b"");
        }
    }
    records
}

/// Measures lists of records that mostly agree, compressing each distinct record once.
#[derive(Default)]
struct Scale(Mutex<HashMap<Digest, u64>>);

impl Scale {
    fn key(record: &Record) -> Digest {
        let http = record.http.as_ref().map(Head::to_bytes).unwrap_or_default();
        let rest = format!("{} {}", record.payload.digest, record.as_read.is_some());
        Digest::of(&[record.warc.to_bytes(), http, rest.into()].concat())
    }

    fn weigh(&self, records: &[Record], compression: &Compression, store: &Store) -> io::Result<Vec<u64>> {
        let weigh = |record: &Record| {
            let key = Self::key(record);
            let known = self.0.lock().get(&key).copied();
            let len = known.map_or_else(|| compression.len_of(record, store), Ok)?;
            self.0.lock().insert(key, len);
            Ok(len)
        };
        records.par_iter().map(weigh).collect()
    }
}

/// The WARC files of one folder, each starting with a `warcinfo` record.
pub(crate) struct Series<'a> {
    dir: &'a Path,
    store: &'a Store,
    stamp: String,
    rollover: u64,
    compression: Arc<Compression>,
    pub files: Vec<PathBuf>,
    /// The bytes that their dictionaries and `warcinfo` records take.
    pub overhead: u64,
    /// It knows the records that have been written.
    scale: Scale,
}

impl<'a> Series<'a> {
    pub fn create(dir: &'a Path, rollover: u64, compression: Compression, store: &'a Store) -> io::Result<Self> {
        fs::create_dir(dir)?;
        Ok(Self {
            dir,
            store,
            stamp: timestamp14(now()),
            rollover,
            compression: Arc::new(compression),
            files: Vec::new(),
            overhead: 0,
            scale: Scale::default(),
        })
    }

    /// The bytes that each of `records` takes in it, or would take.
    pub fn weigh_each(&self, records: &[Record]) -> io::Result<Vec<u64>> {
        self.scale.weigh(records, &self.compression, self.store)
    }

    fn next_file(&mut self) -> io::Result<(WarcWriter, String)> {
        let name = format!("leanwarc-{}-{:05}{}", self.stamp, self.files.len(), self.compression.codec().extension());
        let fields = Head::default()
            .with("software", SOFTWARE)
            .with("format", "WARC File Format 1.1")
            .with("conformsTo", "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/")
            .with("leanwarc-format", FORMAT_VERSION);
        let mut info = Record::new("warcinfo", None, now(), FIELDS_TYPE, self.store.put(&fields.field_bytes())?);
        info.warc.push("WARC-Filename", &name);
        let mut writer = WarcWriter::compressed(&self.dir.join(&name), Arc::clone(&self.compression))?;
        writer.write(&info, self.store)?;
        self.overhead += writer.written();
        self.files.push(self.dir.join(&name));
        Ok((writer, name))
    }

    /// Writes `records`, and their index to `index`.
    pub fn write(&mut self, records: &[Record], index: &Path, progress: &dyn Progress) -> io::Result<()> {
        let (requests, mut lines) = (request_of(records), Vec::new());
        let (mut writer, mut name) = self.next_file()?;
        for (at, record) in records.iter().enumerate() {
            let follows_its_pair = at > 0 && (requests[at] == Some(at - 1) || requests[at - 1] == Some(at));
            if at > 0 && writer.written() >= self.rollover && !follows_its_pair {
                writer.finish()?;
                (writer, name) = self.next_file()?;
            }
            let place = writer.write(record, self.store)?;
            self.scale.0.lock().insert(Scale::key(record), place.len);
            lines.extend(index_line(record, requests[at].map(|index| &records[index]), &name, place, self.store)?);
            progress.step();
        }
        writer.finish()?;
        write_index(index, lines)
    }
}

pub(crate) fn write_index(path: &Path, mut lines: Vec<String>) -> io::Result<()> {
    lines.sort();
    write_new(path, lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())
}

/// Writes a file that has its name only once it is complete and synced.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let open = path.with_added_extension("open");
    let written = File::create(&open).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&open, path)).inspect_err(|_| drop(fs::remove_file(&open)))
}
