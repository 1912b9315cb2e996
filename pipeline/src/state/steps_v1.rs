//! The lines of version 1 of the journal of steps.
//!
//! The samples in `tests/stored` hold these types, and all that they contain, to their stored form.
//! A new field needs a default, and any other change needs a new version.

use std::collections::BTreeMap;

use leanwarc_archive::Digest;
use leanwarc_crawler::{Acted, Explored, Observation, Page, PageLinks, RecordId, Thoroughness};
use leanwarc_eval::Status;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::pages::results::{CrawlEnd, Findings, FirstVisit, PageFacts, Snapshot, Spared};

#[derive(Serialize, Deserialize)]
pub(crate) struct StepLineV1<S> {
    /// How many records there were. The step may refer to any of them.
    pub records: usize,
    pub step: S,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StepV1 {
    /// What the first release wrote in place of [`Inputs`](Self::Inputs): only the digest of the
    /// decoded records.
    Read(Digest),
    /// The digests of the inputs' records, as they are stored and as they were decoded. No earlier
    /// step holds.
    Inputs {
        exact: Digest,
        decoded: Digest,
    },
    Loaded {
        run: Box<FirstVisitV1>,
        onward: PageLinks,
    },
    /// A shard has loaded its last page.
    Ended(CrawlEnd),
    Portrayed {
        page: Page,
        outcome: Snapshot,
    },
    Explored {
        page: Page,
        seen: Box<Observation>,
        outcome: Result<ExploredV1, String>,
    },
    /// No page has anything left to try.
    AllExplored,
    Verified {
        page: Page,
        round: u32,
        outcome: Result<Findings, String>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FirstVisitV1 {
    pub page: Page,
    is_guess: bool,
    document: Option<RecordId>,
    is_shown: bool,
    title: Option<String>,
    leads_to: Option<Url>,
    status: Status,
    reason: Option<String>,
    holds_back: bool,
    spared: Vec<Spared>,
    fault: Option<String>,
    missing: BTreeMap<Url, String>,
    #[serde(default)]
    outward: Option<i64>,
    #[serde(default)]
    text_length: Option<usize>,
    #[serde(default)]
    fetched: Option<usize>,
    #[serde(default)]
    cookies: Vec<(Url, String)>,
    #[serde(default)]
    has_login_form: bool,
    #[serde(default)]
    acted: Option<Box<Acted>>,
    seen: Vec<Observation>,
    trials: Vec<Observation>,
}

impl From<&FirstVisit> for FirstVisitV1 {
    fn from(visit: &FirstVisit) -> Self {
        let facts = visit.facts.clone();
        let (status, reason) = visit.failure.clone().unzip();
        Self {
            page: facts.page,
            is_guess: facts.is_guess,
            document: facts.document,
            is_shown: facts.is_shown,
            title: facts.title,
            leads_to: facts.leads_to,
            status: status.unwrap_or(Status::Ok),
            reason,
            holds_back: status.is_some(),
            spared: facts.spared,
            fault: facts.fault,
            missing: facts.missing,
            outward: facts.outward,
            text_length: facts.text_length,
            fetched: facts.fetched,
            has_login_form: facts.has_login_form,
            acted: facts.acted,
            cookies: visit.cookies.clone(),
            seen: visit.seen.clone(),
            trials: visit.trials.clone(),
        }
    }
}

impl From<FirstVisitV1> for FirstVisit {
    fn from(stored: FirstVisitV1) -> Self {
        let facts = PageFacts {
            page: stored.page,
            is_guess: stored.is_guess,
            document: stored.document,
            is_shown: stored.is_shown,
            title: stored.title,
            leads_to: stored.leads_to,
            spared: stored.spared,
            fault: stored.fault,
            missing: stored.missing,
            outward: stored.outward,
            text_length: stored.text_length,
            fetched: stored.fetched,
            has_login_form: stored.has_login_form,
            acted: stored.acted,
        };
        Self {
            facts,
            failure: stored
                .holds_back
                .then(|| (stored.status, stored.reason.unwrap_or_default())),
            seen: stored.seen,
            trials: stored.trials,
            cookies: stored.cookies,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ExploredV1 {
    actions: u32,
    loads: u32,
    cut_short: bool,
    #[serde(default)]
    thoroughness: Thoroughness,
    /// The first release does not write this, and passes over it.
    #[serde(default)]
    is_out_of_time: Option<bool>,
}

/// The first release had only a limit on time, and trusted an exploring that it had cut short from
/// so many actions on.
const MANY_ACTIONS: u32 = 300;

impl From<&Explored> for ExploredV1 {
    fn from(explored: &Explored) -> Self {
        Self {
            actions: explored.actions,
            loads: explored.loads,
            cut_short: explored.cut_short,
            thoroughness: explored.thoroughness,
            is_out_of_time: Some(explored.is_out_of_time),
        }
    }
}

impl From<ExploredV1> for Explored {
    fn from(stored: ExploredV1) -> Self {
        let was_brief = stored.cut_short && stored.actions < MANY_ACTIONS;
        Self {
            actions: stored.actions,
            loads: stored.loads,
            cut_short: stored.cut_short,
            thoroughness: stored.thoroughness,
            is_out_of_time: stored.is_out_of_time.unwrap_or(was_brief),
        }
    }
}
