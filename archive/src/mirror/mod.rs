//! Rebuilds records from a mirrored site: the folder of files that wget or HTTrack leaves.

pub(crate) mod folder;
pub(crate) mod names;
pub(crate) mod rebuild;
pub(crate) mod types;
