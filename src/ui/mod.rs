//! What the user sees, and how the program ends.

pub(crate) mod evaluation;
pub(crate) mod exit;
pub(crate) mod signals;
pub(crate) mod terminal;
