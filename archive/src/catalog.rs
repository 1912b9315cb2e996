//! Reads single captures of an archive, for replay. With an index they are read where they lie;
//! without, all of the archive is staged first.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::cdxj::{index_lines, parse_line};
use crate::folder::read_folder;
use crate::post_query::{says_all, start_of};
use crate::revisit::resolve;
use crate::warc_reader::{Fault, next_record, skip_line_ends};
use crate::{
    Contents, Digest, Error, ListedPage, MediaKind, Record, Shelved, Store, ancestors, essence, posted, read,
    request_of, resolve_revisits, unpacking, wacz,
};

const EMPTY_SHA1: &str = "3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ";

/// What is known of a response before it is read.
#[derive(Clone, Debug)]
pub struct Capture {
    /// Its URI.
    pub uri: String,
    /// When it was captured.
    pub date: Timestamp,
    /// The method of its request.
    pub method: String,
    /// The body of its request, as [`posted`] gives it.
    pub posted: String,
    /// The `Referer` of its request.
    pub referrer: Option<String>,
    /// Its media type.
    pub content_type: String,
    /// Its HTTP status.
    pub status: u16,
    /// The digest of its body, in whatever form the archive states it.
    pub digest: String,
}

impl Capture {
    /// Whether it is a document, a script or data with no body. Recorders write those for what came from a cache.
    pub fn is_hollow(&self) -> bool {
        let is_empty = || [EMPTY_SHA1, &Digest::of(b"").hex()].iter().any(|empty| self.digest.ends_with(empty));
        let is_text =
            || MediaKind::of(&self.content_type) != MediaKind::Other || essence(&self.content_type).ends_with("json");
        (self.status, self.method.as_str()) == (200, "GET") && is_text() && is_empty()
    }

    /// `None` if `record` is no answer to a request.
    pub fn of(record: &Record, request: Option<&Record>, store: &Store) -> io::Result<Option<Self>> {
        let is_answer = (record.is("response") && record.http.is_some()) || record.is("resource");
        let Some(uri) = record.uri().filter(|_| is_answer) else { return Ok(None) };
        let method = request.and_then(|request| request.http.as_ref()).map_or("GET", |http| http.method());
        let posted = match request.filter(|_| method != "GET") {
            Some(request) => posted(request.content_type(), &start_of(request, store)?),
            None => String::new(),
        };
        Ok(Some(Self {
            uri: uri.into(),
            date: record.date().unwrap_or_default(),
            method: method.into(),
            posted,
            referrer: request.and_then(|request| request.header("referer")).map(Into::into),
            content_type: record.content_type().into(),
            status: record.status().unwrap_or(200),
            digest: record.payload.digest.to_string(),
        }))
    }
}

enum Place {
    Staged(Shelved<Record>),
    /// A revisit names the capture that has its body.
    Stored {
        file: u32,
        offset: u64,
        original: Option<u32>,
    },
}

/// The captures of one archive.
pub struct Catalog {
    /// The pages that it lists.
    pub pages: Vec<ListedPage>,
    /// Places where it is cut or corrupt, as far as opening it has shown.
    pub damage: Vec<Error>,
    /// Where bodies are staged.
    pub store: Store,
    places: Vec<Place>,
    files: Vec<PathBuf>,
}

impl Catalog {
    /// Opens a file of any format, a folder of such, or one with `index.cdxj` and `archive/` and those that it builds on.
    /// A capture's place in the list is what [`record`](Self::record) takes.
    pub fn open(path: &Path, store: Store) -> Result<(Self, Vec<Capture>), Error> {
        let mut catalog = Self { pages: Vec::new(), damage: Vec::new(), store, places: Vec::new(), files: Vec::new() };
        let mut captures = Vec::new();
        if path.is_dir() && !path.join("index.cdxj").exists() {
            captures = catalog.stage(read_folder(path, &catalog.store)?)?;
        } else if path.is_dir() {
            for dir in [path.into()].into_iter().chain(ancestors(path)?) {
                let index = dir.join("index.cdxj");
                captures.extend(
                    catalog
                        .take_index(&index, index_lines(&index)?, |name| Some((dir.join("archive").join(name), 0)))?,
                );
            }
        } else if let Some(layout) = wacz::layout(path) {
            catalog.pages = layout.pages;
            let lines = layout.index.into_iter().map(Ok);
            captures = catalog.take_index(path, lines, |name| Some((path.into(), *layout.warcs.get(name)?)))?;
        } else {
            captures = catalog.stage(read(path, &catalog.store)?)?;
        }
        catalog.link_revisits(&mut captures);
        Ok((catalog, captures))
    }

    fn stage(&mut self, mut contents: Contents) -> Result<Vec<Capture>, Error> {
        (self.pages, self.damage) = (contents.pages, contents.damage);
        resolve_revisits(&mut contents.records, None);
        let (records, mut captures) = (contents.records, Vec::new());
        for (record, request) in records.iter().zip(request_of(records.iter())) {
            let capture = Capture::of(&record, request.map(|at| records.get(at)).as_ref(), &self.store)
                .map_err(Error::Staging)?;
            self.places.extend(capture.is_some().then(|| Place::Staged(self.store.shelve(&record))));
            captures.extend(capture);
        }
        Ok(captures)
    }

    /// `locate` gives the file that holds a WARC, and where in it that starts.
    fn take_index(
        &mut self,
        index: &Path,
        lines: impl Iterator<Item = Result<String, Error>>,
        locate: impl Fn(&str) -> Option<(PathBuf, u64)>,
    ) -> Result<Vec<Capture>, Error> {
        let (mut captures, mut files, mut read) = (Vec::new(), HashMap::new(), 0);
        for line in lines {
            let line = line?;
            let place = read;
            read += line.len() as u64 + 1;
            let Some((mut capture, name, offset)) = parse_line(&line) else {
                if !line.trim().is_empty() && !line.starts_with('!') {
                    let cause = "this line of the index cannot be read".into();
                    self.damage.push(Error::Damaged { file: index.display().to_string(), offset: place, cause });
                }
                continue;
            };
            if !files.contains_key(&name) {
                let lacking =
                    || Error::Format { path: index.into(), cause: format!("its index names {name}, which it lacks") };
                let (path, start) = locate(&name).ok_or_else(lacking)?;
                File::open(&path).map_err(|cause| Error::Unreadable { path: path.clone(), cause })?;
                files.insert(name.clone(), (self.files.len() as u32, start));
                self.files.push(path);
            }
            let (file, offset) = (files[&name].0, files[&name].1.saturating_add(offset));
            // An index cuts a long body short, and writers spell JSON's words in two ways. The
            // request, which follows its response, has the body itself.
            let has_word = ["=true", "=false", "=null"].iter().any(|word| capture.posted.contains(word));
            if capture.method != "GET"
                && (has_word || !says_all(&capture.posted))
                && let Ok([response, request]) = read_at(&self.files[file as usize], offset, &self.store)
                && request.is("request")
                && let Ok(Some(whole)) = Capture::of(&response, Some(&request), &self.store)
            {
                capture.posted = whole.posted;
            }
            self.places.push(Place::Stored { file, offset, original: None });
            captures.push(capture);
        }

        Ok(captures)
    }

    fn link_revisits(&mut self, captures: &mut [Capture]) {
        let is_revisit = |capture: &Capture| capture.content_type == "warc/revisit";
        let originals = captures.iter().enumerate().filter(|(_, capture)| !is_revisit(capture));
        let originals: HashMap<_, _> = originals.map(|(at, capture)| (capture.digest.clone(), at)).collect();
        for at in 0..captures.len() {
            if let (true, Some(&first), Place::Stored { original, .. }) =
                (is_revisit(&captures[at]), originals.get(&captures[at].digest), &mut self.places[at])
            {
                *original = Some(first as u32);
                captures[at].content_type = captures[first].content_type.clone();
            }
        }
    }

    /// A capture with its body in the store. It is still a revisit if the archive lacks its original.
    pub fn record(&self, at: usize) -> Result<Record, Error> {
        match self.places[at] {
            Place::Staged(record) => {
                let record = self.store.unshelve(record);
                self.store.check().map(|()| record).map_err(Error::Staging)
            }
            Place::Stored { file, offset, original } => {
                let [mut record] = read_at(&self.files[file as usize], offset, &self.store)?;
                if let Some(at) = original {
                    resolve(&mut record, &self.record(at as usize)?);
                }
                Ok(record)
            }
        }
    }
}

/// The next records from a place in a file.
pub(crate) fn read_at<const N: usize>(path: &Path, offset: u64, store: &Store) -> Result<[Record; N], Error> {
    let records = || {
        let (mut source, mut records) = (unpacking::open_at(File::open(path)?, offset)?, Vec::new());
        let allowance = source.get_ref().allowance.clone();
        loop {
            match records.try_into() {
                Ok(all) => return Ok(all),
                Err(some) => records = some,
            }
            skip_line_ends(&mut source)?;
            records.push(next_record(&mut source, &allowance, store)?);
        }
    };
    let damaged = |cause| Error::Damaged { file: path.display().to_string(), offset, cause };
    records().map_err(|fault| match fault {
        Fault::Garbled(cause) | Fault::Overlong(cause, _) => damaged(cause),
        Fault::Broken(cause) => damaged(cause.to_string()),
        Fault::Staging(cause) => Error::Staging(cause),
    })
}
