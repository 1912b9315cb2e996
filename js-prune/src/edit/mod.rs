//! Cuts the functions that do not stay.

pub(crate) mod cut;
pub(crate) mod marks;
pub(crate) mod split;
pub(crate) mod unused;
