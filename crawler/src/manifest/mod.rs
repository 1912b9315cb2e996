//! The manifests of HLS and DASH streams: which rendition to store, and what its segments are. No
//! I/O happens here.

pub(crate) mod dash;
mod dash_text;
mod dash_track;
pub(crate) mod hls;
pub(crate) mod kind;
pub(crate) mod rendition;
mod xml_edits;
