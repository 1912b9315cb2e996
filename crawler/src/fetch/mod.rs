//! The requests that no browser makes: documents, their parts, robots.txt and sitemaps.

pub(crate) mod fetcher;
mod headers;
pub(crate) mod link_source;
mod markup;
pub(crate) mod parts;
mod player;
pub(crate) mod robots;
pub(crate) mod sitemaps;
mod stream_plan;
pub(crate) mod streams;
