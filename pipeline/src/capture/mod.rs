//! The stage that gives each page its first visit, from a live site or from a recording.

pub(crate) mod crawl;
pub(crate) mod live_page;
pub(crate) mod loader;
mod login_watch;
pub(crate) mod recorded;
pub(crate) mod repeats;
pub(crate) mod snapshots;
pub(crate) mod streams;
