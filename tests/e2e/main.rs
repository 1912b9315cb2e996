//! The real binary and a real browser against the sites in `tests/sites`, served on loopback.
#![allow(clippy::unwrap_used)]

mod capturing;
mod clustering;
mod compressing;
mod crawling;
mod evaluating;
mod exploring;
mod failures;
mod filtering;
mod following;
mod guarding;
mod inputs;
mod installing;
mod limits;
mod lists;
mod networking;
mod other_tools;
mod reducing;
mod repeating;
mod replaying;
mod resuming;
mod run;
mod samples;
mod site;
mod stored;
mod templates;
mod verifying;
