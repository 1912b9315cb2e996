//! Uses a page as its readers will, until no new code runs.

pub(crate) mod aiming;
pub(crate) mod circumstances;
pub(crate) mod explorer;
pub(crate) mod leads;
pub(crate) mod outcome;
pub(crate) mod plans;
pub(crate) mod preferences;
pub(crate) mod wander;
