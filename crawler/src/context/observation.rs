//! What visits to a page have seen.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use leanwarc_archive::Digest;
use leanwarc_browser::Log;
use leanwarc_determinism::Closeness;
use leanwarc_filters::Rule;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::discover::frontier::PageLinks;
use crate::discover::reference::Reference;
use crate::origin::request::RecordId;

/// What a page wanted a response for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Use {
    /// As the page itself.
    Page,
    /// As the document of a frame.
    Frame,
    /// As a script.
    Script,
    /// As data that its code reads.
    Data,
    /// As an image, a style sheet or anything else.
    Other,
}

/// The use made of one script text. Functions are ranges of UTF-16 units.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScriptUse {
    /// The digest of its text in UTF-8. Only known for code that came from a file or a document.
    pub text: Option<Digest>,
    /// Where it came from.
    pub urls: BTreeSet<String>,
    /// Whether it ran as a module.
    pub is_module: bool,
    /// Whether it may have run code that we did not see.
    pub is_incomplete: bool,
    /// Functions that ran, at load or on real input.
    pub ran: BTreeSet<(u32, u32)>,
    /// Those of them that first ran after the load.
    pub active: BTreeSet<(u32, u32)>,
    /// Functions that ran on made-up events.
    pub forced: BTreeSet<(u32, u32)>,
}

/// Stands for all elements with the same tag, classes, attributes and types of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Feature {
    /// The hash of those.
    pub hash: u64,
    /// Whether such an element has handlers of its own.
    pub is_widget: bool,
}

/// A limit that a page has reached.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stop {
    /// It was still getting new content when the time for a load was up.
    Loading,
    /// It still grew when it had been scrolled as far as any page is.
    Scrolling,
    /// Input still brought new content when the steps or the time for that were used up.
    Input,
    /// It kept repeating a failing request for this URL.
    Repeating(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loading => f.write_str(
                "its load was cut short, since it was still getting content at the time limit",
            ),
            Self::Scrolling => f.write_str("it still grew at the limit of scrolling"),
            Self::Input => {
                f.write_str("its controls still brought new content at the limit of exploring")
            }
            Self::Repeating(url) => write!(
                f,
                "it was stopped from repeating a failing request for {url}"
            ),
        }
    }
}

/// What one or more visits saw.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observation {
    /// How often the page finished loading.
    pub loads: u32,
    /// The responses that were served.
    pub served: BTreeSet<(RecordId, Use)>,
    /// The URLs of the `GET` requests that had an answer.
    pub answered: BTreeSet<Url>,
    /// The URLs that workers were started from.
    pub workers: BTreeSet<Url>,
    /// The requests that filters blocked.
    pub blocked: BTreeMap<Url, Rule>,
    /// The requests that had no answer, and why.
    pub missing: BTreeMap<Url, String>,
    /// The scripts, by V8's hash.
    pub scripts: BTreeMap<String, ScriptUse>,
    /// The charsets of its documents, which scripts without one of their own are decoded by.
    pub charsets: BTreeSet<String>,
    /// The text of each function whose source was read.
    pub read: BTreeSet<String>,
    /// The text of each function that was registered as a handler.
    pub registered: BTreeSet<String>,
    /// Uncaught errors.
    pub errors: BTreeSet<String>,
    /// Console warnings.
    pub warnings: BTreeSet<String>,
    /// For each URL, the URLs that led to its request.
    pub initiators: BTreeMap<String, BTreeSet<String>>,
    /// The scripts that running code asked for.
    #[serde(default)]
    pub late_scripts: BTreeSet<String>,
    /// The scripts among the requests that were blocked or had no answer.
    #[serde(default)]
    pub lacking_scripts: BTreeSet<Url>,
    /// What a first visit found that a reader could use, or what a brief exploring was to try.
    #[serde(default)]
    pub features: Option<BTreeSet<Feature>>,
    /// How many kinds of control the first visit of a recorded page has shown at one time.
    #[serde(default)]
    pub kinds_of_control: u32,
    /// Whether exploring has met a link that the page's own code handles, as a router does.
    #[serde(default)]
    pub has_router: bool,
    /// The keys of a login's local storage that were read, each after its origin and a space.
    #[serde(default)]
    pub storage: BTreeSet<String>,
    /// The method and the URL of each request that was not let through to the live site.
    #[serde(default)]
    pub refused: BTreeSet<(String, Url)>,
    /// The limits that have ended something of which the page had more.
    #[serde(default)]
    pub stops: BTreeSet<Stop>,
    /// The links that exploring a live page has met.
    #[serde(default)]
    pub links: PageLinks,
    /// The kinds of URL matching that its answers needed, if the options ask for that.
    #[serde(skip)]
    pub matches: BTreeSet<Closeness>,
    /// What the documents of a live page name, in their order. It is there to be taken and fetched.
    #[serde(skip)]
    pub references: Vec<Reference>,
}

impl Observation {
    /// Adds what `other` has learnt of scripts and their functions.
    pub fn unite_coverage(&mut self, other: &Self) {
        for (hash, used) in &other.scripts {
            let own = self
                .scripts
                .entry(hash.clone())
                .or_insert_with(|| used.clone());
            own.is_incomplete |= used.is_incomplete;
            own.ran.extend(&used.ran);
            own.active.extend(&used.active);
            own.forced.extend(&used.forced);
        }
        self.read.extend(other.read.iter().cloned());
        self.registered.extend(other.registered.iter().cloned());
    }

    pub(crate) fn note_answer(&mut self, id: RecordId, purpose: Use, url: Option<Url>) {
        self.served.insert((id, purpose));
        self.answered.extend(url);
    }

    pub(crate) fn add_log(&mut self, log: Log) {
        self.workers.extend(
            log.workers
                .iter()
                .filter_map(|url| url.split('#').next()?.parse().ok()),
        );
        for note in log.notes {
            match note.split_once(' ') {
                Some(("read", text)) => self.read.insert(text.into()),
                Some(("registered", text)) => self.registered.insert(text.into()),
                Some(("storage", key)) => self.storage.insert(key.into()),
                Some(("charset", name)) => self.charsets.insert(name.into()),
                _ => false,
            };
        }
        self.late_scripts.extend(log.late_scripts);
        self.errors.extend(log.errors);
        self.warnings.extend(log.warnings);
        for (url, causes) in log.initiators {
            self.initiators.entry(url).or_default().extend(causes);
        }
    }
}

/// An observation that visits add to as they go, so that one which fails still leaves what it saw.
#[derive(Clone, Default)]
pub struct ObservationSink {
    pub(crate) observation: Arc<Mutex<Observation>>,
    /// The media queries about a reader's preferences that scripts have made.
    pub(crate) media_queries: Arc<Mutex<BTreeSet<String>>>,
}

impl ObservationSink {
    pub(crate) fn note_stop(&self, stop: Stop) {
        self.observation.lock().stops.insert(stop);
    }

    /// How many different URLs have had an answer.
    pub(crate) fn answered(&self) -> usize {
        self.observation.lock().answered.len()
    }

    /// Takes out what has been seen so far.
    pub fn take(&self) -> Observation {
        std::mem::take(&mut self.observation.lock())
    }
}
