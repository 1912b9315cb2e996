//! What a `Content-Type` says of a body: its kind.
//!
//! The `mime` crate refuses values that old servers sent, and an archive has to keep those.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_told_by_its_subtype() {
        assert_eq!(
            MediaKind::of("Application/X-JavaScript; charset=x"),
            MediaKind::Script
        );
        assert_eq!(MediaKind::of("application/postscript"), MediaKind::Other);
        assert_eq!(MediaKind::of("text/html"), MediaKind::Html);
    }
}
