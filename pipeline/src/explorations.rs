//! The coverage file: what exploring found on each page, kept so that a later run need not explore again.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use leanwarc_archive::{Blob, Journal, timestamp14};
use leanwarc_crawler::{Explored, Observation, Origin, Page, RecordId, Screen, Use};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::Error;
use crate::pages::PageRun;

const FORMAT: (&str, u64) = ("leanwarc-coverage", 1);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Line {
    Page(Entry),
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
    journal: Mutex<Journal>,
    settings: String,
    entries: Vec<Entry>,
}

impl Explorations {
    /// Reads `path`, or creates it.
    pub fn open(path: &Path, settings: String) -> Result<Self, Error> {
        let mut entries = Vec::new();
        let journal = Journal::open(path, FORMAT, |Line::Page(entry)| {
            entries.push(entry);
            Ok(true)
        });
        let journal = journal.map_err(|fault| Error::Coverage(path.into(), fault.to_string()))?;
        Ok(Self { journal: Mutex::new(journal), settings, entries })
    }

    pub fn save(&self, page: &Page, explored: Explored, seen: &Observation, origin: &Origin) -> io::Result<()> {
        let responses = seen.served.iter().filter_map(|&(id, purpose)| {
            let record = origin.recording.get(id);
            Some((record.url()?, record.payload, purpose))
        });
        let entry = Entry {
            url: page.url.clone(),
            timestamp: timestamp14(page.date),
            settings: self.settings.clone(),
            explored,
            responses: responses.collect(),
            seen: Observation { served: Default::default(), ..seen.clone() },
        };
        self.journal.lock().append(&Line::Page(entry))
    }

    /// Gives each page its saved exploring, if that saw the bodies that the page has now.
    pub fn recall(&mut self, pages: &mut [PageRun], origin: &Origin, screen: Option<&Screen>) {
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
            if let Some(url) = record.url() {
                held.entry((url, record.payload)).or_default().push(RecordId(at));
            }
        }

        for run in pages.iter_mut().filter(|run| run.is_shown && !run.is_explored) {
            let Some(entry) = by_page.get(&(&run.page.url, timestamp14(run.page.date))) else { continue };
            let find = |(url, body, purpose): &(Url, Blob, Use)| {
                let apart = |id: &RecordId| {
                    origin.recording.get(*id).date().map(|date| date.duration_since(run.page.date).abs())
                };
                Some((held.get(&(url.clone(), *body))?.iter().copied().min_by_key(apart)?, *purpose))
            };
            let had = |id| entry.responses.iter().any(|(_, body, _)| *body == origin.recording.get(id).payload);
            let has_new_code = run.served().any(|(id, purpose)| matches!(purpose, Use::Page | Use::Script) && !had(id));
            let blocked = run.first_seen(&origin.store).blocked;
            let has_lost_code = entry
                .responses
                .iter()
                .any(|(url, ..)| blocked.contains_key(url) && screen.is_some_and(|screen| !screen.spares(url)));
            let Some(served) =
                entry.responses.iter().map(find).collect::<Option<_>>().filter(|_| !has_new_code && !has_lost_code)
            else {
                continue;
            };
            (run.is_explored, run.explored) = (true, Some(entry.explored));
            let mut seen = Observation { served, ..entry.seen.clone() };
            // Coverage is united by script later, so one page can carry a script's for all.
            let scripts: BTreeMap<_, _> =
                all.scripts.extract_if(.., |hash, _| seen.scripts.contains_key(hash)).collect();
            if !scripts.is_empty() {
                seen.unite_coverage(&Observation {
                    scripts,
                    read: all.read.clone(),
                    registered: all.registered.clone(),
                    ..Observation::default()
                });
            }
            run.note(seen, &origin.store);
        }
    }
}
