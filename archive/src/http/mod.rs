//! HTTP bodies: their chunks, their codings, their media types and their text.

pub(crate) mod body;
pub(crate) mod chunks;
pub(crate) mod codings;
pub(crate) mod content_range;
pub(crate) mod media;
pub(crate) mod text;
