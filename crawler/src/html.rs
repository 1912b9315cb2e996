//! Finds the scripts of a document, and the place for the pins, without changing a byte of it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use leanwarc_determinism::{PINS_TAG, PINS_URL};
use lol_html::{AsciiCompatibleEncoding, HtmlRewriter, Settings, element, text};

/// What a document's markup says about scripts. Places are offsets in its bytes.
#[derive(Clone, Debug, Default)]
pub struct Markup {
    /// The content of each `<script>` element that has some.
    pub inline_scripts: Vec<Range<usize>>,
    /// The URLs of its script files, as written.
    pub script_urls: Vec<String>,
    /// The URLs of its frames, as written.
    pub frame_urls: Vec<String>,
    /// The words in its `on...` attributes and `javascript:` links, which may name functions.
    pub handler_words: BTreeSet<String>,
    /// Its `<base href>`.
    pub base: Option<String>,
    /// Before the first element that could run or load anything.
    first_active: Option<usize>,
    integrity_attributes: Vec<usize>,
}

impl Markup {
    /// Scans a document in any charset in which markup is ASCII. In others it finds nothing.
    pub fn scan(html: &[u8]) -> Self {
        // One character for each byte, whatever the real charset is.
        let Some(bytewise) = AsciiCompatibleEncoding::new(encoding_rs::WINDOWS_1252) else { return Self::default() };
        let found = RefCell::new(Self::default());
        let on_element = element!("*", |element| {
            let (mut found, place) = (found.borrow_mut(), element.source_location().bytes());
            let value =
                |name| element.get_attribute(name).map(|text| html_escape::decode_html_entities(&text).into_owned());
            let name = element.tag_name();
            if !matches!(name.as_str(), "html" | "head" | "meta" | "title") {
                found.first_active.get_or_insert(place.start);
            }
            match name.as_str() {
                "script" => {
                    found.script_urls.extend(value("src"));
                    found.inline_scripts.push(place.end..place.end);
                }
                "link"
                    if value("rel").as_deref() == Some("modulepreload") || value("as").as_deref() == Some("script") =>
                {
                    found.script_urls.extend(value("href"));
                }
                "iframe" | "frame" => found.frame_urls.extend(value("src")),
                "base" if found.base.is_none() => found.base = value("href"),
                _ => {}
            }
            for (name, code) in element.attributes().iter().map(|attribute| (attribute.name(), attribute.value())) {
                if name.starts_with("on") || code.trim_start().starts_with("javascript:") {
                    let words = code.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '$'));
                    found
                        .handler_words
                        .extend(words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit())).map(String::from));
                }
            }
            let integrity = element.attributes().iter().filter(|attribute| attribute.name() == "integrity");
            found
                .integrity_attributes
                .extend(integrity.filter_map(|attribute| Some(attribute.name_source_location()?.bytes().start)));
            Ok(())
        });
        let on_script_text = text!("script", |chunk| {
            if let Some(script) = found.borrow_mut().inline_scripts.last_mut() {
                script.end += chunk.as_str().chars().count();
            }
            Ok(())
        });
        let settings = Settings::new().with_encoding(bytewise).with_strict(false);
        let settings =
            settings.append_element_content_handler(on_element).append_element_content_handler(on_script_text);
        let mut scanner = HtmlRewriter::new(settings, |_: &[u8]| {});
        // What was found before an error still holds.
        let _ = scanner.write(html).and_then(|()| scanner.end());
        let mut markup = found.into_inner();
        markup.inline_scripts.retain(|script| !script.is_empty() && script.end <= html.len());
        markup
    }

    /// Where the pins' tag goes. A document with no script needs none.
    pub fn pins_place(&self) -> Option<usize> {
        let has_scripts = !(self.inline_scripts.is_empty() && self.script_urls.is_empty());
        self.first_active.filter(|_| has_scripts && !self.script_urls.iter().any(|url| url == PINS_URL))
    }

    /// Makes `html` what a replay tool would show: no `integrity`, and with `pinned` the pins' tag.
    pub(crate) fn prepare(html: &mut Vec<u8>, pinned: bool) {
        let markup = Self::scan(html);
        for &at in &markup.integrity_attributes {
            html[at] = b'_';
        }
        if let Some(at) = markup.pins_place().filter(|_| pinned) {
            html.splice(at..at, PINS_TAG.bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_are_found_by_byte() {
        let html = b"<title><script>\xe9</title><!-- <script>no</script> --><script src='a?b&amp;c'></script><script>\xc3\xa9<b></script>";
        let markup = Markup::scan(html);
        assert_eq!(markup.script_urls, ["a?b&c"]);
        assert_eq!(
            markup.inline_scripts.iter().map(|range| &html[range.clone()]).collect::<Vec<_>>(),
            [b"\xc3\xa9<b>"]
        );
    }

    #[test]
    fn pins_go_in_once_after_the_charset_and_only_beside_scripts() {
        let prepared = |html: &str| {
            let mut bytes = html.into();
            Markup::prepare(&mut bytes, true);
            String::from_utf8(bytes).unwrap()
        };
        let pinned = prepared("<!doctype html><meta charset=x><link><script integrity=a src=b></script>");
        assert_eq!(
            pinned,
            format!("<!doctype html><meta charset=x>{PINS_TAG}<link><script _ntegrity=a src=b></script>")
        );
        assert_eq!(prepared(&pinned), pinned);
        assert_eq!(prepared("<p>text"), "<p>text");
    }
}
