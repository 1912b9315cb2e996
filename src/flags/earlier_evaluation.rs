//! The report of an evaluation that `eval --again` repeats.

use std::path::Path;

use anyhow::anyhow;
use leanwarc_eval::Headline;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct EarlierMethod {
    pub command: Vec<String>,
    pub recording: String,
    #[serde(default)]
    pub commit: Option<String>,
}

#[derive(Deserialize)]
pub struct Measured {
    pub method: EarlierMethod,
}

#[derive(Deserialize)]
pub struct EarlierEvaluation {
    pub software: String,
    pub headline: Headline,
    pub evaluation: Measured,
}

impl EarlierEvaluation {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let bytes = fs_err::read(path)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        serde_json::from_str(&text).map_err(|fault| {
            anyhow!(
                "{} is not the report.json of an evaluation: {fault}",
                path.display()
            )
        })
    }
}
