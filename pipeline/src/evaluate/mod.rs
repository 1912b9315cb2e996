//! Measures a finished archive against other ways of keeping the same recording.

pub(crate) mod arms;
pub(crate) mod evaluator;
pub(crate) mod forms;
pub(crate) mod machine;
pub(crate) mod measures;
pub(crate) mod screenshots;
pub(crate) mod sequence;
pub(crate) mod throughput;
pub(crate) mod visits;
