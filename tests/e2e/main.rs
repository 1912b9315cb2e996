//! The real binary and a real browser against the sites in `tests/sites`, served on loopback.
#![allow(clippy::unwrap_used)]

mod crawling;
mod exploring;
mod failures;
mod filtering;
mod other_tools;
mod reducing;
mod replaying;
mod run;
mod site;
mod verifying;
