//! The manifests of HLS and DASH streams: which rendition to store, and what its segments are. No
//! I/O happens here.

pub(crate) mod dash;
pub(crate) mod dash_track;
pub(crate) mod hls;
pub(crate) mod kind;
pub(crate) mod rendition;
