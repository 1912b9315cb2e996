//! Answers a browser's requests from the origin.
//!
//! `server` puts the `layers` of a visit together and passes each request through them. `lookup` asks
//! the origin, as far as `access` allows, and `reply` turns a record into what the browser gets.

mod access;
mod exchange;
mod layer;
mod layers;
mod lookup;
mod repeats;
pub(crate) mod reply;
pub(crate) mod saved_storage;
pub(crate) mod server;
#[cfg(test)]
mod tests;
mod trust;
