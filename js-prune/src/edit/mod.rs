//! Cuts the functions that do not stay.

pub(crate) mod cut;
