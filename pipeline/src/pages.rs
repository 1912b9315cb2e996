//! What a run learns of each page.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use leanwarc_archive::{Shelved, Store};
use leanwarc_crawler::{Cookie, Explored, Observation, Origin, Page, RecordId, Reference, Thoroughness, Use};
use leanwarc_eval::{Status, Verified};
use leanwarc_filters::Rule;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::portraits::Portrayed;

/// A script that filters match, but that a page needs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Spared {
    pub url: Url,
    pub rule: Rule,
    pub because: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PageRun {
    pub page: Page,
    /// Whether it is only a guess that this document is a page and not a part of one.
    pub is_guess: bool,
    /// The response that it shows.
    pub document: Option<RecordId>,
    /// Whether the browser has shown it.
    pub is_shown: bool,
    pub title: Option<String>,
    pub leads_to: Option<Url>,
    pub status: Status,
    pub reason: Option<String>,
    /// Whether we cannot tell which code it needs.
    pub holds_back: bool,
    /// What its visits saw with the filters on, and all that they were served.
    #[serde(skip)]
    pub seen: Vec<Shelved<Observation>>,
    #[serde(skip)]
    pub served: Vec<(RecordId, Use)>,
    /// What visits saw with filters off, wholly or in part.
    #[serde(skip)]
    pub trials: Vec<Shelved<Observation>>,
    /// What its documents name, until a crawl takes that.
    #[serde(skip)]
    pub named: Vec<Reference>,
    pub spared: Vec<Spared>,
    /// What is wrong with its document. It makes the page a failed one, though it may load.
    pub fault: Option<String>,
    /// The parts that a crawl could not get, and why.
    pub missing: BTreeMap<Url, String>,
    /// A hash of what its first visit showed.
    #[serde(default)]
    pub outward: Option<i64>,
    /// The cookies that a live page was given.
    #[serde(default)]
    pub cookies: Vec<Cookie>,
    // What follows comes of later stages.
    #[serde(skip)]
    pub portrayed: Portrayed,
    /// Whether it has been explored in full, or that has broken off.
    #[serde(skip)]
    pub is_explored: bool,
    #[serde(skip)]
    pub explored: Option<Explored>,
    #[serde(skip)]
    pub verified: Option<Verified>,
}

impl PageRun {
    pub fn new(page: Page) -> Self {
        Self {
            page,
            is_guess: false,
            document: None,
            is_shown: false,
            title: None,
            leads_to: None,
            status: Status::Ok,
            reason: None,
            holds_back: false,
            seen: Vec::new(),
            served: Vec::new(),
            named: Vec::new(),
            trials: Vec::new(),
            spared: Vec::new(),
            fault: None,
            missing: BTreeMap::new(),
            outward: None,
            cookies: Vec::new(),
            portrayed: Portrayed::default(),
            is_explored: false,
            explored: None,
            verified: None,
        }
    }

    pub fn at(page: Page, document: Option<RecordId>) -> Self {
        Self { document, ..Self::new(page) }
    }

    /// Gives up on the page, so that all its scripts stay whole.
    pub fn give_up(&mut self, status: Status, reason: String) {
        (self.status, self.reason, self.holds_back) = (status, Some(reason), true);
    }

    /// How it has fared so far, and why if not well.
    pub fn outcome(&self) -> (Status, Option<&str>) {
        self.fault.as_deref().map_or((self.status, self.reason.as_deref()), |fault| (Status::Failed, Some(fault)))
    }

    pub fn document_len(&self, origin: &Origin) -> u64 {
        self.document.map_or(0, |id| origin.recording.get(id).payload.len)
    }

    /// Sorts the pages that take longest first, so that no worker is left alone with one at the end.
    pub fn heaviest_first(&self, origin: &Origin) -> Reverse<u64> {
        let handlers = self.first_seen(&origin.store).registered.len();
        Reverse(handlers as u64 * 10_000 + self.document_len(origin))
    }

    pub fn is_explored_in_full(&self) -> bool {
        self.explored.is_none_or(|explored| explored.thoroughness == Thoroughness::Full)
    }

    pub fn served(&self) -> impl Iterator<Item = (RecordId, Use)> {
        self.served.iter().copied()
    }

    /// Adds what a visit saw with the filters on.
    pub fn note(&mut self, mut seen: Observation, store: &Store) {
        self.named.append(&mut seen.references);
        self.seen.push(store.shelve(&seen));
        seen.served.extend(self.served());
        self.served = seen.served.into_iter().collect();
    }

    pub fn first_seen(&self, store: &Store) -> Observation {
        self.observations(store).next().unwrap_or_default()
    }

    pub fn observations(&self, store: &Store) -> impl Iterator<Item = Observation> {
        self.seen.iter().map(|seen| store.unshelve(*seen))
    }

    pub fn with_trials(&self, store: &Store) -> impl Iterator<Item = Observation> {
        self.seen.iter().chain(&self.trials).map(|seen| store.unshelve(*seen))
    }
}

/// The places of pages, by their time.
pub(crate) struct Timeline(BTreeSet<(Timestamp, usize)>);

impl Timeline {
    pub fn of<'a>(pages: impl Iterator<Item = (usize, &'a PageRun)>) -> Self {
        Self(pages.map(|(at, run)| (run.page.date, at)).collect())
    }

    pub fn nearest(&self, date: Timestamp) -> Option<usize> {
        let around = [self.0.range(..(date, 0)).next_back(), self.0.range((date, 0)..).next()];
        around.into_iter().flatten().min_by_key(|(other, _)| other.duration_since(date).abs()).map(|(_, at)| *at)
    }
}
