//! HLS playlists (RFC 8216bis). A playlist is kept as its lines, so trimming changes no other byte, and
//! an attribute that is out of place harms nothing.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use url::Url;

use crate::manifest::rendition::{Quality, Segment, choose};

/// These send a player to other servers, or to parts of segments that are not stored.
const LEADING_ELSEWHERE: [&str; 6] = [
    "CONTENT-STEERING",
    "PART",
    "PART-INF",
    "PRELOAD-HINT",
    "RENDITION-REPORT",
    "SERVER-CONTROL",
];
/// These hold for a whole playlist, wherever they stand.
const OF_WHOLE_PLAYLIST: [&str; 4] = [
    "VERSION",
    "TARGETDURATION",
    "PLAYLIST-TYPE",
    "INDEPENDENT-SEGMENTS",
];
/// These name a file that a player fetches before the next segment.
const NAMING_FILES: [&str; 4] = ["KEY", "MAP", "SESSION-KEY", "SESSION-DATA"];

static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([A-Z0-9-]+)\s*=\s*(?:"([^"]*)"|([^,]*))"#).expect("the pattern is valid")
});
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\$([\w-]+)\}").expect("the pattern is valid"));

/// The values of a playlist's variables, by their names.
pub(crate) type Variables = HashMap<String, String>;

struct Line {
    /// As it was sent, with its end.
    bytes: Vec<u8>,
    /// Its tag without `#EXT-X-`, or what else precedes the colon of a line that starts with `#`.
    tag: String,
    /// What follows the tag, or the URI, with the values of its variables.
    value: String,
}

impl Line {
    fn is_uri(&self) -> bool {
        self.tag.is_empty() && !self.value.is_empty()
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        let found = ATTRIBUTE
            .captures_iter(&self.value)
            .find(|found| &found[1] == name)?;
        Some(found.get(2).or(found.get(3))?.as_str().trim())
    }

    /// The duration that an `#EXTINF` states.
    fn seconds(&self) -> f64 {
        let stated = self
            .value
            .split(',')
            .next()
            .and_then(|text| text.trim().parse().ok());
        stated
            .filter(|seconds| (0.0..1e9).contains(seconds))
            .unwrap_or(0.0)
    }

    fn is_key(&self) -> bool {
        self.tag.ends_with("KEY") && self.attribute("METHOD") != Some("NONE")
    }

    fn needs_licence(&self) -> bool {
        self.is_key()
            && self
                .attribute("KEYFORMAT")
                .is_some_and(|format| format != "identity")
    }

    /// The name and the value of the variable that it defines.
    fn definition(&self, url: &Url, of_master: &Variables) -> Option<(String, String)> {
        let (name, value) = if let Some(name) = self.attribute("IMPORT") {
            (name, of_master.get(name)?.clone())
        } else if let Some(name) = self.attribute("QUERYPARAM") {
            (
                name,
                url.query_pairs().find(|(key, _)| key == name)?.1.into(),
            )
        } else {
            (self.attribute("NAME")?, self.attribute("VALUE")?.into())
        };
        Some((name.into(), value))
    }

    fn quality(&self) -> Quality<'_> {
        let number = |text: &str| text.parse().ok();
        Quality {
            bandwidth: self.attribute("BANDWIDTH").and_then(number).unwrap_or(0),
            height: self
                .attribute("RESOLUTION")
                .and_then(|size| number(size.split_once(['x', 'X'])?.1)),
            codecs: self.attribute("CODECS").unwrap_or_default(),
        }
    }
}

/// A master playlist or a media playlist.
pub(crate) struct Playlist {
    url: Url,
    lines: Vec<Line>,
    pub variables: Variables,
}

/// One variant of a master playlist, with all its audio and its subtitles.
pub(crate) struct Variant {
    /// The master playlist with no other, unless it has no other anyway.
    pub master: Option<Vec<u8>>,
    /// Its own comes first.
    pub playlists: Vec<Url>,
    pub description: String,
}

impl Playlist {
    /// Reads what `url` gave, unless that is no playlist.
    pub fn read(bytes: &[u8], url: &Url, of_master: &Variables) -> Option<Self> {
        let mut variables = Variables::new();
        let mut lines = Vec::new();
        for bytes in bytes.split_inclusive(|byte| *byte == b'\n') {
            let text = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
            let text = text.trim();
            let (tag, value) = if text.starts_with('#') {
                text.split_once(':').unwrap_or((text, ""))
            } else {
                ("", text)
            };
            let value_of = |found: &Captures| {
                variables
                    .get(&found[1])
                    .map_or(&found[0], String::as_str)
                    .to_owned()
            };
            let value = if tag == "#EXT-X-DEFINE" {
                value.into()
            } else {
                VARIABLE.replace_all(value, value_of).into()
            };
            let line = Line {
                bytes: bytes.into(),
                tag: tag.trim_start_matches("#EXT-X-").into(),
                value,
            };
            if line.tag == "DEFINE" {
                variables.extend(line.definition(url, of_master));
            }
            lines.push(line);
        }
        let first = lines
            .iter()
            .find(|line| !line.tag.is_empty() || line.is_uri())?;
        first.tag.starts_with("#EXTM3U").then(|| Self {
            url: url.clone(),
            lines,
            variables,
        })
    }

    fn with_tag(&self, tag: &str) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| line.tag == tag)
    }

    fn text_with(&self, keeps: impl Fn(usize, &Line) -> bool) -> Vec<u8> {
        let kept = self.lines.iter().enumerate().filter(|(at, line)| {
            keeps(*at, line) && !LEADING_ELSEWHERE.contains(&line.tag.as_str())
        });
        kept.flat_map(|(_, line)| &line.bytes).copied().collect()
    }

    pub fn is_master(&self) -> bool {
        self.with_tag("STREAM-INF").next().is_some()
    }

    /// The URLs on lines of their own.
    pub fn named(&self) -> Vec<Url> {
        self.lines
            .iter()
            .filter(|line| line.is_uri())
            .flat_map(|line| self.url.join(&line.value))
            .collect()
    }

    /// The best variant that has at most `bandwidth`.
    pub fn variant(&self, bandwidth: f64) -> Option<Variant> {
        let (mut places, mut open) = (Vec::new(), None);
        for (at, line) in self.lines.iter().enumerate() {
            if line.tag == "STREAM-INF" {
                open = Some(at);
            } else if line.is_uri() {
                places.extend(open.take().map(|tag| [tag, at]));
            }
        }
        let qualities = Vec::from_iter(places.iter().map(|[tag, _]| self.lines[*tag].quality()));
        let chosen = choose(&qualities, bandwidth)?;
        let [variant, uri] = places[chosen].map(|at| &self.lines[at]);
        let belongs = |media: &Line| {
            media
                .attribute("TYPE")
                .and_then(|kind| variant.attribute(kind))
                == media.attribute("GROUP-ID")
                || media.attribute("URI").is_none()
        };
        let text = self.text_with(|at, line| match line.tag.as_str() {
            "MEDIA" => belongs(line),
            tag => places[chosen].contains(&at) || !(line.is_uri() || tag.ends_with("STREAM-INF")),
        });
        let tracks = self
            .with_tag("MEDIA")
            .filter(|media| belongs(media))
            .filter_map(|media| media.attribute("URI"));
        let uris = [uri.value.as_str()].into_iter().chain(tracks);
        Some(Variant {
            master: (text.len() < self.lines.iter().map(|line| line.bytes.len()).sum())
                .then_some(text),
            playlists: uris.flat_map(|uri| self.url.join(uri)).collect(),
            description: qualities[chosen].describe(),
        })
    }

    /// Whether the server may still add to it.
    pub fn is_live(&self) -> bool {
        self.with_tag("ENDLIST").next().is_none()
            && self
                .with_tag("PLAYLIST-TYPE")
                .all(|line| line.value != "VOD")
    }

    /// Whether only a licence server has its key.
    pub fn is_protected(&self) -> bool {
        self.lines.iter().any(Line::needs_licence)
    }

    /// Each line, with the second at which the segment starts that it belongs to.
    fn timed(&self) -> impl Iterator<Item = (&Line, f64)> {
        self.lines
            .iter()
            .scan((0.0, 0.0), |(start, duration), line| {
                let own = *start;
                if line.tag == "#EXTINF" {
                    *duration = line.seconds();
                } else if line.is_uri() {
                    *start += std::mem::take(duration);
                }
                Some((line, own))
            })
    }

    pub fn seconds(&self) -> f64 {
        self.with_tag("#EXTINF").map(Line::seconds).sum()
    }

    /// The files that it names, other than playlists: segments, keys, initialization sections and data.
    pub fn files(&self) -> Vec<Segment> {
        let is_master = self.is_master();
        let (mut files, mut is_gap) = (Vec::new(), false);
        for (line, start) in self.timed() {
            is_gap |= line.tag == "GAP";
            let uri = if line.is_uri() {
                (!std::mem::take(&mut is_gap) && !is_master).then_some(line.value.as_str())
            } else {
                line.attribute("URI")
                    .filter(|_| NAMING_FILES.contains(&line.tag.as_str()) && !line.needs_licence())
            };
            files.extend(
                uri.and_then(|uri| self.url.join(uri).ok())
                    .map(|url| Segment { url, start }),
            );
        }
        files
    }

    /// Its text as a finished playlist, with the segments that start before the second `end`.
    pub fn ended(&self, end: f64) -> Vec<u8> {
        let kept = self
            .timed()
            .enumerate()
            .filter(|(_, (line, start))| line.is_uri() && *start < end);
        let last = kept.last().map_or(0, |(at, _)| at);
        let mut text = self.text_with(|at, line| {
            (at <= last && line.tag != "ENDLIST") || OF_WHOLE_PLAYLIST.contains(&line.tag.as_str())
        });
        text.extend((!text.ends_with(b"\n")).then_some(b'\n'));
        text.extend(b"#EXT-X-ENDLIST\n");
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &[u8], of_master: &Variables) -> Playlist {
        Playlist::read(
            text,
            &"http://a.test/v/x.m3u8?id=7".parse().unwrap(),
            of_master,
        )
        .unwrap()
    }

    #[test]
    fn keys_and_maps_are_files_and_a_cut_playlist_keeps_its_bytes() {
        let start = b"\xef\xbb\xbf#EXTM3U\r\n#EXT-X-DEFINE:QUERYPARAM=\"id\"\r\n#EXT-X-DEFINE:IMPORT=\"host\"\r\n\
            #EXT-X-KEY:METHOD=AES-128,URI=\"k?id={$id}\"\r\n#EXT-X-MAP:URI=\"/init.mp4\"\r\n#EXTINF:4,Caf\xe9, \"a\": b\r\na.m4s\r\n";
        let rest =
            b"#EXT-X-PART:URI=\"p\"\n#EXT-X-GAP\n#EXTINF:1\ngap.m4s\n#EXTINF:2.5,\n//{$host}/b.m4s";
        let playlist = read(
            &[&start[..], rest].concat(),
            &[("host".into(), "b.test".into())].into(),
        );
        let files = playlist.files();
        assert_eq!(
            Vec::from_iter(files.iter().map(|own| (own.url.as_str(), own.start))),
            [
                ("http://a.test/v/k?id=7", 0.0),
                ("http://a.test/init.mp4", 0.0),
                ("http://a.test/v/a.m4s", 0.0),
                ("http://b.test/b.m4s", 5.0)
            ]
        );
        assert!(playlist.is_live() && !playlist.is_protected());
        assert_eq!(playlist.seconds(), 7.5);
        assert_eq!(
            playlist.ended(4.0),
            [&start[..], b"#EXT-X-ENDLIST\n"].concat()
        );
    }

    #[test]
    fn a_master_loses_only_the_lines_of_other_variants() {
        let lines = [
            ("#EXTM3U\n# A remark\n", true),
            (
                "#EXT-X-MEDIA:TYPE=AUDIO,NAME=\"A, URI=b\",GROUP-ID=\"hi\",FORCED=NO,URI=\"hi-a\"\n",
                true,
            ),
            (
                "#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID=\"lo\",URI=\"lo-a\"\n",
                false,
            ),
            (
                "#EXT-X-STREAM-INF:AVERAGE-BANDWIDTH=9,BANDWIDTH=1,AUDIO=\"lo\"\nlo\n",
                false,
            ),
            (
                "#EXT-X-STREAM-INF:BANDWIDTH=2,AUDIO=\"hi\",X-OWN=1\nhi\n",
                true,
            ),
            ("#EXT-X-I-FRAME-STREAM-INF:BANDWIDTH=1,URI=\"i\"\n", false),
        ];
        let text = |all: bool| {
            String::from_iter(lines.iter().filter(|line| all || line.1).map(|line| line.0))
        };
        let variant = read(text(true).as_bytes(), &Variables::new())
            .variant(f64::INFINITY)
            .unwrap();
        assert_eq!(variant.master, Some(text(false).into()));
        assert_eq!(
            Vec::from_iter(variant.playlists.iter().map(Url::path)),
            ["/v/hi", "/v/hi-a"]
        );
    }
}
