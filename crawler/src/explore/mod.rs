//! Uses a page as its readers will, until no new code runs.
//!
//! `plan` lists the visits, `circumstances` says which of them a page needs, `explorer` makes them,
//! and `budget` ends them. `exploring` has the functions that other crates call.

pub(crate) mod aiming;
pub(crate) mod budget;
pub(crate) mod circumstances;
mod content;
mod delegation;
pub(crate) mod explorer;
pub(crate) mod exploring;
pub(crate) mod input;
pub(crate) mod leads;
mod moves;
pub(crate) mod outcome;
pub(crate) mod plan;
pub(crate) mod preferences;
pub(crate) mod wander;
