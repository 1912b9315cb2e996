//! Checks a finished run and those that it builds on, without a browser and without staging bodies.

pub(crate) mod pages;
pub(crate) mod records;
pub(crate) mod runs;
