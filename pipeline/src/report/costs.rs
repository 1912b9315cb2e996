//! Times the stages of a run.

use leanwarc_eval::{Costs, NamedCost};

use crate::context::stopwatch::Stopwatch;

pub(crate) struct CostMeter {
    pub spent: Costs,
    /// It has run since the last stage ended.
    watch: Stopwatch,
}

impl CostMeter {
    pub fn start() -> Self {
        Self {
            spent: Costs::default(),
            watch: Stopwatch::start(),
        }
    }

    /// Puts all time since the end of the last stage down to `stage`.
    pub fn end_stage(&mut self, stage: &str) {
        let cost = std::mem::replace(&mut self.watch, Stopwatch::start()).read();
        // A run that is opened again goes through its stages once more.
        match self.spent.stages.iter_mut().find(|own| own.stage == stage) {
            Some(earlier) => earlier.cost = earlier.cost + cost,
            None => self.spent.stages.push(NamedCost {
                stage: stage.into(),
                cost,
            }),
        }
    }
}
