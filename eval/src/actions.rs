//! The field `actions` of the report: what a crawl has done on a page, beside loading it.

use leanwarc_crawler::{ActionResult, ConsentOutcome, StoredStream};
use serde::{Deserialize, Serialize};

/// What has been done on one page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Actions {
    /// Why it has ended at a login form, if it has.
    pub login_form: Option<LoginWall>,
    /// The answer to its consent banner.
    pub consent: Option<Consent>,
    /// The behaviors that matched it.
    pub behaviors: Vec<ActionResult>,
    /// What `--click` has pressed.
    pub clicks: Vec<ActionResult>,
    /// Its video and audio streams.
    pub streams: Vec<StoredStream>,
}

/// Why a page has ended at a login form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LoginWall {
    /// The crawl has no credentials.
    Needed,
    /// It has some, and the site does not take them.
    Refused,
}

/// The answer to a consent banner.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Consent {
    /// What came of it.
    pub outcome: ConsentOutcome,
    /// The rule that knew the banner.
    pub rule: Option<String>,
    /// Whether a reader of the archive will see the banner.
    pub shown_in_replay: bool,
}
