//! Answers a browser's requests from the origin.

mod blocking;
pub(crate) mod gate;
pub(crate) mod reply;
pub(crate) mod saved_storage;
pub(crate) mod server;
pub(crate) mod trust;
