//! The lines of version 1 of the coverage file. Like [those of steps](super::steps_v1), these
//! types are held to their stored form.

use leanwarc_archive::{Blob, JournalFormat};
use leanwarc_crawler::{Observation, Use};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::state::steps_v1::ExploredV1;

pub(crate) const COVERAGE_FORMAT: JournalFormat = JournalFormat {
    name: "leanwarc-coverage",
    version: 1,
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CoverageLineV1 {
    Page(ExploredPageV1),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ExploredPageV1 {
    pub url: Url,
    pub timestamp: String,
    /// How it was explored. Only a run with the same settings can use it.
    pub settings: String,
    pub explored: ExploredV1,
    /// What it was served. Another run has other places for these records, so `seen` does not list
    /// them.
    pub responses: Vec<(Url, Blob, Use)>,
    pub seen: Observation,
}
