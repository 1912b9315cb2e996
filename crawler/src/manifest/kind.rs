//! Tells the manifest of a stream from other responses.

use leanwarc_archive::{Record, essence};

/// The playlist of a day's video is smaller.
const MAX_LEN: u64 = 16 << 20;

/// Whether a response is a whole HLS playlist or DASH manifest, by its type or the name of its file.
pub fn is_manifest(response: &Record) -> bool {
    let stated = essence(response.content_type());
    let path = response.target_uri().and_then(|uri| uri.split('?').next());
    let path = path.unwrap_or_default();
    let seems_one = stated.ends_with("mpegurl")
        || stated == "application/dash+xml"
        || path.ends_with(".m3u8")
        || path.ends_with(".mpd");
    seems_one && is_whole_text(response)
}

/// Whether a response can be read as a manifest, if it is one.
pub(crate) fn is_whole_text(response: &Record) -> bool {
    response.status() == Some(200)
        && (1..=MAX_LEN).contains(&response.payload.len)
        && !(response.is_truncated() || response.is_coded())
}
