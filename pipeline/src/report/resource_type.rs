//! The types of resource by which the report breaks an archive down.

use leanwarc_archive::{MediaKind, Record, essence};
use leanwarc_eval::ResourceType;

pub(crate) fn type_of(record: &Record) -> ResourceType {
    let stated = essence(record.content_type());
    let path = record
        .target_uri()
        .and_then(|uri| uri.split(['?', '#']).next())
        .unwrap_or_default();
    let has = |words: &[&str]| words.iter().any(|word| stated.contains(word));

    match record.media_kind() {
        _ if !record.is_capture() || path.starts_with("urn:leanwarc:") => ResourceType::Metadata,
        MediaKind::Html => ResourceType::Html,
        MediaKind::Script => ResourceType::Script,
        _ if has(&["/css"]) => ResourceType::Style,
        _ if has(&["image/"]) => ResourceType::Image,
        // Many servers know no type for fonts.
        _ if has(&["font"])
            || [".woff", ".woff2", ".ttf", ".otf"]
                .iter()
                .any(|end| path.ends_with(end)) =>
        {
            ResourceType::Font
        }
        _ if has(&["audio/", "video/"]) => ResourceType::Media,
        _ if has(&["json", "/xml", "+xml", "text/"]) => ResourceType::Data,
        _ => ResourceType::Other,
    }
}

#[cfg(test)]
mod tests {
    use leanwarc_archive::Head;

    use super::*;

    #[test]
    fn the_stated_type_decides_and_a_font_is_also_known_by_its_name() {
        for (path, content_type, expect) in [
            ("a", "text/html; charset=utf-8", ResourceType::Html),
            ("a", "text/css", ResourceType::Style),
            ("a", "image/svg+xml", ResourceType::Image),
            (
                "a.woff2?v=1",
                "application/octet-stream",
                ResourceType::Font,
            ),
            ("a", "video/mp4", ResourceType::Media),
            ("a", "application/ld+json", ResourceType::Data),
            ("a", "application/pdf", ResourceType::Other),
        ] {
            let head = Head::status(200).with("Content-Type", content_type);
            let record = Record::response(
                &format!("http://a.test/{path}"),
                Default::default(),
                head,
                Default::default(),
            );
            assert_eq!(type_of(&record), expect, "{content_type}");
        }
    }
}
