//! What a run is given and every stage may read: its options, its progress and its browsers.

pub(crate) mod browsers;
pub(crate) mod config;

pub(crate) mod progress;
pub(crate) mod pywb;
pub(crate) mod run_context;
pub(crate) mod software;
pub(crate) mod source;
pub(crate) mod stopwatch;
