//! The requests that no browser makes: documents, their parts, robots.txt and sitemaps.

pub(crate) mod fetcher;
pub(crate) mod headers;
pub(crate) mod robots;
pub(crate) mod sitemaps;
mod stream_plan;
pub(crate) mod streams;
