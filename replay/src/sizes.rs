//! Keeps a reader's browser from choosing a size of an image that the archive lacks. Most archives
//! hold only the size that their crawler's screen asked for, and a denser or narrower screen would
//! show nothing.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use leanwarc_determinism::{BYTEWISE, scan_html, srcset_candidates};
use lol_html::{element, text};
use regex::bytes::Regex;

/// Whether the archive holds a URL, as it is written.
type Holds<'a> = &'a dyn Fn(&str) -> bool;

#[expect(clippy::unwrap_used, reason = "the patterns are constants")]
fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i-u){text}")).unwrap()
}

static IMAGE_SET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"image-set\(((?:[^()]|\([^()]*\))*)\)"));
static IN_IMAGE_SET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:url\(\s*["']?|["'])([^"')\s]+)["']?\s*\)?(?:[^,()]|\([^()]*\))*"#)
});
static DENSITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"min-(?:device-pixel-ratio|resolution)\s*:\s*([\d.]+)\s*(dpi|dpcm)?")
});
static URL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"url\(\s*["']?([^"')\s]+)"#));

/// Each of the candidates, which come with their URLs, and whether it is held.
fn judged<'a>(
    found: impl IntoIterator<Item = (&'a [u8], &'a [u8])>,
    holds: Holds,
) -> Vec<(&'a [u8], bool)> {
    found
        .into_iter()
        .map(|(whole, url)| {
            (
                whole,
                url.starts_with(b"data:") || holds(&String::from_utf8_lossy(url)),
            )
        })
        .collect()
}

fn candidates<'a>(list: &'a [u8], pattern: &Regex, holds: Holds) -> Vec<(&'a [u8], bool)> {
    judged(
        pattern
            .captures_iter(list)
            .map(|found| found.extract())
            .map(|(whole, [url])| (whole, url)),
        holds,
    )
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

fn apply(bytes: &mut Vec<u8>, mut edits: Vec<(Range<usize>, Vec<u8>)>) {
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    edits
        .into_iter()
        .for_each(|(range, text)| drop(bytes.splice(range, text)));
}

/// The first block of `css`, from its brace on.
fn block(css: &[u8]) -> &[u8] {
    let rest = &css[css
        .iter()
        .position(|byte| *byte == b'{')
        .unwrap_or(css.len())..];
    let mut depth = 0;
    let end = rest.iter().position(|byte| {
        depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
        depth == 0
    });
    &rest[..end.unwrap_or(0)]
}

/// Thins each `image-set`, and turns off the rules for dense screens of whose images none is held.
pub(crate) fn fit_css(css: &mut Vec<u8>, holds: Holds) {
    let starts = DENSITY.captures_iter(css).filter_map(|found| {
        let ordinary = found
            .get(2)
            .map_or(1.0, |unit| if unit.len() == 3 { 96.0 } else { 37.8 });
        let place = found.get(0).filter(|_| {
            String::from_utf8_lossy(&found[1])
                .parse()
                .is_ok_and(|least: f64| least > ordinary)
        })?;
        let images = candidates(block(&css[place.end()..]), &URL, holds);
        (!images.is_empty() && images.iter().all(|(_, is_held)| !is_held)).then_some(place.start())
    });
    // A query for a feature that no browser knows is false.
    starts
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|start| css[start] = b'_');
    let edits = IMAGE_SET.captures_iter(css).filter_map(|found| {
        let list = found.get(1)?;
        Some((
            list.range(),
            thinned(&candidates(list.as_bytes(), &IN_IMAGE_SET, holds))
                .filter(|held| !held.is_empty())?,
        ))
    });
    let edits = edits.collect();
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
                (
                    set.clone(),
                    judged(srcset_candidates(&html[set]), &in_attribute),
                )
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
}
