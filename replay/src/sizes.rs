//! Keeps a reader's browser from choosing a size of an image that the archive lacks. Most archives
//! hold only the size that their crawler's screen asked for, and a denser or narrower screen would
//! show nothing.

use std::cell::RefCell;
use std::ops::Range;

use cssparser::{ParseError, Parser, ParserInput, Token};
use leanwarc_determinism::{BYTEWISE, scan_html, srcset_candidates};
use lol_html::{element, text};

/// Whether the archive holds a URL, as it is written.
type Holds<'a> = &'a dyn Fn(&str) -> bool;

/// The bytes that go, and those that take their place.
type Edit = (Range<usize>, Vec<u8>);

/// The media features that ask for a dense screen, without a vendor's prefix.
const DENSITIES: [&str; 2] = ["min-resolution", "min-device-pixel-ratio"];
const IMAGE_SET: &str = "image-set";
/// Blocks of CSS that lie deeper are left as they are.
const MAX_NESTING: u32 = 64;

fn can_load(url: &str, holds: Holds) -> bool {
    url.starts_with("data:") || holds(url)
}

/// The list with only its held candidates, unless that is all of them.
fn thinned(candidates: &[(&[u8], bool)]) -> Option<Vec<u8>> {
    let held: Vec<_> = candidates
        .iter()
        .filter(|(_, is_held)| *is_held)
        .map(|(text, _)| *text)
        .collect();
    (held.len() < candidates.len()).then(|| held.join(&b", "[..]))
}

fn apply(bytes: &mut Vec<u8>, mut edits: Vec<Edit>) {
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    edits
        .into_iter()
        .for_each(|(range, text)| drop(bytes.splice(range, text)));
}

/// Where the name of the media feature that comes next starts, if an ordinary screen fails it.
fn dense_feature(parser: &mut Parser) -> Option<usize> {
    let name = parser.expect_ident().ok()?.to_ascii_lowercase();
    let feature = DENSITIES.iter().find(|known| name.ends_with(*known))?;
    let start = parser.position().byte_index() - feature.len();
    parser.expect_colon().ok()?;
    let (least, ordinary) = match parser.next().ok()? {
        Token::Dimension { value, unit, .. } if unit.eq_ignore_ascii_case("dpi") => (value, 96.0),
        Token::Dimension { value, unit, .. } if unit.eq_ignore_ascii_case("dpcm") => (value, 37.8),
        Token::Dimension { value, .. } | Token::Number { value, .. } => (value, 1.0),
        _ => return None,
    };
    (*least > ordinary).then_some(start)
}

/// One pass over a style sheet.
struct Sheet<'a> {
    css: &'a [u8],
    holds: Holds<'a>,
    /// Where the dense features start in the prelude that is being read.
    features: Vec<usize>,
    /// The URLs so far.
    urls: Vec<String>,
    edits: Vec<Edit>,
}

impl Sheet<'_> {
    fn scan(&mut self, parser: &mut Parser, depth: u32) {
        while let Ok(token) = parser.next() {
            match token {
                Token::UnquotedUrl(url) => self.urls.push(url.to_string()),
                Token::Semicolon => self.features.clear(),
                _ if depth == MAX_NESTING => {}
                Token::Function(name) if name.eq_ignore_ascii_case("url") => {
                    enter(parser, |inner| {
                        self.urls
                            .extend(inner.expect_string().map(|url| url.to_string()))
                    });
                }
                Token::Function(name) if name.to_ascii_lowercase().ends_with(IMAGE_SET) => {
                    enter(parser, |inner| self.image_set(inner));
                }
                Token::Function(_) | Token::ParenthesisBlock => enter(parser, |inner| {
                    self.features
                        .extend(inner.try_parse(|query| dense_feature(query).ok_or(())));
                    self.scan(inner, depth + 1);
                }),
                Token::CurlyBracketBlock => enter(parser, |inner| self.block(inner, depth + 1)),
                _ => {}
            }
        }
    }

    fn block(&mut self, parser: &mut Parser, depth: u32) {
        let (features, first) = (std::mem::take(&mut self.features), self.urls.len());
        self.scan(parser, depth);
        let images = &self.urls[first..];
        if !features.is_empty()
            && !images.is_empty()
            && !images.iter().any(|url| can_load(url, self.holds))
        {
            // A query for a feature that no browser knows is false.
            self.edits
                .extend(features.into_iter().map(|at| (at..at + 1, b"_".into())));
        }
    }

    fn image_set(&mut self, parser: &mut Parser) {
        let start = parser.position().byte_index();
        let candidates = parser.parse_comma_separated_ignoring_errors(|candidate| {
            candidate.skip_whitespace();
            let start = candidate.position().byte_index();
            let url = candidate.expect_url_or_string()?;
            while candidate.next().is_ok() {}
            self.urls.push(url.to_string());
            let text = &self.css[start..candidate.position().byte_index()];
            Ok::<_, ParseError<()>>((text, can_load(&url, self.holds)))
        });
        let held = thinned(&candidates).filter(|held| !held.is_empty());
        self.edits
            .extend(held.map(|held| (start..parser.position().byte_index(), held)));
    }
}

/// Reads the block or the function that `parser` has just opened.
fn enter(parser: &mut Parser, read: impl FnOnce(&mut Parser)) {
    let _ = parser.parse_nested_block(|inner| {
        read(inner);
        Ok::<_, ParseError<()>>(())
    });
}

/// Thins each `image-set`, and turns off the rules for dense screens of whose images none is held.
pub(crate) fn fit_css(css: &mut Vec<u8>, holds: Holds) {
    // A byte that is not UTF-8 is read as one letter, so that offsets hold in any charset.
    let chunks = css.utf8_chunks();
    let text: String = chunks
        .flat_map(|chunk| [chunk.valid(), &"xxx"[..chunk.invalid().len()]])
        .collect();
    // Few sheets have any of these, and searching is far quicker than parsing.
    let lower = text.to_ascii_lowercase();
    if !lower.contains(IMAGE_SET) && !DENSITIES.iter().any(|name| lower.contains(name)) {
        return;
    }
    let mut sheet = Sheet {
        css,
        holds,
        features: Vec::new(),
        urls: Vec::new(),
        edits: Vec::new(),
    };
    sheet.scan(&mut Parser::new(&mut ParserInput::new(&text)), 0);
    let edits = sheet.edits;
    apply(css, edits);
}

#[derive(Default)]
struct Places {
    /// For each image, its `src` and the `srcset`s of it and its sources.
    images: Vec<(Option<String>, Vec<Range<usize>>)>,
    sources: Vec<Range<usize>>,
    styles: Vec<Range<usize>>,
}

fn places(html: &[u8]) -> Places {
    let found = RefCell::new(Places::default());
    let on_element = element!("img, source, style", |element| {
        let found = &mut *found.borrow_mut();
        let end = element.source_location().bytes().end;
        let sets = element
            .attributes()
            .iter()
            .filter(|attribute| attribute.name().ends_with("srcset"));
        found
            .sources
            .extend(sets.filter_map(|attribute| Some(attribute.value_source_location()?.bytes())));
        match element.tag_name().as_str() {
            "img" => found.images.push((
                element.get_attribute("src"),
                std::mem::take(&mut found.sources),
            )),
            "style" => found.styles.push(end..end),
            _ => {}
        }
        Ok(())
    });
    let on_style = text!("style", |chunk| {
        if let Some(style) = found.borrow_mut().styles.last_mut() {
            style.end += chunk.as_str().chars().count();
        }
        Ok(())
    });
    scan_html(html, BYTEWISE, [on_element, on_style]);
    found.into_inner()
}

/// Thins the `srcset`s of each image of which some size is held, and fits each `<style>`.
pub(crate) fn fit_html(html: &mut Vec<u8>, holds: Holds) {
    let Places { images, styles, .. } = places(html);
    let mut edits = Vec::new();
    let in_attribute = |url: &str| holds(&html_escape::decode_html_entities(url));
    for (src, sets) in images {
        // An attribute without quotes cannot be left empty, or take a space.
        let quoted = sets.into_iter().filter(|set| {
            html.get(set.end)
                .is_some_and(|quote| b"\"'".contains(quote))
        });
        let sets: Vec<_> = quoted
            .map(|set| {
                let candidates = srcset_candidates(&html[set.clone()]).into_iter();
                let judge = |(whole, url)| {
                    (
                        whole,
                        can_load(&String::from_utf8_lossy(url), &in_attribute),
                    )
                };
                (set, Vec::from_iter(candidates.map(judge)))
            })
            .collect();
        let is_held = |(url, is_held): &(&[u8], bool)| *is_held && !url.starts_with(b"data:");
        if sets.iter().any(|(_, set)| set.iter().any(is_held))
            || (!sets.is_empty() && src.is_some_and(|src| in_attribute(&src)))
        {
            edits.extend(
                sets.into_iter()
                    .filter_map(|(range, set)| Some((range, thinned(&set)?))),
            );
        }
    }
    for range in styles {
        let Some(mut css) = html.get(range.clone()).map(Vec::from) else {
            continue;
        };
        fit_css(&mut css, holds);
        edits.extend((css != html[range.clone()]).then_some((range, css)));
    }
    apply(html, edits);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sizes_that_are_lacking_go_and_only_if_another_is_held() {
        let dense = |query: &str, url: &str| {
            format!(
                "<style>é @media ({query}) {{ a {{ b: url({url}) }} }} c {{ d: url(held) }}</style>"
            )
        };
        let same = |html: String| (html.clone(), html);
        let changed = |html: &str, to: &str| (html.to_owned(), to.to_owned());
        for (html, expect) in [
            changed("<img srcset='a 2x,held,1?a&amp;b 1x, held, b 3x'>", "<img srcset='held,1?a&amp;b 1x, held'>"),
            changed(
                "<source srcset=\"a 9w\"><img src=held srcset='b 2x'>",
                "<source srcset=\"\"><img src=held srcset=''>",
            ),
            same(
                "<img src=a srcset='b 2x, c 3x'><img src=held srcset=b><script>'<img src=held srcset=\"b\">'</script>"
                    .into(),
            ),
            changed(
                "<style>a{b:image-set('a' 2x type('c,d'),url(held) 1x)}</style>",
                "<style>a{b:image-set(url(held) 1x)}</style>",
            ),
            same("<style>a{b:image-set(url(a) 1x, url(b) 2x)}</style>".into()),
            (dense("min-resolution: 192dpi", "a"), dense("_in-resolution: 192dpi", "a")),
            (dense("-webkit-min-device-pixel-ratio:1.5", "a"), dense("-webkit-_in-device-pixel-ratio:1.5", "a")),
            same(
                dense("-webkit-min-device-pixel-ratio:0", "a")
                    + &dense("min-resolution: 96dpi", "a")
                    + &dense("min-resolution: 2dppx", "held"),
            ),
        ] {
            let mut bytes = html.into_bytes();
            fit_html(&mut bytes, &|url| url == "held" || url == "held,1?a&b");
            assert_eq!(String::from_utf8(bytes).unwrap(), expect);
        }
    }

    /// Each case is a sheet with `«` and `»` around what goes, and `^` for an `m` that becomes `_`.
    #[test]
    fn a_sheet_is_read_as_a_browser_reads_it_in_any_charset() {
        let deep = format!("{}{}", "{(".repeat(50_000), ")}".repeat(50_000));
        for case in [
            r#"é{b:-webkit-IMAGE-SET(«url("a(1)") 2x, »url(h\65ld) 1x)}"#,
            "a{content:'image-set(url(a) 2x, url(held) 1x)'}/* image-set('a' 2x, 'held' 1x) */",
            "@media ((^in-resolution:2x) or (-o-^in-device-pixel-ratio:3/2)){a{b:'}';c:url('é')}}",
            "@media (min-resolution:2x){a{b:url(a)}c{d:url(data:,)}}",
            "@media (min-resolution:2x){a{b:none}}c{d:url(a)}",
            "@import 'b' (min-resolution:2x);a{b:url(a)}",
            &format!("{deep}a{{b:image-set(«'a' 2x, »'held' 1x)}}"),
        ] {
            let given = case.replace(['«', '»'], "").replace('^', "m");
            let expect = String::from_iter(case.split(['«', '»']).step_by(2)).replace('^', "_");
            for encoding in [encoding_rs::UTF_8, BYTEWISE] {
                let mut css = encoding.encode(&given).0.into_owned();
                fit_css(&mut css, &|url| url == "held");
                assert!(css == *encoding.encode(&expect).0, "{case:.100}");
            }
        }
    }
}
