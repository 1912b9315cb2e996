//! What the user sees, and how the program ends.

pub(crate) mod evaluation;
pub(crate) mod exit;
mod meter;
pub(crate) mod signals;
pub mod summary;
pub(crate) mod terminal;
mod warnings;
