//! What all visits of a run share, and what differs from one visit to the next.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use leanwarc_archive::{Blob, Digest};
use leanwarc_browser::Device;
use leanwarc_determinism::{ClientProfile, Closeness};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::sheets::Sheets;
use crate::{Observation, Order, Origin, Screen};

/// One page at one time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Page {
    /// Its URL.
    pub url: Url,
    /// When it was captured. Of several recordings of one URL, it gets the nearest.
    pub date: Timestamp,
}

/// What all visits of a run share.
pub struct Setting {
    /// Where requests go.
    pub origin: Origin,
    /// The client that pages see.
    pub profile: ClientProfile,
    /// The digest of each script's text by V8's hash of it, so that a text is fetched once.
    pub(crate) texts: Mutex<HashMap<String, Digest>>,
    /// The functions that have run on any page. Coverage is united, so only others are news, and
    /// the later pages of a site take less exploring than its first.
    pub(crate) ran: Mutex<HashSet<u64>>,
    pub(crate) sheets: Sheets,
}

impl Setting {
    /// A setting to share between visits.
    pub fn new(origin: Origin, profile: ClientProfile) -> Arc<Self> {
        Arc::new(Self { origin, profile, texts: Mutex::default(), ran: Mutex::default(), sheets: Sheets::default() })
    }

    /// Takes in what an earlier process saw, so that it is no news.
    pub fn recall(&self, seen: &Observation) {
        let scripts = seen.scripts.values().filter_map(|used| Some((used.text?, &used.ran)));
        self.ran
            .lock()
            .extend(scripts.flat_map(|(text, ran)| ran.iter().map(move |function| function_key(text, *function))));
    }
}

/// Stands for one function of one script.
pub(crate) fn function_key(text: Digest, (start, end): (u32, u32)) -> u64 {
    text.short() ^ (u64::from(start) << 32 | u64::from(end))
}

/// What a visit may send to a live origin. The rest is answered from what has been recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Nothing.
    #[default]
    Recorded,
    /// `GET` and `HEAD`.
    Safe,
    /// Any method while the page loads, as for any reader; then `GET` and `HEAD`.
    AnyAtLoad,
    /// Any method.
    Any,
}

/// How a request with no answer fails. Replay tools differ in this, and so do the paths of a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Failure {
    /// With a 404.
    #[default]
    NotFound,
    /// With a network error.
    Aborted,
}

/// The circumstances of one visit.
#[derive(Clone, Default)]
pub struct Conditions {
    /// The window.
    pub device: Device,
    /// What to block.
    pub screen: Option<Arc<Screen>>,
    /// Whether to add pins to each frame and worker.
    pub pinned: bool,
    /// Bodies to serve in place of the recorded ones.
    pub substitutes: Arc<HashMap<Blob, Blob>>,
    /// What may be fetched live.
    pub reach: Reach,
    /// How requests with no answer fail.
    pub failure: Failure,
    /// Whether every request for data fails.
    pub withhold_data: bool,
    /// URLs whose requests fail.
    pub withheld: BTreeSet<String>,
    /// How far a recorded URL may be from the one that is asked for.
    pub matching: Closeness,
    /// Whether a request with no match gets what was recorded for its path, with any query and body.
    pub guesses: bool,
    /// Whether a capture that lacks its body may answer though another has it, as in replay tools that go by time alone.
    pub takes_hollow: bool,
    /// Whether the page gets the cookies that were sent for it when it was recorded, and the storage that was saved with it.
    pub recorded_cookies: bool,
    /// In which order scripts and data arrive while the page loads.
    pub order: Order,
    /// How many seconds after its capture the pins put the page. Its random numbers change with that.
    pub time_shift: i64,
    /// Whether a reading notes the page's elements after each step, and the URL matching that it needs.
    pub notes_layout: bool,
    /// Whether to save the time that noting which functions run would take.
    pub skips_coverage: bool,
    /// Previews of one series may follow each other in a tab, and live ones share its cache. So all of a series must
    /// block and substitute alike.
    pub series: Option<u32>,
}
