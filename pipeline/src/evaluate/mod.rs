//! Measures a finished archive against other ways of keeping the same recording.

pub(crate) mod arms;
mod end_to_end;
pub(crate) mod evaluator;
pub(crate) mod forms;
mod growth;
mod levels;
pub(crate) mod machine;
pub(crate) mod measures;
mod reader;
pub(crate) mod screenshots;
pub(crate) mod sequence;
pub(crate) mod throughput;
pub(crate) mod visits;
mod whole_run;
