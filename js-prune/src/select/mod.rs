//! Chooses the functions that stay, from coverage and outlines.

pub(crate) mod choice;
pub(crate) mod costs;
pub(crate) mod graph;
pub(crate) mod kept;
pub(crate) mod reasons;
mod runtimes;
pub(crate) mod search;
mod teardowns;
pub(crate) mod twins;
pub(crate) mod usage;
