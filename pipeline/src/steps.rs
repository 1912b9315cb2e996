//! The journal of a run's visits. A process that resumes the run goes through the same stages, and takes
//! the outcome of each visit from here if it can. All else is worked out again.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use leanwarc_archive::{Digest, Journal, Shelved, Store};
use leanwarc_crawler::{Explored, Observation, Onward, Origin, Page};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::crawling::Ending;
use crate::pages::PageRun;
use crate::portraits::Portrayed;
use crate::verifying::Findings;

pub(crate) const STEPS_NAME: &str = "steps.jsonl.gz";
pub(crate) const FETCHED_NAME: &str = "fetched.jsonl.gz";
const FORMAT: (&str, u64) = ("leanwarc-steps", 1);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Step {
    /// What the first release wrote in place of [`Inputs`](Self::Inputs): only the digest of the decoded records.
    Read(Digest),
    /// The digests of the inputs' records, as they are stored and as they were decoded. No earlier step holds.
    Inputs {
        exact: Digest,
        decoded: Digest,
    },
    Loaded {
        run: Box<Loaded>,
        onward: Onward,
    },
    /// A shard has loaded its last page.
    Ended(Ending),
    Portrayed {
        page: Page,
        outcome: Portrayed,
    },
    Explored {
        page: Page,
        seen: Box<Observation>,
        outcome: Result<Explored, String>,
    },
    /// No page has anything left to try.
    AllExplored,
    Verified {
        page: Page,
        round: u32,
        outcome: Result<Findings, String>,
    },
}

/// A page after its first visit.
#[derive(Serialize, Deserialize)]
pub(crate) struct Loaded {
    #[serde(flatten)]
    run: PageRun,
    seen: Vec<Observation>,
    trials: Vec<Observation>,
}

impl Loaded {
    pub fn of(run: &PageRun, store: &Store) -> Box<Self> {
        let trials = run.trials.iter().map(|trial| store.unshelve(*trial)).collect();
        Box::new(Self { run: run.clone(), seen: run.observations(store).collect(), trials })
    }

    fn into_run(mut self, store: &Store) -> PageRun {
        self.seen.into_iter().for_each(|seen| self.run.note(seen, store));
        self.run.trials = self.trials.iter().map(|trial| store.shelve(trial)).collect();
        self.run
    }
}

#[derive(Serialize, Deserialize)]
struct Line<S> {
    /// How many records there were. The step may refer to any of them.
    records: usize,
    step: S,
}

/// What one exploring of a page saw, and how it ended.
pub(crate) type Exploring = (Shelved<Observation>, Result<Explored, String>);

/// The steps of earlier processes that have not been taken up yet.
#[derive(Default)]
pub(crate) struct Saved {
    pub read: Option<Digest>,
    pub inputs: Option<Digest>,
    /// How many records there were when the last page had been loaded.
    pub loaded_records: usize,
    pub loaded: Vec<(PageRun, Shelved<Onward>)>,
    pub ended: Option<Ending>,
    pub portrayed: HashMap<Page, Portrayed>,
    pub explored: HashMap<Page, Vec<Exploring>>,
    pub is_explored: bool,
    pub verified: HashMap<(Page, u32), Result<Shelved<Findings>, String>>,
}

impl Saved {
    /// A further page may change what is blocked, and further exploring changes what is cut.
    fn forget_what_follows(&mut self, step: &Step, records: usize) {
        if let Step::Inputs { exact, decoded } = *step {
            *self = Self { inputs: Some(exact), read: Some(decoded), ..Self::default() };
        }
        if matches!(step, Step::Loaded { .. }) {
            (self.loaded_records, self.ended, self.is_explored) = (records, None, false);
            self.explored.clear();
        }
        if matches!(step, Step::Loaded { .. } | Step::Explored { .. }) {
            self.verified.clear();
        }
    }

    fn add(&mut self, step: Step, records: usize, store: &Store) {
        self.forget_what_follows(&step, records);
        match step {
            Step::Read(digest) => self.read = Some(digest),
            Step::Inputs { .. } => {}
            Step::Loaded { run, onward } => self.loaded.push((run.into_run(store), store.shelve(&onward))),
            Step::AllExplored => self.is_explored = true,
            Step::Ended(ending) => self.ended = Some(ending),
            Step::Portrayed { page, outcome } => drop(self.portrayed.insert(page, outcome)),
            Step::Explored { page, seen, outcome } => {
                self.explored.entry(page).or_default().push((store.shelve(&*seen), outcome))
            }
            Step::Verified { page, round, outcome } => {
                drop(self.verified.insert((page, round), outcome.map(|findings| store.shelve(&findings))))
            }
        }
    }
}

pub(crate) struct Steps<'a> {
    origin: &'a Origin,
    journal: Mutex<Journal>,
    pub saved: Mutex<Saved>,
}

impl<'a> Steps<'a> {
    pub fn open(path: &Path, origin: &'a Origin) -> io::Result<Self> {
        let (mut saved, count) = (Saved::default(), origin.recording.count());
        let journal = Journal::open(path, FORMAT, |Line { records, step }| {
            // Inputs that have changed are for the caller to refuse.
            let is_usable = records <= count || !origin.is_live();
            if is_usable {
                saved.add(step, records, &origin.store);
            }
            Ok(is_usable)
        })?;
        Ok(Self { origin, journal: Mutex::new(journal), saved: Mutex::new(saved) })
    }

    /// A step is not saved if the disk has failed, since its visit may then have seen less than there is.
    pub fn save(&self, step: &Step) -> io::Result<()> {
        self.origin.check_disk()?;
        let records = self.origin.recording.count();
        self.saved.lock().forget_what_follows(step, records);
        self.journal.lock().append(&Line { records, step })
    }
}
