//! What the user wants done on each page of a crawl, and what has come of it.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::origin::request::RecordId;
use crate::origin::start_state::StartState;

/// The answer to give to consent banners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConsentAnswer {
    /// Refuse all that can be refused.
    Reject,
    /// Agree.
    Accept,
}

/// What to do on each page, beside loading and scrolling it.
#[derive(Clone, Debug)]
pub struct PageActions {
    /// The answer, with the call that makes a frame give it.
    pub(crate) consent: Option<(ConsentAnswer, Arc<str>)>,
    /// The name of each behavior's file, and its class as an expression.
    pub(crate) behaviors: Vec<(String, String)>,
    /// CSS selectors. What matches each is pressed until nothing new comes.
    pub clicks: Vec<String>,
    /// The most time for one behavior or one selector on one page.
    pub time_limit: Duration,
}

impl Default for PageActions {
    fn default() -> Self {
        Self {
            consent: None,
            behaviors: Vec::new(),
            clicks: Vec::new(),
            time_limit: Duration::from_secs(90),
        }
    }
}

impl PageActions {
    /// Answers consent banners with autoconsent. `script` is its CommonJS build. The user installs
    /// it, since its rules change weekly and are under another licence.
    #[must_use]
    pub fn answering(self, answer: ConsentAnswer, script: &str, rules: &serde_json::Value) -> Self {
        let action = match answer {
            ConsentAnswer::Reject => "optOut",
            ConsentAnswer::Accept => "optIn",
        };
        let call = format!("startConsent((module) => {{\n{script}\n}}, {rules}, '{action}')");
        Self {
            consent: Some((answer, call.into())),
            ..self
        }
    }

    /// Runs a behavior on the pages that it matches. `source` is a class in Browsertrix's form.
    #[must_use]
    pub fn with_behavior(mut self, name: &str, source: &str) -> Self {
        let class = source.trim_end().trim_end_matches(';');
        self.behaviors.push((name.into(), format!("(\n{class}\n)")));
        self
    }

    /// The answer to consent banners, unless they are left alone.
    pub fn consent_answer(&self) -> Option<ConsentAnswer> {
        self.consent.as_ref().map(|(answer, _)| *answer)
    }

    /// The names of the behaviors.
    pub fn behavior_names(&self) -> impl Iterator<Item = &str> {
        self.behaviors.iter().map(|(name, _)| name.as_str())
    }
}

/// What has become of a page's consent banner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ConsentOutcome {
    /// No rule has found one.
    NotFound,
    /// It was answered with no.
    Rejected,
    /// It was answered with yes.
    Accepted,
    /// Its rule knows no way to answer it, and has only hidden it.
    Hidden,
    /// Its rule could not finish.
    Failed,
}

/// The consent banner of one page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConsentResult {
    /// What has become of it.
    pub outcome: ConsentOutcome,
    /// The name of autoconsent's rule for it.
    pub rule: Option<String>,
    /// Whether it comes up again in a later load, and so for a reader of the archive.
    pub recurs: bool,
    /// What the page has stored of the answer.
    pub(crate) stored: StartState,
    /// The document that the server has sent after the answer.
    pub(crate) document: Option<RecordId>,
}

/// What one behavior or one selector has done on one page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ActionResult {
    /// The name of the behavior's file, or the selector.
    pub name: String,
    /// How often the behavior has yielded, or how many presses have brought something new.
    pub steps: u32,
    /// Whether a limit has ended it.
    pub is_cut_short: bool,
    /// What the behavior has thrown.
    pub error: Option<String>,
    /// The last thing that it has logged.
    pub message: Option<String>,
}

/// What has been done on one page. A run saves this, so a new field needs a default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Acted {
    /// Set if consent banners are to be answered.
    pub consent: Option<ConsentResult>,
    /// The behaviors that have matched it.
    pub behaviors: Vec<ActionResult>,
    /// The selectors that have matched an element in it.
    pub clicks: Vec<ActionResult>,
}

impl Acted {
    /// Whether there is nothing to tell.
    pub fn is_empty(&self) -> bool {
        self.consent.is_none() && self.behaviors.is_empty() && self.clicks.is_empty()
    }
}

/// Adds `result` to `results`, unless an earlier visit has got as far.
pub(crate) fn keep_furthest(results: &mut Vec<ActionResult>, result: ActionResult) {
    match results.iter_mut().find(|known| known.name == result.name) {
        Some(known) if known.steps >= result.steps => {}
        Some(known) => *known = result,
        None => results.push(result),
    }
}
