//! The first stage of a run on archives: it reads their records, and finds their pages.

pub(crate) mod collection;
pub(crate) mod finished_archive;
pub(crate) mod inputs;
pub(crate) mod names;
pub(crate) mod pages;
pub(crate) mod recorded;
pub(crate) mod warnings;
