//! The command `estimate`: what reducing some inputs would save and cost, from a scan of all of them
//! and a reduction of a few of their pages.

pub(crate) mod file_scan;
pub(crate) mod projection;
pub(crate) mod sample;
pub(crate) mod scan;
