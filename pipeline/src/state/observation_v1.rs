//! What visits saw, as version 1 of the journal of steps and of the coverage file stores it.
//!
//! These types must not change. Another form needs a new version, with types of its own and a
//! conversion from these. The samples in `tests/stored` hold the small types that they use, such as
//! [`Rule`], to their stored form too.

use std::collections::{BTreeMap, BTreeSet};

use leanwarc_archive::Digest;
use leanwarc_crawler::{Explored, Feature, Observation, RecordId, ScriptUse, Thoroughness, Use};
use leanwarc_filters::Rule;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Serialize, Deserialize)]
pub(crate) struct ScriptUseV1 {
    text: Option<Digest>,
    urls: BTreeSet<String>,
    is_module: bool,
    is_incomplete: bool,
    ran: BTreeSet<(u32, u32)>,
    active: BTreeSet<(u32, u32)>,
    forced: BTreeSet<(u32, u32)>,
}

impl From<&ScriptUse> for ScriptUseV1 {
    fn from(value: &ScriptUse) -> Self {
        Self {
            text: value.text,
            urls: value.urls.clone(),
            is_module: value.is_module,
            is_incomplete: value.is_incomplete,
            ran: value.ran.clone(),
            active: value.active.clone(),
            forced: value.forced.clone(),
        }
    }
}

impl From<ScriptUseV1> for ScriptUse {
    fn from(stored: ScriptUseV1) -> Self {
        Self {
            text: stored.text,
            urls: stored.urls,
            is_module: stored.is_module,
            is_incomplete: stored.is_incomplete,
            ran: stored.ran,
            active: stored.active,
            forced: stored.forced,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ObservationV1 {
    loads: u32,
    served: BTreeSet<(RecordId, Use)>,
    answered: BTreeSet<Url>,
    workers: BTreeSet<Url>,
    blocked: BTreeMap<Url, Rule>,
    missing: BTreeMap<Url, String>,
    scripts: BTreeMap<String, ScriptUseV1>,
    charsets: BTreeSet<String>,
    read: BTreeSet<String>,
    registered: BTreeSet<String>,
    errors: BTreeSet<String>,
    warnings: BTreeSet<String>,
    initiators: BTreeMap<String, BTreeSet<String>>,
    #[serde(default)]
    late_scripts: BTreeSet<String>,
    #[serde(default)]
    lacking_scripts: BTreeSet<Url>,
    #[serde(default)]
    features: Option<BTreeSet<Feature>>,
}

impl From<&Observation> for ObservationV1 {
    fn from(value: &Observation) -> Self {
        Self {
            loads: value.loads,
            served: value.served.clone(),
            answered: value.answered.clone(),
            workers: value.workers.clone(),
            blocked: value.blocked.clone(),
            missing: value.missing.clone(),
            scripts: value
                .scripts
                .iter()
                .map(|(hash, used)| (hash.clone(), used.into()))
                .collect(),
            charsets: value.charsets.clone(),
            read: value.read.clone(),
            registered: value.registered.clone(),
            errors: value.errors.clone(),
            warnings: value.warnings.clone(),
            initiators: value.initiators.clone(),
            late_scripts: value.late_scripts.clone(),
            lacking_scripts: value.lacking_scripts.clone(),
            features: value.features.clone(),
        }
    }
}

impl From<ObservationV1> for Observation {
    fn from(stored: ObservationV1) -> Self {
        Self {
            loads: stored.loads,
            served: stored.served,
            answered: stored.answered,
            workers: stored.workers,
            blocked: stored.blocked,
            missing: stored.missing,
            scripts: stored
                .scripts
                .into_iter()
                .map(|(hash, used)| (hash, used.into()))
                .collect(),
            charsets: stored.charsets,
            read: stored.read,
            registered: stored.registered,
            errors: stored.errors,
            warnings: stored.warnings,
            initiators: stored.initiators,
            late_scripts: stored.late_scripts,
            lacking_scripts: stored.lacking_scripts,
            features: stored.features,
            ..Self::default()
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
