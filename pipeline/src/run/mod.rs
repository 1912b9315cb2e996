//! The commands that make an archive, each as a sequence of stages.

pub(crate) mod archive;
pub(crate) mod destination;
pub(crate) mod disk_watch;
pub(crate) mod evaluation;
pub(crate) mod open;
pub(crate) mod retry;
pub(crate) mod shard;
pub(crate) mod stages;
pub(crate) mod start;
