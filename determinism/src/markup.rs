//! Finds the scripts of a document and the place for the pins, by byte and in any charset.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use lol_html::{element, text};
use url::Url;

use crate::{BYTEWISE, PINS_TAG, PINS_URL, scan_html};

/// A script that does for the elements that a page makes what [`Markup::unlock`] does for those in
/// its markup.
pub const DROP_INTEGRITY: &str = concat!(
    "(() => {\n",
    include_str!("../page/integrity.js"),
    "dropIntegrity(globalThis);\n})();\n"
);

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
    /// The names of the attributes that would block an altered script.
    locks: Vec<usize>,
    import_maps: Vec<usize>,
    /// The values of the attributes that name its script files.
    sources: Vec<Range<usize>>,
}

impl Markup {
    /// Scans a document in any charset in which markup is ASCII. In others it finds nothing.
    pub fn scan(html: &[u8]) -> Self {
        let found = RefCell::new(Self::default());
        let on_element = element!("*", |element| {
            let mut found = found.borrow_mut();
            let place = element.source_location().bytes();
            let value = |name| {
                element
                    .get_attribute(name)
                    .map(|text| html_escape::decode_html_entities(&text).into_owned())
            };
            let name = element.tag_name();
            if !matches!(name.as_str(), "html" | "head" | "meta" | "title") {
                found.first_active.get_or_insert(place.start);
            }
            let place_of = |name| {
                let mut attributes = element.attributes().iter();
                let attribute = attributes.find(|attribute| attribute.name() == name)?;
                Some(attribute.value_source_location()?.bytes())
            };
            match name.as_str() {
                "script" => {
                    found.sources.extend(place_of("src"));
                    found.script_urls.extend(value("src"));
                    found.inline_scripts.push(place.end..place.end);
                    found.import_maps.extend(
                        (value("type").as_deref() == Some("importmap")).then_some(place.end),
                    );
                }
                "link"
                    if value("rel").as_deref() == Some("modulepreload")
                        || value("as").as_deref() == Some("script") =>
                {
                    found.sources.extend(place_of("href"));
                    found.script_urls.extend(value("href"));
                }
                "link" if value("rel").as_deref() == Some("prefetch") => {
                    found.sources.extend(place_of("href"));
                }
                "iframe" | "frame" => found.frame_urls.extend(value("src")),
                "base" if found.base.is_none() => found.base = value("href"),
                _ => {}
            }
            for (name, code) in element
                .attributes()
                .iter()
                .map(|attribute| (attribute.name(), attribute.value()))
            {
                if name.starts_with("on") || code.trim_start().starts_with("javascript:") {
                    let words =
                        code.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '$'));
                    found.handler_words.extend(
                        words
                            .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
                            .map(String::from),
                    );
                }
            }
            let is_policy = value("http-equiv").is_some_and(|header| {
                header
                    .trim()
                    .eq_ignore_ascii_case("content-security-policy")
            });
            let lock = if is_policy { "http-equiv" } else { "integrity" };
            let locks = element
                .attributes()
                .iter()
                .filter(|attribute| attribute.name() == lock);
            found.locks.extend(
                locks.filter_map(|attribute| Some(attribute.name_source_location()?.bytes().start)),
            );
            Ok(())
        });
        let on_script_text = text!("script", |chunk| {
            if let Some(script) = found.borrow_mut().inline_scripts.last_mut() {
                script.end += chunk.as_str().chars().count();
            }
            Ok(())
        });
        scan_html(html, BYTEWISE, [on_element, on_script_text]);
        let mut markup = found.into_inner();
        markup
            .inline_scripts
            .retain(|script| !script.is_empty() && script.end <= html.len());
        markup
    }

    /// Before anything that can run. A document with no script has no such place.
    pub fn before_scripts(&self) -> Option<usize> {
        self.first_active
            .filter(|_| !(self.inline_scripts.is_empty() && self.script_urls.is_empty()))
    }

    /// Where the pins' tag goes, if the document needs one.
    pub fn pins_place(&self) -> Option<usize> {
        self.before_scripts()
            .filter(|_| !self.script_urls.iter().any(|url| url == PINS_URL))
    }

    /// Whether it has an import map.
    pub fn has_import_map(&self) -> bool {
        !self.import_maps.is_empty()
    }

    /// The URL of each script file in the document at `url` that was scanned, with the place at
    /// which its path ends.
    pub fn path_ends(&self, html: &[u8], url: &Url) -> Vec<(Url, usize)> {
        let base = self.base.as_ref().and_then(|href| url.join(href).ok());
        let path_end = |source: &Range<usize>| {
            let written = html.get(source.clone())?.trim_ascii_end();
            let starts_rest = |at: &usize| match written[*at] {
                b'#' => !written[..*at].ends_with(b"&"),
                byte => byte == b'?',
            };
            let len = (0..written.len())
                .find(starts_rest)
                .unwrap_or(written.len());
            let text = String::from_utf8_lossy(written);
            let text = html_escape::decode_html_entities(&text);
            let script = base.as_ref().unwrap_or(url).join(&text).ok()?;
            (len > 0).then_some((script, source.start + len))
        };
        self.sources.iter().filter_map(path_end).collect()
    }

    /// What [`unlock`](Self::unlock) puts in the place of a lock's first letter.
    pub const UNLOCKED: u8 = b'_';

    /// Where the name of each `integrity` starts in the document that was scanned, and of its own
    /// policy's `http-equiv`.
    pub fn lock_places(&self, html: &[u8]) -> Vec<usize> {
        let import_maps = self
            .inline_scripts
            .iter()
            .filter(|script| self.import_maps.contains(&script.start));
        // An import map has digests of its own.
        let keys = import_maps.filter_map(|map| {
            Some(map.start + memchr::memmem::find(&html[map.clone()], b"\"integrity\"")? + 1)
        });
        self.locks.iter().copied().chain(keys).collect()
    }

    /// Takes `integrity` and the page's own policy out of force, as replay tools do. No byte moves.
    pub fn unlock(&self, html: &mut [u8]) {
        self.lock_places(html)
            .into_iter()
            .for_each(|at| html[at] = Self::UNLOCKED);
    }

    /// Adds the pins' tag to the document that was scanned, if it needs one.
    pub fn pin(&self, html: &mut Vec<u8>) {
        if let Some(at) = self.pins_place() {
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
            markup
                .inline_scripts
                .iter()
                .map(|range| &html[range.clone()])
                .collect::<Vec<_>>(),
            [b"\xc3\xa9<b>"]
        );
    }

    #[test]
    fn a_path_ends_before_the_query_the_fragment_and_any_space() {
        let html = "<base href=/b/><script src='a.js?v#1'></script><script src=&#47;c.js></script>\
                    <link rel=modulepreload href=' d.js#e '><script src=?x></script><img src=f.js>";
        let url = "http://a.test/".parse().unwrap();
        let ends = Markup::scan(html.as_bytes()).path_ends(html.as_bytes(), &url);
        let ends = ends
            .iter()
            .map(|(url, at)| (url.path(), &html[*at..at + 1]));
        assert_eq!(
            Vec::from_iter(ends),
            [("/b/a.js", "?"), ("/c.js", ">"), ("/b/d.js", "#")]
        );
    }

    #[test]
    fn pins_go_in_once_after_the_charset_and_only_beside_scripts() {
        let prepared = |html: &str| {
            let markup = Markup::scan(html.as_bytes());
            let mut bytes = Vec::from(html);
            markup.unlock(&mut bytes);
            markup.pin(&mut bytes);
            String::from_utf8(bytes).unwrap()
        };
        let pinned =
            prepared("<!doctype html><meta charset=x><link><script integrity=a src=b></script>");
        assert_eq!(
            pinned,
            format!(
                "<!doctype html><meta charset=x>{PINS_TAG}<link><script _ntegrity=a src=b></script>"
            )
        );
        assert_eq!(prepared(&pinned), pinned);
        assert_eq!(prepared("<p>text"), "<p>text");
    }
}
