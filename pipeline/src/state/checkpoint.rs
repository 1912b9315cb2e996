//! The owner of all that `--resume` needs: the journal of a run's visits.
//!
//! A process that resumes the run goes through the same stages, and takes the outcome of each visit
//! from here if it can. All else is worked out again.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use leanwarc_archive::{Digest, Journal, JournalFormat, Records, Saved, Store};
use leanwarc_crawler::{CrawlContext, Observation, Page, PageLinks};
use parking_lot::Mutex;

use crate::pages::results::{CrawlEnd, Exploration, Findings, FirstVisit, Snapshot};
use crate::state::steps_v1::{ExploredV1, FirstVisitV1, StepLineV1, StepV1};

const FORMAT: JournalFormat = JournalFormat {
    name: "leanwarc-steps",
    version: 1,
};

type StoredExploration = (Observation, Result<ExploredV1, String>);

/// The steps of earlier processes that have not been taken up yet.
#[derive(Default)]
struct EarlierSteps {
    decoded_inputs: Option<Digest>,
    exact_inputs: Option<Digest>,
    /// How many records there were when the last page had been loaded.
    loaded_records: usize,
    loaded: Vec<SavedVisit>,
    ended: Option<CrawlEnd>,
    snapshots: HashMap<Page, Snapshot>,
    explored: HashMap<Page, Vec<Saved<StoredExploration>>>,
    is_explored: bool,
    verified: HashMap<(Page, u32), Saved<Result<Findings, String>>>,
}

/// The first visit of a page by an earlier process. It waits in the store's database.
pub(crate) struct SavedVisit {
    pub page: Page,
    stored: Saved<(Box<FirstVisitV1>, PageLinks)>,
}

impl SavedVisit {
    pub fn load(&self, store: &Store) -> io::Result<(FirstVisit, PageLinks)> {
        let (visit, links) = store.load(self.stored)?;
        Ok(((*visit).into(), links))
    }
}

impl EarlierSteps {
    /// A further page may change what is blocked, and further exploring changes what is cut.
    fn forget_what_follows(&mut self, step: &StepV1, records: usize) {
        match *step {
            StepV1::Inputs { exact, decoded } => {
                *self = Self {
                    exact_inputs: Some(exact),
                    decoded_inputs: Some(decoded),
                    ..Self::default()
                };
            }
            StepV1::Loaded { .. } => {
                self.loaded_records = records;
                self.ended = None;
                self.is_explored = false;
                self.explored.clear();
                self.verified.clear();
            }
            StepV1::Explored { .. } => self.verified.clear(),
            _ => {}
        }
    }

    fn add(&mut self, step: StepV1, records: usize, store: &Store) -> io::Result<()> {
        self.forget_what_follows(&step, records);
        match step {
            StepV1::Read(digest) => self.decoded_inputs = Some(digest),
            StepV1::Inputs { .. } => {}
            StepV1::Loaded { run, onward } => {
                self.loaded.push(SavedVisit {
                    page: run.page.clone(),
                    stored: store.save(&(run, onward))?,
                });
            }
            StepV1::AllExplored => self.is_explored = true,
            StepV1::Ended(end) => self.ended = Some(end),
            StepV1::Portrayed { page, outcome } => {
                self.snapshots.insert(page, outcome);
            }
            StepV1::Explored {
                page,
                seen,
                outcome,
            } => {
                self.explored
                    .entry(page)
                    .or_default()
                    .push(store.save(&(*seen, outcome))?);
            }
            StepV1::Verified {
                page,
                round,
                outcome,
            } => {
                self.verified.insert((page, round), store.save(&outcome)?);
            }
        }
        Ok(())
    }
}

/// How the inputs of a run compare with those that its saved steps were made from.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum InputsMatch {
    /// They are the same, or nothing is saved.
    Same,
    /// They are the same files, but this release decodes them in another way. The saved steps are
    /// dropped.
    ReadAnew,
    Different,
}

pub(crate) struct Checkpoint {
    crawl: Arc<CrawlContext>,
    journal: Mutex<Journal>,
    earlier: Mutex<EarlierSteps>,
}

impl Checkpoint {
    pub fn open(path: &Path, crawl: &Arc<CrawlContext>) -> io::Result<Self> {
        let origin = &crawl.origin;
        let mut earlier = EarlierSteps::default();
        let journal = Journal::open(path, FORMAT, |StepLineV1 { records, step }| {
            // A crawl may have lost its last responses. Inputs that have changed are refused later.
            let is_usable = !origin.has_lost_records(records);
            if is_usable {
                earlier.add(step, records, &origin.store)?;
            }
            Ok(is_usable)
        })?;
        Ok(Self {
            crawl: Arc::clone(crawl),
            journal: Mutex::new(journal),
            earlier: Mutex::new(earlier),
        })
    }

    /// A step is not saved if the disk has failed, since its visit may then have seen less than
    /// there is.
    fn save(&self, step: &StepV1) -> io::Result<()> {
        self.crawl.origin.check_disk()?;
        let records = self.crawl.origin.recording.count();
        self.earlier.lock().forget_what_follows(step, records);
        self.journal.lock().append(&StepLineV1 { records, step })
    }

    /// Saved steps name records by their places, so the inputs have to be the same to the record.
    pub fn check_inputs(&self) -> io::Result<InputsMatch> {
        let InputDigests { exact, decoded } =
            InputDigests::of(&self.crawl.origin.recording.records())?;
        let earlier = self.earlier.lock();
        let outcome = match (earlier.decoded_inputs, earlier.exact_inputs) {
            (Some(saved), _) if saved == decoded => return Ok(InputsMatch::Same),
            (_, Some(saved)) if saved != exact => return Ok(InputsMatch::Different),
            (Some(_), _) => InputsMatch::ReadAnew,
            (None, _) => InputsMatch::Same,
        };
        drop(earlier);
        self.save(&StepV1::Inputs { exact, decoded })?;
        Ok(outcome)
    }

    pub fn save_first_visit(&self, visit: &FirstVisit, links: &PageLinks) -> io::Result<()> {
        self.save(&StepV1::Loaded {
            run: Box::new(visit.into()),
            onward: links.clone(),
        })
    }

    /// The first visits of earlier processes, in the order in which they ended.
    pub fn take_first_visits(&self) -> Vec<SavedVisit> {
        std::mem::take(&mut self.earlier.lock().loaded)
    }

    /// How many records there were when the last page had been loaded.
    pub fn loaded_records(&self) -> usize {
        self.earlier.lock().loaded_records
    }

    pub fn save_crawl_end(&self, end: &CrawlEnd) -> io::Result<()> {
        self.save(&StepV1::Ended(end.clone()))
    }

    pub fn take_crawl_end(&self) -> Option<CrawlEnd> {
        self.earlier.lock().ended.take()
    }

    pub fn save_snapshot(&self, page: &Page, snapshot: &Snapshot) -> io::Result<()> {
        self.save(&StepV1::Portrayed {
            page: page.clone(),
            outcome: *snapshot,
        })
    }

    pub fn take_snapshot(&self, page: &Page) -> Option<Snapshot> {
        self.earlier.lock().snapshots.remove(page)
    }

    pub fn save_exploration(&self, page: &Page, exploration: &Exploration) -> io::Result<()> {
        let outcome = exploration
            .outcome
            .as_ref()
            .map(Into::into)
            .map_err(Clone::clone);
        self.save(&StepV1::Explored {
            page: page.clone(),
            seen: Box::new(exploration.seen.clone()),
            outcome,
        })
    }

    pub fn take_explorations(&self, page: &Page) -> io::Result<Vec<Exploration>> {
        let all = self
            .earlier
            .lock()
            .explored
            .remove(page)
            .unwrap_or_default();
        let load = |saved| {
            let (seen, outcome): StoredExploration = self.crawl.origin.store.load(saved)?;
            Ok(Exploration {
                seen,
                outcome: outcome.map(Into::into),
            })
        };
        all.into_iter().map(load).collect()
    }

    pub fn save_all_explored(&self) -> io::Result<()> {
        self.save(&StepV1::AllExplored)
    }

    pub fn is_all_explored(&self) -> bool {
        self.earlier.lock().is_explored
    }

    /// Saves what a round of verifying found on a page, or why it broke off.
    pub fn save_findings(
        &self,
        page: &Page,
        round: u32,
        outcome: &Result<Findings, String>,
    ) -> io::Result<SavedFindings> {
        self.save(&StepV1::Verified {
            page: page.clone(),
            round,
            outcome: outcome.clone(),
        })?;
        self.crawl.origin.store.save(outcome).map(SavedFindings)
    }

    pub fn take_findings(&self, page: &Page, round: u32) -> Option<SavedFindings> {
        self.earlier
            .lock()
            .verified
            .remove(&(page.clone(), round))
            .map(SavedFindings)
    }
}

/// The outcome of verifying one page once. It waits in the store's database until all pages have
/// had their round.
pub(crate) struct SavedFindings(Saved<Result<Findings, String>>);

impl SavedFindings {
    pub fn load(&self, store: &Store) -> io::Result<Result<Findings, String>> {
        store.load(self.0)
    }
}

/// Hashes of each record's URI, date and body, in order, to detect changed inputs on resume.
pub(crate) struct InputDigests {
    /// With the bodies as the inputs hold them. This stays the same when a later release decodes a
    /// body, or resolves a revisit, that this one does not.
    exact: Digest,
    pub decoded: Digest,
}

impl InputDigests {
    pub fn of(records: &Records) -> io::Result<Self> {
        let mut exact = Digest::of(b"");
        let mut decoded = Digest::of(b"");
        for found in records.scan() {
            let (_, record) = found?;
            let uri = record.target_uri();
            let stated_date = record.stated_date();
            let body = record
                .as_read
                .as_ref()
                .map_or(record.payload, |as_read| as_read.body);
            exact =
                Digest::of(format!("{exact} {uri:?} {stated_date:?} {}", body.digest).as_bytes());
            decoded = Digest::of(
                format!(
                    "{decoded} {uri:?} {:?} {}",
                    record.date(),
                    record.payload.digest
                )
                .as_bytes(),
            );
        }
        Ok(Self { exact, decoded })
    }
}
