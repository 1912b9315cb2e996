//! The lines of version 1 of the journal of steps. Like [those of
//! observations](super::observation_v1), these types must not change.

use std::collections::BTreeMap;

use leanwarc_archive::{Blob, Digest};
use leanwarc_crawler::{Acted, Page, PageLinks, RecordId};
use leanwarc_eval::{Limit, Missing, Status};
use leanwarc_filters::Rule;
use leanwarc_js_prune::{Coverage, Span};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::pages::results::{
    CrawlEnd, Findings, FirstVisit, PageFacts, ScriptKey, Snapshot, Spared, Trace,
};
use crate::state::observation_v1::{ExploredV1, ObservationV1};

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
        onward: PageLinksV1,
    },
    /// A shard has loaded its last page.
    Ended(CrawlEndV1),
    Portrayed {
        page: Page,
        outcome: SnapshotV1,
    },
    Explored {
        page: Page,
        seen: Box<ObservationV1>,
        outcome: Result<ExploredV1, String>,
    },
    /// No page has anything left to try.
    AllExplored,
    Verified {
        page: Page,
        round: u32,
        outcome: Result<FindingsV1, String>,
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
    spared: Vec<SparedV1>,
    fault: Option<String>,
    missing: BTreeMap<Url, String>,
    #[serde(default)]
    outward: Option<i64>,
    #[serde(default)]
    cookies: Vec<(Url, String)>,
    #[serde(default)]
    has_login_form: bool,
    #[serde(default)]
    acted: Option<Box<Acted>>,
    seen: Vec<ObservationV1>,
    trials: Vec<ObservationV1>,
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
            spared: facts.spared.iter().map(Into::into).collect(),
            fault: facts.fault,
            missing: facts.missing,
            outward: facts.outward,
            has_login_form: facts.has_login_form,
            acted: facts.acted,
            cookies: visit.cookies.clone(),
            seen: visit.seen.iter().map(Into::into).collect(),
            trials: visit.trials.iter().map(Into::into).collect(),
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
            spared: stored.spared.into_iter().map(Into::into).collect(),
            fault: stored.fault,
            missing: stored.missing,
            outward: stored.outward,
            has_login_form: stored.has_login_form,
            acted: stored.acted,
        };
        Self {
            facts,
            failure: stored
                .holds_back
                .then(|| (stored.status, stored.reason.unwrap_or_default())),
            seen: stored.seen.into_iter().map(Into::into).collect(),
            trials: stored.trials.into_iter().map(Into::into).collect(),
            cookies: stored.cookies,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SparedV1 {
    url: Url,
    rule: Rule,
    because: String,
}

impl From<&Spared> for SparedV1 {
    fn from(value: &Spared) -> Self {
        Self {
            url: value.url.clone(),
            rule: value.rule.clone(),
            because: value.because.clone(),
        }
    }
}

impl From<SparedV1> for Spared {
    fn from(stored: SparedV1) -> Self {
        Self {
            url: stored.url,
            rule: stored.rule,
            because: stored.because,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PageLinksV1 {
    links: Vec<(Url, bool)>,
    forward: Option<(Url, bool)>,
}

impl From<&PageLinks> for PageLinksV1 {
    fn from(value: &PageLinks) -> Self {
        Self {
            links: value.links.clone(),
            forward: value.forward.clone(),
        }
    }
}

impl From<PageLinksV1> for PageLinks {
    fn from(stored: PageLinksV1) -> Self {
        Self {
            links: stored.links,
            forward: stored.forward,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CrawlEndV1 {
    stopped_by: Option<Limit>,
    left_out: Vec<Missing>,
}

impl From<&CrawlEnd> for CrawlEndV1 {
    fn from(value: &CrawlEnd) -> Self {
        Self {
            stopped_by: value.stopped_by,
            left_out: value.left_out.clone(),
        }
    }
}

impl From<CrawlEndV1> for CrawlEnd {
    fn from(stored: CrawlEndV1) -> Self {
        Self {
            stopped_by: stored.stopped_by,
            left_out: stored.left_out,
            failed: Vec::new(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SnapshotV1 {
    picture: Option<Blob>,
    text: Option<Blob>,
}

impl From<&Snapshot> for SnapshotV1 {
    fn from(value: &Snapshot) -> Self {
        Self {
            picture: value.picture,
            text: value.text,
        }
    }
}

impl From<SnapshotV1> for Snapshot {
    fn from(stored: SnapshotV1) -> Self {
        Self {
            picture: stored.picture,
            text: stored.text,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FindingsV1 {
    visits: u32,
    noisy_visits: u32,
    #[serde(default)]
    loads_only: u32,
    unpruned: Vec<ObservationV1>,
    traces: Vec<TraceV1>,
    fault: Option<(String, Vec<Blob>)>,
}

impl From<&Findings> for FindingsV1 {
    fn from(value: &Findings) -> Self {
        Self {
            visits: value.visits,
            noisy_visits: value.noisy_visits,
            loads_only: value.loads_only,
            unpruned: value.unpruned.iter().map(Into::into).collect(),
            traces: value.traces.iter().map(Into::into).collect(),
            fault: value.fault.clone(),
        }
    }
}

impl From<FindingsV1> for Findings {
    fn from(stored: FindingsV1) -> Self {
        Self {
            visits: stored.visits,
            noisy_visits: stored.noisy_visits,
            loads_only: stored.loads_only,
            unpruned: stored.unpruned.into_iter().map(Into::into).collect(),
            traces: stored.traces.into_iter().map(Into::into).collect(),
            fault: stored.fault,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ScriptKeyV1 {
    body: Blob,
    inline: bool,
}

impl From<&ScriptKey> for ScriptKeyV1 {
    fn from(value: &ScriptKey) -> Self {
        Self {
            body: value.body,
            inline: value.inline,
        }
    }
}

impl From<ScriptKeyV1> for ScriptKey {
    fn from(stored: ScriptKeyV1) -> Self {
        Self {
            body: stored.body,
            inline: stored.inline,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct TraceV1(ScriptKeyV1, Coverage, Vec<Span>);

impl From<&Trace> for TraceV1 {
    fn from(trace: &Trace) -> Self {
        Self(
            (&trace.script).into(),
            trace.coverage.clone(),
            trace.called.clone(),
        )
    }
}

impl From<TraceV1> for Trace {
    fn from(TraceV1(script, coverage, called): TraceV1) -> Self {
        Self {
            script: script.into(),
            coverage,
            called,
        }
    }
}
