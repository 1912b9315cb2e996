//! Where a run keeps its bodies and its tables, so that memory does not grow with it.

pub(crate) mod blob;
pub(crate) mod bodies;
pub(crate) mod database;
pub(crate) mod digest;
pub(crate) mod reading;
pub(crate) mod tables;
