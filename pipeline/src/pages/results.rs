//! What the stages find out about a page. They hand these to the [page
//! table](super::table::PageTable), and the checkpoint saves them.

use std::collections::BTreeMap;
use std::hash::Hash;

use leanwarc_archive::{Blob, Digest};
use leanwarc_crawler::{Acted, Cookie, Entry, Explored, Observation, Page, RecordId, Use};
use leanwarc_eval::{Limit, Missing, Status};
use leanwarc_filters::Rule;
use leanwarc_js_prune::{Coverage, Goal, Span};
use serde::{Deserialize, Serialize};
use url::Url;

/// A script that filters match, but that a page needs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Spared {
    pub url: Url,
    pub rule: Rule,
    pub because: String,
}

/// What is known of a page after its first visit, apart from the observations.
#[derive(Clone)]
pub(crate) struct PageFacts {
    pub page: Page,
    /// Whether it is only a guess that this document is a page and not a part of one.
    pub is_guess: bool,
    /// The response that it shows.
    pub document: Option<RecordId>,
    /// Whether the browser has shown it.
    pub is_shown: bool,
    pub title: Option<String>,
    /// Where it sends its reader on to.
    pub leads_to: Option<Url>,
    pub spared: Vec<Spared>,
    /// What is wrong with its document. It makes the page a failed one, though it may load.
    pub fault: Option<String>,
    /// The parts that a crawl could not get, and why.
    pub missing: BTreeMap<Url, String>,
    /// A hash of the text and the size of what it showed.
    pub outward: Option<i64>,
    /// How many characters it showed.
    pub text_length: Option<usize>,
    /// How many records the run had when that visit ended.
    pub fetched: Option<usize>,
    /// Whether it asks for a password.
    pub has_login_form: bool,
    /// What has come of the user's actions on it.
    pub acted: Option<Box<Acted>>,
}

/// The outcome of loading a page for the first time, and of checking its filters.
pub(crate) struct FirstVisit {
    pub facts: PageFacts,
    /// Set if the visit broke off, with the reason.
    pub failure: Option<(Status, String)>,
    /// What its loads saw with the filters on.
    pub seen: Vec<Observation>,
    /// What they saw with the filters off, wholly or in part.
    pub trials: Vec<Observation>,
    /// The cookies that a live page was given.
    pub cookies: Vec<Cookie>,
}

impl PageFacts {
    pub fn new(page: Page, document: Option<RecordId>) -> Self {
        Self {
            page,
            is_guess: false,
            document,
            is_shown: false,
            title: None,
            leads_to: None,
            spared: Vec::new(),
            fault: None,
            missing: BTreeMap::new(),
            outward: None,
            text_length: None,
            fetched: None,
            has_login_form: false,
            acted: None,
        }
    }
}

impl FirstVisit {
    /// A visit that has seen nothing yet.
    pub fn new(facts: PageFacts) -> Self {
        Self {
            facts,
            failure: None,
            seen: Vec::new(),
            trials: Vec::new(),
            cookies: Vec::new(),
        }
    }

    pub fn served(&self) -> impl Iterator<Item = (RecordId, Use)> {
        self.seen
            .iter()
            .flat_map(|seen| seen.served.iter().copied())
    }
}

/// What a later run knows a page by.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PageKeys {
    /// The digest of its URL, its code, its controls and the settings.
    pub page: Digest,
    /// The handlers and timers of its first visit. They vary a little from load to load, so they count only
    /// if the document has changed.
    pub handlers: Digest,
}

/// Where a crawl ended.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct CrawlEnd {
    pub stopped_by: Option<Limit>,
    pub left_out: Vec<Missing>,
    /// How the pages were reached that are worth a second try.
    #[serde(skip)]
    pub failed: Vec<Entry>,
}

/// The screenshot and the text of a page.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub picture: Option<Blob>,
    pub text: Option<Blob>,
}

/// The folder of the output that holds the snapshots as files.
pub(crate) const SNAPSHOTS_FOLDER: &str = "pages";

impl Snapshot {
    /// The files of its picture and its text, for the page at this place in the report.
    pub fn file_names(self, at: usize) -> [Option<String>; 2] {
        let name = |ending: &str| format!("{SNAPSHOTS_FOLDER}/{:06}.{ending}", at + 1);
        [
            self.picture.map(|_| name("png")),
            self.text.map(|_| name("txt")),
        ]
    }
}

/// One exploring of a page.
pub(crate) struct Exploration {
    pub seen: Observation,
    /// How far it went, or why it broke off.
    pub outcome: Result<Explored, String>,
}

/// A distinct script: the same bytes have the same key on every page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct ScriptKey {
    pub body: Blob,
    pub inline: bool,
}

/// What ran in a pruned script, in the offsets of its original.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "(ScriptKey, Coverage, Vec<Span>)")]
pub(crate) struct Trace {
    pub script: ScriptKey,
    pub coverage: Coverage,
    /// The removed bodies that were called.
    pub called: Vec<Span>,
}

impl From<Trace> for (ScriptKey, Coverage, Vec<Span>) {
    fn from(trace: Trace) -> Self {
        (trace.script, trace.coverage, trace.called)
    }
}

/// What it takes to read a script as a browser did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Decoding {
    pub inline: bool,
    pub charset: String,
    pub goal: Goal,
}

/// What one round of verifying found on one page.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    pub visits: u32,
    /// The visits in which the unpruned page differed from itself.
    pub noisy_visits: u32,
    /// The visits that only loaded and scrolled it.
    #[serde(default)]
    pub loads_only: u32,
    /// What the visits to its unpruned form saw.
    pub unpruned: Vec<Observation>,
    pub traces: Vec<Trace>,
    /// A difference that no removed function explains, and the bodies that cause it.
    pub fault: Option<(String, Vec<Blob>)>,
}
