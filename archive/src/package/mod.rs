//! Writes a WACZ.

pub(crate) mod aliases;
pub(crate) mod writer;
