//! Decides what the filters may block: it loads a page with and without them, and spares what the
//! page needs.

pub(crate) mod drops;
pub(crate) mod exempt;
pub(crate) mod findings;
pub(crate) mod first_visit;
pub(crate) mod harm;
mod inquiry;
pub(crate) mod named;
pub(crate) mod policy;
mod suspects;
