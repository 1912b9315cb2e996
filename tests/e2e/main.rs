//! The real binary and a real browser against the sites in `tests/sites`, served on loopback.
#![allow(clippy::unwrap_used)]

mod answering;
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
mod meaning;
mod networking;
mod obstacles;
mod other_tools;
mod readers;
mod records;
mod reducing;
mod repeating;
mod replaying;
mod rerunning;
mod restraint;
mod resuming;
mod run;
mod samples;
mod servers;
mod site;
mod stored;
mod templates;
mod unseen;
mod verifying;
