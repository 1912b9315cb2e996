//! What differs from one visit to the next.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use leanwarc_archive::Blob;
use leanwarc_browser::Device;
use leanwarc_determinism::Closeness;

use crate::context::block_policy::BlockPolicy;

/// In which order responses arrive. The two strict orders between them turn every pair around.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// As they are ready.
    #[default]
    Any,
    /// As they were asked for, each when the one before it has run. The end of the document comes
    /// after them all.
    FirstToLast,
    /// Of those that are waiting, the one that was asked for last. Images and fonts come after them
    /// all.
    LastToFirst,
}

/// What a visit may send to a live origin. The rest is answered from what has been recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum NetworkAccess {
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
    /// With a 404, which for data is in JSON, as in ReplayWeb.page. Code that would fail to parse a
    /// page goes on then.
    NotFoundInJson,
    /// With a network error.
    Aborted,
}

/// The circumstances of one visit.
#[derive(Clone, Default)]
pub struct VisitOptions {
    /// The window.
    pub device: Device,
    /// What to block.
    pub blocks: Option<Arc<BlockPolicy>>,
    /// Whether to add pins to each frame and worker.
    pub pinned: bool,
    /// Whether a page without pins meets what only some readers do: it is in any sample that it
    /// draws, and a polyfill can replace its `fetch`. See `unpinned.js`.
    pub provokes_rare_cases: bool,
    /// Whether the load ends before the page's first seconds have passed, so that input meets them.
    pub starts_early: bool,
    /// Bodies to serve in place of the recorded ones.
    pub substitutes: Arc<HashMap<Blob, Blob>>,
    /// What may be fetched live.
    pub access: NetworkAccess,
    /// How requests with no answer fail.
    pub failure: Failure,
    /// Whether every request for data fails.
    pub withhold_data: bool,
    /// URLs whose requests fail.
    pub withheld: BTreeSet<String>,
    /// How far a recorded URL may be from the one that is asked for.
    pub matching: Closeness,
    /// Whether a request with no match gets what was recorded for its path, with any query and
    /// body.
    pub guesses: bool,
    /// Whether a capture that lacks its body may answer though another has it, as in replay tools
    /// that go by time alone.
    pub takes_hollow: bool,
    /// Whether the page gets the cookies that were sent for it when it was recorded, and the
    /// storage that was saved with it.
    pub recorded_cookies: bool,
    /// In which order scripts and data arrive while the page loads.
    pub order: Order,
    /// How many seconds after its capture the pins put the page. Its random numbers change with
    /// that.
    pub time_shift: i64,
    /// Whether a reading notes the page's elements after each step, and the URL matching that it
    /// needs.
    pub notes_layout: bool,
    /// Whether a reading starts as a preview does: it scrolls through the page, and notes what that shows.
    pub scrolls_first: bool,
    /// Whether to save the time that noting which functions run would take.
    pub skips_coverage: bool,
    /// Previews of one series may follow each other in a tab, and live ones share its cache. So all
    /// of a series must block and substitute alike.
    pub series: Option<u32>,
}
