//! The stage that merges coverage by script, and cuts each distinct script.

pub(crate) mod edits;
pub(crate) mod margins;
pub(crate) mod outlines;
pub(crate) mod pruner;
pub(crate) mod scripts;

pub(crate) mod table;
pub(crate) mod whole;
