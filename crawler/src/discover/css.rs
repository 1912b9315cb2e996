//! The URLs in CSS.

use cssparser::{ParseError, Parser, ParserInput, Token};
use encoding_rs::Encoding;
use leanwarc_archive::body_encoding;

use crate::discover::reference::Role;

/// Blocks deeper than this are passed over.
const MAX_NESTING: u32 = 64;

/// A sheet's text and its charset: by its BOM, its `Content-Type`, its `@charset`, or what names
/// it.
pub(crate) fn decode_sheet(
    bytes: &[u8],
    content_type: &str,
    inherited: &'static Encoding,
) -> (String, &'static Encoding) {
    let label = bytes
        .strip_prefix(b"@charset \"")
        .and_then(|rest| rest.split(|byte| *byte == b'"').next());
    let own = label
        .and_then(Encoding::for_label)
        .map(Encoding::output_encoding);
    let encoding = body_encoding(content_type, bytes, own.unwrap_or(inherited));
    let (text, ..) = encoding.decode(bytes);
    (text.into_owned(), encoding)
}

/// The URLs in a sheet or a `style` attribute, as they are written but for escapes.
pub(crate) fn in_css(text: &str) -> Vec<(Role, String)> {
    let mut found = Vec::new();
    scan(
        &mut Parser::new(&mut ParserInput::new(text)),
        Some(Role::Image),
        false,
        0,
        &mut found,
    );
    found.retain(|(_, url)| !url.starts_with("data:"));
    found
}

/// `role` is what a URL would be here, if anything. With `takes_strings`, a string is a URL.
fn scan(
    parser: &mut Parser,
    outer: Option<Role>,
    takes_strings: bool,
    depth: u32,
    found: &mut Vec<(Role, String)>,
) {
    let mut role = outer;
    let mut body = outer;
    while let Ok(token) = parser.next().cloned() {
        let mut enter = |role, takes_strings, found: &mut _| {
            let _ = parser.parse_nested_block(|inner| {
                if depth < MAX_NESTING {
                    scan(inner, role, takes_strings, depth + 1, found);
                }
                Ok::<_, ParseError<()>>(())
            });
        };
        let count = found.len();
        match token {
            Token::AtKeyword(name) => {
                // Other rules hold URLs only as names and as tests.
                role = name.eq_ignore_ascii_case("import").then_some(Role::Sheet);
                body = if name.eq_ignore_ascii_case("font-face") {
                    Some(Role::Other)
                } else {
                    outer
                };
            }
            Token::UnquotedUrl(url) => found.extend(role.map(|role| (role, url.to_string()))),
            Token::QuotedString(url) if takes_strings || role == Some(Role::Sheet) => {
                found.extend(role.map(|role| (role, url.to_string())));
            }
            Token::Function(name) => {
                let names = ["url", "src", "image", "image-set", "-webkit-image-set"];
                enter(
                    role,
                    names.iter().any(|known| name.eq_ignore_ascii_case(known)),
                    found,
                );
            }
            Token::ParenthesisBlock | Token::SquareBracketBlock => enter(role, false, found),
            Token::CurlyBracketBlock => {
                enter(body, false, found);
                (role, body) = (outer, outer);
            }
            Token::Semicolon => (role, body) = (outer, outer),
            _ => {}
        }
        // What follows the URL of an import is its conditions.
        role = role.filter(|role| *role != Role::Sheet || found.len() == count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_found_and_nothing_else() {
        for (css, expect) in [
            (
                r#"a { color: rgb(1,2,3); content: "url(no)" /* url(no) */ }"#,
                "",
            ),
            (
                r#"a { background: URL( a\)b.png ), url("a\"b.png"), u\72l('\63 .png') }"#,
                r#"a)b.png a"b.png c.png"#,
            ),
            (
                r#"@import "x.css" supports(background: url(no)); @import url("y.css"); a { b: url(z) }"#,
                "x.css y.css z",
            ),
            (
                "@media print { a { & b { background: url(deep.png) } } }",
                "deep.png",
            ),
            (
                r#"a { b: image-set("1.png" 1x type("image/png"), url(2.png) 2x) }"#,
                "1.png 2.png",
            ),
            (
                r#"@font-face { src: local("No"), url(f.woff2) format("woff2") }"#,
                "f.woff2",
            ),
            (
                "@namespace url(http://no); @supports (a: url(no)) { a { b: url(yes), url(data:,no) } }",
                "yes",
            ),
            ("a { b: url(no no); c: url(after) ", "after"),
        ] {
            assert_eq!(
                in_css(css)
                    .into_iter()
                    .map(|(_, url)| url)
                    .collect::<Vec<_>>()
                    .join(" "),
                expect,
                "{css}"
            );
        }
        assert_eq!(
            in_css(&format!(
                "{}{} a {{ b: url(c) }}",
                "{".repeat(100_000),
                "}".repeat(100_000)
            ))
            .len(),
            1
        );
        assert_eq!(
            in_css("@import 'a'; @font-face { src: url(b) }"),
            [(Role::Sheet, "a".into()), (Role::Other, "b".into())]
        );
    }
}
