//! Finds the pages of an archive, and holds what a run learns of each page.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{self, Read};

use jiff::Timestamp;
use leanwarc_archive::{ListedPage, MediaKind, Record, Shelved, Store, request_of};
use leanwarc_crawler::{Explored, Observation, Origin, Page, RecordId, Reference, Thoroughness, Use};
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

/// The pages to visit, and the other pages of the input. With nothing `asked`, all are visited.
pub(crate) fn find_pages(
    origin: &Origin,
    listed: &[ListedPage],
    asked: &[Url],
) -> io::Result<(Vec<PageRun>, Vec<PageRun>)> {
    let records = origin.recording.records();
    let at = |url: Url, id: RecordId| {
        let page = Page { url, date: records.get(id.0).date().unwrap_or_default() };
        PageRun::at(page, Some(id))
    };
    let mut found = Vec::new();
    for entry in listed {
        let Ok(url) = Url::parse(&entry.url) else { continue };
        let page = Page { url, date: entry.date.unwrap_or_default() };
        found.extend(
            origin
                .recording
                .lookup(&page.url, &page)
                .map(|id| PageRun { title: entry.title.clone(), ..at(page.url, id) }),
        );
    }
    let known: HashSet<_> = found.iter().filter_map(|run| run.document).collect();
    for (index, (record, request)) in records.iter().zip(request_of(records.iter())).enumerate() {
        if !known.contains(&RecordId(index))
            && looks_like_page(&record, request.map(|index| records.get(index)).as_ref(), &origin.store)?
        {
            found.extend(record.url().map(|url| PageRun { is_guess: true, ..at(url, RecordId(index)) }));
        }
    }
    let mut distinct = HashSet::new();
    found.retain(|run| distinct.insert((run.page.url.clone(), run.page.date.as_second())));
    if asked.is_empty() {
        return Ok((found, Vec::new()));
    }

    let mut chosen = Vec::new();
    for url in asked.iter().filter(|url| distinct.insert(((*url).clone(), i64::MIN))) {
        let ids = origin.recording.lookup_all(url);
        // Parameters may be in another order, or the scheme another, but the fragment is the user's.
        chosen.extend(ids.iter().map(|&id| at(url.clone(), id)));
        if ids.is_empty() {
            chosen.push(PageRun::new(Page { url: url.clone(), date: Timestamp::default() }));
        }
    }
    found.retain(|other| chosen.iter().all(|run| run.document != other.document));
    Ok((chosen, found))
}

fn looks_like_page(record: &Record, request: Option<&Record>, store: &Store) -> io::Result<bool> {
    let asked = |name| request.and_then(|request| request.header(name));
    let is_navigation = match asked("sec-fetch-dest") {
        Some(destination) => Some(destination == "document"),
        None if asked("x-requested-with").is_some() => Some(false),
        None => asked("accept").filter(|types| types.starts_with("text/html")).map(|_| true),
    };
    let has_page_status = match record.status() {
        Some(200 | 203) => true,
        // Most error pages answer a request for a missing image.
        Some(400..) => is_navigation == Some(true),
        _ => record.is("resource"),
    };
    let is_get = request.and_then(|request| request.http.as_ref()).is_none_or(|http| http.method() == "GET");
    let is_answer = record.is("response") || record.is("resource");
    if !(is_answer
        && is_get
        && has_page_status
        && is_navigation != Some(false)
        && record.media_kind() == MediaKind::Html)
    {
        return Ok(false);
    }
    // Servers also call JSON, JSONP and scraps of markup `text/html`.
    let mut start = Vec::new();
    store.open(record.payload)?.take(8192).read_to_end(&mut start)?;
    start.retain(|&byte| byte != 0 && byte.is_ascii());
    let start = String::from_utf8_lossy(start.trim_ascii_start()).to_ascii_lowercase();
    let tags = ["<!doctype", "<html", "<head", "<body", "<title", "<script", "<frameset", "<meta"];
    Ok(is_navigation == Some(true) || (start.starts_with('<') && tags.iter().any(|tag| start.contains(tag))))
}

/// Takes out the guesses that proved to be parts of other pages, or where one of them redirects to.
pub(crate) fn remove_parts(guesses: &mut Vec<PageRun>, pages: &[&PageRun], origin: &Origin) {
    let content = |id: RecordId| {
        let record = origin.recording.get(id);
        (record.uri().map(String::from), record.payload)
    };
    let mut frames = HashSet::new();
    for run in pages.iter().copied().chain(guesses.iter()) {
        let served = run.with_trials(&origin.store).flat_map(|observation| observation.served);
        let framed = served.filter(|(_, purpose)| *purpose == Use::Frame).map(|(id, _)| content(id));
        frames.extend(framed.filter(|frame| run.document.map(content).as_ref() != Some(frame)));
    }
    let shown: HashSet<_> = pages.iter().filter_map(|run| run.document).collect();
    guesses.retain(|run| !run.document.is_some_and(|id| shown.contains(&id) || frames.contains(&content(id))));
}
