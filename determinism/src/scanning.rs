//! How markup is read, at capture and at replay alike.

use std::borrow::Cow;

use encoding_rs::Encoding;
use lol_html::{AsciiCompatibleEncoding, ElementContentHandlers, HtmlRewriter, Selector, Settings};

/// Gives one character for each byte, whatever the real charset is.
pub const BYTEWISE: &Encoding = &encoding_rs::WINDOWS_1252_INIT;

/// Runs lol_html's `handlers` over a document. What they have found before an error still holds.
///
/// lol_html gives the byte offsets of tags, so changing a document needs no serialising.
pub fn scan_html<'a>(
    html: &[u8],
    encoding: &'static Encoding,
    handlers: impl IntoIterator<Item = (Cow<'a, Selector>, ElementContentHandlers<'a>)>,
) {
    let Some(encoding) = AsciiCompatibleEncoding::new(encoding) else {
        return;
    };
    let settings = Settings::new().with_encoding(encoding).with_strict(false);
    let mut scanner = HtmlRewriter::new(
        handlers
            .into_iter()
            .fold(settings, Settings::append_element_content_handler),
        |_: &[u8]| {},
    );
    let _ = scanner.write(html).and_then(|()| scanner.end());
}

/// Each candidate of a `srcset`, and its URL. By the HTML Standard, that may have commas in it.
pub fn srcset_candidates(mut list: &[u8]) -> Vec<(&[u8], &[u8])> {
    let mut found = Vec::new();
    while let Some(start) = list
        .iter()
        .position(|byte| *byte != b',' && !byte.is_ascii_whitespace())
    {
        list = &list[start..];
        let word = list.split(u8::is_ascii_whitespace).next().unwrap_or(list);
        let url = &word[..word
            .iter()
            .rposition(|byte| *byte != b',')
            .map_or(0, |last| last + 1)];
        let len = url.len()
            + list[url.len()..]
                .iter()
                .take_while(|byte| **byte != b',')
                .count();
        found.push((&list[..len], url));
        list = &list[len..];
    }
    found
}
