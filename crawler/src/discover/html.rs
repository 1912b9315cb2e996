//! The URLs in a document, whether it comes as markup or from a browser's DOM.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use leanwarc_archive::body_encoding;
use leanwarc_determinism::{scan_html, srcset_candidates};
use lol_html::{element, text};
use serde::Deserialize;
use url::Url;

use crate::discover::acting::{attribute_acts, names_act};
use crate::discover::css::in_css;
use crate::discover::reference::{Reference, Role, UrlResolver};

#[derive(Debug, Deserialize)]
struct Element {
    name: String,
    attributes: HashMap<String, String>,
    /// Of a `<style>`, a `<title>`, a `<noscript>` or a link.
    text: String,
}

/// The elements of a document that may name URLs. See `references.js`.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Document {
    url: String,
    base: String,
    charset: String,
    elements: Vec<Element>,
}

/// The URL in a `Refresh` header or its `<meta>`.
fn refresh_target(content: &str) -> Option<&str> {
    let rest = content.trim_start_matches(|c: char| c.is_ascii_digit() || ".;, \t".contains(c));
    let labelled = rest
        .split_once('=')
        .filter(|(label, _)| label.trim().eq_ignore_ascii_case("url"));
    let url = labelled.map_or(rest, |(_, url)| url).trim();
    url.strip_prefix(['\'', '"'])
        .map_or(Some(url), |quoted| quoted.split(&url[..1]).next())
}

impl Element {
    fn acts(&self) -> bool {
        let mut attributes = self.attributes.iter();
        matches!(self.name.as_str(), "a" | "area")
            && (names_act(&self.text)
                || attributes.any(|(name, value)| attribute_acts(name, value)))
    }

    fn named(&self) -> Vec<(Role, String)> {
        let get = |name: &str| self.attributes.get(name).map(String::as_str);
        let is = |rel: &str| {
            get("rel")
                .unwrap_or_default()
                .split_ascii_whitespace()
                .any(|own| own.eq_ignore_ascii_case(rel))
        };
        let (role, names): (_, &[&str]) = match (self.name.as_str(), get("as")) {
            ("a" | "area", _) => (Role::Link, &["href", "xlink:href"]),
            ("iframe" | "frame", _) => (Role::Frame, &["src"]),
            ("script", _) => (Role::Script, &["src"]),
            ("img", _) => (Role::Image, &["src", "data-src"]),
            ("input", _) if get("type").is_some_and(|kind| kind.eq_ignore_ascii_case("image")) => {
                (Role::Image, &["src"])
            }
            ("image" | "use" | "feimage", _) => (Role::Image, &["href", "xlink:href"]),
            ("video" | "audio" | "source" | "track" | "embed", _) => {
                (Role::Other, &["src", "data-src"])
            }
            ("object", _) => (Role::Other, &["data"]),
            ("link", _) if is("stylesheet") => (Role::Sheet, &["href"]),
            ("link", _) if is("icon") || is("apple-touch-icon") || is("mask-icon") => {
                (Role::Image, &["href"])
            }
            ("link", _) if is("modulepreload") => (Role::Script, &["href"]),
            ("link", _) if is("manifest") => (Role::Other, &["href"]),
            ("link", Some("style")) => (Role::Sheet, &["href"]),
            ("link", Some("image")) => (Role::Image, &["href"]),
            ("link", Some("font")) => (Role::Other, &["href"]),
            _ => (Role::Other, &[]),
        };
        let mut found: Vec<_> = names
            .iter()
            .filter_map(|name| Some((role, get(name)?)))
            .collect();
        found.extend(
            ["poster", "background"]
                .into_iter()
                .filter_map(|name| Some((Role::Image, get(name)?))),
        );
        let sets = ["srcset", "imagesrcset", "data-srcset"]
            .into_iter()
            .filter_map(get);
        let candidates = sets.flat_map(|set| srcset_candidates(set.as_bytes()));
        found.extend(
            candidates.filter_map(|(_, url)| Some((Role::Image, str::from_utf8(url).ok()?))),
        );
        if get("http-equiv").is_some_and(|header| header.eq_ignore_ascii_case("refresh")) {
            found.extend(
                get("content")
                    .and_then(refresh_target)
                    .map(|url| (Role::Forward, url)),
            );
        }
        // Lazy loaders fill in such places as `{width}`.
        found.retain(|(role, url)| *role == Role::Link || !url.contains('{'));
        let styles = get("style")
            .into_iter()
            .chain((self.name == "style").then_some(self.text.as_str()));
        found
            .into_iter()
            .map(|(role, url)| (role, url.to_owned()))
            .chain(styles.flat_map(in_css))
            .collect()
    }
}

fn elements_of(html: &str) -> Vec<Element> {
    let elements = RefCell::new(Vec::new());
    let on_element = element!("*", |element| {
        let attributes = element.attributes().iter().rev();
        let decoded = attributes.map(|attribute| {
            (
                attribute.name(),
                html_escape::decode_html_entities(&attribute.value()).into(),
            )
        });
        let found = Element {
            name: element.tag_name(),
            attributes: decoded.collect(),
            text: String::new(),
        };
        if matches!(
            found.name.as_str(),
            "a" | "base" | "style" | "title" | "noscript"
        ) || !found.named().is_empty()
        {
            elements.borrow_mut().push(found);
        }
        Ok(())
    });
    let on_text = text!("style, title, noscript", |chunk| {
        if let Some(last) = elements.borrow_mut().last_mut() {
            last.text += chunk.as_str();
        }
        Ok(())
    });
    let label = |text: &str| {
        if let Some(link) = elements
            .borrow_mut()
            .iter_mut()
            .rfind(|own| own.name == "a")
        {
            link.text += &html_escape::decode_html_entities(text);
        }
        Ok(())
    };
    let on_link_text = text!("a", |chunk| label(chunk.as_str()));
    let on_link_image = element!("a img[alt]", |image| label(&format!(
        " {} ",
        image.get_attribute("alt").unwrap_or_default()
    )));
    scan_html(
        html.as_bytes(),
        UTF_8,
        [on_element, on_text, on_link_text, on_link_image],
    );
    elements.into_inner()
}

impl Document {
    /// Reads markup as a browser without scripts would. `refresh` is the HTTP header of that name.
    pub fn parse(bytes: &[u8], url: &Url, content_type: &str, refresh: Option<&str>) -> Self {
        let guessed = str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8);
        let (html, encoding, _) = body_encoding(content_type, bytes, guessed).decode(bytes);
        let mut elements = elements_of(&html);
        let fallbacks: Vec<_> = elements
            .iter()
            .filter(|element| element.name == "noscript")
            .flat_map(|element| elements_of(&element.text))
            .collect();
        elements.extend(fallbacks);
        elements.extend(refresh.map(|content| {
            let attributes = [("http-equiv", "refresh"), ("content", content)]
                .map(|(name, value)| (name.into(), value.into()));
            Element {
                name: "meta".into(),
                attributes: attributes.into(),
                text: String::new(),
            }
        }));
        let base = elements
            .iter()
            .filter(|element| element.name == "base")
            .find_map(|base| base.attributes.get("href"));
        let base = base
            .and_then(|href| url.join(href).ok())
            .unwrap_or_else(|| url.clone());
        Self {
            url: url.to_string(),
            base: base.into(),
            charset: encoding.name().into(),
            elements,
        }
    }

    pub fn title(&self) -> Option<String> {
        let text = html_escape::decode_html_entities(
            &self
                .elements
                .iter()
                .find(|element| element.name == "title")?
                .text,
        );
        Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// In the order of the document.
    pub fn references(&self, is_trusted: bool) -> Vec<Reference> {
        let Ok(base) = Url::parse(&self.base) else {
            return Vec::new();
        };
        let resolver = UrlResolver {
            base: &base,
            encoding: Encoding::for_label(self.charset.as_bytes()).unwrap_or(UTF_8),
            is_trusted,
        };
        let frame = Url::parse(&self.url)
            .ok()
            .filter(Url::has_host)
            .map(Arc::new);
        let mut all = Vec::new();
        for element in &self.elements {
            let named = element.named().into_iter();
            all.extend(
                named
                    .filter_map(|(role, text)| resolver.resolve(role, &text))
                    .map(|reference| Reference {
                        frame: frame.clone(),
                        acts: element.acts(),
                        ..reference
                    }),
            );
        }
        all
    }
}

/// What the markup of a document at `url` names, with its styles.
pub fn named_in_html(html: &[u8], url: &Url) -> Vec<Reference> {
    Document::parse(html, url, "", None).references(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_name_a_url_is_found() {
        for (html, expect) in [
            (
                "<img src=a srcset='b,1 1.5x,c,, d 2x ,e'>",
                "Image /a, Image /b,1, Image /c, Image /d, Image /e",
            ),
            (
                "<base href=/b/><a href='x?a=1&amp;b=2&copy=3'>",
                "Link /b/x?a=1&b=2&copy=3",
            ),
            (
                "<video poster=p><source src=v><track src=t></video>",
                "Image /p, Other /v, Other /t",
            ),
            (
                "<link rel='Alternate StyleSheet' href=s><link rel=canonical href=no>",
                "Sheet /s",
            ),
            (
                "<p style='background:url(a)'><style>@import 'b'</style><script>'<img src=no>'</script>",
                "Image /a, Sheet /b",
            ),
            (
                "<noscript><img src=a></noscript><!-- <img src=no> --><img data-src='{width}.png'>",
                "Image /a",
            ),
            (
                "<meta http-equiv=Refresh content=\"0; URL = 'next'\"><meta http-equiv=refresh content=30>",
                "Forward /next",
            ),
        ] {
            let document = Document::parse(
                html.as_bytes(),
                &"http://a.test/".parse().unwrap(),
                "",
                None,
            );
            let found = document.references(false).into_iter().map(|found| {
                format!(
                    "{:?} {}",
                    found.role,
                    &found.url[url::Position::BeforePath..]
                )
            });
            assert_eq!(found.collect::<Vec<_>>().join(", "), expect, "{html}");
        }
    }
}
