//! HLS playlists.

use m3u8_rs::{AlternativeMediaType, KeyMethod, MasterPlaylist, MediaPlaylist, MediaPlaylistType};
use url::Url;

use crate::manifest::rendition::{Quality, Segment, choose};

/// These send a player to other servers, or to parts of segments that are not stored.
const LEADING_ELSEWHERE: [&str; 5] = [
    "X-CONTENT-STEERING",
    "X-PART",
    "X-PRELOAD-HINT",
    "X-RENDITION-REPORT",
    "X-SERVER-CONTROL",
];

fn leads_elsewhere(tag: &m3u8_rs::ExtTag) -> bool {
    LEADING_ELSEWHERE.iter().any(|own| tag.tag.starts_with(own))
}

/// `master` with only the best variant that has at most `bandwidth`, and with all the audio and the
/// subtitles of that. Also describes the variant.
pub(crate) fn one_variant(
    master: &MasterPlaylist,
    bandwidth: f64,
) -> Option<(MasterPlaylist, String)> {
    let variants = Vec::from_iter(master.variants.iter().filter(|own| !own.is_i_frame));
    let qualities = Vec::from_iter(variants.iter().map(|variant| Quality {
        bandwidth: variant.bandwidth,
        height: variant.resolution.map(|size| size.height),
        codecs: variant.codecs.as_deref().unwrap_or_default(),
    }));
    let at = choose(&qualities, bandwidth)?;
    let variant = variants[at];
    let mut reduced = master.clone();
    reduced.variants = vec![variant.clone()];
    reduced.alternatives.retain(|media| {
        let group = match media.media_type {
            AlternativeMediaType::Audio => &variant.audio,
            AlternativeMediaType::Video => &variant.video,
            AlternativeMediaType::Subtitles => &variant.subtitles,
            _ => return media.uri.is_none(),
        };
        group.as_ref() == Some(&media.group_id)
    });
    reduced.unknown_tags.retain(|tag| !leads_elsewhere(tag));
    Some((reduced, qualities[at].describe()))
}

/// The media playlists that `master` names, those of its variants first.
pub(crate) fn playlists_of(master: &MasterPlaylist, base: &Url) -> Vec<Url> {
    let variants = master.variants.iter().map(|variant| &variant.uri);
    let others = master.alternatives.iter().flat_map(|media| &media.uri);
    variants
        .chain(others)
        .flat_map(|uri| base.join(uri))
        .collect()
}

/// Whether the server may still add to it.
pub(crate) fn is_live(playlist: &MediaPlaylist) -> bool {
    !playlist.end_list && playlist.playlist_type != Some(MediaPlaylistType::Vod)
}

/// Whether only a licence server has its key.
pub(crate) fn is_protected(playlist: &MediaPlaylist) -> bool {
    let mut keys = playlist.segments.iter().flat_map(|segment| &segment.key);
    keys.any(|key| {
        let format = key.keyformat.as_deref().unwrap_or("identity");
        key.method != KeyMethod::None && format != "identity"
    })
}

/// The second at which each segment starts.
fn starts(playlist: &MediaPlaylist) -> impl Iterator<Item = f64> {
    playlist.segments.iter().scan(0.0, |next, segment| {
        Some(std::mem::replace(next, *next + f64::from(segment.duration)))
    })
}

pub(crate) fn seconds_of(playlist: &MediaPlaylist) -> f64 {
    let all = playlist.segments.iter();
    all.map(|segment| f64::from(segment.duration)).sum()
}

/// Its segments, with their keys and their initialization sections.
pub(crate) fn segments_of(playlist: &MediaPlaylist, base: &Url) -> Vec<Segment> {
    let mut segments = Vec::new();
    for (segment, start) in playlist.segments.iter().zip(starts(playlist)) {
        let keys = segment.key.iter().flat_map(|key| &key.uri);
        let maps = segment.map.iter().map(|map| &map.uri);
        let urls = keys.chain(maps).chain([&segment.uri]);
        let urls = urls.flat_map(|uri| base.join(uri));
        segments.extend(urls.map(|url| Segment { url, start }));
    }
    segments
}

/// `playlist` as a finished one, with the segments that start before the second `end`.
pub(crate) fn ended(playlist: &MediaPlaylist, end: f64) -> MediaPlaylist {
    let mut ended = playlist.clone();
    let count = starts(playlist).take_while(|start| *start < end).count();
    ended.segments.truncate(count);
    for segment in &mut ended.segments {
        segment.unknown_tags.retain(|tag| !leads_elsewhere(tag));
    }
    ended.end_list = true;
    ended.playlist_type = Some(MediaPlaylistType::Vod);
    ended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_maps_are_segments_and_a_cut_playlist_ends() {
        let text = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXT-X-MAP:URI=\"/init.mp4\"\n\
            #EXT-X-KEY:METHOD=AES-128,URI=\"k?id=1\"\n#EXT-X-PART:DURATION=1,URI=\"p\"\n\
            #EXTINF:4,\na.m4s\n#EXTINF:2.5,\n//b.test/b.m4s\n";
        let playlist = m3u8_rs::parse_media_playlist_res(text.as_bytes()).unwrap();
        let segments = segments_of(&playlist, &"http://a.test/v/x.m3u8".parse().unwrap());
        let listed = segments.iter().map(|own| (own.url.as_str(), own.start));
        assert_eq!(
            Vec::from_iter(listed),
            [
                ("http://a.test/v/k?id=1", 0.0),
                ("http://a.test/init.mp4", 0.0),
                ("http://a.test/v/a.m4s", 0.0),
                ("http://b.test/b.m4s", 4.0),
            ]
        );
        assert!(is_live(&playlist) && !is_protected(&playlist));
        let cut = ended(&playlist, 4.0);
        assert!(!is_live(&cut) && cut.segments[0].unknown_tags.is_empty());
        assert_eq!((seconds_of(&playlist), seconds_of(&cut)), (6.5, 4.0));
    }
}
