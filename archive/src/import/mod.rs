//! Reads an input of any format into records: WARC, ARC, WACZ and HAR.

pub(crate) mod arc;
pub(crate) mod contents;
pub(crate) mod folder;
pub(crate) mod har;
pub(crate) mod har_entry;
pub(crate) mod input;
pub(crate) mod salvage;
pub(crate) mod wacz;
