//! Sitemaps: XML, indexes of them, or plain lists.

use quick_xml::Reader;
use quick_xml::events::Event;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Listing {
    pub pages: Vec<String>,
    pub sitemaps: Vec<String>,
    /// Why it ends early.
    pub fault: Option<String>,
}

pub(crate) fn parse(text: &str) -> Listing {
    let mut listing = Listing::default();
    if !text.trim_start().starts_with('<') {
        listing.pages = text
            .lines()
            .map(|line| line.trim().to_owned())
            .filter(|line| line.starts_with("http"))
            .collect();
        return listing;
    }
    let mut reader = Reader::from_str(text);
    let mut path = Vec::<String>::new();
    let mut start = 0;
    reader.config_mut().allow_dangling_amp = true;
    let fault = loop {
        let before = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                path.push(
                    tag.name()
                        .as_ref()
                        .rsplit(':')
                        .next()
                        .unwrap_or_default()
                        .to_owned(),
                );
                start = reader.buffer_position() as usize;
            }
            Ok(Event::End(_)) => {
                let value = text.get(start..before).unwrap_or_default().trim();
                let raw = value
                    .strip_prefix("<![CDATA[")
                    .and_then(|rest| rest.strip_suffix("]]>"));
                let url = || {
                    raw.map_or_else(
                        || html_escape::decode_html_entities(value).into(),
                        String::from,
                    )
                };
                // Images and videos have a `loc` too, one level down.
                match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                    [_, "url", "loc"] => listing.pages.push(url()),
                    [_, "sitemap", "loc"] => listing.sitemaps.push(url()),
                    _ => {}
                }
                path.pop();
            }
            Ok(Event::Eof) if path.is_empty() => return listing,
            Ok(Event::Eof) => break "it is cut short".into(),
            Ok(_) if path.len() > 32 => break "it is nested too deep".into(),
            Ok(_) => {}
            Err(cause) => break format!("it is not a sitemap ({cause})"),
        }
    };
    listing.fault = Some(fault);
    listing
}

/// The pages and the further sitemaps that the text of a sitemap lists, as they are written.
pub fn sitemap_urls(text: &str) -> [Vec<String>; 2] {
    let listing = parse(text);
    [listing.pages, listing.sitemaps]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pages_and_sitemaps_are_listed() {
        let set = "<?xml version='1.0'?><s:urlset><s:url><s:loc> /a?x=1&amp;y=2&z </s:loc><i:image><i:loc>/no</i:loc></i:image></s:url>\
                   <!-- <url><loc>/no</loc></url> --><url><loc><![CDATA[/b&c]]></loc></url></s:urlset>";
        assert_eq!(
            parse(set),
            Listing {
                pages: vec!["/a?x=1&y=2&z".into(), "/b&c".into()],
                ..Listing::default()
            }
        );
        let cut = parse("<sitemapindex><sitemap><loc>/one.xml</loc></sitemap><sitemap><loc>/tw");
        assert_eq!(
            (cut.sitemaps, cut.fault.is_some()),
            (vec!["/one.xml".into()], true)
        );
        assert_eq!(
            parse("http://a.test/1\r\n\nnote\nhttps://a.test/2").pages,
            ["http://a.test/1", "https://a.test/2"]
        );
    }
}
