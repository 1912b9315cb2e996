//! HTTP bodies: their chunks, their codings and their media types.

pub(crate) mod body;
pub(crate) mod chunks;
pub(crate) mod codings;
pub(crate) mod content_range;
pub(crate) mod media;
