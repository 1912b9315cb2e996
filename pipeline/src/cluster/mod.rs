//! Plans a run in shards, merges their verdicts, and combines their archives.

pub(crate) mod combine;
pub(crate) mod divide;
pub(crate) mod plan;
