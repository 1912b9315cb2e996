//! The coverage file: what exploring found on each page, kept so that a later run need not explore
//! again.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use jiff::Timestamp;
use leanwarc_archive::{Blob, Journal, Lists, Store, Table, timestamp14};
use leanwarc_crawler::{
    BlockPolicy, Explored, Observation, Origin, Page, RecordId, Recording, Use,
};
use parking_lot::Mutex;
use url::Url;

use crate::context::config::Config;
use crate::error::Error;
use crate::pages::results::Exploration;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;
use crate::state::coverage_v1::{COVERAGE_FORMAT, CoverageLineV1, ExploredPageV1};

/// The captures of a recording, by their URLs and bodies, each with its date.
type CapturesByBody = Lists<(Url, Blob), (RecordId, Option<Timestamp>)>;

pub(crate) struct CoverageFile {
    journal: Mutex<Journal>,
    settings: String,
    /// The pages that were explored with the same settings, by their URLs and timestamps.
    by_page: Table<(Url, String), ExploredPageV1>,
    /// The coverage of all its pages. Exploring stops at code that another page has run, so a
    /// page's own is not enough.
    united: Observation,
    is_empty: bool,
}

impl CoverageFile {
    /// Reads the file that `config` names, or creates it. `browser` is the name and the version of
    /// the run's browser.
    pub fn open(config: &Config, browser: &str, store: &Store) -> Result<Option<Self>, Error> {
        let Some(path) = &config.exploring.coverage else {
            return Ok(None);
        };
        let (effort, time) = (config.exploring.effort_name(), config.exploring.time);
        let settings = format!("{browser}; {effort:?} in {time:?}; pins: {}", config.pins);
        let by_page = store.table();
        let mut united = Observation::default();
        let mut is_empty = true;
        let journal = Journal::open(path, COVERAGE_FORMAT, |CoverageLineV1::Page(entry)| {
            if entry.settings == settings {
                by_page.insert(&(entry.url.clone(), entry.timestamp.clone()), &entry)?;
                is_empty = false;
            }
            united.unite_coverage(&entry.seen);
            Ok(true)
        });
        let journal = journal.map_err(|fault| Error::Coverage(path.into(), fault.to_string()))?;
        Ok(Some(Self {
            journal: Mutex::new(journal),
            settings,
            by_page,
            united,
            is_empty,
        }))
    }

    pub fn save(
        &self,
        page: &Page,
        explored: &Explored,
        seen: &Observation,
        recording: &Recording,
    ) -> io::Result<()> {
        let mut responses = Vec::new();
        for &(id, purpose) in &seen.served {
            let record = recording.record(id)?;
            responses.extend(record.url().map(|url| (url, record.payload, purpose)));
        }
        self.journal
            .lock()
            .append(&CoverageLineV1::Page(ExploredPageV1 {
                url: page.url.clone(),
                timestamp: timestamp14(page.date),
                settings: self.settings.clone(),
                explored: explored.into(),
                responses,
                seen: Observation {
                    served: BTreeSet::new(),
                    ..seen.clone()
                },
            }))
    }

    /// Gives each page its saved exploring, if that saw the bodies that the page has now.
    pub fn recall(
        &mut self,
        pages: &mut PageTable,
        origin: &Origin,
        blocks: Option<&BlockPolicy>,
    ) -> io::Result<()> {
        if self.is_empty {
            return Ok(());
        }
        let captures: CapturesByBody = origin.store.lists();
        for found in origin.recording.records().without_requests() {
            let (at, record) = found?;
            if let Some(url) = record.url() {
                captures.push(&(url, record.payload), &(RecordId(at), record.date()))?;
            }
        }
        for at in 0..pages.rows().len() {
            let row = &pages.rows()[at];
            if row.facts.is_shown
                && !row.is_explored
                && let Some(entry) = self
                    .by_page
                    .get(&(row.url().clone(), timestamp14(row.facts.page.date)))?
                && has_same_code(&entry, row, origin, blocks)?
                && let Some(served) = find_responses(&entry, &row.facts.page, &captures)?
            {
                let mut seen = Observation {
                    served,
                    ..entry.seen
                };
                self.add_united_coverage(&mut seen);
                pages.add_exploration(
                    at,
                    Exploration {
                        seen,
                        outcome: Ok(entry.explored.into()),
                    },
                )?;
            }
        }
        self.united = Observation::default();
        Ok(())
    }

    /// Coverage is united by script later, so the first page with a script can carry that of all
    /// pages.
    fn add_united_coverage(&mut self, seen: &mut Observation) {
        let scripts: BTreeMap<_, _> = self
            .united
            .scripts
            .extract_if(.., |hash, _| seen.scripts.contains_key(hash))
            .collect();
        if !scripts.is_empty() {
            let read = self.united.read.clone();
            let registered = self.united.registered.clone();
            seen.unite_coverage(&Observation {
                scripts,
                read,
                registered,
                ..Observation::default()
            });
        }
    }
}

/// Whether the page has no script or document that it lacked then, and lacks none that it had.
fn has_same_code(
    entry: &ExploredPageV1,
    row: &PageRow,
    origin: &Origin,
    blocks: Option<&BlockPolicy>,
) -> io::Result<bool> {
    for id in row.served_as(Use::Page).chain(row.served_as(Use::Script)) {
        let payload = origin.recording.record(id)?.payload;
        if entry.responses.iter().all(|(_, body, _)| *body != payload) {
            return Ok(false);
        }
    }
    let Some((blocks, first)) = blocks.zip(row.first_seen(&origin.store)?) else {
        return Ok(true);
    };
    Ok(entry
        .responses
        .iter()
        .all(|(url, ..)| !first.blocked.contains_key(url) || blocks.spares(url)))
}

/// The records of this run that hold what the page was served then, unless one is missing.
fn find_responses(
    entry: &ExploredPageV1,
    page: &Page,
    captures: &CapturesByBody,
) -> io::Result<Option<BTreeSet<(RecordId, Use)>>> {
    let mut served = BTreeSet::new();
    for (url, body, purpose) in &entry.responses {
        let same = captures.all(&(url.clone(), *body))?;
        let nearest = same
            .into_iter()
            .min_by_key(|(_, date)| date.map(|date| date.duration_since(page.date).abs()));
        let Some((id, _)) = nearest else {
            return Ok(None);
        };
        served.insert((id, *purpose));
    }
    Ok(Some(served))
}
