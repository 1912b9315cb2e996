//! Opens an input of any kind: to read all of it, or to read single captures for replay.

pub(crate) mod catalog;
pub(crate) mod reading;
