//! Adds to a recording from the web. It fetches only what the recording cannot answer as a cache,
//! and keeps a journal from which a later process rebuilds the recording.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use leanwarc_archive::{Head, Journal, JournalFormat, Record, Store, Truncation};
use leanwarc_determinism::{Kind, MAX_TURN_GAP};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::RwLock;
use url::Url;

use crate::origin::live::cache;
use crate::origin::live::client::{Client, Download, Stall};
use crate::origin::live::linked::fetch_linked;
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::recording::Recording;
use crate::origin::request::{RecordId, Wanted};

/// So many of the last responses for a URL may answer from the cache.
const MAX_VERSIONS: usize = 16;
/// A page that repeats a request gets so many answers from the server, and fewer if they stop
/// changing.
const MAX_TURNS: usize = 12;
const MAX_SAME_ANSWERS: usize = 6;
const FORMAT: JournalFormat = JournalFormat {
    name: "leanwarc-fetched",
    version: 1,
};
/// For so long, a part that has failed every try fails on other pages without one.
const FAILURE_MEMORY: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Line {
    /// A response and its request, and the page that they were for.
    Fetched {
        records: Box<[Record; 2]>,
        page: Url,
    },
    /// The server has said that a response still holds.
    Confirmed { record: RecordId, date: Timestamp },
}

/// What the recording has for a request, as a cache.
enum Cached {
    Fresh(RecordId),
    /// The server has to confirm it.
    Stale(RecordId),
    Absent,
}

/// The requests of one page.
#[derive(Default)]
pub(crate) struct PageRequests {
    /// Each holds it for reading, so taking it for writing waits for them all.
    open: RwLock<()>,
    stalls: Stall,
    failures: Mutex<BTreeMap<Url, String>>,
}

impl PageRequests {
    /// Waits for the requests that are being held back or tried again. True if there was one.
    pub async fn unstalled(&self) -> bool {
        let mut has_waited = false;
        while Arc::strong_count(&self.stalls) > 1 {
            has_waited = true;
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        has_waited
    }
}

/// When and why a URL last failed, behind the lock that lets one request for it out at a time.
type Turn = Arc<tokio::sync::Mutex<Option<(Instant, String)>>>;

pub(crate) struct Recorder {
    pub client: Client,
    /// The bytes of all bodies.
    pub bytes: AtomicU64,
    journal: Mutex<Option<Journal>>,
    confirmed: Mutex<HashMap<RecordId, Timestamp>>,
    turns: Mutex<HashMap<String, Turn>>,
    pages: Mutex<HashMap<Url, Arc<PageRequests>>>,
}

impl Recorder {
    pub fn new(client: Client) -> Self {
        let (journal, confirmed, turns, pages) = Default::default();
        Self {
            client,
            bytes: AtomicU64::new(0),
            journal,
            confirmed,
            turns,
            pages,
        }
    }

    /// Takes up what the journal at `path` holds, as far as `store` has its bodies, and adds to it
    /// from now on.
    pub fn keep_journal(
        &self,
        path: &Path,
        recording: &Recording,
        store: &Store,
    ) -> io::Result<()> {
        let take = |line| {
            if let Line::Fetched { records, .. } = &line
                && !(store.has(records[0].payload)? && store.has(records[1].payload)?)
            {
                return Ok(false);
            }
            self.enter(line, recording).map(|_| true)
        };
        let journal = Journal::open(path, FORMAT, take)?;
        *self.journal.lock() = Some(journal);
        Ok(())
    }

    /// Under one lock, so that the journal has the order of the recording.
    fn enter(&self, line: Line, recording: &Recording) -> io::Result<RecordId> {
        let mut journal = self.journal.lock();
        journal
            .iter_mut()
            .try_for_each(|journal| journal.append(&line))?;
        match line {
            Line::Fetched { records, page } => {
                self.bytes
                    .fetch_add(records[0].payload.len, Ordering::Relaxed);
                recording.add(&records, &page)
            }
            Line::Confirmed { record, date } => {
                self.confirmed.lock().insert(record, date);
                Ok(record)
            }
        }
    }

    pub fn requests(&self, page: &Url) -> Arc<PageRequests> {
        Arc::clone(self.pages.lock().entry(page.clone()).or_default())
    }

    /// Waits for the requests of a page, and gives those that have failed.
    pub async fn finish(&self, page: &Url) -> BTreeMap<Url, String> {
        let requests = self.requests(page);
        drop(requests.open.write().await);
        self.pages.lock().remove(page);
        std::mem::take(&mut requests.failures.lock())
    }

    pub async fn finish_all(&self) {
        let pages: Vec<_> = self.pages.lock().keys().cloned().collect();
        for page in pages {
            self.finish(&page).await;
        }
    }

    /// The inner error is why there is no response.
    pub async fn answer(
        &self,
        wanted: &Wanted<'_>,
        outgoing: Outgoing<'_>,
        recording: &Recording,
        store: &Store,
    ) -> io::Result<Result<RecordId, String>> {
        let key = format!("{} {}", wanted.request.method, wanted.request.url);
        let turn = Arc::clone(self.turns.lock().entry(key.clone()).or_default());
        let outcome = self
            .answer_in_turn(&turn, wanted, outgoing, recording, store)
            .await;
        // The map and this call are then its only holders, and it has no failure to remember.
        let mut turns = self.turns.lock();
        if Arc::strong_count(&turn) == 2 && turn.try_lock().is_ok_and(|failure| failure.is_none()) {
            turns.remove(&key);
        }
        outcome
    }

    async fn answer_in_turn(
        &self,
        turn: &Turn,
        wanted: &Wanted<'_>,
        outgoing: Outgoing<'_>,
        recording: &Recording,
        store: &Store,
    ) -> io::Result<Result<RecordId, String>> {
        let url = wanted.request.url;
        let requests = self.requests(&wanted.page.url);
        let _open = requests.open.read().await;
        let mut failure = {
            // Another page may be trying for a script that this one needs too.
            let _stall =
                (wanted.request.kind == Kind::Script).then(|| Arc::clone(&requests.stalls));
            turn.lock().await
        };
        self.client.locate(url).await;
        if !wanted.is_trusted
            && let Some(refusal) = self.client.refusal(url)
        {
            return Ok(Err(refusal));
        }
        let mut head = self
            .client
            .head(url, wanted.request.method, outgoing.headers);
        let cached = match recording.own(wanted)? {
            Some(id) => Cached::Fresh(id),
            None => self.cached(wanted, &head, outgoing, recording)?,
        };
        let (last, stale) = match cached {
            Cached::Fresh(id) if self.asks_again(id, wanted, &head, outgoing, recording)? => {
                (Some(id), None)
            }
            Cached::Fresh(id) => return Ok(Ok(id)),
            Cached::Stale(id) => (None, Some(id)),
            Cached::Absent => (None, None),
        };
        let recent = failure
            .as_ref()
            .filter(|(at, _)| at.elapsed() < FAILURE_MEMORY && outgoing.urgency != Urgency::Page);
        let known = requests
            .failures
            .lock()
            .get(url)
            .or(recent.map(|(_, cause)| cause))
            .cloned();

        if let Some(id) = stale {
            head.fields
                .extend(cache::conditions(&recording.record(id)?));
        }
        let retries = if failure.is_some() {
            0
        } else {
            self.client.network.retries
        };
        let download = Download {
            url,
            head: &head,
            outgoing,
            is_trusted: wanted.is_trusted,
            retries,
            stalls: &requests.stalls,
        };
        let outcome = match known {
            Some(cause) => Err(cause),
            None => {
                let mut outcome = match outgoing.as_linked {
                    Some(headers) => fetch_linked(&self.client, download, headers, store).await?,
                    None => self.client.fetch(download, store).await?,
                };
                if let Err(cause) = &mut outcome {
                    self.client
                        .network
                        .credentials
                        .secrets()
                        .mask_str(cause, None);
                }
                *failure = outcome
                    .as_ref()
                    .err()
                    .map(|cause| (Instant::now(), cause.clone()));
                outcome
            }
        };
        let line = match (outcome, stale) {
            (Ok([response, _]), Some(record)) if response.status() == Some(304) => {
                Line::Confirmed {
                    record,
                    date: Timestamp::now(),
                }
            }
            (Ok(records), _) => Line::Fetched {
                records: records.into(),
                page: wanted.page.url.clone(),
            },
            (Err(cause), _) => {
                requests.failures.lock().insert(url.clone(), cause.clone());
                return Ok(last.ok_or(cause));
            }
        };
        self.enter(line, recording).map(Ok)
    }

    /// When the server last gave or confirmed a response.
    fn checked(&self, id: RecordId, response: &Record) -> Timestamp {
        self.confirmed
            .lock()
            .get(&id)
            .copied()
            .or(response.date())
            .unwrap_or_default()
    }

    /// Whether a request goes to the server though `last` would answer it, because this visit has
    /// had that already and a browser would ask again.
    fn asks_again(
        &self,
        last: RecordId,
        wanted: &Wanted,
        head: &Head,
        outgoing: Outgoing,
        recording: &Recording,
    ) -> io::Result<bool> {
        // A request for a range wants a further piece of the body that it has had.
        let is_for_piece = outgoing
            .headers
            .iter()
            .any(|(name, _)| name.eq_ignore_ascii_case("range"));
        if is_for_piece || !wanted.had.contains(&last) || wanted.had.len() >= MAX_TURNS {
            return Ok(false);
        }
        let response = recording.record(last)?;
        let request = recording.record(RecordId(last.0 + 1))?;
        let bodies = wanted
            .had
            .iter()
            .map(|id| Ok(recording.record(*id)?.payload))
            .collect::<io::Result<Vec<_>>>()?;
        let same = bodies
            .iter()
            .rev()
            .take_while(|body| **body == response.payload);
        if response.is_truncated() || same.count() >= MAX_SAME_ANSWERS {
            return Ok(false);
        }
        let (_, head) =
            self.client
                .network
                .credentials
                .apply(wanted.request.url, head.clone(), outgoing);
        let is_cached = request
            .http
            .as_ref()
            .is_some_and(|then| cache::answers_repeat(&response, then, &head));
        // Replay would not find an answer that came much later than the last. A reload always asks
        // the server.
        let age = Timestamp::now()
            .duration_since(self.checked(last, &response))
            .as_millis();
        Ok(outgoing.urgency == Urgency::Page || (!is_cached && age < i128::from(MAX_TURN_GAP / 2)))
    }

    /// The first response of another page that was fresh at the time of this one; or else the last
    /// stale one.
    fn cached(
        &self,
        wanted: &Wanted,
        head: &Head,
        outgoing: Outgoing,
        recording: &Recording,
    ) -> io::Result<Cached> {
        let url = wanted.request.url;
        let mut stale = Cached::Absent;
        let (_, head) = self
            .client
            .network
            .credentials
            .apply(url, head.clone(), outgoing);
        let ids = if wanted.request.method == "GET" {
            recording.find_exact(url)?
        } else {
            Vec::new()
        };
        // What may not be cached has a response for each page.
        for id in ids[ids.len().saturating_sub(MAX_VERSIONS)..]
            .iter()
            .copied()
            .filter(|id| !wanted.passed.contains(id))
        {
            let response = recording.record(id)?;
            let request = recording.record(RecordId(id.0 + 1))?;
            match response.truncated() {
                Some(Truncation::Disconnect) => continue,
                // It would run into the same limit again.
                Some(_)
                    if response.payload.len > 0
                        || response.header("x-orig-content-length").is_some() =>
                {
                    return Ok(Cached::Fresh(id));
                }
                _ => {}
            }
            let Some(lifetime) = request
                .http
                .as_ref()
                .and_then(|then| cache::lifetime(&response, then, &head))
            else {
                continue;
            };
            if !wanted.is_variant(&response, &request) {
                continue;
            }
            if wanted.page.date.duration_since(self.checked(id, &response)) <= lifetime {
                return Ok(Cached::Fresh(id));
            }
            stale = Cached::Stale(id);
        }
        Ok(stale)
    }
}
