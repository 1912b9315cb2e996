//! Finds the pages of an archive.

use std::collections::HashSet;
use std::io::{self, Read};

use itertools::Itertools;
use jiff::Timestamp;
use leanwarc_archive::{ListedPage, MediaKind, Record, RecordType, Store};
use leanwarc_crawler::{Origin, Page, RecordId, Recording, is_readable};
use url::Url;

use crate::pages::results::PageFacts;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;

/// The pages of an archive.
#[derive(Default)]
pub(crate) struct FoundPages {
    pub to_visit: Vec<PageFacts>,
    /// Those that the user has not asked for, and those that we cannot read.
    pub others: Vec<PageFacts>,
    /// Whether the others count as needing nothing, as they do in an estimate.
    pub is_sample: bool,
}

impl FoundPages {
    /// Moves each page that is not in `sample` to the others.
    pub fn visit_only(&mut self, sample: &HashSet<Page>) {
        let unsampled = |facts: &mut PageFacts| !sample.contains(&facts.page);
        self.others.extend(self.to_visit.extract_if(.., unsampled));
        self.is_sample = true;
    }

    /// The table of a run that visits none of them.
    pub fn into_table(self, store: &Store) -> PageTable {
        let rows = |pages: Vec<PageFacts>| pages.into_iter().map(PageRow::unvisited).collect();
        PageTable::new(store, rows(self.to_visit), rows(self.others))
    }
}

/// The page at `url` whose document is the record `id`.
fn page_at(url: Url, id: RecordId, recording: &Recording) -> io::Result<PageFacts> {
    let date = recording.record(id)?.date().unwrap_or_default();
    Ok(PageFacts::new(Page { url, date }, Some(id)))
}

/// The pages that the inputs have `listed`, and then each other document that looks like one.
fn all_pages(origin: &Origin, listed: &[ListedPage]) -> io::Result<FoundPages> {
    let recording = &origin.recording;
    let mut pages = FoundPages::default();
    for entry in listed {
        let Ok(url) = Url::parse(&entry.url) else {
            continue;
        };
        let page = Page {
            url,
            date: entry.date.unwrap_or_default(),
        };
        if let Some(id) = recording.find(&page.url, &page)? {
            pages.to_visit.push(PageFacts {
                title: entry.title.clone(),
                ..page_at(page.url, id, recording)?
            });
        }
    }
    let known: HashSet<_> = pages
        .to_visit
        .iter()
        .filter_map(|facts| facts.document)
        .collect();
    let listed_urls: HashSet<_> = listed.iter().map(|page| page.url.as_str()).collect();
    for found in recording.records().without_requests() {
        let (at, record) = found?;
        let id = RecordId(at);
        let list = if is_unreadable_page(&record, &listed_urls) {
            &mut pages.others
        } else if record.media_kind() == MediaKind::Html
            && !known.contains(&id)
            && looks_like_page(&record, recording.request(id)?.as_ref(), &origin.store)?
        {
            &mut pages.to_visit
        } else {
            continue;
        };
        if let Some(url) = record.url() {
            list.push(PageFacts {
                is_guess: true,
                ..page_at(url, id, recording)?
            });
        }
    }
    let mut distinct = HashSet::new();
    pages
        .to_visit
        .retain(|facts| distinct.insert((facts.page.url.clone(), facts.page.date.as_second())));
    Ok(pages)
}

/// The pages that the user has `asked` for are visited. With none, all that we can read are.
pub(crate) fn find_pages(
    origin: &Origin,
    listed: &[ListedPage],
    asked: &[Url],
) -> io::Result<FoundPages> {
    let mut all = all_pages(origin, listed)?;
    if asked.is_empty() {
        return Ok(all);
    }
    let mut to_visit = Vec::new();
    for url in asked.iter().unique() {
        let ids = origin.recording.find_all(url)?;
        if ids.is_empty() {
            to_visit.push(PageFacts::new(
                Page {
                    url: url.clone(),
                    date: Timestamp::default(),
                },
                None,
            ));
        }
        // Parameters may be in another order, or the scheme another, but the fragment is the
        // user's.
        for id in ids {
            to_visit.push(page_at(url.clone(), id, &origin.recording)?);
        }
    }
    let chosen: HashSet<_> = to_visit.iter().map(|facts| facts.document).collect();
    all.to_visit
        .retain(|other| !chosen.contains(&other.document));
    all.to_visit.append(&mut all.others);
    Ok(FoundPages {
        to_visit,
        others: all.to_visit,
        is_sample: false,
    })
}

/// Whether `record` may be a page that a replay tool can show and we cannot, such as a revisit of
/// another crawl.
fn is_unreadable_page(record: &Record, listed_urls: &HashSet<&str>) -> bool {
    let may_be_page = match &record.http {
        Some(_) if record.status() != Some(304) => {
            record.status() == Some(200) && record.media_kind() == MediaKind::Html
        }
        _ => {
            let file = record
                .url()
                .and_then(|url| Some(url.path().rsplit('/').next()?.to_ascii_lowercase()));
            let is_page_name = |file: String| {
                !file.contains('.')
                    || [".htm", ".php", ".asp", ".jsp"]
                        .iter()
                        .any(|end| file.contains(end))
            };
            record
                .target_uri()
                .is_some_and(|uri| listed_urls.contains(uri))
                || file.is_some_and(is_page_name)
        }
    };
    record.is_response_or_revisit() && !is_readable(record) && may_be_page
}

/// Whether a record of HTML is the document of a page.
fn looks_like_page(record: &Record, request: Option<&Record>, store: &Store) -> io::Result<bool> {
    let asked = |name| request.and_then(|request| request.header(name));
    let is_navigation = match asked("sec-fetch-dest") {
        Some(destination) => Some(destination == "document"),
        // A browser prefetches any kind of file with the `Accept` of a page.
        None if asked("sec-purpose").or(asked("purpose")).is_some() => None,
        None if asked("x-requested-with").is_some() => Some(false),
        None => asked("accept")
            .filter(|types| types.starts_with("text/html"))
            .map(|_| true),
    };
    let has_page_status = match record.status() {
        Some(200 | 203) => true,
        // Most error pages answer a request for a missing image.
        Some(400..) => is_navigation == Some(true),
        _ => record.is(RecordType::Resource),
    };
    let is_get = request
        .and_then(|request| request.http.as_ref())
        .is_none_or(|http| http.method() == "GET");

    if !(record.is_response_or_resource() && is_get && has_page_status)
        || is_navigation == Some(false)
    {
        return Ok(false);
    }
    // Servers also call JSON, JSONP and scraps of markup `text/html`.
    let mut start = Vec::new();
    store
        .reader(record.payload)?
        .take(8192)
        .read_to_end(&mut start)?;
    start.retain(|&byte| byte != 0 && byte.is_ascii());
    let start = String::from_utf8_lossy(start.trim_ascii_start()).to_ascii_lowercase();
    let tags = [
        "<!doctype",
        "<html",
        "<head",
        "<body",
        "<title",
        "<script",
        "<frameset",
        "<meta",
    ];
    Ok(is_navigation == Some(true)
        || (start.starts_with('<') && tags.iter().any(|tag| start.contains(tag))))
}

#[cfg(test)]
mod tests {
    use leanwarc_archive::Head;

    use super::*;

    #[test]
    fn only_a_navigation_makes_a_page_of_an_error_or_of_data() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::create(dir.path()).unwrap();
        for (status, body, more, expect) in [
            (404, "<html>", "", true),
            (404, "<html>", "Sec-Purpose: prefetch", false),
            (200, "{}", "", true),
            (200, "{}", "Purpose: prefetch", false),
            (200, "<html>", "Sec-Purpose: prefetch", true),
        ] {
            let head = |text: String| Head::parse(text.as_bytes());
            let http = head(format!("HTTP/1.1 {status}\nContent-Type: text/html"));
            let body = store.put(body.as_bytes()).unwrap();
            let record = Record::response("http://a.test/", Default::default(), http, body);
            let asked = head(format!("GET / HTTP/1.1\nAccept: text/html\n{more}"));
            let request = record.with_request(asked, Default::default());
            let is_page = looks_like_page(&record, Some(&request), &store).unwrap();
            assert_eq!(is_page, expect, "{status} {more}");
        }
    }
}
