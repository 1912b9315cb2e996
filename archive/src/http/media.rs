//! What a `Content-Type` says of a body: its kind and its charset.

use encoding_rs::Encoding;

/// The kinds of body that are treated apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MediaKind {
    /// HTML or XHTML.
    Html,
    /// Any of the types that browsers take for JavaScript.
    Script,
    /// Everything else.
    Other,
}

impl MediaKind {
    /// The kind that a `Content-Type` value names.
    pub fn of(content_type: &str) -> Self {
        let essence = essence(content_type);
        let subtype = essence.split_once('/').map_or("", |(_, subtype)| subtype);
        match subtype.trim_start_matches("x-") {
            "html" | "xhtml+xml" => Self::Html,
            "ecmascript" | "jscript" | "livescript" => Self::Script,
            subtype if subtype.starts_with("javascript") => Self::Script,
            _ => Self::Other,
        }
    }
}

/// The type and subtype, in lower case.
pub fn essence(content_type: &str) -> String {
    content_type
        .split([';', ','])
        .next()
        .unwrap_or_default()
        .trim()
        .to_ascii_lowercase()
}

/// The encoding that a `charset=` in `text` names.
pub fn declared_charset(text: &str) -> Option<&'static Encoding> {
    let lower = text.to_ascii_lowercase();
    let value = lower
        .split_once("charset")?
        .1
        .trim_start()
        .strip_prefix('=')?;
    let mut words = value.split(|c: char| c.is_whitespace() || "\"';,>/".contains(c));
    Encoding::for_label(words.find(|word| !word.is_empty())?.as_bytes())
}

/// The encoding that a `<meta>` near the start of a document names.
pub fn meta_charset(html: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&html[..html.len().min(8192)]).to_ascii_lowercase();
    let mut tags = start
        .split("<meta")
        .skip(1)
        .filter_map(|rest| rest.split('>').next());
    tags.find_map(declared_charset)
        .map(Encoding::output_encoding)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_and_charsets() {
        assert_eq!(
            MediaKind::of("Application/X-JavaScript; charset=x"),
            MediaKind::Script
        );
        assert_eq!(MediaKind::of("application/postscript"), MediaKind::Other);
        assert_eq!(MediaKind::of("text/html"), MediaKind::Html);
        assert_eq!(
            declared_charset("text/html; Charset = \"GB2312\""),
            Some(encoding_rs::GBK)
        );
        let html =
            b"<meta name=a><META http-equiv=content-type content='text/html; charset=cp1251'>";
        assert_eq!(meta_charset(html), Some(encoding_rs::WINDOWS_1251));
    }
}
