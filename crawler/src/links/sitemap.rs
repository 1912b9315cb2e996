//! Sitemaps: XML, indexes of them, or plain lists; gzipped or not.

use std::collections::{HashSet, VecDeque};
use std::io::{self, BufRead, Read};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use jiff::Timestamp;
use quick_xml::Reader;
use quick_xml::events::Event;
use url::Url;

use crate::{Fetcher, Page, Setting, Stop};

/// The protocol allows 50 MiB.
const MAX_BYTES: u64 = 64 << 20;
/// The protocol allows no index within an index, but sites have them.
const MAX_NESTING: u32 = 4;

#[derive(Debug, Default, PartialEq)]
struct Listing {
    pages: Vec<String>,
    sitemaps: Vec<String>,
    /// Why it ends early.
    fault: Option<String>,
}

fn parse(text: &str) -> Listing {
    let mut listing = Listing::default();
    if !text.trim_start().starts_with('<') {
        listing.pages =
            text.lines().map(|line| line.trim().to_owned()).filter(|line| line.starts_with("http")).collect();
        return listing;
    }
    let (mut reader, mut path, mut start) = (Reader::from_str(text), Vec::<String>::new(), 0);
    reader.config_mut().allow_dangling_amp = true;
    loop {
        let before = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                path.push(tag.name().as_ref().rsplit(':').next().unwrap_or_default().to_owned());
                start = reader.buffer_position() as usize;
            }
            Ok(Event::End(_)) => {
                let value = text.get(start..before).unwrap_or_default().trim();
                let raw = value.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
                let url = || raw.map_or_else(|| html_escape::decode_html_entities(value).into(), String::from);
                // Images and videos have a `loc` too, one level down.
                match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                    [_, "url", "loc"] => listing.pages.push(url()),
                    [_, "sitemap", "loc"] => listing.sitemaps.push(url()),
                    _ => {}
                }
                path.pop();
            }
            Ok(Event::Eof) if path.is_empty() => return listing,
            Ok(Event::Eof) => return Listing { fault: Some("it is cut short".into()), ..listing },
            Ok(_) if path.len() > 32 => return Listing { fault: Some("it is nested too deep".into()), ..listing },
            Ok(_) => {}
            Err(cause) => return Listing { fault: Some(format!("it is not a sitemap ({cause})")), ..listing },
        }
    }
}

/// The pages and the further sitemaps that the text of a sitemap lists, as they are written.
pub fn sitemap_urls(text: &str) -> [Vec<String>; 2] {
    let listing = parse(text);
    [listing.pages, listing.sitemaps]
}

fn text_of(mut body: impl BufRead) -> io::Result<String> {
    let mut bytes = Vec::new();
    if body.fill_buf()?.starts_with(b"\x1f\x8b") {
        MultiGzDecoder::new(body).take(MAX_BYTES).read_to_end(&mut bytes)?;
    } else {
        body.take(MAX_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Gives `add` each page that `sitemaps` list, and says what went wrong with them. Each URL comes
/// with whether it may have a private address.
pub async fn read_sitemaps(
    setting: &Arc<Setting>,
    sitemaps: Vec<(Url, bool)>,
    mut add: impl FnMut(Url, bool),
) -> Vec<String> {
    let (origin, mut known, mut faults) = (&setting.origin, HashSet::new(), Vec::new());
    let mut open: VecDeque<_> = sitemaps.into_iter().map(|(url, is_trusted)| (url, is_trusted, 0)).collect();
    while let Some((url, is_trusted, depth)) = open.pop_front() {
        if !known.insert(url.clone()) {
            continue;
        }
        let read = async {
            if depth > MAX_NESTING {
                return Err("it lies too deep among indexes".into());
            }
            let fetcher = Fetcher::new(setting, Page { url: url.clone(), date: Timestamp::now() });
            let arrived = fetcher.file(is_trusted).await.map_err(Stop::into_text)?;
            let record = origin.recording.get(arrived.id);
            if let Some(status @ 300..) = record.status() {
                return Err(format!("the server answers {status}"));
            }
            let listing =
                parse(&origin.store.open(record.payload).and_then(text_of).map_err(|fault| fault.to_string())?);
            let urls = |names: &[String]| -> Vec<_> {
                let urls = names.iter().filter_map(|name| arrived.url.join(name).ok());
                urls.filter(|url| matches!(url.scheme(), "http" | "https")).collect()
            };
            urls(&listing.pages).into_iter().for_each(|page| add(page, arrived.is_trusted));
            open.extend(urls(&listing.sitemaps).into_iter().map(|inner| (inner, arrived.is_trusted, depth + 1)));
            let is_empty = listing.pages.is_empty() && listing.sitemaps.is_empty();
            listing.fault.or(is_empty.then(|| "it lists no page".into())).map_or(Ok(()), Err)
        };
        faults.extend(read.await.err().map(|cause| format!("cannot read all of the sitemap {url}: {cause}")));
        origin.finish(&url).await;
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pages_and_sitemaps_are_listed() {
        let set = "<?xml version='1.0'?><s:urlset><s:url><s:loc> /a?x=1&amp;y=2&z </s:loc><i:image><i:loc>/no</i:loc></i:image></s:url>\
                   <!-- <url><loc>/no</loc></url> --><url><loc><![CDATA[/b&c]]></loc></url></s:urlset>";
        assert_eq!(parse(set), Listing { pages: vec!["/a?x=1&y=2&z".into(), "/b&c".into()], ..Listing::default() });
        let cut = parse("<sitemapindex><sitemap><loc>/one.xml</loc></sitemap><sitemap><loc>/tw");
        assert_eq!((cut.sitemaps, cut.fault.is_some()), (vec!["/one.xml".into()], true));
        assert_eq!(parse("http://a.test/1\r\n\nnote\nhttps://a.test/2").pages, ["http://a.test/1", "https://a.test/2"]);
    }
}
