//! The URLs that documents and style sheets name. No I/O happens here.

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::Arc;

use encoding_rs::{EncoderResult, Encoding};
use url::Url;

/// Longer URLs are not followed.
pub(crate) const MAX_URL_BYTES: usize = 32 << 10;
pub(crate) const URL_TOO_LONG: &str = "a URL that is longer than the limit of 32 KiB";

/// What a URL is named as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// A page that a reader may go to.
    Link,
    /// A page that the reader is sent on to.
    Forward,
    /// The document of a frame.
    Frame,
    /// A script.
    Script,
    /// A style sheet.
    Sheet,
    /// An image.
    Image,
    /// A font, a video or anything else.
    Other,
}

/// A URL that a page names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    /// What it is named as.
    pub role: Role,
    /// The URL.
    pub url: Url,
    /// Whether what names it has a private address, and so may name one.
    pub is_trusted: bool,
    /// Whether it is a link whose text or attributes say that following it does something.
    pub acts: bool,
    /// The charset of what names it.
    pub(crate) charset: &'static str,
    /// The URL of the document that names it, which filter rules are judged against.
    pub(crate) frame: Option<Arc<Url>>,
}

/// Where URLs are named.
pub(crate) struct UrlResolver<'a> {
    pub base: &'a Url,
    pub encoding: &'static Encoding,
    pub is_trusted: bool,
}

impl UrlResolver<'_> {
    /// By the URL Standard: the path is in UTF-8, and the query in the document's charset.
    pub fn resolve(&self, role: Role, text: &str) -> Option<Reference> {
        let text = text.trim_ascii();
        let encoding = self.encoding.output_encoding();
        let is_page = matches!(role, Role::Link | Role::Forward);
        let is_template = text.contains("{{") || text.contains("${");
        if text.is_empty()
            || is_template
            || text.len() > MAX_URL_BYTES
            || (text.starts_with('#') && !is_page)
        {
            return None;
        }
        let encode: &dyn Fn(&str) -> Cow<[u8]> = &|query| encode_query(query, encoding).into();
        let mut url = Url::options()
            .base_url(Some(self.base))
            .encoding_override(Some(encode))
            .parse(text)
            .ok()?;
        // An app may tell its pages apart by fragments such as `#/about`.
        if !(is_page
            && url
                .fragment()
                .is_some_and(|fragment| fragment.len() > 1 && fragment.starts_with(['/', '!'])))
        {
            url.set_fragment(None);
        }
        let _ = (url.set_username(""), url.set_password(None));
        let reference = Reference {
            role,
            url,
            is_trusted: self.is_trusted,
            charset: self.encoding.name(),
            frame: None,
            acts: false,
        };
        matches!(reference.url.scheme(), "http" | "https").then_some(reference)
    }
}

fn encode_query(mut text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let mut encoder = encoding.new_encoder();
    let mut bytes = Vec::new();
    loop {
        bytes.reserve(text.len() * 4 + 16);
        let (outcome, read) =
            encoder.encode_from_utf8_to_vec_without_replacement(text, &mut bytes, true);
        text = &text[read..];
        match outcome {
            EncoderResult::InputEmpty => return bytes,
            EncoderResult::Unmappable(c) => {
                bytes.extend(format!("%26%23{}%3B", u32::from(c)).bytes())
            }
            EncoderResult::OutputFull => {}
        }
    }
}

impl Reference {
    /// One to a part that a page is known to load.
    pub fn of_part(url: Url, is_trusted: bool) -> Self {
        Self {
            role: Role::Other,
            url,
            is_trusted,
            charset: "UTF-8",
            frame: None,
            acts: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_resolve_as_in_a_browser() {
        let base = "http://a.test/x/y".parse().unwrap();
        let context = UrlResolver {
            base: &base,
            encoding: encoding_rs::WINDOWS_1251,
            is_trusted: false,
        };
        for (role, text, expect) in [
            (
                Role::Link,
                " я?я=😀#top",
                Some("http://a.test/x/%D1%8F?%FF=%26%23128512%3B"),
            ),
            (Role::Link, "#/about", Some("http://a.test/x/y#/about")),
            (
                Role::Image,
                "//me:pw@b.test/a.svg#/icon",
                Some("http://b.test/a.svg"),
            ),
            (Role::Image, "#icon", None),
            (Role::Image, "", None),
            (Role::Image, "{{ photo }}", None),
            (Role::Image, "file:///a.png", None),
            (Role::Link, "mailto:a@a.test", None),
        ] {
            assert_eq!(
                context
                    .resolve(role, text)
                    .as_ref()
                    .map(|found| found.url.as_str()),
                expect,
                "{text}"
            );
        }
    }
}
