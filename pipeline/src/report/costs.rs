//! What each stage of a run and each step of its exploring have cost.

use leanwarc_crawler::StepFigures;
use leanwarc_eval::Cost;
use serde::Serialize;

use crate::context::stopwatch::Stopwatch;

#[derive(Serialize)]
struct StageFigures {
    stage: &'static str,
    #[serde(flatten)]
    cost: Cost,
}

/// The field `costs` of `report.json`. It covers the work of this process alone.
#[derive(Serialize)]
pub(crate) struct Costs {
    stages: Vec<StageFigures>,
    pub plan: Vec<StepFigures>,
    /// It has run since the last stage ended.
    #[serde(skip)]
    watch: Stopwatch,
}

impl Costs {
    pub fn start() -> Self {
        Self {
            stages: Vec::new(),
            plan: Vec::new(),
            watch: Stopwatch::start(),
        }
    }

    /// Puts all time since the end of the last stage down to `stage`.
    pub fn end_stage(&mut self, stage: &'static str) {
        let cost = std::mem::replace(&mut self.watch, Stopwatch::start()).read();
        self.stages.push(StageFigures { stage, cost });
    }
}
