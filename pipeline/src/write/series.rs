//! The WARC files of one folder: their names, their `warcinfo` records, and rolling over from one
//! to the next.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use leanwarc_archive::{
    Blob, Compression, Head, Placement, Record, RecordType, Store, WarcWriter, timestamp14,
};

use crate::context::config::Writing;
use crate::context::software::{SOFTWARE, now};
use crate::read::names::InputFile;
use crate::state::archive_folder::ArchiveFolder;

/// The version of what we add to WARC. It changes when a reader would have to.
const FORMAT_VERSION: u32 = 1;
pub(crate) const FIELDS_TYPE: &str = "application/warc-fields";
/// A file whose `warcinfo` has this marks each record that is not as it was read or fetched.
pub(crate) const UNMARKED_FIELD: &str = "leanwarc-unmarked-records";
const USUAL_ROLLOVER: u64 = 1_000_000_000;
/// The open file is synced, and the staged copies of its bodies are freed, whenever they take this
/// much.
const MAX_UNSYNCED: u64 = 4 << 20;

/// How the files of an archive are made.
#[derive(Clone, Default)]
pub(crate) struct SeriesOptions {
    pub folder: ArchiveFolder,
    /// The number of the shard that writes them, which goes into their names.
    pub shard: Option<u32>,
    /// Whether the staged copy of a body is deleted once a file has it.
    pub frees_bodies: bool,
    pub writing: Writing,
    /// The inputs, if each gets one file of whatever size.
    pub per_input: Vec<InputFile>,
}

pub(crate) struct Series {
    pub options: SeriesOptions,
    store: Store,
    /// What their names have before their numbers.
    prefix: String,
    pub compression: Arc<Compression>,
    files: Vec<PathBuf>,
    /// The last of `files`, until it is full.
    open: Option<WarcWriter>,
    /// The bodies in the open file that may not be on the disk yet, with the offsets of their
    /// records.
    unsynced: Vec<(Blob, u64)>,
    unsynced_bytes: u64,
    /// The bytes that the dictionaries and the `warcinfo` records take.
    pub overhead: u64,
}

pub(crate) fn file_name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

impl Series {
    /// No file is made before it has a record.
    pub fn new(options: SeriesOptions, store: &Store) -> Self {
        let shard = options
            .shard
            .map(|index| format!("-s{index:04}"))
            .unwrap_or_default();
        Self {
            store: store.clone(),
            prefix: format!("{}-{}{shard}", options.writing.prefix(), timestamp14(now())),
            options,
            compression: Arc::default(),
            files: Vec::new(),
            open: None,
            unsynced: Vec::new(),
            unsynced_bytes: 0,
            overhead: 0,
        }
    }

    /// Takes over the first `len` bytes of a file that an earlier process wrote, of which
    /// `overhead` are no captures.
    pub fn adopt(&mut self, path: &Path, len: u64, overhead: u64) -> io::Result<()> {
        self.close_file()?;
        if let Some((prefix, _)) = file_name_of(path).rsplit_once('-') {
            self.prefix = prefix.into();
        }
        let is_finished = path.metadata().is_ok_and(|about| about.len() == len);
        if !is_finished {
            self.open = Some(WarcWriter::reopen(path, len)?);
        }
        self.files.push(path.into());
        self.overhead += overhead;
        Ok(())
    }

    fn start_file(&mut self) -> io::Result<WarcWriter> {
        let input = self.options.per_input.get(self.files.len());
        let numbered = format!(
            "{}-{:05}{}",
            self.prefix,
            self.files.len(),
            self.compression.codec().extension()
        );
        let name = input.map_or(numbered, |input| input.warc_name.clone());
        let mut fields = Head::default()
            .with("software", SOFTWARE)
            .with("format", "WARC File Format 1.1")
            .with(
                "conformsTo",
                "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/",
            )
            .with("leanwarc-format", FORMAT_VERSION)
            .with(UNMARKED_FIELD, "original");
        if let Some(input) = input {
            fields.push("leanwarc-source-file", &input.name);
        }
        for (name, value) in &self.options.writing.info {
            fields.push(name, value);
        }
        let mut info = Record::new(
            RecordType::Warcinfo,
            None,
            now(),
            FIELDS_TYPE,
            self.store.put(&fields.field_bytes())?,
        );
        info.set_filename(&name);
        let path = self.options.folder.new_file(Path::new(&name))?;
        let mut writer = WarcWriter::create(&path, Arc::clone(&self.compression))?;
        writer.write(&info, &self.store)?;
        self.overhead += writer.written();
        self.files.push(path);
        Ok(writer)
    }

    /// Appends a record, and gives the name of its file and its place there. `packed` is its
    /// compressed form, if that has been made already.
    pub fn append(
        &mut self,
        record: &Record,
        packed: Option<&[u8]>,
    ) -> io::Result<(String, Placement)> {
        let writer = match self.open.take() {
            Some(writer) => writer,
            None => self.start_file()?,
        };
        let writer = self.open.insert(writer);
        let place = match packed {
            Some(packed) => writer.write_packed(packed)?,
            None => writer.write(record, &self.store)?,
        };
        let body = record.stored_body();
        if self.options.frees_bodies && body.len > 0 {
            self.unsynced.push((body, place.offset));
            self.unsynced_bytes += body.len;
            if self.unsynced_bytes >= MAX_UNSYNCED {
                writer.sync()?;
                self.free_bodies()?;
            }
        }
        Ok((file_name_of(&self.files[self.files.len() - 1]), place))
    }

    /// To be called once the last file is on the disk as far as it has been written.
    fn free_bodies(&mut self) -> io::Result<()> {
        self.unsynced_bytes = 0;
        for (body, offset) in std::mem::take(&mut self.unsynced) {
            self.store
                .release(body, &self.files[self.files.len() - 1], offset)?;
        }
        Ok(())
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// Where each input gets a file, goes on to that of the input with this `number`.
    pub fn go_to_input(&mut self, number: usize) -> io::Result<()> {
        while self.files.len() < self.options.per_input.len().min(number + 1) {
            self.close_file()?;
            self.open = Some(self.start_file()?);
        }
        Ok(())
    }

    /// Finishes the open file if it is full.
    pub fn roll_over(&mut self) -> io::Result<()> {
        if self.options.per_input.is_empty()
            && self.open.as_ref().is_some_and(|writer| {
                writer.written() >= self.options.writing.rollover.unwrap_or(USUAL_ROLLOVER)
            })
        {
            self.close_file()?;
        }
        Ok(())
    }

    fn close_file(&mut self) -> io::Result<()> {
        if let Some(writer) = self.open.take() {
            writer.finish()?;
        }
        self.free_bodies()
    }

    /// Finishes the last file, and gives them all. An archive without records still has one.
    pub fn finish(&mut self) -> io::Result<Vec<PathBuf>> {
        self.go_to_input(self.options.per_input.len())?;
        if self.files.is_empty() {
            self.open = Some(self.start_file()?);
        }
        self.close_file()?;
        Ok(self.files.clone())
    }
}
