//! All that a run knows of one page.

use std::collections::BTreeSet;
use std::io;

use leanwarc_archive::{Blob, Record, Saved, Store, Truncation};
use leanwarc_crawler::{
    Explored, Observation, Origin, RecordId, Recording, Stop, Thoroughness, Use,
};
use leanwarc_eval::{LoginWall, Status, Verified};
use url::Url;

use crate::pages::results::{FirstVisit, PageFacts, PageKeys, Snapshot};

/// Stands for the exploring of an unchanged page by an earlier run.
#[derive(Clone)]
pub(crate) struct Recalled {
    /// The scripts that ran on it then.
    pub scripts: Vec<Blob>,
    /// Whether its document is the same too.
    pub is_same_document: bool,
    pub keys: Option<PageKeys>,
}

/// A row of the [page table](super::table::PageTable). Stages get it only to read.
#[derive(Clone)]
pub(crate) struct PageRow {
    pub facts: PageFacts,
    pub status: Status,
    pub reason: Option<String>,
    /// Whether we cannot tell which code it needs, so that all code which it may use stays whole.
    pub holds_back: bool,
    /// What its visits saw with the filters on, the first visit first.
    pub seen: Vec<Saved<Observation>>,
    /// What its visits saw with the filters off, wholly or in part.
    pub trials: Vec<Saved<Observation>>,
    /// All that it was served with the filters on, in order and without repeats.
    pub served: Vec<(RecordId, Use)>,
    pub snapshot: Snapshot,
    /// Whether it has been explored in full, or that has broken off.
    pub is_explored: bool,
    pub explored: Option<Explored>,
    /// Whether the page or its browser has failed while it was explored.
    pub has_broken_off: bool,
    /// Whether too little is at stake to explore it, so that its scripts stay whole.
    pub is_passed_over: bool,
    /// What an earlier run has explored of it, if that still holds.
    pub recalled: Option<Recalled>,
    pub verified: Option<Verified>,
    pub login_wall: Option<LoginWall>,
}

impl PageRow {
    pub fn unvisited(facts: PageFacts) -> Self {
        Self {
            facts,
            status: Status::Ok,
            reason: None,
            holds_back: false,
            seen: Vec::new(),
            trials: Vec::new(),
            served: Vec::new(),
            snapshot: Snapshot::default(),
            is_explored: false,
            explored: None,
            has_broken_off: false,
            is_passed_over: false,
            recalled: None,
            verified: None,
            login_wall: None,
        }
    }

    /// Moves the observations of `visit` into `store`.
    pub fn after(visit: FirstVisit, store: &Store) -> io::Result<Self> {
        let mut row = Self::unvisited(visit.facts);
        for seen in &visit.seen {
            row.add_observation(seen, store)?;
        }
        for trial in &visit.trials {
            row.trials.push(store.save(trial)?);
        }
        if visit
            .seen
            .iter()
            .any(|seen| seen.stops.contains(&Stop::Loading))
        {
            row.give_up(
                Status::KeptWhole,
                "its scripts stay whole, since it has not loaded in full".into(),
            );
        }
        if let Some((status, reason)) = visit.failure {
            row.give_up(status, reason);
        }
        Ok(row)
    }

    pub(super) fn add_observation(&mut self, seen: &Observation, store: &Store) -> io::Result<()> {
        self.seen.push(store.save(seen)?);
        self.served.extend(&seen.served);
        self.served.sort_unstable();
        self.served.dedup();
        self.served.shrink_to_fit();
        Ok(())
    }

    pub(super) fn give_up(&mut self, status: Status, reason: String) {
        self.status = status;
        self.reason = Some(reason);
        self.holds_back = true;
    }

    pub fn url(&self) -> &Url {
        &self.facts.page.url
    }

    /// How it has fared so far, and why if not well.
    pub fn outcome(&self) -> (Status, Option<&str>) {
        match &self.facts.fault {
            Some(fault) => (Status::Failed, Some(fault)),
            None => (self.status, self.reason.as_deref()),
        }
    }

    pub fn document(&self, recording: &Recording) -> io::Result<Option<Record>> {
        self.facts
            .document
            .map(|id| recording.record(id))
            .transpose()
    }

    pub fn document_len(&self, recording: &Recording) -> io::Result<u64> {
        Ok(self
            .document(recording)?
            .map_or(0, |document| document.payload.len))
    }

    /// A guess at how long a visit takes. The heaviest pages go first, so that no browser is left
    /// alone with one at the end.
    pub fn weight(&self, origin: &Origin) -> io::Result<u64> {
        let handlers = self
            .first_seen(&origin.store)?
            .map_or(0, |seen| seen.registered.len());
        Ok(handlers as u64 * 10_000 + self.document_len(&origin.recording)?)
    }

    /// Why its exploring has not come to the end, if it has not.
    pub fn unfinished(&self) -> Option<&'static str> {
        match self.explored? {
            Explored {
                is_out_of_time: true,
                ..
            } => Some("exploring ran out of time"),
            Explored {
                cut_short: true, ..
            } if self.recalled.is_some() => Some("the earlier run could not explore it to the end"),
            Explored {
                cut_short: true, ..
            } => Some("it has more controls than exploring may try"),
            _ => None,
        }
    }

    pub fn is_explored_in_full(&self) -> bool {
        self.explored
            .is_none_or(|explored| explored.thoroughness == Thoroughness::Full)
    }

    pub fn served_ids(&self) -> impl Iterator<Item = RecordId> {
        self.served.iter().map(|(id, _)| *id)
    }

    /// The responses that it was served for one purpose.
    pub fn served_as(&self, wanted: Use) -> impl Iterator<Item = RecordId> {
        self.served
            .iter()
            .filter(move |(_, purpose)| *purpose == wanted)
            .map(|(id, _)| *id)
    }

    /// Its document, with the other captures of that URL that have the same body. A replay tool may show
    /// any of them.
    pub fn documents(&self, recording: &Recording) -> io::Result<BTreeSet<RecordId>> {
        let mut all = BTreeSet::from_iter(self.served_as(Use::Page));
        for id in self.served_as(Use::Page) {
            let shown = recording.record(id)?;
            for other in shown
                .url()
                .map_or(Ok(Vec::new()), |url| recording.find_all(&url))?
            {
                all.extend((recording.record(other)?.payload == shown.payload).then_some(other));
            }
        }
        Ok(all)
    }

    /// `None` if no browser has visited it.
    pub fn first_seen(&self, store: &Store) -> io::Result<Option<Observation>> {
        self.observations(store).next().transpose()
    }

    pub fn observations(&self, store: &Store) -> impl Iterator<Item = io::Result<Observation>> {
        self.seen.iter().map(|seen| store.load(*seen))
    }

    pub fn observations_with_trials(
        &self,
        store: &Store,
    ) -> impl Iterator<Item = io::Result<Observation>> {
        self.seen
            .iter()
            .chain(&self.trials)
            .map(|seen| store.load(*seen))
    }
}

/// A row and its place, with its URL in front, which progress is told.
pub(crate) fn with_url(placed: (usize, &PageRow)) -> (String, (usize, &PageRow)) {
    (placed.1.url().to_string(), placed)
}

/// The host of a page, without `www`.
pub(crate) fn site_of(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default();
    host.strip_prefix("www.").unwrap_or(host)
}

/// Why a record holds only a part of its body, if it does.
pub(crate) fn cut_because(record: &Record) -> Option<&'static str> {
    Some(match record.truncated()? {
        Truncation::Length => "it is larger than the limit",
        Truncation::Time => "it did not end within the time limit",
        Truncation::Disconnect => "the download broke off",
        Truncation::Unspecified => "the server sent no more",
    })
}
