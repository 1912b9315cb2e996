//! Reads a WACZ: a ZIP of WARCs with their index and a list of pages. No name in it is ever used as
//! a path.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::read::DeflateDecoder;
use serde_json::Value;
use zip::{CompressionMethod, ZipArchive};

use crate::error::Error;
use crate::files::limits::{Allowance, ITEM_COST};
use crate::files::tape::Tape;
use crate::files::unpacking;
use crate::import::contents::{ALIASES_NAME, Contents, ListedPage};
use crate::import::salvage::{InputPlace, read_records};
use crate::store::bodies::{Store, copy_all};
use crate::warc::dates::parse_date;

const MAX_ENTRIES: usize = 100_000;

struct Package {
    /// What messages call it.
    name: String,
    /// Whether it lies in another package. Browsertrix gives a whole crawl as a ZIP of WACZ files.
    is_part: bool,
    /// The [number](Store::note_input) of the outer file.
    input: Option<u32>,
    allowance: Allowance,
    contents: Contents,
}

pub(crate) fn read(file: &File, path: &Path, store: &Store) -> Result<Contents, Error> {
    let name = path.display().to_string();
    let allowance = Allowance::of(file, store.max_unpacked);
    let mut package = Package {
        name,
        is_part: false,
        input: store.note_input(path, file),
        allowance,
        contents: Contents::new(store),
    };
    let lack = package.take_all(file)?;
    match package.contents.damage.last() {
        _ if !package.contents.records.is_empty() => Ok(package.contents),
        Some(Error::Damaged {
            file,
            offset,
            cause,
        }) if *cause != lack => Err(Error::format(
            path,
            format!("{lack}; {file} is damaged at byte {offset}: {cause}"),
        )),
        _ => Err(Error::format(path, lack)),
    }
}

impl Package {
    /// Reads each entry. Gives what to say of the file if none of them has held a record.
    fn take_all(&mut self, file: &File) -> Result<String, Error> {
        match ZipArchive::new(BufReader::new(file)) {
            Ok(zip) if zip.len() > MAX_ENTRIES => Ok(format!(
                "it has {} entries, and the limit is {MAX_ENTRIES}",
                zip.len()
            )),
            Ok(mut zip) => {
                for index in 0..zip.len() {
                    let name = zip
                        .name_for_index(index)
                        .and_then(Result::ok)
                        .unwrap_or_default()
                        .into_owned();
                    let entry = zip.by_index(index).map_err(io::Error::from);
                    let stored = entry.as_ref().ok().filter(|entry| {
                        !self.is_part && entry.compression() == CompressionMethod::Stored
                    });
                    let place = self.input.zip(stored.and_then(|entry| entry.data_start()));
                    self.take(
                        &name,
                        place.map(|(input, start)| InputPlace { input, start }),
                        entry,
                    )?;
                }
                Ok("it is a ZIP file with no readable WARC under archive/".into())
            }
            Err(cause) => {
                let lack = format!("it is not a whole ZIP file ({cause})");
                self.contents.note_damage(
                    &self.name,
                    file.metadata().map_or(0, |about| about.len()),
                    &lack,
                );
                self.take_by_local_headers(file).map(|()| lack)
            }
        }
    }

    /// Reads a package that lies in this one. A ZIP file is read from its end, so it is copied out
    /// first.
    fn take_part(&mut self, name: String, entry: io::Result<impl Read>) -> Result<(), Error> {
        let mut copy = self
            .contents
            .records
            .store()
            .scratch_file()
            .map_err(Error::Staging)?;
        let outcome = match entry.and_then(|entry| unpacking::open(entry, &self.allowance)) {
            Ok(source) => copy_all(source, &mut copy).map_err(Error::Staging)?,
            Err(cause) => Err(cause),
        };
        if let Err(cause) = outcome {
            self.contents.note_damage(&name, 0, cause);
        }
        let outer = std::mem::replace(&mut self.name, name);
        let count = self.contents.records.len();
        self.is_part = true;
        let lack = self.take_all(copy.file())?;
        if self.contents.records.len() == count {
            self.contents.note_damage(&self.name, 0, lack);
        }
        (self.name, self.is_part) = (outer, false);
        Ok(())
    }

    fn take(
        &mut self,
        name: &str,
        place: Option<InputPlace>,
        entry: io::Result<impl Read>,
    ) -> Result<(), Error> {
        let file = format!("{} ({name})", self.name);
        if self.allowance.is_spent() || name.starts_with("__MACOSX") || name.ends_with(ALIASES_NAME)
        {
            return Ok(());
        }
        if name.to_ascii_lowercase().ends_with(".wacz") {
            if self.is_part {
                self.contents
                    .note_damage(&file, 0, "packages lie three deep; unzip the outer one");
                return Ok(());
            }
            return self.take_part(file, entry);
        }
        if !(lies_in(name, "archive") || is_page_list(name)) {
            return Ok(());
        }
        if !is_page_list(name) {
            self.contents
                .parts
                .push((name.into(), self.contents.records.len()));
        }
        let outcome = match entry.and_then(|entry| unpacking::open(entry, &self.allowance)) {
            Ok(entry) if is_page_list(name) => self
                .allowance
                .lines(entry, |line| self.contents.pages.extend(listed_page(line))),
            Ok(mut entry) => read_records(&mut entry, &file, place, &mut self.contents)?
                .then_some(())
                .ok_or(io::Error::other("it is not a WARC")),
            Err(cause) => Err(cause),
        };
        if let Err(cause) = outcome {
            self.contents.note_damage(&file, 0, cause);
        }
        Ok(())
    }

    /// A ZIP file lists its entries at its end, so one that is cut has only the header before each.
    fn take_by_local_headers(&mut self, mut file: &File) -> Result<(), Error> {
        let entries =
            local_headers(file, &self.allowance).map_err(Error::unreadable(self.name.as_ref()))?;
        for (at, entry) in entries.iter().enumerate() {
            let len = entries
                .get(at + 1)
                .map_or(u64::MAX, |next| next.header.saturating_sub(entry.data));
            let data = file
                .seek(SeekFrom::Start(entry.data))
                .map(|_| file.take(len));
            match entry.is_stored {
                true => self.take(&entry.name, None, data),
                false => self.take(&entry.name, None, data.map(DeflateDecoder::new)),
            }?;
        }
        Ok(())
    }
}

struct LocalHeader {
    name: String,
    is_stored: bool,
    /// Where its header starts, and its data.
    header: u64,
    data: u64,
}

/// The `zip` crate finds a header only by the size of the entry before it, which streaming writers
/// state too late.
fn local_headers(mut file: &File, allowance: &Allowance) -> io::Result<Vec<LocalHeader>> {
    file.rewind()?;
    let mut tape = Tape::new(file);
    let mut entries = Vec::new();
    let mut from = 0;
    while entries.len() < MAX_ENTRIES
        && tape.find(b"PK\x03\x04", from)?
        && allowance.spend(ITEM_COST).is_ok()
    {
        let header = tape.place();
        let mut fixed = [0; 30];
        let mut name = String::new();
        from = header + 1;
        if tape.read_exact(&mut fixed).is_err() {
            break;
        }
        let [method, name_len, extra_len] =
            [8, 26, 28].map(|at| u64::from(u16::from_le_bytes([fixed[at], fixed[at + 1]])));
        if matches!(method, 0 | 8)
            && name_len < 1024
            && tape
                .by_ref()
                .take(name_len)
                .read_to_string(&mut name)
                .is_ok()
        {
            entries.push(LocalHeader {
                name,
                is_stored: method == 0,
                header,
                data: tape.place() + extra_len,
            });
        }
    }
    Ok(entries)
}

/// Whether the file at `path` is a package with a signature.
pub fn is_signed_package(path: &Path) -> bool {
    let digest = || {
        let file = path.is_file().then(|| File::open(path).ok())??;
        let mut start = [0; 2];
        (&file)
            .read_exact(&mut start)
            .ok()
            .filter(|()| start == *b"PK")?;
        let mut zip = ZipArchive::new(BufReader::new(file)).ok()?;
        let entry = zip.by_name("datapackage-digest.json").ok()?;
        serde_json::from_reader::<_, Value>(entry.take(1 << 20)).ok()
    };
    digest().is_some_and(|digest| digest["signedData"].is_object())
}

fn is_page_list(name: &str) -> bool {
    lies_in(name, "pages") && name.ends_with(".jsonl")
}

fn lies_in(name: &str, folder: &str) -> bool {
    name.split('/').rev().skip(1).any(|part| part == folder)
        && !name.ends_with('/')
        && !name.starts_with("__MACOSX")
}

/// What it takes to read a package's records where they lie.
#[derive(Default)]
pub(crate) struct Layout {
    /// Where each WARC starts, by its file name.
    pub warcs: HashMap<String, u64>,
    pub index: Vec<String>,
    pub pages: Vec<ListedPage>,
}

/// `None` if the file is no package, has no index, or has compressed its WARCs a second time.
pub(crate) fn layout(path: &Path, store: &Store) -> Option<Layout> {
    let file = File::open(path).ok()?;
    let allowance = Allowance::of(&file, store.max_unpacked);
    let mut layout = Layout::default();
    let mut zip = ZipArchive::new(BufReader::new(file))
        .ok()
        .filter(|zip| zip.len() <= MAX_ENTRIES)?;
    for index in 0..zip.len() {
        let name = zip.name_for_index(index)?.ok()?.into_owned();
        let entry = zip.by_index(index).ok()?;
        if lies_in(&name, "archive") {
            if entry.compression() != CompressionMethod::Stored {
                return None;
            }
            let start = entry.data_start()?;
            layout.warcs.insert(name.rsplit('/').next()?.into(), start);
        } else if lies_in(&name, "indexes") && name.contains(".cdx") {
            allowance
                .lines(unpacking::open(entry, &allowance).ok()?, |line| {
                    layout.index.push(line.into())
                })
                .ok()?;
        } else if is_page_list(&name) {
            allowance
                .lines(unpacking::open(entry, &allowance).ok()?, |line| {
                    layout.pages.extend(listed_page(line))
                })
                .ok()?;
        }
    }
    layout.index.retain(|line| !line.contains(ALIASES_NAME));
    Some(layout).filter(|layout| layout.index.iter().any(|line| line.ends_with('}')))
}

fn listed_page(line: &str) -> Option<ListedPage> {
    let page: Value = serde_json::from_str(line).ok()?;
    let date = page["ts"].as_str().and_then(parse_date);
    Some(ListedPage {
        url: page["url"].as_str()?.into(),
        date,
        title: page["title"].as_str().map(Into::into),
    })
}
