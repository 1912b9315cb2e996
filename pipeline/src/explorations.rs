//! The coverage file: what exploring found on each page, kept so that a later run need not explore again.
//!
//! It is JSON lines, each a gzip member of its own, so a run that is killed loses only the last.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use leanwarc_archive::{Blob, timestamp14};
use leanwarc_crawler::{Explored, Observation, Origin, RecordId, Use};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::Error;
use crate::pages::PageRun;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Line {
    LeanwarcCoverage { version: u32 },
    Page(Box<Entry>),
}

#[derive(Serialize, Deserialize)]
struct Entry {
    url: Url,
    timestamp: String,
    /// How it was explored. Only a run with the same settings can use it.
    settings: String,
    explored: Explored,
    responses: Vec<(Url, Blob, Use)>,
    seen: Observation,
}

pub(crate) struct Explorations {
    file: Mutex<File>,
    settings: String,
    entries: Vec<Entry>,
}

fn append(file: &mut File, line: &Line) -> io::Result<()> {
    let mut member = GzEncoder::new(Vec::new(), Compression::default());
    member.write_all((serde_json::to_string(line)? + "\n").as_bytes())?;
    file.write_all(&member.finish()?)
}

impl Explorations {
    /// Reads `path`, or creates it.
    pub fn open(path: &Path, settings: String) -> Result<Self, Error> {
        Self::read(path, settings).map_err(|fault| Error::Coverage(path.into(), fault.to_string()))
    }

    fn read(path: &Path, settings: String) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        file.try_lock().map_err(|_| io::Error::other("another run is using it"))?;
        if file.metadata()?.len() == 0 {
            append(&mut file, &Line::LeanwarcCoverage { version: VERSION })?;
            file.rewind()?;
        }
        let (mut source, mut entries, mut end) = (BufReader::new(&file), Vec::new(), 0);
        while !source.fill_buf()?.is_empty() {
            match serde_json::from_reader(BufReader::new(GzDecoder::new(&mut source))) {
                Ok(Line::LeanwarcCoverage { version: VERSION }) => {}
                Ok(Line::LeanwarcCoverage { version }) => {
                    return Err(io::Error::other(format!("its format {version} needs a later leanwarc")));
                }
                _ if end == 0 => return Err(io::Error::other("it is not a coverage file")),
                Ok(Line::Page(entry)) => entries.push(*entry),
                Err(fault) if fault.is_eof() || fault.io_error_kind() == Some(io::ErrorKind::UnexpectedEof) => {
                    file.set_len(end)?;
                    break;
                }
                Err(_) => return Err(io::Error::other(format!("it is damaged after byte {end}"))),
            }
            end = source.stream_position()?;
        }
        Ok(Self { file: Mutex::new(file), settings, entries })
    }

    pub fn save(&self, run: &PageRun, seen: &Observation, origin: &Origin) -> io::Result<()> {
        let Some(explored) = run.explored else { return Ok(()) };
        let responses = seen.served.iter().filter_map(|&(id, purpose)| {
            let record = origin.recording.get(id);
            Some((record.url()?, record.payload, purpose))
        });
        let entry = Entry {
            url: run.page.url.clone(),
            timestamp: timestamp14(run.page.date),
            settings: self.settings.clone(),
            explored,
            responses: responses.collect(),
            seen: Observation { served: Default::default(), ..seen.clone() },
        };
        append(&mut self.file.lock(), &Line::Page(entry.into()))
    }

    /// Gives each page its saved exploring, if that saw the bodies that the page has now.
    pub fn recall(&mut self, pages: &mut [PageRun], origin: &Origin) {
        let entries = std::mem::take(&mut self.entries);
        // Exploring stops at code that another page has run, so a page's share is not enough.
        let mut all = Observation::default();
        entries.iter().for_each(|entry| all.unite_coverage(&entry.seen));
        let by_page: HashMap<_, _> = entries
            .iter()
            .filter(|entry| entry.settings == self.settings)
            .map(|entry| ((&entry.url, entry.timestamp.clone()), entry))
            .collect();
        let mut held = HashMap::<_, Vec<_>>::new();
        for (at, record) in origin.recording.records().iter().enumerate().filter(|(_, record)| !record.is("request")) {
            record.url().into_iter().for_each(|url| held.entry((url, record.payload)).or_default().push(RecordId(at)));
        }
        let mut recalled = Vec::new();
        for run in pages.iter_mut().filter(|run| run.is_shown) {
            let Some(entry) = by_page.get(&(&run.page.url, timestamp14(run.page.date))) else { continue };
            let find = |(url, body, purpose): &(Url, Blob, Use)| {
                let apart = |id: &RecordId| {
                    origin.recording.get(*id).date().map(|date| date.duration_since(run.page.date).abs())
                };
                Some((held.get(&(url.clone(), *body))?.iter().copied().min_by_key(apart)?, *purpose))
            };
            let had = |id| entry.responses.iter().any(|(_, body, _)| *body == origin.recording.get(id).payload);
            let has_new_code = run.served().any(|(id, purpose)| matches!(purpose, Use::Page | Use::Script) && !had(id));
            let Some(served) = entry.responses.iter().map(find).collect::<Option<_>>().filter(|_| !has_new_code) else {
                continue;
            };
            run.explored = Some(entry.explored);
            run.seen.push(Observation { served, ..entry.seen.clone() });
            recalled.extend(run.seen.last_mut());
        }
        // Coverage is united by script later, so one page can carry a script's for all.
        for seen in recalled {
            let scripts = all.scripts.extract_if(.., |hash, _| seen.scripts.contains_key(hash)).collect();
            let share = Observation { scripts, ..Observation::default() };
            if !share.scripts.is_empty() {
                seen.unite_coverage(&Observation {
                    read: all.read.clone(),
                    registered: all.registered.clone(),
                    ..share
                });
            }
        }
    }
}
