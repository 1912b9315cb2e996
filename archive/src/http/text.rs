//! Bodies as text: which encoding they have, and what the head of an HTML document says.

use std::borrow::Cow;
use std::cell::RefCell;
use std::iter;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use lol_html::{ElementContentHandlers, HtmlRewriter, Selector, Settings, element, text};
use regex::bytes::Regex;

use crate::http::media::MediaKind;

/// A `<meta>` that lies further into a document names no encoding.
const MAX_PRESCAN: usize = 8192;

/// The encoding of `body`: by its byte order mark, else the first that is
/// [declared](declared_encodings), else `default`. A body without a type may be HTML, as in a
/// browser.
pub fn body_encoding(
    content_type: &str,
    body: &[u8],
    default: &'static Encoding,
) -> &'static Encoding {
    let content_type = match content_type {
        "" => "text/html",
        stated => stated,
    };
    match Encoding::for_bom(body) {
        Some((encoding, _)) => encoding,
        None => declared_encodings(content_type, body)
            .next()
            .unwrap_or(default),
    }
}

/// The encoding that `content_type` names, and then the one that a `<meta>` does if `body` is HTML.
pub fn declared_encodings(
    content_type: &str,
    body: &[u8],
) -> impl Iterator<Item = &'static Encoding> {
    let in_markup = move || match MediaKind::of(content_type) {
        MediaKind::Html => meta_charset(body),
        _ => None,
    };
    iter::once(charset_parameter(content_type))
        .chain(iter::once_with(in_markup))
        .flatten()
}

fn charset_parameter(content_type: &str) -> Option<&'static Encoding> {
    let lower = content_type.to_ascii_lowercase();
    let (_, rest) = lower.split_once("charset")?;
    first_label(rest.trim_start().strip_prefix('=')?)
}

/// Servers and authors leave quotes and other marks around a label.
fn first_label(text: &str) -> Option<&'static Encoding> {
    let mut words = text.split(|c: char| c.is_whitespace() || "\"';,>/".contains(c));
    Encoding::for_label(words.find(|word| !word.is_empty())?.as_bytes())
}

fn meta_charset(html: &[u8]) -> Option<&'static Encoding> {
    let mut found = None;
    let on_meta = element!("meta", |meta| {
        found = match meta.get_attribute("charset") {
            Some(label) => first_label(&label),
            None => charset_parameter(&meta.get_attribute("content").unwrap_or_default()),
        };
        found.map_or(Ok(()), |_| Err("the scan is done".into()))
    });
    scan(&html[..html.len().min(MAX_PRESCAN)], [on_meta]);
    found.map(Encoding::output_encoding)
}

/// The text of the first `<title>` in `html`, unless that is blank. The start of a document will
/// do.
pub fn html_title(content_type: &str, html: &[u8]) -> Option<String> {
    let (html, ..) = body_encoding(content_type, html, UTF_8).decode(html);
    let title = RefCell::new(None::<String>);
    let on_start = element!("title", |_| match &mut *title.borrow_mut() {
        Some(_) => Err("the scan is done".into()),
        none => {
            *none = Some(String::new());
            Ok(())
        }
    });
    let on_text = text!("title", |chunk| {
        *title.borrow_mut().get_or_insert_default() += chunk.as_str();
        Ok(())
    });
    scan(html.as_bytes(), [on_start, on_text]);
    let title = html_escape::decode_html_entities(title.into_inner()?.trim()).into_owned();
    Some(title).filter(|title| !title.is_empty())
}

/// About how many bytes of text `html` shows, without its white space.
pub fn html_text_length(html: &[u8]) -> usize {
    static HIDDEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?is-u)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<[a-z/!][^>]*>")
            .ok()
    });
    let texts = HIDDEN.iter().flat_map(|hidden| hidden.split(html));
    texts
        .flatten()
        .filter(|byte| !byte.is_ascii_whitespace())
        .count()
}

/// Runs `handlers` over `html`, until one of them fails.
fn scan<'a>(
    html: &[u8],
    handlers: impl IntoIterator<Item = (Cow<'a, Selector>, ElementContentHandlers<'a>)>,
) {
    let settings = handlers.into_iter().fold(
        Settings::new().with_strict(false),
        Settings::append_element_content_handler,
    );
    let mut scanner = HtmlRewriter::new(settings, |_: &[u8]| {});
    let _ = scanner.write(html).and_then(|()| scanner.end());
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK, WINDOWS_1251};

    use super::*;

    #[test]
    fn the_mark_counts_before_the_header_and_that_before_the_markup() {
        let pragma = "<meta name=a><META http-equiv=content-type content='a/b; charset=cp1251'>";
        for (content_type, body, expect) in [
            ("text/html; charset=gbk", "\u{feff}", UTF_8),
            ("text/html; Charset = \"GB2312\"", pragma, GBK),
            ("text/html; charset=none", pragma, WINDOWS_1251),
            ("text/html", "<meta charset=gbk/><meta charset=cp1251>", GBK),
            ("text/html", "<meta charset=utf-16>", UTF_8),
            ("text/html", "<!-- <meta charset=gbk> -->", BIG5),
            ("text/css", pragma, BIG5),
            ("", pragma, WINDOWS_1251),
        ] {
            let found = body_encoding(content_type, body.as_bytes(), BIG5);
            assert_eq!(found, expect, "{content_type} {body}");
        }
    }

    #[test]
    fn only_the_first_title_counts() {
        let cases: [(&[u8], _); 5] = [
            (b"<TITLE a='>'> A &amp; <b> </title>", Some("A & <b>")),
            (b"<meta charset=cp1251><title>\xc4\xe0</title>", Some("Да")),
            (b"<!-- <title>A</title> --><title>Cut", Some("Cut")),
            (b"<title></title><svg><title>Icon</title></svg>", None),
            (b"<p>", None),
        ];
        for (html, expect) in cases {
            assert_eq!(html_title("text/html", html).as_deref(), expect);
        }
    }
}
