//! Visits that are made to be compared. Their clock is held, so equal pages end up equal.

pub(crate) mod portrait;
pub(crate) mod preview;
pub(crate) mod reader;
pub(crate) mod validation;
